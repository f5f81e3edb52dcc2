"""Finds the answers in a sheet: under a heading each (wide), or beside a label (long)."""

import difflib
import re
from collections.abc import Callable, Collection, Sequence

import numpy as np

from mptgen.datasets.names import Inexpressible, Names, fold
from mptgen.datasets.numbers import MISSING, holds_numbers
from mptgen.datasets.sheet import Column, Sheet, per_row
from mptgen.datasets.tally import Answers, tally
from mptgen.datasets.tasks import Tasks, looks_like_id
from mptgen.errors import MOST_SHOWN, Place, Problem, refusal, suggest
from mptgen.labels import Floats, Integers


def match_headings(sheet: Sheet, columns: Sequence[Column], names: Names) -> dict[int, Column]:
    """The column for each name that has one, by the name's position."""
    found: dict[int, Column] = {}
    for column in columns:
        slot = names.find(column.heading)
        if slot >= 0 and found.setdefault(slot, column) is not column:
            raise refusal(
                sheet.top,
                f"the columns {found[slot].heading!r} and {column.heading!r} name the same answer.",
                "Rename or remove one.",
            )
    return dict(sorted(found.items()))


def refuse_near_misses(sheet: Sheet, others: Sequence[Column], absent: Sequence[str]) -> None:
    """Refuse a column that looks like a misspelling of an output which has no column."""
    for column in others:
        for name in absent[:MOST_SHOWN]:
            if _resembles(fold(column.heading)[:100], fold(name)) and holds_numbers(column):
                raise refusal(
                    Place(sheet.source, sheet.heading_line, column.heading),
                    "the model has no output of this name.",
                    f"Did you mean {name!r}? If the column is something else, rename it.",
                )


def _resembles(heading: str, name: str) -> bool:
    if len(name) < 2 or heading in ("id", "rt"):
        return False
    changes = sum(a != b for a, b in zip(heading, name, strict=False))
    return (
        name in re.split(r"[\W_]+", heading)
        or sorted(heading) == sorted(name)
        or (len(heading) == len(name) and changes == 1)
        or difflib.SequenceMatcher(None, heading, name).ratio() >= 0.8
    )


def unread_note(tasks: Tasks) -> list[str]:
    """In wide data a column of numbers might have been meant as an answer."""
    names = [c.heading for c in tasks.spare if holds_numbers(c) and not looks_like_id(c)]
    listed = ", ".join(names[:MOST_SHOWN]) + (", ..." if len(names) > MOST_SHOWN else "")
    return [f"Not fitted, as the model has no output of that name: {listed}."] if names else []


def match_labels(sheet: Sheet, column: Column, names: Sequence[str], model: str) -> Integers:
    """Each row's position in `names`."""
    slots = per_row(column, Names(names).find, np.int32)
    refuse_unknown(sheet, column, np.flatnonzero(slots < 0), names, model)
    return slots


def refuse_unknown(
    sheet: Sheet, column: Column, rows: Integers, names: Collection[str], model: str
) -> None:
    """Raise for the labels in `rows`, which the model does not have."""
    first = np.sort(np.unique(column.ids.codes[rows], return_index=True)[1])
    problems = []
    for row in rows[first[:MOST_SHOWN]].tolist():
        label, place = column.text(row)[:60], sheet.place(row, column)
        if fold(label) in MISSING:
            raise refusal(place, "the row does not say what was answered.", "Fill the cell in.")
        cause = f"the model {model} has no output {label!r}."
        problems.append(Problem(place, cause, suggest(label, names)))
    if problems:
        raise Inexpressible(*problems)


def unfitted_columns(
    tasks: Tasks, names: Sequence[str], read: Callable[[Column], Floats]
) -> dict[str, Floats]:
    """Each task's mean of the named columns."""
    means = {}
    for name in names:
        column = tasks.sheet.require(name, "It is named as an unfitted answer.")
        answers = Answers(read(column).reshape(-1, 1), np.zeros(1, np.intp), 1)
        means[name] = tally(tasks, answers, tasks.of_row, None).means[:, 0]
    return means
