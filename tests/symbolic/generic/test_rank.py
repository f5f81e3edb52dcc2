import json

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from mptgen.api._derived import derived_model
from mptgen.symbolic.generic.rank import generic_jacobian
from mptgen.symbolic.identifiability import identifiability
from mptgen.symbolic.relations.signs import never_negative

NAMES = ["a", "b", "c", "d"]
trees = st.recursive(
    st.sampled_from(["w", "x", "y", "z"]),
    lambda below: st.builds(
        lambda p, yes, no: {p: yes, "else": no}, st.sampled_from(NAMES), below, below
    ),
    max_leaves=8,
)


def equations(write, predict, parameters=("a", "b")):
    return derived_model(
        write("m.yaml", json.dumps({"parameters": parameters, "predict": predict}))
    )


@pytest.mark.parametrize(
    ("first", "second", "rank", "exact"),
    [
        ("a*b", "a + b", 2, True),
        ("a*b", "a*b + a/10^30", 2, True),
        ("a*b", "1/(1 + a^2*b^2)", 1, True),
        ("exp(a + b)", "exp(a/3)*exp(b/3) + 1", 1, True),
        ("exp(a) + exp(b)", "exp(2*a) + 2*exp(a + b) + exp(2*b)", 1, True),
        ("exp(a) + exp(b)", "a + b", 2, True),
        ("log(a)*log(1 - b)", "log(a - a*b)^2 - log(a)^2 - log(1 - b)^2", 1, True),
        ("log(a) + log(b)", "a*b", 1, True),
        ("log(a)*b", "a*b", 2, True),
        ("a^b", "b*log(a)", 1, False),
        ("sqrt(a) + b", "a + 2*b*sqrt(a) + b^2", 1, False),
        ("sqrt(a) + b", "a + b", 2, False),
        ("min(a, b)", "min(a, b)^2", 1, False),
        ("min(a, b)", "a", 2, False),
    ],
)
def test_rank_with_functions(write, first, second, rank, exact):
    jacobian = generic_jacobian(equations(write, {"x": first, "y": second}), ["x", "y"])
    assert (jacobian.rank, jacobian.exact) == (rank, exact)


def test_random_trees_agree_with_sympy(write):
    @given(trees, trees)
    def agree(first, second):
        spec = {"one": {"a": first, "else": "w"}, "two": {"b": "x", "else": second}}
        used = [name for name in NAMES if f'"{name}"' in json.dumps(spec)]
        model = derived_model(write("m.yaml", json.dumps({"parameters": used, "trees": spec})))
        symbols = list(model.parameters)
        point = {
            s: sympy.Rational(n, 1009) for s, n in zip(symbols, (137, 719, 331, 877), strict=False)
        }

        def jacobian(expressions):
            return sympy.Matrix(list(expressions)).jacobian(symbols).subs(point)

        full, found = jacobian(model.outputs.values()), identifiability(model)
        assert found.rank == full.rank() == len(found.combinations)
        assert found.determined == tuple(
            s.name for s in symbols if all(v[symbols.index(s)] == 0 for v in full.nullspace())
        )
        if found.rank:
            assert jacobian(found.combinations).rank() == found.rank
            assert jacobian([*found.combinations, *model.outputs.values()]).rank() == found.rank

    agree()


@pytest.mark.parametrize(
    ("claim", "restrict", "proved"),
    [
        ("1 - a*b", None, True),
        ("(a - b)**2", None, True),
        ("a/(a + b) - a*b/(a + b)", None, True),
        ("b - a", None, False),
        ("b**2 - a**2", "a < b", True),
        ("a - b", "a < b", False),
        ("(a - b)**2 - 1/10**9", None, False),
    ],
)
def test_signs(write, claim, restrict, proved):
    model = derived_model(write("m.yaml", "{parameters: [a, b], predict: {x: a, y: b}}"), restrict)
    assert never_negative(sympy.sympify(claim), model) is proved


def test_no_false_sign_is_proved(write):
    model, (a, b) = equations(write, {"x": "a", "y": "b"}), sympy.symbols("a b")
    grid, rng, proofs = np.meshgrid(*[np.linspace(0, 1, 41)] * 2), np.random.default_rng(0), 0
    for weights in rng.integers(-2, 4, (150, 6)).tolist():
        claim = sum(w * t for w, t in zip(weights, (1, a, b, a * b, a**2, b**2), strict=True))
        if never_negative(claim, model):
            proofs += 1
            assert np.min(sympy.lambdify((a, b), claim)(*grid)) > -1e-12
    assert proofs > 30
