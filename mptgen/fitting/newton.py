"""Damped, projected Newton steps, taken by many runs together.

A rejected step is an ordinary iteration, so no run waits for another, and a run's path never
depends on which other problems are in the batch.
"""

from dataclasses import dataclass

import numpy as np

from mptgen.fitting.objective import Data, Objective
from mptgen.fitting.race import Race
from mptgen.fitting.step import dot, newton_step
from mptgen.labels import Flags, Floats, Integers

_FIRST_RADIUS = 0.3
"""A short first step keeps a run in the basin where it starts."""
_FIRST_UNBOUNDED_RADIUS = 2.0
_MOST_STRIDE = 8
_MOST_STEPS = 400


@dataclass
class _Runs:
    """The state of the runs still in the batch. Every array has them along its last axis."""

    index: Integers
    live: Flags
    x: Floats
    loss: Floats
    gradient: Floats
    hessian: Floats
    radius: Floats
    step: Floats
    stride: Floats
    """How many times over the step is taken."""
    promise: Floats
    """The fall in the loss that the step promises."""


@np.errstate(all="ignore")
def minimise(
    objective: Objective,
    x: Floats,
    data: Data,
    tolerance: float,
    problem: Integers | None = None,
    most_steps: int = _MOST_STEPS,
) -> tuple[Floats, Floats]:
    """Follow each column of `x` down to a local minimum, and return those with their losses.

    Runs with the same number in `problem` race, and the losers stop early.
    """
    count = x.shape[1]
    final_x, final_loss = x.copy(), np.empty(count)
    race = None if problem is None else Race(len(x), problem)
    radius = _FIRST_UNBOUNDED_RADIUS if objective.unknowns.unbounded.any() else _FIRST_RADIUS
    runs = _Runs(
        np.arange(count),
        np.ones(count, bool),
        x,
        *objective.expand(x, data, np.full(count, np.inf)),
        radius=np.maximum(
            radius, np.abs(x * ~objective.unknowns.logarithmic).max(axis=0, initial=0) / 20
        ),
        step=np.zeros_like(x),
        stride=np.ones(count),
        promise=np.full(count, np.inf),
    )
    runs.loss[np.isnan(runs.loss)] = np.inf

    for steps_left in reversed(range(most_steps)):
        prospect = _choose_step(objective, runs)
        done = ~(runs.promise > tolerance) | (runs.loss < tolerance) | (steps_left == 0)
        if race:
            goal = runs.x + runs.step
            done |= race.retire(runs.index, runs.live, runs.loss, goal, prospect, tolerance)
        if len(finished := np.flatnonzero(done & runs.live)):
            final_x[:, runs.index[finished]] = runs.x[:, finished]
            final_loss[runs.index[finished]] = runs.loss[finished]
            runs.live[finished] = False
            keep = np.flatnonzero(runs.live)
            if not len(keep):
                break
            # Finished runs idle along until it pays to take them out.
            if len(keep) < 0.85 * len(runs.live):
                runs = _Runs(*(array.take(keep, -1) for array in vars(runs).values()))
                data = [array.take(keep, -1) for array in data]
        _take_step(objective, runs, data)
    ends = race.finishers() if race else slice(None)
    return final_x[:, ends], final_loss[ends]


def minimise_from_each(
    objective: Objective,
    starts: Floats,
    data: Floats,
    tolerance: float,
    *,
    race: bool = False,
    most_steps: int = _MOST_STEPS,
) -> tuple[Floats, Floats]:
    """Several runs per problem. `starts` and the ends are (unknowns, starts, problems)."""
    unknowns, each, count = starts.shape
    flat = starts.reshape(unknowns, each * count)
    owner = np.tile(np.arange(count), each) if race else None
    x, loss = minimise(objective, flat, [np.tile(data, each)], tolerance, owner, most_steps)
    return x.reshape(starts.shape), loss.reshape(each, count)


def _choose_step(objective: Objective, runs: _Runs) -> Floats:
    """Set each run's next step. Returns the larger of its last two promises."""
    step = newton_step(objective, runs.x, runs.gradient, runs.hessian, runs.radius)
    promise = np.abs(dot(step, runs.gradient))
    prospect = np.maximum(promise, runs.promise)
    # The same step again means a limit or a long valley, so go further each time.
    change = step - runs.step
    steady = dot(change, change) < 0.1 * dot(step, step)
    runs.stride = np.where(steady, np.minimum(2 * runs.stride, _MOST_STRIDE), 1)
    runs.step, runs.promise = step, promise
    return prospect


def _take_step(objective: Objective, runs: _Runs, data: Data) -> None:
    x = runs.x + runs.step * runs.stride
    np.maximum(x, objective.unknowns.low, out=x)
    np.minimum(x, objective.unknowns.high, out=x)
    loss, gradient, hessian = objective.expand(x, data, runs.loss)
    runs.radius *= 4
    worse = np.flatnonzero(~((loss < runs.loss) & np.isfinite(gradient.sum(axis=0))))
    if len(worse):
        for new, old in zip(
            (x, loss, gradient, hessian),
            (runs.x, runs.loss, runs.gradient, runs.hessian),
            strict=True,
        ):
            new[..., worse] = old[..., worse]
        step, radius = runs.step[:, worse], runs.radius[worse] / 4
        shorter = 0.3 * np.minimum(radius, np.sqrt(dot(step, step)))
        runs.radius[worse] = np.where(runs.stride[worse] > 1, radius, shorter)
        runs.step[:, worse] = 0
    runs.x, runs.loss, runs.gradient, runs.hessian = x, loss, gradient, hessian
