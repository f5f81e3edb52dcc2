"""Looks for other basins of the likelihood, through which an interval reaches further."""

import numpy as np

from mptgen.fitting.newton import minimise_from_each
from mptgen.fitting.problem import Problem
from mptgen.fitting.profile import Ends, Profile
from mptgen.labels import Flags, Floats

_OTHER_MINIMA = 6
_MOST_RESTARTS = 3
_PINNED = 1e3
"""A stiffness that holds a quantity where it is put, in units of its way from the estimate."""


def minima_below(problem: Problem, data: Floats, x: Floats, rival: Floats, limit: Floats) -> Floats:
    """Minima (unknowns, many, problems) with a loss under `limit`. `x` stands in for the rest."""
    starts = problem.cloud.points[:, problem.cloud.best_apart(problem.loss, data, _OTHER_MINIMA)]
    starts = np.concatenate([starts, rival[:, None]], axis=1)
    ends, losses = minimise_from_each(problem.objective, starts, data, 1e-2)
    return np.where(losses < limit, ends, x[:, None])


def furthest(profile: Profile, ends: Ends, minima: Floats, value: Floats) -> tuple[Floats, Flags]:
    """The minimum that lies furthest towards each end, and whether it lies beyond `value`."""
    beyond = np.array([ends.sign * (profile.value(ends, x) - value) for x in minima.swapaxes(0, 1)])
    beyond[np.isnan(beyond)] = -np.inf
    return minima[:, beyond.argmax(axis=0), np.arange(len(value))], beyond.max(axis=0) > 1e-3


def widen(
    profile: Profile, ends: Ends, value: Floats, at: Floats, rival: Floats, estimate: Floats
) -> Floats:
    """Move each end on wherever another basin lies below the critical height there."""
    way = np.abs(value - estimate)
    way[~(np.isfinite(way) & (way > 1e-9))] = 0.1
    runs, rng = np.arange(len(value)), np.random.default_rng(0)
    for _ in range(_MOST_RESTARTS):
        if not len(runs):
            break
        count, starts = len(runs), _starts(profile, ends, value[runs], at, rival, rng)
        each, held = ends[np.tile(np.arange(count), len(starts))], np.tile(value[runs], len(starts))
        stiffness = np.tile(_PINNED / way[runs] ** 2, len(starts))
        x, height = profile.pull(each, np.hstack(starts), held, stiffness)
        # A run rests short of the end, and the spring's force is the slope of the remaining way.
        short = np.maximum(each.sign * (held - profile.value(each, x)), 0)
        height = np.sqrt(height**2 + 2 * stiffness * short**2)
        height = np.where(np.isnan(height), np.inf, height).reshape(len(starts), count)
        if not len(better := np.flatnonzero(height.min(axis=0) < profile.critical - 0.02)):
            break
        x = x[:, height.argmin(axis=0)[better] * count + better]
        ends, runs, rival = ends[better], runs[better], rival[:, better]
        further, at = profile.follow(ends, x, way[runs] / 2)
        gained = np.flatnonzero(ends.sign * (further - value[runs]) > 1e-3 * way[runs])
        ends, runs, rival, at = ends[gained], runs[gained], rival[:, gained], at[:, gained]
        value[runs] = further[gained]
    return value


def _starts(
    profile: Profile, ends: Ends, value: Floats, at: Floats, rival: Floats, rng: np.random.Generator
) -> list[Floats]:
    problem, unknowns = profile.problem, profile.problem.unknowns
    here = unknowns.inward(at, edge=0.05)
    corner = unknowns.model.spread(rng.choice([0.1, 0.9], (unknowns.count, 1)), unknowns.coordinate)
    corner = np.broadcast_to(corner, at.shape)
    return [
        unknowns.inward(rival, edge=0.05),
        unknowns.mirror(here),
        np.where(problem.outputs.idle(at), unknowns.mirror(here), here),
        _from_the_cloud(profile, ends, value),
        corner,
        unknowns.mirror(corner),
    ]


def _from_the_cloud(profile: Profile, ends: Ends, value: Floats) -> Floats:
    """A point that fits well without falling far short of the end."""
    cloud, loss = profile.problem.cloud, profile.problem.loss
    short = profile.part.values(cloud.points).astype(np.float32)[ends.row]
    short -= value[:, None]
    short *= (-4 * ends.sign * loss.scale(ends.data)).astype(np.float32)[:, None]
    scores = loss.against(cloud.predictions, ends.data) + np.fmax(short, 0, out=short)
    return cloud.points[:, scores.argmin(axis=1)]
