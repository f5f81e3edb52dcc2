"""Finds the two-way branches in a tree that is given as a flat list of products."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy
from sympy import Expr

from mptgen.conversion.branches import is_binary
from mptgen.notation.expressions import as_text
from mptgen.spec.expressions import Formula, Operation, Term, parse_formula
from mptgen.spec.records import Branch, Edge, Leaf, Node
from mptgen.symbolic.algebra import vanishes
from mptgen.symbolic.numeric import symbols_of
from mptgen.symbolic.terms import translate

_MOST_LEVELS = 100


@dataclass(frozen=True)
class _Path:
    factors: tuple[Expr, ...]
    leaf: Leaf

    def side(self, parameter: Expr) -> Expr | None:
        """Whichever of p and 1 - p comes first."""
        return next((f for f in self.factors if f in (parameter, 1 - parameter)), None)

    def after(self, factor: Expr) -> "_Path":
        at = self.factors.index(factor)
        return _Path(self.factors[:at] + self.factors[at + 1 :], self.leaf)


def nested(root: Node) -> Node:
    """The same tree with common factors drawn out, as far as every part still sums to 1."""
    paths = []
    for edge in root.edges if isinstance(root, Branch) else ():
        if not (edge.probability and isinstance(edge.child, Leaf)):
            return root
        for product in _operands(edge.probability.term, "+"):
            formulas = [Formula(term, "", root.place) for term in _operands(product, "*")]
            paths.append(_Path(tuple(f for f in map(translate, formulas) if f != 1), edge.child))
    bases = {factor.as_base_exp()[0] for path in paths for factor in path.factors}
    plain = all(is_binary(base) or (base.is_Rational and base >= 0) for base in bases)
    return _nest(paths, 0) if paths and plain else root


def _operands(term: Term, operator: str) -> Sequence[Term]:
    """A difference such as 1 - p stays whole."""
    if not isinstance(term, Operation) or term.operator != operator:
        return [term]
    subtracts = any(isinstance(a, Operation) and a.operator == "neg" for a in term.arguments)
    return [term] if subtracts else term.arguments


def _nest(paths: list[_Path], level: int) -> Node:
    first, place = paths[0], paths[0].leaf.place
    if len(paths) == 1 and not first.factors:
        return first.leaf
    for parameter in [symbol for factor in first.factors for symbol in factor.free_symbols]:
        halves = [
            [path.after(side) for path in paths if path.side(parameter) == side]
            for side in (parameter, 1 - parameter)
        ]
        if (
            level < _MOST_LEVELS
            and sum(map(len, halves)) == len(paths)
            and all(map(_whole, halves))
        ):
            yes, no = (_nest(half, level + 1) for half in halves)
            return Branch((Edge(parse_formula(parameter.name, place), yes), Edge(None, no)), place)
    order = list(dict.fromkeys(s for path in paths for f in path.factors for s in symbols_of(f)))
    texts = [as_text(sympy.Mul(*path.factors), order) for path in paths]
    edges = [Edge(parse_formula(t, place), p.leaf) for t, p in zip(texts, paths, strict=True)]
    return Branch(tuple(edges), place)


def _whole(paths: list[_Path]) -> bool:
    return vanishes(sympy.Add(*(sympy.Mul(*path.factors) for path in paths)) - 1) == "proved"
