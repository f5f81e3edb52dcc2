"""Counts from any data file, as the text of a wide CSV or an MDT file."""

import io
from typing import Any

import numpy as np

from mptgen.datasets.dataset import Dataset
from mptgen.datasets.numbers import holds_numbers
from mptgen.datasets.reader import read_data
from mptgen.datasets.roles import Roles
from mptgen.datasets.sheet import Sheet
from mptgen.datasets.tasks import looks_like_id, unclaimed
from mptgen.errors import refusal
from mptgen.output.formats import write_csv
from mptgen.output.table import Table
from mptgen.runtime.signature import Signature


def as_csv(counts: Dataset) -> str:
    columns: dict[str, Any] = {"id": counts.participant, **counts.factors}
    for name, values in zip(counts.outputs, counts.values.T.tolist(), strict=True):
        columns[name] = [None if v != v else int(v) if v.is_integer() else v for v in values]
    text = io.StringIO()
    write_csv(Table(columns), text)
    return text.getvalue()


def as_mdt(counts: Dataset) -> str:
    """A data set per participant and task, titled with the id and the task's levels."""
    parts = [column.tolist() for column in (counts.participant, *counts.task.values())]
    titles = [" ".join(" ".join(row).split()) for row in zip(*parts, strict=True)]
    for row in np.flatnonzero(np.isnan(counts.values).any(axis=1))[:1].tolist():
        cause = f"{titles[row]!r} lacks a count, which MDT cannot express."
        raise refusal(counts.source, cause, "Fill it in or remove that row.")
    for text in (*titles, *counts.outputs):
        if not text.strip("=") or (
            text in counts.outputs and (text.split() != [text] or text[0] == "#")
        ):
            cause = f"MDT cannot hold {text!r} as a title or a category."
            raise refusal(counts.source, cause, "Rename it, without blanks, = or #.")
    lines = []
    for title, row in zip(titles, counts.values.tolist(), strict=True):
        amounts = (np.format_float_positional(value, trim="-") for value in row)
        lines += [title, *map(" ".join, zip(counts.outputs, amounts, strict=True)), "==="]
    return "\n".join(lines) + "\n"


def read_without_model(sheet: Sheet, roles: Roles) -> Dataset:
    """The data must be wide, and each column of numbers is a category."""
    free = unclaimed(sheet, _wide(()), roles)
    names = tuple(c.heading for c in free if holds_numbers(c) and not looks_like_id(c))
    if len(names) < 2 or sheet.find(roles.category):
        cause = "these data do not have a column of counts per category."
        raise refusal(sheet.top, cause, "Name the model that they belong to with --model.")
    return read_data(sheet, _wide(names), roles)


def _wide(names: tuple[str, ...]) -> Signature:
    return Signature("of these columns", "counts", names, {"all": names}, True, (), ())
