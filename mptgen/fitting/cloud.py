"""Starting points: a fixed cloud over the whole box, with its predictions computed once."""

import numpy as np

from mptgen.fitting.losses import Loss
from mptgen.fitting.objective import Part, Unknowns
from mptgen.labels import Floats, Integers

_POINTS = 1024
_NEIGHBOURHOOD = 0.3
"""The share of the cloud that counts as near a point."""
_PROBLEMS_AT_ONCE = 64


class Cloud:
    def __init__(self, unknowns: Unknowns, outputs: Part) -> None:
        unit = np.random.default_rng(0).uniform(1e-6, 1, (unknowns.count, _POINTS))
        # Best fits lie at the edges more often than not, and limits lie far out.
        unit = np.where(unknowns.unbounded, unit, 0.01 + 0.98 * np.sin(unit * np.pi / 2) ** 2)
        stretch = np.where(unknowns.unbounded, np.linspace(1, 4, _POINTS), 1)
        points = unknowns.model.spread(unit, unknowns.coordinate) * stretch
        predictions = outputs.values(points)
        usable = np.abs(predictions).max(axis=0) < 1e15
        usable[0] |= not usable.any()
        self.points, self.predictions = points[:, usable], np.nan_to_num(predictions[:, usable])

        where = unit[:, usable].astype(np.float32) - 0.5
        closeness = where.T @ where
        closeness -= np.einsum("in,in->n", where, where) / 2
        sample = np.sort(closeness[:, :64], axis=1)
        self._near = (
            closeness >= sample[:, -1 - int(_NEIGHBOURHOOD * sample.shape[1]), None]
        ).astype(np.float32)
        np.fill_diagonal(self._near, 100)

    def best_apart(self, loss: Loss, data: Floats, count: int) -> Integers:
        """For each problem, the best points (count, problems) that keep clear of one another."""
        chosen = np.empty((count, data.shape[-1]), np.intp)
        for start in range(0, data.shape[-1], _PROBLEMS_AT_ONCE):
            some = slice(start, start + _PROBLEMS_AT_ONCE)
            scores = loss.against(self.predictions, data[..., some])
            scores /= 1e3 * loss.scale(data[..., some]).astype(np.float32)[:, None]
            for picks in chosen[:, some]:
                picks[:] = scores.argmin(axis=1)
                scores += self._near[picks]
        return chosen
