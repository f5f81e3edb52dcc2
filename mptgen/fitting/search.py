"""The search for the global optimum. It is the same on every run.

Every problem gets a few starts from the cloud and near corners. That settles many: the fit is
perfect, or all runs agree and the loss rises steeply all around. The others get rounds of further
starts, also from variations on the two best minima so far. Rounds go on while they find a better
minimum or a new runner-up, or seldom return to the best.
"""

import numpy as np

from mptgen.fitting.newton import minimise_from_each
from mptgen.fitting.problem import Problem
from mptgen.fitting.ranks import at_wall
from mptgen.fitting.variations import near_corners, variations
from mptgen.labels import Flags, Floats

_FIRST_STARTS = 5
_MORE_STARTS = 4
_CORNERS = (1, 4, 12)
"""How many starts lie near corners in the first round, the second and each later one."""
_SHARES_MOVED = (0.0, 0.3, 0.6)
"""For each pair of variations on the best point, the share of the unknowns that go to an edge."""
_MOST_ROUNDS = 10
_MOST_ROUNDS_WITHOUT_GAIN = 3
_MANY_WALLS = 4
_APART = 0.02
_BEST, _RIVAL, _RUNNER_UP = range(3)


def search(problem: Problem, values: Floats) -> tuple[Floats, Floats, Floats]:
    """Each problem's best point, its loss, and its rival: the best other point far from it."""
    data, tolerance = problem.pack(values), problem.loss.tolerance
    count = data.shape[-1]
    points = np.tile(problem.cloud.points[:, :1, None], (1, 3, count))
    losses = np.full((3, count), np.inf)
    rng = np.random.default_rng(0)
    unsure, used = np.arange(count), 0
    for round_ in range(_MOST_ROUNDS):
        own, kept, before = data[..., unsure], points[..., unsure], losses[:, unsure]
        wanted = used + (_MORE_STARTS if round_ else _FIRST_STARTS)
        starts = [
            problem.cloud.points[:, problem.cloud.best_apart(problem.loss, own, wanted)[used:]],
            near_corners(problem, own, _CORNERS[min(round_, 2)], rng),
        ]
        used = wanted
        if round_:
            starts += [
                variations(problem, kept[:, _BEST], own, _SHARES_MOVED, rng),
                variations(problem, kept[:, _RUNNER_UP], own, _SHARES_MOVED[:1], rng),
                kept[:, _BEST, None],  # It runs too, as the one to beat.
            ]
        ends, reached = minimise_from_each(
            problem.objective, np.concatenate(starts, axis=1), own, tolerance, race=True
        )
        kept, now = _leaders(problem, np.concatenate([kept, ends], 1), np.vstack([before, reached]))
        points[..., unsure], losses[:, unsure] = kept, now

        best, least = kept[:, _BEST], now[_BEST]
        agreeing = np.mean(reached <= least + 1e-3 * np.minimum(least, 1) + 100 * tolerance, axis=0)
        if round_:
            contender = now[_RUNNER_UP] < np.minimum(0.98 * before[_RUNNER_UP], 1.5 * least)
            again = least < before[_BEST] - 100 * tolerance
            again |= (contender | (agreeing < 0.33)) & (round_ < _MOST_ROUNDS_WITHOUT_GAIN)
            if round_ == 1:
                # Minima of like depth, or at many walls, tend to come in numbers.
                stuck = at_wall(problem, best) | problem.outputs.idle(best)
                again |= (now[_RUNNER_UP] < 3 * least) | (stuck.sum(axis=0) >= _MANY_WALLS)
        else:
            again = (agreeing < 1) | (problem.objective.least_rise(best, [own]) < least)
            # A G² this large may reject the model, so it has to be sure.
            again |= least > problem.outputs.rows
        unsure = unsure[again & (least > 2 * tolerance)]
        if not len(unsure):
            break
    return points[:, _BEST], losses[_BEST], points[:, _RIVAL]


def _leaders(problem: Problem, points: Floats, losses: Floats) -> tuple[Floats, Floats]:
    """The best point; the rival, with other coordinates; the runner-up, with other predictions.

    Where there is no rival or runner-up, the best stands in with an infinite loss.
    """
    problems, best = np.arange(losses.shape[1]), losses.argmin(axis=0)

    def apart(features: Floats) -> Flags:
        gaps = np.abs(features - features[:, None, best, problems])
        return gaps.max(axis=0, initial=0) > _APART

    predictions = problem.outputs.values(points.reshape(len(points), losses.size))
    others = [apart(np.tanh(points / 2)), apart(predictions.reshape(-1, *losses.shape))]
    eligible = np.where([np.ones(losses.shape, bool), *others], losses, np.inf)
    lowest = eligible.min(axis=1)
    return points[:, np.where(np.isinf(lowest), best, eligible.argmin(axis=1)), problems], lowest
