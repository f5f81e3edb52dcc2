import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mptgen
from mptgen.errors import InputError

CATEGORIES = ["E1", "E2", "E3", "E4", "F1", "F2"]
AGES = pd.DataFrame(
    [["all", "young", 90, 14, 84, 212, 102, 298], ["all", "old", 42, 5, 63, 290, 64, 336]],
    columns=["id", "age", *CATEGORIES],
)


@pytest.fixture
def coins(write):
    """Two binomials, whose likelihood ratios have closed forms."""
    return write(
        "coins.yaml", "parameters: [a, b]\ntrees: {A: {a: a1, else: a0}, B: {b: b1, else: b0}}"
    )


def tosses(*rows):
    return pd.DataFrame(rows, columns=["a1", "a0", "b1", "b0"])


def g2_of_equality(row):
    table = np.reshape(row, (2, 2))
    return stats.chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic


def test_multitrees_fit_and_a_test_across_conditions():
    result = mptgen.compare(AGES, "pair_clustering", task="age", equal="r")
    full, null = result.models.itertuples()
    assert (full.g2, full.df, null.df) == (pytest.approx(0.15539, abs=1e-5), 2, 3)
    (test,) = result.tests.itertuples()
    assert (test.null, test.df, test.method) == ("pair_clustering [one r]", 1, "chi2")
    assert test.p == pytest.approx(stats.chi2.sf(null.g2 - full.g2, 1))
    estimates = mptgen.fit("pair_clustering", AGES, task="age").estimates.value
    assert estimates.tolist() == pytest.approx(
        [0.44813, 0.50209, 0.25431, 0.41563, 0.25263, 0.15793], abs=2e-5
    )


def test_criteria_weights_wins_and_tests_follow_the_formulas(coins):
    rows = [(30, 20, 20, 30), (25, 25, 24, 26), (40, 10, 22, 28)]
    result = mptgen.compare(tosses(*rows), coins, restrict="a = b")
    g2 = np.array([g2_of_equality(row) for row in rows])
    summed = result.models.query("basis == 'summed'")
    assert summed.aic.tolist() == pytest.approx([12, g2.sum() + 6], abs=1e-4)
    assert summed.bic.tolist() == pytest.approx(
        [6 * np.log(100), g2.sum() + 3 * np.log(100)], abs=1e-4
    )
    assert summed.weight_aic.iloc[1] == pytest.approx(1 / (1 + np.exp(g2.sum() / 2 - 3)), rel=1e-3)
    assert (summed.wins_aic.tolist(), summed.wins_bic.tolist()) == ([2, 1], [1, 2])

    assert result.participant_tests.p.tolist() == pytest.approx(stats.chi2.sf(g2, 1), abs=1e-5)
    tests = result.tests.set_index("basis")
    assert set(tests.method) == {"chi2"}
    assert tests.p["summed"] == pytest.approx(stats.chi2.sf(g2.sum(), 3), rel=1e-4)
    assert tests.statistic["pooled"] == pytest.approx(g2_of_equality(np.sum(rows, 0)), abs=1e-5)
    assert tests.rejected["summed"] == 2


def test_an_order_restriction_gets_the_one_sided_p(coins):
    row = (530, 470, 500, 500)
    (test,) = mptgen.compare(
        tosses(row), coins, restrict="a < b", bootstrap=4000
    ).tests.itertuples()
    assert (test.method, test.df) == ("bootstrap", 0)
    assert test.p == pytest.approx(stats.chi2.sf(g2_of_equality(row), 1) / 2, abs=0.015)
    assert mptgen.compare(tosses(row), coins, restrict="b < a").tests.p.tolist() == [1]


def test_a_null_on_the_boundary_gets_the_one_sided_p():
    data = pd.DataFrame([(530, 470, 500, 500)])
    data.columns = ["hit", "miss", "false_alarm", "correct_rejection"]
    result = mptgen.compare(data, "one_high_threshold", restrict="Do = 0", bootstrap=4000)
    (test,) = result.tests.itertuples()
    assert (test.method, test.df) == ("bootstrap", 1)
    assert test.p == pytest.approx(stats.chi2.sf(test.statistic, 1) / 2, abs=0.015)


@pytest.mark.parametrize(("people", "method"), [(20, "bootstrap"), (200, "normal bootstrap")])
def test_a_summed_order_test_draws_from_the_edge(coins, people, method):
    """With everybody on the edge, the sum is χ² on a binomial number of df."""
    data = mptgen.simulate(coins, participants=people, trials=500, values="a=.5,b=.5", seed=2).data
    tests = mptgen.compare(data, coins, restrict="a < b", bootstrap=99).tests.set_index("basis")
    df = np.arange(1, people + 1)
    exact = stats.binom.pmf(df, people, 0.5) @ stats.chi2.sf(tests.statistic["summed"], df)
    assert tests.method["summed"] == method
    assert tests.p["summed"] == pytest.approx(exact, abs=0.12)


def test_a_summed_p_near_five_percent_does_not_hang_on_the_seed(coins):
    data = tosses(*[(261, 239, 239, 261)] * 67, *[(240, 260, 260, 240)] * 133)
    found = [
        mptgen.compare(data, coins, restrict="a < b", bootstrap=400, seed=seed).tests.set_index(
            "basis"
        )
        for seed in range(3)
    ]
    df = np.arange(1, 201)
    exact = stats.binom.pmf(df, 200, 0.5) @ stats.chi2.sf(found[0].statistic["summed"], df)
    assert 0.02 < exact < 0.05
    assert [tests.p["summed"] for tests in found] == pytest.approx([exact] * 3, abs=0.02)


def test_a_model_that_rules_an_answer_out_loses_and_missing_counts_leave_all(coins):
    data = tosses((5, 5, 0, 10), (5, 5, 1, 9), (5, None, 0, 10))
    result = mptgen.compare(data, coins, restrict="b = 0")
    summed = result.models.query("basis == 'summed'")
    assert summed.weight_aic.tolist() == [1, 0]
    assert summed.wins_aic.tolist() == [1, 1]
    assert set(result.participants.id) == {"1", "2"}
    assert set(result.tests.method) == {"impossible"}
    assert "rules out the answers of 1" in repr(result)
    assert "none fits them: 3" in repr(result)


def test_categories_are_matched_by_name_in_any_order(coins, write):
    other = write(
        "same.yaml", "parameters: [c]\ntrees: {B: {1-c: b0, c: b1}, A: {c: a1, else: a0}}"
    )
    data = tosses((3, 1, 1, 3), (4, 0, 2, 2))
    by_file, by_option = (
        mptgen.compare(data, coins, *more, restrict=restrict)
        for more, restrict in (([other], None), ([], "a = b"))
    )
    assert by_file.tests.statistic.tolist() == pytest.approx(by_option.tests.statistic.tolist())
    assert by_file.tests.p.tolist() == pytest.approx(by_option.tests.p.tolist(), abs=0.12)


def test_equivalent_rating_models_tie_for_everybody():
    result = mptgen.compare("exp5", "eps_mmt", "oaksford_chater", "logistic")
    assert result.models.rmse.tolist() == pytest.approx([0.0668] * 3, abs=5e-5)
    assert result.models.delta_aic.tolist() == [0, 0, 0]
    assert result.participants.wins_aic.to_numpy() == pytest.approx(1 / 3)
    assert result.tests.empty


def test_of_two_perfect_fits_the_smaller_model_wins():
    data = mptgen.simulate("mmt", noise=0, participants=10).data
    result = mptgen.compare(data, "mmt_directionality", "mmt")
    assert result.models.wins_aic.tolist() == [0, 10]
    assert result.models.simulated.all()


def test_the_error_of_ratings_is_estimated_and_a_false_restriction_rejected(write):
    model = write("three.yaml", "parameters: [a, b]\npredict: {A: a, B: b, C: b}")
    data = mptgen.simulate(model, participants=100, values="a=.55,b=.5", noise=0.05).data
    result = mptgen.compare(data, model, restrict="a = b", bootstrap=99)
    _, b, c = data.pivot(index="id", columns="inference", values="response").to_numpy().T
    assert result.noise == pytest.approx(np.sqrt(np.mean((b - c) ** 2) / 2), rel=1e-4)
    assert result.models.aic[0] == pytest.approx(100 + 2 * 200)
    assert result.tests.p.tolist() == [0.01]


def test_without_an_estimate_of_error_only_misfit_is_compared(write):
    model = write("two.yaml", "parameters: [a, b]\npredict: {A: a, B: b}")
    data = pd.DataFrame({"A": [0.2, 0.6], "B": [0.4, 0.6]})
    result = mptgen.compare(data, model, restrict="a = b", bootstrap=0)
    assert (result.criterion, result.models.wins_sse.tolist()) == ("sse", [1.5, 0.5])
    given = mptgen.compare(data, model, restrict="a = b", noise=0.1)
    assert given.models.aic.tolist() == pytest.approx([8, 0.02 / 0.01 + 4])


def test_ratings_that_one_model_lacks_are_left_out_for_all():
    data = mptgen.simulate("eps_mmt", participants=5).data
    wide = data.pivot(index="id", columns="inference", values="response")
    result = mptgen.compare(wide, "eps_mmt", "logistic")
    assert result.models.delta_sse.tolist() == [0, 0]
    assert "conjunction" in result.notes[-2]


def test_groups_of_participants_are_tested_on_their_pooled_counts():
    result = mptgen.compare(AGES.assign(id=["1", "2"]), "pair_clustering", task="age", equal="r")
    pooled = result.tests.set_index("basis").loc["pooled"]
    assert (pooled.df, pooled.statistic) == (1, pytest.approx(3.766, abs=1e-3))


def test_the_command_prints_json_and_writes_tables(cli, tmp_path):
    AGES.to_csv(tmp_path / "ages.csv", index=False)
    arguments = ["pair_clustering", "--task", "age", "--equal", "c,r", "--out", tmp_path / "out"]
    result = cli("compare", tmp_path / "ages.csv", *arguments, "--json").json
    assert [row["k"] for row in result["models"]] == [6, 4]
    assert pd.read_csv(tmp_path / "out" / "tests.csv").df.tolist() == [2]


@pytest.mark.parametrize(
    ("models", "options", "message"),
    [
        (["pair_clustering"], {}, "nothing to compare"),
        (["pair_clustering"] * 2, {}, "given twice"),
        (["pair_clustering"], {"equal": "rr"}, "Did you mean 'r'"),
        (["pair_clustering"], {"equal": "r", "criterion": "dic"}, "not a criterion"),
        (["pair_clustering"], {"equal": "r", "noise": 0.1}, "predict counts"),
        (["pair_clustering"], {"equal": "r", "bootstrap": -1}, "outside the limits"),
        (["pair_clustering", "mmt"], {}, "no heading names an output"),
    ],
)
def test_bad_comparisons_are_refused(models, options, message):
    with pytest.raises(InputError, match=message):
        mptgen.compare(AGES, *models, task="age", **options)
