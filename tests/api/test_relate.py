import numpy as np
import pytest

import mptgen
from mptgen.api._changes import changes_of
from mptgen.api._comparison.inclusion import Variant, fitted_inclusion, nesting
from mptgen.api._compiled import compiled_model

INFERENCES = ("MP", "AC", "DA", "MT")
TWO_BIASES = """
    parameters: [Do, Dn, g1, g2]
    trees:
      old1: {Do: hit1, else: {g1: hit1, else: miss1}}
      new1: {Dn: reject1, else: {g1: alarm1, else: reject1}}
      old2: {Do: hit2, else: {g2: hit2, else: miss2}}
      new2: {Dn: reject2, else: {g2: alarm2, else: reject2}}
"""


@pytest.fixture
def two_biases(write):
    return write("two_biases.yaml", TWO_BIASES)


@pytest.mark.parametrize(
    ("a", "b", "relation"),
    [
        ("eps_mmt", "oaksford_chater", "equivalent"),
        ("eps_mmt", "logistic", "equivalent"),
        ("logistic", "oaksford_chater", "equivalent"),
        ("mmt_deductive", "mmt", "a_within_b"),
        ("mmt_directionality", "mmt", "b_within_a"),
        ("mmt", "eps_mmt", "different"),
        ("one_high_threshold", "two_high_threshold", "equivalent"),
        ("source_monitoring_equal", "source_monitoring", "a_within_b"),
    ],
)
def test_shipped_models(cli, a, b, relation):
    found = cli("relate", a, b, "--json").json
    assert (found["relation"], found["evidence"]) == (relation, "proved")


@pytest.mark.parametrize(
    ("inner", "outer", "holds"),
    [
        ("eps_mmt", "logistic", True),
        ("logistic", "oaksford_chater", True),
        ("oaksford_chater", "eps_mmt", True),
        ("mmt_deductive", "mmt", True),
        ("mmt", "mmt_directionality", True),
        ("mmt", "mmt_deductive", False),
        ("eps_mmt", "mmt", False),
    ],
)
def test_fitting_agrees_with_the_proofs(inner, outer, holds):
    assert fitted_inclusion(Variant(inner), Variant(outer), INFERENCES).holds is holds


def test_a_local_optimum_is_no_witness(write):
    text = """
        parameters: [a, b, c, d]
        predict:
          A: a*c + d*(1 - a)*(b*c + (1 - b)*(1 - c))
          B: d*(1 - a)
          C: (1 - a)*(b*(1 - c)*(1 - 2*d) + d)
          D: c*(a + d*(1 - a))
          E: a*c + b*d*(1 - a)
    """
    model = Variant(write("rugged.yaml", text))
    assert fitted_inclusion(model, model, "ABCDE").holds is True


def test_a_witness_is_made_by_one_model_and_breaks_the_law_of_the_other():
    found = mptgen.relate("mmt", "logistic")
    for model, side in (("mmt", found.a_in_b), ("logistic", found.b_in_a)):
        made = compiled_model(model).predict(np.array(list(side["witness"]["parameters"].values())))
        assert made == pytest.approx(list(side["witness"]["prediction"].values()))
    mp, ac, da, mt = found.b_in_a["witness"]["prediction"].values()
    assert found.b_in_a["law"] == "MP*DA = AC*MT"
    assert abs(mp * da - ac * mt) > 0.01


@pytest.mark.parametrize(
    ("restriction", "evidence"),
    [("Dn = Do", "proved"), ("g1 < g2", "proved"), ("Dn < Do", "numerical")],
)
def test_restricted_count_models(two_biases, restriction, evidence):
    found = mptgen.relate(two_biases, two_biases, restrict_a=restriction)
    assert (found.relation, found.evidence) == ("a_within_b", evidence)
    assert found.a_in_b["evidence"] == "proved"
    assert found.b_in_a["witness"]["prediction"]


def test_a_restriction_that_costs_nothing():
    model = "two_high_threshold"
    assert mptgen.relate(model, model, restrict_a="Dn = Do").relation == "equivalent"
    found = mptgen.relate(model, model, restrict_a="Dn < Do")
    assert (found.relation, found.evidence) == ("equivalent", "numerical")


def test_renamed_parameters(write, two_biases):
    swapped = TWO_BIASES.replace("Do", "x").replace("Dn", "Do").replace("x", "Dn")
    found = mptgen.relate(two_biases, write("swapped.yaml", swapped))
    assert (found.relation, found.evidence) == ("equivalent", "proved")
    assert found.a_in_b["mapping"]["Dn"] == "Do"


def test_equal_equations_on_a_narrower_range_are_not_equivalent():
    found = mptgen.relate("mmt", "mmt", restrict_b="f < 0.9")
    assert found.relation == "b_within_a"
    witness = found.a_in_b["witness"]
    assert witness["parameters"]["f"] > 0.9
    assert witness["nearest"]["MT"] < witness["prediction"]["MT"]
    assert "nearest of restricted mmt" in repr(found)


@pytest.mark.parametrize("restriction", ["f < 0.999", "f < 0.9995"])
def test_a_miss_too_small_to_judge_is_unknown(restriction):
    assert mptgen.relate("mmt", "mmt", restrict_b=restriction).relation == "unknown"


def test_shared_parameters_are_left_aside():
    found = mptgen.relate("eps_mmt", "dual_source")
    assert found.relation == "a_within_b"
    assert "single task" in repr(found)


@pytest.mark.parametrize(
    ("restriction", "df", "regular"),
    [
        ("Dn = Do", 1, True),
        ("g1 = 0.5, Dn = Do", 2, True),
        ("Dn = 0", 1, False),
        ("g1 < g2", 0, False),
    ],
)
def test_nesting(two_biases, restriction, df, regular):
    restricted, full = Variant(two_biases, changes_of(restriction)), Variant(two_biases)
    found = nesting(restricted, full)
    assert (found.nested, found.evidence, found.df, found.regular) == (True, "proved", df, regular)
    assert not nesting(full, restricted).nested


def test_nesting_respects_sharing():
    shared = Variant("one_high_threshold", changes_of(per="Do="))
    free = Variant("one_high_threshold")
    assert nesting(shared, free).nested
    assert not nesting(free, shared).nested


def test_the_outputs_left_out_are_named(write):
    text = """
        parameters: [Do, g]
        trees: {old: {Do: hit, else: {g: hit, else: miss}}, new: {g: fa, else: cr}}
    """
    result = mptgen.relate(write("mine.yaml", text), "two_high_threshold")
    assert result.left_out_a == ["fa", "cr"]
    assert set(result.left_out_b) == {"false_alarm", "correct_rejection"}
    assert "not all outputs are compared" in repr(result)
    assert "Left out: fa, cr of mine; " in repr(result)
