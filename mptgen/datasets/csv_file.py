"""Delimited text, read in chunks."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import TextIO

import numpy as np

from mptgen.datasets.grid import CHUNK_ROWS, SAMPLE_ROWS, Chunk, sheet_from_chunks
from mptgen.datasets.roles import Roles
from mptgen.datasets.sheet import Sheet
from mptgen.errors import Place, refusal

MOST_LINE_LENGTH = 1_000_000
_BLOCK = 200_000


def read_csv(path: Path, roles: Roles, most_chunks: int | None) -> Sheet:
    with path.open(encoding="utf-8-sig") as file:
        lines = lines_of(file, str(path))
        sample = list(islice(lines, SAMPLE_ROWS))
        separator = _separator(sample)
        spaced = all(f"{separator} " in line for line in sample[:2])
        chunks = _chunks(str(path), chain(sample, lines), separator, spaced)
        return sheet_from_chunks(str(path), islice(chunks, most_chunks), roles, separator)


def lines_of(file: TextIO, source: str) -> Iterator[str]:
    """The lines, without ever holding more than a block and one line of bounded length."""

    def blocks() -> Iterator[list[str]]:
        while block := file.read(_BLOCK):
            rest = file.readline(MOST_LINE_LENGTH)
            if len(rest) == MOST_LINE_LENGTH or "\0" in block or "\0" in rest:
                raise refusal(
                    source,
                    f"this is not UTF-8 text in lines of under {MOST_LINE_LENGTH:,} characters.",
                    "Save the data as CSV (UTF-8) or XLSX.",
                )
            yield [f"{line}\n" for line in (block + rest).removesuffix("\n").split("\n")]

    return chain.from_iterable(blocks())


def _separator(sample: list[str]) -> str:
    """The one that cuts most lines into the same number of cells."""

    def agreement(separator: str) -> int:
        try:
            widths = Counter(map(len, csv.reader(sample, delimiter=separator)))
        except csv.Error:
            return 0
        return max((lines for width, lines in widths.items() if width > 1), default=0)

    best = max("\t;,|", key=agreement)
    lines = sum(bool(line.strip()) for line in sample)
    return " " if not agreement(best) and 2 * agreement(" ") > lines else best


def _chunks(source: str, lines: Iterable[str], separator: str, spaced: bool) -> Iterator[Chunk]:
    """`spaced` says that a blank follows each separator, as it otherwise does only in prose."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    while True:
        first = reader.line_num + 1
        try:
            rows = list(islice(reader, CHUNK_ROWS))
        except csv.Error as error:
            raise refusal(
                Place(source, reader.line_num),
                f"this is not valid CSV: {error}.",
                "Look above this line for a quotation mark that is never closed.",
            ) from None
        if not rows:
            return
        if reader.line_num + 1 - first == len(rows) and "\n" not in "".join(rows[-1]):
            yield np.arange(first, first + len(rows)), rows
            continue
        heights = (1 + "".join(row).count("\n") for row in rows)
        starts = list(accumulate(heights, initial=first))
        if starts[-1] > reader.line_num + 1:
            raise refusal(
                Place(source, starts[-2]),
                "a quotation mark in this row is never closed.",
                "Close or remove it.",
            )
        width = max(map(len, rows))
        for start, end, row in zip(starts, starts[1:], rows, strict=False):
            text = separator.join(row)
            if _holds_rows(text if spaced else text.replace(f"{separator} ", ""), separator, width):
                raise refusal(
                    Place(source, start),
                    f"a quotation mark in this row is not closed until line {end - 1}, "
                    "so rows of data would be read as part of one cell.",
                    "Close or remove it. If the cell does hold those lines, join them into one.",
                )
        yield starts[:-1], rows


def _holds_rows(text: str, separator: str, width: int) -> bool:
    """Whether several lines are each as wide as a row, or lack only a last cell of remarks."""
    widths = (line.count(separator) + 1 for line in text.split("\n"))
    return sum(max(width - (width > 3), 2) <= each for each in widths) > 1
