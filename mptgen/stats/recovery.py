"""How well fits to simulated data find the values and the model that made them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mptgen.fitting.estimates import Status
from mptgen.fitting.fit import Fit, fit_dataset
from mptgen.fitting.workers import Workers
from mptgen.labels import Floats
from mptgen.stats import tidy
from mptgen.stats.selection import Selection, with_outputs
from mptgen.stats.simulation import Plan

_CONSTANT = 1e-6


@dataclass(frozen=True, eq=False)
class Recovery:
    """One true model's data, fitted by every model."""

    name: str
    truth: Floats
    """Laid out like the estimates."""
    fit: Fit
    """The true model's own."""
    fits: Sequence[Fit]

    def pairs(self) -> dict[str, tuple[Floats, Floats]]:
        """Each quantity's true values and estimates, NaN where undetermined."""
        shown, found = tidy.reported(self.fit), self.fit.estimates.determined
        shown &= np.isfinite(self.truth)
        return {
            name: (self.truth[shown[:, at], at], found[shown[:, at], at])
            for at, name in enumerate(self.fit.model.quantities)
            if shown[:, at].any()
        }

    def parameter_rows(self) -> list[dict[str, Any]]:
        at_boundary = tidy.reported(self.fit) & (self.fit.estimates.status == Status.BOUNDARY)
        edges = dict(zip(self.fit.model.quantities, at_boundary.sum(axis=0), strict=True))
        return [
            {
                "model": self.name,
                "parameter": name,
                "n": len(true),
                **accuracy(true, found),
                "boundary": edges[name] / len(true),
                "undetermined": np.isnan(found).mean(),
            }
            for name, (true, found) in self.pairs().items()
        ]

    def choices(self, criterion: str, seed: int) -> tuple[str, Floats]:
        """The criterion that could be used, and the share of participants that each model wins."""
        selection = Selection(self.fits, seed=seed)
        used = selection.usable(criterion)
        return used, selection.total(selection.wins(used)) / selection.judged.sum()


def recoveries(
    names: Sequence[str], plans: Sequence[Plan], seed: int, workers: Workers
) -> list[Recovery]:
    """Each model's data are those that `simulate` gives for it with the same seed."""
    found = []
    for at, (name, plan) in enumerate(zip(names, plans, strict=True)):
        rng = np.random.default_rng(seed)
        theta = plan.parameters(rng)
        data = plan.answers(theta, rng)
        fits = [fit_dataset(p.model, with_outputs(data, p.design.outputs), workers) for p in plans]
        found.append(Recovery(name, plan.quantities(theta), fits[at], fits))
    return found


def accuracy(true: Floats, found: Floats) -> dict[str, float]:
    """Over the finite estimates, unless they are a minority, which would flatter the rest."""
    known = np.isfinite(found)
    if known.mean() < 0.5:
        return dict.fromkeys(("bias", "rmse", "correlation"), np.nan)
    true, found = true[known], found[known]
    varied = len(true) > 2 and min(true.std(), found.std()) > _CONSTANT
    return {
        "bias": float(np.mean(found - true)),
        "rmse": float(np.sqrt(np.mean((found - true) ** 2))),
        "correlation": float(np.corrcoef(true, found)[0, 1]) if varied else np.nan,
    }
