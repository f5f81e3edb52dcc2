"""Ratings, long or wide."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mptgen.datasets.answers import (
    match_headings,
    match_labels,
    refuse_near_misses,
    unfitted_columns,
    unread_note,
)
from mptgen.datasets.conditions import joined_note
from mptgen.datasets.dataset import Dataset
from mptgen.datasets.names import Inexpressible, Names
from mptgen.datasets.numbers import holds_numbers, parse_number, read_ratings
from mptgen.datasets.roles import Roles
from mptgen.datasets.sheet import Column, Sheet
from mptgen.datasets.tally import Answers, tally
from mptgen.datasets.tasks import Tasks, unclaimed
from mptgen.errors import Problem, refusal
from mptgen.labels import Integers
from mptgen.runtime.signature import Signature

_ROWS_TO_TELL_NUMBERING = 8


@dataclass(frozen=True, eq=False)
class Layout:
    """Where a sheet holds the answers to named questions."""

    columns: list[Column]
    slots: Integers
    labels: Column | None
    """In long data, the column that names each row's question."""


def find_layout(sheet: Sheet, model: Signature, roles: Roles, names: Sequence[str]) -> Layout:
    free = unclaimed(sheet, model, roles)
    wide = match_headings(sheet, free, Names(names))
    signs = [
        bool(sheet.find(getattr(roles, r))) or roles.differs(r) for r in ("inference", "response")
    ]
    if all(signs) or (any(signs) and not wide):
        labels = sheet.require(roles.inference, "Name the column of questions with --inference.")
        values = sheet.require(roles.response, "Name the column of answers with --response.")
        return Layout([values], match_labels(sheet, labels, names, model.name)[:, None], labels)
    if not wide:
        raise Inexpressible(
            Problem(
                sheet.top,
                f"no heading names an output of the model {model.name} ({', '.join(names[:12])}); "
                f"the headings are {', '.join(sheet.headings[:12])[:300]}.",
                f"Give each output a column, or give each answer a row with the columns "
                f"{roles.inference} and {roles.response} (--inference and --response rename them).",
            )
        )
    others = [column for column in free if column not in wide.values()]
    refuse_near_misses(sheet, others, [name for at, name in enumerate(names) if at not in wide])
    return Layout(list(wide.values()), np.array(list(wide)), None)


def read_rating_sheet(sheet: Sheet, model: Signature, roles: Roles) -> Dataset:
    hint = "For yes/no answers, add --patterns or write them as the words yes and no."
    hint *= bool(model.endorsements)
    unused = "trial", "category", "count", "tree"
    roles.refuse_unused(sheet.source, f"ratings for {model.name}", *unused, otherwise=hint)
    aside = Names(roles.unfitted)
    fitted = [name for name in model.outputs if aside.find(name) < 0]
    in_columns = [name for name in roles.unfitted if sheet.find(name)]
    names = [*fitted, *(name for name in roles.unfitted if name not in in_columns)]
    layout = find_layout(sheet, model, roles, names)
    wide = layout.labels is None
    if wide:
        _refuse_row_numbers(sheet, layout.columns)
        _refuse_words(sheet, layout.columns)
    tasks = Tasks.of(sheet, model, roles, [*layout.columns, layout.labels], wide=wide)
    asked = np.flatnonzero(np.bincount(layout.slots.ravel(), minlength=len(names)))
    totals = tally(
        tasks,
        Answers(
            read_ratings(sheet, layout.columns, roles), _ranks(asked)[layout.slots], len(asked)
        ),
        tasks.of_row,
        None if roles.repeats else "--task",
    )
    found = [names[slot] for slot in asked]
    outputs = [name for name in found if name in fitted]
    means = totals.means
    if not totals.given[:, : len(outputs)].any():
        raise refusal(sheet.source, "it holds no rating to fit.", "Check the file and the options.")
    unfitted = {name: means[:, at].copy() for at, name in enumerate(found) if name not in fitted}
    rest = [name for name in roles.unfitted if name not in unfitted]
    unfitted |= unfitted_columns(tasks, rest, lambda column: read_ratings(sheet, [column], roles))
    notes = unread_note(tasks) if wide else []
    notes += joined_note(tasks, roles, layout.slots)
    if repeated := int((totals.given > 1).sum()):
        notes.append(f"{repeated:,} ratings are means of repeated answers.")
    missing = int(totals.empty[:, : len(outputs)].sum())
    values = np.ascontiguousarray(means[:, : len(outputs)])
    if hint and roles.scale is None and not (values % 1 > 0).any():
        notes.append(f"Every answer is 0 or 1, and they are fitted as ratings. {hint}")
    return tasks.dataset(model, outputs, values, missing, notes, unfitted)


def _ranks(asked: Integers) -> Integers:
    """For each slot that is asked, how many such slots come before it."""
    return np.searchsorted(asked, np.arange(asked[-1] + 1)).astype(np.int32)


def _refuse_words(sheet: Sheet, columns: Sequence[Column]) -> None:
    for column in columns:
        if not holds_numbers(column) and np.isinf(parse_number(column.text(0).rstrip("%"))):
            raise refusal(
                sheet.place(0, column),
                f"{column.text(0)[:60]!r} is not a number, but the heading names an output.",
                "If the column is a factor, rename it or name it with --task. "
                "If it holds yes/no answers, use --patterns.",
            )


def _refuse_row_numbers(sheet: Sheet, columns: Sequence[Column]) -> None:
    """R heads row names X when it reads them back, and X may be an output."""
    first = sheet.columns[0]
    if first in columns and len(sheet) >= _ROWS_TO_TELL_NUMBERING:
        rows = range(_ROWS_TO_TELL_NUMBERING)
        if all(first.text(row) == str(row + 1) for row in rows):
            raise refusal(
                sheet.place(0, first),
                "this column numbers the rows, but its heading is an output of the model.",
                "Remove or rename the column.",
            )
