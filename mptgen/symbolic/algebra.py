"""Exact algebra under a budget, so that no model can make it hang."""

from typing import Any, Literal

import numpy as np
import sympy
from sympy import QQ, Expr
from sympy.polys.rings import ring

from mptgen.symbolic.model import Steps
from mptgen.symbolic.numeric import Evaluator, probe_points, symbols_of

Verdict = Literal["proved", "numerical", "false"]
Ratio = tuple[Any, Any]
"""A numerator and a denominator, as polynomials of one ring."""
_MOST_TERMS = 300
_HIGHEST_DEGREE = 24
_MOST_VARIABLES = 20


class OverBudget(Exception):
    """Multiplying out would take too long."""


def multiply_out(expression: Expr, steps: Steps = (), budget: int = 200_000) -> Ratio:
    """The expression as a ratio of polynomials, not reduced.

    A part that is not rational, such as exp(b), counts as one more variable. `budget` bounds the
    products of terms that may be formed.
    """
    definitions = dict(steps)
    parts: dict[Expr, tuple[Expr, ...] | None] = {}

    def survey(part: Expr) -> None:
        if part not in parts and not part.is_Rational:
            parts[part] = children = _rational_parts(definitions.get(part, part), part)
            for child in children or ():
                survey(child)

    for symbol, _ in needed_steps(expression, steps):
        survey(symbol)
    survey(expression)
    atoms = sorted((p for p, c in parts.items() if c is None), key=sympy.default_sort_key)
    polynomials, *generators = ring(atoms, QQ)
    one = polynomials.one
    known: dict[Expr, Ratio] = {a: (g, one) for a, g in zip(atoms, generators, strict=True)}
    left = budget

    def times(a: Any, b: Any) -> Any:
        nonlocal left
        left -= len(a) * len(b) * (1 + len(atoms) // 20)
        if left < 0:
            raise OverBudget
        return a if b is one else b if a is one else a * b

    def convert(part: Expr) -> Ratio:
        if part.is_Rational:
            return polynomials(part), one
        if part not in known:
            top, bottom = (polynomials.zero, one) if part.is_Add else (one, one)
            pieces = [convert(child) for child in parts[part] or ()]
            if part.is_Pow or (part.func is sympy.exp and len(pieces) == 1):
                count = part.exp.as_coeff_Mul()[0]
                pieces = [pieces[0][:: 1 if count > 0 else -1]] * abs(int(count))
            for above, below in pieces:
                if not part.is_Add:
                    top, bottom = times(top, above), times(bottom, below)
                elif below == bottom:
                    top = top + above
                else:
                    top, bottom = times(top, below) + times(above, bottom), times(bottom, below)
            known[part] = top, bottom
        return known[part]

    for symbol, _ in needed_steps(expression, steps):
        convert(symbol)
    return convert(expression)


def lowest_terms(expression: Expr, steps: Steps = ()) -> Ratio:
    """The expression as a reduced ratio, if it is short enough to reduce and factor quickly."""
    top, bottom = multiply_out(expression, steps, budget=20_000)
    polynomials = [polynomial for polynomial in (top, bottom) if polynomial]
    degree = max((sum(exponents) for p in polynomials for exponents in p), default=0)
    terms = len(top) + len(bottom)
    if terms > _MOST_TERMS or degree > _HIGHEST_DEGREE or top.ring.ngens > _MOST_VARIABLES:
        raise OverBudget
    return top.cancel(bottom) if top and not bottom.is_ground else (top, bottom)


def is_zero(expression: Expr, steps: Steps = (), budget: int = 200_000) -> bool | None:
    """Whether the expression is 0 everywhere. None if multiplying out does not settle it."""
    if expression == 0:
        return True
    try:
        top, bottom = multiply_out(expression, steps, budget)
    except OverBudget:
        return None
    if not top:
        return True if bottom else None
    return False if all(atom.is_Symbol for atom in top.ring.symbols) else None


def vanishes(expression: Expr, steps: Steps = ()) -> Verdict:
    """Whether the expression is 0 everywhere: proved, false, or so at every point tried."""
    if (zero := is_zero(expression, steps)) is not None:
        return "proved" if zero else "false"
    free = set(symbols_of(expression, *dict(steps).values())) - set(dict(steps))
    unit = dict.fromkeys(symbols_of(*free), (sympy.S.Zero, sympy.S.One))
    values = Evaluator(probe_points(unit, count=256), steps)(expression)
    return "false" if np.any(np.abs(values[np.isfinite(values)]) > 1e-11) else "numerical"


def _rational_parts(meaning: Expr, part: Expr) -> tuple[Expr, ...] | None:
    """What `part` is a sum, product or whole power of; None for a variable."""
    if meaning is not part:
        return (meaning,)
    if part.is_Add or part.is_Mul:
        return tuple(part.args)
    if part.is_Pow and part.exp.is_Integer:
        return (part.base,)
    if part.func is sympy.exp and part.exp.is_Add:
        return tuple(sympy.exp(term) for term in part.exp.args)
    if part.func is sympy.exp:
        count, rest = part.exp.as_coeff_Mul()
        return (sympy.exp(rest),) if count.is_Integer and count != 1 else None
    return None


def needed_steps(expression: Expr, steps: Steps) -> Steps:
    """The steps that the expression rests on, earliest first, which keeps recursion shallow."""
    wanted, found = set(expression.free_symbols), []
    for symbol, definition in reversed(steps):
        if symbol in wanted:
            wanted |= definition.free_symbols
            found.append((symbol, definition))
    return tuple(reversed(found))
