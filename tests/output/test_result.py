import json

import numpy as np
import pytest

from mptgen import files
from mptgen.errors import InputError
from mptgen.labels import Labels
from mptgen.output import formats
from mptgen.output.result import Result
from mptgen.output.table import Table

TABLE = Table({"id": Labels.of(["007", "7"]), "x": np.array([0.5, np.nan])}, "Title")


def result(**fields):
    return Result(fields, lambda: ["<b>", TABLE])


def test_fields_are_lazy_and_tables_come_as_frames():
    calls = []
    found = result(late=lambda: calls.append(1) or TABLE, nested={"table": TABLE})
    assert "late" in found and not calls
    assert found.late["id"].tolist() == found["late"]["id"].tolist() == ["007", "7"]
    assert calls == [1]
    assert found.nested["table"].shape == (2, 2)
    assert not hasattr(found, "absent")


def test_json_is_strict():
    found = result(t=TABLE, n=np.int64(3), deep={"a": (np.inf, np.True_)}, none=Table({}))
    assert json.loads(found.to_json(), parse_constant=pytest.fail) == {
        "t": [{"id": "007", "x": 0.5}, {"id": "7", "x": None}],
        "n": 3,
        "deep": {"a": [None, True]},
        "none": [],
    }


def test_a_long_table_is_whole_in_files_and_cut_short_on_screen(tmp_path):
    long = Table({"n": np.arange(25_001)})
    found = Result({"t": long}, lambda: [long])
    assert [row["n"] for row in json.loads(found.to_json())["t"]] == list(range(25_001))
    assert found.save(tmp_path)[0].read_text().split()[1:] == list(map(str, range(25_001)))
    assert "The first 200 of 25,001 rows" in repr(found)
    assert len(found.blocks(1_000)[0]) == 1_000


def test_a_notebook_gets_escaped_text_and_tables():
    page = result()._repr_html_()
    assert "&lt;b&gt;" in page and "<caption>Title</caption>" in page


@pytest.mark.parametrize("suffix", ["csv", "md", "tex"])
def test_save_writes_each_table(tmp_path, suffix):
    paths = result(a=TABLE, pooled={"b": TABLE}, n=1, none=Table({})).save(tmp_path, suffix)
    stems = ["a", "pooled_b"] + ["overview"] * (suffix != "csv")
    assert [path.name for path in paths] == [f"{stem}.{suffix}" for stem in stems]
    assert all("007" in path.read_text() for path in paths)


@pytest.mark.parametrize("simulated", [False, True])
def test_tables_for_a_paper_say_if_the_data_are_simulated(tmp_path, simulated):
    paths = result(a=TABLE, simulated=simulated).save(tmp_path, "tex")
    assert ["SIMULATED" in path.read_text() for path in paths] == [simulated] * 2


def test_save_writes_nothing_if_one_file_is_foreign(tmp_path, write):
    write("b.csv", "mine")
    with pytest.raises(InputError, match=r"b\.csv"):
        result(a=TABLE, b=TABLE).save(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_save_removes_only_its_own_outdated_tables(tmp_path):
    own, edited = result(failures=TABLE, notes=TABLE).save(tmp_path)
    edited.write_text("mine")
    result(failures=Table({}), notes=Table({})).save(tmp_path)
    assert not own.exists()
    assert edited.read_text() == "mine"


def test_an_interrupted_save_keeps_the_earlier_table(tmp_path, monkeypatch):
    (path,) = result(a=TABLE).save(tmp_path)
    before = path.read_text()

    def interrupted(table, file):
        file.write("half")
        raise KeyboardInterrupt

    monkeypatch.setattr(formats, "write_csv", interrupted)
    with pytest.raises(KeyboardInterrupt):
        result(a=TABLE).save(tmp_path)
    assert path.read_text() == before
    assert {each.name for each in tmp_path.iterdir()} == {"a.csv", files.LEDGER}


@pytest.mark.parametrize(("folder", "table_format"), [("a", "xlsx"), ("x" * 300, "csv")])
def test_a_bad_format_or_folder_is_a_message(tmp_path, folder, table_format):
    with pytest.raises(InputError):
        result(a=TABLE).save(tmp_path / folder, table_format)


def test_every_table_of_an_overview_has_a_caption(tmp_path):
    found = Result({}, lambda: ["Models compared\nSeed: 1.", Table(TABLE.columns), TABLE])
    (overview,) = found.save(tmp_path, "tex")
    captions = [line for line in overview.read_text().splitlines() if "caption" in line]
    assert captions == [r"\caption{Models compared}", r"\caption{Title}"]
