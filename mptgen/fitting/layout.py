"""Splits a data set into independent problems.

Tasks that share a parameter form one problem, a block; every other task is a problem of its own.
Problems of the same shape are solved together.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mptgen.datasets.dataset import Dataset
from mptgen.errors import refusal, suggest
from mptgen.labels import Flags, Integers, Labels, group_rows
from mptgen.runtime.model import CompiledModel


@dataclass(frozen=True)
class Shape:
    """How a problem's unknowns make up the coordinates of its tasks."""

    slots: tuple[tuple[int, ...], ...]
    """Per coordinate and task, the unknown that it takes; -1 where the model fixes it."""
    outputs: tuple[int, ...]
    """The model's outputs that the data hold."""

    @classmethod
    def single(cls, model: CompiledModel, outputs: tuple[int, ...]) -> "Shape":
        return cls(tuple((j,) for j in range(len(model.scales))), outputs)


@dataclass(frozen=True, eq=False)
class Batch:
    shape: Shape
    rows: Integers
    """The data's row for each task and problem."""


def lay_out(model: CompiledModel, data: Dataset, rows: Integers) -> list[Batch]:
    """The problems that `rows` of the data make."""
    outputs = tuple(map(model.outputs.index, data.outputs))
    if not len(rows):
        return []
    if not model.fixed and all(model.per[owner] is None for owner in model.owners):
        return [Batch(Shape.single(model, outputs), rows[None])]

    sharing = {per: cells(data, per)[rows] for per in {model.per[owner] for owner in model.owners}}
    units = np.array([sharing[model.per[owner]] for owner in model.owners])
    for j, owner in enumerate(model.owners):
        units[j, fixed_rows(model, data, owner)[rows]] = -1
    block = _blocks(units)
    # Sorting a block's tasks by level gives blocks of one design the same shape.
    columns = sorted(model.signature.columns, key=lambda c: -len(data.factors[c].levels))
    order = np.lexsort([*(_alphabetical(data.factors[c])[rows] for c in columns), block])
    starts = np.flatnonzero(np.diff(block[order], prepend=-1))
    sizes = np.diff(starts, append=len(order))

    batches = []
    for size in np.unique(sizes).tolist():
        members = order[starts[sizes == size] + np.arange(size)[:, None]]
        firsts = _first_sharers(units[:, members])
        kind, examples = group_rows(
            list(firsts.reshape(-1, members.shape[1]) + 1), members.shape[1]
        )
        for index, example in enumerate(examples):
            shape = Shape(_numbered(firsts[:, :, example]), outputs)
            batches.append(Batch(shape, rows[members[:, kind == index]]))
    return batches


def cells(data: Dataset, per: tuple[str, ...] | None) -> Integers:
    """A number for each row, equal among the rows that share a parameter with this `per`."""
    if per is None:
        return np.arange(len(data))
    return group_rows([data.participant.codes, *(_factor(data, c).codes for c in per)], len(data))[
        0
    ]


def fixed_rows(model: CompiledModel, data: Dataset, name: str) -> Flags:
    """The rows in which the model fixes a parameter."""
    chosen = np.full(len(data), name in model.fixed)
    when: Mapping[str, str] = model.fixed[name][1] if name in model.fixed else {}
    for column, level in when.items():
        factor = _factor(data, column)
        codes = [i for i, text in enumerate(factor.levels) if text.casefold() == level.casefold()]
        chosen &= np.isin(factor.codes, codes)
    return chosen


def _factor(data: Dataset, column: str) -> Labels:
    if column not in data.factors:
        cause = f"the model needs a column {column!r} with one value per task."
        raise refusal(data.source, cause, suggest(column, data.factors))
    return data.factors[column]


def _alphabetical(factor: Labels) -> Integers:
    return np.argsort(np.argsort(factor.levels))[factor.codes]


def _blocks(units: Integers) -> Integers:
    """For each row, the first row that it is connected to through shared units."""
    block = np.arange(units.shape[1])
    while True:
        before = block.copy()
        for unit in units:
            least = np.full(unit.max() + 2, len(block))
            np.minimum.at(least, unit, block)
            block = np.where(unit >= 0, least[unit], block)
        if np.array_equal(block, before):
            return block


def _first_sharers(units: Integers) -> Integers:
    """Per coordinate, task and block, the block's first task with the same unit; -1 if fixed."""
    firsts = np.empty_like(units)
    for j, unit in enumerate(units):
        _, first, inverse = np.unique(unit, return_index=True, return_inverse=True)
        firsts[j] = np.where(unit >= 0, (first // unit.shape[1])[inverse].reshape(unit.shape), -1)
    return firsts


def _numbered(firsts: Integers) -> tuple[tuple[int, ...], ...]:
    numbers: dict[tuple[int, int], int] = {}
    return tuple(
        tuple(-1 if task < 0 else numbers.setdefault((j, task), len(numbers)) for task in tasks)
        for j, tasks in enumerate(firsts.tolist())
    )
