"""Counts summed over participants, and a test of whether they may be."""

from dataclasses import replace

import numpy as np

from mptgen.datasets.dataset import Dataset
from mptgen.labels import Integers, Labels, group_rows
from mptgen.runtime.model import CompiledModel


def pooled(data: Dataset) -> Dataset:
    """One participant, `pooled`, with a row per task. Those with a missing count are left out."""
    data = _complete(data)
    task, first = _tasks(data)
    values = np.zeros((len(first), len(data.outputs)))
    np.add.at(values, task, data.values)
    return replace(
        data,
        values=values,
        participant=Labels(np.zeros(len(first), np.intp), ("pooled",)),
        task={name: factor[first] for name, factor in data.task.items()},
        covariates={},
        unfitted={},
    )


@np.errstate(all="ignore")
def homogeneity(model: CompiledModel, data: Dataset) -> tuple[float, int]:
    """Pearson's χ² and its df for equal category probabilities in all participants.

    Each tree in each task is one table of participants by categories, less its empty rows and
    columns. The test assumes no model.
    """
    data = _complete(data)
    task, _ = _tasks(data)
    sums = pooled(data).values
    own, overall = (model.tree_totals(counts.T).T for counts in (data.values, sums))
    expected = own * (sums / overall)[task]
    statistic = np.sum(np.where(expected > 0, (data.values - expected) ** 2 / expected, 0))
    people = np.zeros_like(sums)
    np.add.at(people, task, own > 0)
    used = model.tree_totals((sums > 0).T.astype(float)).T
    return float(statistic), round(np.sum(np.where(sums > 0, (people - 1) * (used - 1) / used, 0)))


def _complete(data: Dataset) -> Dataset:
    incomplete = data.participant.codes[np.isnan(data.values).any(axis=1)]
    return data.take(~np.isin(data.participant.codes, incomplete)) if len(incomplete) else data


def _tasks(data: Dataset) -> tuple[Integers, Integers]:
    return group_rows([factor.codes for factor in data.task.values()], len(data))
