"""The parameter values that a model allows: points among them, and what confines them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import sympy
from sympy import Expr, Symbol

from mptgen.labels import Floats
from mptgen.symbolic.algebra import needed_steps
from mptgen.symbolic.model import Model, Steps
from mptgen.symbolic.numeric import Evaluator, probe_points

_ENDS = {"unit": (0, 1), "half": (0, 5), "real": (-2.5, 2.5)}
_NEAR_EDGE = 1e-4


@dataclass(frozen=True)
class Points:
    """Allowed parameter values, given by their coordinates in the model's chart."""

    model: Model
    coordinates: Mapping[Symbol, Floats]
    count: int

    def evaluate(self, *expressions: Expr, steps: Steps = ()) -> Floats:
        """One row per expression and one column per point. `steps` follow the model's own."""
        at = Evaluator(self.coordinates, self.model.chart.steps + self.model.steps + steps)
        rows = [np.broadcast_to(at(expression), self.count) for expression in expressions]
        return np.array(rows, float).reshape(len(rows), self.count)

    def exactly(self, expression: Expr, index: int, steps: Steps = ()) -> Expr:
        """Its value at one point, free of rounding. NaN unless that is a real number."""
        values = {u: sympy.Rational(f"{row[index]:.12g}") for u, row in self.coordinates.items()}
        for symbol, definition in needed_steps(
            expression, self.model.chart.steps + self.model.steps + steps
        ):
            values[symbol] = definition.xreplace(values)
        value = expression.xreplace(values)
        if not value.is_Rational:
            value = value.evalf(30, chop=1e-60)
        return value if value.is_real else sympy.nan

    def parameters(self, index: int) -> dict[str, float]:
        values = self.evaluate(*self.model.parameters)[:, index]
        named = zip(self.model.parameters, values, strict=True)
        return {symbol.name: float(f"{value:.12g}") for symbol, value in named}


def round_points(model: Model, count: int = 256, reach: int = 1) -> Points:
    """Inner points with few digits, to show to people. `reach` stretches unbounded ranges."""
    rng = np.random.default_rng(0)
    coordinates = {}
    for coordinate in model.chart.coordinates:
        low, high = _ENDS[coordinate.extent]
        values = low + (high - low) * rng.integers(1, 10, count) / 10
        coordinates[coordinate.symbol] = values * (1 if coordinate.extent == "unit" else reach)
    return Points(model, coordinates, count)


def spread_points(model: Model, count: int = 512) -> Points:
    """Points all over the region, most of them next to its corners and faces.

    They stop just short of the edge, where ratios become 0/0.
    """
    box = {c.symbol: (sympy.S.Zero, sympy.S.One) for c in model.chart.coordinates}
    coordinates = probe_points(box, count=count)
    for coordinate in model.chart.coordinates:
        unit = coordinates[coordinate.symbol].clip(_NEAR_EDGE, 1 - _NEAR_EDGE)
        stretched = {"unit": unit, "half": -np.log1p(-unit), "real": np.log(unit / (1 - unit))}
        coordinates[coordinate.symbol] = stretched[coordinate.extent]
    return Points(model, coordinates, count)


def definitions(model: Model) -> Steps:
    """All that the outputs may name besides the free parameters."""
    return (*model.closure.items(), *model.steps)


def free_symbols(model: Model) -> list[Symbol]:
    return [symbol for symbol in model.parameters if symbol not in model.closure]


def slacks(model: Model) -> list[Expr]:
    """Everything that is at least 0 in the allowed region, and that marks it out."""
    found = []
    for symbol, (low, high) in model.ranges.items():
        found += [symbol - low] if low.is_finite else []
        found += [high - symbol] if high.is_finite else []
    return [*found, *model.constraints]


def implied_ranges(model: Model) -> dict[Symbol, tuple[Expr, Expr]]:
    """The ranges that constraints narrow. Their ends may name other parameters."""
    values, found = dict(model.chart.steps), {}
    for coordinate in model.chart.coordinates:
        symbol, u = coordinate.owner, coordinate.symbol
        value = values[symbol]
        if coordinate.extent == "real" or value.free_symbols - set(model.parameters) != {u}:
            continue
        start, stop = (value.xreplace({u: end}) for end in (sympy.S.Zero, sympy.S.One))
        if coordinate.extent == "half":
            start, stop = (start, sympy.oo) if value.diff(u) == 1 else (-sympy.oo, start)
        if (start, stop) != model.ranges[symbol]:
            found[symbol] = start, stop
    return found
