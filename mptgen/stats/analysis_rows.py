"""The numbers in a row of the tables of tests and of means."""

from typing import Any

import numpy as np

from mptgen.labels import Floats
from mptgen.stats.participant_bootstrap import mean_interval, tau_interval
from mptgen.stats.quantity import Sample
from mptgen.stats.rank_tests import Outcome, kendall, rank_sum, signed_rank, tie_classes

Row = dict[str, Any]
_ANSWER_NOISE = 1e-9


@np.errstate(invalid="ignore")
def paired_row(a: Sample, b: Sample, noise: float, seed: int) -> Row:
    both = ~np.isnan(a.values) & ~np.isnan(b.values)
    first, second = a.values[both], b.values[both]
    differences = np.where(first == second, 0, first - second)
    return {
        "test": "wilcoxon",
        "n": len(differences),
        "left_out": int(np.sum((a.present | b.present) & ~both)),
        **_two_samples(first, second, a.undetermined + b.undetermined),
        **_outcome(
            signed_rank(differences, noise) if both.any() else Outcome(),
            mean_interval(first - second, None, seed),
        ),
    }


def independent_row(a: Sample, b: Sample, noise: float, seed: int) -> Row:
    first, second = a.known, b.known
    return {
        "test": "mann-whitney",
        "n": len(first) + len(second),
        "left_out": int(a.present.sum() + b.present.sum()) - len(first) - len(second),
        **_two_samples(first, second, a.undetermined + b.undetermined),
        **_outcome(
            rank_sum(first, second, noise) if len(first) and len(second) else Outcome(),
            mean_interval(first, second, seed),
        ),
    }


def correlation_row(sample: Sample, answers: Floats, noise: float, seed: int) -> Row:
    both = ~np.isnan(sample.values) & ~np.isnan(answers)
    numbers = _outcome(Outcome(), (np.nan, np.nan))
    if both.any():
        x, y = tie_classes(sample.values[both], noise), tie_classes(answers[both], _ANSWER_NOISE)
        numbers = _outcome(kendall(x, y), tau_interval(x, y, seed))
    return {
        "test": "kendall",
        "n": int(both.sum()),
        "left_out": int(np.sum(sample.present & ~both)),
        "undetermined": sample.undetermined,
        **numbers,
    }


@np.errstate(invalid="ignore")
def mean_row(sample: Sample, seed: int) -> Row:
    values = sample.known
    lower, upper = mean_interval(values, None, seed)
    return {
        "n": len(values),
        "mean": _mean(values),
        "median": np.median(values) if len(values) else np.nan,
        "sd": values.std(ddof=1) if len(values) > 1 and np.isfinite(values).all() else np.nan,
        "lower": lower,
        "upper": upper,
        "undetermined": sample.undetermined,
    }


def _two_samples(a: Floats, b: Floats, undetermined: int) -> Row:
    return {
        "n_a": len(a),
        "n_b": len(b),
        "mean_a": _mean(a),
        "mean_b": _mean(b),
        "difference": _mean(a) - _mean(b),
        "undetermined": undetermined,
        "infinite": int(np.isinf(a).sum() + np.isinf(b).sum()),
    }


def _outcome(outcome: Outcome, interval: tuple[float, float]) -> Row:
    return {"lower": interval[0], "upper": interval[1], **vars(outcome)}


def _mean(values: Floats) -> float:
    return float(values.mean()) if len(values) and np.isfinite(values).all() else np.nan
