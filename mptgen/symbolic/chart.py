"""Compiles constraints to a map from a box.

Constrained parameters are eliminated one at a time, as Fourier and Motzkin did. Read backwards,
that gives each parameter a range that depends only on the parameters before it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import sympy
from sympy import Expr, Symbol

from mptgen.errors import refusal
from mptgen.spec.records import Parameter
from mptgen.symbolic.constraints import Ranges
from mptgen.symbolic.model import Chart, Coordinate
from mptgen.symbolic.numeric import Evaluator, probe_points, symbols_of
from mptgen.symbolic.restrictions import Constraint, solve_linear

MOST_CONSTRAINTS = 300
_ROUNDING = 1e-12


@dataclass(frozen=True)
class _Bounds:
    symbol: Symbol
    lower: list[Constraint]
    upper: list[Constraint]
    remaining: list[Constraint]
    """The constraints on the other parameters, with those that keep lower below upper."""


class ChartBuilder:
    def __init__(self, parameters: Mapping[Symbol, Parameter], ranges: Ranges) -> None:
        self._parameters, self._ranges = parameters, ranges
        self._at_probes = Evaluator(probe_points(ranges))
        self._coordinates: list[Coordinate] = []
        self._steps: list[tuple[Symbol, Expr]] = []

    def binding(self, constraints: Sequence[Constraint]) -> list[Constraint]:
        """The constraints that the ranges do not already guarantee."""
        kept: dict[Expr, Constraint] = {}
        for constraint in constraints:
            values = self._at_probes(constraint.expression)
            roomless = not np.any(values > _ROUNDING)
            if np.any(values < -_ROUNDING) or (roomless and constraint.strict):
                if roomless:
                    raise constraint.contradiction()
                kept.setdefault(constraint.expression, constraint)
        if len(kept) > MOST_CONSTRAINTS:
            cause = f"the model needs more than the limit of {MOST_CONSTRAINTS} constraints."
            raise refusal(constraints[0].origins[0][0], cause, "Use fewer order restrictions.")
        return list(kept.values())

    def build(
        self, constraints: list[Constraint], equation: Constraint | None
    ) -> tuple[Chart, dict[Symbol, Expr]]:
        """The chart, and the parameter that `equation` implies, if there is one."""
        closure: dict[Symbol, Expr] = {}
        members: dict[Symbol, Expr] = {}
        total = sympy.S.One
        if equation:
            if not equation.expression.free_symbols:
                raise equation.contradiction()
            present = equation.expression.free_symbols
            last_first = [symbol for symbol in reversed(list(self._ranges)) if symbol in present]
            implied, value = solve_linear(equation.expression, last_first, equation.origins[0][0])
            closure = {implied: value}
            members, total = self._simplex(equation.expression, constraints)
            if members:
                extra = [Constraint(total, equation.origins, strict=True)]
            else:
                extra, constraints = [*constraints, *self._own_range(implied)], []
                extra = [
                    Constraint(c.expression.xreplace(closure), c.origins, c.strict) for c in extra
                ]
            constraints = self.binding([*constraints, *extra])

        eliminated = []
        while constraints:
            eliminated.append(self._eliminate(constraints))
            constraints = eliminated[-1].remaining
        later = {bounds.symbol for bounds in eliminated} | set(members or closure)
        for symbol, (low, high) in self._ranges.items():
            if symbol not in later:
                self._add_range(symbol, low, high)
        for bounds in reversed(eliminated):
            lower, upper = ([c.expression for c in side] for side in (bounds.lower, bounds.upper))
            low = sympy.Max(*lower, evaluate=False) if lower[1:] else (*lower, -sympy.oo)[0]
            high = sympy.Min(*upper, evaluate=False) if upper[1:] else (*upper, sympy.oo)[0]
            self._add_range(bounds.symbol, low, high)
        if members:
            self._add_simplex(list(members.items()), total)
        else:
            self._steps += closure.items()
        return Chart(tuple(self._coordinates), tuple(self._steps)), closure

    def _own_range(self, symbol: Symbol) -> list[Constraint]:
        low, high = self._ranges[symbol]
        origins = ((self._parameters[symbol].place, f"the range of {symbol}"),)
        slacks = [symbol - low, high - symbol]
        return [
            Constraint(s, origins)
            for s, end in zip(slacks, (low, high), strict=True)
            if end.is_finite
        ]

    def _simplex(
        self, excess: Expr, constraints: list[Constraint]
    ) -> tuple[dict[Symbol, Expr], Expr]:
        """The least widely shared cells that nothing else confines, their weights and sum."""
        terms = excess.as_coefficients_dict()
        tangled = set(symbols_of(*(c.expression for c in constraints)))
        tangled |= set(symbols_of(*(term for term in terms if not term.is_Symbol)))
        members = {
            symbol: terms[symbol]
            for symbol, ends in self._ranges.items()
            if terms.get(symbol, 0) >= 1 and ends == (0, 1) and symbol not in tangled
        }
        narrowest = min(map(self._breadth, members), default=0)
        members = {s: weight for s, weight in members.items() if self._breadth(s) == narrowest}
        return members, sympy.Add(*(weight * s for s, weight in members.items())) - excess

    def _eliminate(self, constraints: list[Constraint]) -> _Bounds:
        """Remove the parameter that is least widely shared and leaves the fewest constraints."""
        involved = set(symbols_of(*(c.expression for c in constraints)))
        candidates = [symbol for symbol in reversed(list(self._ranges)) if symbol in involved]
        uses = {s: sum(c.expression.has(s) for c in constraints) for s in candidates}
        candidates.sort(key=lambda symbol: (self._breadth(symbol), uses[symbol]))
        options: list[_Bounds] = []
        for symbol in candidates:
            if len(options) < 6 and (bounds := self._bounds(symbol, constraints)):
                options.append(bounds)
        if not options:
            place, text = constraints[0].origins[0]
            cause = f"{text} cannot be turned into a range for one parameter."
            raise refusal(place, cause, "Declare ranges within which it always holds.")
        return min(
            options,
            key=lambda b: (
                self._breadth(b.symbol),
                len(b.lower[1:]) + len(b.upper[1:]),
                len(b.remaining),
            ),
        )

    def _breadth(self, symbol: Symbol) -> float:
        parameter = self._parameters[symbol]
        return (
            np.inf if parameter.fixed else -np.inf if parameter.per is None else -len(parameter.per)
        )

    def _bounds(self, symbol: Symbol, constraints: list[Constraint]) -> _Bounds | None:
        """None unless each constraint is linear in `symbol`, with a slope of one sign."""
        lower: list[Constraint] = []
        upper: list[Constraint] = []
        own = [c for c in constraints if c.expression.has(symbol)]
        for constraint in [*own, *self._own_range(symbol)]:
            slope = constraint.expression.diff(symbol)
            if slope.has(symbol):
                return None
            signs = self._at_probes(slope)
            if np.any(signs < 0) == np.any(signs > 0):
                return None
            bound = -constraint.expression.xreplace({symbol: sympy.S.Zero}) / slope
            (lower if np.any(signs > 0) else upper).append(Constraint(bound, constraint.origins))
        lower, upper = self._tightest(lower, 1), self._tightest(upper, -1)
        gaps = [
            Constraint(high.expression - low.expression, low.origins + high.origins, strict=True)
            for low in lower
            for high in upper
        ]
        others = [c for c in constraints if c not in own]
        return _Bounds(symbol, lower, upper, self.binding([*others, *gaps]))

    def _tightest(self, bounds: list[Constraint], sign: int) -> list[Constraint]:
        kept = list(bounds)
        for bound in reversed(bounds):
            rivals = [other.expression - bound.expression for other in kept if other is not bound]
            if any(not np.any(sign * self._at_probes(gap) < -_ROUNDING) for gap in rivals):
                kept = [other for other in kept if other is not bound]
        return kept

    def _new_symbol(self) -> Symbol:
        # No user's name has a blank.
        return Symbol(f"u {len(self._coordinates):04d}")

    def _add_range(self, symbol: Symbol, low: Expr, high: Expr) -> None:
        u = self._new_symbol()
        if low == -sympy.oo and high == sympy.oo:
            coordinate, value = Coordinate(u, "real", symbol, symbol), u
        elif high == sympy.oo:
            coordinate, value = Coordinate(u, "half", symbol - low, symbol), low + u
        elif low == -sympy.oo:
            coordinate, value = Coordinate(u, "half", high - symbol, symbol), high - u
        else:
            coordinate = Coordinate(u, "unit", (symbol - low) / (high - low), symbol)
            value = low * (1 - u) + high * u
        self._coordinates.append(coordinate)
        self._steps.append((symbol, value))

    def _add_simplex(self, cells: list[tuple[Symbol, Expr]], total: Expr) -> None:
        """Halve the cells again and again; each coordinate is the second half's share."""
        if len(cells) == 1:
            self._steps.append((cells[0][0], total / cells[0][1]))
            return
        first, second = cells[: len(cells) // 2], cells[len(cells) // 2 :]
        part, whole = (sympy.Add(*(weight * s for s, weight in half)) for half in (second, cells))
        u = self._new_symbol()
        self._coordinates.append(Coordinate(u, "unit", part / whole, second[0][0]))
        self._add_simplex(first, total * (1 - u))
        self._add_simplex(second, total * u)
