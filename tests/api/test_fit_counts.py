import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

import mptgen

BINOMIAL = "parameters: [p]\ntrees: {coin: {p: heads, else: tails}}"
TWO_COINS = "parameters: [p, q]\ntrees: {a: {p: a1, else: a0}, b: {q: b1, else: b0}}"
BIASES = pd.DataFrame(
    {
        "id": "1",
        "bias": ["low", "middle", "high"],
        "hit": [55, 70, 88],
        "miss": [45, 30, 12],
        "false_alarm": [8, 27, 41],
        "correct_rejection": [92, 73, 59],
    }
)


def g2(counts, expected):
    return 2 * special.xlogy(counts, np.divide(counts, expected)).sum()


@pytest.mark.parametrize(("heads", "tails"), [(7, 13), (1, 19), (0, 20), (20, 0), (4000, 6000)])
def test_a_binomial_has_its_textbook_values(write, heads, tails):
    fit = mptgen.fit(write("m.yaml", BINOMIAL), pd.DataFrame({"heads": [heads], "tails": [tails]}))
    (estimate,), n = fit.estimates.to_dict("records"), heads + tails
    p = heads / n

    def excess(value):
        return g2([heads, tails], [n * value, n * (1 - value)]) - stats.chi2.ppf(0.95, 1)

    lower = optimize.brentq(excess, 1e-12, min(p, 1 - 1e-12)) if heads else 0
    upper = optimize.brentq(excess, max(p, 1e-12), 1 - 1e-12) if tails else 1
    found = [estimate[name] for name in ("value", "lower", "upper")]
    assert found == pytest.approx([p, lower, upper], abs=2e-5)
    se = np.sqrt(p * (1 - p) / n) or np.nan
    assert estimate["se"] == pytest.approx(se, nan_ok=True)
    assert estimate["status"] == ("ok" if heads and tails else "boundary")
    assert fit.pooled["fia"] == pytest.approx(np.log(n / 2 / np.pi) / 2 + np.log(np.pi), abs=1e-5)


def test_an_order_halves_the_volume_and_its_p_is_bootstrapped(write):
    data = pd.DataFrame({"a1": [58], "a0": [42], "b1": [45], "b0": [55]})
    free, ordered = (
        mptgen.fit(write("m.yaml", TWO_COINS), data, restrict=r).pooled for r in (None, "p < q")
    )
    assert ordered["g2"] == pytest.approx(g2([58, 42, 45, 55], [51.5, 48.5] * 2))
    assert (ordered["k"], ordered["df"], ordered["p_method"]) == (2, 0, "bootstrap")
    # With the truth on the edge, G² is 0 half of the time and else χ² on 1 df.
    assert ordered["p"] == pytest.approx(stats.chi2.sf(ordered["g2"], 1) / 2, abs=0.02)
    assert ordered["fia"] - ordered["g2"] / 2 == pytest.approx(free["fia"] - np.log(2), abs=0.01)
    assert ordered["estimates"]["status"].tolist() == ["boundary"] * 2


def test_fia_is_the_same_in_any_coordinates(write):
    data = pd.DataFrame({"heads": [7], "tails": [13]})
    edges = {"[0, 1]": "p", "[-inf, inf]": "1/(1 + exp(p))", "[0, inf]": "p/(1 + p)"}
    specs = [
        f"parameters: {{p: {{range: {ends}}}}}\ntrees: {{coin: {{{edge}: heads, else: tails}}}}"
        for ends, edge in edges.items()
    ]
    values = [mptgen.fit(write("m.yaml", spec), data).pooled["fia"] for spec in specs]
    assert values == pytest.approx([values[0]] * 3, abs=1e-3)


def test_conditions_need_no_copied_trees():
    fit = mptgen.fit("two_high_threshold", BIASES, task="bias", per="Do,Dn=")
    counts = BIASES[["hit", "miss", "false_alarm", "correct_rejection"]].to_numpy()

    def misfit(theta):
        hit, alarm = theta[0] + (1 - theta[0]) * theta[2:], (1 - theta[1]) * theta[2:]
        return g2(counts, 100 * np.stack([hit, 1 - hit, alarm, 1 - alarm], axis=1))

    def least(start, bounds):
        return optimize.minimize(misfit, start, bounds=bounds, options={"ftol": 1e-14})

    best = least(np.full(5, 0.4), [(1e-6, 1 - 1e-6)] * 5)
    pooled = fit.pooled
    assert (pooled["g2"], pooled["df"]) == (pytest.approx(best.fun, abs=1e-6), 1)
    assert pooled["p"] == pytest.approx(stats.chi2.sf(best.fun, 1), abs=1e-5)
    assert (pooled["aic"], pooled["bic"]) == pytest.approx(
        [best.fun + 10, best.fun + 5 * np.log(600)]
    )
    np.testing.assert_allclose(fit.estimates["value"], best.x, atol=1e-4)
    for index, row in enumerate(fit.estimates.itertuples()):
        for end in {row.lower, row.upper} - {0, 1}:
            bounds = [(end, end) if i == index else (1e-6, 1 - 1e-6) for i in range(5)]
            assert least(best.x, bounds).fun - best.fun == pytest.approx(3.8415, abs=0.01)
    assert g2(fit.predictions["observed"], fit.predictions["expected"]) == pytest.approx(best.fun)


@pytest.mark.parametrize("resample", ["parametric", "nonparametric"])
def test_the_bootstrap_agrees_with_theory_in_a_large_sample(resample):
    data = BIASES.assign(**{name: BIASES[name] * 20 for name in BIASES.columns[2:]})
    options = {"task": "bias", "per": "Do,Dn=", "bootstrap": 1000, "resample": resample}
    found, again = (mptgen.fit("two_high_threshold", data, **options).estimates for _ in range(2))
    pd.testing.assert_frame_equal(found, again)
    np.testing.assert_allclose(found["bootstrap_se"], found["se"], rtol=0.1)
    for end in ("lower", "upper"):
        assert (abs(found[f"bootstrap_{end}"] - found[end]) < 0.4 * found["se"]).all()


def test_a_rank_deficient_model_names_what_is_undetermined(cli, write):
    data = write("d.csv", "hit,miss,false_alarm,correct_rejection\n70,30,20,80")
    pooled = cli("fit", "two_high_threshold", data, "--json").json["pooled"]
    assert (pooled["k"], pooled["df"], pooled["fia"]) == (2, 0, None)
    assert {(row["status"], row["se"], row["lower"]) for row in pooled["estimates"]} == {
        ("undetermined", None, None)
    }
    assert "other values fit equally well" in cli("fit", "two_high_threshold", data).out


def test_a_missing_count_stops_nobody_else_and_an_empty_tree_gives_no_df(cli, write):
    data = write("d.csv", "id,a1,a0,b1,b0\nx,5,5,3,7\ny,5,,3,7\nz,4,6,0,0")
    fit = cli("fit", write("m.yaml", TWO_COINS), data, "--restrict", "p = q", "--json").json
    assert [(row["id"], row["df"]) for row in fit["participants"]] == [
        ("x", 1),
        ("y", None),
        ("z", 0),
    ]
    assert fit["failures"] == [{"id": "y", "reason": "a0: the count is missing"}]
    assert fit["pooled"]["estimates"][0]["value"] == pytest.approx(12 / 30)


def test_the_pooling_test_is_pearsons(write):
    counts = np.array([[5, 15, 9, 1], [12, 8, 4, 6], [9, 11, 0, 0]])
    data = pd.DataFrame(counts, columns=["a1", "a0", "b1", "b0"])
    test = mptgen.fit(write("m.yaml", TWO_COINS), data).pooled["homogeneity"]
    tables = [stats.chi2_contingency(t, correction=False) for t in (counts[:, :2], counts[:2, 2:])]
    assert (test["chi2"], test["df"]) == (pytest.approx(sum(t.statistic for t in tables)), 3)


def test_yes_no_patterns(cli, write):
    given = ["0000", "0100", "0110", "1000", "1001", "1100", "1111", "0001"]
    header = ",".join(["id", *given, *sorted({f"{n:04b}" for n in range(16)} - set(given))])
    possible, impossible = (f"{who},9,3,2,11,14,20,41,{who - 1}{',0' * 8}" for who in (1, 2))
    data = write("d.csv", f"{header}\n{possible}\n{impossible}")
    fit = cli("fit", "mmt", data, "--json").json
    # Seven patterns are possible, and four parameters are identified.
    assert [row["df"] for row in fit["participants"]] == [2, None]
    assert fit["failures"][0]["reason"].startswith("0001: observed, but")
    guessing = write("g.yaml", "extends: mmt\nparameters: [x]\nguessing: {rate: x}")
    assert [row["df"] for row in cli("fit", guessing, data, "--json").json["participants"]] == [
        10,
        10,
    ]
    nobody = cli("fit", "mmt", write("e.csv", f"{header}\n{impossible}"))
    assert (nobody.status, "0001" in nobody.err, "guessing" in nobody.err) == (2, True, True)


def test_a_misspelt_restriction_is_an_error(cli, write):
    data = write("d.csv", "hit,miss,false_alarm,correct_rejection\n70,30,20,80")
    refused = cli("fit", "two_high_threshold", data, "--restrict", "Dnn = Do")
    assert (refused.status, "Did you mean 'Dn'" in refused.err) == (2, True)


def test_skipping_fia_is_not_blamed_on_the_model():
    fit = mptgen.fit("source_monitoring_equal", "source_monitoring", fia=0)
    assert fit.pooled["fia"] is None
    assert "FIA takes long" not in repr(fit)
