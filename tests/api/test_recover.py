import numpy as np
import pandas as pd
import pytest

import mptgen
from mptgen.errors import InputError


def test_a_binomials_error_is_as_theory_says(write):
    coin = write("coin.yaml", "parameters: [a]\ntrees: {toss: {a: heads, else: tails}}")
    (row,) = mptgen.recover(coin, participants=4000, trials=10).parameters.itertuples()
    assert row.bias == pytest.approx(0, abs=0.006)
    assert row.rmse == pytest.approx(np.sqrt(1 / 60), rel=0.04)
    assert row.correlation == pytest.approx(np.sqrt(5 / 6), abs=0.01)
    assert row.boundary == pytest.approx(2 / 11, abs=0.02)


def test_aic_picks_the_larger_model_as_often_as_chi2_exceeds_2(write):
    coin = write("coin.yaml", "parameters: [a]\ntrees: {toss: {a: heads, else: tails}}")
    fair = write("fair.yaml", "extends: coin.yaml\nrestrict: [a = 0.5]")
    result = mptgen.recover(fair, coin, participants=3000, trials=10_000, values="a=.6")
    assert result.confusion.share.tolist() == pytest.approx([0.843, 0.157, 0, 1], abs=0.02)


def test_confounded_parameters_are_undetermined_and_get_no_measures():
    table = mptgen.recover("mmt", noise=0, participants=50).parameters.set_index("parameter")
    assert table.undetermined.to_dict() == {"r": 1, "f": 0, "a": 1, "e": 1}
    assert table.rmse.isna().tolist() == [True, False, True, True]
    assert table.rmse["f"] < 0.005


def test_shared_parameters_count_once_and_agree_with_simulate():
    result = mptgen.recover("exp3", "dual_source", participants=6, noise=0, seed=4)
    table = result.parameters.set_index("parameter")
    assert (table.n["a"], table.n["lambda"]) == (24, 6)
    assert table.rmse.max() < 1e-3
    truth = mptgen.simulate("exp3", model="dual_source", participants=6, seed=4).truth
    assert set(result.estimates.true) <= set(truth.value)


def test_the_command_writes_tables_and_plots(cli, tmp_path):
    arguments = ["eps_mmt", "logistic", "--participants", 20, "--format", "svg"]
    result = cli("recover", *arguments, "--out", tmp_path, "--json").json
    assert [row["share"] for row in result["confusion"]] == [0.5] * 4
    assert pd.read_csv(tmp_path / "estimates.csv").simulated.all()
    assert len(result["files"]) == 3
    assert all("SIMULATED" in path.read_text() for path in tmp_path.glob("*.svg"))


def test_workers_do_not_change_the_result():
    one, two = (mptgen.recover("pair_clustering", participants=3000, jobs=n) for n in (1, 2))
    assert one.to_json() == two.to_json()


@pytest.mark.parametrize(
    ("models", "options", "message"),
    [
        (["mmt", "pair_clustering"], {}, "one kind"),
        (["one_high_threshold", "pair_clustering"], {}, "the same answers"),
        (["mmt"], {"criterion": "fia"}, "not a criterion for ratings"),
        (["mmt"], {"out": "plots", "format": "gif"}, "not offered"),
    ],
)
def test_bad_plans_are_refused(models, options, message):
    with pytest.raises(InputError, match=message):
        mptgen.recover(*models, participants=5, **options)
