"""Sums over a tree's paths, node by node, so that the cost follows nodes and not paths."""

import itertools
from collections.abc import Callable, Mapping, Sequence

import networkx as nx
import sympy
from sympy import Expr, Symbol

from mptgen.spec.records import Branch, Leaf, Node, Spec, graph
from mptgen.symbolic.model import Steps
from mptgen.symbolic.simplify import effort_for, simplify
from mptgen.symbolic.terms import EdgeWeights, edge_weights, size, translate

LONGEST_INLINE = 300
"""A subtree's sum that stays longer than this gets a name of its own."""
_INNER_EFFORT = 2_000
"""The search's budget below the root, where a large tree may call on it at every node."""

Shares = Mapping[str, Expr]
"""The probability of each output, given that a node is reached. Zeros are left out."""


def pattern_names(outputs: Sequence[str]) -> list[str]:
    """All patterns of yes (1) and no (0), counting up."""
    return ["".join(bits) for bits in itertools.product("01", repeat=len(outputs))]


def tree_order(spec: Spec) -> list[Symbol]:
    """The parameters by the deepest level at which the trees first meet them, then as declared."""
    depths: dict[str, int] = {}
    for depth, generation in enumerate(nx.topological_generations(graph(*spec.roots))):
        for node in generation:
            for edge in node.edges if isinstance(node, Branch) else ():
                for position, name in enumerate(
                    edge.probability.names() if edge.probability else ()
                ):
                    depths.setdefault(name, depth + position)
    names = [parameter.name for parameter in spec.parameters]
    return [Symbol(name) for name in sorted(names, key=lambda name: depths.get(name, len(names)))]


class PathSums:
    """Sums a spec's trees with the restrictions' `values` put in."""

    def __init__(
        self, spec: Spec, values: Mapping[Symbol, Expr], weights: EdgeWeights | None = None
    ) -> None:
        self.weights = weights or edge_weights(values)
        self._spec, self._values, self._order = spec, values, tree_order(spec)
        outputs = 2 ** len(spec.outputs) if spec.patterns else len(spec.outputs)
        self._effort = effort_for(max(outputs, sum(map(len, spec.categories().values()))))
        self._steps: dict[Expr, Symbol] = {}
        taken = {parameter.name for parameter in spec.parameters} | set(spec.derived)
        taken |= {*spec.outputs, *(name for own in spec.categories().values() for name in own)}
        self._names = (f"T{n}" for n in itertools.count(1) if f"T{n}" not in taken)

    @property
    def steps(self) -> Steps:
        return tuple((symbol, expression) for expression, symbol in self._steps.items())

    def endorsements(self, root: Node) -> Shares:
        return self._sum(root, self.leaf_shares)

    def categories(self, root: Node) -> Shares:
        return self._sum(root, self.leaf_patterns if self._spec.patterns else self.leaf_shares)

    def leaf_shares(self, leaf: Leaf) -> Shares:
        if leaf.guess:
            return dict.fromkeys(self._spec.outputs, translate(leaf.guess, self._values))
        return dict.fromkeys(leaf.labels, sympy.S.One)

    def leaf_patterns(self, leaf: Leaf) -> Shares:
        outputs = self._spec.outputs
        if not leaf.guess:
            return {"".join("01"[output in leaf.labels] for output in outputs): sympy.S.One}
        yes = translate(leaf.guess, self._values)
        return {
            name: yes ** name.count("1") * (1 - yes) ** name.count("0")
            for name in pattern_names(outputs)
        }

    def _sum(self, root: Node, at_leaf: Callable[[Leaf], Shares]) -> Shares:
        shares: dict[Node, Shares] = {}
        for node in nx.dfs_postorder_nodes(graph(root), root):
            if isinstance(node, Leaf):
                shares[node] = at_leaf(node)
                continue
            # Edges into equal sums are added first: that is where x + (1 - x) drops out.
            weights: dict[str, dict[Expr, list[Expr]]] = {}
            for edge, weight in zip(node.edges, self.weights(node), strict=True):
                for output, below in shares[edge.child].items():
                    weights.setdefault(output, {}).setdefault(below, []).append(weight)
            sums = {
                output: sympy.Add(*(sympy.Add(*parts) * below for below, parts in terms.items()))
                for output, terms in weights.items()
            }
            finish = self._simplified if node is root else self._bounded
            shares[node] = {output: finish(total) for output, total in sums.items()}
        return shares[root]

    def _simplified(self, expression: Expr) -> Expr:
        return simplify(expression, self._order, self._effort)

    def _bounded(self, expression: Expr) -> Expr:
        if size(expression) <= LONGEST_INLINE:
            return expression
        expression = simplify(expression, self._order, min(self._effort, _INNER_EFFORT))
        if size(expression) <= LONGEST_INLINE // 2:
            return expression
        if expression not in self._steps:
            self._steps[expression] = Symbol(next(self._names))
        return self._steps[expression]
