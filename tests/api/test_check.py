import importlib.util
from pathlib import Path

import pytest
import sympy

import mptgen
from mptgen.api._derived import derived_model
from mptgen.notation.determinacy import determinacy

INFERENCES = "MP,AC,DA,MT"


def zero_of(equality):
    left, right = map(sympy.sympify, equality.split(" = "))
    return left - right


def same_equality(found, expected):
    return sympy.cancel(zero_of(found) / zero_of(expected)).is_number


@pytest.fixture(scope="module")
def large_models():
    path = Path(__file__).parents[1] / "symbolic" / "large_models.py"
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_mmt(cli):
    found = cli("check", "mmt", "--json").json
    assert sympy.sympify(found["equations"]["MT"]).equals(sympy.sympify("r*f*(1 - e)"))
    assert (found["free_parameters"], found["rank"], found["identifiable"]) == (4, 3, False)
    assert (found["determined"], found["confounded"]) == (["f"], ["r", "a", "e"])
    assert set(found["combinations"]) == {"f", "r*(1 - e)", "r*(1 - a)"}
    assert (found["cure"], found["cure_is_lossless"]) == ("r = 1", True)
    assert (found["equalities"], found["equalities_complete"]) == (["MP*DA = AC*MT"], True)


@pytest.mark.parametrize(
    ("model", "rank", "free"),
    [
        ("mmt", 3, 4),
        ("mmt_directionality", 4, 5),
        ("suppositional_sequential", 4, 5),
        ("suppositional_exclusive", 4, 5),
    ],
)
def test_trees_need_patterns_to_be_identifiable(model, rank, free):
    ratings, patterns = mptgen.check(model), mptgen.check(model, patterns=True, time_limit=0)
    assert (ratings.rank, ratings.free_parameters, patterns.rank) == (rank, free, free)
    assert "local" in repr(patterns)


@pytest.mark.parametrize("model", ["eps_mmt", "oaksford_chater", "logistic"])
def test_probabilistic_models_force_one_equality(model):
    found = mptgen.check(model, outputs=INFERENCES)
    assert (found.rank, found.identifiable, found.rank_is_exact) == (3, True, True)
    (equality,) = found.equalities
    assert same_equality(equality, "MP*DA*(1 - AC)*(1 - MT) = AC*MT*(1 - MP)*(1 - DA)")


@pytest.mark.parametrize(
    ("model", "outputs", "lossless"),
    [
        ("mmt_directionality", None, True),
        ("two_high_threshold", None, True),
        ("suppositional_sequential", None, False),
        ("suppositional_exclusive", None, False),
        ("source_monitoring", None, False),
        ("eps_mmt", "MP,AC", False),
        ("oaksford_chater", "MP", False),
        ("logistic", "MP,DA", True),
    ],
)
def test_the_cure_can_be_pasted_back(model, outputs, lossless):
    before = mptgen.check(model, outputs=outputs)
    after = mptgen.check(model, restrict=before.cure, outputs=outputs)
    assert (before.identifiable, after.identifiable, after.rank) == (False, True, before.rank)
    assert before.cure_is_lossless is lossless
    assert ("may lose predictions" in repr(before)) is not lossless


def test_equalities_hold_and_leave_out_the_sums_of_trees():
    found = mptgen.check("pair_clustering")
    (equality,) = found.equalities
    names = {name: sympy.Symbol(name) for name in found.equations}
    left, right = (sympy.sympify(side, names) for side in equality.split(" = "))
    equations = {names[name]: sympy.sympify(text) for name, text in found.equations.items()}
    assert left != right
    assert sympy.expand((left - right).subs(equations)) == 0
    assert mptgen.check("one_high_threshold").equalities_expected == 0


def test_an_equality_that_is_no_product(write):
    path = write("m.yaml", "{parameters: [t], predict: {x: t^2 + t, y: t^3/2}}")
    (equality,) = mptgen.check(path).equalities
    assert same_equality(equality, "x^3 = 4*y^2 + 6*x*y + 2*y")


def test_giving_up_is_said(write):
    hurried = mptgen.check("mmt", time_limit=0)
    assert (hurried.equalities, hurried.equalities_complete) == ([], False)
    assert "time limit" in repr(hurried)
    path = write("m.yaml", "{parameters: [t], predict: {x: t, y: exp(-t)}}")
    assert "no short polynomial form" in repr(mptgen.check(path, time_limit=60))


def test_implied_ranges():
    assert mptgen.check("oaksford_chater").ranges == ["a*(1 - epsilon) <= b <= 1 - a*epsilon"]
    assert len(mptgen.check("mmt", restrict="a < e").ranges) == 1
    assert mptgen.check("mmt").ranges == []


def test_shared_parameters_are_judged_within_one_task():
    found = determinacy(derived_model("dual_source"))
    assert (found.rank, found.shared, found.determined) == (4, True, ())
    assert "single task" in "".join(found.paragraphs())


def test_derived_quantities_can_be_determined(write):
    path = write("m.yaml", "{extends: mmt, derived: {ratio: (1 - e)/(1 - a), both: a*e}}")
    found = determinacy(derived_model(path))
    assert (found.determined, found.confounded[-1]) == (("f", "ratio"), "both")


def test_a_model_without_free_parameters():
    found = mptgen.check("one_high_threshold", restrict="Do = 0.5, g = 0.2")
    assert (found.rank, found.identifiable, len(found.equalities)) == (0, True, 2)


def test_a_deep_dag(write, large_models):
    found = mptgen.check(write("dag.yaml", large_models.deep_dag()))
    assert (found.rank, found.free_parameters, found.cure.count("=")) == (1, 79, 78)
    assert found.steps
    assert list(found.equations) == ["hit", "miss"]


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [("--outputs", "MP,ACC", "Did you mean 'AC'"), ("--time-limit", "-1", "not a duration")],
)
def test_bad_options(cli, option, value, message):
    run = cli("check", "mmt", option, value)
    assert run.status == 2
    assert message in run.err
