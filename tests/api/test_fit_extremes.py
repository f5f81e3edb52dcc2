"""Steep boundaries, infinite estimates and parameters of any size, against closed forms."""

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, optimize, special, stats

import mptgen

CRITICAL = stats.chi2.ppf(0.95, 1)
STIMULI = np.array([400, 500, 600, 700])


def coin(write, edge, ends, heads, tails, more=""):
    spec = (
        f"parameters: {{x: {{range: {ends}}}}}\ntrees:\n  t:\n    {edge}: heads\n    else: tails\n"
    )
    return mptgen.fit(
        write("m.yaml", spec + more), pd.DataFrame({"heads": [heads], "tails": [tails]})
    )


def most_after_none(trials):
    """The upper end of a probability's interval after no success in so many trials."""
    return 1 - np.exp(-CRITICAL / 2 / trials)


@pytest.mark.parametrize(
    ("edge", "ends", "trials", "lower", "upper"),
    [
        ("x", "[0, 1]", 8000, 0, most_after_none(8000)),
        ("x", "[0, 1]", 10**8, 0, most_after_none(10**8)),
        ("1000*x", "[0, 0.001]", 10, 0, most_after_none(10) / 1000),
        ("exp(-x)", "[0, inf]", 10, -np.log(most_after_none(10)), np.inf),
        ("1/(1 + x)", "[0, inf]", 10, 1 / most_after_none(10) - 1, np.inf),
        ("1/(1 + exp(-x))", "[-inf, inf]", 10, -np.inf, special.logit(most_after_none(10))),
    ],
)
def test_the_interval_after_no_success(write, edge, ends, trials, lower, upper):
    fit = coin(write, edge, ends, 0, trials)
    (estimate,) = fit.estimates.to_dict("records")
    assert (estimate["lower"], estimate["upper"]) == pytest.approx((lower, upper), rel=1e-3)
    assert estimate["status"] == "boundary" and np.isnan(estimate["se"])
    assert estimate["value"] == (upper if np.isinf(upper) else lower)
    assert fit.parameters["mean"].isna().all() == np.isinf(upper - lower)


def test_what_is_derived_from_a_boundary_has_an_interval_and_no_error(write):
    fit = coin(write, "x", "[0, 1]", 0, 10, "derived: {root: sqrt(x), big: 1000*x}")
    most = most_after_none(10)
    np.testing.assert_allclose(fit.estimates["upper"], [most, np.sqrt(most), 1000 * most], 1e-3)
    assert fit.estimates["se"].isna().all()


def test_a_derived_quantity_takes_its_limit_at_a_boundary(write):
    derived = "derived: {logit: log(x/(1 - x)), inverse: 1/x, entropy: x*log(x)}"
    fit = coin(write, "x", "[0, 1]", 0, 10, derived)
    found = fit.estimates.set_index("parameter")
    most, columns = most_after_none(10), ["value", "lower", "upper"]
    expected = [[-np.inf, -np.inf, special.logit(most)], [np.inf, 1 / most, np.inf]]
    np.testing.assert_allclose(found.loc[["logit", "inverse"], columns], expected, rtol=1e-3)
    assert "rests on a boundary" in repr(fit)
    assert found["value"]["entropy"] == pytest.approx(0, abs=1e-9)
    assert set(found["status"][["logit", "inverse"]]) == {"boundary"}


def test_a_derived_zero_over_zero_is_undetermined(write):
    spec = """
        parameters: [a, b]
        trees: {A: {a: a1, else: a0}, B: {b: b1, else: b0}}
        derived: {ratio: a/b}
    """
    data = pd.DataFrame({"a1": [0], "a0": 10, "b1": 0, "b0": 10})
    found = mptgen.fit(write("m.yaml", spec), data).estimates
    assert found["status"].tolist() == ["boundary", "boundary", "undetermined"]


def test_an_error_where_the_prediction_has_no_slope(write):
    """Near x = 1/2 the log-likelihood falls by 4(55 - 45)(x - 1/2)²."""
    (estimate,) = coin(write, "2*x*(1 - x)", "[0, 1]", 55, 45).estimates.to_dict("records")
    assert (estimate["value"], estimate["se"]) == pytest.approx([0.5, 80**-0.5], rel=1e-3)


def test_a_large_odds_has_its_error(write):
    (estimate,) = coin(write, "x/(1 + x)", "[0, inf]", 1000, 1).estimates.to_dict("records")
    assert (estimate["value"], estimate["se"]) == pytest.approx([1000, 1000 * np.sqrt(1.001)], 1e-3)


def test_a_small_tree_beside_a_huge_one_keeps_its_error():
    data = pd.DataFrame({"hit": [8e5], "miss": [2e5], "false_alarm": [3], "correct_rejection": [7]})
    estimates = mptgen.fit("two_high_threshold", data, restrict="Dn = Do").estimates
    assert estimates["se"][0] == pytest.approx(np.sqrt(0.3 * 0.7 / 10), rel=0.01)


def test_a_threshold_in_milliseconds(write):
    head = "parameters: {m: {range: [-inf, inf]}, s: {range: [0, inf]}}\n"
    curves = {f"at{t}": f"1/(1 + exp((m - {t})/s))" for t in STIMULI}
    trees = "".join(f"  {n}:\n    {c}: yes_{n}\n    else: no_{n}\n" for n, c in curves.items())
    yes = np.array([2, 7, 13, 18])
    columns = {
        f"{w}_{n}": [k]
        for n, y in zip(curves, yes, strict=True)
        for w, k in [("yes", y), ("no", 20 - y)]
    }
    pooled = mptgen.fit(write("c.yaml", f"{head}trees:\n{trees}"), pd.DataFrame(columns)).pooled
    assert (pooled["k"], pooled["df"]) == (2, 2)
    assert pooled["estimates"]["value"][0] == pytest.approx(550, abs=0.01)

    equations = "".join(f"  {name}: {curve}\n" for name, curve in curves.items())
    answers = np.array([0, 0.05, 0.5, 0.95])
    fit = mptgen.fit(
        write("r.yaml", f"{head}predict:\n{equations}"),
        pd.DataFrame([answers], columns=list(curves)),
    )
    best = optimize.least_squares(
        lambda x: special.expit((STIMULI - x[0]) / x[1]) - answers, [600, 30]
    )
    np.testing.assert_allclose(fit.parameters["mean"], best.x, rtol=1e-4)


def test_fia_finds_an_unbounded_parameter_far_from_zero(write):
    pooled = coin(write, "1/(1 + exp(x - 50))", "[-inf, inf]", 7, 13).pooled
    volume, _ = integrate.quad(lambda x: np.sqrt(special.expit(x) * special.expit(-x)), -60, 60)
    expected = np.log(20 / 2 / np.pi) / 2 + np.log(volume)
    assert pooled["fia"] == pytest.approx(expected, abs=3 * pooled["fia_error"])
    assert pooled["fia_error"] < 0.1


def test_a_category_that_fixed_rules_out_is_reported(write):
    spec = """
        parameters: {g: {fixed: {value: 0, when: {task: a}}}}
        trees: {t: {g: heads, else: tails}}
    """
    data = pd.DataFrame(
        {"id": list("1122"), "task": list("abab"), "heads": [1, 4, 0, 4], "tails": 6}
    )
    fit = mptgen.fit(write("m.yaml", spec), data)
    assert fit.failures["id"].tolist() == ["1"]
    assert fit.participants["df"].tolist()[1] == 0


def test_a_narrow_interval_reaches_along_a_curved_valley():
    """At r = 1 the rare E1 pins c. With a small r, c is free and u may rise further."""
    counts = {"E1": 5, "E2": 2, "E3": 422, "E4": 19571, "F1": 209, "F2": 19791}
    n = np.array(list(counts.values()))
    fit = mptgen.fit("pair_clustering", pd.DataFrame([counts]), fia=0)
    c, r, u = fit.estimates.set_index("parameter").loc[["c", "r", "u"], "value"]
    upper = fit.estimates.set_index("parameter").loc["u", "upper"]

    def deviance(c, both, u):
        p = [both, (1 - c) * u**2, 2 * (1 - c) * u * (1 - u), c - both + (1 - c) * (1 - u) ** 2]
        return -2 * n @ np.log([*p, u, 1 - u])

    least = optimize.minimize(
        lambda x: deviance(*np.exp(x), upper), np.log([0.05, 2e-4]), method="Nelder-Mead"
    )
    assert least.fun - deviance(c, c * r, u) == pytest.approx(CRITICAL, abs=0.01)
