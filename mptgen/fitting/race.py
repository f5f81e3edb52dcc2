"""Runs on the same problem compete, so that only those that might win are followed to the end."""

import numpy as np

from mptgen.fitting.step import dot
from mptgen.labels import Flags, Floats, Integers

_SAME_GOAL = 0.04
_OPTIMISM = 5
"""A run stays in while this many times the fall that it promises would give it the lead."""


class Race:
    """`problem` holds the problem of each run."""

    def __init__(self, unknowns: int, problem: Integers) -> None:
        count = int(problem.max(initial=-1)) + 1
        self._problem = problem
        self._least, self._leader = np.full(count, np.inf), np.zeros(count, np.intp)
        self._goal = np.full((unknowns, count), np.nan)
        self._follows = np.arange(len(problem))

    def retire(
        self, runs: Integers, live: Flags, loss: Floats, goal: Floats, prospect: Floats, good: float
    ) -> Flags:
        """Which runs need go no further, given where each is heading.

        Those head where their leader does, or cannot catch it, or trail a loss that is `good`.
        """
        problem = self._problem[runs]
        np.minimum.at(self._least, problem, np.where(live, loss, np.inf))
        least = self._least[problem]
        ahead = np.flatnonzero((loss == least) & live)
        self._leader[problem[ahead]], self._goal[:, problem[ahead]] = runs[ahead], goal[:, ahead]
        gap = goal - self._goal.take(problem, -1)
        joins = (dot(gap, gap) < _SAME_GOAL**2) & (loss > least) & live
        self._follows[runs[joins]] = self._leader[problem[joins]]
        return joins | (loss - least > _OPTIMISM * prospect) | (least < good)

    def finishers(self) -> Integers:
        """For each run, itself or the run that went the rest of its way."""
        ends = self._follows
        while not np.array_equal(further := ends[ends], ends):
            ends = further
        return ends
