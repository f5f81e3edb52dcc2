"""MDT files: per data set a title, `category count` lines and a line of = signs."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from mptgen.datasets.csv_file import lines_of
from mptgen.datasets.numbers import parse_number
from mptgen.datasets.sheet import Column, Sheet, require_within_limits
from mptgen.errors import Place, refusal
from mptgen.labels import Labels

_FORM = "Each data set is a title line, `category count` lines and a line of = signs."
Block = list[tuple[int, str]]


def read_mdt(path: Path, id_heading: str) -> Sheet:
    """A row per data set. The titles are the ids, or numbers are if two titles are the same."""
    titles: list[str] = []
    lines = []
    cells: dict[str, list[str]] = {}
    for (line, title), *entries in _blocks(path):
        counts = _counts(str(path), entries)
        if not counts:
            raise refusal(Place(str(path), line), "this data set has no counts.", _FORM)
        require_within_limits(str(path), len(titles) + 1, len(cells.keys() | counts.keys()))
        cells.update({name: [""] * len(titles) for name in counts if name not in cells})
        for name, column in cells.items():
            column.append(counts.get(name, ""))
        titles.append(title)
        lines.append(line)
    if not titles:
        raise refusal(str(path), "the file holds no data.", _FORM)
    if len(set(titles)) < len(titles):
        titles = [str(number + 1) for number in range(len(titles))]
    named = [(id_heading, titles), *cells.items()]
    columns = tuple(Column.of(heading, Labels.of(texts)) for heading, texts in named)
    return Sheet(str(path), columns, np.array(lines))


def _blocks(path: Path) -> Iterator[Block]:
    block: Block = []
    with path.open(encoding="utf-8-sig") as file:
        for line, text in enumerate(map(str.strip, lines_of(file, str(path))), 1):
            if text.strip("=\x1a"):
                block.append((line, text))
                require_within_limits(str(path), 0, len(block))
            elif text and block:
                yield block
                block = []
    if block:
        yield block


def _counts(source: str, entries: Block) -> dict[str, str]:
    counts: dict[str, str] = {}
    for line, text in entries:
        if text.startswith("#"):
            continue
        *name, amount = text.rsplit(maxsplit=1)
        if not name or not (amount.isdecimal() or _is_count(amount)):
            raise refusal(
                Place(source, line), f"{text[:60]!r} is not a category and its count.", _FORM
            )
        if name[0] in counts:
            raise refusal(
                Place(source, line),
                f"the category {name[0]!r} is in this data set twice.",
                f"Write tree:label for a label that two trees share. {_FORM}",
            )
        counts[name[0]] = amount
    return counts


def _is_count(text: str) -> bool:
    number = parse_number(text)
    return not (np.isinf(number) or number < 0)
