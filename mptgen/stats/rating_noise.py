"""How much of the ratings is error, and how many dimensions a model spends on them."""

import numpy as np

from mptgen.fitting.fit import Fit
from mptgen.fitting.groups import Group
from mptgen.fitting.ranks import generic_ranks, observed, ranks_at
from mptgen.labels import Floats, Integers

LEAST_NOISE = 0.003
"""Rounding to whole points of 100 adds this much."""
_PERFECT = 1e-7


def rating_ranks(fit: Fit) -> Floats:
    """For each participant, the rank of the Jacobian of the ratings that they gave."""
    return fit.ranks


def residual_noise(fit: Fit) -> float:
    """The error's SD if the model is true; NaN if it leaves no residual degree of freedom."""
    df = fit.per_participant(_residual_df).sum()
    return max(float(np.sqrt(np.nansum(fit.loss) / df)), LEAST_NOISE) if df else np.nan


def _residual_df(group: Group) -> Integers:
    """An unknown that a misfit holds at its boundary absorbs no error, so it costs no df."""
    problem, best = group.problem, group.state["best"]
    answered, generic = observed(problem, group.values), generic_ranks(problem, group.values)
    parts = np.array_split(np.arange(best.shape[1]), 1 + best.shape[1] // 2000)
    ranks = np.concatenate([ranks_at(problem, best[:, part], answered[:, part]) for part in parts])
    answers = answered.sum(axis=0)
    at_fit = np.maximum(answers - np.minimum(ranks, generic), 1)
    return np.where(group.state["loss"] > _PERFECT, at_fit, answers - generic)
