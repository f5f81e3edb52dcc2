"""An expression multiplied out, where that stays small."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from sympy import Expr

from mptgen.symbolic.algebra import OverBudget
from mptgen.symbolic.simplifier import polynomials
from mptgen.symbolic.simplifier.measures import Budget
from mptgen.symbolic.simplifier.polynomials import Polynomial

MOST_TERMS = 600
MOST_VARIABLES = 24
_MOST_DIVISORS = 4


class Expansion:
    """A part that is no polynomial, such as exp(b), counts as one more variable."""

    def __init__(self, whole: list[Expr], rank: Callable[[Expr], Any], budget: Budget) -> None:
        self._budget = budget
        parts, stack = set(), list(whole)
        while stack:
            if (part := stack.pop()) not in parts and not part.is_Rational:
                parts.add(part)
                stack += _operands(part)
        self.variables = sorted((part for part in parts if not _operands(part)), key=rank)
        if len(self.variables) > MOST_VARIABLES:
            raise OverBudget
        self._known: dict[Expr, Polynomial] = {
            part: {polynomials.variable(index): 1} for index, part in enumerate(self.variables)
        }

    def __call__(self, part: Expr) -> Polynomial:
        if part.is_Rational:
            return {0: part.p if part.q == 1 else Fraction(part.p, part.q)} if part.p else {}
        if part not in self._known:
            total, *others = map(self, _operands(part))
            for other in others:
                self._budget.spend(
                    len(total) + len(other) if part.is_Add else len(total) * len(other)
                )
                total = (polynomials.add if part.is_Add else polynomials.multiply)(total, other)
                highest = max(map(polynomials.degree, total), default=0)
                # Half the limit, as each split of the search may raise a term's degree.
                if len(total) > MOST_TERMS or highest > polynomials.MOST_DEGREE // 2:
                    raise OverBudget
            self._known[part] = total
        return self._known[part]

    def inner_sums(self) -> list[Polynomial]:
        """The first sums that were met, as candidates for factors."""
        sums = [p for part, p in self._known.items() if part.is_Add and len(p) > 1]
        several = [p for p in sums[:-1] if len(polynomials.variables(p)) > 1]
        return [polynomials.primitive(p)[1] for p in several[:_MOST_DIVISORS]]


def _operands(part: Expr) -> tuple[Expr, ...]:
    if part.is_Pow and part.exp.is_Integer and 0 < part.exp.p <= polynomials.MOST_DEGREE:
        return (part.base,) * part.exp.p
    return part.args if part.is_Add or part.is_Mul else ()
