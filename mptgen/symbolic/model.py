"""The one intermediate form that trees, world tables and plain equations all become."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from sympy import Expr, Symbol

from mptgen.spec.records import Parameter, Spec

Steps = tuple[tuple[Symbol, Expr], ...]
"""Definitions in order: each may use the ones before it."""

Extent = Literal["unit", "half", "real"]
"""A coordinate's range: [0, 1], [0, inf) or the whole line."""


@dataclass(frozen=True)
class Coordinate:
    symbol: Symbol
    extent: Extent
    inverse: Expr
    """Its value, given the parameters."""
    owner: Symbol
    """The parameter whose `per` and `fixed` it follows."""


@dataclass(frozen=True)
class Chart:
    """A map from a box onto exactly the parameter values that the model allows."""

    coordinates: tuple[Coordinate, ...]
    steps: Steps
    """Each parameter, given the coordinates and the parameters before it."""


@dataclass(frozen=True)
class Model:
    spec: Spec
    parameters: Mapping[Symbol, Parameter]
    """Those that the restrictions leave, in declared order. A symbol's name is the user's."""
    ranges: Mapping[Symbol, tuple[Expr, Expr]]
    """Each parameter's declared range as far as it is constant; an end may be infinite."""
    substitutions: Mapping[Symbol, Expr]
    """What the restrictions put in place of the other declared parameters."""
    closure: Mapping[Symbol, Expr]
    """On a simplex, one parameter as the others imply it."""
    constraints: tuple[Expr, ...]
    """What must be at least 0, beyond `ranges`. The chart sees to it."""
    chart: Chart
    steps: Steps
    """Named parts of outputs that would be too long written out. Usually there are none."""
    outputs: Mapping[str, Expr]
    trees: Mapping[str, tuple[str, ...]]
    """For counts, the outputs that sum to 1. Empty for ratings."""
    derived: Mapping[str, Expr]

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def kind(self) -> Literal["ratings", "counts"]:
        return "counts" if self.trees else "ratings"

    @property
    def free_parameters(self) -> int:
        return len(self.chart.coordinates)
