"""sympy expressions as nodes of a graph."""

import functools
from collections.abc import Mapping

import sympy
from sympy import Expr, Symbol

from mptgen.codegen.graph import Graph, Node
from mptgen.symbolic.model import Steps

_FUNCTIONS = {sympy.exp: "exp", sympy.log: "log", sympy.Min: "min", sympy.Max: "max"}


class Lowering:
    def __init__(self, graph: Graph, inputs: Mapping[Symbol, Node], steps: Steps = ()) -> None:
        self._graph = graph
        self._known: dict[Expr, Node] = dict(inputs)
        for symbol, expression in steps:
            self._known[symbol] = self(expression)

    def __call__(self, expression: Expr) -> Node:
        if expression not in self._known:
            self._known[expression] = self._lower(expression)
        return self._known[expression]

    def _lower(self, expression: Expr) -> Node:
        graph = self._graph
        if not expression.args:
            return graph.number(float(expression))
        if expression.is_Add:
            # Positive terms first, so that 1 - x is one subtraction.
            terms = sorted(expression.args, key=lambda term: term.could_extract_minus_sign())
            return functools.reduce(graph.add, map(self, terms))
        if expression.is_Mul or expression.is_Pow:
            return self._ratio(expression)
        if expression.func is sympy.log and (excess := _excess(expression.args[0])) is not None:
            return graph.node("log1p", self(excess))
        name = _FUNCTIONS[expression.func]
        first, *others = map(self, expression.args)
        if not others:
            return graph.node(name, first)
        return functools.reduce(lambda a, b: graph.node(name, a, b), others, first)

    def _ratio(self, expression: Expr) -> Node:
        graph = self._graph
        above, below = [], []
        for factor in sympy.Mul.make_args(expression):
            if not factor.is_Pow:
                above.append(self(factor))
            elif (excess := _excess(factor.base)) is not None and not factor.exp.is_number:
                logarithm = graph.node("log1p", self(excess))
                above.append(graph.node("exp", graph.mul(self(factor.exp), logarithm)))
            elif not factor.exp.is_negative:
                above.append(graph.power(self(factor.base), self(factor.exp)))
            elif (odds := _logistic_argument(factor.base)) is not None:
                above.append(graph.power(graph.node("expit", self(odds)), self(-factor.exp)))
            else:
                below.append(graph.power(self(factor.base), self(-factor.exp)))
        # In one fixed order, products that begin alike share their beginning.
        top, bottom = (functools.reduce(graph.mul, sorted(f), graph.one) for f in (above, below))
        return graph.div(top, bottom)


def _excess(base: Expr) -> Expr | None:
    """The x of 1 + x. A tiny one would be rounded away, though a huge power makes it count."""
    constant, rest = base.as_coeff_Add()
    added = not any(term.could_extract_minus_sign() for term in sympy.Add.make_args(rest))
    return rest if constant == 1 and added else None


def _logistic_argument(denominator: Expr) -> Expr | None:
    """The x of 1 + exp(-x). As one operation, its derivatives cannot overflow."""
    excess = _excess(denominator)
    return -excess.exp if isinstance(excess, sympy.exp) else None
