"""How long an expression is, and how much work may go into shortening it."""

from functools import lru_cache

from sympy import Add, Expr, Mul, S

from mptgen.symbolic.algebra import OverBudget

OPERATION = 2
_FROM_CONSTANT, _DIFFERENCE = 3, 9


class Budget:
    """Work is counted in terms handled, never in seconds, so every machine stops at one place."""

    def __init__(self, work: int) -> None:
        self.left = work

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise OverBudget


def operations(expression: Expr) -> int:
    """The number of + - * / ^ and functions in the expression as it is written."""
    return _counts(expression)[0] + _is_negative(expression)


def cost(expression: Expr) -> int:
    count, subtractions = _counts(expression)
    return OPERATION * (count + _is_negative(expression)) + subtractions


def subtraction_cost(
    terms: int, subtracted: int, has_constant: bool, subtracts_symbol: bool
) -> int:
    """What a sum's minus signs cost beyond their operations.

    1 - x costs nothing and 1 - x*y little. A true difference loses digits, may round below 0 and
    hides the tree, so d*a + (1 - d)*g is preferred to the shorter g + d*(a - g). And 1 - g + d*g
    only ties with d + (1 - d)*(1 - g), so whichever the tree gives is kept.
    """
    if not (subtracted and has_constant):
        return _DIFFERENCE * subtracted
    first = OPERATION * (terms > 2) if subtracts_symbol else _FROM_CONSTANT
    return first + _DIFFERENCE * (subtracted - 1)


def complemented(expression: Expr) -> Expr | None:
    """The x of 1 - x, where x is one symbol."""
    terms = Add.make_args(expression)
    is_complement = len(terms) == 2 and terms[0] is S.One and _is_negated_symbol(terms[1])
    return terms[1].args[1] if is_complement else None


def is_reciprocal(expression: Expr) -> bool:
    return bool(expression.is_Pow and expression.exp.is_Integer and expression.exp.p < 0)


def _is_negated_symbol(term: Expr) -> bool:
    factors = Mul.make_args(term)
    return len(factors) == 2 and factors[0] is S.NegativeOne and factors[1].is_Symbol


def _is_negative(term: Expr) -> bool:
    coefficient = Mul.make_args(term)[0]
    return bool(coefficient.is_Rational and coefficient.p < 0)


@lru_cache(maxsize=100_000)
def _counts(expression: Expr) -> tuple[int, int]:
    """Operations, leaving out a leading sign, and the cost of the subtractions."""
    parts = [part for part in expression.args if not (expression.is_Mul and part is S.NegativeOne)]
    own, subtractions = min(len(parts), 1), 0
    if expression.is_Add:
        negative = [term for term in Add.make_args(expression) if _is_negative(term)]
        own = len(parts) - 1 + (len(negative) == len(parts))
        has_constant = parts[0].is_Rational and not _is_negative(parts[0])
        subtractions = subtraction_cost(
            len(parts), len(negative), has_constant, any(map(_is_negated_symbol, negative))
        )
    elif expression.is_Mul:
        divisors = [part for part in parts if is_reciprocal(part)]
        own = len(parts) - 1 - len(divisors) + (len(divisors) == len(parts))
    elif is_reciprocal(expression):
        own = 1 + (expression.exp is not S.NegativeOne)
    below = [_counts(part) for part in parts]
    return own + sum(count for count, _ in below), subtractions + sum(count for _, count in below)
