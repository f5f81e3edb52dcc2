"""A loss on a generated function, with its exact gradient and Hessian by a problem's unknowns."""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

import numpy as np

from mptgen.fitting.layout import Shape
from mptgen.fitting.losses import Loss
from mptgen.fitting.sparse import Summation, SymmetricPattern
from mptgen.labels import Flags, Floats, Integers
from mptgen.runtime.model import CompiledModel, Expansion

Data = Sequence[Floats]
"""One packed array per part of an objective."""

_FAST_PROGRESS = 0.05
_NUMBERS_IN_CACHE = 250_000
_MOST_NUMBERS = 8_000_000

# Once glibc has freed a block this large, it stops handing smaller ones back to the system. That
# saves faulting the solver's arrays in again at every step.
np.empty(30_000_000, np.uint8)


class Unknowns:
    """The unknowns of problems of one shape, and the model's coordinates that they stand for."""

    def __init__(self, model: CompiledModel, shape: Shape) -> None:
        self.model = model
        self.slots = np.array(shape.slots, np.intp).reshape(
            len(shape.slots), -1 if shape.slots else 1
        )
        self.tasks = self.slots.shape[1]
        self.count = int(self.slots.max(initial=-1)) + 1
        self.coordinate = np.zeros(self.count, np.intp)
        self.coordinate[self.slots[self.slots >= 0]] = np.nonzero(self.slots >= 0)[0]
        self.low, self.high = model.low[self.coordinate, None], model.high[self.coordinate, None]
        self.unbounded = model.scales[self.coordinate, None] != "unit"
        self.logarithmic = np.char.startswith(model.scales[self.coordinate, None], "log")
        pinned = [model.fixed.get(name, (0.5,))[0] for name in model.parameters]
        self._pinned = model.locate(np.array(pinned))[:, None, None]
        self._plain = self.tasks == 1 and self.count == len(self.slots)

    def coordinates(self, x: Floats) -> Floats:
        """(unknowns, problems) -> (coordinates, tasks, problems)."""
        if self._plain:
            return x[:, None]
        if not self.count:
            return np.broadcast_to(self._pinned, (*self.slots.shape, x.shape[1]))
        return np.where(self.slots[:, :, None] >= 0, x[self.slots], self._pinned)

    def inward(self, x: Floats, edge: float = 0.0) -> Floats:
        """The points drawn in from far out in log-odds, where no pull is felt, and from walls."""
        reach = np.abs(x * self.unbounded).max(axis=0, initial=0)
        return np.where(self.unbounded, x / np.maximum(reach / 6, 1), x.clip(edge, 1 - edge))

    def mirror(self, x: Floats) -> Floats:
        return np.where(self.unbounded, -x, 1 - x).clip(self.low, self.high)


class Part:
    """Some rows of a generated function, in every task, with the places of their derivatives.

    Rows of values and derivatives are flattened with the task varying fastest.
    """

    def __init__(self, expansion: Expansion, rows: Sequence[int], unknowns: Unknowns) -> None:
        self._expansion, self._unknowns = expansion, unknowns
        self._wanted = np.isin(np.arange(expansion.rows), rows).tolist()
        self._rows = slice(None) if list(rows) == list(range(expansion.rows)) else np.array(rows)
        self.rows = len(rows) * unknowns.tasks
        self._position = np.full(expansion.rows, -1)
        self._position[list(rows)] = np.arange(len(rows))
        self.first = self._places(expansion.first)
        """Each first derivative as (its index, its row, its unknown)."""
        self.second = self._places(expansion.second)
        """Each second derivative as (its index, its row, an unknown, an unknown)."""
        by_row = np.argsort(self.first[1], kind="stable")
        ends = np.searchsorted(self.first[1][by_row], self.first[1][by_row], side="right")
        partners = ends - np.arange(len(by_row))
        left = np.repeat(np.arange(len(by_row)), partners)
        right = np.arange(len(left)) - np.repeat(np.cumsum(partners) - ends, partners)
        self.pairs = np.stack([by_row[left], by_row[right]])
        """The first derivatives that belong to the same row, each pair once."""

    def _places(self, entries: Integers) -> Integers:
        tasks = self._unknowns.tasks
        index = np.arange(len(entries) * tasks).reshape(-1, tasks)
        row = self._position[entries[:, 0], None] * tasks + np.arange(tasks)
        places = np.stack([index, row, *self._unknowns.slots[entries[:, 1:].T]])
        places = places.reshape(len(places), -1)
        return places[:, (places >= 0).all(axis=0)]

    def evaluate(self, x: Floats, order: int) -> list[Floats]:
        """The values, and all the function's derivatives up to `order`."""
        values, *rest = self._expansion.evaluate(self._unknowns.coordinates(x), order, self._wanted)
        return [array.reshape(-1, x.shape[1]) for array in (values[self._rows], *rest[:order])]

    def values(self, x: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self.evaluate(x, 0)[0]

    def touching(self, chosen: Flags) -> Flags:
        """Which rows depend on any of the chosen unknowns."""
        touched = np.zeros((self.rows, chosen.shape[1]), bool)
        np.logical_or.at(touched, self.first[1], chosen[self.first[2]])
        return touched

    def idle(self, x: Floats, least: float = 1e-4) -> Flags:
        """Which unknowns have no effect at `x`."""
        index, _, unknown = self.first
        with np.errstate(all="ignore"):
            entries, problems = np.nonzero(np.abs(self.evaluate(x, 1)[1][index]) > least)
        idle = np.ones(x.shape, bool)
        idle[unknown[entries], problems] = False
        return idle

    def jacobian(self, x: Floats) -> Floats:
        """Dense, as (problems, rows, unknowns). What is not finite counts as 0."""
        index, row, unknown = self.first
        dense = np.zeros((self.rows, self._unknowns.count, x.shape[1]))
        with np.errstate(all="ignore"):
            dense[row, unknown] = np.nan_to_num(self.evaluate(x, 1)[1][index], posinf=0, neginf=0)
        return np.moveaxis(dense, -1, 0)


class _Assembly:
    """Turns a part's derivatives and a loss's into a gradient and a Hessian."""

    def __init__(self, part: Part, pattern: SymmetricPattern) -> None:
        index, row, unknown = part.first
        self._gradient = Summation(unknown, pattern.size)
        self.index, self._row = index[self._gradient.order], row[self._gradient.order]
        self._products = Summation(pattern.entry[*unknown[part.pairs]], pattern.entries)
        self._left, self._right = np.argsort(self._gradient.order)[
            part.pairs[:, self._products.order]
        ]
        self._curvature = Summation(pattern.entry[*part.second[2:]], pattern.entries)
        self._second_index, self._second_row = part.second[:2, self._curvature.order]

    def gradient(self, first: Floats, slope: Floats) -> Floats:
        """Here and in `products`, `first` holds the first derivatives at `index`."""
        terms = slope[self._row]
        terms *= first
        return self._gradient(terms)

    def products(self, first: Floats, weight: Floats) -> Floats:
        """The Hessian without the function's own curvature, as Gauss and Newton take it."""
        weighted = weight[self._row]
        weighted *= first
        terms = weighted[self._left]
        terms *= first[self._right]
        return self._products(terms)

    def curvature(self, second: Floats, slope: Floats) -> Floats:
        terms = second[self._second_index]
        terms *= slope[self._second_row]
        return self._curvature(terms)


class Objective:
    """The sum of one or more losses, each on its own part."""

    def __init__(self, unknowns: Unknowns, *parts: tuple[Part, Loss]) -> None:
        self.unknowns, self.parts = unknowns, parts
        pairs = np.concatenate([part.first[2][part.pairs] for part, _ in parts], axis=1)
        self.pattern = SymmetricPattern(unknowns.count, set(zip(*pairs.tolist(), strict=True)))
        self._assemblies = [_Assembly(part, self.pattern) for part, _ in parts]
        self.work = pairs.shape[1] + self.pattern.entries + 1
        """Roughly how many numbers one evaluation holds per problem."""
        self._in_cache = max(_NUMBERS_IN_CACHE // self.work, 256)
        """How many runs to evaluate at once: few enough for the cache, but so many that Python's
        own overhead is small beside the arithmetic."""
        self.width = max(min(4 * self._in_cache, _MOST_NUMBERS // self.work), 4)
        """How many runs to solve together, so that few batches end in a slow tail."""

    def expand(
        self, x: Floats, data: Data, before: Floats | None = None
    ) -> tuple[Floats, Floats, Floats]:
        """The loss, gradient and Hessian.

        Where the loss is falling fast from its value `before`, the Hessian is Gauss-Newton's,
        which is never indefinite. Elsewhere it is exact, so that the slow end converges too.
        """
        if (pieces := round(x.shape[1] / self._in_cache)) < 2:
            return self._expand(x, data, before)
        cuts = np.linspace(0, x.shape[1], pieces + 1).astype(int)
        found = [
            self._expand(
                x[:, a:b], [own[..., a:b] for own in data], None if before is None else before[a:b]
            )
            for a, b in pairwise(cuts)
        ]
        loss, gradient, hessian = (
            np.concatenate(each, axis=-1) for each in zip(*found, strict=True)
        )
        return loss, gradient, hessian

    def _expand(
        self, x: Floats, data: Data, before: Floats | None
    ) -> tuple[Floats, Floats, Floats]:
        evaluated = [part.evaluate(x, 2) for part, _ in self.parts]
        terms = [
            loss.terms(values, own)
            for (_, loss), (values, _, _), own in zip(self.parts, evaluated, data, strict=True)
        ]
        total = reduce(np.add, (np.add.reduce(term[0]) for term in terms))
        far = total < (-np.inf if before is None else (1 - _FAST_PROGRESS) * before)
        far_runs, found = np.count_nonzero(far), []
        for assembly, (_, loss), own, (values, first, second), (_, slope, weight) in zip(
            self._assemblies, self.parts, data, evaluated, terms, strict=True
        ):
            used = first[assembly.index]
            adjusted = loss.adjust(weight, values, own, far) if far_runs else weight
            gradient, hessian = assembly.gradient(used, slope), assembly.products(used, adjusted)
            if far_runs < len(far):
                hessian += assembly.curvature(second, slope * ~far)
            found.append((gradient, hessian))
        for more_gradient, more_hessian in found[:-1]:
            gradient += more_gradient
            hessian += more_hessian
        return total, gradient, hessian

    def outer_products(self, first: Floats, weight: Floats) -> Floats:
        """The sum of each row's gradient times itself, times `weight`, for the first part."""
        return self._assemblies[0].products(first[self._assemblies[0].index], weight)

    @np.errstate(all="ignore")
    def least_rise(self, x: Floats, data: Data) -> Floats:
        """About the least that the loss rises from the minima `x`, half-way across the box."""
        _, gradient, hessian = self.expand(x, data)
        hessian[: self.pattern.size] += 4 * np.abs(gradient) + 1e-30
        factors = self.pattern.factor(hessian)
        # Inverse iteration finds the flattest direction, in units of half the box.
        reach = np.where(self.unknowns.unbounded, 1.4, 0.5)
        direction = np.cos(np.arange(len(x)))[:, None] + np.zeros_like(x)
        for _ in range(2):
            direction /= np.linalg.norm(direction, axis=0) * reach
            direction = self.pattern.solve(factors, direction) / reach
        definite = (factors[: self.pattern.size] > 0).all(axis=0)
        return np.where(definite, np.nan_to_num(0.5 / np.linalg.norm(direction, axis=0)), 0)
