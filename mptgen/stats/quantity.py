"""One quantity's estimates, reduced to a number per participant."""

from dataclasses import dataclass

import numpy as np

from mptgen.fitting.estimates import Status
from mptgen.fitting.fit import Fit
from mptgen.fitting.layout import cells
from mptgen.labels import Flags, Floats, Integers, group_rows

NOISE = 1e-5
"""Estimates that differ by less than this share of their range are the same."""


@dataclass(frozen=True, eq=False)
class Sample:
    """Arrays run over all of the study's participants."""

    values: Floats
    """NaN for those without a determined estimate here."""
    present: Flags
    """Who has a task here."""
    undetermined: int
    """How many estimates were left out, failed ones included."""

    @property
    def known(self) -> Floats:
        return self.values[~np.isnan(self.values)]


class Quantity:
    """A parameter or derived quantity in each row of a fit."""

    def __init__(self, fit: Fit, name: str) -> None:
        self.name, self.data = name, fit.data
        column = fit.model.quantities.index(name)
        self.estimated: Flags = fit.estimates.status[:, column] != Status.FIXED
        self.values = fit.estimates.determined[:, column]
        self._unit = cells(fit.data, fit.model.per[name])
        low, high = fit.model.ranges[name]
        sizes = np.abs(self.values[np.isfinite(self.values)])
        typical = max(1.0, float(np.median(sizes))) if len(sizes) else 1.0
        self.noise = NOISE * min(high - low, typical)

    def shared_between(self, a: Integers, b: Integers) -> bool:
        """Whether some row of `a` has the very estimate that a row of `b` has."""
        return bool(np.isin(self._unit[a], self._unit[b]).any())

    def shared_across(self, factor: str) -> bool:
        """Whether some estimate stands for several levels of the factor."""
        both = [self._unit, self.data.factors[factor].codes]
        return len(group_rows(both, len(self.data))[1]) > len(np.unique(self._unit))

    def sample(self, rows: Integers) -> Sample:
        """Each participant's mean over the rows, in which a shared estimate counts once."""
        rows = rows[self.estimated[rows]]
        rows = rows[np.unique(self._unit[rows], return_index=True)[1]]
        return self._averaged(self.values, rows)

    def with_answers(self, answers: Floats, rows: Integers) -> tuple[Sample, Floats]:
        """The sample and each participant's mean answer, both over the tasks that have both."""
        rows = rows[self.estimated[rows] & ~np.isnan(answers[rows])]
        usable = np.where(np.isnan(self.values), np.nan, answers)
        return self.sample(rows), self._averaged(usable, rows).values

    @np.errstate(invalid="ignore")
    def _averaged(self, values: Floats, rows: Integers) -> Sample:
        owner, people = self.data.participant.codes[rows], len(self.data.participant.levels)
        known = ~np.isnan(values[rows])
        sums = np.bincount(owner[known], values[rows][known], people)
        means = sums / np.bincount(owner[known], minlength=people)
        return Sample(means, np.bincount(owner, minlength=people) > 0, int(np.sum(~known)))
