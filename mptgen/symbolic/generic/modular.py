"""Exact linear algebra on arrays of whole numbers, modulo a prime."""

from math import isqrt

import numpy as np
from numpy.typing import NDArray
from sympy import Rational

Residues = NDArray[np.int64]

PRIME = 2_147_483_579
"""Products of two residues fit in 64 bits."""
SQUARES = (PRIME - 1) // 2
"""The number of squares. It is prime too, so that a square has a root of every order."""


def residue(number: Rational, modulus: int = PRIME) -> int:
    return number.p * pow(number.q, -1, modulus) % modulus


def fraction(value: int) -> Rational:
    """The simplest fraction with this residue, by Euclid's algorithm stopped half way."""
    earlier, later = (PRIME, 0), (int(value), 1)
    while later[0] > isqrt(PRIME // 2):
        quotient = earlier[0] // later[0]
        earlier, later = later, (earlier[0] - quotient * later[0], earlier[1] - quotient * later[1])
    return Rational(*later)


def power(base: Residues, exponent: int) -> Residues:
    """Elementwise. A negative exponent inverts."""
    result, exponent = np.ones_like(base), exponent % (PRIME - 1)
    while exponent:
        if exponent & 1:
            result = result * base % PRIME
        base, exponent = base * base % PRIME, exponent >> 1
    return result


def product(left: Residues, right: Residues) -> Residues:
    """The matrix product, taken in halves so that no sum overflows."""
    return ((left >> 16) @ right % PRIME * 65536 + (left & 65535) @ right) % PRIME


def echelon(matrix: Residues) -> tuple[Residues, list[int]]:
    """The reduced rows, and the columns that do not depend on the columns before them."""
    rows = matrix.copy()
    pivots: list[int] = []
    for column in range(rows.shape[1]):
        top = len(pivots)
        below = np.flatnonzero(rows[top:, column])
        if not below.size:
            continue
        rows[[top, top + below[0]]] = rows[[top + below[0], top]]
        lead = rows[top, column:] * pow(int(rows[top, column]), -1, PRIME) % PRIME
        hit = np.flatnonzero(rows[:, column])
        rows[hit, column:] = (rows[hit, column:] - rows[hit, column, None] * lead) % PRIME
        rows[top, column:] = lead
        pivots.append(column)
    return rows[: len(pivots)], pivots


def dependencies(matrix: Residues) -> dict[int, Residues]:
    """For each column that depends on those before it, weights that sum the columns to 0."""
    rows, pivots = echelon(matrix)
    found = {}
    for column in sorted(set(range(matrix.shape[1])).difference(pivots)):
        found[column] = weights = np.zeros(matrix.shape[1], np.int64)
        weights[pivots], weights[column] = -rows[:, column] % PRIME, 1
    return found
