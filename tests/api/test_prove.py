import json
import re

import pytest

import mptgen

A4 = "a = p3 + p4, b = p2 + p4, epsilon = p3/(p3 + p4)"
PAIR = ("oaksford_chater", "eps_mmt")


def test_the_appendix(cli):
    found = cli("prove", "--json").json
    proved = {(r["model"], r["output"]) for r in found["expectations"] if r["verdict"] == "proved"}
    trees = ["mmt", "mmt_directionality", "suppositional_sequential", "suppositional_exclusive"]
    assert {(tree, output) for tree in trees for output in ("MP", "AC", "DA", "MT")} <= proved
    (mapping,) = found["mappings"]
    assert (mapping["a"], mapping["b"], mapping["mapping"]) == (*PAIR, A4)
    assert [row["verdict"] for row in mapping["outputs"]] == ["proved"] * 11
    assert (mapping["stays_in_range"], mapping["range_evidence"]) == (True, "proved")
    assert found["proved"]


def test_a_false_expectation_gives_an_allowed_counter_example(cli, write):
    run = cli("check", write("m.yaml", "{extends: oaksford_chater, expect: {AC: a/b}}"))
    assert run.status == 1
    assert "model minus `expect:`, is -a*epsilon/b" in run.err
    pattern = r"a = (\S+), b = (\S+), epsilon = (\S+), the model gives (\S+) and .* gives (\S+)\."
    a, b, epsilon, actual, claimed = map(float, re.search(pattern, run.err).groups())
    assert a * (1 - epsilon) <= b <= 1 - a * epsilon
    assert (actual, claimed) == pytest.approx((a * (1 - epsilon) / b, a / b), rel=1e-4)


@pytest.mark.parametrize(
    ("parameters", "rest", "verdict"),
    [
        ("[a, b]", "restrict: [a < b], predict: {x: 'min(a, b)'}, expect: {x: a}", "numerical"),
        ("[a, b]", "predict: {x: 'min(a, b)'}, expect: {x: a}", "false"),
        ("{a: {range: [0, inf]}}", "predict: {x: 'min(a, 7)'}, expect: {x: a}", "false"),
        ("[a]", "predict: {x: a}, expect: {x: a + a^2/10^30}", "false"),
        ("[a]", "predict: {x: 1/(1 + exp(-a))}, expect: {x: exp(a)/(1 + exp(a))}", "proved"),
        ("[a, b]", "predict: {x: log(a*b)}, expect: {x: log(a) + log(b)}", "numerical"),
    ],
)
def test_expectations_are_judged_on_the_allowed_region(cli, write, parameters, rest, verdict):
    run = cli("prove", write("m.yaml", f"{{parameters: {parameters}, {rest}}}"), "--json")
    if verdict == "false":
        assert run.status == 1
        assert "the model gives" in run.err
    else:
        assert run.json["expectations"][0]["verdict"] == verdict
        assert run.json["proved"] is (verdict == "proved")


def test_a_mapping_as_text_file_or_probabilities(write):
    file = write("a4.txt", A4.replace(", ", "\n"))
    for mapping in (A4, file, "a = P(X), b = P(Y), epsilon = P(not Y | X)"):
        assert mptgen.prove(*PAIR, map=mapping).proved
    assert mptgen.prove("mmt_directionality", "mmt", map="d = 1").proved


def test_a_mapping_into_a_simplex():
    cells = "p1 = 1 - b - a*epsilon, p2 = b - a*(1 - epsilon), p3 = a*epsilon"
    found = mptgen.prove(*reversed(PAIR), map=cells)
    assert (found.proved, found.mappings[0]["range_evidence"]) == (True, "proved")
    halved = "p1 = p1/2, p2 = p2/2, p3 = p3/2, p4 = p4/2"
    found = mptgen.prove("eps_mmt", "eps_mmt", map=halved, outputs="MP,DA")
    assert (found.proved, found.mappings[0]["stays_in_range"]) == (True, False)


def test_a_false_mapping(cli):
    run = cli("prove", *PAIR, "--map", A4.replace("p2 + p4", "p2"), "--json")
    (mapping,) = json.loads(run.out)["mappings"]
    rows = {row["output"]: row for row in mapping["outputs"]}
    assert (run.status, mapping["stays_in_range"]) == (1, False)
    assert (rows["MP"]["verdict"], rows["Y"]["verdict"]) == ("proved", "false")
    assert rows["Y"]["difference"] == "-p4"
    example = rows["AC"]["counter_example"]
    p1, p2, p3, p4 = example["parameters"].values()
    assert (p1 + p2 + p3 + p4, example["a"], example["b"]) == pytest.approx(
        (1, p4 / p2, p4 / (p2 + p4))
    )


@pytest.mark.parametrize(
    "mapping", ["a = 0, b = 0", "a = p1, b = 0", "a = p1, b = p1*(1 - p2) - p1 + p1*p2"]
)
def test_a_mapping_that_divides_by_zero_proves_nothing(cli, mapping):
    run = cli("prove", *PAIR, "--map", f"{mapping}, epsilon = p3", "--outputs", "AC")
    assert run.status == 1
    assert "no value" in run.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((*PAIR, "--map", "a = p3 + p5"), "'p5' is unknown in eps_mmt"),
        ((*PAIR, "--map", "p1 = a"), "left sides belong to the first model"),
        ((*PAIR, "--map", "a = p1, b = p2"), "does not give epsilon"),
        ((*PAIR, "--map", "a < p1"), "does not give one parameter"),
        ((*PAIR, "--map", "a = p1, a = p2"), "given twice"),
        ((*PAIR, "--map", "a = P(Z)"), "'Z' is unknown"),
        (("mmt", "logistic"), "need a mapping"),
        (("mmt", "--map", "a = 1"), "need two models"),
        (("logistic",), "no `expect:`"),
        (("mmt", "cni", "--map", "a = 1"), "no output in common"),
    ],
)
def test_bad_input(cli, arguments, message):
    run = cli("prove", *arguments)
    assert run.status == 2
    assert message in run.err
