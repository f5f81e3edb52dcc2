"""What the commands say about a study's data, beside their numbers."""

import shutil

import pytest

from mptgen import shipped


@pytest.mark.parametrize("command", ["bench", "analyze", "transfer"])
def test_shipped_data_go_by_their_name(cli, command):
    out = cli(command, "exp5").out
    assert "\nexp5.csv: ratings; 40 participants" in out
    assert str(shipped.DATA) not in out


def test_a_users_data_go_by_the_path_given(cli, tmp_path):
    copy = shutil.copy(shipped.DATA / "exp5.csv", tmp_path)
    assert f"\n{copy}: ratings" in cli("analyze", "exp5", "--data", copy).out


def test_bench_has_a_line_per_source_of_absent_data(cli):
    first, second = (line for line in cli("bench").out.splitlines() if "no data here" in line)
    assert first.startswith("exp1, exp2, exp3, exp4 have") and "osf.io/zcdfq" in first
    assert second.startswith("exp7, exp8 have") and "--data STUDY=FILE" in second


def test_bench_says_which_models_lack_a_measure(cli):
    results = cli("bench", "exp5", "--json").json["results"]
    (note,) = (line for line in cli("bench", "exp5").out.splitlines() if "is undefined" in line)
    lacking = {row["model"] for row in results if row["rmse_adj"] is None}
    assert set(note.partition(": ")[0].split(", ")) == lacking


def test_age_is_not_taken_for_a_forgotten_category(cli):
    run = cli("analyze", "source_monitoring")
    assert run.status == 0 and "Not fitted" not in run.out
