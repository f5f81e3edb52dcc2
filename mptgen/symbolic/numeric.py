"""Expressions evaluated on many points at once, with no code generated."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import sympy
from sympy import Expr, Symbol

from mptgen.labels import Floats
from mptgen.symbolic.model import Steps

_FOLDS = {
    sympy.Add: np.add,
    sympy.Mul: np.multiply,
    sympy.Pow: np.power,
    sympy.Min: np.minimum,
    sympy.Max: np.maximum,
}
_FUNCTIONS = {sympy.exp: np.exp, sympy.log: np.log, sympy.Abs: np.abs}
_FAR = 50.0
UNDEFINED = (sympy.nan, sympy.zoo, sympy.oo, -sympy.oo, sympy.I)


class Evaluator:
    """Gives any expression's values at fixed points. Shared parts are computed once."""

    def __init__(self, points: Mapping[Symbol, Any], steps: Steps = ()) -> None:
        self._known: dict[Expr, Any] = dict(points)
        for symbol, expression in steps:
            self._known[symbol] = self(expression)

    def __call__(self, expression: Expr) -> Any:
        with np.errstate(all="ignore"):
            return self._value(expression)

    def _value(self, expression: Expr) -> Any:
        if expression not in self._known:
            arguments = [self._value(argument) for argument in expression.args]
            if not arguments:
                self._known[expression] = np.float64(
                    expression if expression.is_extended_real else np.nan
                )
            elif expression.func in _FUNCTIONS:
                self._known[expression] = _FUNCTIONS[expression.func](*arguments)
            else:
                self._known[expression] = functools.reduce(_FOLDS[expression.func], arguments)
        return self._known[expression]


def probe_points(
    ranges: Mapping[Symbol, tuple[Expr, Expr]], interior: bool = False, count: int = 2048
) -> dict[Symbol, Floats]:
    """The same scattered points of a box on every call.

    Unless `interior`, half of them are corners (every corner, for up to ten symbols) and a
    quarter lie on faces, since that is where probabilities are extreme.
    """
    rng = np.random.default_rng(0)
    unit = rng.uniform(0.02, 0.98, (len(ranges), count))
    if not interior:
        half = count // 2
        unit[:, :half] = rng.random((len(ranges), half)) < rng.random(half)
        unit[:10, :half] = (np.arange(half) >> np.arange(min(len(ranges), 10))[:, None]) & 1
        unit[:, 0], unit[:, half - 1] = 0, 1
        faces = unit[:, half : half + half // 2]
        faces[:] = np.where(rng.random(faces.shape) < 0.5, faces, faces.round())
    reach = 2.0 if interior else _FAR
    points = {}
    for row, (symbol, ends) in zip(unit, ranges.items(), strict=True):
        low, high = map(float, ends)
        start = low if np.isfinite(low) else min(high, 0) - reach
        stop = high if np.isfinite(high) else max(low, 0) + reach
        points[symbol] = start * (1 - row) + stop * row
    return points


def symbols_of(*expressions: Expr) -> Sequence[Symbol]:
    """Their symbols, in an order that is the same in every run."""
    return sorted(set().union(*(e.free_symbols for e in expressions)), key=sympy.default_sort_key)
