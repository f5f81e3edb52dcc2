"""What counts tell about the parameters near an estimate."""

import numpy as np

from mptgen.fitting.problem import Problem
from mptgen.fitting.ranks import at_wall, observed, ranks_at
from mptgen.labels import Flags, Floats, Integers

_NEARLY_SINGULAR = 1e-7
_ROUNDING = 1e-12
_SHARP = 100


@np.errstate(all="ignore")
def standard_errors(problem: Problem, values: Floats, x: Floats) -> tuple[Floats]:
    """Those of the quantities at the estimate `x`, from the observed information.

    Where an unknown at its boundary makes that indefinite, it is held there. A quantity derived
    from it has no error, nor has one on the kink of a minimum or maximum.
    """
    data = problem.pack(values)
    hessian = problem.objective.pattern.dense(problem.objective.expand(x, [data])[2])
    information = np.nan_to_num(hessian, posinf=0, neginf=0) / 2
    walled, strength = at_wall(problem, x).T, np.diagonal(information, 0, 1, 2).copy()
    # Where no prediction has a slope, as at the top of u(1 − u), its curvature may still inform.
    least = np.where(problem.unknowns.unbounded.T, 1e-12, 1e-7)
    felt = np.abs(problem.outputs.jacobian(x)).max(axis=1, initial=0) > least
    active = (strength > 0) & (felt | (strength > 10 * least * problem.loss.scale(data)[:, None]))
    # With a diagonal of ones, a weak direction is not lost beside a strong one.
    unit = np.where(active, strength**-0.5, 0)
    information *= unit[:, None] * unit[:, :, None]
    indefinite = np.sum(np.linalg.eigvalsh(information) < _NEARLY_SINGULAR, axis=1) > 0
    kept = ~walled | (~indefinite[:, None] & ~problem.unknowns.unbounded.T)
    strengths, directions = np.linalg.eigh(information * kept[:, None] * kept[:, :, None])
    slopes = problem.quantities.jacobian(x)
    along = (slopes * unit[:, None]) @ directions
    inverses = np.where(strengths > _ROUNDING, 1 / strengths, 0)
    variances = np.einsum("nqd,nd->qn", along**2, inverses)
    variances[variances == 0] = np.nan
    derived = slice(problem.parameter_rows, None)
    variances[derived][problem.quantities.touching(walled.T)[derived]] = np.nan
    variances[problem.quantities.touching(_on_a_kink(problem, data, x, strength.T))] = np.nan
    return (np.sqrt(variances),)


def _on_a_kink(problem: Problem, data: Floats, x: Floats, strength: Floats) -> Flags:
    """There the solver sees a sharp bend, which dwarfs the information in the slopes."""
    predicted, first = problem.outputs.evaluate(x, 1)
    in_slopes = problem.objective.outer_products(first, problem.loss.terms(predicted, data)[2])
    return strength > _SHARP * np.maximum(in_slopes[: len(x)], problem.loss.scale(data))


def degrees_left(problem: Problem, values: Floats, x: Floats) -> tuple[Integers]:
    """The df at `x`, counting neither an unknown at its boundary nor a category fitted as 0."""
    predicted = problem.outputs.values(x) * observed(problem, values)
    possible, trees = predicted > 1e-6, predicted.sum(axis=0).round()
    df = possible.sum(axis=0) - trees - ranks_at(problem, x, possible)
    return (df.astype(int),)
