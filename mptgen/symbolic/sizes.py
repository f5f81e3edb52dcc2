"""Finds the size at which a parameter without a narrow range acts on the predictions.

A threshold in milliseconds acts in the hundreds, and a rate per day in the thousandths. The solver
counts each in its own size, so that its starts, steps and tolerances suit them all.
"""

import numpy as np
from sympy import Symbol

from mptgen.labels import Floats
from mptgen.symbolic.model import Coordinate, Model
from mptgen.symbolic.numeric import Evaluator
from mptgen.symbolic.terms import size

_OCTAVES = np.arange(-24.0, 25.0)
_MOST_WORK = 500_000
_ORDINARY = 3
"""A size within this many octaves of 1 is left at 1."""
_ORDINARY_IN_A_RANGE = 5
_MOST_PROBED = 40


def coordinate_sizes(model: Model, singular: set[Symbol]) -> dict[Symbol, float]:
    """The coordinates of unusual size, each with that size as a power of 2.

    A bounded one's is its distance from the point nearest to 0, as a share of its range.
    """
    coordinates = model.chart.coordinates
    wide = [c for c in coordinates if c.extent != "unit" or _width(model, c) > 1]
    if not 0 < len(wide) <= _MOST_PROBED:
        return {}
    work = sum(map(size, [*model.outputs.values(), *dict(model.steps).values()]))
    rng, draws = np.random.default_rng(0), min(max(_MOST_WORK // work, 16), 400)
    points = {c.symbol: rng.uniform(0.02, 0.98, draws) for c in coordinates}
    signs = {c: rng.choice([-1, 1], draws) for c in wide}
    for c in wide:
        # With many such parameters, draws of every size would leave no prediction free to move.
        octaves = rng.uniform(-12, 12, draws) * (rng.random(draws) < 3 / len(wide))
        points[c.symbol] = _place(model, c, signs[c], 2**octaves)
    sizes = {}
    for c in wide:
        tried = _place(model, c, signs[c], np.exp2(_OCTAVES[:, None]))
        response = _response(model, points | {c.symbol: tried}, draws)
        if not response.any():
            continue
        usual = np.log2(_width(model, c)) if c.extent == "unit" else 0
        strong = _OCTAVES[1:-1][response >= response.max() / 2]
        octave = round(strong[np.abs(strong - usual).argmin()] - usual)
        if abs(octave) > (_ORDINARY_IN_A_RANGE if c.extent == "unit" else _ORDINARY):
            # Within a range, the solver's scale is logarithmic only from this size up.
            linear = c.extent == "unit" and c.symbol not in singular
            sizes[c.symbol] = 2.0 ** (round(strong[0] - usual) if linear else octave)
    return sizes


def nearest_to_zero(model: Model, coordinate: Coordinate) -> float:
    """Where in [0, 1] a bounded coordinate's parameter is least in size. For any other, 0."""
    low, high = map(float, model.ranges[coordinate.owner])
    if coordinate.extent != "unit" or not 0 < high - low < np.inf:
        return 0.0
    return min(max(0.0, -low / (high - low)), 1.0)


def _width(model: Model, coordinate: Coordinate) -> float:
    """That of a bounded coordinate's parameter; 1 if only constraints bound it."""
    low, high = map(float, model.ranges[coordinate.owner])
    return high - low if np.isfinite(high - low) else 1.0


def _place(model: Model, coordinate: Coordinate, sign: Floats, far: Floats) -> Floats:
    """The coordinate's values where its parameter is so far from 0, or from the end nearer to 0."""
    if coordinate.extent != "unit":
        return far * (sign if coordinate.extent == "real" else np.abs(sign))
    width, zero = _width(model, coordinate), nearest_to_zero(model, coordinate)
    inward = sign if 0 < zero < 1 else np.abs(sign) * (1 - 2 * zero)
    return np.clip(zero + inward * far / width, 0, 1)


def _response(model: Model, points: dict[Symbol, Floats], draws: int) -> Floats:
    """Per inner octave, how far halving and doubling both move the predictions.

    A jump from one plateau to another counts for nothing, since no solver can follow it.
    """
    at = Evaluator(points, (*model.chart.steps, *model.steps))
    total = np.zeros(len(_OCTAVES) - 2)
    for output in model.outputs.values():
        values = np.broadcast_to(np.clip(at(output), 0, 1), (len(_OCTAVES), draws))
        change = np.abs(np.diff(values, axis=0))
        total += np.nansum(np.minimum(change[:-1], change[1:]), axis=1)
    return total
