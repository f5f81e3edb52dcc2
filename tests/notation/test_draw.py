import itertools
from xml.etree import ElementTree

import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from sympy import Symbol

import mptgen
from mptgen.api._derived import derived_model
from mptgen.notation.diagrams.figure import as_figure, diagram_svg
from mptgen.notation.diagrams.layout import lay_out
from tests.notation.test_latex import SHIPPED
from tests.symbolic.large_models import deep_dag

ESTIMATES = """
    id,content,parameter,value,status
    007,C1,Do,0.2,ok
    007,C1,Dn,0.5,undetermined
    007,C1,g,0.5,undetermined
    7,C1,Do,0.6,ok
    7,C1,Dn,0.5,undetermined
    7,C1,g,1.0,boundary
"""


@pytest.fixture
def threshold(write):
    return write(
        "threshold.yaml",
        """
        parameters: [Do, Dn, g]
        trees:
          old: {Do: hit, else: {g: hit, else: miss}}
          new: {Dn: rejection, else: {g: alarm, else: rejection}}
        """,
    )


def texts(scene, ink=None):
    return [label.caption.text for label in scene.labels if ink in (None, label.ink)]


def assert_nothing_overlaps(scene):
    """By the boxes that matplotlib really draws, not those that the layout assumed."""
    figure = as_figure(scene)
    figure.set_dpi(288)
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [text.get_window_extent(renderer).padded(-2) for text in figure.texts]
    assert not any(first.overlaps(second) for first, second in itertools.combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    for line in figure.artists:
        path = line.get_path().transformed(line.get_transform())
        assert not any(path.intersects_bbox(box, filled=False) for box in boxes)


@pytest.mark.parametrize("name", SHIPPED)
def test_nothing_overlaps_in_a_shipped_model(name):
    model = derived_model(name)
    if model.spec.roots or model.spec.worlds:
        assert_nothing_overlaps(lay_out(model, dict.fromkeys(model.parameters, 0.25)))
    else:
        assert diagram_svg(model) is None


@pytest.mark.parametrize(
    ("suffix", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("PNG", b"\x89PNG")]
)
def test_each_format_is_the_same_on_every_run(cli, awkward, tmp_path, suffix, start):
    paths = [tmp_path / f"{n}.{suffix}" for n in range(2)]
    assert [cli("draw", awkward, "--out", path).status for path in paths] == [0, 0]
    assert paths[0].read_bytes().startswith(start)
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_tikz_compiles_to_one_page(pdflatex, awkward, tmp_path):
    mptgen.draw(awkward, tmp_path / "m.tex", standalone=True, values={"k": 0.5})
    assert "(1 page" in pdflatex((tmp_path / "m.tex").read_text(encoding="utf-8"))


def test_awkward_text_overlaps_nothing_and_makes_valid_svg(awkward):
    model = derived_model(awkward)
    assert_nothing_overlaps(lay_out(model))
    assert ElementTree.fromstring(diagram_svg(model)).tag.endswith("svg")


def test_restrictions_are_shown():
    scene = lay_out(derived_model("mmt_deductive"))
    assert "e = 0" in texts(scene)
    assert texts(scene, "faint").count("e") == 4


def test_an_eqn_file_is_drawn_as_the_tree_behind_it(write):
    model = write("m.eqn", "3\nold hit D\nold hit g*(1-D)\nold miss (1-D)*(1-g)")
    assert sorted(texts(lay_out(derived_model(model)))) == [
        "1 - D",
        "1 - g",
        "D",
        "g",
        "hit",
        "hit",
        "miss",
        "old",
    ]


def test_shared_subtrees_of_a_large_tree_are_drawn_once(write):
    drawn = texts(lay_out(derived_model(write("dag.yaml", deep_dag(40)))))
    assert drawn.count("a_{7}") == 1
    assert drawn.count("Subtree 5") == 3


def test_a_table_marks_the_worlds_of_each_probability():
    scene = lay_out(derived_model("eps_mmt"))
    (heading,) = (label for label in scene.labels if label.caption.text == "AC")
    rows = {label.y: label.caption.text for label in scene.labels if label.caption.text[:2] == "p_"}
    marks = {rows[m.y]: m.caption.text for m in scene.labels if m.x == heading.x and m.y in rows}
    assert marks == {"p_{2}": r"\circ", "p_{4}": r"\bullet"}


def test_values_stand_on_their_edges(threshold):
    scene = lay_out(derived_model(threshold), {Symbol("Do"): 0.8}, only=["old"])
    assert texts(scene, "value") == ["0.80", "0.20"]
    assert "new" not in texts(scene)


def test_estimates_are_averaged_without_the_undetermined(cli, threshold, write, tmp_path):
    path = write("estimates.csv", ESTIMATES)
    command = ["draw", threshold, "--out", tmp_path / "m.tikz", "--values", path, "--json"]
    assert cli(*command).json["values"] == pytest.approx({"Do": 0.4, "g": 1.0})
    assert cli(*command, "--id", "007").json["values"] == {"Do": 0.2}
    shown = mptgen.draw(threshold, values=pd.read_csv(path))
    assert shown.values == pytest.approx({"Do": 0.4, "g": 1.0})
    assert "without a value: Dn" in repr(shown)
    assert "g 1 of 2" in repr(shown)


def test_a_fit_s_result_and_its_file_give_the_values(threshold, write, tmp_path):
    counts = write("counts.csv", "id,hit,miss,alarm,rejection\n1,90,10,20,80")
    fit = mptgen.fit(threshold, counts, restrict="Dn = Do")
    fit.save(tmp_path / "fit")
    for values in (fit, tmp_path / "fit" / "estimates.csv"):
        shown = mptgen.draw(threshold, values=values, restrict="Dn = Do")
        assert shown.values == pytest.approx({"Do": 0.7, "g": 2 / 3})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["logistic"], "mptgen latex"),
        (["mmt", "--values", "rr=0.5"], "Did you mean 'r'"),
        (["mmt", "--values", "r=80"], "from 0 to 1"),
        (["mmt", "--values", "r=0,8"], "decimal points"),
        (["mmt", "--values", "r=nan"], "not a number"),
        (["mmt", "--values", "absent.csv"], "cannot be read"),
        (["mmt", "--values", "estimates.csv"], "not those of mmt"),
        (["mmt", "--id", "1"], "--values"),
        (["mmt", "--tree", "old"], "no tree 'old'"),
        (["eps_mmt", "--values", "p1=.1,p2=.1,p3=.1,p4=.1"], "does not allow"),
        (["oaksford_chater", "--values", "a=.9,b=.1,epsilon=0"], "does not allow"),
        (["threshold.yaml", "--values", "estimates.csv", "--id", "8"], "no estimate has the id"),
        (["mmt", "--out", "m.jpg"], ".svg"),
    ],
)
def test_refusals(cli, threshold, write, monkeypatch, arguments, message):
    monkeypatch.chdir(write("estimates.csv", ESTIMATES).parent)
    run = cli("draw", "--out", "m.svg", *arguments)
    assert run.status == 2
    assert message in run.err
    assert not list(threshold.parent.glob("m.*"))


def test_too_many_leaves_are_refused(write):
    lines = [
        f"t{n} {category}{n} {p}"
        for n in range(201)
        for category, p in (("y", "a"), ("n", "(1-a)"))
    ]
    model = write("m.eqn", "\n".join(["402", *lines]))
    with pytest.raises(mptgen.InputError, match="402 leaves"):
        mptgen.draw(model)
    assert diagram_svg(derived_model(model)) is None
