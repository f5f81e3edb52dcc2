"""A model's paths as products of p, (1 - p) and a constant, which is all that EQN can hold."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import networkx as nx
import sympy
from sympy import Expr

from mptgen.errors import InputError, Place, refusal
from mptgen.spec.records import Branch, Node, graph
from mptgen.spec.trees import MOST_NODES
from mptgen.symbolic.algebra import OverBudget, multiply_out
from mptgen.symbolic.model import Model
from mptgen.symbolic.sums import PathSums

MOST_BRANCHES = MOST_NODES


@dataclass(frozen=True)
class Product:
    constant: Expr
    factors: tuple[Expr, ...] = ()

    def __mul__(self, other: "Product") -> "Product":
        return Product(self.constant * other.constant, self.factors + other.factors)


Step = tuple[list[Product], Node | str]
"""An edge as a sum of products, and the node or the label that it leads to."""


class _NotBinary(Exception):
    """The expression is no sum of such products."""


def is_binary(factor: Expr) -> bool:
    return bool(factor.is_Symbol or (1 - factor).is_Symbol)


def list_branches(model: Model) -> dict[str, list[Product]]:
    """Each category's branches, with constants up to 1. They are counted before any is made."""
    spec, sums = model.spec, PathSums(model.spec, model.substitutions)
    steps: dict[Node, list[Step]] = {}
    counts: dict[Node | str, int] = {}
    for node in reversed(list(nx.topological_sort(graph(*spec.roots)))):
        steps[node] = [(_split(weight, node.place), to) for weight, to in _ways(node, model, sums)]
        counts[node] = sum(len(products) * counts.get(to, 1) for products, to in steps[node])
    if sum(counts[root] for root in spec.roots) > MOST_BRANCHES:
        raise _too_many(spec.place)

    def walk(node: Node | str, path: Product) -> Iterator[tuple[str, Product]]:
        if isinstance(node, str):
            yield node, path
            return
        for products, to in steps[node]:
            for product in products:
                yield from walk(to, path * product)

    branches: dict[str, list[Product]] = {name: [] for name in model.outputs}
    names = [(spec.trees[tree], own) for tree, own in spec.categories().items()]
    for root, name_of in names or [(spec.roots[0], {name: name for name in model.outputs})]:
        for label, product in walk(root, Product(sympy.S.One)):
            branches[name_of[label]].append(product)
    return {name: found or [Product(sympy.S.Zero)] for name, found in branches.items()}


def _ways(node: Node, model: Model, sums: PathSums) -> list[tuple[Expr, Node | str]]:
    if isinstance(node, Branch):
        weights = sums.weights(node)
        return [(weight, edge.child) for weight, edge in zip(weights, node.edges, strict=True)]
    shares = sums.leaf_patterns(node) if model.spec.patterns else sums.leaf_shares(node)
    return [(share, label) for label, share in shares.items()]


def _split(weight: Expr, place: Place) -> list[Product]:
    try:
        products = _products(weight)
        if sum(math.ceil(product.constant) for product in products) > MOST_BRANCHES:
            raise OverBudget
    except OverBudget:
        raise _too_many(place) from None
    except _NotBinary:
        cause = f"EQN holds only products of p and (1-p), and {str(weight)[:80]} is no sum of them."
        raise refusal(place, cause, "Convert it to .model, or use two-way branches.") from None
    return [
        Product(sympy.Min(1, product.constant - copy), product.factors)
        for product in products
        for copy in range(math.ceil(product.constant))
    ]


def _products(expression: Expr) -> list[Product]:
    """The terms as they are written, as long as they have the right form."""
    if is_binary(expression):
        return [Product(sympy.S.One, (expression,))]
    if expression.is_Rational and expression >= 0:
        return [Product(expression)]
    parts = expression.args if expression.is_Add or expression.is_Mul else ()
    if expression.is_Pow and expression.exp.is_Integer and expression.exp > 0:
        parts = (expression.base,) * int(expression.exp)
    try:
        sums = [_products(part) for part in parts]
    except _NotBinary:
        sums = []
    if not sums:
        return _in_bernstein_form(expression)
    if expression.is_Add:
        return [product for products in sums for product in products]
    if math.prod(map(len, sums)) > MOST_BRANCHES:
        raise OverBudget
    found = sums[0]
    for products in sums[1:]:
        found = [left * right for left in found for right in products]
    return found


def _in_bernstein_form(expression: Expr) -> list[Product]:
    """Turns 1 - a*b into (1 - a) + a*(1 - b)."""
    top, bottom = multiply_out(expression)
    if not (bottom.is_ground and all(atom.is_Symbol for atom in top.ring.symbols)):
        raise _NotBinary
    found: list[Product] = []
    waiting: list[tuple[Any, tuple[Expr, ...]]] = [(top.quo_ground(bottom.LC), ())]
    while waiting:
        polynomial, factors = waiting.pop()
        if len(found) + len(waiting) > MOST_BRANCHES:
            raise OverBudget
        if polynomial.is_ground:
            if (constant := polynomial.as_expr()) < 0:
                raise _NotBinary
            found.append(Product(constant, factors))
            continue
        axis, degree = next((i, d) for i, d in enumerate(polynomial.degrees()) if d)
        if degree**2 > MOST_BRANCHES:
            raise OverBudget
        p = polynomial.ring.symbols[axis]
        coefficients = [polynomial.coeff_wrt(axis, j) for j in range(degree + 1)]
        for k in range(degree + 1):
            part = sum(coefficients[j] * math.comb(degree - j, k - j) for j in range(k + 1))
            waiting.append((part, factors + (p,) * k + (1 - p,) * (degree - k)))
    return found


def _too_many(place: Place) -> InputError:
    cause = f"as EQN, the model has more than the limit of {MOST_BRANCHES:,} branches."
    return refusal(place, cause, "Keep it as YAML, where subtrees are shared, or try .model.")
