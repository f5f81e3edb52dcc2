import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import mptgen
from mptgen import shipped

EXP5 = shipped.DATA / "exp5.csv"
OPTIONS = "--task", "content", "--scale", "100"


def test_json_has_the_documented_shape(cli):
    fit = cli("fit", "eps_mmt", EXP5, *OPTIONS, "--json").json
    assert {"id", "sse", "rmse", "rmse_adj", "r2"} <= set(fit["participants"][0])
    assert list(fit["estimates"][0]) == ["id", "content", "parameter", "value", "status"]
    assert (len(fit["participants"]), len(fit["estimates"])) == (40, 640)
    assert fit["participants"][0]["id"] == "8"
    assert {row["status"] for row in fit["estimates"]} == {"ok", "boundary", "undetermined"}


def test_measures_follow_from_the_predictions():
    fit = mptgen.fit("mmt_deductive", pd.read_csv(EXP5), task="content", scale=100)
    for row in fit.participants.itertuples():
        own = fit.predictions.query("id == @row.id")
        assert row.sse == pytest.approx(np.sum((own.observed - own.predicted) ** 2), abs=4e-9)
        r2 = 1 - row.sse / np.sum((own.observed - own.observed.mean()) ** 2)
        expected = [np.sqrt(row.sse / 16), np.sqrt(row.sse / (16 - 12)), r2]
        assert [row.rmse, row.rmse_adj, row.r2] == pytest.approx(expected, abs=1e-12)


def test_what_is_undefined_is_null_and_counted(cli, write):
    data = write(
        "d.csv",
        """
        id,MP,AC,DA,MT
        flat,1,1,1,1
        fine,0.9,0.6,0.3,0.5
        short,0.9,0.6,,
        silent,,,,
        """,
    )
    fit = cli("fit", "mmt_deductive", data, "--json").json
    undefined = [
        [name for name, value in row.items() if value is None] for row in fit["participants"]
    ]
    assert undefined == [["r2"], [], ["rmse_adj"], ["sse", "rmse", "rmse_adj", "r2"]]
    assert (fit["summary"]["n_r2"], fit["summary"]["missing"]) == (2, 6)
    assert {row["status"] for row in fit["estimates"] if row["id"] == "silent"} == {"failed"}
    text = cli("fit", "mmt_deductive", data).out
    assert "r2 is undefined for 1 of 3" in text
    assert "Participant silent is not fitted (no answers)" in text


def test_an_unidentified_parameter_gets_no_mean():
    means = mptgen.fit("mmt", EXP5, task="content", scale=100).parameters.set_index("parameter")
    assert means["mean"].notna().to_dict() == {"r": False, "f": True, "a": False, "e": False}


def test_from_new_to_tidy_files(cli, tmp_path):
    spec, out = tmp_path / "mine.yaml", tmp_path / "out"
    assert cli("new", spec).status == 0
    for _ in range(2):
        fit = cli("fit", spec, EXP5, *OPTIONS, "--out", out, "--json").json
    saved = pd.read_csv(out / "estimates.csv", dtype={"id": str}, converters={"value": float})
    assert saved.to_dict("records") == fit["estimates"]


def test_a_restriction_is_the_restricted_model():
    restricted = mptgen.fit("mmt", EXP5, task="content", scale=100, restrict="e = 0")
    shipped_one = mptgen.fit("mmt_deductive", EXP5, task="content", scale=100)
    pd.testing.assert_frame_equal(restricted.estimates, shipped_one.estimates)


def test_a_task_column_named_like_one_of_ours_is_kept():
    data = pd.DataFrame({"id": "1", "value": ["low", "high"], "MP": [0.2, 0.7]})
    estimates = mptgen.fit("mmt_deductive", data, task="value").estimates.query("parameter == 'r'")
    assert estimates.set_index("task_value")["value"].to_dict() == pytest.approx(
        {"low": 0.2, "high": 0.7}
    )


@pytest.mark.parametrize(
    ("arguments", "absent"),
    [
        (["--help"], ["sympy", "pandas", "scipy", "numpy"]),
        (["list"], ["sympy", "pandas", "scipy"]),
        (["fit", "mmt", str(EXP5), *OPTIONS], ["sympy", "pandas", "scipy"]),
    ],
)
def test_commands_load_only_what_they_need(arguments, absent):
    script = f"""
import json, sys
from mptgen.cli.main import run
assert run({arguments!r}) == 0
print(json.dumps(list(sys.modules)))"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert not set(absent) & set(json.loads(done.stdout.splitlines()[-1]))
