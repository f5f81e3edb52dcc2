"""Which analyses to run, from a study's plan and a command's options."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mptgen.api._changes import ModelReference
from mptgen.api._studies.models import planned_models
from mptgen.datasets.analyses import Analysis, declare_analysis, narrowed
from mptgen.datasets.factors import find_factor
from mptgen.datasets.study import Study
from mptgen.datasets.study_file import AnalysisEntry
from mptgen.errors import Place, Problems, refusal

_OPTIONS = Place("analyze")


def plan(
    study: Study,
    model: ModelReference | None,
    compare: str | None = None,
    correlate: str | None = None,
    by: Sequence[str] = (),
    where: Mapping[str, str] = {},
) -> list[Analysis]:
    problems = Problems()
    by = tuple(find_factor(study.factors, name, Place("--by"), problems).name for name in by)
    levels = {}
    for name, level in where.items():
        factor = find_factor(study.factors, name, Place("--where"), problems)
        levels[factor.name] = factor.level(level, Place("--where"), problems)
    if compare or correlate:
        tests = [("compare", compare), ("correlate", correlate)]
        asked = {"by": list(by), "where": levels}
        entries = [{key: value, **asked} for key, value in tests if value]
        analyses = _declared(study, model, entries, problems)
    else:
        compared = [{"compare": f.name} for f in study.factors.values() if len(f.levels) != 1]
        own = study.analyses or _declared(study, model, compared, problems)
        analyses = [kept for each in own if (kept := narrowed(each, by, levels))]
    problems.raise_if_any()
    if not analyses:
        if not study.factors:
            remedy = "Declare `factors` in the study file, or give --correlate ANSWER."
            raise refusal(str(study.path), "the study has no factors to compare.", remedy)
        cause = "with this --by and --where, none of the study's analyses is left."
        raise refusal(_OPTIONS, cause, "Name the factor to test with --compare.")
    return _for_model(analyses, model) if model else analyses


def _declared(
    study: Study,
    model: ModelReference | None,
    entries: Sequence[Mapping[str, object]],
    problems: Problems,
) -> list[Analysis]:
    models = [model] if model else planned_models(study)
    if not models:
        raise refusal(str(study.path), "the study names no model.", "Give one with --model.")
    answers = [*study.roles.unfitted, *study.design.outputs] if study.design else []
    known = answers if study.design and study.design.outputs else []
    return [
        replace(declare_analysis(entry, _OPTIONS, study.factors, known, problems), model=each)
        for each in models
        for entry in (AnalysisEntry.model_validate({"model": str(each), **e}) for e in entries)
    ]


def _for_model(analyses: Sequence[Analysis], model: ModelReference) -> list[Analysis]:
    """Another model keeps the comparisons, but not the parameters or the published source."""
    found: list[Analysis] = []
    for analysis in analyses:
        if str(analysis.model) != str(model):
            analysis = replace(analysis, model=model, parameters=(), source="", place=_OPTIONS)
        if analysis not in found:
            found.append(analysis)
    return found
