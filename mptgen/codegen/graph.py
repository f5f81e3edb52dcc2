"""Arithmetic as a graph in which every distinct operation stands once.

Values and derivatives are built in the same graph, so they share all common subexpressions, and
the cost of differentiating follows the graph's size, however long an expression is written out.
"""

from collections.abc import Iterable
from typing import Any

Node = int
"""An index into the graph. A node's operands always have smaller indices."""

LEAVES = ("number", "input")


class Graph:
    def __init__(self) -> None:
        self.operations: list[tuple[Any, ...]] = []
        self._index: dict[tuple[Any, ...], Node] = {}
        self.zero, self.one = self.number(0.0), self.number(1.0)

    def __len__(self) -> int:
        return len(self.operations)

    def node(self, *operation: Any) -> Node:
        found = self._index.setdefault(operation, len(self.operations))
        if found == len(self.operations):
            self.operations.append(operation)
        return found

    def operands(self, node: Node) -> tuple[Node, ...]:
        operation = self.operations[node]
        return () if operation[0] in LEAVES else operation[1:]

    def below(self, roots: Iterable[Node]) -> set[Node]:
        """The roots and everything that they are computed from."""
        seen = set(roots)
        stack = list(seen)
        while stack:
            for operand in self.operands(stack.pop()):
                if operand not in seen:
                    seen.add(operand)
                    stack.append(operand)
        return seen

    # Signs are moved outwards, so that a term and its negative are computed once.

    def number(self, value: float) -> Node:
        return self.node("neg", self.number(-value)) if value < 0 else self.node("number", value)

    def neg(self, a: Node) -> Node:
        if self.operations[a][0] == "neg":
            return self.operations[a][1]
        return a if a == self.zero else self.node("neg", a)

    def add(self, a: Node, b: Node) -> Node:
        if self.zero in (a, b):
            return b if a == self.zero else a
        (a, minus_a), (b, minus_b) = self._unsigned(a), self._unsigned(b)
        if minus_a != minus_b:
            return self._difference(b, a) if minus_a else self._difference(a, b)
        total = self.node("add", min(a, b), max(a, b))
        return self.neg(total) if minus_a else total

    def sub(self, a: Node, b: Node) -> Node:
        return self.add(a, self.neg(b))

    def mul(self, a: Node, b: Node) -> Node:
        if self.zero in (a, b):
            return self.zero
        (a, minus_a), (b, minus_b) = self._unsigned(a), self._unsigned(b)
        a, b = min(a, b), max(a, b)
        product = b if a == self.one else self.node("mul", a, b)
        return self.neg(product) if minus_a != minus_b else product

    def div(self, a: Node, b: Node) -> Node:
        (a, minus_a), (b, minus_b) = self._unsigned(a), self._unsigned(b)
        quotient = a if a == self.zero or b == self.one else self.node("div", a, b)
        return self.neg(quotient) if minus_a != minus_b else quotient

    def power(self, base: Node, exponent: Node) -> Node:
        kind, *values = self.operations[exponent]
        if kind == "number" and values[0] in (0, 1, 2):
            return [self.one, base, self.mul(base, base)][int(values[0])]
        return self.node("power", base, exponent)

    def _unsigned(self, node: Node) -> tuple[Node, bool]:
        operation = self.operations[node]
        return (operation[1], True) if operation[0] == "neg" else (node, False)

    def _difference(self, a: Node, b: Node) -> Node:
        left, right = self.operations[a], self.operations[b]
        if left[0] == right[0] == "number":
            return self.number(left[1] - right[1])
        if a == self.one and right[0] == "expit":
            # Exact where 1 - expit(x) would round to 0.
            return self.node("expit", self.neg(right[1]))
        if right[:2] == ("sub", a):
            return right[2]
        if (mirrored := self._index.get(("sub", b, a))) is not None or b == self.one:
            return self.neg(self._difference(b, a) if mirrored is None else mirrored)
        return self.zero if a == b else self.node("sub", a, b)

    def gradient(self, root: Node) -> dict[int, Node]:
        """The derivative by each input that `root` depends on, in reverse mode."""
        adjoints, found = {root: self.one}, {}
        for node in sorted(self.below([root]), reverse=True):
            adjoint = adjoints.get(node, self.zero)
            if adjoint == self.zero:
                continue
            if self.operations[node][0] == "input":
                found[self.operations[node][1]] = adjoint
            for operand, share in zip(
                self.operands(node), self._chain(node, adjoint), strict=False
            ):
                adjoints[operand] = self.add(adjoints.get(operand, self.zero), share)
        return dict(sorted(found.items()))

    def _chain(self, node: Node, adjoint: Node) -> list[Node]:
        """`adjoint` times the node's derivative by each operand; none where that is 0."""
        kind = self.operations[node][0]
        if kind in (*LEAVES, "bend"):
            return []
        a, b = self.operations[node][1], self.operations[node][-1]
        match kind:
            case "add" | "sub":
                return [adjoint, adjoint if kind == "add" else self.neg(adjoint)]
            case "neg":
                return [self.neg(adjoint)]
            case "mul":
                return [self.mul(adjoint, b), self.mul(adjoint, a)]
            case "div":
                share = self.div(adjoint, b)
                return [share, self.neg(self.mul(share, node))]
            case "log":
                return [self.div(adjoint, a)]
            case "log1p":
                return [self.div(adjoint, self.add(self.one, a))]
            case "exp":
                slopes = [node]
            case "expit":
                slopes = [self.mul(node, self.sub(self.one, node))]
            case "power":
                lowered = self.power(a, self.sub(b, self.one))
                slopes = [self.mul(b, lowered), self.mul(node, self.node("log", a))]
            case "at_least":
                # In truth 0, or infinite at the kink. Spread out, it lets steps follow a kink.
                bend = self.node("bend", self.sub(a, b))
                slopes = [bend, self.neg(bend)]
            case _:
                first = self.node("at_least", *((a, b) if kind == "max" else (b, a)))
                slopes = [first, self.sub(self.one, first)]
        return [self.mul(adjoint, slope) for slope in slopes]
