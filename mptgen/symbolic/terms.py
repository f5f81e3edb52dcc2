"""Parsed formulas as sympy expressions, with guards against runaway size."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cache, lru_cache

import sympy
from sympy import Expr, Symbol

from mptgen.errors import Place, refusal
from mptgen.spec.expressions import UNREADABLE, Formula, Term
from mptgen.spec.records import Branch, World
from mptgen.spec.worlds import holds

EdgeWeights = Callable[[Branch], Sequence[Expr]]

MOST_EXPONENT = 1_000
MOST_RATE = 10**9
"""For the factor of a parameter in an exponent, such as a delay in seconds."""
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
            if not given:
                return both
            return both * _apply(_BUILDERS["inv"], mass(select_worlds(worlds, *given)))
        return _apply(_BUILDERS[term.operator], *map(build, term.arguments))

    def mass(chosen: Sequence[World]) -> Expr:
        return sympy.Add(*(build(world.probability.term) for world in chosen))

    with _blaming(formula):
        return build(formula.term)


def substitute(expression: Expr, values: Mapping[Symbol, Expr], blamed: Formula) -> Expr:
    """Put `values` in, under the same guards as a formula. A fault is laid on `blamed`."""

    @cache
    def rebuild(part: Expr) -> Expr:
        arguments = tuple(map(rebuild, part.args))
        if arguments == part.args:
            return values.get(part, part)
        function = _BUILDERS.get(part.func.__name__.lower(), part.func)
        return _apply(function, *arguments)

    with _blaming(blamed):
        return rebuild(expression)


def select_worlds(worlds: Sequence[World], *events: Term) -> list[World]:
    return [world for world in worlds if all(holds(event, world) for event in events)]


def edge_probabilities(branch: Branch, values: Mapping[Symbol, Expr]) -> list[Expr]:
    """The probability of each edge in order, with `else` worked out."""
    given = [edge.probability and translate(edge.probability, values) for edge in branch.edges]
    stated = [probability for probability in given if probability is not None]
    return [1 - sympy.Add(*stated) if each is None else each for each in given]


def edge_weights(values: Mapping[Symbol, Expr]) -> EdgeWeights:
    """`edge_probabilities` for several stages to share, so that each edge is translated once."""
    return cache(lambda branch: edge_probabilities(branch, values))


@lru_cache(maxsize=100_000)
def size(expression: Expr) -> int:
    """The number of nodes that the expression has when written out."""
    return 1 + sum(map(size, expression.args))


def require_size(total: int, most: int, place: Place) -> None:
    if total > most:
        raise refusal(place, *_too_long(most))


class _Fault(Exception):
    """A cause and a remedy, which `_blaming` gives a place."""


@contextmanager
def _blaming(formula: Formula) -> Iterator[None]:
    try:
        yield
    except _Fault as fault:
        cause, remedy = fault.args
        raise refusal(formula.place, f"in {formula.text[:80]!r}, {cause}", remedy) from None


@lru_cache(maxsize=100_000)
def _apply(function: Callable[..., Expr], *arguments: Expr) -> Expr:
    """sympy works out numbers as it builds, so their size is judged before as well as after."""
    if sum(map(size, arguments)) > MOST_SIZE:
        raise _Fault(*_too_long(MOST_SIZE))
    bits = sum(map(_bits, arguments))
    if function is sympy.Pow or function is sympy.exp:
        _check_exponent(arguments[-1])
        bits *= int(abs(arguments[-1])) + 1 if arguments[-1].is_Rational else 1
    is_root = function is sympy.sqrt or (function is sympy.Pow and not arguments[1].is_Integer)
    if bits > _MOST_BITS or (is_root and _bits(arguments[0]) > _MOST_ROOTED_BITS):
        raise _too_many_digits()
    built = function(*arguments)
    for term in sympy.Add.make_args(built):
        for factor in sympy.Mul.make_args(term):
            _check_factor(factor)
    return built


def _bits(expression: Expr) -> int:
    """The length of the numbers that multiply the expression's terms."""
    numbers = [term.as_coeff_Mul()[0] for term in sympy.Add.make_args(expression)]
    return sum(max(abs(number.p), number.q).bit_length() - 1 for number in numbers)


def _check_factor(factor: Expr) -> None:
    if factor.is_Rational:
        if max(abs(factor.p), factor.q) > _LARGEST:
            raise _too_many_digits()
    elif factor.is_number and not factor.is_real:
        cause = "a part has no real value, as after a division by zero."
        raise _Fault(cause, "Check it, and any restriction on its parameters.")
    elif factor.is_Pow or factor.func is sympy.exp:
        _check_exponent(factor.exp)


def _check_exponent(exponent: Expr) -> None:
    for part in sympy.Add.make_args(exponent):
        coefficient = part if part.is_number else part.as_coeff_Mul()[0]
        # sympy turns exp(n·log(x)) into a power.
        most = MOST_EXPONENT if part.is_number or part.has(sympy.log) else MOST_RATE
        if abs(coefficient.evalf(5)) > most or getattr(coefficient, "q", 1) > 10**6:
            cause = f"an exponent passes the limit of {most:,}, or of six decimals."
            raise _Fault(cause, "Use a simpler exponent.")


def _too_long(most: int) -> tuple[str, str]:
    cause = f"the expression unfolds to more than the limit of {most:,} operations."
    return cause, "Chain fewer restrictions or derived quantities."


def _too_many_digits() -> _Fault:
    cause = f"a number grows past the limit of {MOST_DIGITS} digits (30 under a root)."
    return _Fault(cause, "Use shorter numbers or a smaller exponent.")
