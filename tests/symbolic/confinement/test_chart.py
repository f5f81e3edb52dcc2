"""The chart against each region as its definition gives it, written here in plain Python."""

import itertools

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from mptgen.api._derived import derived_model
from mptgen.errors import InputError

SLACK = 1e-9


def run(steps, values):
    values = dict(values)
    for symbol, expression in steps:
        used = list(expression.free_symbols)
        result = sympy.lambdify(used, expression, "numpy")(*(values[s] for s in used))
        values[symbol] = np.broadcast_to(result, len(next(iter(values.values()))))
    return values


def assert_onto(model, slacks, spread=(0, 1), simplex=None):
    """`slacks` takes the parameters by name and gives what is at least 0 in the region."""
    rng, chart = np.random.default_rng(1), model.chart

    def room(values):
        return np.min(slacks(**{s.name: values[s] for s in model.parameters}), axis=0)

    stretch = {"unit": lambda u: u, "half": lambda u: u / (1 - u), "real": lambda u: 600 * u - 300}
    edgy = rng.beta(0.3, 0.3, (len(chart.coordinates), 500)).clip(1e-4, 1 - 1e-4)
    box = {c.symbol: stretch[c.extent](u) for c, u in zip(chart.coordinates, edgy, strict=True)}
    image = run(chart.steps, box)
    assert room(image).min() > -SLACK
    for c in chart.coordinates:
        back = run([("back", c.inverse)], image)["back"]
        np.testing.assert_allclose(back, box[c.symbol], rtol=1e-4, atol=1e-3)

    points = rng.uniform(*spread, (len(model.parameters), 20_000))
    if simplex:
        assert np.allclose(
            np.dot(simplex, [image[s] for s in model.parameters]), simplex_sum(model)
        )
        points *= simplex_sum(model) / np.dot(simplex, points)
    points = dict(zip(model.parameters, points, strict=True))
    allowed = room(points) > SLACK
    assert allowed.any()
    declared = [np.ones_like(allowed)]
    declared += [run([("c", c)], points)["c"] >= 0 for c in model.constraints]
    for symbol, (low, high) in model.ranges.items():
        declared.append((float(low) <= points[symbol]) & (points[symbol] <= float(high)))
    assert (np.all(declared, axis=0) == allowed).all()

    points = {symbol: values[allowed] for symbol, values in points.items()}
    found = run([(c.symbol, c.inverse) for c in chart.coordinates], points)
    for c in chart.coordinates:
        assert c.extent == "real" or found[c.symbol].min() > -SLACK
        assert c.extent != "unit" or found[c.symbol].max() < 1 + SLACK
    again = run(chart.steps, {c.symbol: found[c.symbol] for c in chart.coordinates})
    for symbol, values in points.items():
        np.testing.assert_allclose(again[symbol], values, atol=1e-8)


def simplex_sum(model):
    return 1 - sum(float(value) for value in model.substitutions.values() if value.is_number)


def unit(*values):
    return [*values, *(1 - value for value in values)]


@pytest.mark.parametrize(
    ("restrict", "slacks"),
    [
        ("a < 0.5", lambda r, f, a, e: [0.5 - a]),
        ("0.2 < a < e < 0.7", lambda r, f, a, e: [a - 0.2, e - a, 0.7 - e]),
        ("r > f > a > e", lambda r, f, a, e: [r - f, f - a, a - e]),
        ("r + f + a < 1, e < r", lambda r, f, a, e: [1 - r - f - a, r - e]),
        ("r*f > 0.2", lambda r, f, a, e: [r * f - 0.2]),
        ("r*f < 0.2, a > r*e", lambda r, f, a, e: [0.2 - r * f, a - r * e]),
        ("a < min(r, f)", lambda r, f, a, e: [r - a, f - a]),
        ("r = f + a", lambda f, a, e: [1 - f - a]),
        ("r = 2*f, a < r", lambda f, a, e: [1 - 2 * f, 2 * f - a]),
        ("r = f/a", lambda f, a, e: [a - f]),
        ("r = f*a, r > e", lambda f, a, e: [f * a - e]),
        ("r = (f + a)*e", lambda f, a, e: [1 - (f + a) * e]),
        ("r = sqrt(f)", lambda f, a, e: []),
    ],
)
def test_restricted_trees(restrict, slacks):
    assert_onto(derived_model("mmt", restrict), lambda **p: slacks(**p) + unit(*p.values()))


@pytest.mark.parametrize(
    ("restrict", "weights", "slacks"),
    [
        (None, [1, 1, 1, 1], lambda p1, p2, p3, p4: []),
        ("p2 = p3", [1, 2, 1], lambda p1, p3, p4: []),
        ("p3 = 0.25", [1, 1, 1], lambda p1, p2, p4: []),
        ("p3 < p4", [1, 1, 1, 1], lambda p1, p2, p3, p4: [p4 - p3]),
        ("p1 > 0.4", [1, 1, 1, 1], lambda p1, p2, p3, p4: [p1 - 0.4]),
        ("p1 < p2 < p3 < p4", [1, 1, 1, 1], lambda p1, p2, p3, p4: [p2 - p1, p3 - p2, p4 - p3]),
        ("p1 = p2 < p3 = p4", [2, 2], lambda p2, p4: [p4 - p2]),
        ("p2 = p3/2, p1 < p4", [1, 1.5, 1], lambda p1, p3, p4: [p4 - p1]),
    ],
)
def test_simplices(restrict, weights, slacks):
    model = derived_model("eps_mmt", restrict)
    assert model.free_parameters == len(weights) - 1
    assert_onto(model, lambda **p: slacks(**p) + unit(*p.values()), simplex=weights)


def coherent(a, b, epsilon):
    return [b - a * (1 - epsilon), 1 - a * epsilon - b, *unit(a, b, epsilon)]


def test_oaksford_chater():
    assert_onto(derived_model("oaksford_chater"), coherent)
    assert_onto(
        derived_model("oaksford_chater", "a < b"), lambda **p: [*coherent(**p), p["b"] - p["a"]]
    )
    assert_onto(
        derived_model("oaksford_chater", "epsilon = 0.1"), lambda a, b: coherent(a, b, 0.1 + 0 * a)
    )


def test_plain_equations_of_probabilities_stay_probabilities(write):
    text = """
        parameters: [a, b, epsilon]
        predict:
          MP: 1 - epsilon
          AC: a*(1 - epsilon)/b
          DA: (1 - b - a*epsilon)/(1 - a)
          MT: (1 - b - a*epsilon)/(1 - b)
        """
    assert_onto(derived_model(write("m.yaml", text)), coherent)


@pytest.mark.parametrize(
    "text",
    [
        "parameters: {a: {range: [0, 1]}, b: x}\npredict: {X: a + b}",
        "parameters: [a, b]\npredict: {X: a^2 + b^2}",
        "parameters: {a: {per: x}, b: {per: y}}\npredict: {X: a + b}",
    ],
)
def test_other_equations_stand_as_written(write, text):
    assert derived_model(write("m.yaml", text)).constraints == ()


@pytest.mark.parametrize(
    ("a", "b", "restrict", "spread", "slacks"),
    [
        ("0, 1", "a, 1", None, (0, 1), lambda a, b: [a, b - a, 1 - b]),
        ("0, 2", "-a, a^2", None, (-5, 5), lambda a, b: [a, 2 - a, b + a, a**2 - b]),
        ("0, b", "a, 1", None, (-1, 2), lambda a, b: [a, b - a, 1 - b]),
        ("-inf, inf", "a, inf", None, (-5, 5), lambda a, b: [b - a]),
        ("-inf, inf", "0, inf", "a < 100 < b", (-300, 300), lambda a, b: [100 - a, b - 100]),
        ("0, inf", "0, 1", "a*b < 100", (0, 300), lambda a, b: [100 - a * b, a, b, 1 - b]),
        ("-1, 0.5", "0, 3", "a = b", (-2, 2), lambda b: [b, 0.5 - b]),
    ],
)
def test_ranges(write, a, b, restrict, spread, slacks):
    text = f"parameters: {{a: {{range: [{a}]}}, b: {{range: [{b}]}}}}\npredict: {{X: a, Y: b}}"
    assert_onto(derived_model(write("m.yaml", text), restrict), slacks, spread)


@pytest.mark.parametrize(
    ("name", "text", "restrict", "slacks"),
    [
        ("m.model", "a\nb\n1 - a - b", None, lambda a, b: [1 - a - b]),
        ("m.model", "a + b*(1 - a)\n1 - a - b + a*b", None, lambda a, b: []),
        ("m.model", "2*a*b\n1 - 2*a*b", None, lambda a, b: [1 - 2 * a * b]),
        ("m.model", "u*u + u*(1-u)*(1-u)\nu*u*(1-u) + 1 - u", "u = 2*a", lambda a: [1 - 2 * a]),
        ("m.eqn", "t x u*u\nt y 2*u*(1-u)\nt z (1-u)^2", "u = a + b", lambda a, b: [1 - a - b]),
    ],
)
def test_no_category_can_be_negative(write, name, text, restrict, slacks):
    write(name, text)
    declared = "parameters: [" + ", ".join(n for n in "ab" if n in (restrict or text)) + "]"
    model = derived_model(write("m.yaml", f"extends: {name}\n{declared}"), restrict)
    assert_onto(model, lambda **p: slacks(**p) + unit(*p.values()))


def test_a_constraint_that_binds_in_one_corner_of_many(write):
    names = [f"p{n}" for n in range(30)]
    text = f"parameters: {names}\npredict: {{X: {'*'.join(names)}}}"
    restrict = f"{' + '.join(names[::2])} < {' + '.join(names[1::2])} + 14.5"
    assert len(derived_model(write("m.yaml", text), restrict).constraints) == 1


PAIRS = list(itertools.permutations(["r", "f", "a", "e", "d"], 2))


@settings(max_examples=15)
@given(st.lists(st.sampled_from(PAIRS), min_size=1, max_size=6, unique=True))
def test_random_orders(tmp_path_factory, orders):
    path = tmp_path_factory.mktemp("orders") / "m.yaml"
    path.write_text("parameters: [r, f, a, e, d]\npredict: {X: r*f*a*e*d}")
    restrict = [f"{low} < {high}" for low, high in orders]
    rankings = itertools.permutations("rfaed")
    if any(all(rank.index(x) < rank.index(y) for x, y in orders) for rank in rankings):
        model = derived_model(path, restrict)
        assert_onto(model, lambda **p: [p[y] - p[x] for x, y in orders] + unit(*p.values()))
    else:
        with pytest.raises(InputError, match="contradicts"):
            derived_model(path, restrict)
