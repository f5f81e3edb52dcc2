"""Checks that `per` and `fixed` can be honoured together with the model's constraints."""

from sympy import Symbol

from mptgen.errors import Problems
from mptgen.symbolic.model import Coordinate, Model


def coordinates_behind(model: Model) -> dict[Symbol, list[Coordinate]]:
    """For each parameter, the coordinates that its value depends on."""
    behind = {c.symbol: {index} for index, c in enumerate(model.chart.coordinates)}
    for symbol, expression in model.chart.steps:
        behind[symbol] = set().union(*(behind[used] for used in expression.free_symbols))
    return {s: [model.chart.coordinates[i] for i in sorted(behind[s])] for s in model.parameters}


def check_sharing(model: Model, problems: Problems) -> None:
    for symbol, coordinates in coordinates_behind(model).items():
        parameter = model.parameters[symbol]
        for owner in dict.fromkeys(model.parameters[c.owner].name for c in coordinates):
            other = model.parameters[Symbol(owner)]
            if parameter.per is not None and (
                other.per is None or set(other.per) - set(parameter.per)
            ):
                cause = f"{symbol} is shared more widely than {owner}, which confines it."
                problems.add(parameter.place, cause, "Give both the same `per:`.")
        if not parameter.fixed:
            continue
        low, high = model.ranges[symbol]
        if [c.inverse.free_symbols for c in coordinates] != [{symbol}]:
            cause = f"{symbol} is confined by other parameters, so it cannot have `fixed:`."
            problems.add(parameter.place, cause, "Remove `fixed:` or the constraint.")
        elif not low <= parameter.fixed.value <= high:
            cause = f"{symbol} is fixed at {parameter.fixed.value}, outside its range."
            problems.add(parameter.place, cause, f"Use a value from {low} to {high}.")
        if parameter.per is not None and set(parameter.fixed.when) - set(parameter.per):
            cause = f"{symbol} is fixed by a column that its `per:` does not list."
            problems.add(parameter.place, cause, "Add that column to `per:`.")
