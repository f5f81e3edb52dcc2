"""Brings parameter values back into what a model allows, and predicts from them."""

import numpy as np

from mptgen.fitting.layout import Shape
from mptgen.fitting.losses import Squared
from mptgen.fitting.newton import minimise
from mptgen.fitting.objective import Objective, Part, Unknowns
from mptgen.labels import Floats
from mptgen.runtime.model import CompiledModel
from mptgen.stats.quantity import NOISE

_ROWS_AT_ONCE = 5_000
_NEAR_A_LIMIT = 4.0
"""In log-odds. From further out, a run feels no slope."""


@np.errstate(all="ignore")
def nearest_allowed(model: CompiledModel, theta: Floats) -> Floats:
    """For each row of parameters, the allowed values at the least Euclidean distance.

    Values within the solver's noise of a range's end are put on it.
    """
    low, high = np.array([model.ranges[name] for name in model.parameters]).T
    found = np.clip(theta, low, high)
    broken = np.flatnonzero(~(np.abs(model.theta(model.locate(found)) - found) < 1e-9).all(axis=1))
    for start in range(0, len(broken), _ROWS_AT_ONCE):
        rows = broken[start : start + _ROWS_AT_ONCE]
        found[rows] = _projected(model, theta[rows], found[rows])
    margin = NOISE * np.minimum(high - low, 1)
    return np.where(found < low + margin, low, np.where(found > high - margin, high, found))


@np.errstate(all="ignore")
def predict_or_keep(
    model: CompiledModel, theta: Floats, outputs: list[int], kept: Floats
) -> Floats:
    """The predictions, with those of `kept` where the parameters make a ratio 0/0."""
    predicted = model.predict(theta)[:, outputs]
    return np.clip(np.where(np.isfinite(predicted), predicted, kept), 0, 1)


def _projected(model: CompiledModel, theta: Floats, clipped: Floats) -> Floats:
    """The allowed region need not be convex, so runs start in its middle and near the target."""
    unknowns = Unknowns(model, Shape.single(model, ()))
    parameters = Part(model.expand_quantities, range(len(model.parameters)), unknowns)
    objective = Objective(unknowns, (parameters, Squared()))
    middle = model.spread(np.full((unknowns.count, len(theta)), 0.5))
    near = np.clip(model.locate(clipped), -_NEAR_A_LIMIT, _NEAR_A_LIMIT)
    targets = Squared.pack(np.tile(theta.T, 2))
    ends, losses = minimise(objective, np.hstack([middle, near]), [targets], 1e-14)
    best = losses.reshape(2, -1).argmin(axis=0) * len(theta) + np.arange(len(theta))
    return model.theta(ends[:, best])
