"""`mptgen compare`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mptgen.api._candidate import Candidate, Equal
from mptgen.api._changes import ModelReference, Per, Restrict, changes_of
from mptgen.api._comparison.candidates import (
    distinctly_named,
    on_the_same_answers,
)
from mptgen.api._comparison.result import comparison_result
from mptgen.api._planning.plan import checked_noise
from mptgen.api._record import recorded
from mptgen.api._studies.loading import is_study, one_study
from mptgen.api._studies.models import in_study
from mptgen.arguments import one_or_more
from mptgen.datasets.dataset import Dataset
from mptgen.datasets.reader import Source, load_sheet, read_data
from mptgen.datasets.roles import Roles
from mptgen.datasets.sheet import Sheet
from mptgen.datasets.study import Study
from mptgen.errors import refusal
from mptgen.fitting.fit import fit_dataset
from mptgen.fitting.workers import Workers
from mptgen.output.result import Result
from mptgen.stats.selection import Selection, checked_criterion
from mptgen.stats.uncertainty import Settings


def compare(
    data: Source,
    *models: ModelReference | Sequence[ModelReference],
    restrict: Restrict = None,
    equal: Equal = None,
    assume: Restrict = None,
    per: Per = None,
    patterns: bool = False,
    study: str | Path | None = None,
    criterion: str = "aic",
    noise: float | None = None,
    bootstrap: int | None = None,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    **roles: Any,
) -> Result:
    """Compare models on the same counts or ratings, and test those that lie within others.

    `data` is a file, a DataFrame or a study. Each of `restrict` adds a restricted variant of the
    first model, and each of `equal` one whose named parameters are equal across conditions.
    `assume` and `per` change all the models. The result has the DataFrames `models`,
    `participants`, `tests` and `participant_tests`.
    """
    workers, reading = Workers(jobs, scheduler), Roles.of(**roles)
    Settings(bootstrap=bootstrap or 0)
    chosen = _study(data, study, reading)
    if chosen:
        reading = chosen.roles
    sheet = chosen.sheet if chosen else load_sheet(data, reading)
    assumed = changes_of(assume, per)
    candidates = [
        in_study(chosen, reference, assumed).suited_to(sheet, reading, patterns)
        for reference in one_or_more(*models)
    ]
    named = len(candidates)
    variants = [restrict] if isinstance(restrict, Mapping) else one_or_more(restrict)
    for first in candidates[:1]:
        candidates += [first.restricted(each) for each in variants]
        candidates += [first.restricted(equal=each) for each in one_or_more(equal)]
    if len(candidates) < 2:
        remedy = 'Name two models, or one and a variant of it: --restrict "a = b" or --equal a.'
        raise refusal("MODEL", "there is nothing to compare.", remedy)
    candidates = distinctly_named(candidates)
    datasets = on_the_same_answers(candidates, _read(candidates, sheet, reading, chosen))
    criterion = checked_criterion(criterion, datasets[0].kind)
    if noise is not None:
        if datasets[0].kind == "counts":
            raise refusal("--noise", "these models predict counts.", "Leave --noise out.")
        checked_noise(noise)
    fits = [fit_dataset(c.model, own, workers) for c, own in zip(candidates, datasets, strict=True)]
    result = comparison_result(candidates, Selection(fits, noise, seed), criterion, bootstrap, seed)
    used = [candidate.used(sheet.source) for candidate in candidates]
    return recorded(result, "compare", used[:named], seed, used[named:])


def _study(data: Any, study: str | Path | None, roles: Roles) -> Study | None:
    if study is not None:
        return one_study(study, roles, data)
    return one_study(data, roles) if isinstance(data, str | Path) and is_study(data) else None


def _read(
    candidates: Sequence[Candidate], sheet: Sheet, roles: Roles, study: Study | None
) -> list[Dataset]:
    """A column that one model reads tells tasks apart for all, so that all have the same rows."""
    signatures = [candidate.model.signature for candidate in candidates]
    columns = tuple(dict.fromkeys(column for each in signatures for column in each.columns))
    shared = [replace(each, columns=columns) for each in signatures]
    return [study.read(each) if study else read_data(sheet, each, roles) for each in shared]
