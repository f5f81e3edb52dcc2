"""A table of text as it was saved, before any cell has a meaning."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mptgen.datasets.names import Names, fold, trim
from mptgen.datasets.summaries import refuse_summary_rows
from mptgen.errors import Place, refusal, suggest
from mptgen.labels import Flags, Labels

Texts = NDArray[Any]
TEXT = np.dtypes.StringDType()
MOST_ROWS = 20_000_000
MOST_COLUMNS = 20_000
MOST_CELLS = 100_000_000
_REMEMBERED_TEXTS = 1_000_000


@dataclass(frozen=True, eq=False)
class Column:
    """Row `i` reads `texts[codes[i]]`. A text may be listed more than once."""

    heading: str
    codes: NDArray[np.int32]
    texts: Texts

    @classmethod
    def of(cls, heading: str, labels: Labels) -> "Column":
        return cls(heading, labels.codes.astype(np.int32), np.array(labels.levels, TEXT))

    def __getitem__(self, rows: Any) -> "Column":
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        return Column(self.heading, codes.astype(np.int32), self.texts[used])

    def text(self, row: int) -> str:
        return str(self.texts[self.codes[row]])

    @property
    def empty(self) -> Flags:
        return (self.texts == "")[self.codes]

    @cached_property
    def ids(self) -> Labels:
        """The cells as typed, but for outer blanks."""
        distinct = Labels.of(map(trim, self.texts.tolist()))
        return distinct[self.codes]

    @cached_property
    def labels(self) -> Labels:
        """Cells that differ only in case or blanks are one level, spelt as it first appears."""
        levels = self.ids.levels
        merged = Labels.of(map(fold, levels)).codes
        if merged[-1] == len(levels) - 1:
            return self.ids
        first = np.unique(merged, return_index=True)[1].tolist()
        return Labels(merged[self.ids.codes], tuple(levels[index] for index in first))


@dataclass(frozen=True, eq=False)
class Sheet:
    source: str
    columns: tuple[Column, ...]
    lines: NDArray[Any]
    """Each row's line in the file."""
    heading_line: int | None = None
    dot_may_group: bool = False
    """Whether the file comes from a place where `1.234` can mean 1234."""
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: Any) -> "Sheet":
        columns = tuple(column[rows] for column in self.columns)
        return replace(self, columns=columns, lines=self.lines[rows])

    @property
    def headings(self) -> list[str]:
        return [column.heading for column in self.columns]

    @property
    def top(self) -> Place:
        return Place(self.source, self.heading_line)

    def place(self, row: int, column: Column | None = None) -> Place:
        return Place(self.source, int(self.lines[row]), column.heading if column else None)

    def find(self, name: str) -> Column | None:
        """The column with this heading, whatever its case and blanks."""
        wanted = Names([name])
        found = [column for column in self.columns if column.heading == name] or [
            column for column in self.columns if wanted.find(column.heading) == 0
        ]
        if len(found) > 1:
            raise refusal(self.top, f"two columns are headed {name!r}.", "Rename or remove one.")
        return found[0] if found else None

    def require(self, name: str, remedy: str) -> Column:
        if column := self.find(name):
            return column
        raise refusal(
            self.top, f"there is no column {name!r}.", suggest(name, self.headings, remedy)
        )


class ColumnBuilder:
    """Gathers a column in pieces, holding each text once while that saves memory."""

    def __init__(self, heading: str, columns: int) -> None:
        self._heading = heading
        self._most = min(50_000, _REMEMBERED_TEXTS // columns)
        self._known: dict[str, int] = defaultdict(count().__next__)
        self._codes = [np.zeros(0, np.int32)]
        self._packed: list[str] = []
        self._distinct = 0

    def extend(self, cells: Sequence[str]) -> None:
        self._codes.append(np.fromiter(map(self._known.__getitem__, cells), np.int32, len(cells)))
        if len(self._known) > self._most:
            self._pack()

    def _pack(self) -> None:
        """Joined, texts take a quarter of the memory. No file that we read holds a NUL."""
        if self._known:
            self._packed.append("\0".join(map(str.strip, self._known)))
            self._distinct += len(self._known)
            self._known.clear()

    def finish(self) -> Column:
        self._pack()
        cells = chain.from_iterable(packed.split("\0") for packed in self._packed)
        texts = np.fromiter(cells, np.dtypes.StringDType(), self._distinct)
        column = Column(self._heading, np.concatenate(self._codes), texts)
        self._codes, self._packed = [], []
        return column


def require_within_limits(source: str, rows: int, columns: int) -> None:
    for amount, most, what in (
        (columns, MOST_COLUMNS, "columns"),
        (rows, MOST_ROWS, "rows"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if amount > most:
            raise refusal(
                source,
                f"the data have more than the limit of {most:,} {what}.",
                "Remove unused columns, or split the data by participant.",
            )


def finished(sheet: Sheet) -> Sheet:
    """The sheet without its empty rows, and without columns that have no heading (row names)."""
    empty = np.ones(len(sheet), bool)
    named = tuple(column for column in sheet.columns if _is_heading(column.heading))
    for column in named:
        if empty.any():
            empty &= column.empty
    if empty.all():
        raise refusal(sheet.top, "there are no rows of data.", "Put them below a row of headings.")
    if sheet.columns[0] not in named:
        refuse_summary_rows(sheet.columns[0].ids, sheet.place)
    nameless = [
        f"{sheet.source}: column {position + 1} has no heading and is not read."
        for position, column in enumerate(sheet.columns)
        if position and not column.heading and not column.empty.all()
    ]
    sheet = replace(sheet, columns=named, notes=(*sheet.notes, *nameless))
    return sheet.take(~empty) if empty.any() else sheet


def _is_heading(heading: str) -> bool:
    return heading not in ("", "Unnamed: 0", "...1")


def per_row(column: Column, meaning: Callable[[str], Any], kind: Any) -> NDArray[Any]:
    """`meaning` of each row's label, worked out once per distinct label."""
    return np.fromiter(map(meaning, column.ids.levels), kind)[column.ids.codes]
