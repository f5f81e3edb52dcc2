from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats

from mptgen.stats.participant_bootstrap import mean_interval, tau_interval
from mptgen.stats.rank_tests import holm, kendall, rank_sum, signed_rank, tie_classes

NOISE = 1e-5


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def twice_the_tail(sums, observed):
    return min(1, 2 * min(np.mean(sums <= observed), np.mean(sums >= observed)))


@pytest.mark.parametrize(("n", "method"), [(6, "exact"), (30, "exact"), (400, "asymptotic")])
def test_tests_agree_with_scipy(rng, n, method):
    a, b = (rng.permutation(2 * n + 3) / 100).astype(float)[: 2 * n].reshape(2, n)
    differences = (1 + rng.permutation(n)) * rng.choice([-1, 1, 1], n) / 100
    expected = stats.wilcoxon(differences, method=method, correction=True)
    assert signed_rank(differences, NOISE).p == pytest.approx(expected.pvalue)
    expected = stats.mannwhitneyu(a, b[1:], method=method)
    found = rank_sum(a, b[1:], NOISE)
    assert (found.statistic, found.p) == pytest.approx((expected.statistic, expected.pvalue))
    assert found.effect == pytest.approx(np.sign(a[:, None] - b[1:]).mean())


def test_large_samples_correct_for_ties(rng):
    a, b = rng.integers(-3, 5, (2, 500)).astype(float)
    assert signed_rank(a - b, NOISE).p == pytest.approx(
        stats.wilcoxon(a, b, correction=True).pvalue
    )
    assert rank_sum(a, b, NOISE).p == pytest.approx(stats.mannwhitneyu(a, b).pvalue)


def test_small_samples_with_ties_match_full_enumeration():
    differences = np.array([1.0, 1, 1, -1, 2, 2, 0, 3, -2, 3])
    kept = differences[differences != 0]
    ranks = stats.rankdata(abs(kept))
    sums = np.array(list(product([0, 1], repeat=len(kept)))) @ ranks
    assert signed_rank(differences, NOISE).p == twice_the_tail(sums, ranks[kept > 0].sum())

    a, b = np.array([0.0, 0, 0, 1, 2, 0, 0]), np.array([0.0, 2, 2, 3, 1])
    ranks = stats.rankdata([*a, *b])
    sums = np.array([sum(chosen) for chosen in combinations(ranks, len(a))])
    assert rank_sum(a, b, NOISE).p == pytest.approx(twice_the_tail(sums, ranks[: len(a)].sum()))


def test_noise_decides_no_rank(rng):
    # 0.000005 and 0.123455 are where rounding to five places would split a tie.
    a, b = rng.choice([0, 0, 0.000005, 0.123455, 0.5, 1], (2, 40))
    noisy_a, noisy_b = np.array([a, b]) + rng.uniform(0, 2e-6, (2, 40))
    assert signed_rank(noisy_a - noisy_b, NOISE) == signed_rank(a - b, NOISE)
    assert rank_sum(noisy_a, noisy_b, NOISE) == rank_sum(a, b, NOISE)
    assert (tie_classes(noisy_a, NOISE) == tie_classes(a, NOISE)).all()
    assert signed_rank(np.full(30, 1e-12), NOISE).p == 1
    assert rank_sum(np.full(300, 1e-12), np.zeros(300), NOISE).p == 1


def test_a_dense_sample_does_not_chain_into_one_tie():
    assert tie_classes(np.linspace(0, 1, 300_000), NOISE).max() >= 9_999


def test_infinite_values_tie_at_the_ends():
    classes = tie_classes(np.array([np.inf, 3, -np.inf, np.inf, -np.inf]), NOISE)
    assert classes.tolist() == [2, 1, 0, 2, 0]


def test_holm_skips_undefined_tests():
    adjusted = holm(np.array([0.04, np.nan, 0.01, 0.03, 0.6]))
    np.testing.assert_allclose(adjusted, [0.09, np.nan, 0.04, 0.09, 0.6])


def test_a_constant_has_no_correlation():
    assert np.isnan(kendall(np.zeros(9, int), np.arange(9)).p)


@pytest.mark.parametrize("n", [30, 700])
def test_mean_intervals_agree_with_scipy(rng, n):
    a, b = rng.beta(1, 3, (2, n))
    expected = stats.bootstrap(
        (a, b), lambda x, y, axis: x.mean(axis) - y.mean(axis), method="percentile", rng=rng
    )
    found = mean_interval(a, b, 0)
    assert found == pytest.approx(expected.confidence_interval, abs=0.15 * expected.standard_error)
    assert mean_interval(a[::-1], b, 0) == pytest.approx(found)
    assert mean_interval(a, b, 1) != found


@pytest.mark.parametrize("n", [25, 600])
def test_tau_intervals_agree_with_plain_resampling(rng, n):
    x = rng.integers(8, size=n)
    y = x + rng.integers(12, size=n)
    taus = [stats.kendalltau(x[i], y[i]).statistic for i in rng.integers(n, size=(1500, n))]
    expected = np.quantile(taus, [0.025, 0.975])
    assert tau_interval(x, y, 0) == pytest.approx(expected, abs=0.35 * np.std(taus))
