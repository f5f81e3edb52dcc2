"""Which models a study is about, and what it adds to them."""

from collections.abc import Sequence

from mptgen import shipped
from mptgen.api._candidate import Candidate
from mptgen.api._changes import ModelReference, changes_of, combined
from mptgen.api._compiled import compiled_model
from mptgen.arguments import one_or_more
from mptgen.datasets.names import Inexpressible
from mptgen.datasets.study import Study
from mptgen.errors import refusal
from mptgen.runtime.changes import Changes
from mptgen.runtime.sources import locate_model

Models = ModelReference | Sequence[ModelReference]


def overlaid(study: Study, reference: ModelReference) -> Changes:
    overlay = study.overlay(reference)
    return changes_of(overlay.restrict, overlay.per, overlay.derived)


def in_study(study: Study | None, reference: ModelReference, asked: Changes) -> Candidate:
    """The model with what the study, if any, adds to it, and then what the user does."""
    return Candidate.of(reference, combined(overlaid(study, reference), asked) if study else asked)


def added_models(models: Models) -> list[ModelReference]:
    """Those of `--model`, each once."""
    return one_per_name(one_or_more(models))


def study_models(study: Study, more: Sequence[ModelReference] = ()) -> list[ModelReference]:
    """The study's own list, or else all shipped rating models; then any `more`."""
    listed: Sequence[ModelReference] = study.models or [
        name
        for name in shipped.names_in(shipped.TREES)
        if compiled_model(name).signature.kind == "ratings"
    ]
    return one_per_name([*listed, *more])


def planned_models(study: Study) -> list[ModelReference]:
    """Those of the study's analyses, or else those that it lists."""
    return list(dict.fromkeys([each.model for each in study.analyses] or study.models))


def one_per_name(references: Sequence[ModelReference]) -> list[ModelReference]:
    """Each model once. Results and published values go by name, so names must differ."""
    named: dict[str, ModelReference] = {}
    for reference in references:
        path = locate_model(reference)
        if not locate_model(named.setdefault(path.stem, reference)).samefile(path):
            cause = f"another of these models has the same name, {path.stem}."
            raise refusal(str(reference), cause, "Rename this file.")
    return list(named.values())


def why_left_out(name: str, error: Inexpressible) -> str:
    cause = error.problems[0].cause
    return cause if name in cause else f"{name}: {cause}"
