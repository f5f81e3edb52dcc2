"""Quantities at a fitted point, where a derived one may be infinite or have no value at all."""

import numpy as np

from mptgen.fitting.problem import Problem
from mptgen.labels import Flags, Floats

LEAST_SPREAD = 0.002
"""A quantity is undetermined if equally good fits differ in it by this share of its range."""
_AT_A_WALL = 1e-6
_DISTANCES = (1e-6, 1e-9, 1e-12)
_SOLVER_NOISE = 1e-8


@np.errstate(all="ignore")
def limiting_values(problem: Problem, x: Floats) -> Floats:
    """The quantities at `x`, free of how near to a wall the solver happened to stop.

    A derived quantity takes its limit at the wall: −∞ for log(a) at a = 0. It is NaN where that
    depends on the way there, as a/b does at a = b = 0, and at a pole inside the box.
    """
    values = problem.quantities.values(x)
    derived = slice(problem.parameter_rows, None)
    if not len(values[derived]):
        return values

    def at(points: Floats) -> Floats:
        return problem.quantities.values(points)[derived]

    def differ(a: Floats, b: Floats) -> Flags:
        return ~(np.abs(a - b) < LEAST_SPREAD * (1 + np.abs(a)))

    # The walls are approached on two paths, which take the unknowns in opposite orders of speed.
    rates = np.geomspace(1, 10, len(x))[:, None]
    far, nearer, nearest = np.array(
        [[at(off_walls(problem, x, d * r)) for r in (rates, rates[::-1])] for d in _DISTANCES]
    )
    exact = at(off_walls(problem, x, 0))
    arrives = (np.abs(nearest - exact) <= 0.9 * np.abs(nearer - exact)).all(axis=0)
    arrives &= np.abs(nearest[0] - exact) < 1
    sign = np.sign(nearest[0])
    grows = (sign * (nearest - nearer) > 0.5 * np.maximum(sign * (nearer - far), 1e-3)).all(axis=0)
    jolted = at(off_walls(problem, x, _DISTANCES[-1] * rates, _SOLVER_NOISE * rates))
    values[derived] = np.select(
        [differ(nearest[0], jolted), arrives, grows, differ(*nearest)],
        [np.nan, exact, sign * np.inf, np.nan],
        nearest[0],
    )
    return values


def off_walls(
    problem: Problem, x: Floats, distance: Floats | float, others_by: Floats | float = 0
) -> Floats:
    """`x` with each unknown that is at a wall put at this distance from it."""
    low, high = problem.unknowns.low, problem.unknowns.high
    walled = [x < low + _AT_A_WALL, x > high - _AT_A_WALL]
    return np.select(walled, [low + distance, high - distance], x + others_by)
