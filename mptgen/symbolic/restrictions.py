"""Equalities become substitutions; orders become constraints."""

import itertools
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace

import sympy
from sympy import Expr, Symbol

from mptgen.errors import Place, Problem, Problems, refusal
from mptgen.spec.expressions import Formula, Restriction
from mptgen.spec.records import Spec
from mptgen.symbolic.algebra import OverBudget, multiply_out, vanishes
from mptgen.symbolic.numeric import symbols_of
from mptgen.symbolic.terms import require_size, size, substitute, translate

MOST_SUBSTITUTED = 1_000
Origin = tuple[Place, str]


@dataclass(frozen=True)
class Constraint:
    """`expression` must be at least 0. `origins` say which of the user's lines demand it."""

    expression: Expr
    origins: tuple[Origin, ...]
    strict: bool = False

    def on(self, expression: Expr) -> "Constraint":
        return replace(self, expression=expression)

    def contradiction(self, touching: bool = False) -> Problem:
        """`touching`: the expression reaches 0, but never passes it."""
        *others, (place, text) = sorted(dict.fromkeys(self.origins), key=_blame)
        rest = " and ".join(other for _, other in others[-6:])
        if touching and not self.strict:
            cause = f"{text}{rest and ', with '}{rest}{rest and ','} holds only as an equality."
            return Problem(place, cause, "Write that equality under `restrict:`, with =.")
        cause = f"{text} contradicts {rest or 'the ranges'}: no values are left."
        return Problem(place, cause, "Remove or loosen one of them.")


def substitutions(spec: Spec, problems: Problems) -> dict[Symbol, Expr]:
    """What stands in place of each parameter that an equality removes.

    In `a = b = c` the rightmost survives.
    """
    values: dict[Symbol, Expr] = {}
    users: dict[Symbol, list[Symbol]] = {}
    readable = _readable(spec)
    for position, restriction in enumerate(readable):
        for pair in reversed(_pairs(restriction, "=")):
            left, right = (translate(side, values) for side in pair)
            if vanishes(left - right) != "false":
                continue
            if not (left - right).free_symbols:
                origins = equalities_behind(restriction.names, readable[: position + 1])
                own = restriction.place, restriction.text
                problems.append(Constraint(left - right, (*origins, own)).contradiction())
                continue
            written = [Symbol(name) for side in pair for name in side.names()]
            candidates = [s for name in written for s in symbols_of(values.get(name, name))]
            symbol, value = solve_linear(left - right, candidates, restriction.place)
            changed = [*dict.fromkeys(users.pop(symbol, ())), symbol]
            for name in changed:
                old = values.get(name, symbol)
                values[name] = value if old == symbol else substitute(old, {symbol: value}, pair[0])
                require_size(size(values[name]), MOST_SUBSTITUTED, restriction.place)
            for used in value.free_symbols:
                users.setdefault(used, []).extend(changed)
    return values


def orders(spec: Spec, values: Mapping[Symbol, Expr]) -> list[Constraint]:
    found = []
    readable = _readable(spec)
    for restriction in readable:
        if set(restriction.relations) == {"="}:
            continue
        replaced = {name for name in restriction.names if Symbol(name) in values}
        origins = (*equalities_behind(replaced, readable), (restriction.place, restriction.text))
        for relation in ("<", "<=", ">", ">="):
            for left, right in _pairs(restriction, relation):
                gap = translate(right, values) - translate(left, values)
                found.append(
                    Constraint(gap if "<" in relation else -gap, origins, "=" not in relation)
                )
    return found


def equalities_behind(names: Set[str], among: Iterable[Restriction]) -> tuple[Origin, ...]:
    """The equalities that name any of `names`, for a message."""
    if not names:
        return ()
    return tuple((r.place, r.text) for r in among if "=" in r.relations and names & r.names)


def solve_linear(zero: Expr, candidates: Iterable[Symbol], place: Place) -> tuple[Symbol, Expr]:
    """The first candidate that `zero = 0` gives without dividing by a parameter, and its value."""
    for symbol in candidates:
        if (line := as_line(zero, symbol)) and line[0].is_Rational and line[0] != 0:
            return symbol, -line[1] / line[0]
    remedy = "Put one parameter alone on the left, and not again on the right: a = b*c."
    raise refusal(place, "this equality cannot be solved for one parameter.", remedy)


def as_line(expression: Expr, symbol: Symbol) -> tuple[Expr, Expr] | None:
    """The slope and the intercept, if the expression is linear in `symbol`."""
    if line := _as_written(expression, symbol):
        return line
    try:
        top, bottom = multiply_out(expression, budget=2_000)
    except OverBudget:
        return None
    return _as_written(top.as_expr() / bottom.as_expr(), symbol)


def _as_written(expression: Expr, symbol: Symbol) -> tuple[Expr, Expr] | None:
    if expression == symbol:
        return sympy.S.One, sympy.S.Zero
    own = [part for part in expression.args if symbol in part.free_symbols]
    others = [part for part in expression.args if part not in own]
    if not own:
        return sympy.S.Zero, expression
    if not (expression.is_Add or (expression.is_Mul and len(own) == 1)):
        return None
    lines = [line for part in own if (line := _as_written(part, symbol))]
    if len(lines) < len(own):
        return None
    slopes, intercepts = zip(*lines, strict=True)
    slope = sympy.Add(*slopes) if expression.is_Add else sympy.Mul(*slopes, *others)
    return slope, expression.func(*intercepts, *others)


def _blame(origin: Origin) -> tuple[bool, int]:
    """An option, which has no line, is the latest change and so the likeliest fault."""
    return origin[0].line is None, origin[0].line or 0


def _readable(spec: Spec) -> list[Restriction]:
    """Those with an unknown name have been reported."""
    declared = {parameter.name for parameter in spec.parameters}
    return [
        restriction
        for restriction in spec.restrictions
        if restriction.names <= declared and not any(s.propositions() for s in restriction.sides)
    ]


def _pairs(restriction: Restriction, relation: str) -> list[tuple[Formula, Formula]]:
    neighbours = itertools.pairwise(restriction.sides)
    return [p for p, r in zip(neighbours, restriction.relations, strict=True) if r == relation]
