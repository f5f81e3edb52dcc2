import os
import random
import subprocess
import sys

import pytest
import sympy

from mptgen.api._derived import derived_model
from mptgen.notation.equations import equations
from mptgen.notation.expressions import as_text
from mptgen.symbolic import simplify as module
from mptgen.symbolic.simplifier.checking import agree
from mptgen.symbolic.simplifier.measures import cost, operations
from mptgen.symbolic.simplify import simplify

ORDER = a, b, c, d, g = sympy.symbols("a b c d g")
BOXED_IN_THESIS = {
    "mmt": ["r*(1-e)", "r*(1-a)", "r*f*(1-a)", "r*f*(1-e)"],
    "mmt_directionality": ["r*(1-e)", "r*(1-a)*d", "r*f*(1-a)", "r*f*(1-e)*d"],
    "suppositional_sequential": [
        "b",
        "b*c",
        "b*(c*s_star*(1-i) + i)",
        "b*((1-s)*(2*c*i - c**2*i**2) + s)",
    ],
    "suppositional_exclusive": ["b", "b*m*c", "b*m*i", "b*(m*c*i*(2-c*i) + (1-m)*s)"],
}


@pytest.mark.parametrize("name", BOXED_IN_THESIS)
def test_no_result_is_longer_than_the_thesis_has_it(name):
    ours = equations(derived_model(name), "python").values()
    for text, boxed in zip(ours, BOXED_IN_THESIS[name], strict=True):
        assert sympy.expand(f"{text} - {boxed}") == 0
        assert sympy.count_ops(text) <= sympy.count_ops(boxed)


@pytest.mark.parametrize(
    ("name", "output", "text"),
    [
        ("mmt", "MP", "r*(1 - e)"),
        ("suppositional_sequential", "DA", "b*(i + (1 - i)*c*s_star)"),
        ("suppositional_sequential", "MT", "b*(s + (1 - s)*c*i*(2 - c*i))"),
        ("suppositional_exclusive", "MT", "b*(m*c*i*(2 - c*i) + (1 - m)*s)"),
        ("oaksford_chater", "MP", "1 - epsilon"),
        ("oaksford_chater", "DA", "(1 - b - a*epsilon)/(1 - a)"),
        ("dual_source", "MP", "w_MP + (1 - w_MP)*(1 - epsilon)"),
        ("dual_source", "MT", "w_MT + (1 - w_MT)*(1 - b - a*epsilon)/(1 - b)"),
    ],
)
def test_shipped_models_read_as_a_modeller_writes_them(name, output, text):
    assert equations(derived_model(name), "text")[output] == text


@pytest.mark.parametrize(
    "text",
    [
        "a + (1 - a)*g",
        "a*b + (1 - a)*g",
        "(1 - a)*(1 - b)*(1 - c)*(1 - d)",
        "a*(b + (1 - b)*c) + (1 - a)*d*g",
        "(a + (1 - a)*b)*(c + (1 - c)*d)",
        "2*(1 - a)*b*(1 - b)",
        "(1 - a)^3*b^2",
        "1 - a*b*c",
        "0.5*(1 - a)",
    ],
)
def test_a_multiplied_out_form_becomes_as_short_as_it_was(text):
    written = sympy.sympify(text, rational=True)
    found = simplify(sympy.expand(written), ORDER)
    assert sympy.expand(found - written) == 0
    assert cost(found) <= cost(written)
    assert sympy.count_ops(as_text(found, ORDER)) <= sympy.count_ops(text)


@pytest.mark.parametrize(
    ("ratio", "expected"),
    [
        ((a - a * b) / (c - c * b), a / c),
        ((a**2 - b**2) / (a + b), a - b),
        ((a * c + b * c + a * d + b * d) / (2 * a * g + 2 * b * g), (c + d) / (2 * g)),
        (a / (a + b) + b / (a + b), 1),
        (a * sympy.exp(b) + (1 - a) * sympy.exp(b), sympy.exp(b)),
    ],
)
def test_ratios_cancel(ratio, expected):
    assert simplify(ratio, ORDER) == expected


def random_expression(rng, depth):
    if not depth:
        x = rng.choice(ORDER)
        return rng.choice(
            [x, x, 1 - x, sympy.Rational(rng.randint(1, 4), 3), sympy.exp(x), sympy.sqrt(x)]
        )
    x, y = (random_expression(rng, rng.randrange(depth)) for _ in range(2))
    z = random_expression(rng, depth - 1)
    return rng.choice(
        [x + z, x * z, z - y, z**2, x * z + (1 - x) * y, z / (x + 2) if x != -2 else z]
    )


@pytest.mark.parametrize("effort", [0, 300, 20_000])
def test_any_budget_gives_an_equal_form_that_is_no_longer(effort):
    rng = random.Random(effort)
    point = {x: sympy.Float(rng.random(), 40) for x in ORDER}
    for _ in range(60):
        given = random_expression(rng, 4)
        short = simplify(given, ORDER, effort)
        assert abs((short - given).xreplace(point)) < 1e-25
        assert operations(short) <= operations(given)


def test_runaway_expansions_are_left_as_they_are():
    many = sympy.symbols("x:60")
    for given in [(a + b + c) ** 900 + a, sympy.Mul(*(1 - x for x in many)) + sympy.Mul(*many)]:
        assert simplify(given, ORDER) == given


def test_a_wrong_rewrite_is_thrown_away(monkeypatch):
    monkeypatch.setattr(module._Simplifier, "searched", lambda self, expression: a)
    assert simplify(a * b + a * c, ORDER) == a * (b + c)
    assert agree(a / (a + b), 1 - b / (a + b))
    assert not agree(a / (a + b), b / (a + b))


def test_the_result_does_not_depend_on_hashing():
    script = (
        "import mptgen; print(mptgen.latex('suppositional_sequential', patterns=True, "
        "derivation=True))"
    )
    first, second = (
        subprocess.run(
            [sys.executable, "-c", script],
            env=os.environ | {"PYTHONHASHSEED": seed},
            capture_output=True,
            check=True,
        ).stdout
        for seed in "12"
    )
    assert first == second


def test_of_two_equally_good_forms_the_given_one_is_kept():
    for given in (d + (1 - d) * (1 - g), 1 - g + g * d):
        assert simplify(given, ORDER) == given


def test_a_mixture_is_preferred_to_a_shorter_difference():
    assert simplify(g + a * b - a * g, ORDER) == a * b + (1 - a) * g
