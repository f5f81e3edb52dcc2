"""A mapping gives one model's parameters (the target's) in terms of another's (the source's)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import sympy
from sympy import Expr, Symbol

from mptgen.errors import Place, Problems, suggest
from mptgen.spec.restrictions import collect_restrictions
from mptgen.symbolic.algebra import Verdict, is_zero
from mptgen.symbolic.identities import Identity, compare
from mptgen.symbolic.model import Model, Steps
from mptgen.symbolic.numeric import symbols_of
from mptgen.symbolic.region import definitions, round_points, slacks, spread_points
from mptgen.symbolic.relations.signs import never_negative
from mptgen.symbolic.terms import translate

Values = Mapping[Symbol, Expr]
_ROUNDING = 1e-9


@dataclass(frozen=True)
class RangeCheck:
    """Whether all that the source allows is mapped to values that the target allows."""

    verdict: Verdict
    broken: Expr | None = None
    """In the target's parameters: what must be at least 0, and is not at `parameters`."""
    parameters: Mapping[str, float] | None = None


def read_mapping(
    lines: Sequence[tuple[str, Place]], target: Model, source: Model
) -> dict[Symbol, Expr]:
    """A user's `name = expression` lines. A name left out stands for the source's own."""
    problems = Problems()
    known = {**source.substitutions, **{Symbol(n): e for n, e in source.derived.items()}}
    names = [symbol.name for symbol in (*source.parameters, *known)]
    propositions = list(source.spec.worlds[0].truth) if source.spec.worlds else []
    values: dict[Symbol, Expr] = {}
    for line in collect_restrictions(lines, problems):
        left, right = line.sides[0], line.sides[-1]
        strays = [(name, names) for name in right.names() if name not in names]
        strays += [(n, propositions) for n in right.propositions() if n not in propositions]
        if line.relations != ("=",) or not isinstance(left.term, str):
            remedy = f"Write it like a = b*c, with one parameter of {target.name} on the left."
            problems.add(line.place, f"{line.text!r} does not give one parameter.", remedy)
        elif Symbol(left.term) not in target.parameters:
            hint = f"The left sides belong to the first model, {target.name}."
            remedy = suggest(left.term, map(str, target.parameters), hint)
            problems.add(line.place, f"{left.term!r} is not a parameter of {target.name}.", remedy)
        elif Symbol(left.term) in values:
            problems.add(line.place, f"{left.term!r} is given twice.", "Remove one of them.")
        elif not strays:
            values[Symbol(left.term)] = translate(right, known, source.spec.worlds)
        for name, choices in strays:
            problems.add(
                line.place, f"{name!r} is unknown in {source.name}.", suggest(name, choices)
            )
    problems.raise_if_any()
    for symbol in target.parameters:
        if symbol in values or symbol in target.closure:
            continue
        if symbol.name not in names:
            cause = f"the mapping does not give {symbol}, and {source.name} has no {symbol}."
            problems.add(Place(lines[0][1].file), cause, f"Add {symbol} = ...")
        values[symbol] = known.get(symbol, symbol)
    problems.raise_if_any()
    values = {s: implied.xreplace(values) for s, implied in target.closure.items()} | values
    return {symbol: values[symbol] for symbol in target.parameters}


def mapped_outputs(
    values: Values, target: Model, source: Model, outputs: Iterable[str]
) -> tuple[dict[str, Expr], Steps]:
    """The target's outputs in the source's parameters, and the further steps that they name."""
    renamed, steps = dict(values), []
    existing = {definition: symbol for symbol, definition in source.steps}
    for symbol, definition in target.steps:
        definition = definition.xreplace(renamed)
        renamed[symbol] = existing.get(definition, Symbol(f"{symbol}'"))
        if definition not in existing:
            steps.append((renamed[symbol], definition))
    return {name: target.outputs[name].xreplace(renamed) for name in outputs}, tuple(steps)


def check_outputs(
    values: Values, target: Model, source: Model, outputs: Iterable[str]
) -> Iterator[tuple[str, Identity]]:
    """Each output of the mapped target, on the left, against the source's, on the right."""
    mapped, steps = mapped_outputs(values, target, source, outputs)
    for name, expression in mapped.items():
        yield name, compare(expression, source.outputs[name], source, steps)


def check_range(values: Values, target: Model, source: Model) -> RangeCheck:
    demands = slacks(target)
    for symbol, implied in target.closure.items():
        demands += [symbol - implied, implied - symbol]
    mapped = [demand.xreplace(values) for demand in demands]
    for points in (round_points(source), spread_points(source)):
        room = points.evaluate(*mapped)
        undefined = ~np.isfinite(room).any(axis=1, keepdims=True)
        room = np.where(undefined, -np.inf, np.nan_to_num(room, posinf=0, neginf=0))
        if room.size and room.min() < -_ROUNDING:
            demand, index = np.unravel_index(room.argmin(), room.shape)
            if not points.exactly(mapped[demand], int(index)).is_nonnegative:
                return RangeCheck("false", demands[demand], points.parameters(int(index)))
    own = set(slacks(source))
    mapped += [part for value in values.values() for part in _must_be_positive(value)]
    proved = all(slack in own or never_negative(slack, source) for slack in mapped)
    return RangeCheck("proved" if proved else "numerical")


def on_boundary(values: Values, target: Model, source: Model) -> bool:
    """Whether the mapping holds the target at an edge of its region, as e = 0 does."""
    return any(is_zero(slack.xreplace(values), definitions(source)) for slack in slacks(target))


def keeps_sharing(values: Values, target: Model, source: Model) -> bool:
    """Whether each parameter that the target shares or fixes is mapped from ones shared as well."""
    for symbol, parameter in target.parameters.items():
        used = [source.parameters[s] for s in symbols_of(values[symbol])]
        if parameter.fixed and not (values[symbol].is_Symbol and used[0].fixed == parameter.fixed):
            return False
        if parameter.per is not None and any(
            other.per is None or set(other.per) - set(parameter.per) for other in used
        ):
            return False
    return True


def _must_be_positive(value: Expr) -> Iterator[Expr]:
    """The arguments of its logarithms and roots."""
    if value.func is sympy.log or (value.is_Pow and not value.exp.is_Integer):
        yield value.args[0]
    for argument in value.args:
        yield from _must_be_positive(argument)
