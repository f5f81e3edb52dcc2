"""What counts can tell about the parameters: ranks and standard errors."""

import numpy as np

from mptgen.fitting.problem import Problem
from mptgen.labels import Flags, Floats, Integers, group_rows

_ON_THE_WALL = 1e-7
_FAR_OUT = 14.0
"""Log-odds past this are a limit, not a value."""


def generic_ranks(problem: Problem, values: Floats) -> Integers:
    """For each problem, the rank of the Jacobian of the trees that have trials, almost anywhere."""
    tried = (problem.model.tree_totals(values) > 0).reshape(-1, values.shape[-1])
    design, examples = group_rows(list(np.packbits(tried, axis=0).astype(np.intp)), tried.shape[1])
    unit = np.random.default_rng(0).uniform(0.3, 0.7, (problem.unknowns.count, 2))
    jacobians = problem.outputs.jacobian(problem.model.spread(unit, problem.unknowns.coordinate))
    # With rows and columns of one length, a rare category or a deep parameter counts in full.
    for axis in (2, 1):
        jacobians = jacobians / np.maximum(
            np.linalg.norm(jacobians, axis=axis, keepdims=True), 1e-30
        )
    return np.array([_ranks(jacobians[:, tried[:, e]], 1e-9).max() for e in examples])[design]


@np.errstate(all="ignore")
def local_information(problem: Problem, values: Floats, x: Floats) -> tuple[Floats, Integers]:
    """Standard errors of the quantities, and the degrees of freedom left at the estimate `x`.

    Errors come from the observed information. Where an unknown at its boundary makes that
    indefinite, it is held there. The degrees of freedom count neither such an unknown nor a
    category whose fitted probability is 0.
    """
    unknowns, data = problem.unknowns, problem.pack(values)
    free = ~at_wall(problem, x).T
    hessian = problem.objective.pattern.dense(problem.objective.expand(x, [data])[2])
    information = np.nan_to_num(hessian, posinf=0, neginf=0) / 2
    least = 1e-7 * problem.loss.scale(data)[:, None]
    indefinite = np.sum(np.linalg.eigvalsh(information) < least, axis=1) > 0
    kept = free | (~indefinite[:, None] & ~unknowns.unbounded.T)
    strengths, directions = np.linalg.eigh(information * kept[:, None] * kept[:, :, None])
    along = problem.quantities.jacobian(x) @ directions
    variances = np.einsum("nqd,nd->qn", along**2, np.where(strengths > least, 1 / strengths, 0))

    totals = problem.model.tree_totals(values).reshape(-1, x.shape[1])
    predicted = problem.outputs.values(x)
    possible = (totals > 0) & (predicted > 1e-6)
    trees = np.sum((totals > 0) * predicted, axis=0).round()
    jacobians = problem.outputs.jacobian(x) * free[:, None] * possible.T[:, :, None]
    return np.sqrt(variances), (possible.sum(axis=0) - trees - _ranks(jacobians, 1e-6)).astype(int)


def at_wall(problem: Problem, x: Floats) -> Flags:
    unknowns = problem.unknowns
    logarithmic = np.char.startswith(problem.model.scales[unknowns.coordinate, None], "log")
    near = np.minimum(x - unknowns.low, unknowns.high - x) < _ON_THE_WALL
    return near | (logarithmic & (np.abs(x) > _FAR_OUT))


def _ranks(matrices: Floats, least: float) -> Integers:
    return np.sum(np.linalg.svd(matrices, compute_uv=False) > least, axis=-1)
