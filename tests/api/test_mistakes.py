"""What people do by mistake, and what must not then pass for a result."""

import pandas as pd
import pytest

import mptgen
from mptgen import shipped

EXP5 = shipped.DATA / "exp5.csv"
HEADER = "hit,miss,false_alarm,correct_rejection"
FILES = {
    "mmt.yaml": "extends: mmt_deductive",
    "likert.csv": "id,MP,AC\n1,7,2\n2,1,4",
    "shares.csv": f"{HEADER}\n0.7,0.3,0.2,0.8",
    "lost.csv": f"id,bias,{HEADER}\n1,low,7,3,2,8\n1,#DIV/0!,7,3,2,8",
}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("bench exp5 --model mmt.yaml", "the same name, mmt"),
        ("bench mmt.yaml", "a model, not a study"),
        ("analyze likert.csv", "needs a study"),
        ("compare mmt likert.csv", "a model, not data"),
        ("fit mmt likert.csv --scale 7", "--scale 1:7 or 0:7"),
        ("fit two_high_threshold shares.csv", "look like proportions"),
        ("fit two_high_threshold lost.csv --task bias", "lost.csv:3, column 'bias'"),
        ("fit mmt exp55", "Did you mean 'exp5'"),
        ("fit mmt exp5 --scale 10", "a study says how"),
        ("fit mmt exp5 --out results.csv", "Name a folder"),
    ],
)
def test_refusals(cli, write, tmp_path, monkeypatch, command, message):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        write(name, text)
    refused = cli(*command.split())
    assert refused.status == 2
    assert message in refused.err


def test_a_study_or_a_data_frame_stands_for_the_file():
    frame = pd.read_csv(EXP5)
    expected = mptgen.fit("mmt_deductive", EXP5, task="content", scale=100).summary
    assert mptgen.fit("mmt_deductive", "exp5").summary == expected
    assert mptgen.fit("mmt_deductive", frame, study="exp5").summary == expected
    results = mptgen.bench(["exp5"], data=frame).results.set_index("model")
    assert results.loc["mmt_deductive", "rmse"] == expected["rmse"]
    for swapped in (lambda: mptgen.fit(frame, EXP5), lambda: mptgen.analyze(frame)):
        with pytest.raises(mptgen.InputError, match="DataFrame is no"):
            swapped()


def test_a_reused_folder_holds_one_fit(tmp_path):
    mptgen.fit("source_monitoring_equal", "source_monitoring").save(tmp_path)
    assert (tmp_path / "pooled_fit.csv").exists()
    written = mptgen.fit("mmt_deductive", "exp5").save(tmp_path)
    assert set(tmp_path.glob("*.csv")) == set(written)
    assert pd.read_csv(tmp_path / "run.csv")["model"].tolist() == ["mmt_deductive"]
