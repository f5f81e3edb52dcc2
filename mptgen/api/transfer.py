"""`mptgen transfer`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mptgen.api._changes import Per, Restrict, changes_of
from mptgen.api._inputs import describe
from mptgen.api._record import recorded
from mptgen.api._studies.fits import StudyFits
from mptgen.api._studies.loading import (
    StudyData,
    studies_with_data,
)
from mptgen.api._studies.models import (
    Models,
    planned_models,
    study_models,
)
from mptgen.arguments import one_or_more
from mptgen.datasets.names import Inexpressible, Names
from mptgen.datasets.study import Study
from mptgen.errors import refusal
from mptgen.fitting.fit import Fit
from mptgen.fitting.workers import Workers
from mptgen.output.result import Block, Result
from mptgen.output.table import Table, simulated_mark
from mptgen.stats.structure import unidentified
from mptgen.stats.task_pairs import TaskPairs
from mptgen.stats.tidy import failure_notes
from mptgen.stats.transfer import Predictions, predict_tasks
from mptgen.stats.transfer_errors import mean_errors, participant_errors

Row = dict[str, Any]

_LEGEND = (
    "change: the factors on which the source task and the predicted task differ.",
    "constant: the source's estimates plus the mean difference of the group's other participants.",
    "rmse is the model's error; the baselines are rmse_others (the other participants' mean) and "
    "rmse_own (the person's answers on the source task). All are means over the n participants.",
    "beats_ counts the participants whom the model predicts better than that baseline does.",
    "Of the predictions, out_of_range had their parameters moved to the nearest allowed values, "
    "and undetermined rest on an estimate of the participant that is undetermined or infinite.",
)
_INDIVIDUAL = (
    "individual: the source's estimates plus the person's own difference in another condition. "
    "Task and condition differences are one formula; only the task that counts as source differs."
)
_NOT_CROSSED = (
    "individual differences do not apply: they need two factors crossed within a participant, so "
    "that the same change of task is met twice. Here no participant meets one twice."
)


def transfer(
    study: str | Path,
    *,
    model: Models = (),
    restrict: Restrict = None,
    per: Per = None,
    data: StudyData = (),
    jobs: int = 1,
    scheduler: str | None = None,
) -> Result:
    """Predict each of a participant's tasks from their others, beside two baselines.

    `model` is one or several; by default those of the study's analyses. The result has the
    DataFrames `results`, `sources` (by source task), `participants` and `left_out`.
    """
    chosen = studies_with_data([study], data)[0]
    asked = one_or_more(model)
    fits = StudyFits(Workers(jobs, scheduler), changes_of(restrict, per))
    runs: list[_Run] = []
    left_out: list[Row] = []
    for reference in dict.fromkeys(asked or planned_models(chosen) or study_models(chosen)):
        try:
            runs += _runs(chosen, fits.fit(chosen, fits.candidate(chosen, reference)), left_out)
        except Inexpressible as error:
            reason = error.problems[0].cause
            left_out.append({"model": Path(reference).stem, "method": None, "reason": reason})
    reasons = list(dict.fromkeys(row["reason"] for row in left_out))
    if not runs:
        raise refusal(chosen.name, "no task can be predicted from another.", "\n  ".join(reasons))
    simulated = runs[0].fit.data.simulated
    label = simulated_mark(simulated)
    rows = [row for run in runs for row in run.means(change=run.found.change)]
    results = Table.from_rows(rows, f"Predicting one task from another{label}")

    def shown() -> list[Block]:
        heading = f"{chosen.name}: {chosen.title}\n{describe(*(run.fit.data for run in runs))}"
        notes = [*_LEGEND[:2], *[_INDIVIDUAL] * ("individual" in results.columns["method"])]
        notes += [*_LEGEND[2:], *dict.fromkeys(note for run in runs for note in run.notes())]
        notes += [f"Left out: {reason}" for reason in reasons]
        table = results.select(*(name for name in results.columns if name != "simulated"))
        return [heading, replace(table, notes=tuple(notes))]

    fields = {
        "study": chosen.name,
        "simulated": simulated,
        "results": results,
        "sources": lambda: Table.from_rows(
            [row for run in runs for row in run.by_source()], f"By source task{label}"
        ),
        "participants": lambda: Table.from_rows(
            [row for run in runs for row in run.participants()], f"By participant{label}"
        ),
        "left_out": Table.from_rows(left_out, "Left out"),
    }
    return recorded(Result(fields, shown), "transfer", fits.used)


@dataclass(frozen=True, eq=False)
class _Run:
    """One model's predictions by one method."""

    fit: Fit
    pairs: TaskPairs
    found: Predictions

    def means(self, **keys: Any) -> Iterator[Row]:
        return map(self._labelled, mean_errors(self.found, self.fit.data, keys))

    def by_source(self) -> Iterator[Row]:
        source = self.pairs.task_names()[self.found.source]
        return self.means(change=self.found.change, source=source)

    def participants(self) -> Iterator[Row]:
        errors = participant_errors(self.found, self.fit.data, {"change": self.found.change})
        return map(self._labelled, Table(errors).rows())

    def notes(self) -> Iterator[str]:
        yield from failure_notes(self.fit)
        if self.found.impossible:
            yield (
                f"{self.found.impossible:,} {self.found.method} predictions are left out: no other "
                "participant of the group has those tasks, or the tasks share no answer."
            )
        if self.fit.data.kind == "counts":
            yield "Counts are compared as proportions of their tree's trials."
        if hidden := [name for name in unidentified(self.fit) if name in self.fit.model.parameters]:
            yield (
                f"{self.fit.model.name} does not identify {', '.join(hidden)}, so its predictions "
                "depend on the rule that chooses among equally good estimates."
            )

    def _labelled(self, row: Row) -> Row:
        front = {"model": self.fit.model.name, "method": self.found.method}
        return {**front, **row, "simulated": self.fit.data.simulated}


def _runs(study: Study, fit: Fit, left_out: list[Row]) -> list[_Run]:
    """The methods that apply. The reasons for the others are added to `left_out`."""
    data, columns = fit.data, list(fit.data.factors)
    declared = {columns[Names(columns).find(f.name)]: f.within for f in study.factors.values()}
    between = [name for name, within in declared.items() if not within]
    within = [name for name in {**declared, **data.task} if name not in between]
    if len(data) == len(data.participant.levels):
        cause = "each participant has one task, so there is no other to predict."
        raise refusal(study.name, cause, "Use a study with a factor `within` participants.")
    if len(fit.failures) >= max(len(data.participant.levels) - 1, 1):
        reason = f"{fit.model.name} fits too few participants. {failure_notes(fit)[0]}"
        left_out.append({"model": fit.model.name, "method": None, "reason": reason})
        return []
    pairs = TaskPairs(data, within, between)
    found = {each.method: each for each in predict_tasks(fit, pairs)}
    for method in ("constant", "individual"):
        if method not in found or not len(found[method].target):
            lacking = f"{method} differences do not apply: no other participant has the same tasks."
            reason = lacking if found.pop(method, None) else _NOT_CROSSED
            left_out.append({"model": fit.model.name, "method": method, "reason": reason})
    return [_Run(fit, pairs, each) for each in found.values()]
