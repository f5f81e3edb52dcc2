"""Which of a count model's categories a label, a tree and a label, or a position stands for."""

from collections.abc import Sequence

import numpy as np

from mptgen.datasets.answers import match_headings
from mptgen.datasets.names import Inexpressible, Names
from mptgen.datasets.numbers import holds_numbers, parse_number
from mptgen.datasets.sheet import Column, Sheet, per_row
from mptgen.datasets.tasks import looks_like_id
from mptgen.errors import Problem, refusal, suggest
from mptgen.labels import Integers, group_rows
from mptgen.runtime.signature import Signature


class Categories:
    def __init__(self, model: Signature) -> None:
        self._model = model
        self._anywhere = Names(model.outputs, model.trees)
        self._labels = [
            [name.removeprefix(f"{tree}:") for name in members]
            for tree, members in model.trees.items()
        ]
        self._within = [Names(labels) for labels in self._labels]
        self._starts = np.cumsum([0, *map(len, self._labels)]).tolist()
        self._distinct = list(dict.fromkeys(label for tree in self._labels for label in tree))

    def of_rows(self, sheet: Sheet, labels: Column, trees: Column | None) -> Integers:
        """Each row's category, or -1 for a label that the model does not have."""
        if trees is None:
            slots = per_row(labels, self._anywhere.find, np.intp)
        else:
            tree = self._trees(sheet, trees)
            pair, first = group_rows([tree, labels.ids.codes], len(sheet))
            found = [self._find(tree[row], labels.text(row)) for row in first.tolist()]
            slots = np.array(found, np.intp)[pair]
        known = per_row(labels, Names(self._distinct).find, np.intp) >= 0
        for row in np.flatnonzero(known & (slots < 0))[:1].tolist():
            place, label = sheet.place(row, labels), labels.text(row)
            if trees:
                cause = f"the tree {trees.text(row)!r} has no category {label!r}."
                raise refusal(place, cause, "Correct the tree or the category.")
            raise refusal(
                place,
                f"several trees have a category {label!r}.",
                "Name the column that holds each row's tree with --tree, or write tree:label.",
            )
        return slots

    def headed(self, sheet: Sheet, columns: Sequence[Column]) -> list[Column]:
        """The columns headed by a label, in data that have a row per tree."""
        found = match_headings(sheet, columns, Names(self._distinct))
        for slot, label in enumerate(self._distinct):
            if slot not in found:
                cause = f"there is no column for the category {label!r}."
                raise Inexpressible(Problem(sheet.top, cause, suggest(label, sheet.headings)))
        return list(found.values())

    def of_headings(self, sheet: Sheet, trees: Column) -> Integers:
        """Per row and `headed` column, the category, or -1 if the row's tree has none."""
        table = [
            [self._find(tree, label) for label in self._distinct]
            for tree in range(len(self._labels))
        ]
        return np.array(table, np.intp)[self._trees(sheet, trees)]

    def _find(self, tree: int, label: str) -> int:
        start, end = self._starts[tree : tree + 2]
        if start <= (slot := self._anywhere.find(label)) < end:
            return slot
        position = self._within[tree].find(label)
        return start + position if position >= 0 and slot < 0 else -1

    def _trees(self, sheet: Sheet, column: Column) -> Integers:
        names = list(self._model.trees)
        trees = per_row(column, Names(names).find, np.intp)
        for row in np.flatnonzero(trees < 0)[:1].tolist():
            name = column.text(row)[:60]
            cause = f"the model {self._model.name} has no tree {name!r}."
            raise Inexpressible(Problem(sheet.place(row, column), cause, suggest(name, names)))
        return trees


def pair_by_position(sheet: Sheet, model: Signature, columns: Sequence[Column]) -> list[Column]:
    """The columns of numbers, if there is exactly one per category. Numbered ones go by number."""
    numeric = [column for column in columns if holds_numbers(column) and not looks_like_id(column)]
    headings = [column.heading for column in numeric]
    if len(numeric) != len(model.outputs):
        raise refusal(
            sheet.top,
            f"the model {model.name} has {len(model.outputs)} categories without names, but "
            f"{len(numeric)} columns hold numbers: {', '.join(headings[:40])[:400]}.",
            "They pair by position, so keep one column per category, in the model's order. "
            "Name other columns of numbers with --id, --task or --unfitted, or remove them.",
        )
    numbers = np.array([parse_number(heading) for heading in headings])
    has_roles = len(columns) < len(sheet.columns)
    if np.isfinite(numbers).all() and (np.diff(numbers) != 1).any() and not has_roles:
        raise refusal(
            sheet.top,
            "the first row holds numbers, so it may be counts and not headings.",
            "Put a row of headings, such as c1, c2, ..., above the counts.",
        )
    if sorted(numbers) == list(range(1, len(numbers) + 1)):
        return [numeric[at] for at in np.argsort(numbers)]
    return numeric
