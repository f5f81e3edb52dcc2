import pytest

import mptgen

OPTIMA = {  # RMSE and R² in Experiments 5 and 6, from two independent global searches
    "eps_mmt": (0.0668, 0.863, 0.0708, 0.914),
    "oaksford_chater": (0.0668, 0.863, 0.0708, 0.914),
    "logistic": (0.0668, 0.863, 0.0708, 0.914),
    "mmt": (0.1264, 0.635, 0.1506, 0.769),
    "mmt_deductive": (0.1508, 0.483, 0.1701, 0.696),
    "mmt_directionality": (0.0843, 0.776, 0.1132, 0.864),
    "suppositional_sequential": (0.0673, 0.789, 0.0560, 0.925),
    "suppositional_exclusive": (0.1015, 0.660, 0.1238, 0.809),
}


def test_the_default_table(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bench = cli("bench", "--json").json
    rows = {(row["model"], row["study"]): row for row in bench["results"]}
    assert len(rows) == 16
    for model, expected in OPTIMA.items():
        five, six = rows[model, "exp5"], rows[model, "exp6"]
        rounded = [
            round(row[m], digits) for row in (five, six) for m, digits in (("rmse", 4), ("r2", 3))
        ]
        assert tuple(rounded) == expected
        assert (five["rmse_adj"] is None) == (five["free_parameters"] >= 16)
    overall = {row["model"]: row["rmse"] for row in bench["overall"]}
    assert overall["mmt"] == pytest.approx((0.1264 + 0.1506) / 2, abs=1e-4)
    assert {row["study"] for row in bench["left_out"] if row["model"] == "dual_source"} == {
        "exp5",
        "exp6",
    }


def test_a_users_model_joins_the_shipped_ones(write):
    mine = write("mine.yaml", "extends: mmt\nrestrict: [e = 0]")
    results = mptgen.bench("exp5", model=mine).results.set_index("model")
    assert results.loc["mine", "rmse"] == results.loc["mmt_deductive", "rmse"]


def test_a_study_without_data_says_where_they_are(cli):
    run = cli("bench", "exp1")
    assert (run.status, "osf.io/zcdfq" in run.out, "--data" in run.out) == (0, True, True)


def test_a_study_of_counts_is_sent_to_fit(cli):
    run = cli("bench", "source_monitoring")
    assert (run.status, "`mptgen fit MODEL STUDY` or `compare`" in run.err) == (2, True)
