"""What counts tell about the parameters near an estimate."""

import numpy as np

from mptgen.fitting.problem import Problem
from mptgen.fitting.ranks import at_wall, observed, ranks_at
from mptgen.labels import Floats, Integers


@np.errstate(all="ignore")
def local_information(problem: Problem, values: Floats, x: Floats) -> tuple[Floats, Integers]:
    """Standard errors of the quantities, and the degrees of freedom left at the estimate `x`.

    Errors come from the observed information. Where an unknown at its boundary makes that
    indefinite, it is held there. The degrees of freedom count neither such an unknown nor a
    category whose fitted probability is 0.
    """
    data = problem.pack(values)
    hessian = problem.objective.pattern.dense(problem.objective.expand(x, [data])[2])
    information = np.nan_to_num(hessian, posinf=0, neginf=0) / 2
    least = 1e-7 * problem.loss.scale(data)[:, None]
    indefinite = np.sum(np.linalg.eigvalsh(information) < least, axis=1) > 0
    kept = ~at_wall(problem, x).T | (~indefinite[:, None] & ~problem.unknowns.unbounded.T)
    strengths, directions = np.linalg.eigh(information * kept[:, None] * kept[:, :, None])
    along = problem.quantities.jacobian(x) @ directions
    variances = np.einsum("nqd,nd->qn", along**2, np.where(strengths > least, 1 / strengths, 0))

    predicted = problem.outputs.values(x) * observed(problem, values)
    possible, trees = predicted > 1e-6, predicted.sum(axis=0).round()
    df = possible.sum(axis=0) - trees - ranks_at(problem, x, possible)
    return np.sqrt(variances), df.astype(int)
