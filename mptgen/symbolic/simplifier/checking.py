"""Checks a rewrite against its input, at a cost that follows their length."""

import random
from functools import cache

from sympy import Expr

_PRIME = 2**127 - 1


def agree(first: Expr, second: Expr) -> bool:
    """Whether both have one value at a random point, in exact arithmetic modulo a prime.

    Two different ratios of polynomials of degree d pass with a chance of at most 2d in 2^127.
    Any other part, such as exp(b), counts as one more variable.
    """
    draws = random.Random(0)

    @cache
    def value(part: Expr) -> int:
        if part.is_Rational:
            return part.p * pow(part.q, -1, _PRIME) % _PRIME
        if part.is_Add:
            return sum(map(value, part.args)) % _PRIME
        if part.is_Mul:
            total = 1
            for factor in part.args:
                total = total * value(factor) % _PRIME
            return total
        if part.is_Pow and part.exp.is_Integer:
            return pow(value(part.base), part.exp.p, _PRIME)
        return draws.randrange(_PRIME)

    try:
        return value(first) == value(second)
    except ValueError:  # A denominator is 0.
        return False
