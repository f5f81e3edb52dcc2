"""Follows a profile likelihood, by the same solver.

A stiff spring pulls one quantity away from its estimate while all else adjusts. Wherever the run
comes to rest is a point of the profile, and the spring's force is the profile's slope there, so
Newton's method finds where G² has risen by the critical value.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mptgen.fitting.losses import Squared
from mptgen.fitting.newton import minimise
from mptgen.fitting.problem import Problem
from mptgen.labels import Floats, Integers

FIRST_REACH = 0.05
_STIFFNESS = 400.0
_ENDLESS = 1e6
_MOST_ROUNDS = 30


@dataclass(frozen=True)
class Ends:
    """The interval ends being sought. Every array has them along its last axis."""

    row: Integers
    sign: Integers
    data: Floats
    least: Floats
    """G² at the estimate."""

    def __getitem__(self, some: Integers) -> "Ends":
        return Ends(*(array.take(some, -1) for array in vars(self).values()))


class Profile:
    def __init__(self, problem: Problem, quantities: Sequence[int], critical: float) -> None:
        self.problem, self.critical = problem, critical
        self._objective = problem.pulling(quantities)
        self.part = self._objective.parts[1][0]
        tasks = problem.unknowns.tasks
        rows = slice(quantities[0] * tasks, (quantities[-1] + 1) * tasks)
        self._range, self._unit = problem.ranges()[:, rows, 0], problem.units()[rows, 0]
        free = set(range(len(problem.model.parameters))).difference(*problem.model.constrained)
        self._free = np.repeat([quantity in free for quantity in quantities], tasks)
        """Whether nothing but its range can stop a row."""

    def come_in(self, ends: Ends, x: Floats) -> Floats:
        """From an infinite estimate's arbitrary value, in to where the profile begins to rise."""
        runs = np.arange(x.shape[1])
        for _ in range(100):
            if not len(runs):
                break
            value = self.value(ends[runs], x[:, runs])
            nearer, height = self.pull(ends[runs], x[:, runs], value / 2, _STIFFNESS / value**2)
            level = np.flatnonzero((height < self.critical / 2) & (np.abs(value) > 1))
            runs = runs[level]
            x[:, runs] = nearer[:, level]
        return x

    def follow(
        self, ends: Ends, x: Floats, reach: Floats | float = FIRST_REACH
    ) -> tuple[Floats, Floats]:
        """From `x`, each value at which the profile reaches the critical height or stops."""
        unknowns = self.problem.unknowns
        # On a wall a root's slope is infinite.
        x = x.clip(unknowns.low + 1e-13, unknowns.high - 1e-13)
        start = self.value(ends, x)
        reach = np.minimum(reach, 0.3 * (1 + np.abs(start)))
        found, at, runs = start.copy(), x.copy(), np.arange(len(start))
        inside, outside, force = np.zeros(len(runs)), np.full(len(runs), np.inf), 0 * start
        low, high = self._range[:, ends.row]
        room = np.where(ends.sign > 0, high - start, start - low)
        # Far out in log-odds no spring is felt.
        x = np.where(unknowns.logarithmic & np.isfinite(high - low), unknowns.inward(x), x)
        within, last, level_from = x, np.zeros(len(runs)), np.zeros(len(runs))
        for _ in range(_MOST_ROUNDS):
            stiffness = _STIFFNESS / np.minimum(reach, 5 * (outside - inside)) ** 2
            aim = reach + force / stiffness
            x, height = self.pull(ends, x, start + ends.sign * aim, stiffness)
            moved = ends.sign * (self.value(ends, x) - start)
            force = stiffness * (aim - moved)
            correction = np.nan_to_num((self.critical - height) * height / force, posinf=_ENDLESS)

            below, arrived = height < self.critical, np.abs(height - self.critical) < 0.01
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
            level = below & (np.abs(height - last) < 1e-3)
            last, level_from = height, np.where(level, level_from, moved)
            endless = below & (moved > _ENDLESS * np.maximum(self._unit[ends.row], 1))
            # After a long level stretch, what stops a free parameter is overflow or rounding.
            unwalled = self._free[ends.row] & np.isinf(room)
            endless |= unwalled & stopped & level & (moved > 10 * (level_from + np.abs(start)))
            shift = np.select(
                [arrived, endless], [correction.clip(-0.05 * moved, 0.05 * moved), np.inf]
            )
            found[runs], at[:, runs] = start + ends.sign * (moved + shift), x
            # A run that has gone far past the end may lie on a plateau, from which none comes back.
            astray = ~below & ~((height < 1.5 * self.critical) & (moved < 0.999 * outside))
            within = np.where(below, x, within)
            x = np.where(astray, within, x)
            inside, outside = np.where(below, moved, inside), np.where(below, outside, moved)
            # Where the profile is level the force is only noise, and must not hold the steps back.
            correction = np.where(level & np.isinf(outside), 2 * moved, correction)
            reach = np.minimum(moved + correction, 3 * moved)
            halfway = np.where(np.isfinite(outside), (inside + outside) / 2, 2 * inside)
            reach = np.where((inside < reach) & (reach < outside), reach, halfway)
            force = np.nan_to_num(np.where(below, force, 0).clip(0, 2 * self.critical**2 / reach))
            going = feeble | (~(arrived | stopped | endless) & (outside - inside > 1e-5 * reach))
            reach, force = np.where(feeble, np.maximum(shorter, 2 * inside), reach), force * ~feeble
            if not len(keep := np.flatnonzero(going)):
                break
            ends, x, runs, start, room = ends[keep], x[:, keep], runs[keep], start[keep], room[keep]
            within, last, level_from = within[:, keep], last[keep], level_from[keep]
            reach, inside, outside, force = reach[keep], inside[keep], outside[keep], force[keep]
        return found, at

    def pull(
        self, ends: Ends, x: Floats, target: Floats, stiffness: Floats
    ) -> tuple[Floats, Floats]:
        """Where runs come to rest, and the height there: the square root of the rise in G²."""
        targets = np.full((self.part.rows, len(target)), np.nan)
        targets[ends.row, np.arange(len(target))] = target
        x, _ = minimise(self._objective, x, [ends.data, Squared.pack(targets, stiffness)], 1e-4)
        return x, np.sqrt(np.maximum(self.problem.misfit(x, ends.data) - ends.least, 1e-12))

    def value(self, ends: Ends, x: Floats) -> Floats:
        return self.part.values(x)[ends.row, np.arange(x.shape[1])]
