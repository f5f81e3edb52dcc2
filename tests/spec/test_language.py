import pytest
import sympy
from sympy import Rational, Symbol, symbols

from mptgen.api._changes import changes_of
from mptgen.api._derived import derived_model
from mptgen.errors import InputError, Place
from mptgen.runtime.sources import locate_model
from mptgen.spec.expressions import parse_formula
from mptgen.symbolic.derive import derive_model
from mptgen.symbolic.terms import translate

a, b, c, e, f, g, r = symbols("a b c e f g r")


def same(left, right):
    return sympy.simplify(left - right) == 0


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("a - b - c", a - b - c),
        ("a/b/c*e", a * e / (b * c)),
        ("-a^2", -(a**2)),
        ("a^b^c", a ** (b**c)),
        ("a**-1", 1 / a),
        ("(1 − a) · b × .5", (1 - a) * b / 2),
        ("0.1 + 2e-1", Rational(3, 10)),
        ("sqrt(a) + log(exp(1))", sympy.sqrt(a) + 1),
        (
            "N*I*E*S*Q*beta*lambda*ε*x.41.1*P",
            sympy.Mul(*symbols("N I E S Q beta lambda ε x.41.1 P")),
        ),
    ],
)
def test_expressions(text, meaning):
    assert translate(parse_formula(text, Place("test"))) == meaning


def test_labels_stay_as_typed(write):
    model = derived_model(write("m.yaml", "trees: {1: {1/4: yes, 0.25: 007, 0.5: null}}"))
    assert model.trees == {"1": ("yes", "007", "null")}


def test_extends_adds_restrictions_and_changes_only_what_it_gives(write):
    write("middle.yaml", "extends: mmt_deductive\nparameters: {r: {per: content}}")
    model = derived_model(write("last.yaml", "extends: middle.yaml\nrestrict: a = f"))
    assert model.name == "last"
    assert list(model.parameters) == [r, f]
    assert model.parameters[r].per == ("content",)
    assert model.parameters[r].doc.startswith("represents")
    assert same(model.outputs["DA"], r * f * (1 - f))


def test_a_replaced_tree_takes_its_parameters_and_expectations_along(write):
    text = "extends: two_high_threshold\ntrees: {new: {g: false_alarm, else: correct_rejection}}"
    model = derived_model(write("m.yaml", text))
    assert [symbol.name for symbol in model.parameters] == ["Do", "g"]
    assert model.outputs["false_alarm"] == g


def test_yaml_extends_an_eqn_file(write):
    write("base.eqn", "2\nt x a*b\nt y 1-a*b")
    model = derived_model(write("m.yaml", "extends: base.eqn\nrestrict: |\n  b = 0.5\n  a < 0.9"))
    assert model.outputs["x"] == a / 2
    assert model.constraints == (Rational(9, 10) - a,)


@pytest.mark.parametrize(
    ("restrict", "values"),
    [
        ("r = f = a", {r: a, f: a}),
        ("r = f; f = a", {r: a, f: a}),
        ("r = f, r = a", {r: a, f: a}),
        ("0.5 = r = f", {r: Rational(1, 2), f: Rational(1, 2)}),
        ("r = f*a, a = 1 - e", {r: f * (1 - e), a: 1 - e}),
        ("r + f = 1", {r: 1 - f}),
        (["r = f", "f = r"], {r: f}),
        ({"e": 0}, {e: 0}),
    ],
)
def test_the_rightmost_survives(restrict, values):
    assert derived_model("mmt", restrict).substitutions == values


def test_edges_may_sum_to_one_only_by_a_restriction(write):
    path = write("m.yaml", "parameters: [a, b]\ntrees: {t: {a: x, b: y}}")
    assert derived_model(path, "b = 1 - a").outputs == {"x": a, "y": 1 - a}
    with pytest.raises(InputError, match="do not sum to 1"):
        derived_model(path, "b = a")


def test_guessing_serves_ratings_and_patterns_alike(write):
    text = "extends: mmt\nparameters: [g, c]\nguessing: {rate: g, accept: c}"
    path = write("m.yaml", text)
    ratings, patterns = derived_model(path).outputs, derived_model(path, patterns=True).outputs
    assert same(ratings["MP"], g * c + (1 - g) * r * (1 - e))
    assert same(patterns["0001"], g * c * (1 - c) ** 3)
    assert sympy.expand(sum(patterns.values())) == 1
    for place, name in enumerate(ratings):
        accepting = sum(share for pattern, share in patterns.items() if pattern[place] == "1")
        assert sympy.expand(accepting - ratings[name]) == 0


def test_a_leaf_may_guess(write):
    text = "parameters: [a]\noutputs: [X, Y]\ntree: {a: [X], else: guess(1/2)}"
    assert same(derived_model(write("m.yaml", text), patterns=True).outputs["10"], a + (1 - a) / 4)


def test_derived_quantities_see_restrictions_worlds_and_each_other(write):
    text = "extends: eps_mmt\nrestrict: p3 = p2\nderived: {c: P(Y | X), odds: c/(1 - c)}"
    assert same(derived_model(write("m.yaml", text)).derived["odds"], Symbol("p4") / Symbol("p2"))


def shared(name, restrict, per=None):
    model = derive_model(locate_model(name), changes_of(restrict, per))
    return {symbol.name: parameter for symbol, parameter in model.parameters.items()}


@pytest.mark.parametrize("restrict", ["Dn = Do", "Do = Dn"])
@pytest.mark.parametrize(
    ("per", "kept"), [("Dn=", ()), (["Dn=x", "Do=x,y"], ("x",)), ("g=x", None)]
)
def test_an_equality_keeps_the_wider_sharing(restrict, per, kept):
    assert shared("two_high_threshold", restrict, per)[restrict[-2:]].per == kept


def test_an_equality_keeps_fixed(write):
    text = "extends: dual_source\nparameters: [w]\nrestrict: w_MP = w_MT = w"
    survivor = shared(write("m.yaml", text), None)["w"]
    assert (survivor.per, survivor.fixed.value) == (("form",), 0)
    assert "w_AC" not in shared("dual_source", ["w_AC = 0", "w_DA = w_MP/2"])


@pytest.mark.parametrize(
    ("name", "restrict", "per", "message"),
    [
        ("mmt", "r = f", ["r=x", "f=y"], "r is made equal to f, but f is shared differently"),
        ("mmt", "r = f*a", "r,f=", "but a is shared differently"),
        ("mmt", "r < f", ["r=x", "f=y"], "which is shared differently"),
        ("mmt", None, "rr=x", "'rr' is not a parameter"),
        ("mmt", None, "r", "needs parameters and an '='"),
        ("dual_source", "w_MP = 0.5", None, "undoes its `fixed:`"),
        ("dual_source", "w_MP > 0.5", None, "fixed at 0, outside its allowed range"),
        ("dual_source", "w_MP < w_MT", None, "cannot have `fixed:`"),
        ("dual_source", None, "w_MP=content", "a column that its `per:` does not list"),
    ],
)
def test_sharing_that_cannot_be_honoured_is_refused(name, restrict, per, message):
    with pytest.raises(InputError, match=message.replace("*", r"\*")):
        shared(name, restrict, per)


@pytest.mark.parametrize(
    ("name", "restrict", "per"),
    [
        ("mmt", "r < f", "r="),
        ("mmt", "r < f", "f="),
        ("eps_mmt", None, "p4="),
        ("eps_mmt", "p1 < p2 < p3", "p4="),
        ("oaksford_chater", None, "a,epsilon="),
    ],
)
def test_a_shared_parameter_is_not_confined_by_one_that_varies(name, restrict, per):
    model = derive_model(locate_model(name), changes_of(restrict, per))
    own = {c.symbol for c in model.chart.coordinates if model.parameters[c.owner].per == ()}
    for symbol, value in model.chart.steps:
        if model.parameters[symbol].per == ():
            assert value.free_symbols <= own
