"""Pulls common factors out of sums, which turns a list of paths back into a tree.

Nothing is multiplied out, so this works on expressions of any number of parameters.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any

from sympy import Add, Expr, Mul

from mptgen.symbolic.simplifier.measures import Budget, complemented, cost

Factors = Counter[Expr]
"""A product, as each base's exponent."""


class Grouper:
    def __init__(self, rank: Callable[[Expr], Any], budget: Budget) -> None:
        self._rank, self._budget = rank, budget
        self._known: dict[Expr, Expr] = {}

    def __call__(self, expression: Expr) -> Expr:
        if expression.is_Atom or complemented(expression):
            return expression
        if expression not in self._known:
            rebuilt = with_parts(expression, self)
            if rebuilt.is_Add:
                grouped = _product(self._grouped([_factors(term) for term in rebuilt.args]))
                rebuilt = min(rebuilt, grouped, key=cost)
            self._known[expression] = rebuilt
        return self._known[expression]

    def _grouped(self, terms: list[Factors]) -> Factors:
        """The sum as one product. The branching that most terms pass through is split first."""
        if len(terms) <= 2:
            return _added(terms)
        common, terms = _without_common(terms)
        parts = []
        while terms:
            self._budget.spend(sum(map(len, terms)))
            choices = Counter(
                choice
                for term in terms
                for choice in dict.fromkeys(complemented(base) or base for base in term)
                if not choice.is_Rational
            )
            most = max(choices.values(), default=0)
            if most < 2:
                break
            choice = min((c for c in choices if choices[c] == most), key=self._rank)
            other = 1 - choice if choice.is_Symbol else None
            taken = [term for term in terms if choice in term]
            declined = [term for term in terms if other in term and choice not in term]
            terms = [term for term in terms if choice not in term and other not in term]
            parts.append(_added([self._grouped(side) for side in (taken, declined) if side]))
        return common + _added(parts + terms)


def with_parts(expression: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """A sum, product or whole power with `change` applied to each part; anything else as it is."""
    if not (expression.is_Add or expression.is_Mul or is_whole_power(expression)):
        return expression
    parts = tuple(map(change, expression.args))
    return expression if parts == expression.args else expression.func(*parts)


def is_whole_power(expression: Expr) -> bool:
    return bool(expression.is_Pow and expression.exp.is_Integer)


def _factors(term: Expr) -> Factors:
    factors: Factors = Counter()
    for factor in Mul.make_args(term):
        repeated = is_whole_power(factor) and factor.exp.p > 0
        factors[factor.base if repeated else factor] += factor.exp.p if repeated else 1
    return factors


def _product(factors: Factors) -> Expr:
    return Mul(*(base if count == 1 else base**count for base, count in factors.items()))


def _without_common(terms: list[Factors]) -> tuple[Factors, list[Factors]]:
    common = terms[0].copy()
    for term in terms[1:]:
        common &= term
    return common, [term - common for term in terms] if common else terms


def _added(terms: list[Factors]) -> Factors:
    if len(terms) == 1:
        return terms[0]
    common, terms = _without_common(terms)
    total = Add(*map(_product, terms))
    return common if total == 1 else common + _factors(total)
