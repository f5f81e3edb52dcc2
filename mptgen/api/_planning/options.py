"""The options that describe a planned study, as typed or as Python mappings."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from mptgen.arguments import one_or_more
from mptgen.datasets.dataset import Dataset
from mptgen.datasets.names import Names
from mptgen.errors import refusal, suggest
from mptgen.labels import Floats
from mptgen.runtime.model import CompiledModel
from mptgen.runtime.signature import Signature
from mptgen.stats.population import Value

Values = str | Sequence[str] | Mapping[str, Any] | None
Conditions = str | Sequence[str] | Mapping[str, Sequence[str]] | None
Trials = int | str | Mapping[str, int] | None

DEFAULT_TRIALS = 100
MOST_TRIALS = 10**9
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^\[\]]*\])")
_CONDITIONED = re.compile(r"(.*?)\s*(?:\[(.*)\])?", re.DOTALL)


def conditions_of(task: Conditions) -> dict[str, tuple[str, ...]]:
    """Each column's levels, from "age=young,old"."""
    if isinstance(task, Mapping):
        task = [f"{column}={','.join(map(str, levels))}" for column, levels in task.items()]
    found: dict[str, tuple[str, ...]] = {}
    for text in one_or_more(task):
        column, _, rest = (part.strip() for part in text.partition("="))
        levels = tuple(level.strip() for level in rest.split(","))
        distinct = len(set(map(str.casefold, levels))) == len(levels)
        if not (column and all(levels) and distinct) or column in found or "=" in rest:
            remedy = "Give each column once, with different levels: --task age=young,old."
            raise refusal("--task", f"{text!r} is not a column with its levels.", remedy)
        found[column] = levels
    return found


def trials_of(trials: Trials, model: Signature) -> Floats:
    """For each category, the number of trials in its tree."""
    if isinstance(trials, Mapping):
        trials = ",".join(f"{tree}={number}" for tree, number in trials.items())
    trees, given = list(model.trees), {}
    for item in str(DEFAULT_TRIALS if trials is None else trials).split(","):
        tree, _, number = (part.strip() for part in item.rpartition("="))
        if tree and Names(trees).find(tree) < 0:
            raise refusal("--trials", f"{model.name} has no tree {tree!r}.", suggest(tree, trees))
        key = trees[Names(trees).find(tree)] if tree else None
        if not re.fullmatch(r"\d{1,10}", number) or int(number) > MOST_TRIALS or key in given:
            remedy = f"Give one whole number up to {MOST_TRIALS:,}, or one per tree: {trees[0]}=40."
            raise refusal("--trials", f"{item!r} is not a tree's one number of trials.", remedy)
        given[key] = int(number)
    if absent := [tree for tree in trees if tree not in given and None not in given]:
        raise refusal("--trials", f"{', '.join(absent)} has no number.", "Give each tree one.")
    totals = [given.get(tree, given.get(None)) for tree in trees]
    if not any(totals):
        raise refusal("--trials", "there are no trials.", "Give 1 or more.")
    return np.repeat(np.array(totals, float), [len(model.trees[tree]) for tree in trees])


def values_of(
    values: Values, model: CompiledModel, design: Dataset, known: Sequence[str]
) -> list[Value]:
    """From "c=.4, u=.2:.6, r[young]=.5". Names that only other models have are `known`."""
    found: list[Value] = []
    for item in _items(values):
        left, equals, numbers = item.rpartition("=")
        name, condition = _CONDITIONED.fullmatch(left.strip()).groups()  # type: ignore[union-attr]
        low, high = _ends(numbers)
        if not (equals and name and -math.inf < low <= high < math.inf):
            remedy = "Write a=0.5, a=0.2:0.8 for a range, or a[young]=0.5 for one condition."
            raise refusal("--values", f"{item.strip()!r} is not a parameter's value.", remedy)
        if name not in known:
            cause = f"{name!r} is not a free parameter of {model.name}."
            raise refusal("--values", cause, suggest(name, known))
        if name not in model.parameters:
            continue
        least, most = model.ranges[name]
        if low < least or high > most:
            cause = f"{item.strip()} is outside the range of {name}."
            raise refusal("--values", cause, f"Keep it from {least:g} to {most:g}.")
        where = dict(_level(text, design) for text in condition.split(",")) if condition else {}
        if any((value.parameter, value.where) == (name, where) for value in found):
            raise refusal("--values", f"{left.strip()} is given twice.", "Keep one.")
        found.append(Value(name, where, low, high))
    return found


def _items(values: Values) -> Iterable[str]:
    if not isinstance(values, Mapping):
        parts = (
            part for text in one_or_more(values) for part in _COMMA_OUTSIDE_BRACKETS.split(text)
        )
        yield from filter(str.strip, parts)
        return
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from _items({f"{name}[{level}]": own for level, own in value.items()})
        else:
            yield f"{name}={':'.join(map(str, np.ravel(value)))}"


def _ends(text: str) -> tuple[float, float]:
    low, colon, high = text.partition(":")
    try:
        return float(low), float(high if colon else low)
    except ValueError:
        return math.nan, math.nan


def _level(text: str, design: Dataset) -> tuple[str, str]:
    """The column and level meant by "young" or "age=young"."""
    column, _, level = (part.strip() for part in text.rpartition("="))
    matches = [
        (name, factor.levels[at])
        for name, factor in design.factors.items()
        if (at := Names(factor.levels).find(level)) >= 0 and column in ("", name)
    ]
    if len(matches) > 1:
        cause = f"{level!r} is a level of several columns."
        raise refusal("--values", cause, f"Write [{matches[0][0]}={level}].")
    if not matches:
        levels = [f"{name}={each}" for name, f in design.factors.items() for each in f.levels]
        remedy = suggest(text, levels, "Conditions come from --task age=young,old or --study.")
        raise refusal("--values", f"the design has no condition {text.strip()!r}.", remedy)
    return matches[0]
