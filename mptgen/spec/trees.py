"""Nested YAML mappings as tree nodes."""

import re
from typing import Any

from mptgen.errors import Problems, refusal
from mptgen.spec.expressions import UNREADABLE, Formula, collect_formula
from mptgen.spec.records import Branch, Edge, Leaf, Node
from mptgen.yaml_source import MOST_DEPTH, Cycle, Fields, Items, Text

MOST_NODES = 20_000
_GUESS = re.compile(r"guess\s*\((.*)\)", re.DOTALL)


class TreeReader:
    """Reads each YAML node once, so that an alias becomes a shared subtree."""

    def __init__(self, endorsement: bool, problems: Problems) -> None:
        self.endorsement, self.problems = endorsement, problems
        self.known: dict[int, Node] = {}
        self.heights: dict[Node, int] = {}

    def read(self, value: Any, depth: int = 0) -> Node:
        known = self.known.get(id(value))
        if depth + (self.heights.get(known, 0) if known else 0) > MOST_DEPTH:
            cause = f"the tree is deeper than the limit of {MOST_DEPTH} levels."
            raise refusal(value.place, cause, "Merge levels by multiplying their edges.")
        if len(self.known) > MOST_NODES:
            cause = f"the trees have more than the limit of {MOST_NODES:,} nodes."
            raise refusal(value.place, cause, "Share repeated subtrees with &anchors.")
        if known is None:
            known = self._branch(value, depth) if isinstance(value, Fields) else self._leaf(value)
            self.known[id(value)] = known
        return known

    def _probability(self, key: Any) -> Formula | None:
        return None if key == "else" else collect_formula(key, key.place, self.problems)

    def _branch(self, fields: Fields, depth: int) -> Node:
        if not fields:
            self.problems.add(fields.place, "this node has no edges.", self._leaf_remedy())
            return Leaf((), fields.place)
        children = [(self._probability(key), child) for key, child in fields.items()]
        children += [(Formula(UNREADABLE, "", fields.place), child) for child in fields.duplicates]
        edges = tuple(Edge(weight, self.read(child, depth + 1)) for weight, child in children)
        branch = Branch(edges, fields.place)
        self.heights[branch] = 1 + max(self.heights.get(edge.child, 0) for edge in edges)
        return branch

    def _leaf(self, value: Text | Items) -> Leaf:
        if isinstance(value, Cycle):
            return Leaf((), value.place)
        if isinstance(value, Text) and self.endorsement and (guess := _GUESS.fullmatch(value)):
            return Leaf((), value.place, collect_formula(guess[1], value.place, self.problems))
        labels = list(value) if isinstance(value, Items) else [value]
        if isinstance(value, Items) != self.endorsement or not all(
            isinstance(label, Text) and label for label in labels
        ):
            self.problems.add(value.place, "this leaf has the wrong form.", self._leaf_remedy())
            labels = [label for label in labels if isinstance(label, Text) and label]
        elif len(set(labels)) < len(labels):
            self.problems.add(value.place, "this leaf lists an output twice.", "List each once.")
        return Leaf(tuple(dict.fromkeys(map(str, labels))), value.place)

    def _leaf_remedy(self) -> str:
        if self.endorsement:
            return (
                "Under `tree:`, a leaf lists what is accepted, like [MP, MT], or [] for nothing. "
                "Trees with one category per leaf go under `trees:`."
            )
        return (
            "Under `trees:`, each tree has a name, and a leaf is one category, like hit. "
            "A tree whose leaves are lists goes under `tree:`."
        )
