"""The search for the global optimum. It is the same on every run.

Every problem gets two starts from the cloud. That settles most: the fit is perfect, or both runs
agree and the loss rises steeply all around. The others get rounds of further starts, half from
the cloud and half from the best point so far with some unknowns moved to an edge, for as long
as a round improves on that point or seldom returns to it.
"""

import numpy as np

from mptgen.fitting.newton import minimise
from mptgen.fitting.problem import Problem
from mptgen.labels import Floats

_FIRST_STARTS = 2
_MORE_STARTS = 7
_MOST_ROUNDS = 10
_MOST_UNCONFIRMED_ROUNDS = 3
_EDGE = 0.02


def search(problem: Problem, values: Floats) -> tuple[Floats, Floats, Floats]:
    """Each problem's best point, its loss, and the best other point found far from it."""
    data, tolerance = problem.pack(values), problem.loss.tolerance
    count = data.shape[-1]
    best = np.repeat(problem.cloud.points[:, :1], count, axis=1)
    rival, least, rival_loss = best.copy(), np.full(count, np.inf), np.full(count, np.inf)
    rng = np.random.default_rng(0)
    unsure, used = np.arange(count), 0
    for round_ in range(_MOST_ROUNDS):
        own, before = data[..., unsure], least[unsure]
        wanted = used + (_MORE_STARTS if round_ else _FIRST_STARTS)
        starts = problem.cloud.points[:, problem.cloud.best_apart(problem.loss, own, wanted)[used:]]
        if round_:
            starts = np.concatenate([starts, _variations(problem, best[:, unsure], rng)], axis=1)
        used = wanted
        ends, losses = _run(problem, starts, own, before)

        ends = np.concatenate([best[:, None, unsure], rival[:, None, unsure], ends], axis=1)
        known = np.concatenate([[before, rival_loss[unsure]], losses])
        best[:, unsure], least[unsure] = _lowest(ends, known)
        apart = np.abs(np.tanh(ends / 2) - np.tanh(best[:, None, unsure] / 2)) > 0.02
        rival[:, unsure], rival_loss[unsure] = _lowest(ends, np.where(apart.any(0), known, np.inf))

        now = least[unsure]
        agreeing = np.mean(losses <= now + 1e-3 * np.minimum(now, 1) + 100 * tolerance, axis=0)
        if round_:
            again = (now < before - 100 * tolerance) | (
                (agreeing < 0.3) & (round_ < _MOST_UNCONFIRMED_ROUNDS)
            )
        else:
            again = (agreeing < 1) | (problem.objective.least_rise(best, [data]) < now)
        unsure = unsure[again & (now > 2 * tolerance)]
        if not len(unsure):
            break
    return best, least, rival


def _run(problem: Problem, starts: Floats, data: Floats, to_beat: Floats) -> tuple[Floats, Floats]:
    """`starts` and the results are (unknowns, starts, problems)."""
    unknowns, each, count = starts.shape
    owner = np.tile(np.arange(count), each)
    flat, tolerance = starts.reshape(unknowns, each * count), problem.loss.tolerance
    x, loss = minimise(problem.objective, flat, [data[..., owner]], tolerance, owner, to_beat)
    return x.reshape(starts.shape), loss.reshape(each, count)


def _lowest(points: Floats, losses: Floats) -> tuple[Floats, Floats]:
    chosen, problems = losses.argmin(axis=0), np.arange(losses.shape[1])
    return points[:, chosen, problems], losses[chosen, problems]


def _variations(problem: Problem, best: Floats, rng: np.random.Generator) -> Floats:
    """Copies of the best points with some unknowns at an edge.

    Those that have no effect there always move: when one branch is never taken, only another
    value of the parameters below it can show that it should be.
    """
    unknowns = problem.unknowns
    shape = unknowns.count, _MORE_STARTS
    edges = unknowns.model.spread(rng.choice([_EDGE, 1 - _EDGE], shape), unknowns.coordinate)
    moved = rng.random(shape) < np.linspace(0.2, 0.7, _MORE_STARTS)
    inside = unknowns.inward(best, _EDGE)
    return np.where(
        moved[:, :, None] | problem.outputs.idle(best)[:, None], edges[:, :, None], inside[:, None]
    )
