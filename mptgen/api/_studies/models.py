"""Which models a study is about, and what it adds to them."""

from collections.abc import Sequence
from pathlib import Path

from mptgen import shipped
from mptgen.api._candidate import Candidate
from mptgen.api._changes import ModelReference, changes_of, combined
from mptgen.api._compiled import compiled_model
from mptgen.arguments import one_or_more
from mptgen.datasets.names import Inexpressible
from mptgen.datasets.study import Study
from mptgen.errors import refusal
from mptgen.runtime.changes import Changes

Models = ModelReference | Sequence[ModelReference]


def overlaid(study: Study, reference: ModelReference) -> Changes:
    overlay = study.overlay(reference)
    return changes_of(overlay.restrict, overlay.per, overlay.derived)


def in_study(study: Study | None, reference: ModelReference, asked: Changes) -> Candidate:
    """The model with what the study, if any, adds to it, and then what the user does."""
    return Candidate.of(reference, combined(overlaid(study, reference), asked) if study else asked)


def added_models(models: Models) -> list[ModelReference]:
    """Those of `--model`, each once."""
    given = list(dict.fromkeys(one_or_more(models)))
    if len({Path(reference).stem for reference in given}) < len(given):
        raise refusal("--model", "two of these models have the same name.", "Rename one file.")
    return given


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
    """A later model takes the place of an earlier one of its name."""
    return list({Path(reference).stem: reference for reference in references}.values())


def why_left_out(name: str, error: Inexpressible) -> str:
    cause = error.problems[0].cause
    return cause if name in cause else f"{name}: {cause}"
