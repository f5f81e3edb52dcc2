"""A tree with its edges worked out, and its paths. Only printing ever lists them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import sympy
from sympy import Expr, Symbol

from mptgen.spec.expressions import Formula, Operation, Term
from mptgen.spec.records import Branch, Leaf, Node, Spec
from mptgen.symbolic.algebra import vanishes
from mptgen.symbolic.simplify import effort_for, simplify
from mptgen.symbolic.terms import edge_probabilities, translate

_MOST_REBUILT = 500


@dataclass(frozen=True, eq=False)
class Fork:
    edges: tuple[tuple[Expr, "Fork | Leaf"], ...]
    """Each edge's probability, before any restriction, and where it leads."""


Tree = Fork | Leaf
Path = tuple[tuple[Expr, ...], Leaf]


def worked_trees(spec: Spec, order: Sequence[Symbol]) -> dict[str, Tree]:
    """The trees by name; an endorsement tree's name is empty. Shared subtrees stay shared."""

    @cache
    def worked(node: Node) -> Tree:
        if isinstance(node, Leaf):
            return node
        edges = []
        for edge, weight in zip(node.edges, edge_probabilities(node, {}), strict=True):
            short = weight if edge.probability else simplify(weight, order, effort_for(500))
            edges.append((short, worked(edge.child)))
        return Fork(tuple(edges))

    roots = {"": spec.tree} if spec.tree else spec.trees
    return {name: _rebuilt(root) or worked(root) for name, root in roots.items()}


def path_counter(counted: Callable[[Leaf], bool]) -> Callable[[Tree], int]:
    """A function that counts the paths to the `counted` leaves without listing them."""

    @cache
    def count(tree: Tree) -> int:
        if isinstance(tree, Leaf):
            return int(counted(tree))
        return sum(count(child) for _, child in tree.edges)

    return count


def list_paths(tree: Tree, count: Callable[[Tree], int]) -> Iterator[Path]:
    """The paths that `count` counts, from top to bottom."""
    if isinstance(tree, Leaf):
        yield from [((), tree)] * count(tree)
        return
    for weight, child in tree.edges:
        if count(child):
            yield from (((weight, *rest), leaf) for rest, leaf in list_paths(child, count))


def _rebuilt(root: Node) -> Tree | None:
    """The branching behind a flat list of products, which is all that an EQN file holds."""
    paths: list[Path] = []
    for edge in root.edges if isinstance(root, Branch) else ():
        if edge.probability is None or not isinstance(edge.child, Leaf):
            return None
        for term in _operands(edge.probability.term, "+"):
            parts = [
                Formula(f, edge.probability.text, edge.probability.place)
                for f in _operands(term, "*")
            ]
            paths.append((tuple(map(translate, parts)), edge.child))
    return _branched(paths) if 2 < len(paths) <= _MOST_REBUILT else None


def _branched(paths: list[Path]) -> Fork | None:
    """Split on an x such that each path passes x or 1 - x, if each side then sums to 1."""
    for taken in paths[0][0]:
        declined = 1 - taken
        if all(taken in factors or declined in factors for factors, _ in paths):
            first = [_past(path, taken) for path in paths if taken in path[0]]
            second = [_past(path, declined) for path in paths if taken not in path[0]]
            if second and (above := _subtree(first)) and (below := _subtree(second)):
                return Fork(((taken, above), (declined, below)))
            break
    return None


def _subtree(paths: list[Path]) -> Tree | None:
    if len(paths) == 1:
        return None if paths[0][0] else paths[0][1]
    if fork := _branched(paths):
        return fork
    edges = tuple((sympy.Mul(*factors), leaf) for factors, leaf in paths)
    excess = sympy.Add(*(weight for weight, _ in edges)) - 1
    return None if vanishes(excess) == "false" else Fork(edges)


def _past(path: Path, factor: Expr) -> Path:
    factors, leaf = path
    index = factors.index(factor)
    return factors[:index] + factors[index + 1 :], leaf


def _operands(term: Term, operator: str) -> tuple[Term, ...]:
    """The terms or factors. A difference such as 1 - x is one piece."""
    if not isinstance(term, Operation) or term.operator != operator:
        return (term,)
    subtracts = any(
        isinstance(part, Operation) and part.operator == "neg" for part in term.arguments
    )
    return (term,) if subtracts else term.arguments
