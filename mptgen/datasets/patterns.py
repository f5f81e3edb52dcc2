"""Yes/no answers, tallied into the patterns that an endorsement tree predicts."""

import re
from functools import partial

import numpy as np

from mptgen.datasets.answers import match_headings, unfitted_columns
from mptgen.datasets.conditions import summed_note
from mptgen.datasets.dataset import Dataset
from mptgen.datasets.names import Names, fold
from mptgen.datasets.numbers import MISSING, YES_NO_WORDS, read_numbers, read_yes_no
from mptgen.datasets.ratings import find_layout
from mptgen.datasets.roles import Roles
from mptgen.datasets.sheet import Column, Sheet
from mptgen.datasets.tally import Answers, tally
from mptgen.datasets.tasks import Tasks, filled_labels, unclaimed
from mptgen.errors import refusal
from mptgen.labels import group_rows
from mptgen.runtime.signature import Signature


def answer_columns(sheet: Sheet, model: Signature, roles: Roles) -> list[Column]:
    """The columns with an answer to a single endorsement in each cell; none in pattern counts."""
    response = sheet.find(roles.response)
    if response and sheet.find(roles.inference):
        return [response]
    free = unclaimed(sheet, model, roles)
    return list(match_headings(sheet, free, Names(model.endorsements)).values())


def shows_patterns(sheet: Sheet, model: Signature, roles: Roles) -> bool:
    """Whether the cells are yes/no words or counts of patterns. 0 and 1 could be ratings."""
    if columns := answer_columns(sheet, model, roles):
        words = {fold(text) for column in columns for text in column.texts[:1000].tolist()}
        return bool(words - MISSING) and words - MISSING <= YES_NO_WORDS.keys()
    pattern = re.compile(rf"['x]?[01]{{1,{len(model.endorsements)}}}")
    labels = sheet.find(roles.category) or sheet.find(roles.response)
    texts = set(map(fold, labels.texts[:1000].tolist() if labels else sheet.headings)) - MISSING
    found = set(filter(pattern.fullmatch, texts))
    if labels is None:
        in_full = any(len(text.lstrip("'x")) == len(model.endorsements) for text in found)
        return in_full and len(found) > 1
    return found == texts and bool(found - {"0", "1"})


def read_yes_no_sheet(sheet: Sheet, model: Signature, roles: Roles) -> Dataset:
    roles.refuse_unused(sheet.source, "yes/no answers", "scale", "category", "count", "tree")
    names = model.endorsements
    layout = find_layout(sheet, model, roles, names)
    wide = layout.labels is None
    if absent := [name for slot, name in enumerate(names) if slot not in layout.slots]:
        raise refusal(
            sheet.source,
            f"there are no answers to {', '.join(absent)}.",
            f"A pattern needs a yes or no for each of {', '.join(names)}.",
        )
    trials = [sheet.require(name, "It is named with --trial.") for name in roles.trial]
    used = [*layout.columns, layout.labels, *trials]
    tasks = Tasks.of(sheet, model, roles, used, wide=wide and not trials)
    keys = [tasks.of_row, *(filled_labels(sheet, column).codes for column in trials)]
    if wide and roles.repeats:
        keys.append(np.arange(len(sheet)))
    sets, first_row = group_rows(keys, len(sheet))
    values = np.column_stack([read_yes_no(sheet, column) for column in layout.columns])
    totals = tally(tasks, Answers(values, layout.slots, len(names)), sets, "--trial")
    whole = totals.given.min(axis=1) > 0
    pattern = (totals.sums @ 2.0 ** np.arange(len(names))[::-1]).astype(np.intp)
    seen = Answers(whole[:, None].astype(float), pattern[:, None], len(model.outputs))
    counts = tally(tasks, seen, tasks.of_row[first_row], None).sums
    notes = [f"Yes (1) and no (0) are tallied into patterns in the order {' '.join(names)}."]
    notes += summed_note(tasks, roles, layout.slots)
    if broken := int((~whole).sum()):
        notes.append(f"{broken:,} of {len(whole):,} sets of answers are incomplete and left out.")
    unfitted = unfitted_columns(tasks, roles.unfitted, partial(read_numbers, sheet))
    missing = int((totals.given == 0).sum())
    return tasks.dataset(model, model.outputs, counts, missing, notes, unfitted)
