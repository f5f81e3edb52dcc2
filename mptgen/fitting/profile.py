"""Profile-likelihood intervals, by the same solver.

A stiff spring pulls one quantity away from its estimate while all else adjusts. Wherever the run
comes to rest is a point of the profile, and the spring's force is the profile's slope there, so
Newton's method finds where G² has risen by the critical value. Where the likelihood is flat,
other starts then look for a lower G² at that end, and the search goes on from any that find one.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mptgen.fitting.estimates import Status
from mptgen.fitting.losses import Squared
from mptgen.fitting.newton import minimise
from mptgen.fitting.problem import Problem
from mptgen.labels import Flags, Floats, Integers

_STIFFNESS = 400.0
_FIRST_REACH = 0.05
_ENDLESS = 1e6
_MOST_ROUNDS = 30
_MOST_RESTARTS = 3
_MOST_UNKNOWNS_RESTARTED = 32
"""With more unknowns than this, a few blind restarts find nothing."""


@dataclass(frozen=True)
class _Ends:
    """The interval ends being sought. Every array has them along its last axis."""

    row: Integers
    sign: Integers
    data: Floats
    least: Floats
    """G² at the estimate."""

    def __getitem__(self, some: Integers) -> "_Ends":
        return _Ends(*(array.take(some, -1) for array in vars(self).values()))


@np.errstate(all="ignore")
def profile_intervals(
    problem: Problem,
    values: Floats,
    x: Floats,
    rival: Floats,
    status: NDArray[np.int8],
    endless: Flags,
    errors: Floats,
    critical: float,
) -> tuple[Floats, Floats]:
    """The ends for each quantity that the data determine. `critical` is a normal quantile."""
    tasks, count = problem.unknowns.tasks, len(problem.model.parameters)
    data, twin = problem.pack(values), _first_twins(problem)
    least = problem.misfit(x, data)
    flat = problem.objective.least_rise(x, [data]) < 2 * critical**2
    flat |= (status == Status.BOUNDARY).any(axis=0)
    flat &= problem.unknowns.count <= _MOST_UNKNOWNS_RESTARTED
    reach = np.where((status == Status.OK) & (errors > 1e-6), errors * critical, _FIRST_REACH)
    low, high = problem.ranges()
    infinite = np.where(endless, np.sign(problem.quantities.values(x)), 0)
    wanted = (status <= Status.BOUNDARY) & (twin == np.arange(len(twin)))[:, None]
    found = np.full((2, *status.shape), np.nan)
    # A derived quantity can be 0/0, which must not spoil the runs of the others.
    groups = [range(count), *(range(q, q + 1) for q in range(count, len(problem.model.quantities)))]
    for group in groups:
        rows = slice(group.start * tasks, group.stop * tasks)
        if not len(runs := np.argwhere(np.stack([wanted[rows]] * 2))):
            continue
        profile = _Profile(problem, group, critical)
        pieces = -(-len(runs) // problem.objective.width)
        for side, row, own in (piece.T for piece in np.array_split(runs, pieces)):
            ends = _Ends(row, 2 * side - 1, data[..., own], least[own])
            origin, first = x[:, own], reach[rows][row, own]
            some = np.flatnonzero(infinite[rows][row, own] == -ends.sign)
            origin[:, some] = profile.come_in(ends[some], origin[:, some])
            value, at = profile.follow(ends, origin, first)
            some = np.flatnonzero(flat[own])
            value[some] = profile.widen(ends[some], value[some], at[:, some], rival[:, own[some]])
            outward = infinite[rows][row, own] == ends.sign
            found[:, rows][side, row, own] = np.where(outward, ends.sign * np.inf, value)
    return found[0, twin].clip(low, high), found[1, twin].clip(low, high)


class _Profile:
    def __init__(self, problem: Problem, quantities: Sequence[int], critical: float) -> None:
        self._problem, self._critical = problem, critical
        self._objective = problem.pulling(quantities)
        self._part = self._objective.parts[1][0]
        tasks = problem.unknowns.tasks
        self._range = problem.ranges()[:, quantities[0] * tasks : (quantities[-1] + 1) * tasks, 0]

    def come_in(self, ends: _Ends, x: Floats) -> Floats:
        """From an infinite estimate's arbitrary value, in to where the profile begins to rise."""
        runs = np.arange(x.shape[1])
        for _ in range(100):
            if not len(runs):
                break
            value = self._value(ends[runs], x[:, runs])
            nearer, height = self._pull(ends[runs], x[:, runs], value / 2, _STIFFNESS / value**2)
            level = np.flatnonzero((height < self._critical / 2) & (np.abs(value) > 1))
            runs = runs[level]
            x[:, runs] = nearer[:, level]
        return x

    def follow(self, ends: _Ends, x: Floats, reach: Floats) -> tuple[Floats, Floats]:
        """From `x`, each value at which the profile reaches the critical height or stops."""
        start = self._value(ends, x)
        reach = np.minimum(reach, 0.3 * (1 + np.abs(start)))
        found, at, runs = start.copy(), x.copy(), np.arange(len(start))
        inside, outside, force = np.zeros(len(runs)), np.full(len(runs), np.inf), 0 * start
        low, high = self._range[:, ends.row]
        room = np.where(ends.sign > 0, high - start, start - low)
        unknowns = self._problem.unknowns
        # Far out in log-odds no spring is felt, and on a wall a root's slope is infinite.
        x = np.where(unknowns.logarithmic & np.isfinite(high - low), unknowns.inward(x), x)
        x = x.clip(unknowns.low + 1e-13, unknowns.high - 1e-13)
        for _ in range(_MOST_ROUNDS):
            stiffness = _STIFFNESS / np.minimum(reach, 5 * (outside - inside)) ** 2
            aim = reach + force / stiffness
            x, height = self._pull(ends, x, start + ends.sign * aim, stiffness)
            moved = ends.sign * (self._value(ends, x) - start)
            force = stiffness * (aim - moved)
            correction = np.nan_to_num((self._critical - height) * height / force, posinf=_ENDLESS)

            below, arrived = height < self._critical, np.abs(height - self._critical) < 0.01
            stopped = below & (moved - inside < 0.3 * (reach - inside))
            # A spring that moves nothing may have met a wall, or only a slope too steep for it.
            feeble = (
                stopped
                & (moved < 0.3 * reach)
                & (inside < 0.01 * reach)
                & (room > 1e-9)
                & (reach > 1e-11)
            )
            shorter = reach / 100
            endless = below & (moved > _ENDLESS)
            shift = np.select(
                [arrived, endless], [correction.clip(-0.05 * moved, 0.05 * moved), np.inf]
            )
            found[runs], at[:, runs] = start + ends.sign * (moved + shift), x
            inside, outside = np.where(below, moved, inside), np.where(below, outside, moved)
            reach = np.minimum(moved + correction, 3 * moved)
            halfway = np.where(np.isfinite(outside), (inside + outside) / 2, 2 * inside)
            reach = np.where((inside < reach) & (reach < outside), reach, halfway)
            force = np.nan_to_num(np.where(below, force, 0).clip(0, 2 * self._critical**2 / reach))
            going = feeble | (~(arrived | stopped | endless) & (outside - inside > 1e-5 * reach))
            reach, force = np.where(feeble, np.maximum(shorter, 2 * inside), reach), force * ~feeble
            if not len(keep := np.flatnonzero(going)):
                break
            ends, x, runs, start, room = ends[keep], x[:, keep], runs[keep], start[keep], room[keep]
            reach, inside, outside, force = reach[keep], inside[keep], outside[keep], force[keep]
        return found, at

    def widen(self, ends: _Ends, value: Floats, at: Floats, rival: Floats) -> Floats:
        """Move each end on wherever another basin lies below the critical height there."""
        unknowns = self._problem.unknowns
        runs = np.arange(len(value))
        for _ in range(_MOST_RESTARTS):
            if not len(runs):
                break
            count, here = len(runs), unknowns.inward(at, edge=0.05)
            mirrored = unknowns.mirror(here)
            revived = np.where(self._problem.outputs.idle(at), mirrored, here)
            starts = np.hstack([unknowns.inward(rival, 0.05), mirrored, revived])
            thrice = ends[np.tile(np.arange(count), 3)]
            x, _ = self._pull(thrice, starts, np.tile(value[runs], 3), np.full(3 * count, 1e5))
            x, each = np.hstack([x, rival]), ends[np.tile(np.arange(count), 4)]
            beyond = each.sign * (self._value(each, x) - np.tile(value[runs], 4))
            height = np.where(beyond > -1e-3, self._height(each, x), np.inf).reshape(4, count)
            better = np.flatnonzero(height.min(axis=0) < self._critical - 0.02)
            if not len(better):
                break
            x = x[:, height.argmin(axis=0)[better] * count + better]
            ends, runs, rival = ends[better], runs[better], rival[:, better]
            further, at = self.follow(ends, x, np.full(len(runs), _FIRST_REACH))
            gained = np.flatnonzero(ends.sign * (further - value[runs]) > 1e-4)
            ends, runs, rival, at = ends[gained], runs[gained], rival[:, gained], at[:, gained]
            value[runs] = further[gained]
        return value

    def _pull(
        self, ends: _Ends, x: Floats, target: Floats, stiffness: Floats
    ) -> tuple[Floats, Floats]:
        targets = np.full((self._part.rows, len(target)), np.nan)
        targets[ends.row, np.arange(len(target))] = target
        x, _ = minimise(self._objective, x, [ends.data, Squared.pack(targets, stiffness)], 1e-4)
        return x, self._height(ends, x)

    def _height(self, ends: _Ends, x: Floats) -> Floats:
        """The square root of the rise in G², which is nearly straight in the quantity."""
        return np.sqrt(np.maximum(self._problem.misfit(x, ends.data) - ends.least, 1e-12))

    def _value(self, ends: _Ends, x: Floats) -> Floats:
        return self._part.values(x)[ends.row, np.arange(x.shape[1])]


def _first_twins(problem: Problem) -> Integers:
    """For each quantity in each task, the first row that is the same by sharing."""
    _, rows, unknowns = problem.quantities.first
    behind = [[row // problem.unknowns.tasks] for row in range(problem.quantities.rows)]
    for row, unknown in zip(rows.tolist(), unknowns.tolist(), strict=True):
        behind[row].append(unknown)
    firsts: dict[tuple[int, ...], int] = {}
    return np.array([firsts.setdefault(tuple(key), row) for row, key in enumerate(behind)], np.intp)
