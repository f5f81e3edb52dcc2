"""Prepares a model whose best fit may be a limit, such as 0/0, that no point attains.

Coordinates that can make a denominator vanish are searched in log-odds, where such a limit is a
straight line. There, 1 - u is known as exactly as u, so a sum is accurate to the last digit as
long as it is written with positive terms only.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from math import comb

import numpy as np
import sympy
from sympy import Expr, Poly, Symbol

from mptgen.symbolic.algebra import OverBudget, multiply_out
from mptgen.symbolic.model import Model
from mptgen.symbolic.numeric import Evaluator, probe_points, symbols_of

_ENDS = {"unit": (0, 1), "half": (0, sympy.oo), "real": (-sympy.oo, sympy.oo)}
_MOST_REWRITTEN = 8


def singular_coordinates(model: Model) -> set[Symbol]:
    """The bounded coordinates that can take a denominator, root or logarithm to 0.

    So too those on a half-line in a power such as (1 + k)^s, whose limit at k = 0, s = ∞ is e^ks.
    """
    steps = (*model.chart.steps, *model.steps)
    box = {c.symbol: _ENDS[c.extent] for c in model.chart.coordinates}
    expressions = [*model.outputs.values(), *dict(model.steps).values()]
    delicate = {
        part
        for expression in expressions
        for part in expression.atoms(sympy.Pow, sympy.log)
        if not (part.is_Pow and part.exp.is_Integer and part.exp > 0)
    }
    if not delicate:
        return set()

    def behind(parts: Iterable[Expr], *extents: str) -> set[Symbol]:
        found = set(symbols_of(*parts))
        for symbol, expression in reversed(steps):
            if symbol in found:
                found |= expression.free_symbols
        return found & {c.symbol for c in model.chart.coordinates if c.extent in extents}

    at_probes, bases = Evaluator(probe_points(box), steps), {part.args[0] for part in delicate}
    vanishing = (base for base in bases if not np.all(np.abs(at_probes(base)) > 1e-12))
    powers = (p for p in delicate if p.is_Pow and not (p.base.is_number or p.exp.is_number))
    return behind(vanishing, "unit", "half") | behind(powers, "half")


def without_cancellation(model: Model, singular: set[Symbol]) -> Mapping[str, Expr]:
    """The outputs, with each polynomial in singular coordinates factored into positive terms.

    Large tables are left alone: their sums of cells are positive as they stand.
    """
    if not 0 < len(singular) <= _MOST_REWRITTEN:
        return model.outputs
    unit = {c.symbol for c in model.chart.coordinates if c.extent == "unit"}

    @cache
    def rewrite(expression: Expr) -> Expr:
        if expression.is_Add or expression in model.parameters:
            try:
                top, bottom = multiply_out(expression, model.chart.steps, budget=3_000)
            except OverBudget:
                top = bottom = None
            atoms = set(top.ring.symbols) if top and bottom == 1 else set()
            if atoms & singular and atoms <= unit and len(atoms) <= _MOST_REWRITTEN:
                return _factored(top.as_expr())
        return expression.func(*map(rewrite, expression.args)) if expression.args else expression

    return {name: rewrite(expression) for name, expression in model.outputs.items()}


def _factored(polynomial: Expr) -> Expr:
    if not polynomial.free_symbols:
        return polynomial
    constant, factors = Poly(polynomial, *symbols_of(polynomial)).factor_list()
    parts = []
    for factor, power in factors:
        if factor.eval([sympy.S.Half] * len(factor.gens)) < 0:
            constant, factor = constant * (-1) ** power, -factor
        parts.append(_positive_terms(factor) ** power)
    return sympy.Mul(constant, *parts)


def _positive_terms(polynomial: Poly) -> Expr:
    """The polynomial in powers of u and 1 - u, for the u that leaves the fewest terms."""
    if all(coefficient > 0 for coefficient in polynomial.coeffs()):
        return polynomial.as_expr()
    options = {u: _bernstein(polynomial, u) for u in polynomial.gens if polynomial.degree(u)}
    u = min(options, key=lambda u: sum(len(sympy.Add.make_args(c)) for c in options[u] if c))
    degree = len(options[u]) - 1
    terms = [_factored(c) * u**k * (1 - u) ** (degree - k) for k, c in enumerate(options[u])]
    return sympy.Add(*terms)


def _bernstein(polynomial: Poly, u: Symbol) -> list[Expr]:
    """The coefficients of u^k (1 - u)^(degree - k)."""
    powers = Poly(polynomial.as_expr(), u).all_coeffs()[::-1]
    degree = len(powers) - 1
    return [
        sympy.expand(sum(comb(degree - j, k - j) * powers[j] for j in range(k + 1)))
        for k in range(degree + 1)
    ]
