"""Simplification as a modeller writes it."""

from collections.abc import Sequence

import sympy
from sympy import Expr, Symbol

from mptgen.symbolic.algebra import OverBudget, multiply_out
from mptgen.symbolic.terms import size


def simplify(expression: Expr, order: Sequence[Symbol]) -> Expr:
    """An equal expression that is no longer. `order` is the parameters' order in the tree."""
    if len(expression.free_symbols) > 6 or expression.has(sympy.exp):
        return expression
    try:
        top, bottom = multiply_out(expression, budget=5_000)
    except OverBudget:
        return expression
    factored = sympy.factor(top.as_expr() / bottom.as_expr())
    parts = []
    for part in sympy.Mul.make_args(factored):
        base, power = part.as_base_exp()
        if base.is_Add and power.is_Integer and base.as_coeff_Add()[0] < 0:
            parts += [(-1) ** power, (-base) ** power]
        else:
            parts.append(part)
    return min(expression, sympy.Mul(*parts), key=size)
