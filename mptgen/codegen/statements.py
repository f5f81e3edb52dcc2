"""Graph nodes as lines of Python.

No text from a spec is written here but identifiers rebuilt from ASCII letters and digits.
"""

import keyword
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mptgen.codegen.graph import LEAVES, Graph, Node

_LONGEST_INLINE = 60
_SUM, _PRODUCT, _SIGNED, _ATOM = range(4)
_INFIX = {"add": ("+", _SUM), "sub": ("-", _SUM), "mul": ("*", _PRODUCT), "div": ("/", _PRODUCT)}
_CALLS = {
    "exp": "np.exp({})",
    "log": "np.log({})",
    "log1p": "np.log1p({})",
    "expit": "_expit({})",
    "power": "np.power({}, {})",
    "min": "np.minimum({}, {})",
    "max": "np.maximum({}, {})",
    "at_least": "np.where({} >= {}, 1.0, 0.0)",
    "bend": "np.divide(np.abs({0}) < 1e-4, 2.0 * np.abs({0}) + 1e-8)",
}
_RESERVED = re.compile(r"np|theta|z|out|values|first|second|order|wanted|t\d+|not_.*|_.*|[lIO]")


def identifiers(names: Iterable[str]) -> list[str]:
    """A distinct, harmless Python name that resembles each of the user's."""
    chosen: dict[str, None] = {}
    for index, name in enumerate(names):
        identifier = re.sub(r"[^A-Za-z0-9]", "_", name)[:40]
        if not identifier.isidentifier() or keyword.iskeyword(identifier):
            identifier = f"p_{identifier}"
        while identifier in chosen or _RESERVED.fullmatch(identifier):
            identifier = f"p{index}_{identifier}"
        chosen[identifier] = None
    return list(chosen)


@dataclass(frozen=True)
class Assignment:
    target: str
    node: Node
    stage: int = 0
    """Stages run in order, and a function may return between them."""
    guard: int | None = None
    """The output that it belongs to, if it may be skipped when that is not wanted."""


def write_stages(
    graph: Graph, inputs: Sequence[str], source: str, assignments: Sequence[Assignment], stages: int
) -> list[list[str]]:
    """The lines of each stage. A node that is used twice is computed once, under a name."""
    homes = _homes(graph, assignments)
    uses = Counter(operand for node in homes for operand in graph.operands(node))
    uses.update(assignment.node for assignment in assignments)
    blocks: dict[tuple[int, int | None], list[str]] = {}
    texts: dict[Node, tuple[str, int]] = {}
    temporaries = 0
    for node in sorted(homes):
        kind, *operands = graph.operations[node]
        block = blocks.setdefault(homes[node], [])
        if kind in LEAVES:
            texts[node] = (inputs[operands[0]] if kind == "input" else _literal(operands[0])), _ATOM
            if kind == "input":
                block.append(f"{texts[node][0]} = {source}[{operands[0]}]")
            continue
        text, _ = texts[node] = _text(kind, [texts[operand] for operand in operands])
        constant = kind == "neg" and graph.operations[operands[0]][0] == "number"
        if (uses[node] > 1 and not constant) or len(text) > _LONGEST_INLINE:
            if (name := f"not_{text.removeprefix('1.0 - ')}")[4:] not in inputs:
                temporaries += 1
                name = f"t{temporaries}"
            block.append(f"{name} = {text}")
            texts[node] = name, _ATOM
    for assignment in assignments:
        line = f"{assignment.target} = {texts[assignment.node][0]}"
        blocks.setdefault((assignment.stage, assignment.guard), []).append(line)

    lines: list[list[str]] = [[] for _ in range(stages)]
    for stage, guard in sorted(blocks, key=lambda home: -1 if home[1] is None else home[1]):
        if guard is None:
            lines[stage] += blocks[stage, guard]
        elif blocks[stage, guard]:
            lines[stage] += [f"if wanted[{guard}]:", *(f"    {s}" for s in blocks[stage, guard])]
    return lines


def _homes(graph: Graph, assignments: Sequence[Assignment]) -> dict[Node, tuple[int, int | None]]:
    """For each node needed, the first stage that needs it, and its guard if it has just one."""
    homes: dict[Node, tuple[int, int | None]] = {}

    def claim(node: Node, stage: int, guard: int | None) -> None:
        earlier, other = homes.get(node, (stage, guard))
        homes[node] = min(stage, earlier), guard if guard == other else None

    for assignment in assignments:
        claim(assignment.node, assignment.stage, assignment.guard)
    for node in reversed(range(len(graph))):
        if node in homes:
            for operand in graph.operands(node):
                claim(operand, *homes[node])
    return {n: (0, None) if graph.operations[n][0] == "input" else h for n, h in homes.items()}


def _literal(value: float) -> str:
    return "np.inf" if value == float("inf") else repr(value)


def _text(kind: str, operands: list[tuple[str, int]]) -> tuple[str, int]:
    def operand(index: int, at_least: int) -> str:
        text, binding = operands[index]
        return text if binding >= at_least else f"({text})"

    if kind == "neg":
        return f"-{operand(0, _ATOM)}", _SIGNED
    if kind in _INFIX:
        sign, binding = _INFIX[kind]
        return f"{operand(0, binding)} {sign} {operand(1, binding + 1)}", binding
    return _CALLS[kind].format(*(text for text, _ in operands)), _ATOM
