"""Expressions in reading order. sympy keeps none, so the order and the signs are settled here."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import sympy
from sympy import Expr, Rational, Symbol

from mptgen.symbolic.terms import size


@dataclass(frozen=True)
class Sum:
    added: tuple["Form", ...]
    subtracted: tuple["Form", ...] = ()


@dataclass(frozen=True)
class Product:
    factors: tuple["Form", ...]


@dataclass(frozen=True)
class Quotient:
    top: "Form"
    bottom: "Form"


@dataclass(frozen=True)
class Power:
    base: "Form"
    exponent: "Form"


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple["Form", ...]


Form: TypeAlias = Sum | Product | Quotient | Power | Call | Expr
"""An `Expr` here is a symbol, a number that is not negative, or infinity."""


def product(factors: Sequence[Form]) -> Form:
    flat = [f for p in factors for f in (p.factors if isinstance(p, Product) else [p]) if f != 1]
    return Product(tuple(flat)) if len(flat) > 1 else flat[0] if flat else sympy.S.One


def total(terms: Sequence[Form]) -> Form:
    return Sum(tuple(terms)) if len(terms) > 1 else terms[0] if terms else sympy.S.Zero


def replaced(form: Form, values: Mapping[Symbol, Form]) -> Form:
    """The form with `values` put in and nothing worked out."""

    def each(parts: tuple[Form, ...]) -> tuple[Form, ...]:
        return tuple(replaced(part, values) for part in parts)

    match form:
        case Sum(added, subtracted):
            return Sum(each(added), each(subtracted))
        case Product(factors):
            return Product(each(factors))
        case Quotient(first, second) | Power(first, second):
            return type(form)(*each((first, second)))
        case Call(function, arguments):
            return Call(function, each(arguments))
    return values.get(form, form)


def unordered(form: Form) -> Hashable:
    """The same for forms that differ only in the order of terms and factors."""

    def bag(parts: tuple[Form, ...]) -> Hashable:
        return frozenset(Counter(map(unordered, parts)).items())

    match form:
        case Sum(added, subtracted):
            return Sum, bag(added), bag(subtracted)
        case Product(factors):
            return Product, bag(factors)
        case Quotient(first, second) | Power(first, second):
            return type(form).__name__, unordered(first), unordered(second)
    return form


class Arranger:
    """Puts factors in the given order, keeps complements as 1 - x and avoids a leading minus."""

    def __init__(self, order: Sequence[Symbol]) -> None:
        self._ranks = {symbol: rank for rank, symbol in enumerate(order)}
        self._last, self._known = cache(self._last_rank), cache(self._arrange)

    def __call__(self, expression: Expr) -> Form:
        return self._known(sympy.S(expression) if isinstance(expression, int) else expression)

    def _arrange(self, expression: Expr) -> Form:
        if expression.is_Add:
            return self._sum(expression)
        negative, form = self._term(expression, (), alone=True)
        return Sum((), (form,)) if negative else form

    def _sum(self, expression: Expr) -> Form:
        sizes = {abs(term.as_coeff_Mul()[0]) for term in expression.args}
        if len(sizes) == 1 and (common := sizes.pop()).is_Rational and common != 1:
            return self._fraction(common, [self(expression / common)], [])
        # In x + (1 - x)*y the complement leads its term, wherever x stands in the order.
        leading = [1 - term for term in expression.args if term.is_Symbol]
        added: list[Form] = []
        subtracted: list[Form] = []
        for term in sorted(expression.args, key=lambda term: self._term_key(term, leading)):
            negative, form = self._term(term, leading, alone=False)
            (subtracted if negative else added).append(form)
        if len(added) > 1 and added[0] == 1 and subtracted and isinstance(subtracted[0], Symbol):
            added[0] = Sum((added[0],), (subtracted.pop(0),))
        return Sum(tuple(added), tuple(subtracted)) if added else Sum((), (total(subtracted),))

    def _term(self, term: Expr, leading: Sequence[Expr], alone: bool) -> tuple[bool, Form]:
        """Whether the term is subtracted, and the rest of it."""
        coefficient, rest = term.as_coeff_Mul()
        powers = [_base_and_exponent(f) for f in sympy.Mul.make_args(rest) if f != 1]
        for index, (base, exponent) in enumerate(powers):
            if base.is_Add and exponent.is_Integer and _backwards(base):
                powers[index], coefficient = (-base, exponent), coefficient * (-1) ** exponent
        turnable = [i for i, (b, e) in enumerate(powers) if b.is_Add and e.is_odd and _mixed(b)]
        if alone and coefficient < 0 and turnable:
            base, exponent = powers[turnable[-1]]
            powers[turnable[-1]], coefficient = (-base, exponent), -coefficient
        outside: list[Form] = []
        above: list[Form] = []
        below: list[Form] = []
        for base, exponent in sorted(powers, key=lambda p: self._factor_key(p[0], leading)):
            if exponent.is_Rational and exponent < 0:
                below.append(self._power(base, -exponent))
            else:
                (outside if base in leading else above).append(self._power(base, exponent))
        if not (above and below):
            outside, above = [], outside + above
        return bool(coefficient < 0), product(
            [*outside, self._fraction(abs(coefficient), above, below)]
        )

    def _fraction(self, coefficient: Expr, above: list[Form], below: list[Form]) -> Form:
        if coefficient.is_Rational and not is_decimal(coefficient):
            coefficient, below = Rational(coefficient.p), [Rational(coefficient.q), *below]
        top = product([coefficient, *above])
        return Quotient(top, product(below)) if below else top

    def _power(self, base: Expr, exponent: Expr) -> Form:
        if exponent == sympy.S.Half:
            return Call("sqrt", (self(base),))
        if exponent != 1:
            return Power(self(base), self(exponent))
        if base is sympy.E:
            return Call("exp", (sympy.S.One,))
        if base.is_Add or base.is_Mul:
            return self(base)
        if not base.args:
            return base
        arguments = sorted(base.args, key=lambda argument: self._term_key(argument, ()))
        return Call(type(base).__name__.lower(), tuple(map(self, arguments)))

    def _last_rank(self, expression: Expr) -> int:
        if expression.is_Symbol:
            return self._ranks.get(expression, len(self._ranks))
        return max(map(self._last, expression.args), default=-1)

    def _factor_key(self, base: Expr, leading: Sequence[Expr]) -> tuple[bool, int, int, str]:
        return base not in leading, self._last(base), size(base), getattr(base, "name", "")

    def _term_key(self, term: Expr, leading: Sequence[Expr]) -> tuple[object, ...]:
        rest = term.as_coeff_Mul()[1]
        bases = [_base_and_exponent(factor)[0] for factor in sympy.Mul.make_args(rest)]
        return not rest.is_Atom, [
            key[1:] for key in sorted(self._factor_key(b, leading) for b in bases)
        ]


def is_decimal(number: Rational) -> bool:
    """Whether the number can be written exactly with at most twelve decimals."""
    return bool(10**12 % number.q == 0)


def _base_and_exponent(factor: Expr) -> tuple[Expr, Expr]:
    return (factor.base, factor.exp) if factor.is_Pow else (factor, sympy.S.One)


def _negatives(expression: Expr) -> int:
    return sum(bool(term.as_coeff_Mul()[0] < 0) for term in expression.args)


def _mixed(expression: Expr) -> bool:
    return 0 < _negatives(expression) < len(expression.args)


def _backwards(expression: Expr) -> bool:
    """True of x - 1 and of -x - y."""
    constant, _ = expression.as_coeff_Add()
    return bool(constant < 0) or _negatives(expression) == len(expression.args)
