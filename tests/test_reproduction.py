"""The numbers that docs/reproduction.md calls ours are what the commands give."""

from functools import cache
from pathlib import Path

import pandas as pd
import pytest

import mptgen
from mptgen import shipped

PAGE = (Path(__file__).parents[1] / "docs" / "reproduction.md").read_text("utf-8")


@cache
def analysis(study):
    return mptgen.analyze(study)


def rows(heading, count):
    """The cells of the table whose heading starts like this."""
    lines = PAGE[PAGE.index(f"\n{heading}") :].strip().split("\n\n")[0].split("\n")[2:]
    assert len(lines) == count
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]


def number(cell):
    return float(cell.replace("−", "-").replace("–", "nan"))


def printed(cell):
    """Equal to any number that rounds to the cell, give or take the solver's tolerance."""
    places = len(cell.partition(".")[2])
    return pytest.approx(number(cell), abs=0.5 * 10**-places + 1e-5, nan_ok=True)


def test_fits():
    results = mptgen.bench("exp5", "exp6").results.set_index(["study", "model"])
    columns = [side + m for m in ("rmse", "rmse_adj", "r2") for side in ("", "published_")]
    for study, model, *cells in rows("| study | model | RMSE", 16):
        assert results.loc[(study, model), columns].tolist() == list(map(printed, cells))
    assert (results.rmse.round(3) <= results.published_rmse).all()


def test_means():
    means = analysis("exp6").means
    for kind, p2, _, p3, _, _ in rows("| type | p2", 3):
        cell = means[means["where"] == {"instruction": "inductive", "type": kind}]
        found = cell.set_index("parameter")["mean"]
        assert (found.p2, found.p3) == (printed(p2), printed(p3))


def test_differences():
    within, between = rows("| study | instruction", 8), rows("| study | type", 5)
    for study, level, parameter, levels, difference, _, p, _ in within + between:
        (test,) = (
            row
            for row in analysis(study).tests.itertuples()
            if (row.parameter, *row.where.values(), " − ".join(row.levels))
            == (parameter, level, levels)
        )
        assert test.difference == printed(difference)
        assert test.p < 0.001 if p == "<0.001" else test.p == printed(p)
    for study, *_, ours, published, _, _ in within:
        assert abs(number(ours) - number(published)) <= (0 if study == "exp5" else 0.003)


@pytest.mark.parametrize(("study", "undetermined", "misfits"), [("exp5", 4, 4), ("exp6", 17, 3)])
def test_what_explains_the_deductive_means(study, undetermined, misfits):
    means = analysis(study).means.query("parameter == 'p3'")
    deductive = means[[cell["instruction"] == "deductive" for cell in means["where"]]]
    assert deductive.undetermined.sum() == undetermined
    data = pd.read_csv(shipped.DATA / f"{study}.csv").query("instruction == 'deductive'")
    answers = data.pivot(index=["id", "content"], columns="inference", values="response")
    assert len(answers.query("MP == 99 and AC == 0 and DA == 100 and MT == 0")) == misfits


@pytest.mark.parametrize("study", ["exp5", "exp6"])
def test_transfer(study):
    own = [row[1:] for row in rows("| study | model | tasks differ", 16) if row[0] == study]
    results = mptgen.transfer(study, model=[row[0] for row in own]).results
    errors = results.set_index(["model", "change"])[["rmse", "rmse_others", "rmse_own"]]
    for model, change, *cells in own:
        assert errors.loc[(model, change)].tolist() == list(map(printed, cells))
