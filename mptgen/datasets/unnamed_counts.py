"""Keeps rows that hold counts under another heading from being tallied as single trials."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from mptgen.datasets.names import fold
from mptgen.datasets.numbers import holds_numbers
from mptgen.datasets.roles import Roles
from mptgen.datasets.sheet import Column
from mptgen.datasets.tasks import Tasks
from mptgen.errors import Place, refusal
from mptgen.labels import Integers, group_rows
from mptgen.runtime.signature import Signature

_COUNT_LIKE = frozenset(["n", "counts", "freq", "frequency", "frequencies"])
_TRIAL_LIKE = re.compile(
    r"(trial|item|block)\W?_?(id|no|nr|number|index)?|rt(_ms)?|latency|(reaction|response).?time"
)
_MOST, _NEARLY_ALL = 0.75, 0.95
_BEYOND_CHANCE = 20
"""So many cells do not hold equally many trials by chance."""


def refuse_unnamed_counts(tasks: Tasks, model: Signature, roles: Roles, slots: Integers) -> None:
    """`slots` holds each row's category, or -1."""
    named = set(map(tasks.sheet.find, roles.trial))
    suspects = [c for c in tasks.spare if fold(c.heading) in _COUNT_LIKE and holds_numbers(c)]
    if not (suspects or roles.trial):
        suspects += _beside_a_table(tasks, model, slots)
    for column in (column for column in reversed(suspects) if column not in named):
        raise refusal(
            Place(tasks.sheet.source, tasks.sheet.heading_line, column.heading),
            f"this may hold the counts, but it is not headed {roles.count!r}.",
            f"If it does, use --count {column.heading}. If each row is one trial, "
            f"use --trial {','.join([*roles.trial, column.heading])}.",
        )


def _beside_a_table(tasks: Tasks, model: Signature, slots: Integers) -> Iterator[Column]:
    """The columns of numbers without which the rows are laid out as a table of counts.

    Such a table lists several categories of a tree for each task and condition, and lists them
    equally often. Trials give one category at a time, and some more often than others. A few
    trials may come out even by chance, but hardly in a table's order as well.
    """
    rows = tasks.sample
    several = max(1.25, min(len(model.outputs) / 2, 2 * len(model.trees)))
    orderly = _in_one_order(slots[rows])

    def tabular(keys: Iterable[Integers]) -> bool | None:
        """None if the groups hold too few categories to tell. Sparse ones are alike by chance."""
        group, first = group_rows([tasks.of_row[rows], *keys], len(rows))
        times = np.bincount(group_rows([group, slots[rows] + 1], len(rows))[0])
        if (listed := len(times) / len(first)) <= several:
            return None
        usual = np.bincount(times).argmax()
        if usual > 1 and len(times) < _BEYOND_CHANCE and not orderly:
            return False
        alike = np.mean(times == usual)
        return bool(alike >= (_MOST if listed > _NEARLY_ALL * len(model.outputs) else _NEARLY_ALL))

    codes = {column: column[rows].labels.codes for column in tasks.varying}
    crossed = [column for column in codes if tabular([codes[column]]) is not None]
    for column in codes:
        if _TRIAL_LIKE.fullmatch(fold(column.heading)) or not holds_numbers(column):
            continue
        keys: list[Integers] = []
        found = [tabular(keys)]
        for other in (other for other in crossed if other is not column):
            if (verdict := tabular([*keys, codes[other]])) is not None:
                keys.append(codes[other])
                found.append(verdict)
        if any(found):
            yield column


def _in_one_order(slots: Integers) -> bool:
    """Whether the same category mostly comes next after each."""
    steps = Counter((a, b) for a, b in pairwise(slots.tolist()) if a != b)
    regular = sum(times for _, times in steps.most_common(len(np.unique(slots))))
    return regular >= _MOST * steps.total()
