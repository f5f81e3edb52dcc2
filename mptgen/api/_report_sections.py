"""The sections of a report, from the results of the other commands."""

import hashlib
import platform
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from mptgen import __version__, shipped
from mptgen.api._analysis.plan import plan
from mptgen.api._analysis.result import analysis_result
from mptgen.api._changes import ModelReference
from mptgen.api._check_result import check_result
from mptgen.api._comparison.result import comparison_result
from mptgen.api._count_result import count_result
from mptgen.api._inputs import describe
from mptgen.api._rating_result import rating_result
from mptgen.api._record import change_lines
from mptgen.api._studies.fits import StudyFits
from mptgen.api._studies.loading import (
    StudyData,
    with_compared_studies,
)
from mptgen.api._studies.plots import plots_of
from mptgen.api._studies.sources import FittedModel, FittedSource
from mptgen.errors import InputError
from mptgen.fitting.fit import Fit
from mptgen.notation.determinacy import abridged
from mptgen.notation.diagrams.figure import diagram_svg
from mptgen.notation.equations import equations_html
from mptgen.output.result import Block, Result
from mptgen.output.table import simulated_mark
from mptgen.reporting.page import Part, Section, Typeset
from mptgen.runtime.sources import locate_model
from mptgen.stats.benchmark import Entry, study_table
from mptgen.stats.selection import Selection
from mptgen.stats.structure import unidentified
from mptgen.stats.uncertainty import Settings
from mptgen.symbolic.derive import derive_model

MOST_ROWS = 2_000
MOST_TASKS_RESAMPLED = 500
_LIBRARIES = ("numpy", "scipy", "sympy", "matplotlib")


def data_section(source: FittedSource) -> Section:
    """A study's authors are credited with the data only if they are the study's own."""
    data, study = source.fits[0].data, source.study
    facts = {"Data": describe(replace(data, source=Path(data.source).name), *source.read)}
    own = study and study.own_data and not data.simulated
    if study and study.source:
        facts["Source" if own else "Design from"] = study.source
    if Path(data.source).parent == shipped.DATA:
        facts["Licence"] = "GPL, version 2 or 3. mptgen's data/README.md gives origin and changes."
    for name, factor in study.factors.items() if study else ():
        side = "within" if factor.within else "between"
        levels = f": {', '.join(factor.levels)}" if factor.levels else ""
        facts[f"Factor {name}"] = f"{side} participants{levels}"
    return Section("Data", [facts])


def fits_section(source: FittedSource, seed: int) -> Section:
    fits, parts = source.fits, list[Part](change_lines(source.used))
    left_out = [f"Left out: {reason}" for reason in source.left_out]
    if source.study and fits[0].data.kind == "ratings":
        entries = [Entry(source.study, fit) for fit in fits]
        parts.append(study_table(entries, _marked("Benchmark", fits[0]), left_out))
    else:
        parts += left_out
        if fits[1:]:
            title = _marked("The models compared", fits[0])
            parts.append(Section(title, _comparison_blocks(source, seed)))
    return Section("Fit", [*parts, *plots_of(source, "fit"), *plots_of(source, "predictions")])


def estimates_section(source: FittedSource, seed: int, by: Sequence[str]) -> Section:
    sections = []
    for model in source.models:
        if (
            model.featured
            or model.fit.data.kind == "counts"
            or _is_planned(source, model.candidate.reference)
        ):
            alone = replace(source, models=[replace(model, featured=True)])
            plots = plots_of(alone, "parameters", by)
            title = _marked(model.fit.model.name, model.fit)
            sections.append(Section(title, [*_fit_blocks(model.fit, seed), *plots]))
    return Section("Estimates", sections)


def tests_section(
    source: FittedSource,
    added: Sequence[ModelReference],
    data: StudyData,
    seed: int,
    fits: StudyFits,
) -> Section:
    """The planned analyses, and the same again for each model that the user added."""
    if not (source.study and source.study.analyses):
        return Section("Tests", ["None are planned. A study file lists them under `analyses`."])
    sections = []
    for model in [None, *(model for model in added if not _is_planned(source, model))]:
        title = "Planned analyses" + (f", run on {Path(model).stem}" if model else "")
        try:
            studies = [source.study, *with_compared_studies(source.study.path, data)[1:]]
            parts = _body(analysis_result(studies, plan(source.study, model), fits, seed))
        except InputError as error:
            parts = [f"Not run: {problem.cause} {problem.remedy}" for problem in error.problems]
        sections.append(Section(_marked(title, source.fits[0]), parts))
    return Section("Tests", sections)


def model_section(model: FittedModel) -> Section:
    """Identifiability is that of the outputs which the data hold."""
    reference, changes, data = model.candidate.reference, model.candidate.changes, model.fit.data
    derived = derive_model(locate_model(reference), changes)
    one_task = replace(changes, per=(), derived=())
    plain = derived if one_task == changes else derive_model(locate_model(reference), one_task)
    checked = check_result(plain, data.outputs)
    _, *findings = checked.blocks()  # The first holds the equations, which are typeset here.
    parts: list[Part] = [f"Source: {derived.spec.source}"] if derived.spec.source else []
    if meanings := {each.name: each.doc for each in derived.spec.parameters if each.doc}:
        parts.append(meanings)
    if svg := diagram_svg(derived):
        parts.append(Typeset(svg))
    parts.append(Typeset(equations_html(derived)))
    if len(data.outputs) < len(derived.outputs):
        parts.append(f"What follows holds for the outputs in the data: {', '.join(data.outputs)}.")
    title = ": ".join(filter(None, [derived.name, derived.spec.title]))
    return Section(title, [*parts, *findings, *_across_tasks(model.fit)])


def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in _LIBRARIES}
    return {"mptgen": __version__, "Python": platform.python_version(), **libraries}


def record_section(source: FittedSource, seed: int) -> Section:
    """What it takes to get these numbers again."""
    facts = {**versions(), "Seed": str(seed)}
    if (path := Path(source.fits[0].data.source)).is_file():
        with path.open("rb") as file:
            facts["SHA-256 of the data"] = hashlib.file_digest(file, "sha256").hexdigest()
    return Section("Versions and seed", [facts])


def _is_planned(source: FittedSource, model: ModelReference) -> bool:
    analyses = source.study.analyses if source.study else ()
    return any(Path(analysis.model).stem == Path(model).stem for analysis in analyses)


def _across_tasks(fit: Fit) -> list[str]:
    """`check` looks at one task, and tasks that share parameters can determine more."""
    shared: dict[str, list[str]] = {}
    for name, columns in fit.model.per.items():
        if columns is not None:
            shared.setdefault(" and ".join(["participant", *columns]), []).append(name)
    if not shared:
        return []
    lines = [f"One value per {unit}: {abridged(names)}." for unit, names in shared.items()]
    hidden = unidentified(fit)
    verdict = (
        f"leave these unidentified: {abridged(hidden)}" if hidden else "identify every parameter"
    )
    return ["\n".join([*lines, f"Taken together, the tasks of this design {verdict}."])]


def _comparison_blocks(source: FittedSource, seed: int) -> list[Block]:
    many = len(source.fits[0].data) > MOST_TASKS_RESAMPLED
    selection, draws = Selection(source.fits, seed=seed), 0 if many else None
    blocks = _body(comparison_result(source.candidates, selection, "aic", draws, seed))
    note = "With this many tasks the report bootstraps no test; `mptgen compare` does."
    return [*blocks, note] if many else blocks


def _fit_blocks(fit: Fit, seed: int) -> list[Block]:
    if fit.data.kind == "ratings":
        return _body(rating_result(fit))
    try:
        return _body(count_result(fit, Settings(seed=seed), None))
    except InputError as error:
        return [*(problem.cause for problem in error.problems), error.problems[0].remedy]


def _body(result: Result) -> list[Block]:
    """Without the heading, which repeats the section on the data, and the hints on options."""
    _, *blocks = result.blocks(MOST_ROWS)
    return [b for b in blocks if not (isinstance(b, str) and b.startswith("--out"))]


def _marked(title: str, fit: Fit) -> str:
    return title + simulated_mark(fit.data.simulated)
