import shlex

import numpy as np
import pytest

import mptgen
from mptgen.errors import InputError

INFERENCES = ["MP", "AC", "DA", "MT"]


def wide(truth):
    keys = [name for name in truth if name not in ("parameter", "value", "simulated")]
    return truth.pivot(index=keys, columns="parameter", values="value").reset_index()


@pytest.mark.parametrize(
    ("study", "parameters", "shared"),
    [
        ("exp1", 20, ["form"]),
        ("exp2", 26, ["form", "speaker"]),
        ("exp3", 16, ["form"]),
        ("exp4", 16, ["form"]),
    ],
)
def test_noise_free_dual_source_data_are_fitted_exactly(study, parameters, shared):
    made = mptgen.simulate(study, model="dual_source", noise=0, participants=6, seed=1)
    per = {f"w_{x}": shared for x in INFERENCES}
    fit = mptgen.fit("dual_source", made.data, task=["content", *shared], scale=100, per=per)
    assert set(fit.participants.parameters) == {parameters}
    assert fit.participants.sse.max() < 1e-7  # The solver seeks nothing lower.

    keys = ["id", *shared]
    truth = wide(made.truth).query("form != 'reduced'").drop_duplicates(keys).set_index(keys)
    found = fit.estimates.query("parameter == 'lambda' or parameter.str.startswith('tau')")
    found = found.query("form != 'reduced'").pivot(index=keys, columns="parameter", values="value")
    products = truth.loc[found.index, [f"w_{x}" for x in INFERENCES]].to_numpy()
    largest = products.max(axis=1)
    assert len(found) == len(truth)
    assert found["lambda"].to_numpy() == pytest.approx(largest, abs=1e-4)
    taus = found[[f"tau_{x}" for x in INFERENCES]].to_numpy()
    assert taus == pytest.approx(products / largest[:, None], abs=1e-4)


def test_bench_runs_every_study_on_simulated_data_and_says_so(tmp_path):
    studies = [f"exp{number}" for number in range(1, 9)]
    files = {study: tmp_path / f"{study}.csv" for study in studies}
    for study, path in files.items():
        mptgen.simulate(study, participants=2, out=path)
    result = mptgen.bench(*studies, data=files)
    rows, text = result.results, repr(result)
    assert list(rows.study.unique()) == studies
    assert rows.simulated.all()
    assert rows.filter(like="published").isna().all(axis=None)
    assert text.count("SIMULATED") == len(studies) + 1
    assert "Todorovikj" not in text
    assert set(rows.query("study == 'exp7'").model) == {"eps_mmt", "oaksford_chater"}

    fair = rows.query("study != 'exp7' and model != 'dual_source'").groupby("model").rmse.mean()
    assert result.overall.set_index("model").rmse.to_dict() == pytest.approx(fair.to_dict())


@pytest.mark.parametrize(
    "arguments",
    [
        "exp2 --model dual_source",
        "exp7",
        "mmt --study exp5",
        "source_monitoring_equal --study source_monitoring --trials 20",
        "mmt --patterns --trials 30",
        "two_high_threshold --task bias=low,high --per Do,Dn= --restrict Do=Dn",
    ],
)
def test_the_printed_command_fits_the_file(cli, tmp_path, arguments):
    run = cli("simulate", *arguments.split(), "--participants", 3, "--out", tmp_path / "a b.csv")
    assert run.out.startswith("SIMULATED"), run.err
    fit = cli(*shlex.split(run.out.splitlines()[-1])[1:], "--json").json
    assert fit["simulated"]
    assert [row["id"] for row in fit["participants"]] == ["1", "2", "3"]


def test_counts_follow_the_equations_in_each_condition():
    data = mptgen.simulate(
        "pair_clustering",
        participants=1,
        task={"age": ["young", "old"]},
        trials={"pairs": 10**6, "singletons": 7},
        values={"c": 0.5, "u": 0.2, "r": {"young": 0.8, "old": 0.4}},
    ).data
    assert data.E1.tolist() == pytest.approx([400_000, 200_000], abs=2000)
    assert data.E2.tolist() == pytest.approx([20_000, 20_000], abs=600)
    assert (data.F1 + data.F2).tolist() == [7, 7]


def test_noise_is_a_share_of_the_studys_scale():
    values = "p1=.25, p2=.25, p3=.25, p4=.25"
    answers = mptgen.simulate("exp6", values=values, noise=0.1).data.response
    assert (answers.mean(), answers.std()) == pytest.approx((50, 10), abs=0.6)


def test_free_values_make_room_for_given_ones():
    table = wide(mptgen.simulate("exp3", values="p1=.9, p1[disablers]=.1:.2").truth)
    assert table[["p1", "p2", "p3", "p4"]].sum(axis=1).to_numpy() == pytest.approx(1)
    assert table.query("group == 'disablers'").p1.between(0.1, 0.2).all()
    assert set(table.query("group != 'disablers'").p1) == {0.9}

    ordered = wide(mptgen.simulate("pair_clustering", restrict="c < r", values="r=.2").truth)
    assert ordered.c.between(0, 0.2).all()
    assert ordered.c.nunique() == len(ordered)


def test_shared_and_fixed_parameters_are_honoured():
    truth = wide(mptgen.simulate("exp1", model="dual_source", values="b=.3").truth)
    assert set(truth.groupby(["id", "content"]).a.nunique()) == {1}
    assert set(truth.groupby(["id", "form"]).w_MP.nunique()) == {1}
    assert truth.a.nunique() == 31 * 4
    assert set(truth.query("form == 'reduced'").w_MP) == {0}
    assert (truth.a * (1 - truth.epsilon) <= 0.3).all()


def test_the_seed_decides_the_data():
    first, again, other = (mptgen.simulate("mmt", seed=seed).data.response for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (None, {}, "no model is named"),
        ("mmt", {"values": "rr=.5"}, "Did you mean 'r'"),
        ("mmt", {"values": "r=50"}, "outside the range"),
        ("mmt", {"values": "r=0,5"}, "not a parameter's value"),
        ("mmt", {"values": "r=nan"}, "not a parameter's value"),
        ("mmt", {"values": "r=.5,r=.6"}, "given twice"),
        ("mmt", {"values": "r[old]=.5"}, "no condition 'old'"),
        ("mmt", {"trials": 10}, "add --patterns"),
        ("mmt", {"noise": 5}, "share of the scale"),
        ("mmt", {"participants": 0}, "no number of participants"),
        ("mmt", {"participants": 10**10}, "limit"),
        ("mmt", {"task": "age"}, "not a column with its levels"),
        ("mmt", {"task": "id=a,b"}, "two columns"),
        ("mmt", {"out": "data.xlsx"}, "written as CSV"),
        ("eps_mmt", {"values": "p1=.6,p2=.6"}, "does not allow"),
        ("eps_mmt", {"values": "p1=.5,p2=.5,p3=0,p4=0"}, "leaves MP undefined"),
        ("dual_source", {}, "reads a column 'content'"),
        ("exp1", {"model": "dual_source", "values": "a[reduced]=.5"}, "tasks that share it"),
        ("exp7", {"model": "mmt"}, "does not predict"),
        ("pair_clustering", {"trials": "pair=3"}, "Did you mean 'pairs'"),
        ("pair_clustering", {"trials": "pairs=3"}, "singletons has no number"),
        ("pair_clustering", {"trials": -3}, "number of trials"),
    ],
)
def test_bad_plans_are_refused(source, options, message):
    with pytest.raises(InputError, match=message):
        mptgen.simulate(source, **options)
