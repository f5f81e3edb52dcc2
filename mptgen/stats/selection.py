"""Information criteria of several models on the same answers, and who wins by them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np

from mptgen.datasets.dataset import Dataset
from mptgen.errors import refusal, suggest
from mptgen.fitting.fit import Fit
from mptgen.labels import Floats
from mptgen.stats.count_measures import count_measures, g_squared
from mptgen.stats.fia import fia
from mptgen.stats.rating_measures import rating_measures
from mptgen.stats.rating_noise import LEAST_NOISE, rating_ranks, residual_noise

CRITERIA = {"counts": ("aic", "bic", "fia"), "ratings": ("aic", "bic", "sse")}
SAME_LOSS = {"counts": 1e-5, "ratings": 1e-6}
"""Closer losses than this differ by the solver's noise alone."""


def checked_criterion(criterion: str, kind: str) -> str:
    if criterion.lower() not in CRITERIA[kind]:
        cause = f"{criterion!r} is not a criterion for {kind}."
        raise refusal("--criterion", cause, suggest(criterion, CRITERIA[kind]))
    return criterion.lower()


def with_outputs(data: Dataset, outputs: tuple[str, ...]) -> Dataset:
    """`data` with these columns in this order, as another model has them."""
    columns = list(map(data.outputs.index, outputs))
    return replace(data, outputs=outputs, values=data.values[:, columns])


class Selection:
    """Arrays are (models, participants).

    A participant whom no model can fit is NaN throughout. A model that rules out what a
    participant did, where another does not, has an infinite loss for them.
    """

    def __init__(self, fits: Sequence[Fit], noise: float | None = None, seed: int = 0) -> None:
        self.fits, self.kind, self._noise, self._seed = fits, fits[0].data.kind, noise, seed
        if self.kind == "counts":
            tables = [count_measures(fit).columns for fit in fits]
            loss, n, self.k, self.df = (
                np.array([table[name] for table in tables]) for name in ("g2", "n", "k", "df")
            )
        else:
            tables = [rating_measures(fit).columns for fit in fits]
            loss, n = (np.array([table[name] for table in tables]) for name in ("sse", "answers"))
            self.k = np.array([rating_ranks(fit) for fit in fits])
            self.df = n - self.k
        self.judged = np.isfinite(loss).any(axis=0)
        self.n: Floats = np.fmax.reduce(n, axis=0)
        self.loss: Floats = np.where(self.judged & np.isnan(loss), np.inf, loss)
        for first, second in combinations(self.loss, 2):
            same = np.isclose(first, second, rtol=0, atol=SAME_LOSS[self.kind])
            second[same] = first[same]

    @cached_property
    def noise(self) -> float:
        """For ratings, one error SD for all models: the least that any of them leaves.

        It is NaN if the closest model fits by using up every degree of freedom, since nothing
        then tells the others' misfit from error.
        """
        if self._noise is not None:
            return max(self._noise, LEAST_NOISE)
        estimates, totals = np.array(list(map(residual_noise, self.fits))), self.total(self.loss)
        if np.isnan(estimates[totals == totals.min()]).all():
            return np.nan
        return float(np.nanmin(estimates))

    def usable(self, criterion: str) -> str:
        """The criterion, or the sum of squares where the error of ratings is unknown."""
        return "sse" if self.kind == "ratings" and np.isnan(self.noise) else criterion

    def total(self, values: Floats) -> Floats:
        return values[..., self.judged].sum(axis=-1)

    @np.errstate(all="ignore")
    def scores(self, criterion: str) -> Floats:
        if criterion == "sse":
            return self.loss
        if criterion == "fia":
            found = self._fia[0] + (self.loss - self._fia[2]) / 2
        else:
            misfit = self.loss if self.kind == "counts" else self.loss / self.noise**2
            found = misfit + self.k * (2 if criterion == "aic" else np.log(self.n))
        return np.where(np.isinf(self.loss), np.inf, found)

    @np.errstate(all="ignore")
    def wins(self, criterion: str) -> Floats:
        """One vote per participant, shared among the best. FIA ties within its sampling error."""
        scores, margin = self.scores(criterion), np.full(self.loss.shape, 1e-9)
        if criterion == "fia":
            errors = np.nan_to_num(self._fia[1])
            margin += 3 * np.hypot(errors, np.take_along_axis(errors, scores.argmin(0)[None], 0))
        best = scores <= scores.min(axis=0) + margin
        return best / best.sum(axis=0)

    @np.errstate(all="ignore")
    def standing(self, criterion: str) -> dict[str, Floats]:
        """Per model, over participants: the sum, its distance from the best, weight and wins."""
        totals = self.total(self.scores(criterion))
        delta = totals - totals.min()
        odds = np.exp(-delta * {"fia": 1, "sse": np.nan}.get(criterion, 0.5))
        wins = self.total(self.wins(criterion))
        return {"": totals, "delta_": delta, "weight_": odds / odds.sum(), "wins_": wins}

    @cached_property
    def _fia(self) -> Floats:
        """FIA, its error, and the G² in it."""
        rows = [(*fia(fit, None, self._seed), g_squared(fit)) for fit in self.fits]
        return np.swapaxes(rows, 0, 1)
