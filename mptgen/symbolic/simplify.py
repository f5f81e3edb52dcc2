"""Simplification as a modeller writes it: common factors first, then a search on what is small."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import sympy
from sympy import Expr, Mul, Symbol

from mptgen.symbolic.algebra import OverBudget
from mptgen.symbolic.simplifier import polynomials
from mptgen.symbolic.simplifier.checking import agree
from mptgen.symbolic.simplifier.expansion import Expansion
from mptgen.symbolic.simplifier.grouping import Grouper, with_parts
from mptgen.symbolic.simplifier.measures import Budget, cost, is_reciprocal, operations
from mptgen.symbolic.simplifier.polynomials import Polynomial
from mptgen.symbolic.simplifier.search import shortest

FULL_EFFORT = 100_000
"""The search's budget for one expression, in terms handled."""
_MODEL_EFFORT = 1_000_000
_GROUPING_EFFORT = 200_000


def effort_for(expressions: int) -> int:
    """The budget for each of a model's expressions, which bounds the time for all of them."""
    return min(FULL_EFFORT, _MODEL_EFFORT // max(expressions, 1))


def simplify(expression: Expr, order: Sequence[Symbol], effort: int = FULL_EFFORT) -> Expr:
    """An equal expression that is no longer. `order` is the parameters' order in the tree.

    Past its budget it returns the best form so far, which may be the input.
    """
    if _is_minimal(expression):
        return expression
    simplifier = _Simplifier(order, effort)
    grouped = simplifier.grouped(expression)
    searched = simplifier.searched(grouped)
    for form in sorted([expression, grouped, searched], key=cost):
        if form is expression or (
            operations(form) <= operations(expression) and agree(form, expression)
        ):
            break
    return form


class _Simplifier:
    def __init__(self, order: Sequence[Symbol], effort: int) -> None:
        self._ranks = _ranks(tuple(order))
        self._budget = Budget(effort)
        self._grouper = Grouper(self._rank, Budget(_GROUPING_EFFORT))
        self._known: dict[Expr, Expr] = {}

    def grouped(self, expression: Expr) -> Expr:
        with suppress(OverBudget):
            return self._grouper(expression)
        return expression

    def searched(self, expression: Expr) -> Expr:
        if self._budget.left <= 0 or _is_minimal(expression):
            return expression
        if expression not in self._known:
            found = expression
            with suppress(OverBudget):
                # A sum with ratios in it, such as w + (1 - w)*P(Y | X), keeps its outline.
                if expression.is_Add and not _has_denominator(expression):
                    expand = Expansion([expression], self._rank, self._budget)
                    found = self._written(expand(expression), expand)
                elif expression.is_Mul and any(map(is_reciprocal, expression.args)):
                    found = self._cancelled(expression)
            if cost(found) >= cost(expression):
                rebuilt = with_parts(expression, self.searched)
                found = expression if rebuilt is expression else self.grouped(rebuilt)
            self._known[expression] = min(expression, found, key=cost)
        return self._known[expression]

    def _written(self, p: Polynomial, expand: Expansion) -> Expr:
        # A search takes at most half of what is left, so that the parts after it have a turn.
        share = Budget(allowed := self._budget.left // 2)
        plan = shortest(p, expand.inner_sums(), share)
        self._budget.left -= allowed - max(share.left, 0)
        if plan is None:
            raise OverBudget
        return plan.build(expand.variables)

    def _cancelled(self, ratio: Expr) -> Expr:
        """The ratio without the factors that its two sides share."""
        above = Mul(*(factor for factor in ratio.args if not is_reciprocal(factor)))
        below = Mul(*(1 / factor for factor in ratio.args if is_reciprocal(factor)))
        expand = Expansion([above, below], self._rank, self._budget)
        if not (expand(above) and expand(below)):
            return sympy.S.Zero if expand(below) else ratio
        scale, top = polynomials.primitive(expand(above))
        number, factors = polynomials.factorise(expand(below), polynomials.factorise(top)[1])
        bottom, cancelled = {0: number}, False
        for factor in factors:
            self._budget.spend(len(top) * len(factor))
            if quotient := polynomials.divide(top, factor):
                top, cancelled = quotient, True
            else:
                bottom = polynomials.multiply(bottom, factor)
        if not cancelled:
            return ratio
        top = polynomials.multiply(top, {0: scale})
        return self._written(top, expand) / self._written(bottom, expand)

    def _rank(self, part: Expr) -> tuple[object, ...]:
        """Parameters in the tree's order, then anything else in an order that never varies."""
        return (self._ranks[part],) if part in self._ranks else (len(self._ranks), part.sort_key())


@lru_cache(maxsize=8)
def _ranks(order: tuple[Symbol, ...]) -> dict[Expr, int]:
    return {symbol: rank for rank, symbol in enumerate(order)}


def _has_denominator(expression: Expr) -> bool:
    return any(is_reciprocal(f) for term in expression.args for f in Mul.make_args(term))


def _is_minimal(expression: Expr) -> bool:
    """Whether no symbol stands in it twice, which leaves nothing to gather."""
    seen, stack = set(), [expression]
    while stack:
        part = stack.pop()
        if part in seen and not part.is_number:
            return False
        seen.add(part)
        stack += part.args
    return True
