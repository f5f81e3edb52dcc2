"""Proves two expressions equal over a model's allowed region, or shows where they differ."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import sympy
from sympy import Expr

from mptgen.symbolic.algebra import OverBudget, Verdict, is_zero, lowest_terms
from mptgen.symbolic.model import Model, Steps
from mptgen.symbolic.numeric import UNDEFINED, symbols_of
from mptgen.symbolic.region import definitions, round_points, spread_points
from mptgen.symbolic.simplify import simplify
from mptgen.symbolic.terms import size

_ALSO_TRIED = 3


@dataclass(frozen=True)
class CounterExample:
    parameters: Mapping[str, float]
    left: float
    right: float

    def sides(self) -> tuple[str, str]:
        """Both values, with as many digits as tell them apart."""
        pairs = [(f"{self.left:.{n}g}", f"{self.right:.{n}g}") for n in (6, 12, 17)]
        return next((pair for pair in pairs if pair[0] != pair[1]), pairs[-1])


@dataclass(frozen=True)
class Identity:
    """`numerical` means too long or too irregular to prove, but true at every point tried."""

    verdict: Verdict
    difference: Expr | None = None
    counter_example: CounterExample | None = None


def compare(left: Expr, right: Expr, model: Model, steps: Steps = ()) -> Identity:
    """Both sides are in the model's parameters and steps, and in the further `steps`."""
    if not left.has(*UNDEFINED) and is_zero(left - right, definitions(model) + steps):
        return Identity("proved")
    for points in (round_points(model), round_points(model, reach=20), spread_points(model)):
        # Floating point only nominates the widest gap; exact arithmetic decides.
        sides = points.evaluate(left, right, steps=steps)
        defined = np.isfinite(sides).all(axis=0)
        first, second = np.where(defined, sides, 0)
        widest = int(np.where(defined, np.abs(first - second), -1).argmax())
        tried = [widest, *range(points.count - _ALSO_TRIED, points.count)]
        gaps = {index: points.exactly(left - right, index, steps) for index in tried}
        nowhere_defined = all(gap is sympy.nan for gap in gaps.values())
        if found := [index for index in tried if nowhere_defined or gaps[index].is_nonzero]:
            index = found[0]
            values = (float(points.exactly(side, index, steps)) for side in (left, right))
            example = CounterExample(points.parameters(index), *values)
            return Identity("false", _difference(left - right, model, steps), example)
    return Identity("numerical")


def values_text(parameters: Mapping[str, float]) -> str:
    return ", ".join(f"{name} = {value:.6g}" for name, value in parameters.items())


def _difference(difference: Expr, model: Model, steps: Steps) -> Expr:
    if difference.has(*UNDEFINED):
        return difference
    forms = []
    for known in dict.fromkeys([model.steps, definitions(model)]):
        with contextlib.suppress(OverBudget):
            top, bottom = lowest_terms(difference, known + steps)
            forms += [top.as_expr() / bottom.as_expr()] if bottom else []
    order = list(dict.fromkeys([*model.parameters, *symbols_of(difference)]))
    return min((simplify(form, order) for form in [*forms, difference]), key=size)
