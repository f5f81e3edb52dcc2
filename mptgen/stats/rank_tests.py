"""Two-sided rank tests in which the solver's noise decides no rank and no tie."""

import math
from dataclasses import dataclass

import numpy as np

from mptgen.labels import Floats, Integers

_MOST_EXACT_PAIRS = 200
_MOST_EXACT_PRODUCT = 5_000
"""Of the smaller group's size and the total."""
_WIDEST_TIE = 10
"""In units of the noise. Without it, a large sample would chain into one tie."""


@dataclass(frozen=True)
class Outcome:
    statistic: float = math.nan
    effect: float = math.nan
    p: float = math.nan


@np.errstate(invalid="ignore")
def tie_classes(values: Floats, noise: float) -> Integers:
    """0, 1, 2... in the order of the values, and the same for neighbours within `noise`."""
    order = np.argsort(values)
    ordered = values[order]
    starts = np.concatenate([[True], np.diff(ordered) > noise])
    first = ordered[starts][np.cumsum(starts) - 1]
    starts[1:] |= np.diff(np.floor((ordered - first) / (_WIDEST_TIE * noise))) > 0
    classes = np.empty(len(values), np.intp)
    classes[order] = np.cumsum(starts) - 1
    return classes


def signed_rank(differences: Floats, noise: float) -> Outcome:
    """Wilcoxon's test, without the zero differences. The effect is the rank-biserial r."""
    kept = differences[np.abs(differences) > noise]
    if not len(kept):
        return Outcome(0.0, 0.0, 1.0)
    ranks = _doubled_ranks(np.abs(kept), noise)
    positive, total = int(ranks[kept > 0].sum()), int(ranks.sum())
    if len(kept) <= _MOST_EXACT_PAIRS:
        ways = np.zeros(total + 1)
        ways[0] = 1
        for rank in ranks:
            ways[rank:] += ways[:-rank].copy()
        p = _twice_the_tail(ways, positive)
    else:
        p = _normal_p(positive - total / 2, np.sum(ranks.astype(float) ** 2) / 4)
    return Outcome(positive / 2, 2 * positive / total - 1, p)


def rank_sum(a: Floats, b: Floats, noise: float) -> Outcome:
    """Mann and Whitney's test. The effect is the rank-biserial r, P(a > b) - P(a < b)."""
    ranks = _doubled_ranks(np.concatenate([a, b]), noise)
    total, pairs = len(ranks), len(a) * len(b)
    u = (int(ranks[: len(a)].sum()) - len(a) * (len(a) + 1)) / 2
    smaller = min(ranks[: len(a)], ranks[len(a) :], key=len)
    if len(smaller) * total <= _MOST_EXACT_PRODUCT:
        ways = np.zeros((len(smaller) + 1, 2 * total * len(smaller) + 1))
        ways[0, 0] = 1
        for rank in ranks:
            ways[1:, rank:] += ways[:-1, :-rank].copy()
        p = _twice_the_tail(ways[-1], int(smaller.sum()))
    else:
        p = _normal_p(2 * u - pairs, pairs * ranks.var(ddof=1) / total)
    return Outcome(u, 2 * u / pairs - 1, p)


def kendall(x: Integers, y: Integers) -> Outcome:
    """Tau-b of two sets of tie classes. It is undefined if either is constant."""
    # Imported here because loading it takes longer than most analyses.
    from scipy.stats import kendalltau

    if len(x) < 3 or not np.ptp(x) or not np.ptp(y):
        return Outcome()
    untied = len(set(x.tolist())) == len(set(y.tolist())) == len(x)
    tau, p = kendalltau(x, y, method="exact" if untied and len(x) < 50 else "asymptotic")
    return Outcome(float(tau), float(tau), float(p))


def holm(p: Floats) -> Floats:
    """Holm's adjustment. A p that is NaN is no test, and does not count."""
    count = int(np.isfinite(p).sum())
    order = np.argsort(p)[:count]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(count, 0, -1)), 1)
    return adjusted


def _doubled_ranks(values: Floats, noise: float) -> Integers:
    """Twice the midranks, which are whole numbers."""
    classes = tie_classes(values, noise)
    sizes = np.bincount(classes)
    return (2 * np.cumsum(sizes) - sizes + 1)[classes]


def _twice_the_tail(ways: Floats, observed: int) -> float:
    """scipy's exact tests do not allow ties, which are the rule among estimates at a limit."""
    return min(1.0, float(2 * min(ways[: observed + 1].sum(), ways[observed:].sum()) / ways.sum()))


def _normal_p(deviation: float, variance: float) -> float:
    """With the continuity correction, which is 1 in doubled ranks."""
    return math.erfc(max(abs(deviation) - 1, 0) / math.sqrt(2 * variance)) if variance else 1.0
