"""A column of text held as small integers, so that millions of rows stay cheap."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Labels:
    """Row `i` reads `levels[codes[i]]`."""

    codes: Integers
    levels: tuple[str, ...]

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Labels":
        """Levels are in order of first appearance."""
        index: dict[str, int] = {}
        codes = np.fromiter((index.setdefault(text, len(index)) for text in texts), np.intp)
        return cls(codes, tuple(index))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Any) -> "Labels":
        return Labels(self.codes[rows], self.levels)

    def tolist(self) -> list[str]:
        return [self.levels[code] for code in self.codes.tolist()]

    def compact(self) -> "Labels":
        """The same column without the levels that no row has."""
        used, codes = np.unique(self.codes, return_inverse=True)
        return Labels(codes, tuple(self.levels[code] for code in used.tolist()))


def distinct_rows(table: Floats) -> tuple[Floats, Integers]:
    """The distinct rows of `table`, and each row's place among them. NaN equals NaN."""
    table = np.ascontiguousarray(table, dtype=float)
    whole = table.reshape(len(table), -1).view(f"V{table[0].nbytes}")[:, 0]
    _, first, place = np.unique(whole, return_index=True, return_inverse=True)
    return table[first], place


def group_rows(columns: Sequence[Integers], rows: int) -> tuple[Integers, Integers]:
    """Group rows that agree on all `columns` of codes, in order of first appearance.

    Returns each row's group and each group's first row.
    """
    key = np.zeros(rows, np.intp)
    for codes in columns:
        width = int(codes.max(initial=0)) + 1
        if int(key.max(initial=0)) >= 2**62 // width:
            key = np.unique(key, return_inverse=True)[1]
        key = key * width + codes
    _, first, group = np.unique(key, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return np.argsort(order)[group], first[order]
