"""The Fisher information approximation to minimum description length.

FIA = G²/2 + (k/2) ln(N/2π) + ln ∫ √det I(θ) dθ. The integral is the same in any coordinates, so
it is taken over the solver's box, which covers just the allowed region: an order restriction
wastes no draw. Each coordinate is drawn from Beta(½, ½).
"""

from functools import lru_cache

import numpy as np

from mptgen.fitting.fit import Fit
from mptgen.fitting.groups import Group
from mptgen.fitting.problem import Problem
from mptgen.fitting.ranks import generic_ranks
from mptgen.labels import Floats, Integers, distinct_rows
from mptgen.stats.count_measures import g_squared

DRAWS = 200_000
_LEAST_DRAWS = 2_000
_DEFAULT_WORK = 3e7


def fia(fit: Fit, draws: int | None = None, seed: int = 0) -> tuple[Floats, Floats]:
    """Each participant's FIA and its Monte Carlo standard error; NaN if the rank is deficient.

    By default there are `DRAWS` draws, or fewer where the model is large or participants differ
    in their trees' shares of the trials. It is NaN where too few would be left.
    """
    designs = {group: _designs(group) for group in fit.groups}
    if draws is None:
        work = sum(len(own) * group.problem.objective.work for group, (own, _) in designs.items())
        draws = min(DRAWS, int(_DEFAULT_WORK / max(work, 1)))
        draws *= draws >= _LEAST_DRAWS
    if not draws:
        return np.full((2, len(fit.data.participant.levels)), np.nan)  # type: ignore[return-value]

    penalties, errors_of = {}, {}
    for group, (shares, which) in designs.items():
        k, n = group.problem.unknowns.count, group.values.sum(axis=(0, 1))
        chunks = [(group.problem, tuple(own), draws, seed) for own in shares.tolist()]
        logs, errors = np.array(fit.workers.map(log_volume, chunks, "Integrating for FIA")).T
        full = generic_ranks(group.problem, group.values) == k
        penalty = k / 2 * np.log(np.maximum(n, 1e-300) / (2 * np.pi)) + logs[which]
        penalties[group] = np.where(n > 0, np.where(full, penalty, np.nan), 0)
        errors_of[group] = np.where(n > 0, errors[which], 0)
    value = g_squared(fit) / 2 + fit.per_participant(penalties.__getitem__)
    # All integrals use the same draws, so their errors add up rather than cancel.
    return value, fit.per_participant(errors_of.__getitem__) + 0 * value


@lru_cache(maxsize=256)
@np.errstate(all="ignore")
def log_volume(
    problem: Problem, shares: tuple[float, ...], draws: int, seed: int
) -> tuple[float, float]:
    """ln ∫ √det I and its standard error. `shares` is, per category, its tree's share of N."""
    unknowns, objective = problem.unknowns, problem.objective
    if not unknowns.count:
        return 0.0, 0.0
    rng, weights = np.random.default_rng(seed), np.array(shares)[:, None]
    half, real = (problem.model.scales[unknowns.coordinate] == s for s in ("half", "real"))
    width = max(objective.width // 2, 4)
    logs = np.empty(draws)
    for start in range(0, draws, width):
        angle = rng.random((unknowns.count, min(width, draws - start)), np.float32)
        unit = np.sin(angle * np.float32(np.pi / 2)).astype(float) ** 2 * (1 - 2e-9) + 1e-9
        x = problem.model.spread(unit, unknowns.coordinate) if unknowns.unbounded.any() else unit
        # An unbounded coordinate may matter anywhere, so its draws have Cauchy's heavy tails.
        x[real] = (2 * unit[real] - 1) / np.sqrt(unit[real] * (1 - unit[real]))
        predicted, first = problem.outputs.evaluate(x, 1)
        information = objective.outer_products(first, weights / np.maximum(predicted, 1e-100))
        pivots = objective.pattern.factor(information)[: unknowns.count]
        # Each pivot times (dx/du)² u (1 - u) is its share of det I over the squared density.
        spread = unit * (1 - unit)
        if unknowns.unbounded.any():
            spread = np.where(unknowns.unbounded, 1 / spread, spread)
            spread[half] *= x[half] ** 2
            spread[real] = spread[real] ** 2 / 4
        logs[start : start + width] = np.log(pivots * spread).sum(axis=0) / 2
    logs[np.isnan(logs)] = -np.inf
    ratios = np.exp(logs - logs.max())
    log_mean = logs.max() + np.log(ratios.mean()) + unknowns.count * np.log(np.pi)
    return float(log_mean), float(ratios.std() / ratios.mean() / np.sqrt(draws))


def _designs(group: Group) -> tuple[Floats, Integers]:
    """The distinct ways in which trials are shared among trees, and which each problem has."""
    totals = group.problem.model.tree_totals(group.values).reshape(-1, group.values.shape[-1])
    shares = totals / np.maximum(group.values.sum(axis=(0, 1)), 1e-300)
    return distinct_rows(shares.T.round(9))
