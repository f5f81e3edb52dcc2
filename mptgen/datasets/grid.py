"""From rows of cells, as CSV and XLSX files hold them, to a sheet."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from mptgen.datasets.names import fold, trim
from mptgen.datasets.roles import Roles
from mptgen.datasets.sheet import ColumnBuilder, Sheet, finished, require_within_limits
from mptgen.errors import Place, refusal

Row = list[str]
Chunk = tuple[Any, list[Row]]
"""Some rows' line numbers, and the rows."""
CHUNK_ROWS = 500
SAMPLE_ROWS = 50


def sheet_from_chunks(
    source: str, chunks: Iterator[Chunk], roles: Roles, separator: str = ","
) -> Sheet:
    """The headings must be in the first chunk; whatever stands above them is a title."""
    lines, rows = next(chunks, ([], []))
    if not any(map(_extent, rows)):
        raise refusal(source, "the file holds no data.", "Check that it is the file you meant.")
    top = _heading_row(rows, roles)
    headings = [" ".join(trim(cell).split()) for cell in rows[top]]
    # Between commas, an extra cell could also be half of a number with a decimal comma.
    if separator != "," and _has_row_names(headings, rows[top + 1 :]):
        headings.insert(0, "")
    require_within_limits(source, 0, len(headings))
    builders = [ColumnBuilder(heading, len(headings)) for heading in headings]
    all_lines, total, short = [], 0, 0
    first: Chunk = (lines[top + 1 :], rows[top + 1 :])
    for some_lines, some_rows in chain([first], chunks):
        total += len(some_rows)
        require_within_limits(source, total, len(headings))
        if set(map(len, some_rows)) != {len(headings)}:
            short += _even_out(source, some_lines, some_rows, len(headings))
        all_lines.append(np.asarray(some_lines, np.int32))
        for builder, cells in zip(builders, zip(*some_rows, strict=True), strict=False):
            builder.extend(cells)
    columns = tuple(builder.finish() for builder in builders)
    note = f"{source}: {short:,} rows end before the last heading; the rest is read as empty."
    notes = (note,) if short and headings[-1] else ()
    numbers = np.concatenate(all_lines)
    return finished(Sheet(source, columns, numbers, int(lines[top]), separator != ",", notes))


def names_a_role(row: Sequence[str], roles: Roles) -> bool:
    known = (roles.id, roles.inference, roles.response, roles.category, roles.count, *roles.task)
    return not set(map(fold, known)).isdisjoint(map(fold, row))


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _extent(row: Row) -> int:
    return next((end for end in range(len(row), 0, -1) if row[end - 1].strip()), 0)


def _heading_row(rows: list[Row], roles: Roles) -> int:
    """The first well-filled row that names a role, or else the first as wide as the data.

    Row names need no heading, so the first cell may be empty.
    """
    sample = [(index, row) for index, row in enumerate(rows) if _extent(row)][:SAMPLE_ROWS]
    widths = Counter(_filled(row) for _, row in sample)
    usual = max(widths, key=lambda width: (width > 1, widths[width], width))
    for index, row in sample:
        if 2 * _filled(row) > usual and names_a_role(row, roles):
            return index
    return next(
        index
        for index, row in sample
        if 1 + _filled(row[1:]) >= usual or _has_row_names(row, rows[index + 1 :])
    )


def _has_row_names(headings: Row, rows: list[Row]) -> bool:
    """R's write.table numbers the rows and gives that column no heading at all."""
    rows = [row for row in rows if row]
    return len(rows) > 1 and all(
        len(row) == len(headings) + 1 and row[0] == str(number) and row[-1]
        for number, row in enumerate(rows, 1)
    )


def _even_out(source: str, lines: Any, rows: list[Row], width: int) -> int:
    """Give every row `width` cells, and return how many rows of data had fewer."""
    short = 0
    for line, row in zip(lines, rows, strict=True):
        if _extent(row) > width:
            raise refusal(
                Place(source, int(line)),
                f"this row has {_extent(row)} cells, but there are {width} headings.",
                "Add the missing heading, or put quotes round a cell that holds the separator, "
                "such as a number with a decimal comma.",
            )
        if len(row) == 1 < width - 1 and row[0].strip():
            raise refusal(
                Place(source, int(line)),
                f"{row[0][:60]!r} stands alone in its row, but there are {width} headings.",
                "Delete the row if it is a remark. Otherwise check its separators.",
            )
        short += len(row) < width and any(map(str.strip, row))
        row[:] = row[:width] + [""] * (width - len(row))
    return short
