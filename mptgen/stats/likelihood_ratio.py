"""Tests of a model against one that contains it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import stdtr

from mptgen.datasets.dataset import Dataset
from mptgen.fitting.estimates import Status
from mptgen.fitting.fit import fit_dataset
from mptgen.labels import Flags, Floats
from mptgen.progress import track
from mptgen.stats.count_measures import g_squared, totals
from mptgen.stats.least_favourable import edge_predictions
from mptgen.stats.rating_noise import residual_noise
from mptgen.stats.resampling import bootstrap_p, draw_counts, replicated
from mptgen.stats.selection import SAME_LOSS, Selection, with_outputs
from mptgen.stats.uncertainty import chi2_p

_ENOUGH = 20
_FIRST_DRAWS = 25
_MANY = 200
_MOST_NORMAL = 400
_DECISIVE_Z = (1.64, 3.1)
"""Between these, p lies between .05 and .001."""
_NUMBERS_AT_ONCE = 1_000_000
_LEAST_EXPECTED = 5


@dataclass(frozen=True)
class Pair:
    """Two of a selection's models, the first within the second."""

    null: int
    full: int
    regular: bool
    """Whether no order restriction or edge of a range upsets the χ² law."""


class RatioTest:
    def __init__(self, selection: Selection, pair: Pair, draws: int, seed: int) -> None:
        self.null, self.full = selection.fits[pair.null], selection.fits[pair.full]
        self.regular, self.draws, self.seed = pair.regular, draws, seed
        self.judged = selection.judged & np.isfinite(selection.loss[pair.full])
        self.losses = np.where(self.judged, selection.loss[[pair.null, pair.full]], np.nan)
        self.statistic: Floats = np.maximum(self.losses[0] - self.losses[1], 0)
        self.df: Floats = selection.k[pair.full] - selection.k[pair.null]

    def refitted(self, data: Dataset) -> Floats:
        """Both models' losses (2, participants) on other data."""
        fits = (
            fit_dataset(fit.model, with_outputs(data, fit.data.outputs), fit.workers)
            for fit in (self.null, self.full)
        )
        return np.array([g_squared(fit) for fit in fits])

    def chi2_applies(self) -> Flags:
        """Per participant. It fails, too, where the null's estimates lie on a boundary."""
        if not self.regular:
            return np.zeros(len(self.df), bool)
        edge = (self.null.estimates.status == Status.BOUNDARY).any(axis=1)
        return (self.df > 0) & (np.bincount(self.null.data.participant.codes, edge) == 0)

    def each(self) -> dict[str, Any]:
        """For counts, a test per participant."""
        plain, ruled_out = self.chi2_applies(), np.isinf(self.statistic)
        drawn = self.judged & ~plain & ~ruled_out & (self.draws > 0)
        p = np.where(plain, chi2_p(self.statistic, self.df), np.nan)
        # Every draw reaches a statistic of 0.
        p[drawn] = 1
        open_ = drawn & (self.statistic > 0)
        p[open_] = bootstrap_p(
            self.null,
            lambda data: np.subtract(*self.refitted(data)),
            np.where(open_, self.statistic, np.nan),
            np.random.default_rng([self.seed, 0]),
            max(self.draws, 1),
            _ENOUGH if len(p) > 1 else None,
        )[open_]
        p[ruled_out] = 0
        cases = [ruled_out, drawn, plain & self.judged]
        method = np.select(cases, ["impossible", "bootstrap", "chi2"], "none").tolist()
        return {"statistic": self.statistic, "df": self.df, "p": p, "method": method}

    def summed(self) -> dict[str, Any]:
        """One test over all participants, each with parameters of their own.

        The small errors of χ² in sparse tables add up, so a sum is held to a stricter rule.
        """
        statistic = float(self._combined(self.losses[:, self.judged]))
        df = float(self.df[self.judged].sum())
        if np.isinf(statistic):
            p, method = 0.0, "impossible"
        elif self._well_filled() and self.chi2_applies()[self.judged].all():
            p, method = float(chi2_p(statistic, df)), "chi2"
        elif self.draws and self.judged.any() and (means := self._null_means(df)) is not None:
            p, method = self._summed_bootstrap(statistic, means)
        else:
            p, method = np.nan, "none"
        return {"statistic": statistic, "df": df, "p": p, "method": method}

    def _null_means(self, df: float) -> Floats | None:
        """What to draw a sum from. A null as wide as the full model is all edge, and needs one."""
        edge = edge_predictions(self.null, self.full.model)
        return self.null.predictions if edge is None and df > 0 else edge

    def _well_filled(self) -> bool:
        if self.null.data.kind == "ratings":
            return False
        trials = totals(self.null)
        return not np.any((trials > 0) & (self.null.predictions * trials < _LEAST_EXPECTED))

    def _combined(self, losses: Floats) -> Floats:
        """ΔG², or for ratings with normal errors of one variance, N ln(SSE₀ / SSE₁)."""
        null, full = losses.sum(axis=-1)
        if self.null.data.kind == "counts":
            return np.maximum(null - full, 0)
        least, answers = SAME_LOSS["ratings"], np.isfinite(self.null.data.values).sum()
        return answers * np.maximum(np.log(np.maximum(null, least) / np.maximum(full, least)), 0)

    def _summed_bootstrap(self, observed: float, means: Floats) -> tuple[float, str]:
        """Besag and Clifford's sequential rule, with the whole sample as one draw."""
        if self.judged.sum() >= _MANY:
            draws = self._summed_draws(means, max(min(self.draws, _MOST_NORMAL), _FIRST_DRAWS))
            return _normal_p(observed, draws) if observed else 1.0, "normal bootstrap"
        reached = np.empty(0, bool)
        for drawn in self._summed_draws(means, self.draws):
            reached = np.append(reached, ~(drawn < observed - 1e-6))
            if reached.sum() >= _ENOUGH:
                return float(_ENOUGH / (np.flatnonzero(reached)[_ENOUGH - 1] + 1)), "bootstrap"
        return float((reached.sum() + 1) / (self.draws + 1)), "bootstrap"

    def _summed_draws(self, means: Floats, draws: int) -> Iterator[Floats]:
        rows = self.judged[self.null.data.participant.codes]
        data, draw = self.null.data.take(rows), self._drawer(rows, means[rows])
        step = int(np.clip(_NUMBERS_AT_ONCE // data.values.size, 1, _FIRST_DRAWS))
        starts = range(0, draws, step)
        for start in track(starts, len(starts), "Bootstrapping the summed test"):
            count = min(step, draws - start)
            losses = self.refitted(replicated(data, draw(count)))
            yield self._combined(losses.reshape(2, count, -1))

    def _drawer(self, rows: Flags, predicted: Floats) -> Callable[[int], Floats]:
        """A function that draws so many samples of these rows."""
        rng, null = np.random.default_rng([self.seed, 1]), self.null
        if null.data.kind == "counts":
            trials = totals(null)[rows]
            return lambda count: draw_counts(
                null.model, predicted, np.broadcast_to(trials, (count, *trials.shape)), rng
            )
        noise = np.nan_to_num(residual_noise(null))
        means = predicted + 0 * null.data.values[rows]
        return lambda count: np.clip(rng.normal(means, noise, (count, *means.shape)), 0, 1)


def _normal_p(observed: float, draws: Iterable[Floats]) -> float:
    """The cube root of a sum over many is close to normal, so a few draws give its law.

    More are taken while their error could carry p across a usual significance level.
    """
    roots = np.empty(0)
    for drawn in draws:
        roots = np.append(roots, np.cbrt(drawn))
        if (count := len(roots)) >= _FIRST_DRAWS:
            spread = max(roots.std(ddof=1) * np.sqrt(1 + 1 / count), 1e-6)
            z = (np.cbrt(observed) - roots.mean()) / spread
            margin = 3 * np.sqrt((1 + z**2 / 2) / count)
            if not _DECISIVE_Z[0] - margin < z < _DECISIVE_Z[1] + margin:
                break
    return float(stdtr(count - 1, -z))
