import csv

import pytest
import sympy
from sympy import Rational, symbols

from mptgen.api._derived import derived_model
from mptgen.errors import InputError
from mptgen.symbolic import terms

a, b, u = symbols("a b u")
BRANCHES = "old hit a\nold hit (1-a)*b\nnew fa b\nold miss (1-a)*(1-b)\nnew cr 1-b"
EQUATIONS = {"hit": a + b - a * b, "miss": 1 - a - b + a * b, "fa": b, "cr": 1 - b}


def equations(path):
    return {name: sympy.expand(value) for name, value in derived_model(path).outputs.items()}


@pytest.mark.parametrize(
    "top",
    [
        "",
        "5\n",
        "99\n",
        "\n\n5 # branches\n",
        "# A title\n",
        "# A title\n5\n",
        "One high threshold\n",
        "old new model\n",
        "old or new: a test (of 2)\n",
        "Tree Category Equation\n",
        "Experiment no 2\n",
        "\ufeff",
    ],
)
def test_line_one_may_be_a_count_a_title_or_a_branch(write, top):
    assert equations(write("m.eqn", top + BRANCHES)) == EQUATIONS


def test_line_one_may_be_a_whole_tree(write):
    assert equations(write("m.eqn", "filler sure 1\n" + BRANCHES)) == {"sure": 1, **EQUATIONS}


def test_line_one_may_be_an_impossible_category(write):
    assert equations(write("m.eqn", "old never 0\n" + BRANCHES)) == {"never": 0, **EQUATIONS}


@pytest.mark.parametrize("name", ["M.EQN", "m.txt", "m.model", "m"])
def test_files_as_they_are_saved(write, name):
    text = BRANCHES.replace(" ", "\t").replace("*", " * ").replace("\n", "  # note\r\n\r\n")
    assert equations(write(name, f"5\r\n{text}\r\n\x1a")) == EQUATIONS


def test_labels_and_products_that_other_programs_misread(write):
    text = "1 01 u^2\n1 1 2*u*(1-u)\n1 NA (1-u)*(1-u)\n2 01 (1-0.01)*x.41.1\n2 z 1-0.99*x.41.1"
    model = derived_model(write("m.eqn", text))
    assert model.trees == {"1": ("1:01", "1", "NA"), "2": ("2:01", "z")}
    assert model.outputs["1:01"] == u**2
    assert model.outputs["2:01"] == Rational(99, 100) * sympy.Symbol("x.41.1")


@pytest.mark.parametrize("name", ["m.model", "m.txt"])
def test_easy_format(write, name):
    text = "# top\n\na + (1 - a) * b # hit\n# between\n(1-a)*(1-b)\n \t\n\nb\n1 - b\n\n"
    model = derived_model(write(name, text))
    assert not model.spec.named
    assert list(map(len, model.trees.values())) == [2, 2]
    assert list(map(sympy.expand, model.outputs.values())) == list(EQUATIONS.values())


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "m.eqn",
            "4\n" + BRANCHES.replace("\nnew cr 1-b", ""),
            r"m.eqn:4: .* 'new' do not sum to 1",
        ),
        ("m.eqn", BRANCHES.replace("old hit a", "old hit a*("), "m.eqn:1: .* expected a number"),
        ("m.eqn", BRANCHES.replace("old hit a", "odl hit a"), "'old' do not sum to 1"),
        ("m.eqn", BRANCHES + "\nnew cr", "m.eqn:6: 'new cr' is not a branch"),
        ("m.eqn", "3\n", "holds no equations"),
        ("m.model", "a\n1 - a\n# no blank line\nb\n1 - b", "but to 2"),
        ("m.restr", "# orders\na < b\nc = d", "holds restrictions, not a model.*\n.*--restrict"),
        ("m.txt", "parameters: [a]\npredict: {X: a}", "End it in .yaml"),
        ("m.csv", "id,hit\n1,2", "a data file, not a model"),
    ],
)
def test_refusals(write, name, text, message):
    with pytest.raises(InputError, match=message):
        derived_model(write(name, text))


def test_the_peers_models_have_their_datas_categories(peer_cases):
    for case in sorted(peer_cases.iterdir()):
        model = derived_model(next(case.glob("model.*")), list(case.glob("*.restr")))
        with (case / "data.csv").open() as file:
            headings = next(csv.reader(file))[1:]
        assert len(model.outputs) == len(headings)
        assert not model.spec.named or set(model.outputs) == set(headings)


def test_each_branch_is_translated_once(write, monkeypatch):
    translated, blaming = [], terms._blaming
    monkeypatch.setattr(terms, "_blaming", lambda f: translated.append(f.text) or blaming(f))
    assert equations(write("m.eqn", BRANCHES)) == EQUATIONS
    assert sorted(translated) == sorted(line.split()[2] for line in BRANCHES.split("\n"))
