"""Turns an optimum into estimates, and finds those that the data leave open.

Where other points fit as well, the estimate is the one nearest to the middle of the parameters'
ranges. It is reached by adding a pull towards the middle to the loss and letting the pull fade.
Runs from scattered corners, and pulls towards two of them, show what can move at no cost.
"""

import numpy as np

from mptgen.fitting.derived import LEAST_SPREAD, limiting_values
from mptgen.fitting.losses import Squared
from mptgen.fitting.newton import minimise, minimise_from_each
from mptgen.fitting.problem import Problem
from mptgen.labels import Flags, Floats

_POLISH = 1e-5
"""The final tolerance, as a share of the search's."""
_PULLS = (1e-2, 1e-4, 1e-7)
_GENTLE_PULLS = (1e-4, 1e-7)
_FLAT = 1e-5
_CREEP = 0.05
_CORNER_PAIRS = 4
_MOST_STEPS = 50
"""Past this, a run only creeps along a valley in which all fits are equal."""
_MOST_STEPS_FROM_A_CORNER = 32


@np.errstate(all="ignore")
def settle(
    problem: Problem, values: Floats, best: Floats, rival: Floats
) -> tuple[Floats, Flags, Flags]:
    """The final points; per quantity whether it is undetermined, and whether it is infinite."""
    data, count = problem.pack(values), best.shape[1]
    # A search that found a perfect fit may have stopped the rival short of another.
    found = problem.misfit(best, data)
    close = (problem.misfit(rival, data) < found + 1e-3) | (found < 2 * problem.loss.tolerance)
    close &= (rival != best).any(axis=0)
    both = np.concatenate([np.arange(count), np.flatnonzero(close)])
    points, losses = _polish(problem, np.hstack([best, rival[:, close]]), data[..., both])
    # What the search took for a minimum, and still moved far, lies in a long valley.
    creeping = (np.abs(points[:, :count] - best) > _CREEP).any(axis=0)
    best, rival, least = points[:, :count], rival.copy(), losses[:count]
    rival[:, close], ties = points[:, count:], close.copy()
    ties[close] = np.abs(losses[count:] - least[close]) <= problem.loss.tolerance
    ties &= (np.abs(rival - best) > 1e-4).any(axis=0)
    flat = problem.objective.least_rise(best, [data]) < _FLAT * problem.loss.scale(data)
    open_, endless = np.zeros((2, problem.quantities.rows, count), bool)
    if len(some := np.flatnonzero((flat | creeping | ties) & np.isfinite(least))):
        data, limit = data[..., some], least[some] + problem.loss.tolerance
        known = _equal_fits(
            problem, data, best[:, some], np.where(ties, rival, best)[:, some], limit
        )
        best[:, some], open_[:, some], endless[:, some] = _explore(problem, data, known, limit)
    return best, open_, endless


def _equal_fits(
    problem: Problem, data: Floats, best: Floats, rival: Floats, limit: Floats
) -> Floats:
    """Points (unknowns, many, problems) that fit as well as `best`, which is the first.

    They may lie on separate branches, such as a = 0 and b = 0 where only a·b is known.
    """
    unknowns, count = problem.unknowns, best.shape[1]
    corners = np.random.default_rng(0).choice([0.1, 0.9], (unknowns.count, _CORNER_PAIRS))
    corners += np.linspace(-0.05, 0.05, unknowns.count)[:, None]
    starts = unknowns.model.spread(np.hstack([corners, 1 - corners]), unknowns.coordinate)
    # In a curved valley, only a run from `best` itself may get far enough down.
    starts = np.concatenate([np.repeat(starts[:, :, None], count, axis=2), best[:, None]], axis=1)
    tolerance = problem.loss.tolerance * _POLISH
    ends, losses = minimise_from_each(
        problem.objective, starts, data, tolerance, most_steps=_MOST_STEPS_FROM_A_CORNER
    )
    ends = np.where(losses <= limit, ends, best[:, None])
    return np.concatenate([best[:, None], rival[:, None], ends], axis=1)


def _explore(
    problem: Problem, data: Floats, known: Floats, limit: Floats
) -> tuple[Floats, Flags, Flags]:
    middle, width = _middles(problem)
    problems = np.arange(len(limit))

    def quantities(points: Floats) -> Floats:
        return limiting_values(problem, points.reshape(len(points), -1)).reshape(
            -1, *points.shape[1:]
        )

    def distance(found: Floats, to: Floats) -> Floats:
        return np.sum(
            ((found[: len(middle)] - to[: len(middle), None]) / width[:, None]) ** 2, axis=0
        )

    witnesses = quantities(known)
    nearest = distance(witnesses, middle).argmin(axis=0)
    opposite = distance(witnesses, witnesses[:, nearest, problems]).argmax(axis=0)
    seeds = known[:, [nearest, opposite, nearest, nearest], problems]
    turn = np.random.default_rng(0).uniform(0.4, 1, middle.shape) * width
    turn[1::3] *= -1
    anchors = np.hstack([middle, middle, middle + turn, middle - turn])
    ends, halfway = _draw_towards(problem, seeds, data, anchors, limit)

    found = quantities(ends)
    # Of two that are equally near, the one with the lower early parameters is taken.
    lean = 1e-4 * width / np.arange(1, len(width) + 1)[:, None]
    chosen = distance(found[:, :2], middle - lean).argmin(axis=0)
    final, end, halfway = (array[:, chosen, problems] for array in (found, ends, halfway))
    found = np.concatenate([found, witnesses], axis=1)
    low, high = problem.ranges()
    bounded, unit = np.isfinite(high - low), problem.units()
    magnitude = np.minimum(unit, 1) + np.abs(final)
    spread = np.ptp(found, axis=1) / np.minimum(high - low, magnitude)
    spread[(found == final[:, None]).all(axis=1)] = 0
    # A value is infinite if it grew as the pull faded, and more of the same does no harm.
    growth = np.abs(final) - np.abs(limiting_values(problem, halfway))
    further = np.clip(2 * end - halfway, problem.unknowns.low, problem.unknowns.high)
    harmless = problem.misfit(further, data) < limit + 1e3 * problem.loss.tolerance
    endless = ~bounded & (growth > 0.5 * unit) & harmless & (np.ptp(np.sign(found), axis=1) == 0)
    # So is one that lies too far out for any pull to bring it back.
    scaleless = problem.unknowns.unbounded & ~problem.unknowns.logarithmic
    idle = problem.outputs.idle(end, 1e-30) & scaleless
    stranded = ~bounded & problem.quantities.touching(idle)
    # If the fit is worse still further out, it only lies on a flat stretch.
    outermost = problem.misfit(np.where(idle, 1e3 * end, end), data) <= limit
    endless |= stranded & outermost & (spread < LEAST_SPREAD)
    return end, (~(spread < LEAST_SPREAD) | stranded) & ~endless, endless


def _draw_towards(
    problem: Problem, seeds: Floats, data: Floats, anchors: Floats, limit: Floats
) -> tuple[Floats, Floats]:
    """Each seed moved towards its anchor at no cost, and where it stood under the last pull."""
    runs, count = seeds.shape[1:]
    x, anchors = seeds.reshape(len(seeds), -1), np.repeat(anchors, count, axis=1)
    data, limit = np.tile(data, runs), np.tile(limit, runs)
    ends, halfway, loss = _fade(problem, problem.unknowns.inward(x), data, anchors, _PULLS)
    if len(lost := np.flatnonzero(~(loss <= limit))):
        # The strong pull led into another basin.
        ends[:, lost], halfway[:, lost], loss[lost] = _fade(
            problem, x[:, lost], data[..., lost], anchors[:, lost], _GENTLE_PULLS
        )
    ends, halfway = (np.where(loss <= limit, moved, x) for moved in (ends, halfway))
    return ends.reshape(seeds.shape), halfway.reshape(seeds.shape)


def _fade(
    problem: Problem, x: Floats, data: Floats, anchors: Floats, pulls: tuple[float, ...]
) -> tuple[Floats, Floats, Floats]:
    """The ends of runs under a fading pull, their points under the last pull, and their losses."""
    strength = problem.loss.scale(data) / _middles(problem)[1] ** 2
    for pull in pulls:
        pulled, tolerance = [data, Squared.pack(anchors, pull * strength)], max(pull * 1e-9, 1e-14)
        x, _ = minimise(problem.pulled, x, pulled, tolerance, most_steps=_MOST_STEPS)
    ends, loss = _polish(problem, x, data)
    # Where the last pull cost nothing its point stands, since a free run may wander along a valley.
    costless = problem.misfit(x, data) < loss + problem.loss.tolerance * 1e-3
    return np.where(costless, x, ends), x, loss


def _polish(problem: Problem, x: Floats, data: Floats) -> tuple[Floats, Floats]:
    tolerance = problem.loss.tolerance * _POLISH
    return minimise(problem.objective, x, [data], tolerance, most_steps=2 * _MOST_STEPS)


def _middles(problem: Problem) -> tuple[Floats, Floats]:
    """Each parameter's middle and width, in each task.

    A range with one end has its middle one unit from that end, and one with none has it at 0.
    """
    low, high = problem.ranges()[:, : problem.parameter_rows]
    unit = problem.units()[: problem.parameter_rows]
    middle = np.select(
        [np.isfinite(high - low), np.isfinite(low), np.isfinite(high)],
        [(low + high) / 2, low + unit, high - unit],
        0.0,
    )
    return middle, np.where(np.isfinite(high - low), high - low, unit)
