"""Sparse linear algebra on many small systems of one shape at once.

Every array has a row per nonzero entry and a column per system, so numpy's loops run over
systems and Python's only over the shape.
"""

import heapq
from collections.abc import Iterable

import numpy as np

from mptgen.labels import Floats, Integers

Rows = slice | Integers


class Summation:
    """Adds terms into rows in a few passes: pass k adds the k-th term of each row that has one.

    The terms must be supplied in `order`.
    """

    def __init__(self, targets: Integers, rows: int) -> None:
        counts = np.bincount(targets, minlength=rows)
        self._place = np.argsort(np.argsort(-counts, kind="stable"))
        by_target = np.argsort(targets, kind="stable")
        passes = np.empty_like(targets)
        passes[by_target] = np.arange(len(targets)) - np.repeat(np.cumsum(counts) - counts, counts)
        self.order = np.lexsort((self._place[targets], passes))
        self._lengths = np.bincount(passes).tolist()

    def __call__(self, terms: Floats) -> Floats:
        total = np.zeros((len(self._place), terms.shape[1]))
        start = 0
        for length in self._lengths:
            total[:length] += terms[start : start + length]
            start += length
        return total[self._place]


class SymmetricPattern:
    """Where symmetric matrices, and their triangular factors, can be other than 0.

    The first `size` entries are the diagonal. Variables are eliminated by least degree, so a
    parameter that many tasks share comes last and fills nothing in.
    """

    def __init__(self, size: int, pairs: Iterable[tuple[int, int]]) -> None:
        self.size = size
        neighbours: list[set[int]] = [set() for _ in range(size)]
        for i, j in pairs:
            if i != j:
                neighbours[i].add(j)
                neighbours[j].add(i)
        order = _eliminate(neighbours)
        rank = {variable: position for position, variable in enumerate(order)}
        self.entry = np.full((size, size), -1)
        """The entry at each row and column."""
        self.entry[np.arange(size), np.arange(size)] = np.arange(size)
        self.entries = size
        columns = []
        for j in order:
            if below := sorted(neighbours[j], key=rank.__getitem__):
                own = slice(self.entries, self.entries + len(below))
                self.entry[j, below] = self.entry[below, j] = np.arange(own.start, own.stop)
                self.entries = own.stop
                columns.append((j, own, below))
        self._columns = []
        for j, own, below in columns:
            a, b = np.triu_indices(len(below))
            targets = self.entry[np.array(below)[a], np.array(below)[b]]
            self._columns.append((j, own, _rows(below), (_rows(targets), _rows(a), _rows(b))))

    def factor(self, matrix: Floats, least: Floats | None = None) -> Floats:
        """Overwrite `matrix` with its L D Lᵀ factors, D on the diagonal.

        With `least`, each pivot is made positive and at least that large, which turns an
        indefinite matrix into a nearby definite one.
        """
        for j, own, _, (targets, a, b) in self._columns:
            if least is not None:
                np.maximum(np.abs(matrix[j]), least, out=matrix[j])
            column = matrix[own]
            scaled = column / matrix[j]
            matrix[targets] -= scaled[a] * column[b]
            column[:] = scaled
        if least is not None:
            np.maximum(np.abs(matrix[: self.size]), least, out=matrix[: self.size])
        return matrix

    def solve(self, factors: Floats, right: Floats) -> Floats:
        """Overwrite `right` (size, systems) with the solution."""
        for j, own, below, _ in self._columns:
            right[below] -= factors[own] * right[j]
        right /= factors[: self.size]
        for j, own, below, _ in reversed(self._columns):
            right[j] -= np.add.reduce(factors[own] * right[below])
        return right

    def dense(self, matrix: Floats) -> Floats:
        """The matrices as (systems, size, size)."""
        return np.where(self.entry >= 0, matrix.T[:, self.entry], 0)


def _eliminate(neighbours: list[set[int]]) -> list[int]:
    """An order of elimination. `neighbours` is left with each variable's later neighbours."""
    queue = [(len(own), variable) for variable, own in enumerate(neighbours)]
    heapq.heapify(queue)
    order: dict[int, None] = {}
    while queue:
        degree, variable = heapq.heappop(queue)
        if variable not in order and degree == len(neighbours[variable]):
            order[variable] = None
            for other in neighbours[variable]:
                neighbours[other] |= neighbours[variable]
                neighbours[other] -= {other, variable}
                heapq.heappush(queue, (len(neighbours[other]), other))
    return list(order)


def _rows(indices: list[int] | Integers) -> Rows:
    """A slice where the indices are consecutive, since numpy then copies nothing."""
    first = int(indices[0])
    consecutive = np.all(np.diff(indices) == 1)
    return slice(first, first + len(indices)) if consecutive else np.array(indices)
