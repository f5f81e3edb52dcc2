"""A model as its file declares it, whatever the file's format."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import networkx as nx

from mptgen.errors import Place
from mptgen.spec.expressions import Formula, Restriction

_NUMBERED = re.compile(r"(\D*(?=0*[1-9])|)(\d{1,9})")
"""After a word, 0 stands for no (`a1`, `a0`) and does not number anything."""


@dataclass(frozen=True)
class Fixed:
    """A parameter's value in the tasks whose columns have the given levels."""

    value: float
    when: Mapping[str, str]


@dataclass(frozen=True)
class Parameter:
    name: str
    place: Place
    doc: str = ""
    latex: str | None = None
    range: tuple[Formula | None, Formula | None] | None = None
    """No range means [0, 1]; no end means that side is unbounded."""
    per: tuple[str, ...] | None = None
    """None means one value per task."""
    fixed: Fixed | None = None


@dataclass(frozen=True, eq=False)
class Leaf:
    """One category, or all that an endorsement tree accepts there.

    With `guess`, each output is accepted independently with that probability.
    """

    labels: tuple[str, ...]
    place: Place
    guess: Formula | None = None


@dataclass(frozen=True, eq=False)
class Edge:
    probability: Formula | None
    """None is `else`, the remainder."""
    child: "Node" = field(repr=False)


@dataclass(frozen=True, eq=False)
class Branch:
    edges: tuple[Edge, ...]
    place: Place


Node = Branch | Leaf


@dataclass(frozen=True)
class World:
    truth: Mapping[str, bool]
    probability: Formula


@dataclass(frozen=True)
class Spec:
    """Exactly one of `tree`, `trees` and `predict` is given; `worlds` goes with `predict`."""

    name: str
    place: Place
    parameters: tuple[Parameter, ...]
    title: str = ""
    source: str = ""
    tree: Node | None = None
    trees: Mapping[str, Node] = field(default_factory=dict)
    worlds: tuple[World, ...] = ()
    predict: Mapping[str, Formula] = field(default_factory=dict)
    outputs: tuple[str, ...] = ()
    """The order of what `tree` accepts, or of the categories of `trees`, where one is given."""
    outputs_place: Place | None = None
    expect: Mapping[str, Formula] = field(default_factory=dict)
    derived: Mapping[str, Formula] = field(default_factory=dict)
    restrictions: tuple[Restriction, ...] = ()
    named: bool = True
    """False where the format has no category names."""
    patterns: bool = False
    lineage: tuple[tuple[str, str], ...] = ()
    """The file's fingerprint, then that of each file it extends, with the reference to it."""

    @property
    def roots(self) -> list[Node]:
        return [self.tree] if self.tree else list(self.trees.values())

    def formulas(self) -> Iterator[Formula]:
        """Every expression that takes part in a prediction, in reading order."""
        for node in nodes(*self.roots):
            if isinstance(node, Branch):
                yield from (edge.probability for edge in node.edges if edge.probability)
            elif node.guess:
                yield node.guess
        yield from (world.probability for world in self.worlds)
        yield from self.predict.values()

    def categories(self) -> dict[str, dict[str, str]]:
        """Per tree, each label's output name: `tree:label` if another tree has the label too."""
        rank = {label: index for index, label in enumerate(self.outputs)}
        labels = {
            name: sorted(leaf_labels(root), key=lambda label: rank.get(label, len(rank)))
            for name, root in self.trees.items()
        }
        if self.named:
            labels = _by_number({n: own if rank else _in_order(own) for n, own in labels.items()})
        owners: dict[str, int] = {}
        for own in labels.values():
            for label in own:
                owners[label] = owners.get(label, 0) + 1
        return {
            name: {label: label if owners[label] == 1 else f"{name}:{label}" for label in own}
            for name, own in labels.items()
        }


def label_numbers(labels: Sequence[str]) -> list[int]:
    """The numbers of labels that differ in nothing else, as 1, 2 or c1, c2 do. Otherwise none."""
    found = [match for label in labels if (match := _NUMBERED.fullmatch(label))]
    alike = len(found) == len(labels) and len({match[1] for match in found}) == 1
    return [int(match[2]) for match in found] if alike else []


def _in_order(labels: list[str]) -> list[str]:
    numbers = dict(zip(labels, label_numbers(labels), strict=False))
    return sorted(labels, key=lambda label: numbers.get(label, 0))


def _by_number(trees: dict[str, list[str]]) -> dict[str, list[str]]:
    """Trees of numbered categories in the order of their lowest, then of their own numbers."""
    if not label_numbers([label for labels in trees.values() for label in labels]):
        return trees
    names = sorted(_in_order(list(trees)), key=lambda name: sorted(label_numbers(trees[name]))[:1])
    return {name: trees[name] for name in names}


def graph(*roots: Node) -> nx.DiGraph:
    """Trees as one DAG in which a shared subtree stands once. Nodes are in reading order."""
    dag = nx.DiGraph()
    stack, links = list(reversed(roots)), []
    while stack:
        node = stack.pop()
        if node not in dag:
            dag.add_node(node)
            children = [edge.child for edge in node.edges] if isinstance(node, Branch) else []
            links += [(node, child) for child in children]
            stack += reversed(children)
    dag.add_edges_from(links)
    return dag


def nodes(*roots: Node) -> list[Node]:
    return list(graph(*roots))


def leaf_labels(root: Node) -> list[str]:
    leaves = [node for node in nodes(root) if isinstance(node, Leaf)]
    return list(dict.fromkeys(label for leaf in leaves for label in leaf.labels))
