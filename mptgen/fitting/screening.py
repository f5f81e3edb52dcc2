"""Finds the participants who cannot be fitted, so that the rest can be."""

import numpy as np

from mptgen.datasets.dataset import Dataset
from mptgen.errors import refusal
from mptgen.fitting.layout import fixed_rows
from mptgen.labels import Flags, group_rows
from mptgen.runtime.model import CompiledModel


def screen(model: CompiledModel, data: Dataset) -> dict[int, str]:
    """The reason for each such participant, by their code."""
    for name, (value, when) in model.fixed.items():
        if not fixed_rows(model, data, name).any():
            where = " and ".join(f"{column} is {level!r}" for column, level in when.items())
            cause = f"{model.name} fixes {name} at {value:g} where {where}, but no task is such."
            raise refusal(data.source, cause, "Use those levels in the data, or change `fixed:`.")

    people = len(data.participant.levels)
    answered = np.bincount(data.participant.codes, _answered(data), people)
    reasons = dict.fromkeys(np.flatnonzero(answered == 0).tolist(), "no answers")
    if data.kind == "counts":
        impossible = (data.values > 0) & never_predicted(model, data)
        reasons |= _naming(data, impossible, "observed, but the model gives it probability 0")
        reasons |= _naming(data, np.isnan(data.values), "the count is missing")
    return reasons


def _answered(data: Dataset) -> Flags:
    given = data.values > 0 if data.kind == "counts" else np.isfinite(data.values)
    return given.sum(axis=1) > 0


def never_predicted(model: CompiledModel, data: Dataset) -> Flags:
    """Per row, the categories that have probability 0 whatever its free parameters are."""
    fixed = {name: fixed_rows(model, data, name) for name in model.fixed}
    kind, examples = group_rows([rows.astype(np.intp) for rows in fixed.values()], len(data))
    theta = np.tile(model.sample(8, np.random.default_rng(0)), (len(examples), 1, 1))
    for name, rows in fixed.items():
        theta[rows[examples], :, model.parameters.index(name)] = model.fixed[name][0]
    return (np.sum(model.predict(theta) > 0, axis=1) == 0)[kind]


def _naming(data: Dataset, faulty: Flags, what: str) -> dict[int, str]:
    categories: dict[int, dict[str, None]] = {}
    for row, column in np.argwhere(faulty).tolist():
        categories.setdefault(int(data.participant.codes[row]), {})[data.outputs[column]] = None
    return {code: f"{', '.join(names)}: {what}" for code, names in categories.items()}
