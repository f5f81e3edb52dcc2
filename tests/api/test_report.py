import base64
import csv
import hashlib
from html.parser import HTMLParser

import pytest

import mptgen
from mptgen import files, shipped
from mptgen.api import report as report_module
from mptgen.errors import InputError

AWKWARD = ["<script>alert(1)</script>", r"$\x$", r"\input{absent}", "=1+1"]
MODEL = """
    title: <script>alert(2)</script>
    parameters: {b: "<img src=x onerror=alert(3)>", s: reasons backwards}
    tree: {b: {s: [MP, MT], else: [MP]}, else: []}
"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.texts += [data.strip()] if data.strip() else []

    def plots(self):
        sources = [value for name, value in self.attributes if name == "src"]
        return [base64.b64decode(source.partition(",")[2]).decode() for source in sources]

    def assert_self_contained(self):
        assert not {"script", "link", "iframe", "object", "embed"} & set(self.tags)
        for name, value in self.attributes:
            assert not name.startswith("on")
            if name in ("src", "href", "xlink:href"):
                assert value.startswith(("#", "data:image/"))
        assert not any("<script" in plot for plot in self.plots())


@pytest.fixture
def own_study(write, tmp_path):
    write("mine.yaml", MODEL)
    with (tmp_path / "own.csv").open("w", newline="") as file:
        rows = [
            [f"<b>{who}", level, 0.9 - 0.05 * who, 0.1 * (who + place)]
            for who in range(5)
            for place, level in enumerate(AWKWARD)
        ]
        csv.writer(file).writerows([["id", "<i>", "MP", "MT"], *rows])
    return write(
        "own.yaml",
        f"""
        title: </title><script>alert(4)</script>
        source: Our <b>lab</b>
        data: own.csv
        models: [mine.yaml]
        factors: {{within: {{<i>: [{", ".join(f"'{level}'" for level in AWKWARD)}]}}}}
        analyses: [{{model: mine.yaml, compare: <i>}}]
        """,
    )


def test_a_shipped_study_has_every_part_with_the_commands_numbers(tmp_path):
    result = mptgen.report("exp5", out=tmp_path / "r.html", seed=3)
    page = Page(tmp_path / "r.html")
    page.assert_self_contained()
    assert len(result.models) == 8 and page.tags.count("svg") == 7 and "math" in page.tags
    assert len(page.plots()) == 3
    numbers = [*mptgen.bench("exp5").results.rmse, *mptgen.analyze("exp5", seed=3).tests.lower]
    assert {f"{number:.4f}" for number in numbers} <= set(page.texts)
    digest = hashlib.sha256((shipped.DATA / "exp5.csv").read_bytes()).hexdigest()
    for fact in ("Singmann & Klauer (2011)", "GPL", "(0.068)", "rank 3 for 4 free", digest):
        assert fact in page.text
    assert page.texts[page.texts.index("Seed") + 1] == "3"
    assert page.texts[page.texts.index("mptgen") + 1] == mptgen.__version__
    assert str(shipped.DATA) not in page.text and "SIMULATED" not in page.text


def test_counts_are_fitted_and_compared(cli, tmp_path, write, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("d.csv", "id,hit,miss,false_alarm,correct_rejection\n1,80,20,30,70\n2,70,30,10,90\n")
    write("same.yaml", "extends: two_high_threshold\nrestrict: [Dn = Do]")
    write("fair.yaml", "extends: same.yaml\nrestrict: [g = 0.5]")
    run = cli("report", "d.csv", "--model", "same.yaml", "--model", "fair.yaml", "--json")
    assert run.json["file"] == "d_report.html"
    page = Page(tmp_path / "d_report.html")
    page.assert_self_contained()
    assert "0.5500" in page.texts  # Pooled, Do is the rate of hits less that of false alarms.
    ratios = mptgen.compare("d.csv", "same.yaml", "fair.yaml").models.g2
    assert {f"{g2:.4f}" for g2 in ratios} <= set(page.texts)
    assert "Likelihood-ratio tests" in page.texts and "None are planned" in page.text


def test_shared_parameters_count_towards_identifiability(tmp_path, write):
    rows = "1,low,70,30,10,90\n1,high,90,10,40,60\n"
    data = write("d.csv", f"id,bias,hit,miss,false_alarm,correct_rejection\n{rows}")
    options = {"model": "two_high_threshold", "task": "bias", "per": "Do,Dn="}
    mptgen.report(data, out=tmp_path / "r.html", **options)
    text = Page(tmp_path / "r.html").text
    assert "One value per participant: Do, Dn." in text and "identify every parameter" in text


def test_labels_stay_text_and_the_page_is_the_same_each_time(own_study, tmp_path):
    path = tmp_path / "r.html"
    mptgen.report(own_study, out=path)
    page, first = Page(path), path.read_bytes()
    page.assert_self_contained()
    assert not {"b", "i"} & set(page.tags) and page.tags.count("img") == 3
    assert {*AWKWARD, "Our <b>lab</b>", "<img src=x onerror=alert(3)>"} <= set(page.texts)
    assert "Licence" not in page.texts
    mptgen.report(own_study, out=path)
    assert path.read_bytes() == first


def test_simulated_data_are_labelled_and_get_no_credit_or_published_values(tmp_path):
    mptgen.simulate("exp7", participants=8, out=tmp_path / "7.csv")
    mptgen.simulate("exp8", participants=8, out=tmp_path / "8.csv")
    data = [tmp_path / "7.csv", f"exp8={tmp_path / '8.csv'}"]
    assert mptgen.report("exp7", out=tmp_path / "r.html", data=data).simulated
    page = Page(tmp_path / "r.html")
    assert page.texts[0].startswith("SIMULATED") and "Design from" in page.texts
    assert all("SIMULATED" in plot for plot in page.plots())
    assert "(rmse)" not in page.texts and "Published" not in page.text
    assert "against exp8" in page.text and "Not run" not in page.text


def test_a_foreign_file_is_refused_before_any_work(write):
    path = write("r.html", "mine")
    with pytest.raises(InputError, match="did not write it"):
        mptgen.report("no such study", out=path)
    assert path.read_text() == "mine"


def test_an_interrupted_report_keeps_the_earlier_one(own_study, tmp_path, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    path = tmp_path / "out" / "r.html"
    files.write_text(path, "earlier")
    monkeypatch.setattr(report_module, "render_page", interrupted)
    with pytest.raises(KeyboardInterrupt):
        mptgen.report(own_study, out=path)
    assert path.read_text() == "earlier"
    assert {each.name for each in path.parent.iterdir()} == {"r.html", files.LEDGER}


@pytest.mark.parametrize(
    ("study", "name", "message"),
    [("exp5", "r.pdf", "one HTML file"), ("exp1", "r.html", "has no data here")],
)
def test_bad_input_is_a_message(cli, tmp_path, study, name, message):
    run = cli("report", study, "--out", tmp_path / name)
    assert run.status == 2 and message in run.err
    assert not list(tmp_path.iterdir())
