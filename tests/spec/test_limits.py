"""Input past a stated limit is refused, and no text whatever ends in a traceback."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mptgen.api._derived import derived_model
from mptgen.errors import InputError


def equation(text):
    return f"parameters: [a]\npredict:\n  X: a + {text}"


def chained(step, order=1, count=60):
    names = [f"p{n}" for n in range(count + 1)]
    lines = [f"p{n} = {step.replace('@', f'p{n + 1}')}" for n in range(count)][::order]
    return f"parameters: {names}\npredict: {{X: p0}}\nrestrict: {lines}"


def doubling(key, first, step, count=60):
    lines = [f"  d{n + 1}: {step.format(n=n, next=n + 1)}" for n in range(count)]
    return "\n".join([f"{key}:", f"  d0: {first}", *lines, ""])


def crossed(count):
    low, high = ([f"{side}{n}" for n in range(count)] for side in "ab")
    orders = [f"{a} < {b}" for a in low for b in high]
    return f"parameters: {low + high}\npredict: {{X: a0}}\nrestrict: {orders}"


RUNAWAYS = {
    "aliases": doubling("subtrees", "&d0 [x]", "&d{next} [" + "*d{n}," * 50 + "]", 9)
    + "outputs: *d9",
    "deep aliases": doubling("subtrees", "&d0 x", "&d{next} {{1: *d{n}}}", 400)
    + "trees: {t: *d400}",
    "deep yaml": "tree: " + "[" * 400,
    "parentheses": equation("(" * 5000 + "a" + ")" * 5000),
    "signs": equation("-" * 5000 + "a"),
    "power": equation("a^99999999"),
    "tower": equation("9^9^9^9"),
    "powers of powers": equation("((((9*a)^999)^999)^999)^999"),
    "power of a root": equation("(2^(999/2))^999"),
    "root": equation(f"sqrt({'*'.join(['1234567890123456789012345678901234567891'] * 6)} + 2)"),
    "exponentials": equation("exp(exp(exp(exp(9))))"),
    "power by logarithm": equation("exp(999999999*log(9))"),
    "digits": equation("1" * 5000),
    "magnitude": equation("1e999999999"),
    "large product": equation("*".join(["9e99"] * 2000)),
    "long": equation("+".join(["a"] * 60_000)),
    "squares": chained("@*@"),
    "squares backwards": chained("@*@", -1),
    "doubling": chained("@*(1 - @)"),
    "doubling backwards": chained("@*(1 - @)", -1),
    "derived": "parameters: [a]\npredict: {X: a}\n" + doubling("derived", "a", "d{n}*(1 - d{n})"),
    "orders": crossed(20),
    "restrictions": equation("0") + "\nrestrict: " + "a<1," * 3000,
    "worlds": "worlds: [{"
    + "".join(f"X{n}: 0, " for n in range(40))
    + "prob: 1}]\npredict: {X: 1}",
    "entries": "outputs: [" + "a," * 60_000 + "]",
    "shared trees": doubling("subtrees", "&d0 x", "&d{next} {{0.5: *d{n}, else: y}}", 140)
    + "trees: {"
    + "".join(f"t{n}: *d140, " for n in range(200))
    + "}",
    "file": "#" * 1_000_001,
}


@pytest.mark.parametrize("name", RUNAWAYS)
def test_runaways_meet_a_limit(write, name):
    with pytest.raises(InputError, match="limit"):
        derived_model(write("m.yaml", RUNAWAYS[name]))


def test_too_many_branches(write):
    with pytest.raises(InputError, match="limit of 20,000 equations"):
        derived_model(write("m.eqn", "t c a\n" * 20_001))


def test_a_constraint_without_a_value_on_the_simplex(write):
    text = "parameters: [a]\nworlds: [{X: 0, prob: a}, {X: 1, prob: 1}]\npredict: {A: P(X)}"
    with pytest.raises(InputError, match="no real value"):
        derived_model(write("m.yaml", text), "min(a, log(a) + a) < 1 - a")


ATOMS = st.sampled_from(["a", "b", "c", "0", "1", "2", "0.5", "1e-9", "(1-a)"])
FORMS = ["{}+{}", "{}-{}", "{}*{}", "({})/({})", "({})^({})", "min({},{})", "max({},{})"]
FORMS += ["exp({})*{}", "log({})+{}", "sqrt({}-{})"]
FORMULAS = st.recursive(
    ATOMS, lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner), max_leaves=5
)
RELATIONS = st.builds("{} {} {}".format, FORMULAS, st.sampled_from(["=", "<", ">="]), FORMULAS)
DEBRIS = [
    *"ab01 \n\t#()*-^=<,:[]{}|?&!%'\"\\é\x00",
    "else",
    "P(",
    "*x",
    "&x ",
    "- ",
    "---",
    "!!int ",
]
SEEDS = {
    "tree.yaml": "parameters: {a: {range: [0, 1], per: [x]}, b: doc}\noutputs: [X, Y]\n"
    "tree:\n  a: &x {b: [X], else: guess(b)}\n  else: *x\nrestrict: [a < b]\nderived: {c: a/b}\n",
    "worlds.yaml": "parameters: [a, b]\nworlds:\n- {X: 0, prob: a}\n- {X: 1, prob: b}\n"
    "predict: {A: P(X | X or not X)}\nexpect: {A: b}\n",
    "child.yaml": "extends: mmt\nguessing: {rate: r, accept: 0.5}\n"
    "parameters: {r: {fixed: {value: 0, when: {x: y}}}}\n",
    "m.eqn": "3\nt x a*b\nt x (1-a)\nt y a*(1-b)\n",
    "m.model": "a*b\n1 - a*b\n\nb\n1 - b\n",
}


def survives(folders, name, text, restrict=None):
    """Any exception but a message for the user fails the test."""
    path = folders.getbasetemp() / name
    path.write_text(text, encoding="utf-8")
    with contextlib.suppress(InputError):
        assert derived_model(path, restrict).outputs


@settings(max_examples=60)
@given(FORMULAS, FORMULAS, st.lists(RELATIONS, max_size=2), st.integers(0, 3))
def test_any_formula_anywhere(tmp_path_factory, first, second, restrict, kind):
    text = [
        f"parameters: [a, b, c]\npredict: {{X: '{first}', Y: '{second}', Z: a*b*c}}",
        f"parameters: [a, b, c]\ntrees: {{t: {{'{first}': x, else: {{a*b*c: y, else: z}}}}}}",
        f"parameters: {{a: {{range: ['{first}', '{second}']}}, b: x, c: x}}\npredict: {{X: a*b*c}}",
        f"parameters: [a, b, c]\nworlds: [{{X: 0, prob: a}}, {{X: 1, prob: '{first}'}}]\n"
        "predict: {X: P(X)*b*c}",
    ][kind]
    survives(tmp_path_factory, "formula.yaml", text, restrict)


@settings(max_examples=150)
@given(
    st.sampled_from(sorted(SEEDS)),
    st.lists(
        st.tuples(st.integers(0, 999), st.integers(0, 6), st.sampled_from(DEBRIS)), max_size=3
    ),
    st.lists(st.sampled_from(DEBRIS), max_size=8),
)
def test_any_damage(tmp_path_factory, name, edits, restrict):
    text = SEEDS[name]
    for place, length, debris in edits:
        place %= len(text)
        text = text[:place] + debris + text[place + length :]
    survives(tmp_path_factory, name, text, None if edits else "".join(restrict))
