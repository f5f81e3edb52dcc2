"""`mptgen list`. The command's name hides Python's `list` in this module."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mptgen import shipped
from mptgen.api._compiled import compiled_model
from mptgen.api._studies.models import (
    in_study,
)
from mptgen.datasets.names import Inexpressible
from mptgen.datasets.study import Study, load_study
from mptgen.fitting.layout import lay_out
from mptgen.output.result import Block, Result
from mptgen.output.table import Table
from mptgen.runtime.changes import Changes
from mptgen.runtime.model import CompiledModel


def list() -> Result:
    """What ships: the DataFrames `models`, `studies` and `free_parameters` (per participant)."""
    models = [compiled_model(name) for name in shipped.names_in(shipped.TREES)]
    models.sort(key=lambda model: model.signature.kind, reverse=True)
    studies = [load_study(name) for name in shipped.names_in(shipped.DATA)]
    free = [row for study in studies for row in _free_parameters(study, models)]
    model_table = Table.from_rows([_model_row(model) for model in models], "Models")
    study_table = Table.from_rows([_study_row(study) for study in studies], "Studies")

    def shown() -> Sequence[Block]:
        factors = [[*row["within"], *row["between"]] for row in study_table.rows()]
        brief = study_table.select("name", "participants", "tasks", "data")
        columns = {**brief.columns, "factors": factors, "title": study_table.columns["title"]}
        note = "For a study without data, give --data FILE, or make some up with `mptgen simulate`."
        return [
            model_table.select("name", "kind", "parameters", "title"),
            replace(brief, columns=columns, notes=(note,)),
            _grid(free, [model.name for model in models], [study.name for study in studies]),
        ]

    fields = {"models": model_table, "studies": study_table}
    fields["free_parameters"] = Table.from_rows(free, "Free parameters")
    return Result(fields, shown, command="list")


def _model_row(model: CompiledModel) -> dict[str, Any]:
    return {
        "name": model.name,
        "kind": model.signature.kind,
        "parameters": model.parameters,
        "title": model.title,
    }


def _study_row(study: Study) -> dict[str, Any]:
    factors = study.factors.values()
    return {
        "name": study.name,
        "title": study.title,
        "participants": study.design.participants if study.design else None,
        "tasks": len(study.design.tasks) if study.design else None,
        "within": [factor.name for factor in factors if factor.within],
        "between": [factor.name for factor in factors if not factor.within],
        "data": study.has_data,
        "available": study.available or None,
        "source": study.source,
    }


def _free_parameters(study: Study, models: Sequence[CompiledModel]) -> Iterator[dict[str, Any]]:
    """Counted as the fitter lays out one participant, for each model that can express the study."""
    rating_models = [model for model in models if model.signature.kind == "ratings"]
    for model in [compiled_model(name) for name in study.models] or rating_models:
        own = _with_sharing(model, study)
        try:
            person = study.skeleton(own.signature, 1)
        except Inexpressible:
            continue
        count = sum(
            (1 + int(np.max(batch.shape.slots))) * batch.rows.shape[1]
            for batch in lay_out(own, person, np.arange(len(person)))
        )
        yield {"study": study.name, "model": model.name, "free_parameters": count}


def _with_sharing(model: CompiledModel, study: Study) -> CompiledModel:
    """A copy with the study's `per`, which needs no compiling. Only restrictions do."""
    overlay = study.overlay(model.name)
    if overlay.restrict:
        return in_study(study, model.name, Changes()).model
    if not overlay.per:
        return model
    shared = CompiledModel(model.source)
    shared.per = {**model.per, **overlay.per}
    return shared


def _grid(
    free: Sequence[Mapping[str, Any]], models: Sequence[str], studies: Sequence[str]
) -> Table:
    counts = {(row["model"], row["study"]): row["free_parameters"] for row in free}
    rows = [
        {"model": model} | {study: counts.get((model, study)) for study in studies}
        for model in models
        if any((model, study) in counts for study in studies)
    ]
    note = "- means that the model cannot express the study."
    return Table.from_rows(rows, "Free parameters per participant", [note])
