"""One damped Newton step within the box."""

import numpy as np

from mptgen.fitting.objective import Objective
from mptgen.labels import Floats

_HELD = 1e200
"""Added to the diagonal, this keeps an unknown where the right-hand side puts it."""
_AT_BOUND = 1e-12


def dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("in,in->n", a, b)


def newton_step(
    objective: Objective, x: Floats, gradient: Floats, hessian: Floats, radius: Floats
) -> Floats:
    """A step no longer than `radius`, since the damping is the gradient's length over that.

    Unknowns that would leave the box stop at its wall, and the others are solved for again.
    """
    unknowns, pattern = objective.unknowns, objective.pattern
    down, up = unknowns.low - x, unknowns.high - x
    held = ((down > -_AT_BOUND) & (gradient >= 0)) | ((up < _AT_BOUND) & (gradient <= 0))
    right = gradient * (held - 1.0)
    damping = np.sqrt(dot(right, right)) / radius + 1e-100
    matrix = hessian.copy()
    matrix[: pattern.size] += held * _HELD + damping

    free = pattern.solve(pattern.factor(matrix.copy(), damping), right.copy())
    step = np.minimum(np.maximum(free, down), up)
    crossing = np.abs(step - free) > _AT_BOUND
    if len(again := np.flatnonzero(crossing.any(axis=0))):
        matrix, right, damping, down, up, inside, crossing = (
            array.take(again, -1) for array in (matrix, right, damping, down, up, step, crossing)
        )
        weight = crossing * _HELD
        matrix[: pattern.size] += weight
        right += weight * inside
        free = pattern.solve(pattern.factor(matrix, damping), right)
        step[:, again] = np.minimum(np.maximum(free, down), up)

    if unknowns.unbounded.any():
        # A leap far out would land where predictions are flat and no gradient leads back.
        step /= np.maximum((np.abs(step) / (2 + np.abs(x) / 2)).max(axis=0), 1)
    return step
