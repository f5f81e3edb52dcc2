"""Predicts a task from the estimates of another, shifted by a difference seen elsewhere."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mptgen.fitting.estimates import Status
from mptgen.fitting.fit import Fit, fit_dataset
from mptgen.fitting.layout import fixed_rows
from mptgen.labels import Flags, Floats, Integers, Labels
from mptgen.progress import track
from mptgen.stats.count_measures import totals
from mptgen.stats.nearest import nearest_allowed, predict_or_keep
from mptgen.stats.quantity import NOISE
from mptgen.stats.task_pairs import Shifts, TaskPairs, mean_of_others


@dataclass(frozen=True, eq=False)
class Predictions:
    """A row per prediction of a task. Answers that any of the three cannot predict are NaN."""

    method: str
    source: Integers
    target: Integers
    change: Labels
    observed: Floats
    predicted: Floats
    others: Floats
    """The mean answer of the group's other participants in the target task."""
    own: Floats
    """The participant's answers in the source task."""
    out_of_range: Flags
    undetermined: Flags
    """Whether one of the participant's own estimates in it was undetermined or infinite."""
    impossible: int
    """How many predictions were dropped for lack of a shift, an estimate or a baseline."""


@dataclass(frozen=True, eq=False)
class _Known:
    """What is known of some rows from a fit that has not seen the target."""

    theta: Floats
    fitted: Floats
    undetermined: Flags


def predict_tasks(fit: Fit, pairs: TaskPairs) -> Iterator[Predictions]:
    """By constant differences, and by individual ones if the design allows."""
    methods = {"constant": pairs.all, "individual": pairs.crossed()}
    methods = {name: shifts for name, shifts in methods.items() if len(shifts.source)}
    whole = _known(fit, np.arange(len(fit.data)), len(fit.data))
    blind = _without_each_task(fit, pairs) if methods and _shares(fit) else None
    for name, shifts in methods.items():
        rows = [shifts.source, *(shifts.example or ())]
        if blind:
            rows = [pairs.task[shifts.target] * len(fit.data) + each for each in rows]
        known = blind or whole
        theta = known.theta
        shift = theta[rows[2]] - theta[rows[1]] if shifts.example else pairs.constants(whole.theta)
        undetermined = known.undetermined[np.array(rows)].any(axis=0)
        start = _Known(theta[rows[0]] + shift, known.fitted[rows[0]], np.asarray(undetermined))
        yield _predictions(fit, pairs, name, shifts, start)


@np.errstate(invalid="ignore", divide="ignore")
def _predictions(
    fit: Fit, pairs: TaskPairs, method: str, shifts: Shifts, shifted: _Known
) -> Predictions:
    model, data = fit.model, fit.data
    answers = data.values / totals(fit) if data.kind == "counts" else data.values
    observed, own = answers[shifts.target], answers[shifts.source]
    others = mean_of_others(answers, pairs.peers)[shifts.target]
    scored = ~np.isnan(observed + own + others)
    kept = np.flatnonzero(scored.any(axis=1) & np.isfinite(shifted.theta).all(axis=1))
    theta, target = shifted.theta[kept], shifts.target[kept]
    for name, (value, _) in model.fixed.items():
        theta[fixed_rows(model, data, name)[target], model.parameters.index(name)] = value
    allowed = nearest_allowed(model, theta)
    outputs = list(map(model.outputs.index, data.outputs))
    predicted = predict_or_keep(model, allowed, outputs, shifted.fitted[kept])
    unscored = np.where(scored[kept], 0, np.nan)
    return Predictions(
        method=method,
        source=shifts.source[kept],
        target=target,
        change=pairs.changed(shifts)[kept].compact(),
        observed=observed[kept] + unscored,
        predicted=predicted + unscored,
        others=others[kept] + unscored,
        own=own[kept] + unscored,
        out_of_range=np.asarray((np.abs(allowed - theta) > 2 * NOISE).any(axis=1)),
        undetermined=shifted.undetermined[kept],
        impossible=len(shifts.source) - len(kept),
    )


def _shares(fit: Fit) -> bool:
    return any(fit.model.per[name] is not None for name in fit.model.parameters)


def _without_each_task(fit: Fit, pairs: TaskPairs) -> _Known:
    """A shared estimate has seen the target's answers, so each task is left out in turn.

    Row `task * len(data) + row` is from the fit without that task.
    """
    data, tasks = fit.data, int(pairs.task.max()) + 1
    parts = []
    for task in track(range(tasks), tasks, f"Fitting {fit.model.name} without each task"):
        people = data.participant.codes[pairs.task == task]
        rows = np.flatnonzero((pairs.task != task) & np.isin(data.participant.codes, people))
        rows = rows if len(rows) else np.flatnonzero(pairs.task != task)[:1]
        parts.append(_known(fit_dataset(fit.model, data.take(rows), fit.workers), rows, len(data)))
    return _Known(
        np.concatenate([part.theta for part in parts]),
        np.concatenate([part.fitted for part in parts]),
        np.concatenate([part.undetermined for part in parts]),
    )


def _known(fit: Fit, rows: Integers, total: int) -> _Known:
    """The fit's rows as `rows` among `total`. A task without answers has no estimates."""
    count = len(fit.model.parameters)
    theta, fitted = np.full((total, count), np.nan), np.full((total, len(fit.data.outputs)), np.nan)
    values = fit.data.values
    answered = (values > 0 if fit.data.kind == "counts" else ~np.isnan(values)).any(axis=1)
    theta[rows[answered]] = fit.estimates.values[answered, :count]
    fitted[rows] = fit.predictions
    undetermined = np.zeros(total, bool)
    undetermined[rows] = (fit.estimates.status[:, :count] == Status.UNDETERMINED).any(axis=1)
    for column in range(count):
        undetermined[rows] |= fit.estimates.infinite[:, column]
    return _Known(theta, fitted, undetermined)
