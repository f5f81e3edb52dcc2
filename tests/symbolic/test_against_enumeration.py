"""Random trees and tables: each form that mptgen makes, against a walk over all paths or worlds."""

import itertools
import json
import math
import random
import re
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
import sympy

from mptgen.api._changes import changes_of
from mptgen.api._compiled import compiled_model
from mptgen.api._derived import derived_model
from mptgen.api.latex import latex
from mptgen.notation.equations import equations
from tests.symbolic.large_models import deep_dag

LABELS = ["A", "B", "C"]
SEEDS = range(12)


def evaluate(text, point):
    """Python's own arithmetic, exactly."""
    exact = re.sub(r"(?<![\w.])\d+(\.\d+)?", r"F('\g<0>')", text.replace("^", "**"))
    return eval(exact, {"F": Fraction}, point)


def random_tree(rng, depth, leaf, pool):
    if not depth or (depth < 4 and rng.random() < 0.15):
        return leaf()
    if pool and depth < 3 and rng.random() < 0.3:
        return rng.choice(pool)
    x, y = rng.sample("abcde", 2)
    keys = rng.choice(
        [[x, "else"]] * 4
        + [[f"1 - {x}", x], [f"{x}*{y}", "else"], [f"{x}*{y}", f"{x}*(1 - {y})", "else"]]
        + [["0.25", "else"], [f"{x} + (1 - {x})*{y}", "else"]]
    )
    node = {key: random_tree(rng, depth - 1, leaf, pool) for key in keys}
    pool += [node] * (depth < 3)
    return node


def as_yaml(node, anchors):
    """Flow style, with an anchor on each node so that a repeated one is shared."""
    if not isinstance(node, dict):
        return json.dumps(node)
    if id(node) in anchors:
        return f"*n{anchors[id(node)]} "
    anchors[id(node)] = own = len(anchors)
    edges = (f'"{key}": {as_yaml(child, anchors)}' for key, child in node.items())
    return f"&n{own} {{{', '.join(edges)}}}"


def walk(node, above=("1",)):
    """Every path's factors, and its leaf."""
    if not isinstance(node, dict):
        yield above, node
        return
    rest = "1" + "".join(f" - ({key})" for key in node if key != "else")
    for key, child in node.items():
        yield from walk(child, (*above, f"({rest if key == 'else' else key})"))


def names_in(text):
    return sorted(set(re.findall(r"\b[a-e]\b", text)))


def check(path, enumerate_at, rng, patterns=False, simplex=False):
    model = derived_model(path, patterns=patterns)
    compiled = compiled_model(path, changes_of(patterns=patterns))
    point = {name: Fraction(rng.randint(1, 96), 97) for name in compiled.parameters}
    if simplex:
        point = {name: value / sum(point.values()) for name, value in point.items()}
    sums = enumerate_at(point)
    expected = {name: sums.get(name, 0) for name in model.outputs}
    assert {name for name in sums if sums[name]} <= set(expected)

    known = {sympy.Symbol(name): sympy.Rational(value) for name, value in point.items()}
    for symbol, part in model.steps:
        known[symbol] = part.xreplace(known)
        point[symbol.name] = Fraction(str(known[symbol]))
    assert {name: form.xreplace(known) for name, form in model.outputs.items()} == expected
    for style in ("python", "text"):
        printed = equations(model, style)
        assert {name: evaluate(printed[name], point) for name in expected} == expected

    theta = np.array([float(point[name]) for name in compiled.parameters])
    wanted = [float(expected[name]) for name in compiled.outputs]
    np.testing.assert_allclose(compiled.predict(theta), wanted, atol=1e-13, rtol=0)

    shown = latex(path, derivation=True, format="text", patterns=patterns).text
    checked = set()
    for name, chain in re.findall(r"^(\w+)( += .*(?:\n += .*)*)", shown, re.MULTILINE):
        for step in chain.split("=")[1:]:
            if name in expected and "P(" not in step and "world" not in step:
                assert evaluate(step.strip(), point) == expected[name], step
                checked.add(name)
    assert checked == set(expected)


def summed(tree, labels_of):
    def at(point):
        sums = Counter()
        for factors, leaf in walk(tree):
            for label in labels_of(leaf):
                sums[label] += evaluate("*".join(factors), point)
        return sums

    return at


@pytest.mark.parametrize("seed", SEEDS)
def test_category_trees_as_yaml_and_as_eqn(seed, write):
    rng = random.Random(seed)
    tree = random_tree(rng, 4, lambda: rng.choice(LABELS), [])
    text = as_yaml(tree, {})
    enumerate_at = summed(tree, lambda leaf: [leaf])
    if seed % 2:
        lines = [f"t {leaf} {'*'.join(factors[1:])}" for factors, leaf in walk(tree)]
        path = write("m.eqn", "\n".join([str(len(lines)), *lines]))
    else:
        path = write("m.yaml", f"parameters: {names_in(text)}\ntrees:\n  t: {text}")
    check(path, enumerate_at, rng)


@pytest.mark.parametrize("seed", SEEDS)
def test_endorsement_trees_as_ratings_and_as_patterns(seed, write):
    rng = random.Random(100 + seed)
    tree = random_tree(rng, 4, lambda: rng.sample(LABELS, rng.randint(0, 3)), [])
    text = as_yaml(tree, {})
    outputs = sorted({label for _, leaf in walk(tree) for label in leaf})
    path = write("m.yaml", f"parameters: {names_in(text)}\noutputs: {outputs}\ntree: {text}")
    if seed % 2:
        check(path, summed(tree, lambda leaf: leaf), rng)
    else:
        pattern = summed(tree, lambda leaf: ["".join("01"[o in leaf] for o in outputs)])
        check(path, pattern, rng, patterns=True)


def random_event(rng, names, depth=2):
    if not depth or rng.random() < 0.3:
        return rng.choice(["", "not "]) + rng.choice(names)
    left, right = (random_event(rng, names, depth - 1) for _ in range(2))
    return f"{rng.choice(['', 'not '])}({left} {rng.choice(['and', 'or'])} {right})"


@pytest.mark.parametrize("seed", SEEDS)
def test_world_tables_with_free_and_with_structured_cells(seed, write):
    rng = random.Random(200 + seed)
    names, free = list("WXYZ")[: rng.randint(2, 4)], seed % 3 == 0
    truths = list(itertools.product((0, 1), repeat=len(names)))
    chances = {truth[:k]: rng.choice("abcde") for truth in truths for k in range(len(names))}
    cells = [
        f"p{n}"
        if free
        else "*".join(chances[t[:k]] if v else f"(1 - {chances[t[:k]]})" for k, v in enumerate(t))
        for n, t in enumerate(truths)
    ]
    worlds = [dict(zip(names, truth, strict=True)) for truth in truths]
    asked = {}
    while len(asked) < 4:
        event, given = random_event(rng, names), random_event(rng, names)
        if any(eval(given, {}, world) for world in worlds):
            asked[f"y{len(asked)}"] = event, given
    spec = {
        "parameters": cells if free else names_in(" ".join(cells)),
        "worlds": [world | {"prob": cell} for world, cell in zip(worlds, cells, strict=True)],
        "predict": {name: f"P({event} | {given})" for name, (event, given) in asked.items()},
    }

    def enumerate_at(point):
        def mass(event):
            return sum(
                evaluate(c, point) for w, c in zip(worlds, cells, strict=True) if eval(event, {}, w)
            )

        return {
            name: mass(f"{event} and {given}") / mass(given)
            for name, (event, given) in asked.items()
        }

    check(write("m.yaml", json.dumps(spec)), enumerate_at, rng, simplex=free)


def test_a_dag_of_2_to_the_40_paths_against_a_product_of_matrices(write):
    model = compiled_model(write("dag.yaml", deep_dag(40)))
    theta = np.random.default_rng(0).uniform(0.9, 1, len(model.parameters))
    p = dict(zip(model.parameters, theta, strict=True))
    hit = np.array([p["g"], 1 - p["h"]])
    for n in range(1, 40):
        stay, other = p[f"a{n}"], p.get(f"b{n}", math.nan)
        hit = np.array([[stay, 1 - stay], [1 - other, other]]) @ hit
    np.testing.assert_allclose(model.predict(theta), [hit[0], 1 - hit[0]], rtol=1e-12)
