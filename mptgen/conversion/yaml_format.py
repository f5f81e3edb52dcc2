"""A model of any format as one YAML file that extends nothing."""

import io
import sys
from collections import Counter
from collections.abc import Mapping
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from mptgen.conversion.nesting import nested
from mptgen.spec.expressions import Formula
from mptgen.spec.records import Leaf, Node, Parameter, Spec


def as_yaml(spec: Spec) -> str:
    writer = _TreeWriter(endorsement=spec.tree is not None)
    details = {parameter.name: _details(parameter) for parameter in spec.parameters}
    labels = [label for own in spec.categories().values() for label in own]
    document = {
        "title": spec.title,
        "source": spec.source,
        "parameters": details if any(details.values()) else _in_line(list(details)),
        "outputs": _in_line(list(dict.fromkeys(labels or spec.outputs))),
        "pairing": "" if spec.named else "position",
        "tree": spec.tree and writer.write(spec.tree),
        "trees": {name: writer.write(nested(root)) for name, root in spec.trees.items()},
        "worlds": [
            _in_line({**{k: int(v) for k, v in w.truth.items()}, "prob": w.probability.text})
            for w in spec.worlds
        ],
        "predict": _texts(spec.predict),
        "restrict": [restriction.text for restriction in spec.restrictions],
        "derived": _texts(spec.derived),
        "expect": _texts(spec.expect),
    }
    dumper, text = YAML(pure=True), io.StringIO()
    dumper.width = sys.maxsize
    dumper.indent(sequence=4, offset=2)
    dumper.dump({key: value for key, value in document.items() if value}, text)
    return text.getvalue()


class _TreeWriter:
    """A shared subtree becomes one object, which is written with an anchor."""

    def __init__(self, endorsement: bool) -> None:
        self._endorsement = endorsement
        self._written: dict[Node, Any] = {}

    def write(self, node: Node) -> Any:
        if isinstance(node, Leaf):
            if node.guess:
                return f"guess({node.guess.text})"
            return _in_line(list(node.labels)) if self._endorsement else node.labels[0]
        if node not in self._written:
            seen, edges = Counter({"else": 1}), {}
            for edge in node.edges:
                key = _distinct(edge.probability.text, seen) if edge.probability else "else"
                edges[key] = self.write(edge.child)
            last = len(edges) == 2 and all(isinstance(edge.child, Leaf) for edge in node.edges)
            self._written[node] = _in_line(edges) if last else edges
        return self._written[node]


def _distinct(text: str, seen: Counter[str]) -> str:
    """Edges of equal probability need different keys."""
    key = text
    while seen[key]:
        seen[text] += 1
        key = f"({text})" if seen[text] == 2 else f"({text})*{seen[text]}/{seen[text]}"
    seen[key] += 1
    return key


def _details(parameter: Parameter) -> Any:
    entry: dict[str, Any] = {"doc": parameter.doc, "latex": parameter.latex}
    entry = {key: value for key, value in entry.items() if value}
    if parameter.range:
        ends = zip(parameter.range, ("-inf", "inf"), strict=True)
        entry["range"] = [end.text if end else unbounded for end, unbounded in ends]
    if parameter.per is not None:
        entry["per"] = list(parameter.per)
    if parameter.fixed:
        entry["fixed"] = {"value": parameter.fixed.value, "when": dict(parameter.fixed.when)}
    return parameter.doc if entry.keys() == {"doc"} else _in_line(entry)


def _texts(formulas: Mapping[str, Formula]) -> dict[str, str]:
    return {name: formula.text for name, formula in formulas.items()}


def _in_line(value: list[Any] | dict[str, Any]) -> Any:
    collection = CommentedMap(value) if isinstance(value, dict) else CommentedSeq(value)
    collection.fa.set_flow_style()
    return collection
