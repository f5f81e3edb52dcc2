"""95% intervals from resampling participants.

Values are sorted first and the draws depend on the seed and the sample size alone. So an interval
changes neither with the order of the data nor with which other tests are run.
"""

from functools import lru_cache

import numpy as np

from mptgen.labels import Floats, Integers
from mptgen.stats.rank_tests import kendall

DRAWS = 10_000
MOST_RESAMPLED = 500
"""In larger samples the bootstrap distribution is taken to be normal."""
_DRAWS_FOR_SPREAD = 200
_Z = 1.959963984540054
_UNDEFINED = (np.nan, np.nan)


def mean_interval(a: Floats, b: Floats | None, seed: int) -> tuple[float, float]:
    """For the mean of `a`, less that of an independent sample `b` if there is one."""
    samples = [a] if b is None else [a, -b]
    if any(len(sample) < 2 or not np.isfinite(sample).all() for sample in samples):
        return _UNDEFINED
    return _percentiles(sum(_means(sample, seed, stream) for stream, sample in enumerate(samples)))


def tau_interval(x: Integers, y: Integers, seed: int) -> tuple[float, float]:
    """For Kendall's tau-b. Draws in which it is undefined are left out."""
    order = np.lexsort([x, y])
    x, y, tau = x[order], y[order], kendall(x, y).effect
    if np.isnan(tau):
        return _UNDEFINED
    if len(x) > MOST_RESAMPLED:
        rng = np.random.default_rng(seed)
        chosen = (rng.integers(len(x), size=len(x)) for _ in range(_DRAWS_FOR_SPREAD))
        reach = _Z * float(np.nanstd([kendall(x[rows], y[rows]).effect for rows in chosen], ddof=1))
        return max(tau - reach, -1), min(tau + reach, 1)
    times = _times_drawn(len(x), seed, 0)
    in_x, in_y = np.sign(x[:, None] - x), np.sign(y[:, None] - y)
    agreeing, untied_x, untied_y = (
        np.sum((times @ pairs.astype(float)) * times, axis=1)
        for pairs in (in_x * in_y, in_x**2, in_y**2)
    )
    untied = untied_x * untied_y
    return _percentiles(agreeing[untied > 0] / np.sqrt(untied[untied > 0]))


def _means(sample: Floats, seed: int, stream: int) -> Floats:
    if len(sample) <= MOST_RESAMPLED:
        return _times_drawn(len(sample), seed, stream) @ np.sort(sample) / len(sample)
    spread = sample.std() / np.sqrt(len(sample))
    return np.random.default_rng([seed, stream]).normal(sample.mean(), spread, DRAWS)


@lru_cache(maxsize=6)
def _times_drawn(size: int, seed: int, stream: int) -> Floats:
    """How often each of `size` participants is in each draw."""
    chosen = np.random.default_rng([seed, stream]).integers(size, size=(DRAWS, size))
    chosen += size * np.arange(DRAWS)[:, None]
    return np.bincount(chosen.ravel(), minlength=DRAWS * size).reshape(DRAWS, size).astype(float)


def _percentiles(draws: Floats | float) -> tuple[float, float]:
    lower, upper = np.quantile(draws, [0.025, 0.975])
    return float(lower), float(upper)
