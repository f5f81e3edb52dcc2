"""Eliminates constrained parameters one at a time, as Fourier and Motzkin did.

Read backwards, that gives each parameter a range that depends only on the parameters before it.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import sympy
from sympy import Expr, Symbol

from mptgen.errors import InputError, Problem, refusal
from mptgen.spec.records import Parameter
from mptgen.symbolic.confinement.extremes import Extremes, Ranges
from mptgen.symbolic.restrictions import Constraint, as_line

MOST_CONSTRAINTS = 300
_MOST_COMPARISONS = 10_000
_OPTIONS_TRIED = 6


@dataclass(frozen=True)
class _Bound:
    """The value `top / bottom`, where `bottom` is never negative."""

    top: Expr
    bottom: Expr
    cause: Constraint

    def above(self, other: "_Bound") -> Expr:
        """What has the sign of this bound minus the other."""
        return self.top * other.bottom - other.top * self.bottom


@dataclass(frozen=True)
class Elimination:
    symbol: Symbol
    lower: list[_Bound]
    upper: list[_Bound]
    implied: list[Constraint]
    """The constraints on other parameters that keep the lower bounds below the upper."""

    def ends(self) -> tuple[Expr, Expr]:
        lower, upper = ([b.top / b.bottom for b in side] for side in (self.lower, self.upper))
        low = sympy.Max(*lower, evaluate=False) if lower[1:] else (*lower, -sympy.oo)[0]
        high = sympy.Min(*upper, evaluate=False) if upper[1:] else (*upper, sympy.oo)[0]
        return low, high

    def roughness(self) -> tuple[int, int, int]:
        """Divisions and kinks make a range harder on the solver."""
        divisions = sum(not bound.bottom.is_number for bound in self.lower + self.upper)
        return divisions, len(self.lower[1:]) + len(self.upper[1:]), len(self.implied)


class Eliminator:
    def __init__(self, parameters: Mapping[Symbol, Parameter], ranges: Ranges) -> None:
        self.parameters, self.ranges, self.box = parameters, ranges, Extremes(ranges)
        self._comparisons = 0

    def breadth(self, symbol: Symbol) -> float:
        """How widely a parameter is shared. Its range may rest only on those shared as widely."""
        per = self.parameters[symbol].per
        return np.inf if self.parameters[symbol].fixed else -np.inf if per is None else -len(per)

    def own_range(self, symbol: Symbol) -> list[Constraint]:
        low, high = self.ranges[symbol]
        origins = ((self.parameters[symbol].place, f"the range [{low}, {high}] of {symbol}"),)
        slacks = {low: symbol - low, high: high - symbol}
        return [Constraint(slack, origins) for end, slack in slacks.items() if end.is_finite]

    def fault(self, constraint: Constraint, room: bool = False) -> Problem | None:
        """Why the constraint cannot hold even alone. With `room`, it may not be 0 throughout."""
        low, high = self.box.of(constraint.expression)
        if high <= 0 and (low < 0 or room or constraint.strict):
            return constraint.contradiction(touching=bool(high == 0))
        return None

    def binding(self, constraints: Sequence[Constraint], room: bool = False) -> list[Constraint]:
        """Those that the ranges do not already guarantee."""
        kept: dict[Expr, Constraint] = {}
        for constraint in constraints:
            if fault := self.fault(constraint, room):
                raise InputError(fault)
            new = constraint.strict or constraint.expression not in kept
            if new and self.box.can_be_negative(constraint.expression):
                kept[constraint.expression] = constraint
        if len(kept) > MOST_CONSTRAINTS:
            raise _too_many(constraints[-1])
        return list(kept.values())

    def eliminate_all(self, constraints: Sequence[Constraint]) -> list[Elimination]:
        left = {constraint: constraint.expression.free_symbols for constraint in constraints}
        position = {symbol: index for index, symbol in enumerate(self.ranges)}
        done, self._comparisons = [], 0
        while left:
            uses = Counter(symbol for symbols in left.values() for symbol in symbols)
            candidates = sorted(uses, key=lambda s: (self.breadth(s), uses[s], -position[s]))
            done.append(self._best(candidates, left))
            left = {c: symbols for c, symbols in left.items() if done[-1].symbol not in symbols}
            known = {constraint.expression for constraint in left}
            new = [c for c in done[-1].implied if c.expression not in known]
            left |= {constraint: constraint.expression.free_symbols for constraint in new}
        return done

    def _best(
        self, candidates: list[Symbol], left: Mapping[Constraint, set[Symbol]]
    ) -> Elimination:
        options: list[Elimination] = []
        for symbol in candidates:
            if option := self._eliminate(symbol, [c for c in left if symbol in left[c]]):
                options.append(option)
                if len(options) == _OPTIONS_TRIED or not any(option.roughness()):
                    break
        if not options:
            place, text = next(iter(left)).origins[-1]
            cause = f"{text} cannot be turned into a range for one parameter."
            remedy = "Make it linear in one of them, or declare ranges within which it holds."
            raise refusal(place, cause, remedy)
        return min(options, key=lambda option: (self.breadth(option.symbol), option.roughness()))

    def _eliminate(self, symbol: Symbol, own: list[Constraint]) -> Elimination | None:
        """None unless each constraint is linear in `symbol`, with a slope of one sign."""
        sides: dict[int, list[_Bound]] = {1: [], -1: []}
        for constraint in [*own, *self.own_range(symbol)]:
            line = as_line(constraint.expression, symbol)
            if line is None or not (sign := self.box.sign(line[0])):
                return None
            top, bottom = -sign * line[1], sign * line[0]
            over, under = bottom.as_numer_denom()
            if self.box.sign(under) > 0:
                top, bottom = top * under, over
            sides[sign].append(_Bound(top, bottom, constraint))
        self._comparisons += sum(map(len, sides.values())) ** 2 // 4
        if self._comparisons > _MOST_COMPARISONS:
            raise _too_many(own[-1])
        lower, upper = (self._tightest(bounds, sign) for sign, bounds in sides.items())
        gaps = [
            Constraint(
                high.above(low),
                tuple(dict.fromkeys(low.cause.origins + high.cause.origins)),
                low.cause.strict or high.cause.strict,
            )
            for low in lower
            for high in upper
        ]
        return Elimination(symbol, lower, upper, self.binding(gaps, room=True))

    def _tightest(self, bounds: list[_Bound], sign: int) -> list[_Bound]:
        kept = list(bounds)
        for bound in reversed(bounds):
            rivals = [other for other in kept if other is not bound]
            if any(not self.box.can_be_negative(sign * other.above(bound)) for other in rivals):
                kept = rivals
        return kept


def _too_many(constraint: Constraint) -> InputError:
    cause = f"the constraints are past the limit: over {MOST_CONSTRAINTS}, or too entangled."
    return refusal(constraint.origins[-1][0], cause, "Use fewer order restrictions, or chain them.")
