"""Proves that one model makes a prediction that another cannot make, even as a limit.

An equality or a weak inequality that holds for all of a model's predictions holds for their limits.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from sympy import Expr

from mptgen.symbolic.generic.invariants import find_invariants, output_symbol
from mptgen.symbolic.model import Model
from mptgen.symbolic.numeric import Evaluator
from mptgen.symbolic.region import round_points, spread_points
from mptgen.symbolic.relations.signs import never_negative

_SECONDS = 1.0
_MOST_ORDERS_TRIED = 6
_CLEAR = 1e-9


@dataclass(frozen=True)
class Law:
    """What holds for every prediction of a model. Both sides are in the outputs' symbols."""

    left: Expr
    relation: Literal["=", "<="]
    right: Expr


@dataclass(frozen=True)
class Separation:
    """At `parameters`, the one model makes a `prediction` that breaks a `law` of the other."""

    law: Law
    parameters: Mapping[str, float]
    prediction: Mapping[str, float]


def find_separation(breaker: Model, keeper: Model, outputs: Sequence[str]) -> Separation | None:
    points = round_points(breaker)
    predictions = points.evaluate(*(breaker.outputs[name] for name in outputs))
    equations = {output_symbol(name): breaker.outputs[name] for name in outputs}
    at = Evaluator(dict(zip(equations, predictions, strict=True)))
    for law in itertools.chain(_equalities(keeper, outputs), _orders(breaker, keeper, outputs)):
        gap = law.left - law.right
        gaps = np.where(np.isfinite(predictions).all(axis=0), at(gap), 0)
        excesses = gaps if law.relation == "<=" else np.abs(gaps)
        if excesses.max() > _CLEAR:
            index = int(excesses.argmax())
            exact = points.exactly(gap.xreplace(equations), index)
            if exact.is_positive or (exact.is_negative and law.relation == "="):
                prediction = dict(zip(outputs, predictions[:, index].tolist(), strict=True))
                return Separation(law, points.parameters(index), prediction)
    return None


def _equalities(keeper: Model, outputs: Sequence[str]) -> Iterator[Law]:
    for equality in find_invariants(keeper, outputs, _SECONDS).equalities:
        if equality.proved:
            yield Law(equality.left, "=", equality.right)


def _orders(breaker: Model, keeper: Model, outputs: Sequence[str]) -> Iterator[Law]:
    """Proved orders between two outputs, such as AC <= MP; the most widely broken first."""
    broken, kept = (
        np.nan_to_num(points.evaluate(*(points.model.outputs[name] for name in outputs)))
        for points in (round_points(breaker, 64), spread_points(keeper, 128))
    )
    candidates = []
    for low in range(len(outputs)):
        for high in np.flatnonzero((kept[low] - kept).max(axis=1) < _CLEAR).tolist():
            if (excess := (broken[low] - broken[high]).max()) > _CLEAR:
                candidates.append((-excess, outputs[low], outputs[high]))
    for _, lesser, greater in sorted(candidates)[:_MOST_ORDERS_TRIED]:
        if never_negative(keeper.outputs[greater] - keeper.outputs[lesser], keeper):
            yield Law(output_symbol(lesser), "<=", output_symbol(greater))
