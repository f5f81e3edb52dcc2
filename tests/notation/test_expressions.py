import random

import pytest
import sympy

from mptgen.errors import InputError, Place
from mptgen.notation.breaking import broken_lines
from mptgen.notation.expressions import as_text
from mptgen.notation.forms import Arranger
from mptgen.notation.names import default_name, read_name
from mptgen.notation.styles import Latex, Python
from mptgen.spec.expressions import parse_formula
from mptgen.symbolic.terms import translate
from tests.symbolic.test_simplify import ORDER as LETTERS
from tests.symbolic.test_simplify import random_expression

ORDER = r, f, a, e = sympy.symbols("r f a e")
HERE = Place("m.yaml", 3)


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (-r * (e - 1), "r*(1 - e)"),
        ((e - 1) * (a - 1) * f * r, "r*f*(1 - a)*(1 - e)"),
        (-r * (a - f), "r*(f - a)"),
        (a * e - a + 1, "1 - a + a*e"),
        ((1 - a) / 3, "(1 - a)/3"),
        ((1 - a) / 2, "0.5*(1 - a)"),
        (r / (a * (1 - e) ** 2), "r/(a*(1 - e)^2)"),
        (sympy.exp(-r - f), "exp(-(r + f))"),
        (r ** (1 - a) * sympy.sqrt(e), "r^(1 - a)*sqrt(e)"),
        (sympy.Max(e, r), "max(r, e)"),
    ],
)
def test_order_and_signs(expression, text):
    assert as_text(expression, ORDER) == text


def test_text_pastes_back_and_python_reads_back():
    rng = random.Random(0)
    point = {x: sympy.Float(rng.random(), 40) for x in LETTERS}
    for _ in range(100):
        given = random_expression(rng, 3)
        pasted = translate(parse_formula(as_text(given, LETTERS), HERE))
        for read in (pasted, sympy.sympify(Python()(Arranger(LETTERS)(given)))):
            assert abs((read - given).xreplace(point)) < 1e-25


def test_a_name_with_a_superscript_is_bracketed_under_a_power():
    latex = Latex({r: read_name("s^*", Place("r"))})
    assert latex(Arranger(ORDER)(r**2 / (1 - e))) == r"\frac{(s^{*})^{2}}{1 - e}"


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("epsilon", r"\varepsilon"),
        ("ε", r"\varepsilon"),
        ("Pi", r"\Pi"),
        ("p1", "p_{1}"),
        ("Do", "D_{o}"),
        ("tau_MP", r"\tau_{\mathit{MP}}"),
        ("b0_star", "b_{0}^{*}"),
        ("x.41.1", r"x_{\mathit{41,1}}"),
        ("guess", r"\mathit{guess}"),
        ("_x", r"\_\text{x}"),
    ],
)
def test_default_names(name, latex):
    assert default_name(name).latex == latex


@pytest.mark.parametrize(
    "latex",
    [
        r"\input{secret}",
        r"\text{\input{secret}}",
        r"\csname input\endcsname",
        "^^5cinput",
        r"\text{^^5cinput}",
        "a$ b",
        "a%",
        "a&b",
        "a}",
        "{a",
        "a_1_2",
        "a_",
        "\\",
        "{" * 20 + "a" + "}" * 20,
        "a" * 500,
    ],
)
def test_a_name_outside_the_safe_subset_is_refused(latex):
    with pytest.raises(InputError, match=r"m\.yaml:3: `latex: "):
        read_name(latex, HERE)


def test_breaking_loses_nothing():
    terms = sympy.symbols("x:40")
    form = Arranger(terms)(r * (sum(terms[:20]) - e * sum(terms[20:])) ** 2 + sympy.exp(sum(terms)))
    lines = broken_lines(form, Latex({}), 40)
    assert len(lines) > 6
    assert "".join(lines).replace(r" \cdot ", r"\,") == Latex({})(form)
