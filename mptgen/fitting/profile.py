"""Profile-likelihood intervals, by the same solver.

A stiff spring pulls one quantity away from its estimate while all else adjusts. Wherever the run
comes to rest is a point of the exact profile, and the spring's force is the profile's slope there,
so Newton's method finds where G² has risen by the critical value.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mptgen.fitting.estimates import Status
from mptgen.fitting.losses import Squared
from mptgen.fitting.newton import minimise
from mptgen.fitting.problem import Problem
from mptgen.labels import Floats, Integers

_STIFFNESS = 400.0
_MOST_ROUNDS = 25
_RUNS_AT_ONCE = 600_000


def profile_intervals(
    problem: Problem,
    values: Floats,
    x: Floats,
    status: NDArray[np.int8],
    errors: Floats,
    critical: float,
) -> tuple[Floats, Floats]:
    """The ends for each quantity that the data determine. `critical` is a normal quantile."""
    tasks, count = problem.unknowns.tasks, len(problem.model.parameters)
    ends = np.full((2, *status.shape), np.nan)
    twin = _first_twins(problem)
    wanted = (status <= Status.BOUNDARY) & (twin == np.arange(len(twin)))[:, None]
    # A derived quantity can be 0/0, which must not spoil the runs of the others.
    groups = [range(count), *(range(q, q + 1) for q in range(count, len(problem.model.quantities)))]
    data = problem.pack(values)
    for group in groups:
        rows = slice(group.start * tasks, group.stop * tasks)
        runs = np.argwhere(np.stack([wanted[rows]] * 2))
        pieces = -(-len(runs) * problem.objective.work // _RUNS_AT_ONCE)
        for side, row, own in (
            piece.T for piece in np.array_split(runs, max(pieces, 1)) if len(piece)
        ):
            guess = errors[rows][row, own] * critical
            ends[:, rows][side, row, own] = _follow(
                problem, group, data[..., own], x[:, own], row, 2 * side - 1, guess, critical
            )
    low, high = problem.ranges()
    return ends[0, twin].clip(low, high), ends[1, twin].clip(low, high)


def _first_twins(problem: Problem) -> Integers:
    """For each quantity in each task, the first row that is the same by sharing."""
    _, rows, unknowns = problem.quantities.first
    behind: list[list[int]] = [
        [row // problem.unknowns.tasks] for row in range(problem.quantities.rows)
    ]
    for row, unknown in zip(rows.tolist(), unknowns.tolist(), strict=True):
        behind[row].append(unknown)
    firsts: dict[tuple[int, ...], int] = {}
    return np.array([firsts.setdefault(tuple(key), row) for row, key in enumerate(behind)])


@np.errstate(all="ignore")
def _follow(
    problem: Problem,
    quantities: Sequence[int],
    data: Floats,
    x: Floats,
    row: Integers,
    sign: Integers,
    guess: Floats,
    critical: float,
) -> Floats:
    """For each run, where its quantity's profile reaches the critical height, or else ends."""
    objective = problem.pulling(quantities)
    part = objective.parts[1][0]
    runs = np.arange(len(row))
    start, floor = part.values(x)[row, runs], _g2(problem, x, data)
    reach = np.where(guess > 0, np.minimum(guess, 0.3 * (1 + np.abs(start))), 0.05)
    short, long = np.zeros(len(runs)), np.full(len(runs), np.inf)
    ends = np.full(len(runs), np.nan)
    # Far out in log-odds no spring is felt.
    x = np.where(problem.unknowns.unbounded, x / np.maximum(np.abs(x).max(axis=0) / 8, 1), x)
    for _ in range(_MOST_ROUNDS):
        each = np.arange(len(runs))
        targets = np.full((part.rows, len(runs)), np.nan)
        targets[row, each] = start + sign * reach
        stiffness = _STIFFNESS / reach**2
        x, _ = minimise(objective, x, [data, Squared.pack(targets, stiffness)], 1e-5)
        moved = sign * (part.values(x)[row, each] - start)
        height = np.sqrt(np.maximum(_g2(problem, x, data) - floor, 1e-12))
        slope = stiffness * (reach - moved) / height
        correction = np.nan_to_num((critical - height) / slope, posinf=1e9, neginf=-1e9)

        below = height < critical
        short, long = np.where(below, reach, short), np.where(below, long, reach)
        arrived = np.abs(critical - height) < 0.01
        blocked = below & ((moved < 0.9 * reach) | (reach > 1e6))
        ends[runs] = start + sign * (moved + np.where(arrived, correction, 0))
        ends[runs[below & (reach > 1e6)]] *= np.inf
        aim = np.minimum(reach + correction, 3 * reach)
        halved = np.where(np.isfinite(long), (short + long) / 2, 2 * reach)
        reach = np.where((short < aim) & (aim < long), aim, halved)
        keep = np.flatnonzero(~(arrived | blocked | (long - short < 1e-5 * reach)))
        if not len(keep):
            break
        runs, row, sign, start, floor = runs[keep], row[keep], sign[keep], start[keep], floor[keep]
        reach, short, long, x, data = (
            reach[keep],
            short[keep],
            long[keep],
            x[:, keep],
            data[..., keep],
        )
    return ends


def _g2(problem: Problem, x: Floats, data: Floats) -> Floats:
    return problem.loss.terms(problem.outputs.values(x), data)[0].sum(axis=0)
