"""Looks for a mapping under which the target makes every prediction of the source.

Guesses are cheap and may be wrong. Only one whose equations and range are both proved is returned.
"""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
import sympy
from sympy import Expr, Symbol

from mptgen.labels import Floats
from mptgen.symbolic.algebra import OverBudget, is_zero, lowest_terms
from mptgen.symbolic.model import Model
from mptgen.symbolic.numeric import UNDEFINED, Evaluator
from mptgen.symbolic.region import definitions, round_points
from mptgen.symbolic.relations.mappings import Values, check_range, mapped_outputs
from mptgen.symbolic.terms import size

_MOST_COMPLETIONS = 64
_MOST_UNKNOWNS = 40
_MOST_TRIED_PER_STEP = 12
_LONGEST_SOLVED = 150


def find_mapping(target: Model, source: Model, outputs: Sequence[str]) -> Values | None:
    same = {
        symbol: source.substitutions.get(symbol, symbol)
        for symbol in target.parameters
        if symbol in source.parameters or symbol in source.substitutions
    }

    def guesses() -> Iterator[Values]:
        yield from _completions(same, target, source)
        yield from _renamings(target, source, outputs)
        for start in [same, {}] if same else [same]:
            yield from solutions(start, target, source, outputs)

    return next((g for g in guesses() if is_proved(g, target, source, outputs)), None)


def is_proved(values: Values, target: Model, source: Model, outputs: Sequence[str]) -> bool:
    mapped, steps = mapped_outputs(values, target, source, outputs)
    if any(expression.has(*UNDEFINED) for expression in (*values.values(), *mapped.values())):
        return False
    gaps = [mapped[name] - source.outputs[name] for name in outputs]
    sampled = round_points(source, 8).evaluate(*gaps, steps=steps)
    return (
        bool(np.all(np.abs(sampled) < 1e-8))
        and check_range(values, target, source).verdict == "proved"
        and all(is_zero(gap, definitions(source) + steps) for gap in gaps)
    )


def solutions(
    start: Values, target: Model, source: Model, outputs: Sequence[str]
) -> Iterator[Values]:
    """Completes `start` by solving one equation at a time for an unknown that is linear in it."""
    unknowns = {s: Symbol(f"unknown {s}") for s in target.parameters if s not in start}
    if target.steps or source.steps or not 0 < len(unknowns) <= _MOST_UNKNOWNS:
        return
    values, left = {**start, **unknowns}, set(unknowns.values())
    equations = [target.outputs[name].xreplace(values) - source.outputs[name] for name in outputs]
    equations += [(symbol - implied).xreplace(values) for symbol, implied in target.closure.items()]
    while step := _solve_one(equations, left, source):
        left -= set(step)
        values = {symbol: value.xreplace(step) for symbol, value in values.items()}
        equations = [equation.xreplace(step) for equation in equations]
    undecided = {symbol: unknown for symbol, unknown in unknowns.items() if unknown in left}
    decided = {symbol: value for symbol, value in values.items() if symbol not in undecided}
    for completed in _completions(decided, target, source):
        chosen = {unknown: completed[symbol] for symbol, unknown in undecided.items()}
        yield {symbol: _reduced(value.xreplace(chosen)) for symbol, value in completed.items()}


def _completions(start: Values, target: Model, source: Model) -> Iterator[Values]:
    """The target's other parameters at their plainest values."""
    missing = [symbol for symbol in target.parameters if symbol not in start]
    choices = [
        [*plain_values(target, symbol), *([symbol] if symbol in source.parameters else [])]
        for symbol in missing
    ]
    weight = 1 + sum(map(size, target.outputs.values())) // 500
    for chosen in itertools.islice(itertools.product(*choices), 1 + _MOST_COMPLETIONS // weight):
        values = {**start, **dict(zip(missing, chosen, strict=True))}
        yield {symbol: values[symbol] for symbol in target.parameters}


def plain_values(model: Model, symbol: Symbol) -> list[Expr]:
    """The ends of its range, then a value inside it."""
    low, high = model.ranges[symbol]
    if low.is_finite and high.is_finite:
        return [low, high, (low + high) / 2]
    if low.is_finite or high.is_finite:
        return [low, low + 1] if low.is_finite else [high, high - 1]
    return [sympy.S.Zero, sympy.S.One]


def _renamings(target: Model, source: Model, outputs: Sequence[str]) -> Iterator[Values]:
    """Pairs the parameters by what each does to the outputs while all others are equal."""
    if len(target.parameters) == len(source.parameters) > 0:
        theirs, unused = _effects(source, outputs), list(enumerate(source.parameters))
        values = {}
        for symbol, effect in zip(target.parameters, _effects(target, outputs), strict=True):
            gaps = np.abs(theirs[[index for index, _ in unused]] - effect).sum(axis=1).round(10)
            values[symbol] = unused.pop(int(gaps.argmin()))[1]
        yield values


def _effects(model: Model, outputs: Sequence[str]) -> Floats:
    points = 0.37 + 0.24 * np.eye(len(model.parameters))
    at = Evaluator(dict(zip(model.parameters, points, strict=True)), model.steps)
    columns = [np.broadcast_to(at(model.outputs[name]), len(points)) for name in outputs]
    return np.nan_to_num(np.array(columns).T, posinf=0, neginf=0)


def _solve_one(equations: list[Expr], unknowns: set[Symbol], source: Model) -> Values | None:
    """One unknown's value. Equations that are used up, too long or true leave the list."""
    equations[:] = [
        e for e in equations if size(e) <= _LONGEST_SOLVED and e.free_symbols & unknowns
    ]
    equations.sort(key=lambda equation: (len(equation.free_symbols & unknowns), size(equation)))
    failed = 0
    while failed < min(len(equations), _MOST_TRIED_PER_STEP):
        if source.closure and is_zero(equations[failed], definitions(source), budget=20_000):
            del equations[failed]
        elif step := _solve(equations[failed], unknowns):
            del equations[failed]
            return step
        else:
            failed += 1
    return None


def _solve(equation: Expr, unknowns: set[Symbol]) -> Values | None:
    if equation.has(*UNDEFINED):
        return None
    try:
        top, _ = lowest_terms(equation)
    except OverBudget:
        return None
    for atom, generator in zip(top.ring.symbols, top.ring.gens, strict=True):
        unknown = atom.exp if atom.func is sympy.exp else atom
        if unknown in unknowns and top.degree(generator) == 1:
            slope = top.diff(generator)
            above, below = (slope * generator - top).cancel(slope)
            value = above.as_expr() / below.as_expr()
            if not value.has(unknown):
                return {unknown: value if atom is unknown else sympy.log(value)}
    return None


def _reduced(value: Expr) -> Expr:
    if size(value) > 4 * _LONGEST_SOLVED or value.has(*UNDEFINED):
        return value
    if value.func is sympy.log:
        return sympy.log(_reduced(value.args[0]))
    try:
        top, bottom = lowest_terms(value)
    except OverBudget:
        return value
    return sympy.factor(top.as_expr() / bottom.as_expr())
