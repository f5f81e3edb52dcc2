"""The point of an order restriction at which chance most often breaks it.

A participant's estimate lies inside the restriction half the time even if their true value is on
its edge. Data drawn from such estimates break it too seldom, and over many participants that
shortfall alone would reject a true null.
"""

from collections import Counter

import numpy as np

from mptgen.fitting.fit import Fit
from mptgen.labels import Floats
from mptgen.runtime.model import CompiledModel

_MOST_SWEEPS = 200
_STEP = 1e-6


@np.errstate(all="ignore")
def edge_predictions(null: Fit, full: CompiledModel) -> Floats | None:
    """The null's predictions with every inequality that `full` lacks made an equality.

    None if there is no such inequality.
    """
    model, own = null.model, _constraints(null.model)
    lacking = Counter(own) - Counter(_constraints(full))
    if len(own) <= len(full.constrained):
        return None
    theta = null.estimates.values[:, : len(model.parameters)].copy()
    for _ in range(_MOST_SWEEPS):
        before = theta.copy()
        for index in (index for index, names in enumerate(own) if names in lacking):
            _project(model, theta, index)
        if np.allclose(theta, before, rtol=0, atol=_STEP, equal_nan=True):
            break
    predicted = model.expand_outputs.values(model.locate(theta))
    return predicted[list(map(model.outputs.index, null.data.outputs))].T


def _constraints(model: CompiledModel) -> list[frozenset[str]]:
    return [frozenset(model.parameters[at] for at in members) for members in model.constrained]


def _project(model: CompiledModel, theta: Floats, index: int) -> None:
    """Take a constraint's slack away. Its least shared members move, so that sharing holds."""
    pers = {at: model.per[model.parameters[at]] for at in model.constrained[index]}
    widths = {at: np.inf if per is None else len(per) for at, per in pers.items()}
    moving = [at for at, width in widths.items() if width == max(widths.values())]
    slack = model.slack(theta)[:, index, None]
    nudged = theta[:, None] + _STEP * np.eye(theta.shape[1])[moving]
    slope = (model.slack(nudged)[..., index] - slack) / _STEP
    theta[:, moving] -= np.nan_to_num(slope * slack / np.sum(slope**2, axis=1, keepdims=True))
