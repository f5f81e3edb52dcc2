import numpy as np
import sympy
from hypothesis import given
from hypothesis import strategies as st

from mptgen.symbolic.generic.modular import (
    PRIME,
    SQUARES,
    dependencies,
    echelon,
    fraction,
    power,
    product,
    residue,
)

matrices = st.integers(1, 5).flatmap(
    lambda width: st.lists(
        st.lists(st.integers(-2, 2), min_size=width, max_size=width), min_size=1, max_size=5
    )
)


def test_both_moduli_are_prime():
    assert sympy.isprime(PRIME)
    assert sympy.isprime(SQUARES)


@given(matrices)
def test_reduction_agrees_with_rational_arithmetic(rows):
    matrix = np.array(rows) % PRIME
    reduced, pivots = echelon(matrix)
    expected, expected_pivots = sympy.Matrix(rows).rref()
    assert tuple(pivots) == expected_pivots
    assert [[fraction(x) for x in row] for row in reduced] == expected.tolist()[: len(pivots)]
    for weights in dependencies(matrix).values():
        assert not product(matrix, weights).any()


def test_large_residues_do_not_overflow():
    left, right = np.random.default_rng(0).integers(PRIME - 1000, PRIME, (2, 2000))
    assert product(left[None], right)[0] == left.astype(object) @ right.astype(object) % PRIME
    assert (power(left, -1) * left % PRIME == 1).all()
    assert fraction(residue(sympy.Rational(-37, 1000))) == sympy.Rational(-37, 1000)
