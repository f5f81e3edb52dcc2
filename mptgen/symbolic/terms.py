"""Parsed formulas as sympy expressions, with guards against runaway size."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache

import sympy
from sympy import Expr, Symbol

from mptgen.errors import Place, refusal
from mptgen.spec.expressions import UNREADABLE, Formula, Term
from mptgen.spec.records import Branch, World
from mptgen.spec.worlds import holds

MOST_EXPONENT = 1_000
MOST_SIZE = 200_000
MOST_DIGITS = 300
_LARGEST = 10**MOST_DIGITS
_MOST_BITS = 200_000
_MOST_ROOTED_BITS = 100
_BUILDERS: Mapping[str, Callable[..., Expr]] = {
    "+": sympy.Add,
    "*": sympy.Mul,
    "neg": lambda x: -x,
    "inv": lambda x: 1 / x,
    "^": sympy.Pow,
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
        if term.operator == "P" and not worlds:
            return Symbol(UNREADABLE)
        if term.operator == "P":
            both = mass(select_worlds(worlds, *term.arguments))
            given = term.arguments[1:]
            return _checked(both / mass(select_worlds(worlds, *given)), formula) if given else both
        return _apply(_BUILDERS[term.operator], list(map(build, term.arguments)), formula)

    def mass(chosen: Sequence[World]) -> Expr:
        return sympy.Add(*(build(world.probability.term) for world in chosen))

    return build(formula.term)


def substitute(expression: Expr, values: Mapping[Symbol, Expr], blamed: Formula) -> Expr:
    """Put `values` in, under the same guards as a formula. A fault is laid on `blamed`."""

    @cache
    def rebuild(part: Expr) -> Expr:
        arguments = tuple(map(rebuild, part.args))
        if arguments == part.args:
            return values.get(part, part)
        function = _BUILDERS.get(part.func.__name__.lower(), part.func)
        return _apply(function, arguments, blamed)

    return rebuild(expression)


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


def require_size(total: int, most: int, place: Place) -> None:
    if total > most:
        cause = f"this unfolds to more than the limit of {most:,} operations."
        raise refusal(place, cause, "Chain fewer restrictions or derived quantities.")


def _apply(function: Callable[..., Expr], arguments: Sequence[Expr], formula: Formula) -> Expr:
    """sympy works out numbers as it builds, so their size is judged before as well as after."""
    require_size(sum(map(size, arguments)), MOST_SIZE, formula.place)
    bits = sum(_bits(argument) for argument in arguments)
    if function is sympy.Pow or function is sympy.exp:
        _check_exponent(arguments[-1], formula.place)
        bits *= int(abs(arguments[-1].p)) if arguments[-1].is_Rational else 1
    is_root = function is sympy.sqrt or (function is sympy.Pow and not arguments[1].is_Integer)
    if bits > _MOST_BITS or (is_root and _bits(arguments[0]) > _MOST_ROOTED_BITS):
        raise _too_many_digits(formula.place)
    return _checked(function(*arguments), formula)


def _bits(expression: Expr) -> int:
    """The length of the numbers that multiply the expression's terms."""
    numbers = [term.as_coeff_Mul()[0] for term in sympy.Add.make_args(expression)]
    return sum(max(abs(number.p), number.q).bit_length() - 1 for number in numbers)


def _checked(expression: Expr, formula: Formula) -> Expr:
    for term in sympy.Add.make_args(expression):
        for factor in sympy.Mul.make_args(term):
            if factor.is_Rational:
                if max(abs(factor.p), factor.q) > _LARGEST:
                    raise _too_many_digits(formula.place)
            elif factor in _UNDEFINED or (factor.is_number and not factor.is_real):
                cause = f"{formula.text[:80]!r} has no real value, as after a division by zero."
                raise refusal(formula.place, cause, "Check it, and its parameters' restrictions.")
            elif factor.is_Pow or factor.func is sympy.exp:
                _check_exponent(factor.exp, formula.place)
    return expression


def _check_exponent(exponent: Expr, place: Place) -> None:
    for part in sympy.Add.make_args(exponent):
        coefficient = part if part.is_number else part.as_coeff_Mul()[0]
        if abs(coefficient.evalf(5)) > MOST_EXPONENT or getattr(coefficient, "q", 1) > 10**6:
            cause = f"an exponent here grows past the limit of {MOST_EXPONENT:,}, or 6 decimals."
            raise refusal(place, cause, "Use a simpler exponent.")


def _too_many_digits(place: Place) -> Exception:
    cause = f"a number here grows past the limit of {MOST_DIGITS} digits (30 under a root)."
    return refusal(place, cause, "Use shorter numbers or a smaller exponent.")
