import csv
import io
import json
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

from mptgen.labels import Labels
from mptgen.output import formats
from mptgen.output.result import Result
from mptgen.output.table import Table

AWKWARD = [
    "<script>alert(1)</script>",
    "$x^2$",
    r"\input{absent}",
    "=1+1",
    "50% & #1_a~",
    "[x] *y* | {z",
]


def awkward_table():
    columns = {AWKWARD[0]: Labels.of(AWKWARD), "=2+2": AWKWARD, "x": -np.arange(6.0)}
    return Table(columns, " ".join(AWKWARD), tuple(AWKWARD))


def csv_rows(table):
    file = io.StringIO(newline="")
    formats.write_csv(table, file)
    file.seek(0)
    return list(csv.reader(file))


@pytest.fixture
def typeset(tmp_path):
    """The text of a table's PDF, made with just the packages that its first line names."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("needs pdflatex and pdftotext")

    def typeset(table):
        needs, body = formats.as_latex(table).split("\n", 1)
        packages = needs.removeprefix("% Needs ").replace(" and ", "").rstrip(".")
        document = rf"\documentclass{{article}}{packages}\begin{{document}}{body}\end{{document}}"
        (tmp_path / "t.tex").write_text(document, encoding="utf-8")
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "t.tex"]
        log = subprocess.run(command, cwd=tmp_path, capture_output=True).stdout.decode("latin-1")
        assert "Output written" in log, log
        assert "Overfull" not in log and "too large" not in log, log
        return subprocess.check_output(
            ["pdftotext", "-layout", "t.pdf", "-"], cwd=tmp_path
        ).decode()

    return typeset


@pytest.mark.parametrize(
    ("column", "value", "text"),
    [
        ("x", None, "-"),
        ("x", True, "yes"),
        ("x", -1e-9, "0.0000"),
        ("x", 1234.567, "1234.57"),
        ("p", 3e-5, "<0.0001"),
        ("p_holm", 0.05, "0.0500"),
        ("p1", 3e-5, "0.0000"),
        ("where", {"a": "b", "c": 0.5}, "a=b, c=0.5000"),
        ("levels", ["a", "b"], "a, b"),
    ],
)
def test_cells(column, value, text):
    assert formats.format_cell(column, value) == text


def test_text_is_aligned_and_holds_no_terminal_codes():
    table = Table({"id": ["a", "b\x1b[2J"], "n": [5, 100]}, "T\x1b", ("note\x07",))
    lines = ["T ", "id       n", "-----  ---", "a        5", "b [2J  100", "note "]
    assert formats.as_text(table).split("\n") == lines


def test_labels_stay_text_in_html():
    page = ElementTree.fromstring(f"<div>{formats.as_html(awkward_table())}</div>")
    assert not list(page.iter("script"))
    assert [row[0].text for row in page.iter("tr")] == [AWKWARD[0], *AWKWARD]
    assert [note.text for note in page.iter("p")] == AWKWARD


def test_labels_stay_text_in_markdown():
    from markdown_it import MarkdownIt

    rendered = MarkdownIt().enable("table").render(formats.as_markdown(awkward_table()))
    page = ElementTree.fromstring(f"<div>{rendered}</div>")
    assert [row[1].text for row in page.iter("tr")] == ["=2+2", *AWKWARD]
    assert [note.text for note in page.iter("p")][1:] == AWKWARD


def test_labels_stay_text_in_latex(typeset):
    text = typeset(awkward_table())
    for label in (AWKWARD[0], "$x^2$", r"\input{absent}", "=1+1", "50% & #1", "[x] *y* | {z"):
        assert text.count(label) >= 3


def test_a_wide_or_long_latex_table_stays_on_its_pages(typeset):
    wide = Table({f"column{i}": [i + 0.5] for i in range(16)})
    assert "15.5000" in typeset(wide)
    text = typeset(Table({"id": [f"row{i}x" for i in range(150)]}, "ε ≤ é 中", ("note",)))
    assert all(f"row{i}x" in text for i in range(150))


@pytest.mark.parametrize("label", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t1", "a\r=1+1"])
@pytest.mark.parametrize("column", [list, Labels.of, np.array])
def test_no_csv_cell_starts_a_formula(label, column):
    head, row = csv_rows(Table({label: column([label]), "levels": [[label, "b"]]}))
    for cell in (head[0], *row):
        assert cell.lstrip("'").startswith(label.replace("\r", "\n"))
        assert cell.lstrip()[0] not in "=+-@"


def test_csv_keeps_digits_ids_and_gaps():
    table = Table(
        {
            "id": ["007", "-1"],
            "task": Labels(np.array([0, 1]), ("a,b", None)),
            "x": np.array([-1 / 3, np.nan]),
            "pair": [(1 / 3, "b"), None],
        }
    )
    third = repr(1 / 3)
    assert csv_rows(table)[1:] == [["007", "a,b", f"-{third}", f"{third}, b"], ["-1", "", "", ""]]


@pytest.mark.parametrize("column", [list, np.array])
def test_an_infinity_is_not_a_missing_value(column):
    table = Table({"name": ["inf", "b", "c"], "x": column([np.inf, -np.inf, np.nan])})
    assert formats.as_text(table).split()[4:] == ["inf", "inf", "b", "-inf", "c", "-"]
    assert formats.as_markdown(table).endswith("| inf | inf |\n| b | -inf |\n| c | - |\n")
    assert csv_rows(table)[1:] == [["inf", "inf"], ["b", "-inf"], ["c", ""]]
    assert ">-inf</td>" in formats.as_html(table)
    rows = [r"inf & $\infty$ \\", r"b & $-\infty$ \\", r"c & - \\"]
    assert "\n".join(rows) in formats.as_latex(table)
    strict = json.loads(Result({"t": table}, list).to_json())
    assert [row["x"] for row in strict["t"]] == [None, None, None]


def test_a_small_estimate_keeps_two_digits():
    shown = [formats.format_cell("value", x) for x in (0.0123, 0.000345678, -2.14e-5, -1e-12, 0.0)]
    assert shown == ["0.0123", "0.00035", "-0.000021", "0.0000", "0.0000"]
    assert formats.format_cell("g2", 2e-5) == "0.0000"
