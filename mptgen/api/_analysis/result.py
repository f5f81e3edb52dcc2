"""Runs analyses on a study's fits, for `analyze` and `report`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mptgen.api._changes import ModelReference
from mptgen.api._inputs import describe
from mptgen.api._studies.fits import StudyFits
from mptgen.datasets.analyses import Analysis, StudyComparison
from mptgen.datasets.names import Inexpressible
from mptgen.datasets.study import Study
from mptgen.errors import Place, refusal, suggest
from mptgen.fitting.fit import Fit
from mptgen.output.result import Block, Result
from mptgen.output.table import Table
from mptgen.reporting import analysis_tables as tables
from mptgen.runtime.sources import locate_model
from mptgen.stats.analysis import Findings, run_analysis
from mptgen.stats.structure import unidentified
from mptgen.stats.tidy import failure_notes


def analysis_result(
    studies: Sequence[Study],
    analyses: Sequence[Analysis],
    fits: StudyFits,
    seed: int,
    parameters: tuple[str, ...] = (),
) -> Result:
    """`studies` are the one to analyse, then those that it is set against."""
    runner = _Runner(studies, fits, parameters, seed)
    done = [runner.run(number, analysis) for number, analysis in enumerate(analyses, 1)]
    _require_tests(done, runner.named)
    means = tables.means_table(done)

    def shown() -> list[Block]:
        about = [text for f in runner.used for text in (describe(f.data), *failure_notes(f))]
        heading = "\n".join([f"{studies[0].name}: {studies[0].title}", *dict.fromkeys(about)])
        tests = map(tables.shown_tests, done)
        return [heading, tables.shown_means(means), *tests, f"{tables.LEGEND} Seed: {seed}."]

    fields = {
        "study": studies[0].name,
        "simulated": any(each.simulated for each in done),
        "seed": seed,
        "tests": tables.tests_table(done),
        "means": means,
        "untested": Table.from_rows(tables.untested_rows(done), "Not tested"),
    }
    return Result(fields, shown)


@dataclass
class _Runner:
    studies: Sequence[Study]
    fits: StudyFits
    named: tuple[str, ...]
    seed: int
    used: list[Fit] = field(default_factory=list)

    def run(self, number: int, analysis: Analysis) -> tables.Done:
        study = self.studies[0]
        fitted = [(study, self._fit(study, analysis.model))]
        if isinstance(analysis, StudyComparison):
            other = next(s for s in self.studies if s.name == Path(analysis.other).stem)
            found = self._other_fit(other, analysis.model)
            if isinstance(found, str):
                findings = Findings(untested={found: []})
                return tables.Done(number, analysis, findings, fitted[0][1].data.simulated)
            fitted.append((other, found))
        names, untested = self._testable(analysis, fitted)
        first, second = fitted[0][1], fitted[1][1] if fitted[1:] else None
        findings = run_analysis(analysis, names, first, second, self.seed)
        findings.untested |= untested
        return tables.Done(number, analysis, findings, any(f.data.simulated for _, f in fitted))

    def _fit(self, study: Study, model: ModelReference, like: Study | None = None) -> Fit:
        fit = self.fits.fit(study, self.fits.candidate(study, model, like))
        if not any(fit is earlier for earlier in self.used):
            self.used.append(fit)
        return fit

    def _other_fit(self, other: Study, model: ModelReference) -> Fit | str:
        """Or why there is none."""
        if not other.has_data:
            return f"{other.name} has no data here; --data {other.name}=FILE gives it some."
        try:
            return self._fit(other, model, like=self.studies[0])
        except Inexpressible as error:
            return error.problems[0].cause

    def _testable(
        self, analysis: Analysis, fitted: Sequence[tuple[Study, Fit]]
    ) -> tuple[list[str], dict[str, list[str]]]:
        """An unidentified quantity is refused if it was named, and otherwise left out."""
        model = fitted[0][1].model
        named = self.named or (*analysis.parameters, *dict(self.fits.asked.derived))
        place = Place("--parameter") if self.named else analysis.place
        for name in named:
            if name not in model.quantities:
                remedy = suggest(name, model.quantities, "--derived declares a combination.")
                raise refusal(place, f"{model.name} has no parameter {name!r}.", remedy)
        names = list(
            dict.fromkeys(named if self.named or analysis.parameters else model.quantities)
        )
        untested = {}
        for study, fit in fitted:
            hidden = unidentified(fit)
            if not (lost := [name for name in names if name in hidden]):
                continue
            cause = f"not identified: no answers in the design of {study.name} can determine"
            advice = self._advice(study, analysis.model, fit, hidden)
            if refused := [name for name in lost if name in named]:
                raise refusal(place, f"{cause} {', '.join(refused)} of {model.name}.", f"{advice}.")
            untested[f"{cause} {'them' if lost[1:] else 'it'}. {advice}"] = lost
            names = [name for name in names if name not in lost]
        return names, untested

    def _advice(self, study: Study, model: ModelReference, fit: Fit, hidden: Sequence[str]) -> str:
        # Imported here because loading sympy takes longer than most analyses.
        from mptgen.notation.determinacy import determinacy
        from mptgen.symbolic.derive import derive_model

        derived = derive_model(locate_model(model), self.fits.candidate(study, model).changes)
        known = determinacy(derived, fit.data.outputs)
        quantities = fit.model.quantities
        formulas = [c for c in known.combinations if c not in (*quantities, *fit.model.outputs)]
        fresh = (name for k in range(1, 10_000) if (name := f"k{k}") not in quantities)
        options = [name for name in quantities if name not in hidden]
        options += [f"--derived '{next(fresh)}={formula}'" for formula in formulas[:20]]
        advice = [f"These can be tested: {', '.join(options)}"] if options else []
        advice += [f"--restrict '{known.cure}' makes it identifiable"] if known.cure else []
        return ". ".join(advice) or "`mptgen check` shows what the model can determine"


def _require_tests(done: Sequence[tables.Done], named: Sequence[str]) -> None:
    tested = {row["parameter"] for each in done for row in each.findings.tests}
    missed = [name for name in named if name not in tested]
    if missed or not tested:
        reasons = dict.fromkeys(note for each in done for note in tables.untested_notes(each))
        cause = f"{', '.join(missed)} cannot be tested." if missed else "nothing can be tested."
        remedy = "\n  ".join(list(reasons)[:10]) or "The factor has only one level in the data."
        raise refusal("analyze", cause, remedy)
