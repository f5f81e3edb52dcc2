"""Studies or plain data files with their models fitted, for `plot` and `report`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mptgen.api._candidate import Candidate
from mptgen.api._changes import ModelReference, Per, Restrict, changes_of
from mptgen.api._comparison.candidates import on_the_same_answers
from mptgen.api._inputs import names_a_study
from mptgen.api._record import Used
from mptgen.api._studies.fits import StudyFits
from mptgen.api._studies.loading import StudyData, studies_with_data
from mptgen.api._studies.models import one_per_name, study_models, why_left_out
from mptgen.datasets.dataset import Dataset
from mptgen.datasets.names import Inexpressible
from mptgen.datasets.reader import Source, load_sheet, read_data
from mptgen.datasets.roles import Roles
from mptgen.datasets.study import Study
from mptgen.errors import InputError, Place, Problem, refusal
from mptgen.fitting.fit import Fit, fit_dataset
from mptgen.fitting.workers import Workers
from mptgen.progress import track
from mptgen.runtime.changes import Changes


@dataclass(frozen=True, eq=False)
class FittedModel:
    candidate: Candidate
    fit: Fit
    featured: bool
    """Whether its parameters are of interest: the user named it, or an analysis is about it."""


@dataclass(frozen=True, eq=False)
class FittedSource:
    name: str
    study: Study | None
    """None for a plain data file."""
    models: list[FittedModel] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    @property
    def fits(self) -> list[Fit]:
        return [model.fit for model in self.models]

    @property
    def read(self) -> list[Dataset]:
        return [model.fit.data for model in self.models]

    @property
    def used(self) -> list[Used]:
        return [model.candidate.used(model.fit.data.source) for model in self.models]

    @property
    def candidates(self) -> list[Candidate]:
        return [model.candidate for model in self.models]


def source_name(source: Source) -> str:
    return Path(source).stem if isinstance(source, str | Path) else "data"


def fitted_sources(
    sources: Sequence[Source],
    models: Sequence[ModelReference],
    data: StudyData,
    restrict: Restrict,
    per: Per,
    roles: Mapping[str, Any],
    fits: StudyFits,
    featured_only: bool = False,
) -> list[FittedSource]:
    """`models` are added to a study's own. A data file has only those."""
    studies = list(filter(names_a_study, sources))
    if len(studies) == len(sources):
        for option, value in {"restrict": restrict, "per": per, **roles}.items():
            if value:
                remedy = "Leave it out: a study file says how to read its data and change a model."
                raise refusal(f"--{option}", "this goes with a plain data file only.", remedy)
        chosen = studies_with_data(studies, data)
        found = [_from_study(study, models, fits, featured_only) for study in chosen]
    elif len(sources) > 1 or not isinstance(data, tuple | list) or data:
        cause = "a plain data file cannot stand beside studies, other data files or --data."
        raise refusal("STUDY", cause, "Give it alone, or write a study file for it.")
    elif not models:
        remedy = "Name a model with --model, or give a study in place of the data."
        raise refusal(source_name(sources[0]), "there is no model to fit to these data.", remedy)
    else:
        changes = changes_of(restrict, per)
        found = [_from_data(sources[0], models, changes, Roles.of(**roles), fits.workers)]
    if not any(each.models for each in found):
        remedy = "Choose another study, or give it a data file or a --model."
        reasons = [(each.name, reason) for each in found for reason in each.left_out]
        raise InputError(*(Problem(Place(name), reason, remedy) for name, reason in reasons))
    for each in found:
        if any(fit.data.kind == "counts" for fit in each.fits):
            on_the_same_answers(each.candidates, each.read)
    return found


def _from_study(
    study: Study, added: Sequence[ModelReference], fits: StudyFits, featured_only: bool
) -> FittedSource:
    found = FittedSource(study.name, study)
    if not study.has_data:
        found.left_out.append(study.where_to_get_data)
        return found
    named = [*(analysis.model for analysis in study.analyses), *added]
    featured = {Path(reference).stem for reference in added or named}
    references = study_models(study, named)
    kinds = (fits.candidate(study, model).model.signature.kind for model in one_per_name(named))
    if not study.models and "counts" in kinds:
        references = one_per_name(named)
    for reference in track(references, len(references), f"Fitting {study.name}"):
        name = Path(reference).stem
        if not (is_featured := name in featured or not featured) and featured_only:
            continue
        try:
            candidate = fits.candidate(study, reference)
            found.models.append(FittedModel(candidate, fits.fit(study, candidate), is_featured))
        except Inexpressible as error:
            found.left_out.append(why_left_out(name, error))
    return found


def _from_data(
    source: Source,
    models: Sequence[ModelReference],
    changes: Changes,
    roles: Roles,
    workers: Workers,
) -> FittedSource:
    sheet = load_sheet(source, roles)
    candidates = [Candidate.of(reference, changes).suited_to(sheet, roles) for reference in models]
    read = [read_data(sheet, candidate.model.signature, roles) for candidate in candidates]
    fitted = [
        FittedModel(candidate, fit_dataset(candidate.model, data, workers), True)
        for candidate, data in zip(candidates, on_the_same_answers(candidates, read), strict=True)
    ]
    return FittedSource(source_name(source), None, fitted)
