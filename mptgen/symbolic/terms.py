"""Parsed formulas as sympy expressions, with guards against runaway size."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache

import sympy
from sympy import Expr, Symbol

from mptgen.errors import Place, refusal
from mptgen.spec.expressions import Formula, Term
from mptgen.spec.records import Branch, World
from mptgen.spec.worlds import holds

MOST_EXPONENT = 1_000
MOST_SIZE = 200_000
_MOST_BITS = 100_000
_BUILDERS = {
    "+": sympy.Add,
    "*": sympy.Mul,
    "neg": lambda x: -x,
    "inv": lambda x: 1 / x,
    "exp": sympy.exp,
    "log": sympy.log,
    "sqrt": sympy.sqrt,
    "min": lambda *xs: sympy.Min(*xs, evaluate=all(x.is_Rational for x in xs)),
    "max": lambda *xs: sympy.Max(*xs, evaluate=all(x.is_Rational for x in xs)),
}
_UNDEFINED = (sympy.zoo, sympy.nan, sympy.I, sympy.oo, -sympy.oo)


def translate(
    formula: Formula, values: Mapping[Symbol, Expr] | None = None, worlds: Sequence[World] = ()
) -> Expr:
    """The formula with `values` in place of those names, and each P(...) summed over `worlds`."""
    values = values or {}

    def build(term: Term) -> Expr:
        if isinstance(term, Fraction):
            return sympy.Rational(term.numerator, term.denominator)
        if isinstance(term, str):
            return values.get(Symbol(term), Symbol(term))
        if term.operator == "P":
            both = mass(select_worlds(worlds, *term.arguments))
            given = term.arguments[1:]
            return _defined(both / mass(select_worlds(worlds, *given)), formula) if given else both
        arguments = [build(argument) for argument in term.arguments]
        if term.operator == "^":
            return _defined(_power(arguments[0], arguments[1], formula.place), formula)
        if term.operator == "exp" and arguments[0].has(sympy.log):
            _check_exponents(arguments[0], formula.place)
        built = _BUILDERS[term.operator](*arguments)
        return built if term.operator in ("+", "*", "neg") else _defined(built, formula)

    def mass(chosen: Sequence[World]) -> Expr:
        return sympy.Add(*(build(world.probability.term) for world in chosen))

    return _within_size(build(formula.term), formula)


def substitute(expression: Expr, values: Mapping[Symbol, Expr], blamed: Formula) -> Expr:
    """Put `values` in, under the same guards as a formula. A fault is laid on `blamed`."""

    @cache
    def rebuild(part: Expr) -> Expr:
        arguments = tuple(map(rebuild, part.args))
        if arguments == part.args:
            return values.get(part, part)
        built = (
            _power(arguments[0], arguments[1], blamed.place)
            if part.is_Pow
            else part.func(*arguments)
        )
        return _defined(built, blamed)

    return _within_size(rebuild(expression), blamed)


def select_worlds(worlds: Sequence[World], *events: Term) -> list[World]:
    return [world for world in worlds if all(holds(event, world) for event in events)]


def edge_probabilities(branch: Branch, values: Mapping[Symbol, Expr]) -> list[Expr]:
    """The probability of each edge in order, with `else` worked out."""
    given = [edge.probability and translate(edge.probability, values) for edge in branch.edges]
    rest = 1 - sympy.Add(*(probability for probability in given if probability is not None))
    return [rest if probability is None else probability for probability in given]


@lru_cache(maxsize=100_000)
def size(expression: Expr) -> int:
    """The number of nodes that the expression has when written out."""
    return 1 + sum(map(size, expression.args))


def _power(base: Expr, exponent: Expr, place: Place) -> Expr:
    _check_exponents(exponent, place)
    if size(base) <= MOST_SIZE and exponent.is_Rational:
        bits = max((max(abs(n.p), n.q).bit_length() for n in base.atoms(sympy.Rational)), default=0)
        if bits * max(abs(exponent), 100 if exponent.q > 1 else 1) > _MOST_BITS:
            raise _runaway(place)
    power = base**exponent
    for factor in sympy.Mul.make_args(power):
        _check_exponents(factor.as_base_exp()[1], place)
    return power


def _check_exponents(exponent: Expr, place: Place) -> None:
    for part in sympy.Add.make_args(exponent):
        coefficient = part if part.is_number else part.as_coeff_Mul()[0]
        if abs(coefficient.evalf(5)) > MOST_EXPONENT or getattr(coefficient, "q", 1) > 10**6:
            raise _runaway(place)


def _runaway(place: Place) -> Exception:
    cause = f"a power here grows past the limit (an exponent of {MOST_EXPONENT:,})."
    return refusal(place, cause, "Use a smaller exponent.")


def _defined(expression: Expr, formula: Formula) -> Expr:
    factors = sympy.Mul.make_args(expression)
    unreal = expression.is_number and not expression.is_Rational and not expression.is_real
    if unreal or any(factor in _UNDEFINED for factor in factors):
        cause = f"{formula.text[:80]!r} has no real value, for example by a division by zero."
        raise refusal(formula.place, cause, "Check it, and any restriction on its parameters.")
    return expression


def _within_size(expression: Expr, formula: Formula) -> Expr:
    if size(expression) > MOST_SIZE:
        cause = f"the expression unfolds to more than the limit of {MOST_SIZE:,} operations."
        raise refusal(formula.place, cause, "Chain fewer restrictions or derived quantities.")
    return expression
