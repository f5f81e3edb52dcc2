"""Fits a model to a data set: lays out the problems, has them solved, gathers the results."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from mptgen.datasets.dataset import Dataset
from mptgen.fitting.estimates import Estimates, Status, estimate
from mptgen.fitting.groups import Group, run_job
from mptgen.fitting.layout import lay_out
from mptgen.fitting.problem import problem_of
from mptgen.fitting.ranks import generic_ranks
from mptgen.fitting.screening import screen
from mptgen.fitting.search import search
from mptgen.fitting.workers import Workers
from mptgen.labels import Floats, Integers, distinct_rows
from mptgen.runtime.model import CompiledModel


class Fit:
    """The global optimum of every problem. Each part is worked out when first asked for."""

    def __init__(self, model: CompiledModel, data: Dataset, workers: Workers) -> None:
        self.model, self.data, self.workers = model, data, workers
        self.failures = screen(model, data)
        """Why a participant could not be fitted, by their code."""
        usable = np.flatnonzero(~np.isin(data.participant.codes, list(self.failures)))
        self.laid_out = [
            Group(
                problem_of(model, batch.shape, data.kind), batch.rows, *_distinct(data, batch.rows)
            )
            for batch in lay_out(model, data, usable)
        ]

    @cached_property
    def groups(self) -> list[Group]:
        """Those that were laid out, with their optima."""
        search_together([self])
        return self.laid_out

    def run(
        self, job: Callable[..., Any], inputs: Sequence[str], outputs: Sequence[str], label: str
    ) -> None:
        run_job(self.groups, self.workers, job, inputs, outputs, label)

    def gather(self, read: Callable[[Group], Any], columns: int, fill: Any = np.nan) -> Any:
        """A (rows of the data, columns) array, from (columns × tasks, problems) per group."""
        table = np.full((len(self.data), columns), fill)
        for group in self.groups:
            own = read(group).reshape(columns, len(group.rows), group.values.shape[-1])
            table[group.rows] = np.moveaxis(own[..., group.distinct], 0, -1)
        return table

    @cached_property
    def predictions(self) -> Floats:
        """For each row, the value of each of the data's outputs at the estimates."""
        self.settle()
        return self.gather(lambda group: _predict(group, "settled"), len(self.data.outputs))

    @cached_property
    def loss(self) -> Floats:
        """Each row's sum of squares, or its G²."""
        return self.gather(_loss_by_task, 1)[:, 0]

    def settle(self) -> None:
        """Choose among equally good points, once."""
        if any("settled" not in group.state for group in self.groups):
            label = f"Checking what the data determine in {self.model.name}"
            self.run(
                estimate, ("best", "rival"), ("settled", "estimates", "status", "infinite"), label
            )

    @cached_property
    def estimates(self) -> Estimates:
        self.settle()
        count = len(self.model.quantities)
        values = self.gather(lambda group: group.state["estimates"], count)
        status = self.gather(lambda group: group.state["status"], count, np.int8(Status.FAILED))
        failed = ~np.isfinite(self.loss)
        values[failed], status[failed] = np.nan, Status.FAILED
        return Estimates(values, status, self.gather(lambda g: g.state["infinite"], count, False))

    @cached_property
    def free_parameters(self) -> Floats:
        """How many unknowns each participant has, in the problems that hold any answer."""
        return self.per_participant(
            lambda g: g.problem.unknowns.count * np.isfinite(g.values).any(axis=(0, 1))
        )

    @cached_property
    def ranks(self) -> Floats:
        """How many dimensions each participant's design can tell apart."""
        return self.per_participant(lambda group: generic_ranks(group.problem, group.values))

    def per_participant(self, read: Callable[[Group], Any]) -> Floats:
        """The sum over each participant's problems of a number per distinct problem."""
        total = np.zeros(len(self.data.participant.levels))
        for group in self.groups:
            owners = self.data.participant.codes[group.rows[0]]
            total += np.bincount(owners, read(group)[group.distinct], len(total))
        return total


def fit_dataset(model: CompiledModel, data: Dataset, workers: Workers | None = None) -> Fit:
    search_together([fit := Fit(model, data, workers or Workers())])
    return fit


def search_together(fits: Sequence[Fit]) -> None:
    """Small data sets are fitted almost as fast together as one alone."""
    if groups := [group for fit in fits for group in fit.laid_out if "best" not in group.state]:
        label = f"Fitting {fits[0].model.name if len(fits) == 1 else 'the models'}"
        run_job(groups, fits[0].workers, search, (), ("best", "loss", "rival"), label)


def _distinct(data: Dataset, rows: Integers) -> tuple[Integers, Floats]:
    values, distinct = distinct_rows(data.values[rows.T])
    return distinct, np.ascontiguousarray(values.T)


def _predict(group: Group, which: str) -> Floats:
    points = group.state[which]
    pieces = np.array_split(points, 1 + points.shape[1] // 10_000, axis=1)
    return np.concatenate([group.problem.outputs.values(piece) for piece in pieces], axis=1)


def _loss_by_task(group: Group) -> Floats:
    problem = group.problem
    with np.errstate(all="ignore"):
        terms = problem.loss.terms(_predict(group, "best"), problem.pack(group.values))[0]
    return np.maximum(terms.reshape(group.values.shape).sum(axis=0), 0)
