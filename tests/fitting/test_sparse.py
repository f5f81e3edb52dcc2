import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mptgen.fitting.sparse import Summation, SymmetricPattern


@given(st.integers(1, 12), st.floats(0, 1), st.integers(0, 99))
def test_solves_like_numpy(size, density, seed):
    rng = np.random.default_rng(seed)
    linked = np.triu(rng.random((size, size)) < density, 1)
    upper = rng.normal(size=(3, size, size)) * linked
    dense = upper + upper.swapaxes(1, 2) + 4 * size * np.eye(size)
    pattern = SymmetricPattern(size, map(tuple, np.argwhere(linked).tolist()))
    packed = np.zeros((pattern.entries, 3))
    packed[pattern.entry[pattern.entry >= 0]] = dense[:, pattern.entry >= 0].T
    assert np.array_equal(pattern.dense(packed), dense)
    right = rng.normal(size=(size, 3))
    expected = np.linalg.solve(dense, right.T[:, :, None])[:, :, 0].T
    np.testing.assert_allclose(pattern.solve(pattern.factor(packed), right), expected, atol=1e-12)


def test_a_shared_parameter_fills_nothing_in():
    assert SymmetricPattern(100, [(0, j) for j in range(100)]).entries == 199


@given(st.lists(st.integers(0, 5), max_size=30))
def test_summation(targets):
    targets, expected = np.array(targets, np.intp), np.zeros((6, 2))
    terms = np.arange(2.0 * len(targets)).reshape(-1, 2)
    np.add.at(expected, targets, terms)
    summation = Summation(targets, 6)
    assert np.array_equal(summation(terms[summation.order]), expected)
