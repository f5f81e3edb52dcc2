"""Compiles constraints to a map from a box."""

from collections.abc import Sequence

import sympy
from sympy import Expr, Symbol

from mptgen.errors import InputError
from mptgen.spec.expressions import UNREADABLE, Formula
from mptgen.symbolic.confinement.elimination import Eliminator
from mptgen.symbolic.model import Chart, Coordinate
from mptgen.symbolic.numeric import symbols_of
from mptgen.symbolic.restrictions import Constraint, solve_linear
from mptgen.symbolic.terms import substitute

Cells = dict[Symbol, Expr]
"""The parameters on a simplex, each with its weight in the sum."""


def build_chart(
    eliminator: Eliminator, constraints: Sequence[Constraint], equation: Constraint | None
) -> tuple[Chart, dict[Symbol, Expr]]:
    """The chart, and the parameter that `equation` implies, if there is one."""
    closure: dict[Symbol, Expr] = {}
    cells: Cells = {}
    if equation:
        closure = _closure(eliminator, equation)
        cells = _free_cells(eliminator, equation.expression, constraints)
        total = _weighted(cells) - equation.expression
        if cells:
            constraints = [*constraints, *eliminator.binding([equation.on(total)], room=True)]
        else:
            own = eliminator.own_range(*closure)
            constraints = eliminator.binding(
                [_closed(c, closure, equation) for c in [*constraints, *own]]
            )

    eliminated = eliminator.eliminate_all(constraints)
    later = {step.symbol for step in eliminated} | set(cells or closure)
    builder = _Builder()
    for symbol, ends in eliminator.ranges.items():
        if symbol not in later:
            builder.add_range(symbol, *ends)
    for step in reversed(eliminated):
        builder.add_range(step.symbol, *step.ends())
    if cells:
        builder.add_simplex(cells, total)
    else:
        builder.steps += closure.items()
    return Chart(tuple(builder.coordinates), tuple(builder.steps)), closure


def _closure(eliminator: Eliminator, equation: Constraint) -> dict[Symbol, Expr]:
    present = equation.expression.free_symbols
    if not present:
        raise InputError(equation.contradiction())
    last_first = [symbol for symbol in reversed(eliminator.ranges) if symbol in present]
    candidates = sorted(last_first, key=eliminator.breadth)
    return dict([solve_linear(equation.expression, candidates, equation.origins[0][0])])


def _closed(constraint: Constraint, closure: dict[Symbol, Expr], sum_: Constraint) -> Constraint:
    place, text = constraint.origins[-1]
    expression = substitute(constraint.expression, closure, Formula(UNREADABLE, text, place))
    if expression == constraint.expression:
        return constraint
    return Constraint(expression, sum_.origins + constraint.origins, constraint.strict)


def _free_cells(eliminator: Eliminator, excess: Expr, constraints: Sequence[Constraint]) -> Cells:
    """The least widely shared cells, as far as nothing else confines them."""
    terms = excess.as_coefficients_dict()
    tangled = set(symbols_of(*(constraint.expression for constraint in constraints)))
    tangled |= set(symbols_of(*(term for term in terms if not term.is_Symbol)))
    narrowest = min(map(eliminator.breadth, excess.free_symbols))
    return {
        symbol: terms[symbol]
        for symbol, ends in eliminator.ranges.items()
        if terms.get(symbol, 0) >= 1
        and ends == (0, 1)
        and symbol not in tangled
        and eliminator.breadth(symbol) == narrowest
    }


def _weighted(cells: Cells) -> Expr:
    return sympy.Add(*(weight * symbol for symbol, weight in cells.items()))


class _Builder:
    def __init__(self) -> None:
        self.coordinates: list[Coordinate] = []
        self.steps: list[tuple[Symbol, Expr]] = []

    def add_range(self, symbol: Symbol, low: Expr, high: Expr) -> None:
        u = self._new_symbol()
        if low == -sympy.oo and high == sympy.oo:
            coordinate, value = Coordinate(u, "real", symbol, symbol), u
        elif high == sympy.oo:
            coordinate, value = Coordinate(u, "half", symbol - low, symbol), low + u
        elif low == -sympy.oo:
            coordinate, value = Coordinate(u, "half", high - symbol, symbol), high - u
        else:
            coordinate = Coordinate(u, "unit", (symbol - low) / (high - low), symbol)
            value = low * (1 - u) + high * u
        self.coordinates.append(coordinate)
        self.steps.append((symbol, value))

    def add_simplex(self, cells: Cells, total: Expr) -> None:
        """Halve the cells again and again; each coordinate is the second half's share."""
        items = list(cells.items())
        if len(items) == 1:
            self.steps.append((items[0][0], total / items[0][1]))
            return
        first, second = dict(items[: len(items) // 2]), dict(items[len(items) // 2 :])
        u, share = self._new_symbol(), _weighted(second) / _weighted(cells)
        self.coordinates.append(Coordinate(u, "unit", share, next(iter(second))))
        self.add_simplex(first, total * (1 - u))
        self.add_simplex(second, total * u)

    def _new_symbol(self) -> Symbol:
        # No user's name has a blank.
        return Symbol(f"u {len(self.coordinates):04d}")
