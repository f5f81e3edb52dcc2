import re
import subprocess
import sys
import zipfile
from math import nan

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from mptgen import shipped
from mptgen.datasets.reader import read_data
from mptgen.datasets.roles import Roles
from mptgen.errors import InputError

CLEAN = "id,MP,MT\n007,0.85,\n7,0.5,1\n"


def assert_clean(data):
    assert data.participant.tolist() == ["007", "7"]
    assert_allclose(data.values, [[0.85, nan], [0.5, 1]])
    assert data.missing == 1


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
        "Study 1, June\n\n" + CLEAN.replace("\n7", "\n,,\n \n7") + "\n\n",
        "Study 1,,\n" + CLEAN,
        " ID , mp,Mt ,\n007 , 0.85,,\n 7,0.5 ,1,\n",
        "id,MP,MT\n007,85%,n/a\n7,50 %,100%\n",
        "id,MP,MT\n007,0.85\n7,5e-1,1",
        'id,MP,MT,note\n007,0.85,,"late,\nand, well, tired, too"\n7,0.5,1,\n',
        '"","id","MP","MT"\n"1","007",0.85,NA\n"2","7",0.5,1\n',
        '"id" "MP" "MT"\n"1" "007" 0.85 NA\n"2" "7" 0.5 1\n',
    ],
)
def test_files_as_people_save_them(read, models, text):
    assert_clean(read(text, models.tree))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no data"),
        (b"id,MP\n", "no rows of data"),
        (b"id,MP\n1,0,5\n2,0,7\n", "csv:2: this row has 3 cells"),
        (b'id,MP,note\n1,1,"a\n2,0,b\n', "csv:2: a quotation mark"),
        (b'id,MP,note\n1,1,"a\n2,0,b\n3,1,"c"\n', "csv:2: a quotation mark.*line 4"),
        (b'id,note,MP\n1,",1\n2,",0\n', "csv:2: a quotation mark.*line 3"),
        (b'id, MP, note\n1, 1, "a\n2, 0, b"\n', "csv:2: a quotation mark.*line 3"),
        (b'id,MP,MT,note\n1,1,1,"a\n2,0,0\n3,0,0,5"\n', "csv:2: a quotation mark.*line 4"),
        (b'id,MP,note\n1,1,"a\nb"\n2,9,c\n', "csv:4, column 'MP'"),
        (b"id,MP,MT\n1,1,1\nExported in June\n", "csv:3.*stands alone"),
        ("id,MP\nJürgen,1\n".encode("latin-1"), "not UTF-8"),
        (CLEAN.encode("utf-16-le"), "not UTF-8"),
        pytest.param(b"a," * 20_001 + b"\n1", "limit of 20,000 columns", id="columns"),
        pytest.param(b"a" * 2_000_000, "lines of under 1,000,000", id="line"),
    ],
)
def test_bad_files(tmp_path, models, content, message):
    (tmp_path / "d.csv").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_data(tmp_path / "d.csv", models.tree, Roles())


@pytest.mark.parametrize(
    ("name", "message"),
    [("absent.csv", "cannot be read"), ("a.sav", "CSV or XLSX"), ("text.xlsx", "not a readable")],
)
def test_unreadable_sources(tmp_path, write, models, name, message):
    write("text.xlsx", CLEAN)
    with pytest.raises(InputError, match=message):
        read_data(tmp_path / name, models.tree, Roles())


def test_many_chunks_of_distinct_numbers(read, models):
    values = np.random.default_rng(0).random(60_000)
    text = "id,MP\n" + "".join(f"{row},{value}\n" for row, value in enumerate(values))
    assert np.array_equal(read(text, models.tree).values[:, 0], values)
    with pytest.raises(InputError, match="csv:60002, column 'MP'"):
        read(text + "last,2\n", models.tree)


def test_a_workbook_is_read_as_it_is_shown(tmp_path, models):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    page = book.create_sheet("Answers")
    for row in [["Title"], [], ["id", "MP", "MT"], [7, 0.85], [7, 50, 100.0]]:
        page.append(row)
    page["A4"].number_format, page["B4"].number_format = "000", "0%"
    book.save(path := tmp_path / "d.xlsx")
    assert_clean(read_data(path, models.tree, Roles.of(scale=100)))
    book.copy_worksheet(page)
    book.save(path)
    with pytest.raises(InputError, match="--sheet"):
        read_data(path, models.tree, Roles.of(scale=100))
    assert_clean(read_data(path, models.tree, Roles.of(scale=100, sheet="answers")))


def test_data_frames(models):
    frame = pd.DataFrame({"id": ["007", "7"], "MP": [0.85, 0.5], "MT": [None, 1]})
    for variant in (frame, frame.set_index("id"), frame.convert_dtypes(), frame.astype("category")):
        assert_clean(read_data(variant, models.tree, Roles()))
    numbered = frame.assign(id=[1.0, 2.0], when=pd.Timestamp("2020-01-01"), odd=[[1], [2]])
    assert read_data(numbered, models.tree, Roles()).participant.levels == ("1", "2")


def test_reading_a_csv_imports_nothing_heavy():
    script = (
        "import sys; from mptgen.datasets.reader import *; from mptgen.datasets.roles import Roles;"
        "load_sheet(sys.argv[1], Roles());"
        "assert not {'pandas', 'pydantic', 'openpyxl', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, shipped.DATA / "exp5.csv"], check=True)


SEEDS = [
    "id,inference,response\n1,MP,1\n1,MT,0\n2,MP,1\n",
    "id,MP,AC,DA,MT\n1,1,0,0,1\n2,0,0,0,1\n",
    "id,tree,category,count\n1,old,hit,2\n1,new,fa,3\n",
    "id,hit,miss,fa,cr\n1,1,2,3,4\n",
    "t\nhit 1\nmiss 2\nfa 3\ncr 4\n===\n",
]
PIECES = [*',;\t \n\r"=%.-01\0²', "", "NA", "id", "MP", "tree", "yes", "1e999", "1e308", "'="]
EDITS = st.lists(st.tuples(st.integers(0, 50), st.integers(0, 6), st.sampled_from(PIECES)))


@settings(max_examples=200)
@given(seed=st.sampled_from(SEEDS), edits=EDITS)
def test_damaged_files_give_valid_data_or_a_message(tmp_path_factory, models, seed, edits):
    path = tmp_path_factory.getbasetemp() / ("fuzz.mdt" if "===" in seed else "fuzz.csv")
    for start, length, piece in edits[:4]:
        seed = seed[:start] + piece + seed[start + length :]
    path.write_bytes(seed.encode())
    for model in (models.tree, models.memory, models.shared, models.unnamed, models.patterns):
        try:
            data = read_data(path, model, Roles())
        except InputError as error:
            assert path.name in str(error)
        else:
            assert data.values.shape == (len(data.participant), len(data.outputs))
            assert not (data.values < 0).any()
            assert not (data.values > (1 if model.kind == "ratings" else 1e12)).any()


def test_a_workbook_with_an_unknown_compression(tmp_path, models):
    openpyxl.Workbook().save(path := tmp_path / "d.xlsx")
    path.write_bytes(re.sub(rb"(?s)(PK\x01\x02.{6})\x08", rb"\1c", path.read_bytes()))
    with pytest.raises(InputError, match="not a readable XLSX"):
        read_data(path, models.tree, Roles())


@pytest.mark.parametrize(
    ("cell", "calculated", "value"),
    [
        ("><f>A2/2</f><v/>", True, None),
        (' t="str"><f>A2/2</f>', True, None),
        ("><f>A2/2</f><v>0</v>", False, None),
        ("><f>A2-1</f><v>0</v>", True, 0),
        ("><f>A2/2</f><v>0.5</v>", False, 0.5),
        (' t="str"><f>""</f><v></v>', True, nan),
    ],
)
def test_a_formula_needs_its_saved_value(tmp_path, models, cell, calculated, value):
    book = openpyxl.Workbook()
    for row in [["id", "MP", "MT"], [1, 1, "=A2"]]:
        book.active.append(row)
    book.calculation.fullCalcOnLoad = not calculated
    book.save(plain := tmp_path / "plain.xlsx")
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(path := tmp_path / "d.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb'(?<=<c r="C2").*?(?=</c>)', cell.encode(), old.read(name)))
    if value is None:
        with pytest.raises(InputError, match=r"(?s)xlsx:2: the formula in cell C2.*save it"):
            read_data(path, models.tree, Roles())
    else:
        assert_allclose(read_data(path, models.tree, Roles()).values, [[1, value]])


def test_a_summary_in_a_frames_index(models):
    frame = pd.DataFrame({"MP": [0.2, 0.4]})
    frame.loc["mean"] = frame.mean()
    with pytest.raises(InputError, match="'mean' looks like a summary"):
        read_data(frame, models.tree, Roles())
