"""Runs one analysis: finds its cells in the data and tests each quantity in each of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from mptgen.datasets.analyses import Analysis, Comparison, Correlation, StudyComparison
from mptgen.datasets.dataset import Dataset
from mptgen.datasets.names import Names
from mptgen.errors import refusal, suggest
from mptgen.fitting.fit import Fit
from mptgen.labels import Integers, group_rows
from mptgen.progress import track
from mptgen.stats.analysis_rows import Row, correlation_row, independent_row, mean_row, paired_row
from mptgen.stats.quantity import Quantity, Sample
from mptgen.stats.rank_tests import holm

MOST_TESTS = 20_000

Cell = Mapping[str, str]


@dataclass
class Findings:
    tests: list[Row] = field(default_factory=list)
    means: list[Row] = field(default_factory=list)
    untested: dict[str, list[str]] = field(default_factory=dict)
    """For each reason to skip some tests, the quantities that it applies to."""

    def skip(self, name: str, reason: str) -> None:
        if name not in self.untested.setdefault(reason, []):
            self.untested[reason].append(name)


def run_analysis(
    analysis: Analysis, names: Sequence[str], fit: Fit, other: Fit | None, seed: int
) -> Findings:
    """`other` is the second study's fit, if there is one. All the tests are one family for Holm."""
    findings, data = Findings(), fit.data
    cells = sum(1 for _ in _cells(data, analysis.by, analysis.where))
    pairs = _pairs(analysis, data) if isinstance(analysis, Comparison) else [("", "")]
    if len(names) * cells * len(pairs) > MOST_TESTS:
        cause = f"this analysis has more than the limit of {MOST_TESTS:,} tests."
        raise refusal(analysis.place, cause, "Name fewer parameters, `pairs` or `by` factors.")
    for name in track(names, len(names), "Testing"):
        quantity = Quantity(fit, name)
        # Each level of a factor that the estimate is shared across would repeat the same test.
        by = [f for f in analysis.by if not quantity.shared_across(_column(data, f))]
        for cell, rows in _cells(data, by, analysis.where):
            tests = _CellTests(findings, quantity, cell, rows, seed)
            if not quantity.estimated[rows].any():
                findings.skip(name, "fixed by the model" + f" at {_text(cell)}" * bool(cell))
            elif isinstance(analysis, Comparison):
                tests.compare(analysis, pairs)
            elif isinstance(analysis, Correlation):
                tests.correlate(analysis.answer)
            elif isinstance(analysis, StudyComparison) and other:
                tests.set_against(Quantity(other, name), analysis.levels)
    adjusted = holm(np.array([row["p"] for row in findings.tests]))
    for row, p in zip(findings.tests, adjusted, strict=True):
        row["p_holm"] = p
    return findings


@dataclass
class _CellTests:
    """Adds the tests of one quantity in one cell to the findings."""

    findings: Findings
    quantity: Quantity
    cell: Cell
    rows: Integers
    seed: int

    def compare(self, analysis: Comparison, pairs: Sequence[tuple[str, str]]) -> None:
        quantity, factor = self.quantity, analysis.factor
        levels = dict.fromkeys(level for pair in pairs for level in pair)
        rows = {level: _select(quantity.data, {factor: level}, self.rows) for level in levels}
        samples = {level: quantity.sample(own) for level, own in rows.items()}
        if not quantity.shared_across(_column(quantity.data, factor)):
            for level, sample in samples.items():
                self._add_mean({factor: level}, sample)
        absent = ", ".join(level for level, own in rows.items() if not len(own))
        for a, b in pairs:
            if not (len(rows[a]) and len(rows[b])):
                reason = f"no task has {_text({**self.cell, factor: absent})}"
            elif quantity.shared_between(rows[a], rows[b]):
                reason = f"shared across {factor}, so one estimate stands for the levels compared"
            elif fixed := [level for level in (a, b) if not samples[level].present.any()]:
                reason = f"fixed by the model at {factor}={fixed[0]}"
            elif analysis.within and not (samples[a].present & samples[b].present).any():
                reason = f"no participant has both {a} and {b}"
            else:
                test = paired_row if analysis.within else independent_row
                numbers = test(samples[a], samples[b], quantity.noise, self.seed)
                self._add_test(factor=factor, levels=[a, b], **numbers)
                continue
            self.findings.skip(quantity.name, reason)

    def correlate(self, answer: str) -> None:
        quantity = self.quantity
        sample, answers = quantity.with_answers(quantity.data.answer(answer), self.rows)
        self._add_mean({}, quantity.sample(self.rows))
        self._add_test(answer=answer, **correlation_row(sample, answers, quantity.noise, self.seed))

    def set_against(self, other: Quantity, levels: tuple[str, str]) -> None:
        samples = self.quantity.sample(self.rows), other.sample(_select(other.data, self.cell))
        for level, sample in zip(levels, samples, strict=True):
            self._add_mean({"study": level}, sample)
        numbers = independent_row(*samples, self.quantity.noise, self.seed)
        self._add_test(factor="study", levels=list(levels), **numbers)

    def _add_test(self, **row: object) -> None:
        self.findings.tests.append({"parameter": self.quantity.name, "where": self.cell, **row})

    def _add_mean(self, level: Cell, sample: Sample) -> None:
        if sample.present.any():
            row = {"parameter": self.quantity.name, "where": {**self.cell, **level}}
            self.findings.means.append(row | mean_row(sample, self.seed))


def _pairs(analysis: Comparison, data: Dataset) -> Sequence[tuple[str, str]]:
    levels = data.factors[_column(data, analysis.factor)].levels
    if not analysis.pairs and len(levels) * (len(levels) - 1) > 2 * MOST_TESTS:
        cause = f"{analysis.factor} has {len(levels):,} levels, too many to compare in pairs."
        raise refusal(analysis.place, cause, "Name the `pairs` to compare in the study file.")
    return analysis.pairs or list(combinations(levels, 2))


def _cells(data: Dataset, by: Sequence[str], where: Cell) -> Iterator[tuple[Cell, Integers]]:
    """Each combination of levels that the data have, in the declared order, with its rows."""
    rows = _select(data, where)
    if not len(rows):
        raise refusal(data.source, f"no task has {_text(where)}.", "Check `where`.")
    factors = {name: data.factors[_column(data, name)][rows] for name in by}
    group, first = group_rows([factor.codes for factor in factors.values()], len(rows))
    members = np.split(rows[np.argsort(group, kind="stable")], np.cumsum(np.bincount(group))[:-1])
    for row in sorted(first, key=lambda row: [factor.codes[row] for factor in factors.values()]):
        levels = {name: factor.levels[factor.codes[row]] for name, factor in factors.items()}
        yield {**where, **levels}, members[group[row]]


def _select(data: Dataset, cell: Cell, among: Integers | None = None) -> Integers:
    rows = np.arange(len(data)) if among is None else among
    for name, level in cell.items():
        factor = data.factors[_column(data, name)]
        rows = rows[factor.codes[rows] == Names(factor.levels).find(level)]
    return rows


def _column(data: Dataset, factor: str) -> str:
    """The data's spelling of a factor, which may be the model's rather than the study's."""
    names = list(data.factors)
    if (position := Names(names).find(factor)) < 0:
        raise refusal(data.source, f"it has no factor {factor!r}.", suggest(factor, names))
    return names[position]


def _text(cell: Cell) -> str:
    return ", ".join(f"{name}={level}" for name, level in cell.items())
