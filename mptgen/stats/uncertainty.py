"""How far a fit to counts can be trusted: errors, intervals and the p-value of G²."""

from dataclasses import dataclass
from functools import cached_property, partial
from statistics import NormalDist
from typing import Literal

import numpy as np

from mptgen.errors import refusal, suggest
from mptgen.fitting.estimates import Status
from mptgen.fitting.fit import Fit, fit_dataset
from mptgen.fitting.information import degrees_left, standard_errors
from mptgen.fitting.intervals import profile_intervals
from mptgen.labels import Floats, Labels
from mptgen.stats.count_measures import count_measures, g_squared
from mptgen.stats.resampling import DRAWS, bootstrap_estimates, bootstrap_p

_METHODS = ("chi2", "conditional chi2", "bootstrap", "none")
_ENOUGH = 20
_MOST_WORK = 12_000
"""Some seconds: about 150 participants of a model with 7 parameters and 20 categories."""


@dataclass(frozen=True)
class Settings:
    level: float = 0.95
    bootstrap: int = 0
    """How many resamples to draw for every participant; 0 for only those that a p-value needs."""
    resample: Literal["parametric", "nonparametric"] | str = "parametric"
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0.5 <= self.level <= 0.9999:
            raise refusal("--level", f"{self.level} is no confidence level.", "Use one like 0.95.")
        if self.bootstrap and not 20 <= self.bootstrap <= 1_000_000:
            cause = f"{self.bootstrap} resamples are outside the limits, 20 to 1,000,000."
            raise refusal("--bootstrap", cause, "Use a number like 1000.")
        if self.resample not in (kinds := ("parametric", "nonparametric")):
            cause = f"{self.resample!r} is no way to resample."
            raise refusal("--resample", cause, suggest(self.resample, kinds))


def chi2_p(statistic: Floats | float, df: Floats | float) -> Floats:
    """NaN without degrees of freedom."""
    from scipy.special import chdtrc

    return np.where(np.greater(df, 0), chdtrc(np.maximum(df, 1), statistic), np.nan)


class Uncertainty:
    """Each part is computed when it is first asked for."""

    def __init__(self, fit: Fit, settings: Settings) -> None:
        self.fit, self.settings = fit, settings
        self.measures = count_measures(fit)

    @cached_property
    def errors(self) -> Floats:
        """Standard errors. There are none at a boundary, where the normal law fails."""
        fit, status = self.fit, self.fit.estimates.status
        fit.run(standard_errors, ("settled",), ("errors",), "Standard errors")
        errors = fit.gather(lambda group: group.state["errors"], status.shape[1])
        return np.where(status == Status.OK, errors, np.nan)

    @cached_property
    def intervals(self) -> dict[str, Floats]:
        """Profile intervals, and bootstrap ones if they were asked for."""
        fit, settings, count = self.fit, self.settings, self.errors.shape[1]
        job = partial(profile_intervals, critical=NormalDist().inv_cdf((1 + settings.level) / 2))
        fit.run(
            job,
            ("settled", "rival", "status", "infinite", "errors"),
            ("lower", "upper"),
            "Profile intervals",
        )
        values = fit.estimates.determined
        found = {
            "lower": np.minimum(fit.gather(lambda group: group.state["lower"], count), values),
            "upper": np.maximum(fit.gather(lambda group: group.state["upper"], count), values),
        }
        if settings.bootstrap:
            rng = np.random.default_rng([settings.seed, 1])
            parametric = settings.resample == "parametric"
            found |= bootstrap_estimates(fit, settings.bootstrap, parametric, settings.level, rng)
        return found

    @cached_property
    def p_values(self) -> tuple[Floats, Labels]:
        """Each participant's p for G², and how it was found.

        χ² on the nominal df holds only inside the parameter space, so under an order restriction
        or with an estimate at a boundary, G² is bootstrapped. Where that would take minutes, it
        is held against χ² on the df that are left at the estimate, which also keeps the level.
        """
        fit, settings = self.fit, self.settings
        g2, df = self.measures.columns["g2"], self.measures.columns["df"]
        fit.settle()
        fit.run(degrees_left, ("settled",), ("local_df",), "Degrees of freedom")
        local_df = fit.per_participant(lambda group: group.state["local_df"])
        edge = (fit.estimates.status == Status.BOUNDARY).any(axis=1)
        at_edge = np.bincount(fit.data.participant.codes, edge, len(g2)) > 0
        drawn = np.isfinite(g2) & (at_edge | bool(settings.bootstrap or fit.model.constrained))
        work = fit.per_participant(
            lambda g: np.full(len(g.state["loss"]), g.problem.objective.work)
        )
        # One data set takes all its draws; of many, each stops after about a tenth of them.
        if not settings.bootstrap and work[drawn].sum() * (10 if len(g2) == 1 else 1) > _MOST_WORK:
            drawn[:] = False
        p = chi2_p(g2, np.where(at_edge, local_df, df))
        p[at_edge & (local_df <= 0) & (df > 0)] = 1
        p[drawn] = bootstrap_p(
            fit,
            lambda data: g_squared(fit_dataset(fit.model, data, fit.workers)),
            np.where(drawn, g2, np.nan),
            np.random.default_rng([settings.seed, 0]),
            settings.bootstrap or DRAWS,
            None if settings.bootstrap or len(g2) == 1 else _ENOUGH,
        )[drawn]
        return p, Labels(np.select([np.isnan(p), drawn, at_edge], [3, 2, 1], 0), _METHODS)
