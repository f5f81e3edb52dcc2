"""Everything about problems of one model, shape and loss that does not depend on their data."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from mptgen.fitting.cloud import Cloud
from mptgen.fitting.layout import Shape
from mptgen.fitting.losses import Loss, Multinomial, Squared
from mptgen.fitting.objective import Objective, Part, Unknowns
from mptgen.labels import Floats, Integers
from mptgen.runtime.model import CompiledModel


class Problem:
    """Its data come as `values` of shape (outputs, tasks, problems)."""

    def __init__(self, model: CompiledModel, shape: Shape, kind: str) -> None:
        self.model, self.shape, self.kind = model, shape, kind
        self.unknowns = Unknowns(model, shape)
        self.outputs = Part(model.expand_outputs, shape.outputs, self.unknowns)
        self.loss: Loss = Multinomial() if kind == "counts" else Squared()
        self.objective = Objective(self.unknowns, (self.outputs, self.loss))
        self.parameter_rows = len(model.parameters) * self.unknowns.tasks
        """How many rows of `quantities` come before the derived ones."""

    def __reduce__(self) -> tuple[object, ...]:
        return problem_of, (self.model, self.shape, self.kind)

    @cached_property
    def cloud(self) -> Cloud:
        return Cloud(self.unknowns, self.outputs)

    @cached_property
    def quantities(self) -> Part:
        rows = range(len(self.model.quantities))
        return Part(self.model.expand_quantities, rows, self.unknowns)

    @cached_property
    def twins(self) -> Integers:
        """For each row of `quantities`, the first row that is the same by sharing."""
        _, rows, unknowns = self.quantities.first
        behind = [[row // self.unknowns.tasks] for row in range(self.quantities.rows)]
        for row, unknown in zip(rows.tolist(), unknowns.tolist(), strict=True):
            behind[row].append(unknown)
        firsts: dict[tuple[int, ...], int] = {}
        return np.array([firsts.setdefault(tuple(k), row) for row, k in enumerate(behind)], np.intp)

    @cached_property
    def pulled(self) -> Objective:
        """The loss plus a weighted pull of the parameters towards targets."""
        return self.pulling(range(len(self.model.parameters)))

    def pulling(self, quantities: Sequence[int]) -> Objective:
        part = Part(self.model.expand_quantities, quantities, self.unknowns)
        return Objective(self.unknowns, (self.outputs, self.loss), (part, Squared()))

    def pack(self, values: Floats) -> Floats:
        rows = values.reshape(-1, values.shape[-1])
        if self.kind == "ratings":
            return Squared.pack(rows)
        return Multinomial.pack(rows, self.model.tree_totals(values).reshape(rows.shape))

    @np.errstate(all="ignore")
    def misfit(self, x: Floats, data: Floats) -> Floats:
        """The loss alone, on packed data."""
        return self.loss.terms(self.outputs.values(x), data)[0].sum(axis=0)

    def ranges(self) -> Floats:
        """The ends (2, rows, 1) of each row of `quantities`."""
        ends = np.array(list(self.model.ranges.values())).reshape(-1, 2)
        return np.repeat(ends, self.unknowns.tasks, axis=0).T[:, :, None]

    def units(self) -> Floats:
        """What counts as a large change (rows, 1) in each row of `quantities`."""
        low, high = self.ranges()
        sizes = np.repeat(list(self.model.sizes.values()), self.unknowns.tasks)[:, None]
        return sizes * np.where(np.isfinite(high - low), high - low, 1)


@lru_cache(maxsize=64)
def problem_of(model: CompiledModel, shape: Shape, kind: str) -> Problem:
    return Problem(model, shape, kind)
