import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mptgen
from mptgen import shipped

PAIRED = """
    data: made.csv
    factors: {within: {form: [one, two], content: any}}
"""


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    """Write data in a shipped study's design, and return the file."""
    from mptgen.cli.main import run

    def simulated(study, *options):
        path = tmp_path_factory.mktemp("simulated") / f"{study}.csv"
        assert run(["simulate", study, "--participants", "12", "--out", str(path), *options]) == 0
        return path

    return simulated


def direct(write, rows, model="{parameters: [x], predict: {A: x}}"):
    """A study and a model whose estimates are the answers themselves."""
    lines = [",".join(map(str, row)) for row in [("id", "form", "content", "A"), *rows]]
    write("made.csv", "\n".join(lines))
    return write("study.yaml", PAIRED), write("own.yaml", model)


def test_tests_match_a_computation_from_the_estimates(cli):
    data = shipped.DATA / "exp5.csv"
    estimates = mptgen.fit("eps_mmt", data, task="content", scale=100).estimates
    design = pd.read_csv(data, dtype={"id": str}).drop_duplicates(["id", "content"])
    table = estimates.merge(design).query("status != 'undetermined' and parameter == 'p2'")
    means = table.groupby(["instruction", "type", "id"]).value.mean()
    tests = [
        row for row in cli("analyze", "exp5", "--json").json["tests"] if row["parameter"] == "p2"
    ]

    within = next(row for row in tests if row["where"] == {"instruction": "inductive"})
    a, b = means["inductive", "prological"], means["inductive", "counterlogical"]
    assert (within["test"], within["n"]) == ("wilcoxon", 20)
    assert within["levels"] == ["prological", "counterlogical"]
    assert within["p"] == pytest.approx(stats.wilcoxon(a, b).pvalue)
    assert within["lower"] < within["difference"] == pytest.approx((a - b).mean())

    between = next(row for row in tests if row["where"] == {"type": "prological"})
    b, a = a, means["deductive", "prological"]
    assert (between["test"], between["n"], between["undetermined"]) == ("mann-whitney", 40, 2)
    assert between["difference"] == pytest.approx(a.mean() - b.mean())
    assert between["statistic"] == stats.mannwhitneyu(a.round(5), b.round(5)).statistic


@pytest.mark.parametrize(("study", "count"), [(1, 120), (2, 12), (3, 288), (4, 288)])
def test_studies_without_data_run_on_simulated_data(simulated, study, count):
    result = mptgen.analyze(f"exp{study}", data=simulated(f"exp{study}"))
    assert len(result.tests) == count
    assert result.tests.p.between(0, 1).all()
    assert result.tests.simulated.all()
    assert "SIMULATED" in repr(result)
    assert "Published" not in repr(result)


def test_correlations_and_the_comparison_across_studies(simulated):
    seven, eight = simulated("exp7"), simulated("exp8", "--seed", "1")
    tests = mptgen.analyze("exp7", data=[seven, f"exp8={eight}"]).tests
    assert tests.test.tolist() == ["kendall"] * 3 + ["mann-whitney"] * 4
    material = tests.query("answer == 'material'").iloc[0]
    assert material.lower <= material.effect < -0.6
    assert material.n == 12
    reverse = mptgen.analyze("exp8", data={"exp7": seven, "exp8": eight}).tests
    np.testing.assert_allclose(reverse.difference, -tests.difference[3:])
    np.testing.assert_allclose(reverse.p, tests.p[3:])

    alone = mptgen.analyze("exp7", data=seven)
    assert len(alone.tests) == 3
    assert "--data exp8=FILE" in alone.untested.reason[0]


def test_participants_count_once_and_undetermined_estimates_are_left_out(write):
    rows = [(i, "one", c, 0.5 + i / 100 + c / 10) for i in range(6) for c in range(3)]
    rows += [(i, "two", 0, "" if i == 5 else 0.2) for i in range(6)]
    study, model = direct(write, rows)
    test = mptgen.analyze(study, model=model, compare="form").tests.iloc[0]
    assert (test.n, test.left_out, test.undetermined) == (5, 1, 1)
    assert (test.difference, test.p, test.effect) == pytest.approx((0.42, 2 / 32, 1))


def test_kendall_uses_each_participants_means(write):
    answers = np.random.default_rng(0).uniform(size=(9, 2))
    rows = [(i, "one", c, answers[i, c]) for i in range(9) for c in range(2)]
    study, model = direct(write, rows)
    result = mptgen.analyze(study, model=model, correlate="A", derived="y=(x - 0.5)**2")
    expected = stats.kendalltau(((answers - 0.5) ** 2).mean(axis=1), answers.mean(axis=1))
    assert result.tests.effect.tolist() == pytest.approx([1, expected.statistic])
    assert result.tests.p[1] == pytest.approx(expected.pvalue)


def test_a_shared_estimate_counts_once(write):
    rows = [(i, "one", c, a) for i in range(4) for c, a in [("u", 0.9), ("v", 0.3)]]
    rows += [(i, "two", "u", 0.9) for i in range(4)]
    study, model = direct(write, rows, "{parameters: {x: {per: [content]}}, predict: {A: x}}")
    result = mptgen.analyze(study, model=model, correlate="A", by="form")
    assert result.means["mean"].tolist() == pytest.approx([0.6])
    with pytest.raises(mptgen.InputError, match="shared across form"):
        mptgen.analyze(study, model=model, compare="form")


def test_a_study_without_a_plan_compares_each_factor(write):
    rows = [(i, f, c, 0.1 * i) for i in range(4) for f in ("one", "two") for c in "uv"]
    study, model = direct(write, rows)
    tests = mptgen.analyze(study, model=model).tests
    assert tests.factor.tolist() == ["form", "content"]
    assert tests.p.tolist() == [1, 1]


def test_sharing_is_judged_on_the_joint_problem(simulated):
    data = simulated("exp1", "--model", "dual_source")
    result = mptgen.analyze("exp1", model="dual_source", parameter="a,lambda", data=data)
    assert result.tests.parameter.tolist() == ["lambda"] + ["a"] * 6
    assert result.tests.levels[0] == ["conditional", "biconditional"]
    assert result.tests["where"].tolist() == [{}] * 7


def test_an_unidentified_parameter_is_refused_with_advice_that_works(cli):
    refused = cli("analyze", "exp5", "--model", "mmt", "--parameter", "r")
    assert refused.status == 2
    assert "--derived 'k1=r*(1 - e)'" in refused.err
    result = cli("analyze", "exp5", "--model", "mmt", "--derived", "k1=r*(1 - e)", "--json").json
    assert {row["parameter"] for row in result["tests"]} == {"f", "k1"}
    assert result["untested"][0]["parameters"] == ["r", "a", "e"]
    assert cli("analyze", "exp5", "--model", "mmt", "--derived", "k=r*e").status == 2


def test_infinite_estimates_are_ranked_but_have_no_mean(write):
    rows = [(i, f, "u", a) for i in range(6) for f, a in [("one", 1), ("two", 1 if i else 0.5)]]
    logit = '{parameters: {x: {range: [-inf, inf]}}, predict: {A: "1/(1 + exp(-x))"}}'
    study, model = direct(write, rows, logit)
    test = mptgen.analyze(study, model=model, compare="form").tests.iloc[0]
    assert (test.infinite, test.statistic, test.p) == (11, 1, 1)
    assert np.isnan(test.difference)


def test_counts(cli, tmp_path):
    result = cli("analyze", "source_monitoring", "--json", "--out", tmp_path).json
    assert [(row["test"], row["n"]) for row in result["tests"]] == [("mann-whitney", 128)] * 4
    assert len(pd.read_csv(tmp_path / "means.csv")) == 8


def test_where_narrows_the_plan_and_leaves_intervals_as_they_were():
    whole = mptgen.analyze("exp5").tests
    part = mptgen.analyze("exp5", where="Instruction=INDUCTIVE", parameter="p2").tests
    same = whole[(whole.parameter == "p2") & (whole["where"] == {"instruction": "inductive"})]
    assert (
        part[["lower", "upper", "p"]].values.tolist()
        == same[["lower", "upper", "p"]].values.tolist()
    )
    assert part.p_holm[0] == part.p[0] < same.p_holm.item()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--parameter p5", "has no parameter 'p5'"),
        ("--compare typ", "Did you mean 'type'?"),
        ("--where type", "FACTOR=LEVEL"),
        ("--where type=logical", "has no level"),
        ("--compare type --by type", "is compared"),
        ("--by type,instruction", "none of the study's analyses"),
        ("--derived k=q", "'q'"),
        ("--correlate XX", "no answer 'XX'"),
        ("--model dual_source", "'form'"),
        ("--model absent", "absent"),
    ],
)
def test_bad_options_are_refused(cli, options, message):
    run = cli("analyze", "exp5", *options.split())
    assert run.status == 2
    assert message in run.err
