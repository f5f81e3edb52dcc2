import itertools
import json
import re

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import mptgen
from mptgen import shipped
from mptgen.api._compiled import compiled_model
from mptgen.api._derived import derived_model
from mptgen.datasets.reader import read_data
from mptgen.datasets.roles import Roles
from mptgen.errors import InputError
from mptgen.symbolic.numeric import Evaluator

FACTOR = r"([A-Za-z]\w*|\(1-[A-Za-z]\w*\)|0|1|0\.\d+)"
STRICT_BRANCH = re.compile(rf"[A-Za-z]\w* [A-Za-z]\w* {FACTOR}(\*{FACTOR})*", re.ASCII)


def behaviour(model, renamed=()):
    """At fixed points of the unit box: which are allowed, and each tree's predictions."""
    names = {dict(renamed).get(symbol.name, symbol.name): symbol for symbol in model.parameters}
    rng = np.random.default_rng(0)
    points = {names[name]: rng.random(2000) for name in sorted(names)}
    at = Evaluator(points, model.steps)
    slacks = [*model.constraints, sympy.S.One]
    slacks += [
        gap
        for s, (low, high) in model.ranges.items()
        for gap in (s - low, high - s)
        if not gap.is_infinite
    ]
    allowed = np.all([np.broadcast_to(at(slack), 2000) >= 0 for slack in slacks], axis=0)
    predictions = [np.broadcast_to(at(output), 2000) for output in model.outputs.values()]
    return sorted(names), list(map(len, model.trees.values())), allowed, np.array(predictions)


def assert_converts(source, target, renamed=(), **options):
    before = behaviour(derived_model(source, **options), renamed)
    written = mptgen.convert(source, target, **options).files
    patterns = options.get("patterns", False) and target.suffix == ".yaml"
    after = behaviour(derived_model(target, written[1:], patterns))
    assert before[:2] == after[:2]
    assert (before[2] == after[2]).all()
    np.testing.assert_allclose(before[3], after[3], rtol=1e-9, atol=1e-12)
    if target.suffix == ".eqn":
        count, *lines = target.read_text().splitlines()
        assert int(count) == len(lines)
        assert all(STRICT_BRANCH.fullmatch(line) for line in lines if "/" not in line)
        pairs = {tuple(line.split()[:2]) for line in lines}
        assert len(pairs) == len({category for _, category in pairs})
    return written


@pytest.mark.parametrize("suffix", [".eqn", ".model", ".yaml"])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("source_monitoring_equal", {}),
        ("pair_clustering", {"restrict": "u = c*r"}),
        ("cni", {"restrict": "I = 1/3, N > C"}),
        ("two_high_threshold", {"restrict": "0.1 < g < 0.8, Dn = 0"}),
        ("source_monitoring", {"restrict": "D1 < D2 = D3 > b, a + g < 1, d1 = d2/4"}),
        ("suppositional_sequential", {"patterns": True}),
    ],
)
def test_predictions_and_allowed_values_stay(tmp_path, name, options, suffix):
    assert_converts(name, tmp_path / f"m{suffix}", **options)


@pytest.mark.parametrize("name", ["dual_source", "logistic", "eps_mmt", "mmt_deductive"])
def test_yaml_keeps_every_detail(tmp_path, name):
    assert_converts(name, tmp_path / "m.yaml")

    def details(model):
        return [(p.doc, p.latex, p.per, p.fixed) for p in model.parameters.values()], model.derived

    assert details(derived_model(tmp_path / "m.yaml")) == details(derived_model(name))


def test_guessing_and_declared_ranges(write, tmp_path):
    text = (
        "extends: mmt\nparameters: {g: {range: [0, 0.5]}, a: {range: [e, 1]}}\nguessing: {rate: g}"
    )
    for suffix in (".eqn", ".yaml"):
        assert_converts(write("in.yaml", text), tmp_path / f"m{suffix}", patterns=True)


def test_awkward_names_and_equal_branches(write, tmp_path):
    source = write(
        "in.eqn",
        "1 NA ε^2\n1 01 2*ε*(1-ε)\n1 a:b (1-ε)^2\n2 01 else/4\n2 no else/4\n2 a_b else/4\n"
        "2 *w else/4\n2 z 1-else",
    )
    assert_converts(source, tmp_path / "m.yaml")
    assert_converts(source, tmp_path / "m.eqn", {"ε": "epsilon", "else": "e_lse"})
    labels = list(derived_model(tmp_path / "m.eqn").outputs)
    assert labels == ["N_A", "x1_01", "a_b_2", "x2_01", "no", "a_b", "x_w", "z"]


EDGES = st.sampled_from(["a", "b", "1 - c", "a*b", "a^2", "c/2", "0.25", "a + (1 - a)*c"])
TREES = st.recursive(
    st.sampled_from("xyz"),
    lambda below: st.builds(lambda p, yes, no: {p: yes, "else": no}, EDGES, below, below),
    max_leaves=6,
)


@settings(max_examples=15)
@given(TREES, TREES)
def test_random_trees_go_round(tmp_path_factory, first, second):
    folder = tmp_path_factory.mktemp("round")
    trees = {"t": first, "u": {"a*b*c": "w", "else": second}}
    (folder / "0.yaml").write_text(json.dumps({"parameters": ["a", "b", "c"], "trees": trees}))
    for source, target in itertools.pairwise(["0.yaml", "1.eqn", "2.yaml", "3.model", "4.yaml"]):
        assert_converts(folder / source, folder / target)


def test_an_eqn_file_becomes_a_real_tree_again(tmp_path):
    mptgen.convert("two_high_threshold", tmp_path / "m.eqn")
    mptgen.convert(tmp_path / "m.eqn", tmp_path / "m.yaml")
    assert "    Do: hit\n    else: {g: hit, else: miss}\n" in (tmp_path / "m.yaml").read_text()


def test_orders_go_beside_the_file_and_the_user_is_told(cli, tmp_path):
    run = cli("convert", "cni", tmp_path / "m.eqn", "--restrict", "C > N > I")
    assert (tmp_path / "m.restr").read_text() == "I < N < C\n"
    assert f"--restrict {tmp_path / 'm.restr'}" in run.out


def test_yaml_from_the_easy_format_pairs_with_the_same_data(write, tmp_path):
    source = write("in.model", "(1-d)*(1-g)\nd + (1-d)*g\n\ng\n1-g")
    mptgen.convert(source, tmp_path / "m.yaml")
    model = compiled_model(tmp_path / "m.yaml")
    data = read_data(write("d.csv", "id,miss,hit,fa,cr\n1,1,3,2,2"), model.signature, Roles())
    assert data.values.tolist() == [[1, 3, 2, 2]]
    assert model.predict(np.array([0.5, 0.5])).tolist() == [0.25, 0.75, 0.5, 0.5]


@pytest.mark.parametrize("case", ["arnold_2htsm", "broeder_order", "pairclust_r_equal"])
def test_the_peers_cases_go_round(peer_cases, tmp_path, case):
    source, restrict = (
        next((peer_cases / case).glob("model.*")),
        [*(peer_cases / case).glob("*.restr")],
    )
    for name in ("a.yaml", "b.eqn", "c.model"):
        source, *restrict = assert_converts(source, tmp_path / name, restrict=restrict)


DEEP = "subtrees:\n  d0: &d0 {a: x, else: y}\n" + "".join(
    f"  d{n + 1}: &d{n + 1} {{a: *d{n}, else: *d{n}}}\n" for n in range(40)
)


@pytest.mark.parametrize(
    ("text", "target", "message"),
    [
        ("extends: mmt", "m.eqn", "Add --patterns"),
        ("extends: eps_mmt", "m.model", "predicts ratings"),
        ("extends: cni\nparameters: {C: {per: []}}", "m.eqn", "`per:` or `fixed:` of C"),
        ("parameters: {a: {range: [0, 2]}}\ntrees: {t: {a/2: x, else: y}}", "m.model", "leave"),
        ("parameters: [a, b]\ntrees: {t: {a: x, b: y, else: z}}", "m.eqn", "Convert it to .model"),
        ("extends: cni\nparameters: [x]\nrestrict: C < x", "m.eqn", "x confines other"),
        (f"parameters: [a]\n{DEEP}trees: {{t: *d40}}", "m.eqn", "limit of 20,000 branches"),
        ("extends: cni", "m.txt", "names no format"),
        ("extends: cni", "m.csv", "holds no model"),
        ("extends: cni", "in.yaml", "the file to be converted"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(write, tmp_path, text, target, message):
    with pytest.raises(InputError, match=message):
        mptgen.convert(write("in.yaml", text), tmp_path / target)
    assert [path.name for path in tmp_path.iterdir()] == ["in.yaml"]


def test_nothing_is_written_if_the_restriction_file_is_someone_elses(write, tmp_path):
    mine = write("m.restr", "mine")
    with pytest.raises(InputError, match="exists already"):
        mptgen.convert("cni", tmp_path / "m.eqn", restrict="C < N")
    assert (mine.read_text(), (tmp_path / "m.eqn").exists()) == ("mine", False)


def test_counts_go_between_csv_and_mdt(write, tmp_path):
    text = "id,01,NA\n007,3,1.5\n7,0,12\n"
    mptgen.convert(write("in.csv", text), tmp_path / "d.mdt")
    assert (tmp_path / "d.mdt").read_text() == "007\n01 3\nNA 1.5\n===\n7\n01 0\nNA 12\n===\n"
    mptgen.convert(tmp_path / "d.mdt", tmp_path / "d.csv")
    assert (tmp_path / "d.csv").read_text() == text


def test_a_model_tells_counts_from_covariates_and_tallies_trials(cli, write, tmp_path):
    data, out = shipped.DATA / "source_monitoring.csv", tmp_path / "d.mdt"
    assert (
        "no place for sources, age" in cli("convert", data, out, "--model", "source_monitoring").out
    )
    assert out.read_text().startswith("1\nA_A 5\nA_B 5\n")
    trials = write("t.csv", "id,category\n1,hit\n1,hit\n1,miss\n1,hit\n1,false_alarm\n")
    assert "--model" in cli("convert", trials, out).err
    mptgen.convert(trials, out, model="one_high_threshold")
    assert out.read_text() == "1\nhit 3\nmiss 1\nfalse_alarm 1\ncorrect_rejection 0\n===\n"


@pytest.mark.parametrize(
    ("text", "message"), [("id,a,b\n1,2,\n2,3,4", "lacks a count"), ("id,a b,c\n1,2,3", "'a b'")]
)
def test_what_mdt_cannot_hold_is_refused(write, tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        mptgen.convert(write("in.csv", text), tmp_path / "d.mdt")


NUMBERED = "6\n2 4 D\n2 3 (1-D)*g\n2 4 (1-D)*(1-g)\n1 2 (1-D)*(1-g)\n1 1 D\n1 1 (1-D)*g\n"


@pytest.mark.parametrize("through", [(), ("a.yaml",), ("a.eqn",)])
def test_numbered_categories_keep_their_order(write, tmp_path, through):
    source = write("n.eqn", NUMBERED)
    for name in (*through, "n.model"):
        mptgen.convert(source, tmp_path / name)
        source = tmp_path / name
    estimates = mptgen.fit(source, write("n.mdt", "A\n1 70\n2 30\n3 10\n4 90\n")).estimates
    values = dict(zip(estimates.parameter, estimates.value, strict=True))
    assert values == pytest.approx({"D": 0.6, "g": 0.25})


def test_numbers_that_run_across_trees_cannot_pair_by_position(cli, write, tmp_path):
    source = write("n.eqn", "4\nA 1 a\nA 3 (1-a)\nB 2 b\nB 4 (1-b)\n")
    assert "run across trees" in cli("convert", source, tmp_path / "n.model").err
