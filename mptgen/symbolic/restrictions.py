"""Equalities become substitutions; orders become constraints."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass

import sympy
from sympy import Expr, Symbol

from mptgen.errors import InputError, Place, refusal
from mptgen.spec.expressions import Formula, Restriction
from mptgen.spec.records import Spec
from mptgen.symbolic.algebra import vanishes
from mptgen.symbolic.numeric import symbols_of
from mptgen.symbolic.terms import substitute, translate


@dataclass(frozen=True)
class Constraint:
    """`expression` must be at least 0. `origins` say which of the user's lines demand it."""

    expression: Expr
    origins: tuple[tuple[Place, str], ...]
    strict: bool = False

    def contradiction(self) -> InputError:
        *others, (place, text) = sorted(dict.fromkeys(self.origins), key=lambda o: o[0].line or 0)
        rest = " and ".join(other for _, other in others) or "the ranges and other restrictions"
        cause = f"{text} contradicts {rest}: they leave no room for any values."
        return refusal(place, cause, "Remove or loosen one of them; for a fixed value, use =.")


def substitutions(spec: Spec) -> dict[Symbol, Expr]:
    """What stands in place of each parameter that an equality removes.

    In `a = b = c` the rightmost survives.
    """
    values: dict[Symbol, Expr] = {}
    earlier: list[Restriction] = []
    for restriction in spec.restrictions:
        for pair in _pairs(restriction, "="):
            left, right = (translate(side, values) for side in pair)
            if vanishes(left - right) != "false":
                continue
            if not (left - right).free_symbols:
                related = [other for other in earlier if _names(other) & _names(restriction)]
                origins = tuple((other.place, other.text) for other in [*related, restriction])
                raise Constraint(left - right, origins).contradiction()
            candidates = [*symbols_of(left), *symbols_of(right)]
            symbol, value = solve_linear(left - right, candidates, restriction.place)
            values = {
                name: substitute(old, {symbol: value}, pair[0]) for name, old in values.items()
            }
            values[symbol] = value
        earlier.append(restriction)
    return values


def orders(spec: Spec, values: dict[Symbol, Expr]) -> list[Constraint]:
    return [
        Constraint(
            (translate(right, values) - translate(left, values)) * (1 if "<" in relation else -1),
            ((restriction.place, restriction.text),),
            strict="=" not in relation,
        )
        for restriction in spec.restrictions
        for relation in ("<", "<=", ">", ">=")
        for left, right in _pairs(restriction, relation)
    ]


def solve_linear(zero: Expr, candidates: Iterable[Symbol], place: Place) -> tuple[Symbol, Expr]:
    """The first candidate that `zero = 0` gives without dividing by a parameter, and its value."""
    for symbol in candidates:
        rest, own = zero.as_independent(symbol, as_Add=True)
        slope = own.diff(symbol)
        if slope.is_Rational and slope != 0:
            return symbol, -(rest + own.xreplace({symbol: sympy.S.Zero})) / slope
    remedy = "Put one parameter alone on the left, and not again on the right: a = b*c."
    raise refusal(place, "this equality cannot be solved for one parameter.", remedy)


def _pairs(restriction: Restriction, relation: str) -> list[tuple[Formula, Formula]]:
    neighbours = itertools.pairwise(restriction.sides)
    return [p for p, r in zip(neighbours, restriction.relations, strict=True) if r == relation]


def _names(restriction: Restriction) -> set[str]:
    return {name for side in restriction.sides for name in side.names()}
