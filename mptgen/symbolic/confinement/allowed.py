"""The parameter values that a model allows: which constraints bind, and the chart onto them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import sympy
from sympy import Expr, Symbol

from mptgen.errors import InputError, Problems
from mptgen.spec.records import Parameter, Spec
from mptgen.symbolic.confinement import constraints
from mptgen.symbolic.confinement.chart import build_chart
from mptgen.symbolic.confinement.elimination import Eliminator
from mptgen.symbolic.confinement.extremes import Extremes, Ranges, is_linear
from mptgen.symbolic.confinement.sharing import sharing_faults
from mptgen.symbolic.model import Chart
from mptgen.symbolic.restrictions import Constraint, orders
from mptgen.symbolic.terms import EdgeWeights, size


@dataclass(frozen=True)
class Region:
    ranges: Ranges
    constraints: tuple[Expr, ...]
    chart: Chart
    closure: Mapping[Symbol, Expr]


def allowed_region(
    spec: Spec,
    parameters: Mapping[Symbol, Parameter],
    values: Mapping[Symbol, Expr],
    weights: EdgeWeights,
    problems: Problems,
) -> Region:
    """Constraints on an unknown name are passed over, so that the others' faults are reported."""
    ranges, implied = constraints.declared_ranges(spec, values, problems)
    eliminator = Eliminator(parameters, ranges)

    def known(constraint: Constraint) -> bool:
        return bool(constraint.expression.free_symbols <= ranges.keys())

    def sound(found: list[Constraint], report: bool = True) -> list[Constraint]:
        faults = {constraint: eliminator.fault(constraint) for constraint in filter(known, found)}
        problems.extend(fault for fault in faults.values() if fault and report)
        return [constraint for constraint, fault in faults.items() if not fault]

    before = len(problems)
    implied = sound(implied)
    # A parameter that is set outside its range makes edges negative too: once is enough.
    edges = [
        _doubtful_factors(c, eliminator.box)
        for c in constraints.probabilities(spec, values, weights)
        if known(c)
    ]
    implied += sound(edges, report=len(problems) == before)
    stated = sound(orders(spec, values))
    equation = constraints.simplex_equation(spec, values)
    equation = equation if equation and known(equation) else None
    region = _region(eliminator, stated, implied, equation)
    if not problems and (limits := constraints.prediction_limits(spec, values, eliminator.box)):
        limits = [_doubtful_factors(limit, eliminator.box) for limit in limits]
        with suppress(InputError):  # An equation that no range can confine is fitted as written.
            confined = _region(eliminator, stated, implied + limits, equation)
            if not sharing_faults(parameters, confined.chart):
                region = confined
    problems.extend(sharing_faults(parameters, region.chart))
    return region


def _region(
    eliminator: Eliminator,
    stated: Sequence[Constraint],
    implied: Sequence[Constraint],
    equation: Constraint | None,
) -> Region:
    """An implied constraint that is not linear is taken up only while the chart breaks it.

    Most follow from simpler ones, as 4*a*(1 - 2*a) >= 0 does from 2*a <= 1.
    """
    waiting = sorted(
        (c for c in implied if not is_linear(c.expression)), key=lambda c: size(c.expression)
    )
    active = [*(c for c in implied if is_linear(c.expression)), *stated]
    while True:
        active = eliminator.binding(active)
        chart, closure = build_chart(eliminator, active, equation)
        inside, touched, broken = Extremes.within(chart), set[Symbol](), []
        for constraint in waiting:
            symbols = constraint.expression.free_symbols
            if touched.isdisjoint(symbols) and inside.can_be_negative(constraint.expression):
                broken.append(constraint)
                touched |= symbols
        if not broken:
            return Region(eliminator.ranges, tuple(c.expression for c in active), chart, closure)
        active, waiting = active + broken, [c for c in waiting if c not in broken]


def _doubtful_factors(constraint: Constraint, box: Extremes) -> Constraint:
    """The constraint without the factors that are never negative."""
    factors = sympy.Mul.make_args(constraint.expression)
    return constraint.on(sympy.Mul(*filter(box.can_be_negative, factors)))
