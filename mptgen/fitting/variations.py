"""Starts that the cloud lacks: near corners, and variations on a local minimum."""

import numpy as np

from mptgen.fitting.problem import Problem
from mptgen.labels import Flags, Floats

_EDGE = 0.02
_CORNERS_TRIED = 48
_CANDIDATES = 8


def variations(
    problem: Problem, x: Floats, data: Floats, shares: tuple[float, ...], rng: np.random.Generator
) -> Floats:
    """For each share, a copy of `x` with that share of the unknowns at an edge, and its opposite.

    Unknowns that have no effect at `x` always move: when a branch is never taken, only other
    values of the parameters below it can show that it should be.
    """
    unknowns = problem.unknowns
    ends = rng.choice([_EDGE, 1 - _EDGE], (unknowns.count, len(shares) + _CORNERS_TRIED))
    ends = np.hstack([ends[:, : len(shares)], 1 - ends])
    edges = unknowns.model.spread(ends, unknowns.coordinate)[:, :, None]
    moved = np.tile(rng.random((unknowns.count, len(shares))) < shares, 2)[:, :, None]
    idle, inside = problem.outputs.idle(x) & ~unknowns.unbounded, unknowns.inward(x, _EDGE)
    starts = np.where(moved | idle[:, None], edges[:, : 2 * len(shares)], inside[:, None])
    if len(some := np.flatnonzero(idle.sum(axis=0) > 1)):
        corners = edges[:, 2 * len(shares) :]
        starts[:, 0, some] = _best_corner(
            problem, inside[:, some], idle[:, some], corners, data[..., some]
        )
    return starts


def near_corners(problem: Problem, data: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Points with most unknowns close to an edge. Each is the best of a few for its problem."""
    unknowns = problem.unknowns
    unit = rng.beta(0.15, 0.15, (unknowns.count, count * _CANDIDATES)).clip(1e-3, 1 - 1e-3)
    points = unknowns.model.spread(unit, unknowns.coordinate)
    with np.errstate(all="ignore"):
        scores = problem.loss.against(problem.outputs.values(points), data)
    picks = (
        np.where(np.isnan(scores), np.inf, scores).reshape(-1, count, _CANDIDATES).argmin(axis=2)
    )
    return points[:, (picks + _CANDIDATES * np.arange(count)).T]


def _best_corner(problem: Problem, x: Floats, idle: Flags, corners: Floats, data: Floats) -> Floats:
    """Several idle unknowns have too many corners to start from each, so the loss picks one."""
    points = np.where(idle[:, None], corners, x[:, None])
    losses = problem.misfit(points.reshape(len(x), -1), np.tile(data, corners.shape[1]))
    return points[:, losses.reshape(points.shape[1:]).argmin(axis=0), np.arange(x.shape[1])]
