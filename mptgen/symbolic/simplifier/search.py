"""Searches for a short way to write a polynomial.

A polynomial is factorised. A factor that is left is split in two on one variable x, as
A + x*B, as A + (1 - x)*B or as x*A + (1 - x)*B, and so on with each half. The search first follows
only the most promising split, then ever more of them, for as long as the budget lasts.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from sympy import Add, Expr, Mul, Rational

from mptgen.symbolic.algebra import OverBudget
from mptgen.symbolic.simplifier import polynomials
from mptgen.symbolic.simplifier.measures import OPERATION, Budget, subtraction_cost
from mptgen.symbolic.simplifier.polynomials import Number, Polynomial

_WIDTHS = (1, 2, 4, 16)
_OVERHEAD = 12
"""What a step costs beside its terms, in terms."""

Key = frozenset[tuple[int, Number]]


class Term(NamedTuple):
    coefficient: Number
    factors: tuple[tuple["Plan | int", int], ...]
    """Sums, or variables by their index, each with its exponent."""


class Plan(NamedTuple):
    """A sum of terms, yet to be built in sympy, which is too slow to do for every candidate."""

    cost: int
    terms: tuple[Term, ...]

    def build(self, variables: Sequence[Expr]) -> Expr:
        def built(factor: Plan | int) -> Expr:
            return variables[factor] if isinstance(factor, int) else factor.build(variables)

        return Add(
            *(
                Mul(Rational(c.numerator, c.denominator), *(built(f) ** n for f, n in factors))
                for c, factors in self.terms
            )
        )


def shortest(p: Polynomial, divisors: Sequence[Polynomial], budget: Budget) -> Plan | None:
    """The best plan found, or None if the budget ends before the first."""
    search, best = _Search(divisors, budget), None
    with suppress(OverBudget):
        for width in _WIDTHS:
            plan = search.run(p, width)
            best = plan if best is None or plan.cost < best.cost else best
    return best


class _Search:
    def __init__(self, divisors: Sequence[Polynomial], budget: Budget) -> None:
        self._divisors, self._budget, self._width = divisors, budget, 1
        self._plans: dict[Key, Plan] = {}
        self._factors: dict[Key, tuple[Number, list[Polynomial]]] = {}
        self._splits: dict[Key, list[tuple[int, Polynomial, Polynomial]]] = {}

    def run(self, p: Polynomial, width: int) -> Plan:
        self._width, self._plans = width, {}
        return self._plan(p) if p else Plan(0, ())

    def _plan(self, p: Polynomial) -> Plan:
        key = frozenset(p.items())
        if key not in self._plans:
            self._budget.spend(len(p) + _OVERHEAD)
            if key not in self._factors:
                self._budget.spend(4 * (len(p) + _OVERHEAD))
                self._factors[key] = polynomials.factorise(p, self._divisors)
            number, factors = self._factors[key]
            if len(p) > 1 and len(factors) == 1 and abs(number) == 1:
                self._plans[key] = self._sum(p, key)
            else:
                self._plans[key] = self._product(number, factors)
        return self._plans[key]

    def _product(self, number: Number, factors: list[Polynomial]) -> Plan:
        counts = Counter(
            self._plan(factor) if len(factor) > 1 else polynomials.variables(factor)[0]
            for factor in factors
        )
        steps = max(len(counts) - (abs(number) == 1), 0) + sum(n > 1 for n in counts.values())
        cost = OPERATION * steps + sum(factor.cost for factor in counts if isinstance(factor, Plan))
        terms = (Term(number, tuple(counts.items())),)
        return Plan(cost + _signs_cost(terms), terms)

    def _sum(self, p: Polynomial, key: Key) -> Plan:
        if len(p) == 2 or all(polynomials.degree(monomial) <= 1 for monomial in p):
            return _joined([self._plan({monomial: c}) for monomial, c in p.items()])
        if key not in self._splits:
            self._budget.spend(3 * (len(p) + _OVERHEAD) * len(polynomials.variables(p)))
            ranked = [(_promise(a) + _promise(b), a, b) for a, b in _splits(p) if a and b]
            self._splits[key] = sorted(ranked, key=lambda split: split[0])
        plans = [
            _joined([self._plan(a), self._plan(b)]) for _, a, b in self._splits[key][: self._width]
        ]
        return min(plans, key=lambda plan: plan.cost)


def _joined(plans: list[Plan]) -> Plan:
    terms = tuple(term for plan in plans for term in plan.terms)
    unsigned = sum(plan.cost - _signs_cost(plan.terms) for plan in plans)
    return Plan(unsigned + OPERATION * (len(plans) - 1) + _signs_cost(terms), terms)


def _signs_cost(terms: tuple[Term, ...]) -> int:
    negative = [term for term in terms if term.coefficient < 0]
    return len(negative) and subtraction_cost(
        len(terms),
        len(negative),
        any(c > 0 and not factors for c, factors in terms),
        any(
            c == -1 and [(type(f), n) for f, n in factors] == [(int, 1)] for c, factors in negative
        ),
    )


def _splits(p: Polynomial) -> Iterator[tuple[Polynomial, Polynomial]]:
    for index in polynomials.variables(p):
        x = polynomials.variable(index)
        low, high = polynomials.at_zero(p, index), polynomials.at_one(p, index)
        halves = [low, polynomials.multiply(low, {0: 1, x: -1})]
        if not any(polynomials.exponent(monomial, index) > 1 for monomial in p):
            halves.append(high)
        for half in halves:
            yield half, polynomials.add(p, half, -1)


def _promise(p: Polynomial) -> int:
    """A guess at the cost: each variable stands at least once, and long sums need more."""
    size = len(polynomials.variables(p)) * 4 + len(p).bit_length()
    return size + 6 * polynomials.is_negative(p)
