"""Turns an optimum into estimates, and finds those that the data leave open.

Where other points fit as well, the estimate is the one nearest to the middle of the parameters'
ranges. It is reached by adding a pull towards the middle to the loss and letting the pull fade.
Pulls towards two opposite corners then show which quantities can move at no cost.
"""

import numpy as np

from mptgen.fitting.losses import Squared
from mptgen.fitting.newton import minimise
from mptgen.fitting.problem import Problem
from mptgen.labels import Flags, Floats

_POLISH = 1e-5
"""The final tolerance, as a share of the search's."""
LEAST_SPREAD = 0.002
"""A quantity is undetermined if equally good fits differ in it by this share of its range."""

_PULLS = (1e-2, 1e-3, 1e-5, 1e-7)
_GENTLE_PULLS = (1e-4, 1e-5, 1e-7)
_FLAT = 1e-5
_MOST_STEPS = 50
"""Past this, a run only creeps along a valley in which all fits are equal."""


@np.errstate(all="ignore")
def settle(
    problem: Problem, values: Floats, best: Floats, rival: Floats
) -> tuple[Floats, Flags, Flags]:
    """The final points, and per quantity whether it is undetermined, and whether it is infinite."""
    data, count = problem.pack(values), best.shape[1]
    tolerance = problem.loss.tolerance
    points, losses = _polish(problem, np.hstack([best, rival]), np.tile(data, 2))
    points, losses = points.reshape(len(best), 2, count), losses.reshape(2, count)
    best, rival = points[:, 0], points[:, 1]

    second = (np.abs(losses[1] - losses[0]) <= tolerance) & (np.abs(rival - best) > 1e-4).any(
        axis=0
    )
    flat = problem.objective.least_rise(best, [data]) < _FLAT * problem.loss.scale(data)
    open_, endless = np.zeros((2, problem.quantities.rows, count), bool)
    if len(some := np.flatnonzero((flat | second) & np.isfinite(losses[0]))):
        rival = np.where(second, rival, best)
        best[:, some], open_[:, some], endless[:, some] = _explore(
            problem, data[..., some], best[:, some], rival[:, some], losses[0, some]
        )
    return best, open_, endless


def _explore(
    problem: Problem, data: Floats, best: Floats, rival: Floats, least: Floats
) -> tuple[Floats, Flags, Flags]:
    middle, width = _middles(problem)
    turn = np.random.default_rng(0).uniform(0.4, 1, middle.shape) * width
    turn[1::3] *= -1
    count = best.shape[1]
    x = np.concatenate([best, rival, best, best], axis=1)
    anchors = np.repeat(np.hstack([middle, middle, middle + turn, middle - turn]), count, axis=1)
    data, limit = np.tile(data, 4), np.tile(least + problem.loss.tolerance, 4)

    ends, halfway, loss = _fade(problem, problem.unknowns.inward(x), data, anchors, _PULLS)
    if len(lost := np.flatnonzero(~(loss <= limit))):
        # The strong pull led into another basin.
        ends[:, lost], halfway[:, lost], loss[lost] = _fade(
            problem, x[:, lost], data[..., lost], anchors[:, lost], _GENTLE_PULLS
        )
    ends, halfway = np.where(loss <= limit, ends, x), np.where(loss <= limit, halfway, x)

    points = np.concatenate([ends, best, rival], axis=1)
    found = problem.quantities.values(points).reshape(-1, 6, count)
    distance = np.sum(((found[: len(middle), :2] - middle[:, None]) / width[:, None]) ** 2, axis=0)
    chosen = (distance[1] < distance[0] - 1e-6) * count + np.arange(count)
    final = found.reshape(len(found), -1)[:, chosen]
    low, high = problem.ranges()
    bounded = np.isfinite(high - low)
    spread = np.ptp(found, axis=1) / np.where(bounded, high - low, 1 + np.abs(final))
    # A value is infinite if it grew as the pull faded, and more of the same does no harm.
    ends, halfway = ends[:, chosen], halfway[:, chosen]
    growth = np.abs(final) - np.abs(problem.quantities.values(halfway))
    further = np.clip(2 * ends - halfway, problem.unknowns.low, problem.unknowns.high)
    harmless = problem.misfit(further, data[..., :count]) < least + 1e3 * problem.loss.tolerance
    endless = ~bounded & (growth > 0.5) & harmless & (np.ptp(np.sign(found), axis=1) == 0)
    return ends, ~(spread < LEAST_SPREAD) & ~endless, endless


def _fade(
    problem: Problem, x: Floats, data: Floats, anchors: Floats, pulls: tuple[float, ...]
) -> tuple[Floats, Floats, Floats]:
    """The ends of runs under a fading pull, their points under the last pull, and their losses."""
    strength = problem.loss.scale(data) / _middles(problem)[1] ** 2
    for pull in pulls:
        pulled = [data, Squared.pack(anchors, pull * strength)]
        x, _ = minimise(problem.pulled, x, pulled, max(pull * 1e-9, 1e-14), most_steps=_MOST_STEPS)
    ends, loss = _polish(problem, x, data)
    return ends, x, loss


def _polish(problem: Problem, x: Floats, data: Floats) -> tuple[Floats, Floats]:
    tolerance = problem.loss.tolerance * _POLISH
    return minimise(problem.objective, x, [data], tolerance, most_steps=2 * _MOST_STEPS)


def _middles(problem: Problem) -> tuple[Floats, Floats]:
    """Each parameter's middle and width, in each task.

    A range with one end has its middle 1 from that end, and one with none has it at 0.
    """
    low, high = problem.ranges()[:, : len(problem.model.parameters) * problem.unknowns.tasks]
    middle = np.select(
        [np.isfinite(high - low), np.isfinite(low), np.isfinite(high)],
        [(low + high) / 2, low + 1, high - 1],
        0.0,
    )
    return middle, np.where(np.isfinite(high - low), high - low, 1.0)
