"""The solver's coordinates, which are the chart's on scales that suit the search."""

from dataclasses import dataclass
from math import asinh, log

import sympy
from sympy import Expr

from mptgen.codegen.graph import Graph, Node
from mptgen.symbolic.model import Coordinate

_LOGARITHMIC = {"unit": "log-odds", "half": "log"}


@dataclass(frozen=True)
class Rescaling:
    coordinate: Coordinate
    singular: bool
    size: float
    zero: float
    """For a bounded coordinate, where its parameter is nearest to 0."""

    @property
    def scale(self) -> str:
        extent = self.coordinate.extent
        return _LOGARITHMIC[extent] if self.singular else extent

    @property
    def plain(self) -> bool:
        return self.size == 1 and not self.singular

    def forward(self, graph: Graph, z: Node) -> Node:
        """The chart's coordinate, given the solver's."""
        if self.plain:
            return z
        if self.scale == "unit":
            start, span = self._hyperbolic()
            angle = graph.add(graph.mul(z, graph.number(span)), graph.number(start))
            twice_sinh = graph.sub(graph.node("exp", angle), graph.node("exp", graph.neg(angle)))
            offset = graph.mul(twice_sinh, graph.number(self.size / 2))
            return graph.add(offset, graph.number(self.zero))
        if self.scale in ("half", "real"):
            return graph.mul(z, graph.number(self.size))
        shifted = graph.add(z, graph.number(log(self._factor())))
        return graph.node("exp" if self.scale == "log" else "expit", shifted)

    def inverse(self) -> Expr:
        """The solver's coordinate, given the parameters."""
        value = self.coordinate.inverse
        if self.plain:
            return value
        if self.scale == "unit":
            start, span = self._hyperbolic()
            return (_asinh((value - self.zero) / self.size) - start) / span
        if self.scale == "log-odds":
            part, whole = sympy.fraction(value)
            value = part / (whole - part)
        value /= sympy.Rational(self._factor())
        return sympy.log(value) if self.scale.startswith("log") else value

    def _factor(self) -> float:
        """The value, or its odds, at the solver's middle."""
        if self.coordinate.extent != "unit":
            return self.size
        return {0.0: self.size, 1.0: 1 / self.size}.get(self.zero, 1.0)

    def _hyperbolic(self) -> tuple[float, float]:
        """The first angle and the span of a sinh, which spreads out a range around its zero."""
        start, stop = (asinh((end - self.zero) / self.size) for end in (0, 1))
        # Rounded inwards, so that neither the platform nor rounding takes it out of the range.
        return min(round(start + 1e-11, 11), 0), round(stop - start - 3e-11, 11)


def _asinh(x: Expr) -> Expr:
    """Each side has its own term, since x + √(x² + 1) cancels below 0."""
    up, down = (sympy.Max(side, 0, evaluate=False) for side in (x, -x))
    return sympy.log(up + sympy.sqrt(up**2 + 1)) - sympy.log(down + sympy.sqrt(down**2 + 1))
