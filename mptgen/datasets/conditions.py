"""Columns without a role that divide a task's rows as a condition would."""

import numpy as np

from mptgen.datasets.names import fold
from mptgen.datasets.numbers import YES_NO_WORDS
from mptgen.datasets.roles import Roles
from mptgen.datasets.sheet import Column
from mptgen.datasets.tasks import Tasks
from mptgen.errors import refusal
from mptgen.labels import Integers, group_rows

_MOST_LEVELS = 24


def summed_note(tasks: Tasks, roles: Roles, slots: Integers) -> list[str]:
    """Counts may be added up. A column that follows from each row's `slots` is no condition."""
    named = set(map(tasks.sheet.find, roles.trial))
    found = [c for c in _conditions(tasks) if c not in named and not _follows(c, slots)]
    return _note(tasks, found, "Counts are summed over")


def joined_note(tasks: Tasks, roles: Roles, slots: Integers) -> list[str]:
    """Ratings from named conditions make one task only on request.

    Numbers and yes/no may be further answers, such as confidence. A column that has the same level
    whenever a question is asked, such as its validity, describes the question.
    """
    found = _conditions(tasks)
    for column in () if roles.repeats else found:
        levels = list(map(fold, column.labels.levels))
        worded = all(level[0].isalpha() and level not in YES_NO_WORDS for level in levels)
        if worded and not (len(tasks) > 1 and _follows(column, slots)):
            first = tasks.first_row[tasks.of_row]
            row = int(np.argmax(column.labels.codes != column.labels.codes[first]))
            raise refusal(
                tasks.sheet.place(row, column),
                f"this answer has {column.text(row)[:60]!r} but the one in line "
                f"{tasks.sheet.lines[first[row]]} has {column.text(first[row])[:60]!r}, "
                "and they would be fitted as one task.",
                f"Keep them apart with {_option(tasks, [column])}. "
                "If they are one task, use --repeats or remove the column.",
            )
    return _note(tasks, found, "A task's ratings are taken together over")


def _conditions(tasks: Tasks) -> list[Column]:
    """Those that are filled in and have a few levels, each on several of a task's rows."""
    rows = tasks.sample

    def recurs(column: Column) -> bool:
        labels = column[rows].labels
        groups = group_rows([tasks.of_row[rows], labels.codes], len(rows))[1]
        return len(labels.levels) <= _MOST_LEVELS and 2 * len(groups) <= len(rows)

    return [c for c in tasks.varying if recurs(c) and "" not in c.labels.levels]


def _follows(column: Column, slots: Integers) -> bool:
    """Whether rows with the same outputs always have the same level."""
    codes = column.labels.codes
    slot = np.broadcast_to(slots.max(axis=-1) + 1, codes.shape)
    level = np.zeros(slot.max() + 1, np.intp)
    level[slot] = codes
    return bool((level[slot] == codes).all())


def _note(tasks: Tasks, columns: list[Column], lead: str) -> list[str]:
    names = ", ".join(repr(column.heading) for column in columns)
    note = f"{lead} the levels of {names}; {_option(tasks, columns)} keeps them apart."
    return [note] if columns else []


def _option(tasks: Tasks, columns: list[Column]) -> str:
    return f"--task {','.join([*tasks.task, *(column.heading for column in columns)])}"
