"""The least and the greatest value that an expression takes in a region."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import sympy
from sympy import Expr, Symbol

from mptgen.symbolic.model import Chart, Steps
from mptgen.symbolic.numeric import Evaluator, probe_points

Ranges = dict[Symbol, tuple[Expr, Expr]]
_ROUNDING = 1e-11
_VERY_FAR = 10**6
_EXTENTS = {"unit": (0, 1), "half": (0, sympy.oo), "real": (-sympy.oo, sympy.oo)}


class Extremes:
    """Exact for a linear expression on a box. Any other is tried at corners, faces and inside."""

    def __init__(self, box: Mapping[Symbol, tuple[Expr, Expr]], steps: Steps = ()) -> None:
        self._box, self._steps = box, steps
        self._known: dict[Expr, tuple[Expr | float, Expr | float]] = {}

    @classmethod
    def within(cls, chart: Chart) -> "Extremes":
        """For expressions in the parameters, over the values that the chart allows."""
        box = {c.symbol: sympy.sympify(_EXTENTS[c.extent]) for c in chart.coordinates}
        return cls(box, chart.steps)

    def of(self, expression: Expr) -> tuple[Expr | float, Expr | float]:
        if expression not in self._known:
            exact = is_linear(expression) and not self._steps
            self._known[expression] = (self._exact if exact else self._probed)(expression)
        return self._known[expression]

    def can_be_negative(self, expression: Expr) -> bool:
        return bool(self.of(expression)[0] < 0)

    def sign(self, expression: Expr) -> int:
        """1 or -1 if the expression has only that sign besides 0; else 0."""
        low, high = self.of(expression)
        return int(bool(high > 0)) - int(bool(low < 0))

    def _exact(self, expression: Expr) -> tuple[Expr, Expr]:
        low = high = sympy.S.Zero
        for term, weight in expression.as_coefficients_dict().items():
            ends = [weight * end for end in self._box.get(term, (1, 1))]
            low, high = low + ends[bool(weight < 0)], high + ends[not weight < 0]
        return low, high

    def _probed(self, expression: Expr) -> tuple[float, float]:
        values = np.atleast_1d(self._at_probes(expression))
        values = np.where(np.abs(values) < _ROUNDING, 0, values)[~np.isnan(values)]
        return (float(values.min()), float(values.max())) if values.size else (0.0, 0.0)

    @cached_property
    def _at_probes(self) -> Evaluator:
        points = probe_points(self._box)
        if any(end.is_infinite for ends in self._box.values() for end in ends):
            wide = {s: (_drawn_in(a, b), _drawn_in(b, a)) for s, (a, b) in self._box.items()}
            points = {s: np.concatenate([points[s], far]) for s, far in probe_points(wide).items()}
        return Evaluator(points, self._steps)


def is_linear(expression: Expr) -> bool:
    return all(term.is_Symbol or term == 1 for term in expression.as_coefficients_dict())


def _drawn_in(end: Expr, other: Expr) -> Expr:
    if end.is_finite:
        return end
    return (other if other.is_finite else 0) + sympy.sign(end) * _VERY_FAR
