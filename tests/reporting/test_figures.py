from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest

from mptgen import files
from mptgen.errors import InputError
from mptgen.output.result import Result
from mptgen.reporting import spread
from mptgen.reporting.figures import Plot, label, new_figure, save_plots

AWKWARD = ["<script>alert(1)</script>", r"$\nonsense$", r"\input{x} -->", "_under", "中\x00"]


def rows_plot(names=AWKWARD, values=(0.2, 0.4), simulated=False, name="rows"):
    def draw():
        figure, (axes,) = new_figure(names[0], simulated=simulated, margins=(4, 0))
        spread.draw_rows(axes, [spread.Row(0, np.array(values), "2")], 0.8)
        spread.name_rows(axes, names)
        spread.name_series(figure, names[0], names)
        return figure

    return Plot(name, names[0], draw)


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("SVG", b"<?xml"), ("pdf", b"%PDF")]
)
def test_a_file_is_the_same_whatever_the_users_settings(tmp_path, suffix, start):
    path = tmp_path / f"a.{suffix}"
    rows_plot().save(path)
    first = path.read_bytes()
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        rows_plot().save(path)
        assert matplotlib.rcParams["font.size"] == 30
    assert first.startswith(start) and path.read_bytes() == first


def test_labels_stay_text(tmp_path):
    rows_plot().save(tmp_path / "a.svg")
    assert not [e for e in ElementTree.parse(tmp_path / "a.svg").iter() if "script" in e.tag]
    figure = rows_plot().figure()
    figure.draw_without_rendering()
    shown = [text.get_text() for text in figure.axes[0].get_yticklabels()]
    assert shown[:4] == AWKWARD[:4] and shown[4].startswith("(U+4E2D)")
    assert "_under" in [text.get_text() for text in figure.legends[0].get_texts()]


def test_long_labels_are_short_and_distinct():
    assert label("x" * 500 + " B", 20).endswith(" B") and len(label("x" * 500, 20)) == 41
    names = [f"{'x' * 100}{middle}{'x' * 100}" for middle in "ab"]
    shown = {text.get_text() for text in rows_plot(names).figure().axes[0].get_yticklabels()}
    assert len(shown) == 2


@pytest.mark.parametrize("simulated", [False, True])
def test_only_simulated_data_are_stamped(simulated):
    assert ("SIMULATED" in rows_plot(simulated=simulated).figure().get_suptitle()) == simulated


def test_a_far_value_is_an_arrowhead_and_still_counts_in_the_mean():
    values = [*np.linspace(0, 1, 99), -50]
    axes = rows_plot(values=values).figure().axes[0]
    marks = {line.get_marker(): line for line in axes.lines}
    assert axes.get_xlim()[0] > -5 and len(marks["<"].get_xdata()) == 1
    assert axes.lines[-1].get_xdata()[0] == pytest.approx(np.mean(values))


def test_a_notebook_shows_the_plots_and_a_terminal_does_not_draw_them():
    result = Result({}, lambda: ["text"], plots=lambda: [rows_plot()])
    assert "data:image/svg+xml" in result._repr_html_()
    assert "<script" not in result._repr_html_()
    assert list(result.figures()) == ["rows"]
    assert repr(Result({}, lambda: ["text"], plots=pytest.fail)) == "text"


def test_no_plot_is_written_if_one_file_is_foreign(tmp_path, write):
    write("b.png", "mine")
    with pytest.raises(InputError, match=r"b\.png"):
        save_plots([rows_plot(name="a"), rows_plot(name="b")], tmp_path, "png")
    with pytest.raises(InputError, match="kind of picture"):
        rows_plot().save(tmp_path / "a.gif")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_an_interrupted_plot_leaves_no_file(tmp_path):
    def draw():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Plot("a", "", draw).save(tmp_path / "a.png")
    assert {path.name for path in tmp_path.iterdir()} <= {files.LEDGER}
