"""Proves that an expression is never negative where a model allows its parameters to be.

With u = x/(1 + x), the unit interval becomes x > 0. A polynomial whose coefficients then all have
one sign has that sign throughout. The test can fail on a true claim, but passes no false one.
"""

from collections import defaultdict
from collections.abc import Mapping
from math import comb
from typing import Any

import sympy
from sympy import Expr, Symbol

from mptgen.symbolic.algebra import OverBudget, is_zero, lowest_terms
from mptgen.symbolic.model import Extent, Model, Steps
from mptgen.symbolic.region import definitions

_MOST_TERMS = 20_000


def never_negative(expression: Expr, model: Model) -> bool:
    """True if that is proved for the whole of the model's allowed region."""
    if expression.is_number:
        return bool(expression.is_nonnegative)
    if model.closure and is_zero(expression, definitions(model)):
        return True
    box: dict[Symbol, Extent] = {s: "unit" for s, ends in model.ranges.items() if ends == (0, 1)}
    chart = {coordinate.symbol: coordinate.extent for coordinate in model.chart.coordinates}
    return (
        _positive(expression, model.steps, box)
        or _positive(expression, model.chart.steps + model.steps, chart)
        or any(
            is_zero(expression - constraint, definitions(model))
            for constraint in model.constraints
            if constraint.free_symbols == expression.free_symbols
        )
    )


def _positive(expression: Expr, steps: Steps, extents: Mapping[Symbol, Extent]) -> bool:
    try:
        top, bottom = lowest_terms(expression, steps)
    except OverBudget:
        return False
    kinds = [
        "half" if atom.func is sympy.exp else extents.get(atom, "real") for atom in top.ring.symbols
    ]
    return not top or _factored_sign(top, kinds) * _factored_sign(bottom, kinds) > 0


def _factored_sign(polynomial: Any, kinds: list[Extent]) -> int:
    if (sign := _sign(polynomial, kinds)) or not polynomial:
        return sign
    constant, factors = polynomial.factor_list()
    sign = 1 if constant > 0 else -1
    for factor, multiplicity in factors:
        sign *= _sign(factor, kinds) if multiplicity % 2 else 1
    return sign


def _sign(polynomial: Any, kinds: list[Extent]) -> int:
    """1 or -1 if the polynomial keeps that sign; 0 if that is not shown."""
    terms = dict(polynomial)
    for axis, (kind, degree) in enumerate(zip(kinds, polynomial.degrees(), strict=True)):
        if len(terms) > _MOST_TERMS or (kind == "real" and any(e[axis] % 2 for e in terms)):
            return 0
        if kind == "unit" and degree > 0:
            moved: dict[tuple[int, ...], Any] = defaultdict(int)
            for exponents, coefficient in terms.items():
                room = degree - exponents[axis]
                for extra in range(room + 1):
                    key = (*exponents[:axis], exponents[axis] + extra, *exponents[axis + 1 :])
                    moved[key] += coefficient * comb(room, extra)
            terms = {key: coefficient for key, coefficient in moved.items() if coefficient}
    signs = {1 if coefficient > 0 else -1 for coefficient in terms.values()}
    return signs.pop() if len(signs) == 1 else 0
