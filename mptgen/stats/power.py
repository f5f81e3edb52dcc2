"""The power of a likelihood-ratio test on counts, and the number of trials that it needs."""

import itertools
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import chdtri, chndtr, chndtrinc, ndtri

from mptgen.datasets.dataset import Dataset
from mptgen.fitting.fit import fit_dataset
from mptgen.fitting.workers import Workers
from mptgen.labels import Floats
from mptgen.runtime.model import CompiledModel
from mptgen.stats.likelihood_ratio import Pair, RatioTest
from mptgen.stats.resampling import draw_counts, replicated
from mptgen.stats.selection import Selection, with_outputs

DRAWS = 10_000
MOST_OBSERVATIONS = 1e9
_REFERENCE_OBSERVATIONS = 1e4
"""The population is fitted at one size, so that the solver's tolerance means the same for all."""
_NUMBERS_AT_ONCE = 1_000_000
_RESOLUTION = 0.05


@dataclass(frozen=True, eq=False)
class PowerAnalysis:
    """A `scale` multiplies the trials of every tree."""

    null: CompiledModel
    full: CompiledModel
    regular: bool
    design: Dataset
    """One participant. Each value is the number of trials in the category's tree."""
    probabilities: Floats
    """The population, laid out like the design."""
    alpha: float
    draws: int | None
    """A number here asks for simulation even where χ² applies."""
    seed: int
    workers: Workers

    @cached_property
    def observations(self) -> float:
        return round(float(np.sum(self.design.values * self.probabilities)))

    @cached_property
    def test(self) -> RatioTest:
        """The test on the population's expected counts."""
        share = self.design.values * self.probabilities / self.observations
        expected = replace(self.design, values=share * _REFERENCE_OBSERVATIONS)
        fits = [
            fit_dataset(model, with_outputs(expected, model.outputs), self.workers)
            for model in (self.null, self.full)
        ]
        return RatioTest(Selection(fits), Pair(0, 1, self.regular), 0, self.seed)

    @property
    def noncentrality(self) -> float:
        return float(self.test.statistic[0] * self.observations / _REFERENCE_OBSERVATIONS)

    @cached_property
    def chi2_applies(self) -> bool:
        return bool(self.test.chi2_applies()[0])

    @property
    def simulated(self) -> bool:
        return self.draws is not None or not self.chi2_applies

    def at(self, scale: float) -> tuple[float, float]:
        """The power and the critical value.

        Where χ² does not apply, the critical value comes from samples of the null's closest point
        to the population, which is where the bootstrap of a real sample would draw.
        """
        df = self.test.df[0]
        if self.chi2_applies:
            critical = float(chdtri(df, self.alpha))
        else:
            closest = replace(self.test.null.data, values=self.test.null.predictions)
            drawn = self._statistics(with_outputs(closest, self.design.outputs).values, scale, 0)
            critical = float(np.quantile(drawn, 1 - self.alpha, method="higher"))
        if not self.simulated:
            return float(1 - chndtr(critical, df, scale * self.noncentrality)), critical
        reached = self._statistics(self.probabilities, scale, 1) > critical + 1e-5
        return float(reached.mean()), critical

    def scale_for(self, power: float) -> float:
        """The least scale that reaches this power; NaN if no study within the limit does."""
        most = MOST_OBSERVATIONS / self.observations
        if self.noncentrality <= 0:
            return np.nan
        df = max(self.test.df[0], 1)
        guess = float(chndtrinc(chdtri(df, self.alpha), df, 1 - power) / self.noncentrality)
        if not self.simulated or guess > most:
            return guess if guess <= most else np.nan
        # The probit of the power grows about as the root of the size. Later steps are shorter, so
        # that sampling error cannot keep the search going.
        scale, least = guess, 1 / self.design.values.max()
        for step in itertools.count():
            reached = np.clip(self.at(scale)[0], self.alpha * 1.01, 1 - 1e-4)
            gains = ndtri([power, reached]) - ndtri(self.alpha)
            factor = np.clip(gains[0] / gains[1], 0.5, 2) ** (2 / max(step - 1, 1))
            scale = max(scale * factor, least)
            if scale > most or scale == least or abs(factor - 1) < _RESOLUTION:
                break
        return scale if scale <= most else np.nan

    def trials(self, scale: float) -> Floats:
        return np.ceil(self.design.values * scale - 1e-9)

    def _statistics(self, probabilities: Floats, scale: float, stream: int) -> Floats:
        rng, draws = np.random.default_rng([self.seed, stream]), self.draws or DRAWS
        step, found = max(1, _NUMBERS_AT_ONCE // probabilities.size), []
        for start in range(0, draws, step):
            shape = min(step, draws - start), *probabilities.shape
            trials = np.broadcast_to(self.trials(scale), shape)
            counts = draw_counts(self.full, probabilities, trials, rng)
            null, full = self.test.refitted(replicated(self.design, counts))
            found.append(np.nan_to_num(np.maximum(null - full, 0), nan=np.inf))
        return np.concatenate(found)
