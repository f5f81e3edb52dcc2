"""Estimates with their statuses, from a settled point."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from mptgen.fitting.derived import limiting_values
from mptgen.fitting.problem import Problem
from mptgen.fitting.settle import settle
from mptgen.labels import Flags, Floats

AT_BOUNDARY = 1e-6


class Status(IntEnum):
    OK = 0
    BOUNDARY = 1
    UNDETERMINED = 2
    FAILED = 3
    FIXED = 4
    """The model fixes it in this task, so it is no estimate and is not reported."""


STATUS_NAMES = tuple(status.name.lower() for status in Status)


@dataclass(frozen=True, eq=False)
class Estimates:
    """A row per task and a column per quantity. A shared parameter repeats in its tasks."""

    values: Floats
    status: NDArray[np.int8]
    infinite: Flags
    """Where the best value is infinite. `values` may then hold only where the solver stopped."""

    @property
    def limits(self) -> Floats:
        """The values, with ±∞ where that is best."""
        return np.where(self.infinite, np.copysign(np.inf, self.values), self.values)

    @property
    def determined(self) -> Floats:
        """The limits, with NaN wherever the data do not give one."""
        return np.where(self.status <= Status.BOUNDARY, self.limits, np.nan)


@np.errstate(all="ignore")
def estimate(
    problem: Problem, values: Floats, best: Floats, rival: Floats
) -> tuple[Floats, Floats, NDArray[np.int8], Flags]:
    """The settled points, and the fields of `Estimates` for each quantity in each task."""
    x, open_, endless = settle(problem, values, best, rival)
    model, found = problem.model, limiting_values(problem, x)
    endless |= np.isinf(found)
    low, high = problem.ranges()
    margin = AT_BOUNDARY * problem.units()
    rounded = np.where(found < low + margin, low, np.where(found > high - margin, high, found))

    by_task = len(model.quantities), problem.unknowns.tasks, x.shape[1]
    boundary = ((rounded == low) | (rounded == high) | endless).reshape(by_task)
    theta = np.moveaxis(rounded.reshape(by_task)[: len(model.parameters)], 0, -1)
    for members, slack in zip(
        model.constrained, np.moveaxis(model.slack(theta), -1, 0), strict=True
    ):
        boundary[list(members)] |= slack < AT_BOUNDARY
    # A shared parameter is at a boundary if a constraint binds in any of its tasks.
    boundary = boundary.reshape(found.shape)
    np.logical_or.at(boundary, problem.twins, boundary.copy())

    # Near a 0/0 the tiny values carry the ratio, so there they are not rounded to the boundary.
    predicted = np.moveaxis(model.predict(theta)[..., list(problem.shape.outputs)], -1, 0)
    change = np.abs(predicted - problem.outputs.values(x).reshape(predicted.shape))
    harmless = (change < 10 * AT_BOUNDARY).all(axis=(0, 1))

    status = np.where(boundary[problem.twins], Status.BOUNDARY, Status.OK).astype(np.int8)
    status[open_ | np.isnan(found)] = Status.UNDETERMINED
    status[~np.isin(np.arange(len(found)), problem.quantities.first[1])] = Status.FIXED
    return x, np.where(harmless, rounded, found), status, endless & (status == Status.BOUNDARY)
