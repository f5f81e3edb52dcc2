"""Sparse linear algebra on many small systems of one shape at once.

Every array has a row per nonzero entry and a column per system, so numpy's loops run over
systems and Python's only over the shape.
"""

import heapq
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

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


class _Stage(NamedTuple):
    """Some columns of the factor, with the rows below them and the entries that they update."""

    columns: Rows
    rows: Rows
    span: slice
    shape: tuple[int, int, int]
    targets: Rows
    left: Rows
    right: Rows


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
        below = [sorted(own, key=rank.__getitem__) for own in neighbours]
        self.entry = np.full((size, size), -1)
        """The entry at each row and column."""
        self.entry[np.arange(size), np.arange(size)] = np.arange(size)
        self.entries = size
        # Variables that follow one another and have the same later neighbours go as one stage.
        groups = [(rows, list(own)) for rows, own in groupby(order, below.__getitem__) if rows]
        spans = []
        for rows, columns in groups:
            places = self.entries + np.arange(len(rows) * len(columns)).reshape(len(rows), -1)
            self.entry[np.ix_(rows, columns)], self.entry[np.ix_(columns, rows)] = places, places.T
            spans.append(slice(self.entries, self.entries + places.size))
            self.entries += places.size
        self._stages = []
        for (rows, columns), span in zip(groups, spans, strict=True):
            a, b = np.triu_indices(len(rows))
            targets = self.entry[np.array(rows)[a], np.array(rows)[b]]
            shape = len(rows), len(columns), -1
            self._stages.append(
                _Stage(_rows(columns), _rows(rows), span, shape, *map(_rows, (targets, a, b)))
            )

    def factor(self, matrix: Floats, least: Floats | None = None) -> Floats:
        """Overwrite `matrix` with its L D Lᵀ factors, D on the diagonal.

        With `least`, each pivot is made positive and at least that large, which turns an
        indefinite matrix into a nearby definite one.
        """
        for stage in self._stages:
            pivots, block = matrix[stage.columns], matrix[stage.span].reshape(stage.shape)
            scaled = block / (pivots if least is None else np.maximum(np.abs(pivots), least))
            matrix[stage.targets] -= _summed(scaled[stage.left] * block[stage.right])
            matrix[stage.span] = scaled.reshape(-1, matrix.shape[1])
        if least is not None:
            np.maximum(np.abs(matrix[: self.size]), least, out=matrix[: self.size])
        return matrix

    def solve(self, factors: Floats, right: Floats) -> Floats:
        """Overwrite `right` (size, systems) with the solution."""
        blocks = [(stage, factors[stage.span].reshape(stage.shape)) for stage in self._stages]
        for stage, block in blocks:
            right[stage.rows] -= _summed(block * right[stage.columns])
        right /= factors[: self.size]
        for stage, block in reversed(blocks):
            right[stage.columns] -= np.add.reduce(block * right[stage.rows][:, None])
        return right

    def dense(self, matrix: Floats) -> Floats:
        """The matrices as (systems, size, size)."""
        return np.where(self.entry >= 0, matrix.T[:, self.entry], 0)


def _eliminate(neighbours: list[set[int]]) -> list[int]:
    """An order of elimination. `neighbours` is left with each variable's later neighbours."""
    # Ties go to the variable that began with fewer neighbours, so that like ones stay together.
    at_first = [len(own) for own in neighbours]
    queue = [(degree, degree, variable) for variable, degree in enumerate(at_first)]
    heapq.heapify(queue)
    order: dict[int, None] = {}
    while queue:
        degree, _, variable = heapq.heappop(queue)
        if variable not in order and degree == len(neighbours[variable]):
            order[variable] = None
            for other in neighbours[variable]:
                neighbours[other] |= neighbours[variable]
                neighbours[other] -= {other, variable}
                heapq.heappush(queue, (len(neighbours[other]), at_first[other], other))
    return list(order)


def _summed(terms: Floats) -> Floats:
    """Over a stage's columns."""
    return terms[:, 0] if terms.shape[1] == 1 else np.add.reduce(terms, axis=1)


def _rows(indices: list[int] | Integers) -> Rows:
    """A slice where the indices are consecutive, since numpy then copies nothing."""
    first = int(indices[0])
    consecutive = np.all(np.diff(indices) == 1)
    return slice(first, first + len(indices)) if consecutive else np.array(indices)
