"""Analyses' findings as tables, for programs and for people."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mptgen.datasets.analyses import Analysis, Comparison, Correlation, StudyComparison
from mptgen.output.table import Table, simulated_mark
from mptgen.stats.analysis import Findings
from mptgen.stats.analysis_rows import Row

_COLUMNS = (
    *("test", "parameter", "where", "factor", "levels", "answer", "n", "n_a", "n_b", "mean_a"),
    *("mean_b", "difference", "lower", "upper", "effect", "statistic", "p", "p_holm"),
    *("undetermined", "left_out", "infinite"),
)
_METHODS = {
    "wilcoxon": "Wilcoxon signed-rank, within participants",
    "mann-whitney": "Mann-Whitney, between participants",
    "kendall": "Kendall's tau over participants",
}
LEGEND = (
    "Each participant counts once, with their mean over the tasks in a cell. lower and upper bound "
    "a 95% bootstrap interval. effect is the rank-biserial r. p is two-sided."
)


@dataclass(frozen=True, eq=False)
class Done:
    """An analysis with what came of it."""

    number: int
    analysis: Analysis
    findings: Findings
    simulated: bool

    @property
    def model(self) -> str:
        return Path(self.analysis.model).stem


def tests_table(done: Sequence[Done]) -> Table:
    rows = [
        {"analysis": each.number, "model": each.model}
        | {name: row.get(name) for name in _COLUMNS}
        | {"simulated": each.simulated}
        for each in done
        for row in each.findings.tests
    ]
    return Table.from_rows(rows, "Tests" + _label(done), [LEGEND])


def means_table(done: Sequence[Done]) -> Table:
    """A cell that several analyses use stands once."""
    rows: dict[object, Row] = {}
    for each in done:
        for row in each.findings.means:
            key = each.model, row["parameter"], frozenset(row["where"].items())
            rows.setdefault(key, {"model": each.model, **row, "simulated": each.simulated})
    return Table.from_rows(list(rows.values()), "Means over participants" + _label(done))


def untested_rows(done: Sequence[Done]) -> list[Row]:
    return [
        {"analysis": each.number, "model": each.model, "parameters": names, "reason": reason}
        for each in done
        for reason, names in each.findings.untested.items()
    ]


def shown_tests(done: Done) -> Table | str:
    """Each factor has a column, and columns that say nothing here are dropped."""
    tests, analysis = done.findings.tests, done.analysis
    title = f"{done.number}. {done.model}: {_subject(analysis)}{_label([done])}"
    notes = untested_notes(done)
    if not tests:
        return "\n".join([title, *notes])
    counted = [name for name in ("undetermined", "left_out") if any(row[name] for row in tests)]
    rows = [
        {"parameter": row["parameter"]}
        | _shown_numbers(row)
        | {name: row[name] for name in counted}
        for row in tests
    ]
    family = sum(math.isfinite(row["p"]) for row in tests)
    over = f"{family} test{'s' * (family != 1)}"
    head = [f"{_METHODS[tests[0]['test']]}. p_holm adjusts over the {over} of this table."]
    if counted:
        head.append("undetermined counts the estimates left out, and left_out the participants.")
    if any(row.get("infinite") for row in tests):
        head.append("Where an estimate is infinite, it is ranked but there is no mean difference.")
    if analysis.source and not done.simulated:
        head.append(f"Published: {analysis.source}.")
    return _with_factors(tests, rows, title, [*head, *notes])


def shown_means(means: Table) -> Table:
    """A row per cell and a column per quantity."""
    cells: dict[object, Row] = {}
    for row in means.rows():
        key = row["model"], frozenset(row["where"].items())
        cell = cells.setdefault(key, {"where": row["where"], "model": row["model"], "means": {}})
        cell["means"][row["parameter"]] = row["mean"]
    rows = [{"model": cell["model"]} | cell["means"] for cell in cells.values()]
    infinite = any(row["n"] and row["mean"] is None for row in means.rows())
    notes = ["Infinite estimates leave no mean; --out and --json give medians."] * infinite
    if any("model" in cell["means"] for cell in cells.values()):
        return means.select("model", "parameter", "where", "mean")
    return _with_factors(list(cells.values()), rows, means.title, notes)


def untested_notes(done: Done) -> list[str]:
    return [
        f"Not tested ({', '.join(names)}): {reason}." if names else f"Not run: {reason}"
        for reason, names in done.findings.untested.items()
    ]


def _with_factors(
    cells: Sequence[Row], rows: Sequence[Row], title: str, notes: Sequence[str]
) -> Table:
    own = Table.from_rows(rows).columns
    factors = {
        f"{name} " if name in own else name: [cell["where"].get(name, "") for cell in cells]
        for name in dict.fromkeys(name for cell in cells for name in cell["where"])
    }
    return Table({**factors, **own}, title, tuple(notes))


def _shown_numbers(row: Row) -> Row:
    if row["test"] == "kendall":
        front = {"n": row["n"], "tau": row["effect"], "lower": row["lower"], "upper": row["upper"]}
    else:
        front = {"levels": " - ".join(row["levels"])}
        front["n"] = row["n"] if row["test"] == "wilcoxon" else f"{row['n_a']}+{row['n_b']}"
        front |= {name: row[name] for name in ("difference", "lower", "upper", "effect")}
    return front | {"p": row["p"], "p_holm": row["p_holm"]}


def _subject(analysis: Analysis) -> str:
    if isinstance(analysis, Comparison):
        return f"the effect of {analysis.factor}"
    if isinstance(analysis, Correlation):
        return f"correlation with {analysis.answer}"
    assert isinstance(analysis, StudyComparison)
    return f"this study against {Path(analysis.other).stem}"


def _label(done: Sequence[Done]) -> str:
    return simulated_mark(any(each.simulated for each in done))
