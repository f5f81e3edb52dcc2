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
from mptgen.datasets.conditions import summed_note
from mptgen.datasets.dataset import Dataset
from mptgen.datasets.names import Inexpressible, Names, fold
from mptgen.datasets.numbers import (
    MISSING,
    read_counts,
    read_numbers,
    refuse_cells,
)
from mptgen.datasets.roles import Roles
from mptgen.datasets.sheet import Column, Sheet, per_row
from mptgen.datasets.tally import Answers, tally
from mptgen.datasets.tasks import Tasks, unclaimed
from mptgen.datasets.unnamed_counts import refuse_unnamed_counts
from mptgen.errors import MOST_SHOWN, InputError, Problem, refusal, suggest
from mptgen.runtime.signature import Signature


def read_count_sheet(sheet: Sheet, model: Signature, roles: Roles) -> Dataset:
    roles.refuse_unused(sheet.source, f"counts for {model.name}", "scale", "inference")
    for role in filter(roles.differs, ("category", "response", "count", "tree")):
        sheet.require(getattr(roles, role), f"It is named with --{role}.")
    free = unclaimed(sheet, model, roles)
    trees = sheet.find(roles.tree)
    if trees not in free or len(model.trees) < 2:
        trees = None
    by_name = match_headings(sheet, free, Names(model.outputs, model.trees))
    labels = sheet.find(roles.category) or sheet.find(roles.response)
    if sheet.find(roles.category) and roles.response != roles.category:
        roles.refuse_unused(sheet.source, f"counts by its column {roles.category!r}", "response")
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
    unused = "category", "response", "count", "trial"
    roles.refuse_unused(sheet.source, "a column of counts per category", *unused)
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
        lead = f"The model {model.name} has no category names"
        notes.append(f"{lead}, so columns pair by position: {pairing}.")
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
        roles.refuse_unused(sheet.source, "a row per count", "trial")
        return _counted(tasks, model, roles, answers, [])
    for name in roles.trial:
        sheet.require(name, "It is named with --trial.")
    refuse_unnamed_counts(tasks, model, roles, slots)
    counts = tally(tasks, answers, tasks.of_row, None).sums
    notes = [f"{sheet.source} has no column {roles.count!r}, so each row counts as one trial."]
    notes += summed_note(tasks, roles, answers.slots)
    unfitted = unfitted_columns(tasks, roles.unfitted, partial(read_numbers, sheet))
    return tasks.dataset(model, model.outputs, counts, int(unanswered.sum()), notes, unfitted)


def _counted(
    tasks: Tasks, model: Signature, roles: Roles, answers: Answers, notes: list[str]
) -> Dataset:
    totals = tally(tasks, answers, tasks.of_row, None if roles.repeats else "--task")
    notes = [*notes, *summed_note(tasks, roles, answers.slots)]
    if unlisted := int((totals.given + totals.empty == 0).sum()):
        notes = [*notes, f"{unlisted:,} counts have no row in the data and are taken as 0."]
    counts = np.where(totals.empty > 0, np.nan, totals.sums)
    if np.nanmax(counts, initial=0) <= 1 and (counts % 1 > 0).any():
        cause = "these look like proportions, but the likelihood needs the numbers of trials."
        raise refusal(tasks.sheet.source, cause, "Give the counts themselves.")
    unfitted = unfitted_columns(tasks, roles.unfitted, partial(read_numbers, tasks.sheet))
    return tasks.dataset(model, model.outputs, counts, int(totals.empty.sum()), notes, unfitted)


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
    if model.endorsements:
        return Inexpressible(
            Problem(
                sheet.top,
                f"these are counts of yes/no patterns ({' '.join(model.endorsements)}), but "
                f"{len(absent)} of the {len(model.outputs)} patterns have no column: "
                f"{', '.join(absent[:MOST_SHOWN])}{', ...' * (len(absent) > MOST_SHOWN)}.",
                "Add a column of zeros for each pattern that nobody gave. Or give a row per count, "
                "with the columns category and count; there, a pattern without a row counts as 0.",
            )
        )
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
