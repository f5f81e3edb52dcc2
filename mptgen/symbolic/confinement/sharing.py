"""Honours `per` and `fixed` together with the model's equalities and constraints."""

from collections.abc import Mapping
from dataclasses import replace

import sympy
from sympy import Expr, Symbol

from mptgen.errors import Problems
from mptgen.spec.records import Parameter, Spec
from mptgen.symbolic.model import Chart, Coordinate
from mptgen.symbolic.numeric import Evaluator, symbols_of


def remaining_parameters(
    spec: Spec, values: Mapping[Symbol, Expr], problems: Problems
) -> dict[Symbol, Parameter]:
    """Those that the equalities leave. In `a = b`, what was declared of a now holds for b."""
    declared = {Symbol(parameter.name): parameter for parameter in spec.parameters}
    left = {symbol: parameter for symbol, parameter in declared.items() if symbol not in values}
    for symbol, value in values.items():
        if value.is_Symbol:
            gone, kept = declared[symbol], left[value]
            per = gone.per if _within(gone, kept) and not _within(kept, gone) else kept.per
            left[value] = replace(kept, per=per, fixed=kept.fixed or gone.fixed)
    for symbol, value in values.items():
        gone, sources = declared[symbol], [left[source] for source in symbols_of(value)]
        for source in [source for source in sources if not _within(source, gone)]:
            cause = f"{symbol} is made equal to {value}, but {source.name} is shared differently."
            problems.add(gone.place, cause, "Give both the same `per:`.")
        if gone.fixed and not _stays_fixed(gone, value, sources):
            cause = f"{symbol} is made equal to {value}, which undoes its `fixed:`."
            remedy = "Fix both sides alike, or restrict a model without this `fixed:`."
            problems.add(gone.place, cause, remedy)
    return left


def sharing_faults(parameters: Mapping[Symbol, Parameter], chart: Chart) -> Problems:
    """Where the chart would make a shared or fixed parameter vary."""
    problems = Problems()
    for symbol, coordinates in _behind(chart).items():
        parameter = parameters[symbol]
        for owner in dict.fromkeys(coordinate.owner for coordinate in coordinates):
            if not _within(parameters[owner], parameter):
                cause = f"{symbol} is confined by {owner}, which is shared differently."
                problems.add(parameter.place, cause, "Give both the same `per:`.")
        if not parameter.fixed:
            continue
        if [c.inverse.free_symbols for c in coordinates] != [{symbol}]:
            cause = f"{symbol} is confined by other parameters, so it cannot have `fixed:`."
            problems.add(parameter.place, cause, "Remove `fixed:` or the constraint.")
        elif not _reaches(coordinates[0], {symbol: parameter.fixed.value}):
            cause = f"{symbol} is fixed at {parameter.fixed.value:g}, outside its allowed range."
            problems.add(parameter.place, cause, "Change the value, the range or the restriction.")
        if parameter.per is not None and set(parameter.fixed.when) - set(parameter.per):
            cause = f"{symbol} is fixed by a column that its `per:` does not list."
            problems.add(parameter.place, cause, "Add that column to `per:`.")
    return problems


def _within(one: Parameter, other: Parameter) -> bool:
    """Whether `one` is the same in all the tasks in which `other` is."""
    return other.per is None or (one.per is not None and set(one.per) <= set(other.per))


def _stays_fixed(gone: Parameter, value: Expr, sources: list[Parameter]) -> bool:
    assert gone.fixed
    alike = {
        Symbol(source.name): sympy.Rational(str(source.fixed.value))
        for source in sources
        if source.fixed and source.fixed.when == gone.fixed.when
    }
    return bool(value.xreplace(alike) == sympy.Rational(str(gone.fixed.value)))


def _reaches(coordinate: Coordinate, point: Mapping[Symbol, float]) -> bool:
    at = round(float(Evaluator(point)(coordinate.inverse)), 12)
    return {"unit": 0 <= at <= 1, "half": at >= 0, "real": True}[coordinate.extent]


def _behind(chart: Chart) -> dict[Symbol, list[Coordinate]]:
    behind = {c.symbol: {index} for index, c in enumerate(chart.coordinates)}
    for symbol, expression in chart.steps:
        behind[symbol] = set().union(*(behind[used] for used in expression.free_symbols))
    return {s: [chart.coordinates[i] for i in sorted(behind[s])] for s, _ in chart.steps}
