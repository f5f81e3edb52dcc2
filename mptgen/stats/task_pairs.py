"""Which tasks of a design can predict which, and where the shift between them comes from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mptgen.datasets.dataset import Dataset
from mptgen.errors import refusal
from mptgen.labels import Floats, Integers, Labels, group_rows

MOST_PREDICTIONS = 3_000_000


@dataclass(frozen=True, eq=False)
class Shifts:
    """Predictions of the rows `target` from the rows `source`, of the same participant."""

    source: Integers
    target: Integers
    example: tuple[Integers, Integers] | None = None
    """The participant's own two rows whose difference is the shift, if it is not a constant."""


class TaskPairs:
    """Every ordered pair of a participant's tasks. `between` names the factors that form groups."""

    def __init__(self, data: Dataset, within: Sequence[str], between: Sequence[str]) -> None:
        self.data, self.within = data, within
        self._codes = [data.factors[name].codes for name in within]
        self.task = group_rows(self._codes, len(data))[0]
        groups = [data.factors[name].codes for name in between]
        self.peers = group_rows([self.task, *groups], len(data))[0]
        """Equal in the rows of the same task in the same group of participants."""
        self.all = Shifts(*self._ordered_pairs(data.participant.codes))

    def crossed(self) -> Shifts:
        """Each pair with each other pair in which the participant meets the same change."""
        source, target = self.all.source, self.all.target
        change = [
            np.where(codes[source] == codes[target], 0, 1 + codes[rows])
            for codes in self._codes
            for rows in (source, target)
        ]
        same = group_rows([self.data.participant.codes[source], *change], len(source))[0]
        own, other = self._ordered_pairs(same)
        return Shifts(source[own], target[own], (source[other], target[other]))

    def constants(self, theta: Floats) -> Floats:
        """For each of `all`, the mean difference among the group's other participants."""
        source, target = self.all.source, self.all.target
        pair = group_rows([self.peers[source], self.peers[target]], len(source))[0]
        return mean_of_others(theta[target] - theta[source], pair)

    def changed(self, shifts: Shifts) -> Labels:
        """The names of the factors on which source and target differ."""
        differs = np.array([codes[shifts.source] != codes[shifts.target] for codes in self._codes])
        kind, first = group_rows(list(differs.astype(np.intp)), len(shifts.source))
        names = np.array(self.within)
        return Labels(kind, tuple(", ".join(names[differs[:, pair]]) for pair in first))

    def task_names(self) -> Labels:
        first = np.unique(self.task, return_index=True)[1]
        levels = [self.data.factors[name][first].tolist() for name in self.within]
        return Labels(self.task, tuple(", ".join(cell) for cell in zip(*levels, strict=True)))

    def _ordered_pairs(self, group: Integers) -> tuple[Integers, Integers]:
        """All (i, j) with i ≠ j in the same group."""
        sizes = np.bincount(group)
        if (count := int(np.sum(sizes * (sizes - 1)))) > MOST_PREDICTIONS:
            cause = f"{count:,} pairs of tasks are more than the limit of {MOST_PREDICTIONS:,}."
            raise refusal(self.data.source, cause, "Use fewer participants or tasks.")
        order = np.argsort(group, kind="stable")
        partners, start = sizes[group[order]], (np.cumsum(sizes) - sizes)[group[order]]
        left = np.repeat(np.arange(len(group)), partners)
        right = np.arange(len(left)) - np.repeat(np.cumsum(partners) - partners - start, partners)
        return order[left[left != right]], order[right[left != right]]


@np.errstate(invalid="ignore", divide="ignore")
def mean_of_others(values: Floats, group: Integers) -> Floats:
    """For each row, the mean of the other rows of its group. NaN where none has a value."""
    means = np.empty_like(values)
    for mean, column in zip(means.T, values.T, strict=True):
        known, own = ~np.isnan(column), np.nan_to_num(column)
        others = np.bincount(group, known)[group] - known
        mean[:] = np.where(others > 0, (np.bincount(group, own)[group] - own) / others, np.nan)
    return means
