"""How well a model fits each participant's ratings."""

import numpy as np

from mptgen.fitting.fit import Fit
from mptgen.labels import Floats, Labels
from mptgen.output.table import Table

MEASURES = ("rmse", "rmse_adj", "r2")


@np.errstate(all="ignore")
def rating_measures(fit: Fit) -> Table:
    """A row per participant. A measure that is undefined for them is NaN."""
    data = fit.data
    owner, people = data.participant.codes, len(data.participant.levels)

    def total(per_row: Floats) -> Floats:
        return np.bincount(owner, per_row, people).astype(float)

    answers = total(np.isfinite(data.values).sum(axis=1))
    sse = np.where(answers > 0, total(fit.loss), np.nan)
    mean = total(np.nansum(data.values, axis=1)) / answers
    variation = total(np.nansum((data.values - mean[owner, None]) ** 2, axis=1))
    spare = answers - fit.free_parameters
    return Table(
        {
            "id": Labels(np.arange(people), data.participant.levels),
            "answers": answers.astype(int),
            "parameters": fit.free_parameters.astype(int),
            "sse": sse,
            "rmse": np.sqrt(sse / answers),
            "rmse_adj": np.where(spare > 0, np.sqrt(sse / spare), np.nan),
            "r2": np.where(variation > 1e-20, 1 - sse / variation, np.nan),
        },
        "Fit per participant",
    )


def mean_measures(measures: Table, names: tuple[str, ...] = MEASURES) -> dict[str, float | int]:
    """Each measure's mean over participants, and as `n_NAME` how many that rests on."""
    defined = {name: (v := measures.columns[name])[np.isfinite(v)] for name in names}
    means = {name: float(v.mean()) if len(v) else np.nan for name, v in defined.items()}
    return {**means, **{f"n_{name}": len(values) for name, values in defined.items()}}


def undefined_measures(measures: Table) -> list[str]:
    """Says for whom a measure is undefined, and why."""
    means, fitted = mean_measures(measures), np.isfinite(measures.columns["sse"]).sum()
    reasons = {
        "rmse_adj": "who have no more answers than the model has free parameters",
        "r2": "who gave one answer throughout",
    }
    return [
        f"{name} is undefined for {fitted - means[f'n_{name}']} of {fitted} participants, {why}."
        for name, why in reasons.items()
        if means[f"n_{name}"] < fitted
    ]
