"""Counts drawn anew, and bootstrap p-values and intervals from them."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from mptgen.datasets.dataset import Dataset
from mptgen.fitting.fit import Fit, fit_dataset
from mptgen.labels import Flags, Floats, Integers, Labels
from mptgen.progress import track
from mptgen.runtime.model import CompiledModel
from mptgen.stats.count_measures import totals

DRAWS = 999
_COUNTS_AT_ONCE = 2_000_000
_FIRST_DRAWS = 32


def draw_counts(
    model: CompiledModel, probabilities: Floats, totals: Floats, rng: np.random.Generator
) -> Floats:
    """Multinomial counts. All three have the categories last; `totals` are those of their trees."""
    drawn, start = [], 0
    for categories in model.signature.trees.values():
        own = np.maximum(np.nan_to_num(probabilities[..., start : start + len(categories)]), 1e-300)
        trials = np.rint(totals[..., start]).astype(np.int64)
        drawn.append(rng.multinomial(trials, own / own.sum(axis=-1, keepdims=True)))
        start += len(categories)
    return np.concatenate(drawn, axis=-1).astype(float)


def replicated(data: Dataset, values: Floats) -> Dataset:
    """`values` (replicates, rows, outputs) as one data set, replicate after replicate.

    Each replicate of a participant is a participant of its own.
    """
    people, rows = len(data.participant.levels), np.tile(np.arange(len(data)), len(values))
    codes = (np.arange(len(values))[:, None] * people + data.participant.codes).ravel()
    return replace(
        data,
        values=values.reshape(len(rows), -1),
        participant=Labels(codes, tuple(map(str, range(people * len(values))))),
        task={name: factor[rows] for name, factor in data.task.items()},
        covariates={name: factor[rows] for name, factor in data.covariates.items()},
        unfitted={},
    )


def bootstrap_p(
    null: Fit,
    statistic: Callable[[Dataset], Floats],
    observed: Floats,
    rng: np.random.Generator,
    draws: int = DRAWS,
    enough: int | None = None,
) -> Floats:
    """Per participant, how often data drawn from the `null` fit reach the `observed` statistic.

    `statistic` gives a value per participant of a data set. A participant whose `observed` is NaN
    is skipped. With `enough`, drawing stops for each once that many draws have reached it, which
    keeps the test exact (Besag and Clifford's sequential rule) and small p-values precise.
    """
    p = np.full(len(observed), np.nan)
    step = _FIRST_DRAWS if enough else draws
    people = np.flatnonzero(np.isfinite(observed))
    numbers = len(people) * step * null.data.values.size / len(observed)
    parts = np.array_split(people, min(1 + int(numbers // _COUNTS_AT_ONCE), max(len(people), 1)))
    for open_ in track(parts, len(parts), "Bootstrapping"):
        reached, done = np.zeros(len(open_)), 0
        while len(open_) and done < draws:
            count = min(max(step, done // 2), draws - done)
            rows = np.flatnonzero(np.isin(null.data.participant.codes, open_))
            drawn = _resampled(null, rows, null.predictions, count, rng)
            values = np.concatenate([statistic(data).reshape(-1, len(open_)) for data in drawn])
            running = reached + np.cumsum(~(values < observed[open_] - 1e-6), axis=0)
            stop: Flags = running[-1] >= (enough or np.inf)
            needed = done + 1 + np.argmax(running >= (enough or np.inf), axis=0)
            done += count
            p[open_] = np.where(stop, (enough or 0) / needed, (running[-1] + 1) / (done + 1))
            open_, reached = open_[~stop], running[-1, ~stop]
    return p


@np.errstate(all="ignore")
def bootstrap_estimates(
    fit: Fit, draws: int, parametric: bool, level: float, rng: np.random.Generator
) -> dict[str, Floats]:
    """Standard errors and percentile intervals, laid out like the estimates.

    Trials are drawn from the fitted probabilities, or else from the observed proportions. A draw
    that leaves a quantity undetermined counts as lying at either end of the interval.
    """
    probabilities = fit.predictions if parametric else fit.data.values / totals(fit)
    people = np.unique(fit.data.participant.codes[np.isfinite(fit.loss)])
    pieces = 1 + fit.data.values.size * draws // _COUNTS_AT_ONCE
    parts = [part for part in np.array_split(people, pieces) if len(part)]
    found = np.full((3, *fit.estimates.values.shape), np.nan)
    low, high = np.array(list(fit.model.ranges.values())).reshape(-1, 2).T
    for part in track(parts, len(parts), "Bootstrapping"):
        rows = np.flatnonzero(np.isin(fit.data.participant.codes, part))
        refits = (
            fit_dataset(fit.model, data, fit.workers)
            for data in _resampled(fit, rows, probabilities, draws, rng)
        )
        values = np.concatenate([refit.estimates.determined for refit in refits])
        values = values.reshape(draws, len(rows), -1)
        known = ~np.isnan(values)
        mean = np.nansum(values, axis=0) / known.sum(axis=0)
        squares = np.sum((values - mean) ** 2, axis=0, where=known)
        found[0, rows] = np.sqrt(squares / (known.sum(axis=0) - 1))
        found[1, rows] = np.quantile(
            np.where(known, values, low), (1 - level) / 2, 0, method="lower"
        )
        found[2, rows] = np.quantile(
            np.where(known, values, high), (1 + level) / 2, 0, method="higher"
        )
    found[:, np.isnan(fit.estimates.determined)] = np.nan
    return dict(zip(("bootstrap_se", "bootstrap_lower", "bootstrap_upper"), found, strict=True))


def _resampled(
    fit: Fit, rows: Integers, probabilities: Floats, draws: int, rng: np.random.Generator
) -> Iterator[Dataset]:
    """Replicates of some rows, in data sets small enough to hold."""
    data = fit.data.take(rows)
    trials = fit.model.tree_totals(data.values.T).T
    most = max(1, _COUNTS_AT_ONCE // data.values.size)
    for start in range(0, draws, most):
        shape = min(most, draws - start), *data.values.shape
        counts = draw_counts(fit.model, probabilities[rows], np.broadcast_to(trials, shape), rng)
        yield replicated(data, counts)
