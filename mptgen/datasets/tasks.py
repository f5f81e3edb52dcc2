"""Which participant and task each row of a sheet belongs to."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from mptgen.datasets.dataset import Dataset
from mptgen.datasets.names import Inexpressible, fold
from mptgen.datasets.numbers import parse_yes_no, refuse_cells
from mptgen.datasets.roles import Roles
from mptgen.datasets.sheet import Column, Sheet, per_row
from mptgen.datasets.summaries import refuse_summary_rows
from mptgen.errors import Problem, suggest
from mptgen.labels import Floats, Integers, Labels, group_rows
from mptgen.runtime.signature import Signature

SIMULATED = "simulated"
_ID_LIKE = frozenset(
    ["participant", "subject", "person", "subj", "sub", "pid", "vp", "ppn", "participant id",
     "subject id", "subject nr", "participantid", "subjectid"]
)  # fmt: skip
_LOST = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "NaN", "<NA>")
_SAMPLE_ROWS = 2000


def looks_like_id(column: Column) -> bool:
    return fold(column.heading.replace("_", " ").replace(".", " ")) in _ID_LIKE


def task_columns(sheet: Sheet, model: Signature, roles: Roles) -> dict[str, Column]:
    """The columns that the user names and those that the model reads, under the model's names."""
    for_model = {}
    for name in model.columns:
        if not (column := sheet.find(name)):
            cause = f"the model {model.name} reads a column {name!r}, and there is none."
            remedy = suggest(name, sheet.headings, "Add or rename the column.")
            raise Inexpressible(Problem(sheet.top, cause, remedy))
        for_model[column] = name
    named = {sheet.require(name, "It is named as a task column."): name for name in roles.task}
    return {name: column for column, name in {**named, **for_model}.items()}


def unclaimed(sheet: Sheet, model: Signature, roles: Roles) -> list[Column]:
    """The columns that may hold answers, because no role names them."""
    names = (roles.id, SIMULATED, *roles.task, *roles.trial, *roles.unfitted, *model.columns)
    claimed = {sheet.find(name) for name in names}
    exact = set(model.outputs) - set(names)
    return [column for column in sheet.columns if column not in claimed or column.heading in exact]


def filled_labels(sheet: Sheet, column: Column, *, exact: bool = False) -> Labels:
    remedy = "Fill it in on every row; write a word such as none where no level applies."
    refuse_cells(sheet, column, column.empty, "is empty, so the row has no place.", remedy)
    lost = np.isin(column.texts, _LOST)[column.codes]
    refuse_cells(sheet, column, lost, "marks a missing value, so the row has no place.", remedy)
    return column.ids if exact else column.labels


@dataclass(frozen=True, eq=False)
class Tasks:
    sheet: Sheet
    participant: Labels
    """Per row of the sheet, like `task` and `of_row`."""
    task: dict[str, Labels]
    of_row: Integers
    first_row: Integers
    """Per task."""
    spare: tuple[Column, ...]
    """The columns that have no role."""
    notes: tuple[str, ...]

    @classmethod
    def of(
        cls, sheet: Sheet, model: Signature, roles: Roles, answers: Collection[Any], *, wide: bool
    ) -> "Tasks":
        """`answers` are the columns that say what was answered. `wide` rows are whole tasks."""
        columns = task_columns(sheet, model, roles)
        task = {name: filled_labels(sheet, column) for name, column in columns.items()}
        ids = sheet.find(roles.id)
        used = {*answers, *columns.values(), *map(sheet.find, (SIMULATED, *roles.unfitted)), ids}
        spare = tuple(column for column in sheet.columns if column not in used)
        notes: tuple[str, ...] = ()
        if ids:
            participant = filled_labels(sheet, ids, exact=True)
            refuse_summary_rows(participant, partial(sheet.place, column=ids))
        else:
            participant, notes = _without_ids(sheet, model, roles, spare, wide and not task)
        keys = [participant.codes, *(labels.codes for labels in task.values())]
        return cls(
            sheet, participant, task, *_group_runs(keys), spare, (*notes, *_look_alikes(task))
        )

    def __len__(self) -> int:
        return len(self.first_row)

    @cached_property
    def varying(self) -> tuple[Column, ...]:
        """The spare columns that have several values within a task."""
        return tuple(column for column in self.spare if not self._is_constant(column))

    @cached_property
    def sample(self) -> Integers:
        """The rows of the first tasks, which are enough to tell what a column is."""
        last = len(self) * _SAMPLE_ROWS // len(self.sheet)
        return np.flatnonzero(self.of_row <= last)[: 10 * _SAMPLE_ROWS]

    def dataset(
        self,
        model: Signature,
        outputs: Sequence[str],
        values: Floats,
        missing: int,
        notes: Sequence[str],
        unfitted: dict[str, Floats],
    ) -> Dataset:
        flag = self.sheet.find(SIMULATED)
        return Dataset(
            kind=model.kind,
            source=self.sheet.source,
            outputs=tuple(outputs),
            values=values,
            participant=self.participant[self.first_row],
            task={name: labels[self.first_row] for name, labels in self.task.items()},
            covariates={
                column.heading: column.labels[self.first_row]
                for column in self.spare
                if column not in self.varying
            },
            unfitted=unfitted,
            missing=missing,
            simulated=bool(flag and (per_row(flag, parse_yes_no, float) == 1).any()),
            notes=(*self.sheet.notes, *self.notes, *notes),
        )

    def _is_constant(self, column: Column) -> bool:
        """The top rows come first, to spare labelling millions of response times."""

        def agrees(labels: Labels) -> bool:
            return bool(
                (labels.codes == labels.codes[self.first_row[self.of_row[: len(labels)]]]).all()
            )

        return agrees(column[:_SAMPLE_ROWS].labels) and agrees(column.labels)


def _group_runs(keys: Sequence[Integers]) -> tuple[Integers, Integers]:
    """As `group_rows`, sorting only the rows that differ from the one above."""
    starts = np.append(True, np.logical_or.reduce([codes[1:] != codes[:-1] for codes in keys]))
    heads = np.flatnonzero(starts)
    group, first = group_rows([codes[heads] for codes in keys], len(heads))
    return np.repeat(group, np.diff(heads, append=len(starts))), heads[first]


def _look_alikes(task: Mapping[str, Labels]) -> Iterator[str]:
    for name, labels in task.items():
        if "NA" in labels.levels:
            yield f"In the column {name!r}, NA is taken as a level and not as missing."
        seen: dict[str, str] = {}
        for level in labels.levels[:_SAMPLE_ROWS]:
            if (
                other := seen.setdefault(fold(level).rstrip(".,;").replace(" ", ""), level)
            ) != level:
                yield f"In the column {name!r}, {other!r} and {level!r} are different levels."
                break


def _without_ids(
    sheet: Sheet, model: Signature, roles: Roles, spare: Sequence[Column], row_each: bool
) -> tuple[Labels, tuple[str, ...]]:
    likely = next(filter(looks_like_id, spare), None)
    repeated = likely and not (row_each and len(likely.ids.levels) == len(sheet))
    if roles.differs("id") or repeated or (model.kind == "ratings" and not row_each):
        option = f"--id {likely.heading}" if likely else "--id"
        sheet.require(roles.id, f"Name the column of participants with {option}.")
    start = f"{sheet.source} has no column {roles.id!r}, so"
    if row_each:
        for column in [likely] if likely else spare[:1]:
            if len(column.ids.levels) == len(sheet):
                refuse_summary_rows(column.ids, partial(sheet.place, column=column))
        numbers = Labels(np.arange(len(sheet)), tuple(map(str, range(1, len(sheet) + 1))))
        return numbers, (f"{start} each row is a participant, numbered from 1.",)
    return Labels(np.zeros(len(sheet), np.intp), ("1",)), (f"{start} it is one participant.",)
