"""Finds restrictions that make a model identifiable without lowering its rank."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sympy import Expr, Symbol

from mptgen.symbolic.generic.rank import Jacobian
from mptgen.symbolic.model import Model
from mptgen.symbolic.numeric import symbols_of
from mptgen.symbolic.region import round_points
from mptgen.symbolic.relations.mapping_search import is_proved, plain_values, solutions
from mptgen.symbolic.terms import size

_WORK = 30_000
"""Operations that the search may evaluate. A count, not a time, so that results repeat."""
_MOST_TRIALS = 150
_MOST_SEARCHED = 8
_MOST_PROOFS = 8


@dataclass(frozen=True)
class Cure:
    restrictions: Mapping[Symbol, Expr]
    lossless: bool
    """True if the restricted model is proved to make every prediction of the full one."""


def find_cure(
    model: Model, outputs: Sequence[str], jacobian: Jacobian, confounded: Sequence[Symbol]
) -> Cure | None:
    """Each cure is verified: the restricted model's Jacobian has the same rank, now full."""
    kept = {symbol: symbol for symbol in model.parameters if symbol not in confounded}
    first = None
    cures = itertools.chain(
        _searched(model, outputs, jacobian, confounded), _held_constant(model, outputs, jacobian)
    )
    for restrictions in itertools.islice(cures, _MOST_PROOFS):
        first = first or restrictions
        target = _restricted(model, restrictions)
        own = {symbol: symbol for symbol in target.parameters}
        for values in itertools.chain([own], solutions(kept, target, model, outputs)):
            if is_proved(values, target, model, outputs):
                return Cure(restrictions, lossless=True)
    return Cure(first, lossless=False) if first else None


def _searched(
    model: Model, outputs: Sequence[str], jacobian: Jacobian, confounded: Sequence[Symbol]
) -> Iterator[dict[Symbol, Expr]]:
    """Depth first through the restrictions that modellers use, while the rank holds."""
    if len(jacobian.spare) > _MOST_SEARCHED:
        return
    work = sum(map(size, (*model.outputs.values(), *dict(model.steps).values())))
    trials = iter(range(min(_MOST_TRIALS, _WORK // work)))
    options = _options(model, confounded)

    def extend(
        chosen: dict[Symbol, Expr], current: Jacobian, start: int
    ) -> Iterator[dict[Symbol, Expr]]:
        if not current.spare:
            yield chosen
            return
        idle = current.determines([symbol - value for symbol, value in options])
        for index, (symbol, value) in list(enumerate(options))[start:]:
            if idle[index] or symbol in chosen or value in chosen or symbol in chosen.values():
                continue
            if next(trials, None) is None:
                return
            restrictions = {**chosen, symbol: value}
            trial = Jacobian(model, outputs, restricted=restrictions)
            if trial.rank == jacobian.rank and _stays_defined(model, restrictions, outputs):
                yield from extend(restrictions, trial, index + 1)

    yield from extend({}, jacobian, 0)


def _options(model: Model, confounded: Sequence[Symbol]) -> list[tuple[Symbol, Expr]]:
    """Equalities between namesakes such as Do and Dn, then constants.

    Parameters that constraints tie together are left to `_held_constant`.
    """
    tied = set(symbols_of(*model.constraints, *model.closure, *model.closure.values()))
    loose = [symbol for symbol in confounded if symbol not in tied][: 5 * _MOST_SEARCHED]
    options = [
        (later, earlier)
        for earlier, later in itertools.combinations(loose, 2)
        if earlier.name[0] == later.name[0] and model.ranges[earlier] == model.ranges[later]
    ]
    options += [(symbol, value) for symbol in loose for value in plain_values(model, symbol)[:2]]
    return options + [(s, value) for s in loose for value in plain_values(model, s)[2:]]


def _held_constant(
    model: Model, outputs: Sequence[str], jacobian: Jacobian
) -> Iterator[dict[Symbol, Expr]]:
    """The spare parameters at plain values, or else at their values at an allowed point."""
    points = round_points(model)
    plain = {symbol: plain_values(model, symbol)[-1] for symbol in jacobian.spare}
    allowed = ({s: points.exactly(s, index) for s in jacobian.spare} for index in range(3))
    for restrictions in itertools.chain(
        [] if model.constraints or model.closure else [plain], allowed
    ):
        if Jacobian(model, outputs, restricted=restrictions).rank == jacobian.rank:
            yield restrictions
            return


def _stays_defined(
    model: Model, restrictions: Mapping[Symbol, Expr], outputs: Sequence[str]
) -> bool:
    """Whether the outputs are still defined, which x/(x + y) is not at x = y = 0."""
    restricted = _restricted(model, restrictions)
    sampled = round_points(restricted, 8).evaluate(*(restricted.outputs[n] for n in outputs))
    return bool(np.isfinite(sampled).any(axis=1).all())


def _restricted(model: Model, restrictions: Mapping[Symbol, Expr]) -> Model:
    """Enough of the restricted model to map into. Its chart stays that of the full one."""

    def applied(expression: Expr) -> Expr:
        return expression.xreplace(restrictions)

    return replace(
        model,
        parameters={s: p for s, p in model.parameters.items() if s not in restrictions},
        ranges={s: ends for s, ends in model.ranges.items() if s not in restrictions},
        closure={symbol: applied(implied) for symbol, implied in model.closure.items()},
        constraints=tuple(map(applied, model.constraints)),
        steps=tuple((symbol, applied(definition)) for symbol, definition in model.steps),
        outputs={name: applied(expression) for name, expression in model.outputs.items()},
    )
