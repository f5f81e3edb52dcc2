"""Results say what was fitted and how the data were read, and keep to their own folder."""

import pandas as pd
import pytest

import mptgen

MODEL = "two_high_threshold"
CHANGES = ("--per", "Do=", "--restrict", "Dn=Do")
SAID = f"Restricted in {MODEL}: Dn=Do.\nShared in {MODEL}: Do per participant."
VALUES = ("--values", "Do=.5,g=.4")


@pytest.fixture(autouse=True)
def inputs(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [
        f"{who},{bias},{hit + who},{100 - hit},{fa},{100 - fa}\n"
        for who in (1, 2, 3)
        for bias, hit, fa in (("lo", 70, 10), ("hi", 90, 40))
    ]
    write("d.csv", "id,bias,hit,miss,false_alarm,correct_rejection\n" + "".join(rows))
    write("s.yaml", "data: d.csv\nfactors: {within: {bias: [lo, hi]}}")
    write("easy.model", "Do + (1-Do)*g\n(1-Do)*(1-g)\n\n(1-Dn)*g\nDn + (1-Dn)*(1-g)\n")


@pytest.mark.parametrize(
    "command",
    [
        ("fit", MODEL, "d.csv", "--task", "bias", *CHANGES),
        ("compare", "s.yaml", MODEL, "--equal", "g", "--per", "Do=", "--assume", "Dn=Do"),
        ("analyze", "s.yaml", "--model", MODEL, "--compare", "bias", *CHANGES),
        ("transfer", "s.yaml", "--model", MODEL, *CHANGES),
        (
            "plot",
            "d.csv",
            "--model",
            MODEL,
            "--task",
            "bias",
            "--kind",
            "fit",
            "--out",
            "p",
            *CHANGES,
        ),
        ("report", "d.csv", "--model", MODEL, "--task", "bias", *CHANGES),
        ("simulate", MODEL, *CHANGES),
        ("recover", MODEL, "--participants", "5", *CHANGES),
        ("power", MODEL, "--null", "g=.5", *VALUES, *CHANGES),
    ],
    ids=lambda command: command[0],
)
def test_every_command_gives_its_changes(cli, command):
    assert SAID in cli(*command).out
    row = cli(*command, "--json").json["run"][0]
    assert (row["command"], row["restrict"], row["per"]) == (command[0], "Dn=Do", "Do=")


def test_saved_results_give_the_changes_and_the_seed(cli, write, tmp_path):
    write("r.txt", "# why\nDn = Do  # as usual\ng < 0.9\n")
    run = cli(
        "fit", MODEL, "s.yaml", "--restrict", "r.txt", "--per", "g=bias", "--seed", 3, "--out", "o"
    )
    assert "Seed: 3." in run.out
    saved = pd.read_csv("o/run.csv").loc[0, ["restrict", "per", "seed"]]
    assert saved.tolist() == ["Dn = Do; g < 0.9", "g=bias", 3]
    options = {"model": MODEL, "task": "bias", "restrict": "Dn=Do", "per": "Do="}
    for figure in mptgen.plot("d.csv", **options).figures().values():
        assert "Dn=Do" in figure.get_suptitle()
    mptgen.report("d.csv", out="r.html", **options)
    assert SAID.partition("\n")[0] in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "command",
    [
        ("compare", "d.csv", MODEL, "easy.model", "--bootstrap", "0"),
        ("report", "d.csv", "--model", MODEL, "--model", "easy.model"),
        ("plot", "d.csv", "--model", MODEL, "--model", "easy.model", "--kind", "fit", "--out", "p"),
    ],
    ids=lambda command: command[0],
)
def test_the_pairing_of_a_later_model_is_printed(cli, command):
    run = cli(*command, "--task", "bias")
    assert "The model easy has no category names, so columns pair by position: hit =" in run.out


@pytest.mark.parametrize(
    "command",
    [
        ("compare", "s.yaml", MODEL, "--restrict", "Dn=Do", "--bootstrap", "0"),
        ("recover", MODEL, "--participants", "5"),
        ("list", "--table-format", "md"),
    ],
    ids=lambda command: command[0],
)
def test_a_folder_holds_the_results_of_one_command(cli, tmp_path, command):
    def contents():
        return {path: path.read_bytes() for path in (tmp_path / "o").iterdir()}

    assert cli("fit", MODEL, "s.yaml", *CHANGES, "--out", "o").status == 0
    before, run = contents(), cli(*command, "--out", "o")
    assert (run.status, contents()) == (2, before)
    assert "results of `mptgen fit`" in run.err
    for path in (tmp_path / "o").glob("*.csv"):
        path.unlink()
    assert cli(*command, "--out", "o").status == 0


def test_tables_do_not_replace_simulated_data(cli):
    cli("simulate", "mmt", "--participants", 2, "--out", "o/participants.csv")
    assert "another command" in cli("fit", "mmt", "o/participants.csv", "--out", "o").err
