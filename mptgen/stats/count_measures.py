"""How well a model fits each participant's counts."""

import numpy as np

from mptgen.fitting.fit import Fit
from mptgen.fitting.screening import never_predicted
from mptgen.labels import Floats, Labels
from mptgen.output.table import Table

DEFINITIONS = "AIC = G² + 2k and BIC = G² + k ln N, as in MPTinR; k is the Jacobian's rank."


def totals(fit: Fit) -> Floats:
    """For each count, the total of its tree in that task."""
    return fit.model.tree_totals(fit.data.values.T).T


def per_participant(fit: Fit, per_row: Floats) -> Floats:
    """Sums over each participant's tasks. NaN for those who were not fitted."""
    codes, people = fit.data.participant.codes, len(fit.data.participant.levels)
    return np.bincount(codes, np.where(np.isfinite(fit.loss), per_row, np.nan), people).astype(
        float
    )


def g_squared(fit: Fit) -> Floats:
    return per_participant(fit, fit.loss)


@np.errstate(all="ignore")
def count_measures(fit: Fit) -> Table:
    """A row per participant: n, k, g2, df, log_likelihood (no multinomial constant), aic, bic."""
    counts, ids = fit.data.values, fit.data.participant.levels
    g2, n = g_squared(fit), per_participant(fit, counts.sum(axis=1))
    k = np.where(np.isfinite(g2), fit.ranks, np.nan)
    possible = (~never_predicted(fit.model, fit.data)).astype(float)
    shares = possible - possible / fit.model.tree_totals(possible.T).T
    free_cells = np.sum((totals(fit) > 0) * shares, axis=1)
    saturated = np.where(counts > 0, counts * np.log(counts / totals(fit)), 0)
    return Table(
        {
            "id": Labels(np.arange(len(ids)), ids),
            "n": n,
            "k": k,
            "g2": g2,
            "df": per_participant(fit, free_cells).round() - k,
            "log_likelihood": per_participant(fit, saturated.sum(axis=1)) - g2 / 2,
            "aic": g2 + 2 * k,
            "bic": g2 + k * np.log(n),
        },
        "Fit per participant",
    )


@np.errstate(all="ignore")
def expected_counts(fit: Fit) -> dict[str, Floats]:
    """Expected counts and Pearson residuals, laid out like the data."""
    expected = np.maximum(fit.predictions, 0) * totals(fit)
    gap = fit.data.values - expected
    return {
        "expected": expected,
        "residual": np.where(np.abs(gap) < 1e-6, 0, gap / np.sqrt(expected)),
    }
