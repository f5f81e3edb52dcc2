"""Starting points: a fixed cloud over the whole box, with its predictions computed once."""

import numpy as np

from mptgen.fitting.losses import Loss, Squared
from mptgen.fitting.newton import minimise
from mptgen.fitting.objective import Objective, Part, Unknowns
from mptgen.labels import Floats, Integers

_POINTS = 1024
_NEAR_IN_THE_BOX = 0.3
_NEAR_IN_PREDICTIONS = 0.05
"""The share of the cloud that counts as near a point."""
_MOST_WORK_AT_LIMITS = 2_000
_PROBLEMS_AT_ONCE = 64


class Cloud:
    def __init__(self, unknowns: Unknowns, outputs: Part) -> None:
        rng = np.random.default_rng(0)
        unit = rng.uniform(1e-6, 1, (unknowns.count, _POINTS))
        # Best fits lie at the edges more often than not, and limits lie far out.
        unit = np.where(unknowns.unbounded, unit, 0.01 + 0.98 * np.sin(unit * np.pi / 2) ** 2)
        stretch = np.where(unknowns.unbounded, np.linspace(1, 4, _POINTS), 1)
        points = unknowns.model.spread(unit, unknowns.coordinate) * stretch
        if (scaleless := unknowns.unbounded & ~unknowns.logarithmic).any():
            # A parameter without bounds may be of any size, such as a time in milliseconds.
            sizes = 10 ** rng.uniform(-3, 4, (unknowns.count, _POINTS // 4))
            sizes = np.where(scaleless, np.sign(points[:, ::4]) * sizes, points[:, ::4])
            points = np.hstack([points, sizes])
        if has_limits := unknowns.unbounded.any():
            points[:, ::2] = _towards_limits(unknowns, outputs, points[:, ::2], rng)
        predictions = outputs.values(points)
        usable = np.abs(predictions).max(axis=0) < 1e15
        usable[0] |= not usable.any()
        self.points, self.predictions = points[:, usable], np.nan_to_num(predictions[:, usable])
        if has_limits:
            self._penalties = _penalties(self.predictions, _NEAR_IN_PREDICTIONS)
        else:
            self._penalties = _penalties(unit[:, usable], _NEAR_IN_THE_BOX)

    def middling(self, count: int) -> Floats:
        """The points whose predictions lie furthest from 0 and 1."""
        inside = np.maximum(self.predictions * (1 - self.predictions), 1e-12)
        return self.points[:, np.argsort(-np.log(inside).sum(axis=0), kind="stable")[:count]]

    def best_apart(self, loss: Loss, data: Floats, count: int) -> Integers:
        """For each problem, the best points (count, problems) that keep clear of one another."""
        chosen = np.empty((count, data.shape[-1]), np.intp)
        for start in range(0, data.shape[-1], _PROBLEMS_AT_ONCE):
            some = slice(start, start + _PROBLEMS_AT_ONCE)
            scores = loss.against(self.predictions, data[..., some])
            scores /= 1e3 * loss.scale(data[..., some]).astype(np.float32)[:, None]
            for picks in chosen[:, some]:
                picks[:] = scores.argmin(axis=1)
                scores += self._penalties[picks]
        return chosen


def _towards_limits(
    unknowns: Unknowns, outputs: Part, points: Floats, rng: np.random.Generator
) -> Floats:
    """The points, roughly fitted to made-up answers near the ends of the scale.

    Limits lie along thin ridges, which scattered points miss.
    """
    objective = Objective(unknowns, (outputs, Squared()))
    if objective.work > _MOST_WORK_AT_LIMITS:
        return points
    made_up = rng.beta(0.25, 0.25, (outputs.rows, points.shape[1])).clip(0.002, 0.998)
    return minimise(objective, points, [Squared.pack(made_up)], 1e-3 * outputs.rows)[0]


def _penalties(where: Floats, share: float) -> Floats:
    """What picking each point adds to the scores: 1 for those near it, and more for itself."""
    centred = where.astype(np.float32) - 0.5
    near = np.ascontiguousarray(centred.T) @ centred
    near -= np.sum(centred**2, axis=0) / 2
    sample = np.sort(near[:, ::9], axis=1)
    np.greater_equal(near, sample[:, -1 - int(share * sample.shape[1]), None], out=near)
    np.fill_diagonal(near, 100)
    return near
