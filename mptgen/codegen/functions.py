"""The bodies of a generated module's functions."""

from collections.abc import Sequence
from dataclasses import dataclass

from sympy import Expr

from mptgen.codegen.graph import Graph, Node
from mptgen.codegen.lowering import Lowering
from mptgen.codegen.rescaling import Rescaling
from mptgen.codegen.statements import Assignment, identifiers, write_stages
from mptgen.symbolic.limits import singular_coordinates, without_cancellation
from mptgen.symbolic.model import Model
from mptgen.symbolic.sizes import coordinate_sizes, nearest_to_zero

MOST_SECOND_ORDER_WORK = 600_000
"""Past this many visits of nodes, a module has no second derivatives."""


@dataclass(frozen=True)
class Expansion:
    """Lines that compute values, first and second derivatives, and which of those are not 0."""

    stages: list[list[str]]
    rows: int
    first: list[tuple[int, int]]
    second: list[tuple[int, int, int]] | None


class Functions:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._singular = singular_coordinates(model)
        self.sizes = coordinate_sizes(model, self._singular)
        self._rescalings = {
            c.symbol: Rescaling(
                c,
                c.symbol in self._singular,
                self.sizes.get(c.symbol, 1.0),
                nearest_to_zero(model, c),
            )
            for c in model.chart.coordinates
        }
        self.scales = [rescaling.scale for rescaling in self._rescalings.values()]

    def predict(self) -> list[str]:
        return self._of_parameters(list(self._model.outputs.values()))

    def jacobian(self) -> list[str]:
        """A mostly full one has its zeros written out, which spares filling it twice."""
        graph, lower = self._parameter_graph()
        gradients = [graph.gradient(lower(output)) for output in self._model.outputs.values()]
        rows, columns = len(gradients), len(self._model.parameters)
        full = 2 * sum(map(len, gradients)) >= rows * columns
        assignments = [
            Assignment(f"out[{row}, {column}]", gradient.get(column, graph.zero))
            for row, gradient in enumerate(gradients)
            for column in (range(columns) if full else gradient)
        ]
        start = f"out = np.{'empty' if full else 'zeros'}(({rows}, {columns}, *theta.shape[1:]))"
        return [start, *self._parameter_lines(graph, assignments)]

    def slack(self) -> list[str]:
        return self._of_parameters(self._model.constraints)

    def locate(self) -> list[str]:
        return self._of_parameters([rescaling.inverse() for rescaling in self._rescalings.values()])

    def outputs(self) -> Expansion:
        outputs = without_cancellation(self._model, self._singular)
        return self._expansion(list(outputs.values()), guarded=self._model.kind == "ratings")

    def quantities(self) -> Expansion:
        return self._expansion([*self._model.parameters, *self._model.derived.values()], True)

    def _parameter_graph(self) -> tuple[Graph, Lowering]:
        graph = Graph()
        inputs = {s: graph.node("input", i) for i, s in enumerate(self._model.parameters)}
        return graph, Lowering(graph, inputs, self._model.steps)

    def _of_parameters(self, expressions: Sequence[Expr]) -> list[str]:
        graph, lower = self._parameter_graph()
        assignments = [Assignment(f"out[{row}]", lower(e)) for row, e in enumerate(expressions)]
        return self._parameter_lines(graph, assignments)

    def _parameter_lines(self, graph: Graph, assignments: list[Assignment]) -> list[str]:
        names = identifiers(symbol.name for symbol in self._model.parameters)
        return write_stages(graph, names, "theta", assignments, 1)[0]

    def _expansion(self, expressions: list[Expr], guarded: bool) -> Expansion:
        graph, chart = Graph(), self._model.chart
        inputs = {c.symbol: graph.node("input", i) for i, c in enumerate(chart.coordinates)}
        inputs = {
            symbol: self._rescalings[symbol].forward(graph, z) for symbol, z in inputs.items()
        }
        lower = Lowering(graph, inputs, (*chart.steps, *self._model.steps))
        values = {(row,): lower(expression) for row, expression in enumerate(expressions)}
        first = {
            (row, i): derivative
            for (row,), value in values.items()
            for i, derivative in graph.gradient(value).items()
        }
        second = _second_derivatives(graph, first)
        assignments = [
            Assignment(f"{array}[{index}]", node, stage, key[0] if guarded else None)
            for stage, (array, nodes) in enumerate(
                [("values", values), ("first", first), ("second", second or {})]
            )
            for index, (key, node) in enumerate(nodes.items())  # type: ignore[attr-defined]
        ]
        # A coordinate that is a parameter as it stands takes the parameter's name.
        plain = {symbol for symbol, rescaling in self._rescalings.items() if rescaling.plain}
        same = {step: symbol.name for symbol, step in chart.steps if step in plain}
        names = identifiers(same.get(c.symbol, f"z{i}") for i, c in enumerate(chart.coordinates))
        stages = write_stages(graph, names, "z", assignments, 3)
        return Expansion(stages, len(values), list(first), None if second is None else list(second))


def _second_derivatives(
    graph: Graph, first: dict[tuple[int, int], Node]
) -> dict[tuple[int, int, int], Node] | None:
    second: dict[tuple[int, int, int], Node] = {}
    work = 0
    for derivative in first.values():
        if (work := work + len(graph.below([derivative]))) > MOST_SECOND_ORDER_WORK:
            return None
    for (row, i), derivative in first.items():
        second |= {(row, i, j): node for j, node in graph.gradient(derivative).items() if j >= i}
    return second
