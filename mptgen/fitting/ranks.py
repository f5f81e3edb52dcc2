"""Ranks of a problem's Jacobian: how many dimensions its data can tell apart, and which."""

import numpy as np

from mptgen.fitting.objective import Part
from mptgen.fitting.problem import Problem
from mptgen.labels import Flags, Floats, Integers, group_rows

_POINTS = 2
_MOST_DESIGNS = 20
_GENERIC_ZERO = 1e-9
_ON_THE_WALL = 1e-7
_FAR_OUT = 14.0
"""Log-odds past this are a limit, not a value."""


def observed(problem: Problem, values: Floats) -> Flags:
    """Per output row and problem, whether a rating was given or the category's tree has trials."""
    seen = (
        problem.model.tree_totals(values) > 0 if problem.kind == "counts" else np.isfinite(values)
    )
    return seen.reshape(-1, values.shape[-1])


def generic_ranks(problem: Problem, values: Floats) -> Integers:
    """Each problem's rank at almost all parameter values."""
    designs, which = _designs(problem, values)
    jacobians = _generic_jacobians(problem, problem.outputs)
    # With columns of one length too, a parameter deep in a tree counts in full.
    jacobians /= np.maximum(np.linalg.norm(jacobians, axis=1, keepdims=True), 1e-300)
    return np.array([_ranks(jacobians[:, rows], _GENERIC_ZERO).max() for rows in designs])[which]


def ranks_at(problem: Problem, x: Floats, rows: Flags) -> Integers:
    """The rank of the chosen rows at each estimate, without the unknowns at a boundary."""
    used = rows.T[:, :, None] & ~at_wall(problem, x).T[:, None]
    return _ranks(problem.outputs.jacobian(x) * used, 1e-6)


def identified(problem: Problem, values: Floats) -> Flags:
    """Per quantity, whether in some task its gradient is a combination of the observed ones."""
    designs, _ = _designs(problem, values)
    outputs, wanted = (
        _generic_jacobians(problem, p) for p in (problem.outputs, problem.quantities)
    )
    known = np.zeros(wanted.shape[1], bool)
    for rows in designs[np.argsort(-designs.sum(axis=1), kind="stable")[:_MOST_DESIGNS]]:
        _, strengths, directions = np.linalg.svd(outputs * rows[:, None], full_matrices=False)
        seen = directions * (strengths > _GENERIC_ZERO)[:, :, None]
        unseen = wanted - wanted @ seen.swapaxes(1, 2) @ seen
        known |= (np.linalg.norm(unseen, axis=2) < 1e-6).all(axis=0)
    known &= wanted.any(axis=(0, 2))
    return known.reshape(-1, problem.unknowns.tasks).sum(axis=1) > 0


def at_wall(problem: Problem, x: Floats) -> Flags:
    unknowns = problem.unknowns
    near = np.minimum(x - unknowns.low, unknowns.high - x) < _ON_THE_WALL
    return near | (unknowns.logarithmic & (np.abs(x) > _FAR_OUT))


def _designs(problem: Problem, values: Floats) -> tuple[Flags, Integers]:
    """The distinct sets of observed rows, and which each problem has."""
    seen = observed(problem, values)
    which, examples = group_rows(list(np.packbits(seen, axis=0).astype(np.intp)), seen.shape[1])
    return seen.T[examples], which


def _generic_jacobians(problem: Problem, part: Part) -> Floats:
    """At a few points that are in no way special, with rows of length 1."""
    unknowns = problem.unknowns
    if (unknowns.unbounded & ~unknowns.logarithmic).any():
        # Such a parameter has no scale but the one on which the predictions respond to it.
        points = problem.cloud.middling(_POINTS)
    else:
        unit = np.random.default_rng(0).uniform(0.3, 0.7, (unknowns.count, _POINTS))
        points = problem.model.spread(unit, unknowns.coordinate)
    jacobians = part.jacobian(points)
    # What cancels to rounding error is 0, and must not be scaled up into a direction.
    jacobians[
        np.abs(jacobians) < 1e-14 * np.abs(jacobians).max(axis=2, keepdims=True, initial=0)
    ] = 0
    return jacobians / np.maximum(np.linalg.norm(jacobians, axis=2, keepdims=True), 1e-300)


def _ranks(matrices: Floats, least: float) -> Integers:
    return np.sum(np.linalg.svd(matrices, compute_uv=False) > least, axis=-1)
