"""What the text in a cell says: a rating, a count, or yes or no."""

import math
import re
from collections.abc import Sequence

import numpy as np

from mptgen.datasets.names import fold
from mptgen.datasets.roles import Roles
from mptgen.datasets.sheet import Column, Sheet, Texts, per_row
from mptgen.errors import InputError, Problem, refusal
from mptgen.labels import Flags, Floats

MOST_COUNT = 1e12
MISSING = frozenset(["", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", ".", "-", "–", "—"])
YES_NO_WORDS = {"yes": 1.0, "y": 1.0, "true": 1.0, "no": 0.0, "n": 0.0, "false": 0.0}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?")
_MOST_CELLS_SHOWN = 5
_BLOCK = 4096


def parse_number(text: str) -> float:
    """NaN for a missing answer, and infinity for anything that is not a number."""
    text = fold(text).replace("−", "-")
    if text in MISSING:
        return math.nan
    return (
        float(text.replace(",", ".")) if len(text) < 400 and _NUMBER.fullmatch(text) else math.inf
    )


def _parse_all(texts: Texts) -> Floats:
    """Plain numbers convert a block at a time; only other blocks need `parse_number`."""
    numbers = np.empty(len(texts))
    for start in range(0, len(texts), _BLOCK):
        block = texts[start : start + _BLOCK].tolist()
        try:
            if "_" in "".join(block):
                raise ValueError("Python reads 1_0 as ten.")
            found = [float(text.replace(",", ".") or "nan") for text in block]
        except ValueError:
            found = list(map(parse_number, block))
        numbers[start : start + _BLOCK] = found
    return numbers


def holds_numbers(column: Column) -> bool:
    """Whether at least half of the first filled cells are numbers."""
    numbers = _parse_all(np.strings.rstrip(column.texts[:_BLOCK], "% "))
    numbers = numbers[column.codes[column.codes < _BLOCK]]
    return np.isfinite(numbers).sum() >= max(1, np.isinf(numbers).sum())


def refuse_cells(sheet: Sheet, column: Column, bad: Flags, cause: str, remedy: str) -> None:
    """Raise for the first few of the rows marked `bad`. `cause` follows the cell's text."""
    rows = np.flatnonzero(bad)
    if len(rows) > _MOST_CELLS_SHOWN:
        cause, rows = f"{cause} So it is in {len(rows):,} rows of this column.", rows[:1]
    if len(rows):
        raise InputError(
            *(
                Problem(sheet.place(row, column), f"{column.text(row)[:60]!r} {cause}", remedy)
                for row in rows.tolist()
            )
        )


def read_numbers(sheet: Sheet, column: Column, texts: Texts | None = None) -> Floats:
    numbers = _parse_all(column.texts if texts is None else texts)[column.codes]
    remedy = "Correct it, or leave the cell empty if the answer is missing."
    refuse_cells(sheet, column, np.isinf(numbers), "is not a number.", remedy)
    return numbers


def read_ratings(sheet: Sheet, columns: Sequence[Column], roles: Roles) -> Floats:
    """Ratings in [0, 1], a column for each of `columns`."""
    low, high = roles.limits()
    percents = [np.strings.endswith(column.texts, "%") for column in columns]
    mixed = roles.scale is None and any(percent.any() for percent in percents)
    ratings = np.empty((len(sheet), len(columns)))
    for position, (column, percent) in enumerate(zip(columns, percents, strict=True)):
        texts = np.strings.rstrip(column.texts, "% \xa0\u202f") if percent.any() else None
        numbers, percent = read_numbers(sheet, column, texts), percent[column.codes]
        if mixed:
            cause = "has no % sign, though other ratings have one."
            remedy = "Add it, or say what the scale is with --scale."
            refuse_cells(sheet, column, ~percent & (numbers > 0), cause, remedy)
        with np.errstate(over="ignore"):
            scaled = (numbers - low) / (high - low)
        scaled[percent] = numbers[percent] / 100
        outside = (scaled < -1e-9) | (scaled > 1 + 1e-9)
        remedy = "Leave the cell empty if it stands for a missing answer."
        refuse_cells(sheet, column, outside & percent, "lies outside 0% to 100%.", remedy)
        refuse_cells(
            sheet,
            column,
            outside,
            f"lies outside the scale, {low:g} to {high:g}.",
            f"Say what the scale is, as in --scale 100 or --scale 1:7. {remedy}",
        )
        scaled.clip(0, 1, out=ratings[:, position])
    if low == 0 and high >= 10 and not any(percent.any() for percent in percents):
        _refuse_proportions(sheet, ratings, high)
    if (
        roles.scale
        and ":" not in roles.scale
        and 2 <= high <= 11
        and np.nanmin(ratings, initial=1) * high > 0.999
    ):
        cause = "no rating is below 1, so the scale may start at 0 or at 1."
        raise refusal(sheet.source, cause, f"Give both ends: --scale 1:{high:g} or 0:{high:g}.")
    return ratings


def _refuse_proportions(sheet: Sheet, ratings: Floats, high: float) -> None:
    if not (ratings > 1 / high).any() and ((ratings > 0) & (ratings < 1 / high)).any():
        raise refusal(
            sheet.source,
            f"the scale runs to {high:g}, but every rating lies between 0 and 1.",
            "If the ratings are proportions, leave the scale out or make it 1.",
        )


def read_counts(sheet: Sheet, column: Column) -> Floats:
    marks = ",." if sheet.dot_may_group else ","
    grouped = re.compile(rf"[1-9]\d{{0,2}}([{marks}]\d{{3}})+")
    unclear = np.array([bool(grouped.fullmatch(text)) for text in column.texts.tolist()])
    refuse_cells(
        sheet,
        column,
        unclear[column.codes],
        "may hold a thousands separator or a decimal mark.",
        "Remove the separator; or, if it is a fraction, add a 0 at the end.",
    )
    counts = read_numbers(sheet, column)
    remedy = "Correct it, or leave the cell empty if the count is missing."
    refuse_cells(sheet, column, counts < 0, "is negative, so it is not a count.", remedy)
    cause = f"is more than the limit of {MOST_COUNT:,.0f}."
    refuse_cells(sheet, column, counts > MOST_COUNT, cause, remedy)
    return counts


def parse_yes_no(text: str) -> float:
    """1 or 0; NaN for a missing answer, and infinity for anything else."""
    number = YES_NO_WORDS.get(fold(text), parse_number(text))
    return number if number in (0, 1) or math.isnan(number) else math.inf


def read_yes_no(sheet: Sheet, column: Column) -> Floats:
    answers = per_row(column, parse_yes_no, float)
    remedy = "Write yes or no, 1 or 0, or true or false. Ratings are fitted without --patterns."
    refuse_cells(sheet, column, np.isinf(answers), "is neither yes nor no.", remedy)
    return answers
