"""Studies with their data, and their models with what each study adds to them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from mptgen import shipped
from mptgen.api._changes import ModelReference, changes_of
from mptgen.api._compiled import compiled_model
from mptgen.datasets.reader import Inexpressible
from mptgen.datasets.study import Study, load_study
from mptgen.errors import refusal
from mptgen.fitting.fit import fit_dataset
from mptgen.fitting.workers import Workers
from mptgen.runtime.model import CompiledModel
from mptgen.stats.benchmark import Entry
from mptgen.stats.rating_measures import rating_measures

StudyData = str | Path | Sequence[str | Path] | Mapping[str, str | Path]


def study_model(study: Study, reference: ModelReference) -> CompiledModel:
    overlay = study.overlay(reference)
    return compiled_model(reference, changes_of(overlay.restrict, overlay.per, overlay.derived))


def study_models(study: Study, more: Sequence[ModelReference] = ()) -> list[ModelReference]:
    """The study's own list, or else all shipped rating models; then any `more`."""
    listed: Sequence[ModelReference] = study.models or [
        name
        for name in shipped.names_in(shipped.TREES)
        if compiled_model(name).signature.kind == "ratings"
    ]
    return list({Path(reference).stem: reference for reference in [*listed, *more]}.values())


def studies_with_data(references: Sequence[str | Path], data: StudyData = ()) -> list[Study]:
    """The studies, each pointed at its file in `data`: "FILE" for one study, or "STUDY=FILE"."""
    names = [Path(reference).stem for reference in references]
    if isinstance(data, Mapping):
        data = [f"{name}={path}" for name, path in data.items()]
    files = {}
    for item in map(str, [data] if isinstance(data, str | Path) else data):
        name, equals, path = item.partition("=")
        if equals and name in names:
            files[name] = Path(path)
        elif len(names) == 1:
            files[names[0]] = Path(item)
        else:
            remedy = f"Write STUDY=FILE, where STUDY is one of {', '.join(names)}."
            raise refusal("--data", f"it is not clear which study {item!r} belongs to.", remedy)
    chosen = dict(zip(names, references, strict=True))
    if len(chosen) < len(set(references)):
        raise refusal("STUDY", "two of these studies have the same name.", "Rename one file.")
    return [load_study(reference, files.get(name)) for name, reference in chosen.items()]


def fit_study(
    study: Study, more: Sequence[ModelReference], workers: Workers
) -> tuple[list[Entry], dict[str, str]]:
    """Fit each rating model that can express the study. For the others, the reason."""
    entries, reasons = [], {}
    for reference in study_models(study, more):
        model = study_model(study, reference)
        if model.signature.kind == "counts":
            reasons[model.name] = f"{model.name} predicts counts: use `mptgen compare` for those."
            continue
        try:
            fit = fit_dataset(model, study.read(model.signature), workers)
            entries.append(Entry(study, fit, rating_measures(fit)))
        except Inexpressible as error:
            cause = error.problems[0].cause
            reasons[model.name] = cause if model.name in cause else f"{model.name}: {cause}"
    return entries, reasons
