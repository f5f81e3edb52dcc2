"""`mptgen fit`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from mptgen.api._candidate import Candidate
from mptgen.api._changes import ModelReference, Per, Restrict, changes_of
from mptgen.api._count_result import count_result
from mptgen.api._inputs import model_and_data, names_a_study
from mptgen.api._rating_result import rating_result
from mptgen.api._record import recorded
from mptgen.datasets.dataset import Dataset
from mptgen.datasets.reader import Source
from mptgen.datasets.roles import Roles
from mptgen.errors import refusal
from mptgen.fitting.fit import fit_dataset
from mptgen.fitting.workers import Workers
from mptgen.output.result import Result
from mptgen.runtime.changes import Changes
from mptgen.stats.uncertainty import Settings


def fit(
    model: ModelReference,
    data: Source,
    *,
    study: str | Path | None = None,
    restrict: Restrict = None,
    per: Per = None,
    patterns: bool = False,
    level: float = 0.95,
    bootstrap: int = 0,
    resample: str = "parametric",
    fia: int | None = None,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    **roles: Any,
) -> Result:
    """Fit a model to each participant's ratings or counts, at the global optimum.

    `data` is a file, a DataFrame or a study. `roles` say how to read it (`task="content"`,
    `scale=100`, `id="subject"` and so on), or else `study` does. The result has the DataFrames
    `participants`, `estimates`, `parameters` and `predictions`, and `summary`; for counts also
    `pooled`.

    For counts only: `level` is that of the intervals; `bootstrap` is a number of resamples, drawn
    as `resample` says (parametric or nonparametric); `fia` is the number of draws for FIA.
    """
    settings, workers = Settings(level, bootstrap, resample, seed), Workers(jobs, scheduler)
    changes = changes_of(restrict, per, patterns=patterns)
    if study is None and not names_a_study(data):
        compiled, dataset = model_and_data(model, data, changes, Roles.of(**roles))
        patterns = dataset.kind == "counts" and bool(compiled.signature.endorsements)
        candidate = Candidate(compiled.name, model, replace(changes, patterns=patterns), compiled)
    else:
        candidate, dataset = _from_study(model, data, study, changes, Roles.of(**roles))
    used = [candidate.used(dataset.source)]
    if dataset.kind == "counts":
        result = count_result(fit_dataset(candidate.model, dataset, workers), settings, fia)
        return recorded(result, "fit", used, seed)
    given = {
        "bootstrap": bootstrap,
        "fia": fia,
        "level": level != Settings.level,
        "resample": resample != Settings.resample,
    }
    for option in filter(given.get, given):
        cause = "ratings have no trials to resample and no likelihood."
        raise refusal(f"--{option}", cause, "Use it with counts.")
    return recorded(rating_result(fit_dataset(candidate.model, dataset, workers)), "fit", used)


def _from_study(
    model: ModelReference, data: Any, study: str | Path | None, changes: Changes, roles: Roles
) -> tuple[Candidate, Dataset]:
    # Imported here because reading YAML takes longer than a small fit.
    from mptgen.api._studies.loading import one_study
    from mptgen.api._studies.models import in_study

    chosen = one_study(data, roles) if study is None else one_study(study, roles, data)
    candidate = in_study(chosen, model, changes).suited_to(chosen.sheet, chosen.roles)
    return candidate, chosen.read(candidate.model.signature)
