"""Errors of predictions across tasks, beside those of the two baselines."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from mptgen.datasets.dataset import Dataset
from mptgen.labels import Floats, Integers, Labels, group_rows
from mptgen.stats.transfer import Predictions

ERRORS = ("rmse", "rmse_others", "rmse_own")


def participant_errors(
    found: Predictions, data: Dataset, keys: Mapping[str, Labels]
) -> dict[str, Any]:
    """Columns with a row per participant and combination of `keys`: RMSE over all its answers."""
    keys = {**keys, "id": data.participant[found.target]}
    group, first = group_rows([key.codes for key in keys.values()], len(found.target))

    def total(values: Floats) -> Floats:
        return np.bincount(group, values, len(first)).astype(float)

    answers = total(np.isfinite(found.observed).sum(axis=1))
    guesses = dict(zip(ERRORS, (found.predicted, found.others, found.own), strict=True))
    return {
        **{name: key[first] for name, key in keys.items()},
        "predictions": np.bincount(group),
        **{
            name: np.sqrt(total(np.nansum((guess - found.observed) ** 2, axis=1)) / answers)
            for name, guess in guesses.items()
        },
        "out_of_range": np.bincount(group[found.out_of_range], minlength=len(first)),
        "undetermined": np.bincount(group[found.undetermined], minlength=len(first)),
    }


def mean_errors(
    found: Predictions, data: Dataset, keys: Mapping[str, Labels]
) -> Iterator[dict[str, Any]]:
    """A row per combination of `keys`, with means over participants."""
    errors = participant_errors(found, data, keys)
    group, first = group_rows([errors[name].codes for name in keys], len(errors["id"]))
    members: list[Integers] = np.split(np.argsort(group), np.cumsum(np.bincount(group))[:-1])
    for row, rows in zip(first, members, strict=False):
        rmse = errors["rmse"][rows]
        yield {
            **{name: errors[name].levels[errors[name].codes[row]] for name in keys},
            "n": len(rows),
            "predictions": int(errors["predictions"][rows].sum()),
            **{name: float(errors[name][rows].mean()) for name in ERRORS},
            "beats_others": int(np.sum(rmse < errors["rmse_others"][rows] - 1e-4)),
            "beats_own": int(np.sum(rmse < errors["rmse_own"][rows] - 1e-4)),
            **{name: int(errors[name][rows].sum()) for name in ("out_of_range", "undetermined")},
        }
