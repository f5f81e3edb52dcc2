"""Curves whose parameters are far from 1 in size, or best at a step, against scipy and grids."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

import mptgen

CRITICAL = stats.chi2.ppf(0.95, 1)
DURATIONS = np.arange(200, 800, 100)
DELAYS = np.array([1, 10, 30, 100, 300])
LOCATION_AND_SCALE = "{m: {range: [-inf, inf]}, s: {range: [0, inf]}}"
LOGISTIC = "1/(1 + exp((m - X)/s))"


def fit_ratings(write, parameters, curve, stimuli, answers):
    lines = "".join(f"  at{x}: {curve.replace('X', str(x))}\n" for x in stimuli)
    table = pd.DataFrame(answers, columns=[f"at{x}" for x in stimuli])
    return mptgen.fit(write("m.yaml", f"parameters: {parameters}\npredict:\n{lines}"), table)


def fit_counts(write, parameters, curve, stimuli, yes, trials=20):
    trees = "".join(
        f"  at{x}:\n    {curve.replace('X', str(x))}: y{x}\n    else: n{x}\n" for x in stimuli
    )
    counts = {f"y{x}": [k] for x, k in zip(stimuli, yes, strict=True)}
    counts |= {f"n{x}": [trials - k] for x, k in zip(stimuli, yes, strict=True)}
    spec = write("m.yaml", f"parameters: {parameters}\ntrees:\n{trees}")
    return mptgen.fit(spec, pd.DataFrame(counts), fia=0).estimates.set_index("parameter")


def deviance(yes, p, trials=20):
    return -2 * stats.binom.logpmf(yes, trials, p).sum(axis=-1)


@pytest.mark.parametrize(
    ("parameters", "curve", "stimuli", "function", "low", "high"),
    [
        (
            LOCATION_AND_SCALE,
            LOGISTIC,
            DURATIONS,
            lambda x, m, s: special.expit((x - m) / s),
            (300, 40),
            (600, 200),
        ),
        (
            "{a: {}, b: {range: [0, 1000]}, c: {}}",
            "c + (1 - c)*a*exp(-b*X)",
            DELAYS,
            lambda x, a, b, c: c + (1 - c) * a * np.exp(-b * x),
            (0.1, 0.003, 0.1),
            (0.9, 0.05, 0.9),
        ),
        (
            "{a: {}, b: {range: [-1000, 0]}, c: {}}",
            "c + (1 - c)*a*exp(b*X)",
            DELAYS,
            lambda x, a, b, c: c + (1 - c) * a * np.exp(b * x),
            (0.1, -0.05, 0.1),
            (0.9, -0.003, 0.9),
        ),
        (
            "{a: {range: [-100, 100]}, b: {range: [-100, 100]}}",
            "1/(1 + exp(-a - b*X))",
            DURATIONS,
            lambda x, a, b: special.expit(a + b * x),
            (-6, 0.004),
            (-2, 0.015),
        ),
    ],
)
def test_a_curve_of_any_size_is_recovered(write, parameters, curve, stimuli, function, low, high):
    truth = np.random.default_rng(0).uniform(low, high, (30, len(low)))
    fit = fit_ratings(write, parameters, curve, stimuli, function(stimuli, *truth.T[:, :, None]))
    assert fit.participants["sse"].max() < 1e-8
    assert set(fit.estimates["status"]) == {"ok"}
    np.testing.assert_allclose(fit.estimates["value"], truth.ravel(), rtol=1e-3)


def test_a_psychometric_function_with_lapses_in_milliseconds(write):
    yes = np.array([39, 40, 55, 273, 450, 474])
    parameters = LOCATION_AND_SCALE[:-1] + ", l: {range: [0, 0.2]}}"
    found = fit_counts(write, parameters, f"l/2 + (1 - l)*{LOGISTIC}", DURATIONS, yes, 500)

    def loss(x):
        return deviance(yes, x[2] / 2 + (1 - x[2]) * special.expit((DURATIONS - x[0]) / x[1]), 500)

    best = optimize.minimize(loss, [500, 30, 0.1], method="Nelder-Mead", tol=1e-8)
    np.testing.assert_allclose(found["value"], best.x, rtol=1e-5)


@pytest.mark.parametrize("ends", ["[0, inf]", "[-inf, inf]", "[0, 1000]", "[-500, 1000]"])
def test_given_values_of_any_size_are_simulated(write, ends):
    spec = f"parameters: {{b: {{range: {ends}}}}}\npredict: {{kept: 1/(1 + exp(300*b))}}\n"
    made = mptgen.simulate(write("m.yaml", spec), participants=1, values={"b": 0.002}, noise=0)
    assert made.data["response"][0] == pytest.approx(special.expit(-0.6), abs=1e-3)


def test_a_rate_in_a_wide_range_reaches_its_end(write):
    parameters = "{b: {range: [0, 1000]}}\nderived: {time: 1/b}"
    found = fit_counts(write, parameters, "exp(-b*X)", [300], [20])
    assert found["value"].tolist() == [0, np.inf]
    assert found.loc["b", "upper"] == pytest.approx(CRITICAL / 2 / 20 / 300, rel=1e-3)


def test_the_scale_of_a_step_is_undetermined(write):
    """Any small s fits exactly, with m = 300 + s ln(13/7)."""
    found = fit_counts(write, LOCATION_AND_SCALE, LOGISTIC, DURATIONS, [0, 7, 20, 20, 20, 20])
    assert found.loc["s", "status"] == "undetermined"


def test_a_value_on_a_flat_stretch_is_not_infinite(write):
    """A steep rise may begin anywhere between 500 and 700, and no later."""
    parameters = "{a: {}, b: {range: [0, inf]}, t0: {range: [0, inf]}}"
    curve, times = "0.5 + 0.5*a*(1 - exp(-b*max(X - t0, 0)))", [100, 200, 300, 500, 700, 1000]
    onset = fit_counts(write, parameters, curve, times, [10, 11, 9, 10, 18, 16]).loc["t0"]
    assert onset["status"] == "undetermined"
    assert 499.99 < onset["value"] < 700


def test_an_interval_ends_before_the_plateau_beyond_it(write):
    yes = np.array([19, 12, 10, 7, 6])
    parameters, curve = "{a: {}, b: {range: [0, 100]}}", "0.5 + 0.5*a*exp(-b*X)"
    rate = fit_counts(write, parameters, curve, DELAYS, yes).loc["b"]
    a = np.linspace(0, 1, 2001)[:, None]

    def profile(b):
        return deviance(yes, 0.5 + 0.5 * a * np.exp(-b * DELAYS)).min()

    assert profile(rate["lower"]) - profile(rate["value"]) == pytest.approx(CRITICAL, abs=0.01)


def test_an_interval_is_open_where_the_profile_levels_off(write):
    yes, levels = np.array([10, 12, 13, 18, 20]), np.array([50, 100, 200, 400, 800])
    parameters = "{t: {range: [0, inf]}, k: {range: [0, inf]}}"
    found = fit_counts(write, parameters, "1 - 0.5*exp(-(X/t)^k)", levels, yes)
    t, k = found["value"]
    step = deviance(yes, [0.5, 0.5, 0.5, 0.9, 1])
    assert step - deviance(yes, 1 - 0.5 * np.exp(-((levels / t) ** k))) < CRITICAL
    assert found.loc["k", "upper"] == np.inf


def test_a_hyperboloid_reaches_its_exponential_limit(write):
    """As k falls to 0 and s grows, (1 + kt)^-s becomes exp(-kst)."""
    days, answers = np.array([1, 7, 30, 90, 365, 1825]), [0.94, 0.92, 0.82, 0.78, 0.14, 0.09]
    parameters = "{k: {range: [0, inf]}, s: {range: [0, inf]}}"
    fit = fit_ratings(write, parameters, "1/(1 + k*X)^s", days, [answers])
    limit = optimize.least_squares(lambda rate: np.exp(-rate * days) - answers, 0.01, xtol=1e-14)
    assert fit.participants["sse"][0] == pytest.approx(2 * limit.cost, abs=1e-6)
    np.testing.assert_allclose(fit.predictions["predicted"], np.exp(-limit.x * days), atol=1e-4)
    assert 2 * limit.cost < fit.participants["sse"][0]
    assert "ok" not in set(fit.estimates["status"])
    assert fit.estimates["status"][1] == "undetermined"


def test_delays_in_seconds(write):
    seconds = np.array([60, 3600, 86400, 604800])
    answers = 0.9 * np.exp(-seconds / 50_000)
    fit = fit_ratings(write, "{a: {}, t: {range: [0, inf]}}", "a*exp(-X/t)", seconds, [answers])
    np.testing.assert_allclose(fit.estimates["value"], [0.9, 50_000], rtol=1e-4)


def test_an_estimate_on_a_kink_has_an_interval_and_no_error(write):
    """The later counts pull the onset down, until at 400 the low third count holds it."""
    curve, yes = "0.2 + 0.001*max(X - m, 0)", [4, 4, 1, 7, 9, 11]
    found = fit_counts(write, "{m: {range: [0, 1000]}}", curve, DURATIONS, yes).loc["m"]
    grid = np.arange(0, 1000, 0.05)
    rise = deviance(yes, 0.2 + 0.001 * np.maximum(DURATIONS - grid[:, None], 0))
    inside = grid[rise < rise.min() + CRITICAL]
    assert found["value"] == pytest.approx(400, abs=0.01) == grid[rise.argmin()]
    assert (found["lower"], found["upper"]) == pytest.approx((inside[0], inside[-1]), abs=0.5)
    assert np.isnan(found["se"])
