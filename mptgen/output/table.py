"""A table of named columns that needs no pandas until a DataFrame is asked for."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from mptgen.labels import Labels

if TYPE_CHECKING:
    import pandas as pd

_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True, eq=False)
class Table:
    """Columns are lists, numpy arrays or `Labels`. NaN and None both mean undefined."""

    columns: Mapping[str, Any]
    title: str = ""
    notes: tuple[str, ...] = ()

    @classmethod
    def from_rows(
        cls, rows: Sequence[Mapping[str, Any]], title: str = "", notes: Sequence[str] = ()
    ) -> "Table":
        names = dict.fromkeys(name for row in rows for name in row)
        return cls({name: [row.get(name) for row in rows] for name in names}, title, tuple(notes))

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def select(self, *names: str) -> "Table":
        return replace(self, columns={name: self.columns[name] for name in names})

    def head(self, rows: int) -> "Table":
        return replace(self, columns={name: cells[:rows] for name, cells in self.columns.items()})

    def batches(self, *, finite: bool = False) -> Iterator[list[list[Any]]]:
        """Runs of rows, column by column, as `plain` gives them."""
        for start in range(0, len(self), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            yield [_plain(cells[rows], finite) for cells in self.columns.values()]

    def rows(self, *, finite: bool = False) -> Iterator[dict[str, Any]]:
        for batch in self.batches(finite=finite):
            for row in zip(*batch, strict=True):
                yield dict(zip(self.columns, row, strict=True))

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(
            {
                name: np.array(cells.levels, object)[cells.codes]
                if isinstance(cells, Labels)
                else cells
                for name, cells in self.columns.items()
            }
        )


def plain(value: Any, *, finite: bool = False) -> Any:
    """`value` in Python's own types, with None for NaN; with `finite`, for infinity too."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return None if math.isnan(value) or (finite and math.isinf(value)) else value
    if isinstance(value, Mapping):
        return {key: plain(item, finite=finite) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, finite=finite) for item in value]
    return value


def _plain(cells: Any, finite: bool) -> list[Any]:
    if isinstance(cells, Labels):
        return cells.tolist()
    if isinstance(cells, np.ndarray) and cells.dtype.kind == "f":
        kept = np.isfinite(cells) if finite else ~np.isnan(cells)
        return np.where(kept, cells, np.array(None)).tolist()
    return plain(cells, finite=finite)


def simulated_mark(simulated: bool) -> str:
    """What follows the title of anything that rests on simulated data."""
    return " (SIMULATED data)" if simulated else ""
