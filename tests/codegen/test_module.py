import ast
import subprocess
import sys

import numpy as np
import pytest
import sympy

from mptgen import shipped
from mptgen.api._compiled import compiled_model
from mptgen.api._derived import derived_model
from mptgen.codegen import functions

SHIPPED = shipped.names_in(shipped.TREES)
EVERY_FUNCTION = """
    parameters: {a: {range: [0.1, 2]}, b: {range: [0, inf]}, c: {range: [-inf, 3]}, d: ""}
    predict:
      A: sqrt(a)*exp(-b) + log(1 + a*d)
      B: a^d/(1 + exp(c))^2 - min(a, d)*max(b, c, 0.2)
      C: (d - a)^3/(1 + b) - -2
"""


@pytest.fixture(params=[*SHIPPED, "every function"])
def reference(request, write):
    return write("m.yaml", EVERY_FUNCTION) if " " in request.param else request.param


def differences(function, x, step=1e-6):
    """Central differences along the first axis of x, as a new first axis."""
    steps = np.eye(len(x))[:, :, None] * step
    return np.array([(function(x + h) - function(x - h)) / (2 * step) for h in steps])


def test_agrees_with_lambdify_inside_and_on_the_edges(reference):
    model, exact = compiled_model(reference), derived_model(reference)
    rng = np.random.default_rng(0)
    theta = model.sample(200, rng)
    low, high = np.array([model.ranges[name] for name in model.parameters]).T
    edges = np.where(rng.random(theta.shape) < 0.5, low, high)
    theta[100:] = np.where((rng.random(theta.shape) < 0.5) & np.isfinite(edges), edges, theta)[100:]

    symbols = [sympy.Symbol(f"x{i}", real=True) for i in range(len(exact.parameters))]
    renamed = dict(zip(exact.parameters, symbols, strict=True))
    outputs = [output.xreplace(renamed) for output in exact.outputs.values()]
    slopes = [output.diff(symbol) for output in outputs for symbol in symbols]
    for ours, expressions in [(model.predict(theta), outputs), (model.jacobian(theta), slopes)]:
        with np.errstate(all="ignore"):
            columns = sympy.lambdify(symbols, expressions, "numpy")(*theta.T)
        theirs = np.stack(np.broadcast_arrays(*columns, theta[:, 0])[:-1], axis=-1)
        defined = np.isfinite(theirs)
        assert defined[:100].all() and defined[100:].any()
        np.testing.assert_allclose(ours.reshape(theirs.shape)[defined], theirs[defined], 1e-9, 1e-9)


def test_jacobian_agrees_with_finite_differences(reference):
    model = compiled_model(reference)
    unit = np.random.default_rng(1).uniform(0.1, 0.9, (len(model.scales), 20))
    theta = model.theta(model.spread(unit))
    numeric = differences(lambda x: model.predict(x.T), theta.T)
    np.testing.assert_allclose(model.jacobian(theta), np.moveaxis(numeric, 0, -1), atol=1e-6)


@pytest.mark.parametrize("which", ["expand_outputs", "expand_quantities"])
def test_the_solvers_derivatives_agree_with_finite_differences(reference, which):
    model = compiled_model(reference)
    expansion = getattr(model, which)
    z = model.spread(np.random.default_rng(2).uniform(0.1, 0.9, (len(model.scales), 10)))
    wanted = [True] * expansion.rows

    def dense_first(z):
        dense = np.zeros((expansion.rows, len(z), z.shape[1]))
        dense[*expansion.first.T] = expansion.evaluate(z, 1, wanted)[1]
        return dense

    numeric = differences(expansion.values, z).swapaxes(0, 1)
    np.testing.assert_allclose(dense_first(z), numeric, atol=1e-6)
    second = np.zeros((len(z), expansion.rows, len(z), z.shape[1]))
    row, i, j = expansion.second.T
    second[i, row, j] = second[j, row, i] = expansion.evaluate(z, 2, wanted)[2]
    np.testing.assert_allclose(second, differences(dense_first, z), atol=1e-5)
    np.testing.assert_allclose(model.expand_outputs.values(z).T, model.predict(model.theta(z)))
    np.testing.assert_allclose(model.locate(model.theta(z)), z, atol=1e-9)


def test_an_output_can_be_computed_alone(reference):
    model = compiled_model(reference)
    expansion, z = model.expand_outputs, model.spread(np.full((len(model.scales), 1), 0.3))
    whole = expansion.evaluate(z, 2, [True] * expansion.rows)
    for row in range(expansion.rows):
        alone = expansion.evaluate(z, 2, np.arange(expansion.rows) == row)
        owners = np.arange(expansion.rows), expansion.first[:, 0], expansion.second[:, 0]
        for part, full, owner in zip(alone, whole, owners, strict=True):
            assert np.array_equal(part[owner == row], full[owner == row])


@pytest.mark.parametrize("name", ["eps_mmt", "oaksford_chater"])
def test_ratios_stay_exact_far_out_in_log_odds(name):
    z = np.random.default_rng(3).uniform(-70, 70, (3, 500))
    mp, ac, da, mt = values = compiled_model(name).expand_outputs.values(z)[:4]
    assert ((values >= 0) & (values <= 1)).all()
    np.testing.assert_allclose(
        mp * da * (1 - ac) * (1 - mt), ac * mt * (1 - mp) * (1 - da), atol=1e-15
    )


def test_shapes():
    model = compiled_model("mmt")
    assert model.predict([0.5, 1, 0, 0.2]).tolist() == [0.4, 0.5, 0.5, 0.4]
    assert model.jacobian(np.zeros((2, 3, 4))).shape == (2, 3, 4, 4)
    with pytest.raises(ValueError, match="last axis"):
        model.predict([0.5, 0.5])


@pytest.mark.parametrize("name", SHIPPED)
def test_a_module_imports_only_numpy(name):
    tree = ast.parse((shipped.GENERATED / f"{name}.py").read_text("utf-8"))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert [ast.unparse(node) for node in imports] == ["import numpy as np"]


def test_text_from_a_spec_stays_text(write):
    names = ["np", "theta", "out", "z", "lambda", "None", "t1", "not_x", "x", "x.41.1", "x_41_1"]
    names += ["ε", "ﬁ", "fi", "_expit", "N", "I", "E", "S", "beta", "D1", "d1", "__import__"]
    payload = "\"\"\"'''\\n\nraise SystemExit #{{ 1/0 }}"
    quoted = '"' + payload.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
    equations = "".join(f"  o{i}: (1 - {name})*(1 - {name})/2\n" for i, name in enumerate(names))
    spec = (
        f"title: {quoted}\nparameters: [{', '.join(names)}]\npredict:\n  {quoted}: x\n{equations}"
    )
    model = compiled_model(write("a'b\".yaml", spec))
    assert (model.title, model.outputs[0], model.parameters) == (payload, payload, tuple(names))
    theta = np.linspace(0.1, 0.9, len(names))
    np.testing.assert_allclose(model.predict(theta)[1:], (1 - theta) ** 2 / 2)


def test_every_process_generates_the_same_text():
    build = "build", "dual_source", "cni", "--check", "--out", shipped.GENERATED
    command = [sys.executable, "-m", "mptgen", *build]
    assert subprocess.run(command, env={"PYTHONHASHSEED": "7"}).returncode == 0


def test_a_model_too_large_for_second_derivatives_is_still_fitted(write, monkeypatch, cli):
    monkeypatch.setattr(functions, "MOST_SECOND_ORDER_WORK", 0)
    spec = write("first_order.yaml", "extends: mmt_deductive")
    assert not len(compiled_model(spec).expand_outputs.second)
    fitted = cli("fit", spec, shipped.DATA / "exp5.csv", "--task=content", "--scale=100", "--json")
    assert fitted.json["summary"]["rmse"] == pytest.approx(0.1508, abs=5e-5)
