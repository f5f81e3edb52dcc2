"""Puts each answer in its place, and refuses two answers for one place."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from mptgen.datasets.sheet import Column, require_within_limits
from mptgen.datasets.tasks import Tasks
from mptgen.errors import InputError, refusal
from mptgen.labels import Floats, Integers, group_rows

_MOST_CANDIDATES = 12
_SAMPLE_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Answers:
    """A row per row of the sheet: one column in long data, several in wide."""

    values: Floats
    slots: Integers
    """Which of `width` outputs each value belongs to, or -1. It broadcasts against `values`."""
    width: int


@dataclass(frozen=True, eq=False)
class Tally:
    """Each array has a row per group and a column per output."""

    sums: Floats
    given: Integers
    empty: Integers

    @property
    def means(self) -> Floats:
        return np.divide(
            self.sums, self.given, out=np.full_like(self.sums, np.nan), where=self.given > 0
        )


def tally(tasks: Tasks, answers: Answers, groups: Integers, refuse_with: str | None) -> Tally:
    """Add up answers by each row's group.

    A repeat is an error, unless `refuse_with` (the option that tells rows apart) is None.
    """
    shape = (int(groups.max()) + 1, answers.width)
    require_within_limits(tasks.sheet.source, *shape)
    size = shape[0] * shape[1]
    places = (groups[:, None] * answers.width + answers.slots).astype(np.int32)
    if (answers.slots < 0).any():
        places = np.where(answers.slots < 0, size, places)
    places, values = places.ravel(), answers.values.ravel()
    blank = np.isnan(values)

    def total(where: Any, weights: Any = None) -> Any:
        sums = np.bincount(where, weights, size + 1)[:size].reshape(shape)
        return sums.astype(np.int32) if weights is None else sums

    entries, empty = total(places), total(places[blank])
    if refuse_with and (entries > 1).any():
        repeated = np.append(entries.ravel() > 1, False)[places]
        rows, columns = np.nonzero(repeated.reshape(answers.values.shape))
        first = columns == columns[0]
        rows = rows[first][:_SAMPLE_ROWS]
        raise _repeat(tasks, rows, places.reshape(len(groups), -1)[rows, columns[0]], refuse_with)
    entries -= empty
    return Tally(
        total(places, np.where(blank, 0, values) if blank.any() else values), entries, empty
    )


def _repeat(tasks: Tasks, rows: Integers, places: Integers, option: str) -> InputError:
    same = rows[places == places[0]]
    sheet, who = tasks.sheet, tasks.participant.levels[tasks.participant.codes[same[0]]]
    merge = "If they are repeats, --repeats averages ratings and adds up counts."
    if names := _telling_apart([column[rows] for column in tasks.spare], places):
        listed = ",".join([*tasks.task, *names] if option == "--task" else names)
        subject = "The column {} tells" if len(names) == 1 else "The columns {} tell"
        remedy = (
            f"{subject.format(' and '.join(map(repr, names)))} them apart: use {option} {listed}."
        )
    else:
        remedy = f"Remove one, or add a column that tells them apart and name it with {option}."
    return refusal(
        sheet.place(same[:2][-1]),
        f"participant {who!r} has this answer already in line {sheet.lines[same[0]]}.",
        f"{remedy} {merge}" if option == "--task" else remedy,
    )


def _telling_apart(columns: list[Column], places: Integers) -> list[str]:
    """The fewest columns, with the fewest levels, that leave the fewest repeats."""

    def distinct(chosen: tuple[Column, ...]) -> int:
        return len(group_rows([places, *(each.labels.codes for each in chosen)], len(places))[1])

    useful = [column for column in columns if distinct((column,)) > distinct(())]
    useful = sorted(useful, key=lambda column: len(column.labels.levels))[:_MOST_CANDIDATES]
    factors = [column for column in useful if 2 * len(column.labels.levels) <= len(places)]
    choices = [
        chosen
        for pool in (factors, useful)
        for size in (1, 2, 3)
        for chosen in combinations(pool, size)
    ]
    best = max(choices, key=distinct, default=())
    return [column.heading for column in best]
