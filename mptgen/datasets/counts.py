"""Category counts: a column per category, a row per count, or a row per trial."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from mptgen.datasets.answers import (
    match_headings,
    refuse_unknown,
    unfitted_columns,
    unread_note,
)
from mptgen.datasets.categories import Categories, pair_by_position
from mptgen.datasets.dataset import Dataset
from mptgen.datasets.names import Inexpressible, Names, fold
from mptgen.datasets.numbers import (
    MISSING,
    holds_numbers,
    read_counts,
    read_numbers,
    refuse_cells,
)
from mptgen.datasets.roles import Roles
from mptgen.datasets.sheet import Column, Sheet, per_row
from mptgen.datasets.tally import Answers, tally
from mptgen.datasets.tasks import Tasks, unclaimed
from mptgen.errors import MOST_SHOWN, InputError, Place, Problem, refusal, suggest
from mptgen.runtime.signature import Signature

_COUNT_LIKE = frozenset(["n", "counts", "freq", "frequency", "frequencies"])


def read_count_sheet(sheet: Sheet, model: Signature, roles: Roles) -> Dataset:
    if roles.scale is not None:
        raise refusal("--scale", f"the model {model.name} predicts counts.", "Leave the scale out.")
    for role in ("category", "count", "tree"):
        if roles.differs(role):
            sheet.require(getattr(roles, role), f"It is named with --{role}.")
    free = unclaimed(sheet, model, roles)
    trees = sheet.find(roles.tree)
    if trees not in free or len(model.trees) < 2:
        trees = None
    by_name = match_headings(sheet, free, Names(model.outputs, model.trees))
    labels = sheet.find(roles.category) or sheet.find(roles.response)
    if len(by_name) == len(model.outputs) and not (trees and _names_trees(trees, model)):
        return _wide(sheet, model, roles, list(by_name.values()), None)
    if labels and (model.named or len(free) <= len(model.outputs)):
        return _long(sheet, model, roles, labels, trees)
    if not model.named:
        return _wide(sheet, model, roles, pair_by_position(sheet, model, free), None)
    if trees:
        return _wide(sheet, model, roles, Categories(model).headed(sheet, free), trees)
    raise _absent(sheet, model, free, by_name)


def _names_trees(column: Column, model: Signature) -> bool:
    return Names(list(model.trees)).find(column.text(0)) >= 0


def _wide(
    sheet: Sheet, model: Signature, roles: Roles, columns: list[Column], trees: Column | None
) -> Dataset:
    """`columns` follow the model's outputs, unless each row belongs to one of the `trees`."""
    tasks = Tasks.of(sheet, model, roles, [*columns, trees], wide=trees is None)
    values = np.column_stack([read_counts(sheet, column) for column in columns])
    slots = np.arange(len(columns))
    if trees:
        slots = Categories(model).of_headings(sheet, trees)
        for at, column in enumerate(columns):
            cause = "counts a category that this row's tree does not have."
            stray = (slots[:, at] < 0) & (values[:, at] > 0)
            refuse_cells(sheet, column, stray, cause, "Empty the cell, or correct the tree.")
    notes = unread_note(tasks)
    if not model.named:
        pairs = zip(columns, model.outputs, strict=True)
        pairing = ", ".join(f"{column.heading} = {output}" for column, output in pairs)
        notes.append(f"The model has no category names, so columns pair by position: {pairing}.")
    return _counted(tasks, model, roles, Answers(values, slots, len(model.outputs)), notes)


def _long(
    sheet: Sheet, model: Signature, roles: Roles, labels: Column, trees: Column | None
) -> Dataset:
    amounts = sheet.find(roles.count)
    tasks = Tasks.of(sheet, model, roles, [labels, trees, amounts], wide=False)
    slots = Categories(model).of_rows(sheet, labels, trees)
    unanswered = (slots < 0) & per_row(labels, lambda label: fold(label) in MISSING, bool)
    unknown = slots < 0 if amounts else (slots < 0) & ~unanswered
    refuse_unknown(sheet, labels, np.flatnonzero(unknown), model.outputs, model.name)
    values = read_counts(sheet, amounts) if amounts else np.ones(len(sheet))
    answers = Answers(values[:, None], slots[:, None], len(model.outputs))
    if amounts:
        return _counted(tasks, model, roles, answers, [])
    counts = tally(tasks, answers, tasks.of_row, None).sums
    _refuse_unnamed_counts(tasks, roles, each_once=counts.max() == 1 and counts.mean() > 0.5)
    notes = [f"{sheet.source} has no column {roles.count!r}, so each row counts as one trial."]
    unfitted = unfitted_columns(tasks, roles.unfitted, partial(read_numbers, sheet))
    return tasks.dataset(model, model.outputs, counts, int(unanswered.sum()), notes, unfitted)


def _counted(
    tasks: Tasks, model: Signature, roles: Roles, answers: Answers, notes: list[str]
) -> Dataset:
    totals = tally(tasks, answers, tasks.of_row, None if roles.repeats else "--task")
    if unlisted := int((totals.given + totals.empty == 0).sum()):
        notes = [*notes, f"{unlisted:,} counts have no row in the data and are taken as 0."]
    counts = np.where(totals.empty > 0, np.nan, totals.sums)
    if np.nanmax(counts, initial=0) <= 1 and (counts % 1 > 0).any():
        cause = "these look like proportions, but the likelihood needs the numbers of trials."
        raise refusal(tasks.sheet.source, cause, "Give the counts themselves.")
    unfitted = unfitted_columns(tasks, roles.unfitted, partial(read_numbers, tasks.sheet))
    return tasks.dataset(model, model.outputs, counts, int(totals.empty.sum()), notes, unfitted)


def _refuse_unnamed_counts(tasks: Tasks, roles: Roles, *, each_once: bool) -> None:
    """Rows that hold counts under another heading must not be tallied as single trials."""
    for column in tasks.spare:
        named_trial = Names(roles.trial).find(column.heading) >= 0
        suspect = fold(column.heading) in _COUNT_LIKE or (each_once and not roles.trial)
        if suspect and not named_trial and holds_numbers(column):
            raise refusal(
                Place(tasks.sheet.source, tasks.sheet.heading_line, column.heading),
                f"this may hold the counts, but it is not headed {roles.count!r}.",
                f"If it does, use --count {column.heading}. If each row is one trial, "
                f"use --trial {column.heading}.",
            )


def _absent(
    sheet: Sheet, model: Signature, free: Sequence[Column], found: dict[int, Column]
) -> InputError:
    if not found:
        return Inexpressible(
            Problem(
                sheet.top,
                f"no heading names a category of the model {model.name} "
                f"({', '.join(model.outputs[:12])}); "
                f"the headings are {', '.join(sheet.headings[:12])[:300]}.",
                "Give each category a column (tree:label where trees share a label), or give each "
                "trial or count a row and name the columns with --category and --count.",
            )
        )
    others = [column.heading for column in free if column not in found.values()]
    absent = [name for slot, name in enumerate(model.outputs) if slot not in found]
    remedy = "Rename that column, or add one of zeros if the category was never observed."
    return Inexpressible(
        *(
            Problem(
                sheet.top,
                f"there is no column for the category {name!r}.",
                suggest(name, others, remedy) if others else "Add it, with 0 where it is unseen.",
            )
            for name in absent[:MOST_SHOWN]
        )
    )
