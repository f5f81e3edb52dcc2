"""How much of the ratings is error, and how many dimensions a model spends on them."""

import numpy as np

from mptgen.fitting.fit import Fit, Group
from mptgen.fitting.information import at_wall
from mptgen.labels import Flags, Floats, Integers, group_rows

LEAST_NOISE = 0.003
"""Rounding to whole points of 100 adds this much."""
_PERFECT = 1e-7


def rating_ranks(fit: Fit) -> Floats:
    """For each participant, the rank of the Jacobian of the ratings that they gave."""
    return fit.per_participant(_generic_ranks)


def residual_noise(fit: Fit) -> float:
    """The error's SD if the model is true; NaN if it leaves no residual degree of freedom."""
    df = fit.per_participant(_residual_df).sum()
    return max(float(np.sqrt(np.nansum(fit.loss) / df)), LEAST_NOISE) if df else np.nan


def _answered(group: Group) -> Flags:
    return np.isfinite(group.values).reshape(-1, group.values.shape[-1])


def _generic_ranks(group: Group) -> Integers:
    problem, answered = group.problem, _answered(group)
    packed = list(np.packbits(answered, axis=0).astype(np.intp))
    design, examples = group_rows(packed, answered.shape[1])
    unit = np.random.default_rng(0).uniform(0.3, 0.7, (problem.unknowns.count, 1))
    jacobian = problem.outputs.jacobian(problem.model.spread(unit, problem.unknowns.coordinate))
    return _ranks(jacobian * answered.T[examples, :, None], 1e-9)[design]


@np.errstate(all="ignore")
def _residual_df(group: Group) -> Integers:
    """An unknown that a misfit holds at its boundary absorbs no error, so it costs no df."""
    problem, answered, best = group.problem, _answered(group), group.state["best"]
    generic, ranks = _generic_ranks(group), []
    for part in np.array_split(np.arange(best.shape[1]), 1 + best.shape[1] // 2000):
        x = best[:, part]
        used = answered.T[part, :, None] & ~at_wall(problem, x).T[:, None]
        ranks.append(_ranks(problem.outputs.jacobian(x) * used, 1e-6))
    answers = answered.sum(axis=0)
    at_fit = np.maximum(answers - np.minimum(np.concatenate(ranks), generic), 1)
    return np.where(group.state["loss"] > _PERFECT, at_fit, answers - generic)


def _ranks(matrices: Floats, least: float) -> Integers:
    finite = np.nan_to_num(matrices, posinf=0, neginf=0)
    return np.sum(np.linalg.svd(finite, compute_uv=False) > least, axis=-1)
