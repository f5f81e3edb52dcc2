"""True parameter values for every row of a design: those given, and the rest at random."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mptgen.datasets.dataset import Dataset
from mptgen.errors import refusal
from mptgen.fitting.layout import cells, fixed_rows
from mptgen.labels import Flags, Floats, Integers
from mptgen.runtime.model import CompiledModel

_MET = 1e-10
_MOST_DRAWS = 2000
_MOST_STEPS = 20_000
_TRIAL_ROWS = 4000
"""Values are called impossible once so many draws have all missed them."""


@dataclass(frozen=True)
class Value:
    """A parameter is uniform from `low` to `high` in the rows that have the levels `where`."""

    parameter: str
    where: Mapping[str, str]
    low: float
    high: float


@np.errstate(all="ignore")
def draw_parameters(
    model: CompiledModel, design: Dataset, values: Sequence[Value], rng: np.random.Generator
) -> Floats:
    """Allowed values (rows, parameters), equal among the rows that share them.

    Draws that a constraint does not let stand beside the given values are made again.
    """
    sharing = {per: cells(design, per) for per in set(model.per.values())}
    units = [sharing[model.per[name]] for name in (*model.owners, *model.parameters)]
    low, high = _limits(model, design, values)
    draws = [rng.uniform(1e-9, 1, len(design)) for _ in units]
    theta, rows = np.empty_like(low), np.arange(len(design))
    missed, in_vain = np.zeros(len(design), bool), 0
    for _ in range(_MOST_DRAWS):
        unit = np.array([draw[cell[rows]] for draw, cell in zip(draws, units, strict=True)])
        free, share = np.split(unit.reshape(len(units), len(rows)), [len(model.owners)])
        wanted = low[rows] + (high - low)[rows] * share.T
        theta[rows], missed[rows] = _impose(model, model.theta(model.spread(free)), wanted)
        if not missed.any():
            return theta
        in_vain = in_vain + len(rows) if missed[rows].all() else 0
        if in_vain > _TRIAL_ROWS or (low == high)[missed].all(axis=1).any():
            break
        touched = np.zeros(len(design), bool)
        for draw, cell in zip(draws, units, strict=True):
            draw[cell[missed]] = rng.uniform(1e-9, 1, missed.sum())
            touched |= np.isin(cell, cell[missed])
        rows = np.flatnonzero(touched)
    raise refusal(
        "--values",
        f"{model.name} does not allow these values together, or leaves the others no room.",
        "Keep to its restrictions and let a table's cells sum to 1. At an edge, give every value.",
    )


def _limits(
    model: CompiledModel, design: Dataset, values: Sequence[Value]
) -> tuple[Floats, Floats]:
    """Each parameter's ends in each row, NaN where none is given. Narrower conditions win."""
    ends = np.full((2, len(design), len(model.parameters)), np.nan)
    for value in sorted(values, key=lambda value: len(value.where)):
        rows = np.ones(len(design), bool)
        for factor, level in value.where.items():
            rows &= design.factors[factor].codes == design.factors[factor].levels.index(level)
        if not rows.any():
            cause = f"no task is {' and '.join(value.where.values())} at once."
            raise refusal("--values", cause, "Name a condition that the design has.")
        ends[:, rows, model.parameters.index(value.parameter)] = [[value.low], [value.high]]
    for column, name in enumerate(model.parameters):
        fixed = fixed_rows(model, design, name)
        _require_shared(name, ends[:, ~fixed, column], cells(design, model.per[name])[~fixed])
        if name in model.fixed:
            ends[:, fixed, column] = model.fixed[name][0]
    return ends[0], ends[1]


def _require_shared(name: str, ends: Floats, cell: Integers) -> None:
    _, first, inverse = np.unique(cell, return_index=True, return_inverse=True)
    if not np.array_equal(ends, ends[:, first[inverse]], equal_nan=True):
        cause = f"{name} is given different values in tasks that share it."
        raise refusal("--values", cause, "Give it one value there, or change its `per`.")


def _impose(model: CompiledModel, theta: Floats, wanted: Floats) -> tuple[Floats, Flags]:
    """Set the wanted values, and say in which rows the model does not allow that.

    Going through the coordinates and back rescales the other cells of a table, by a little less
    each time, until they leave the wanted ones their share.
    """
    given = ~np.isnan(wanted)
    gap, moving = np.full(len(theta), np.inf), np.arange(len(theta))
    for _ in range(_MOST_STEPS):
        own, goal = given[moving], wanted[moving]
        theta[moving] = model.theta(model.locate(np.where(own, goal, theta[moving])))
        miss = np.abs(theta[moving] - goal) / np.maximum(np.abs(goal), 1)
        now = np.where(own, miss, 0).max(axis=1, initial=0)
        closer = (now > _MET) & (now < gap[moving] * 0.999)
        gap[moving], moving = now, moving[closer]
        if not len(moving):
            break
    return np.where(given, wanted, theta), ~(gap <= _MET)
