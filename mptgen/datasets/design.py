"""Who was asked what: enough to describe a study, and to simulate it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from mptgen.arguments import one_or_more
from mptgen.datasets.dataset import Dataset
from mptgen.datasets.factors import Factors, find_factor
from mptgen.datasets.names import Names
from mptgen.datasets.roles import Roles
from mptgen.datasets.sheet import require_within_limits
from mptgen.datasets.study_file import DesignEntry, TaskEntry
from mptgen.errors import Place, Problems, refusal
from mptgen.labels import Integers, Labels
from mptgen.runtime.signature import Signature
from mptgen.yaml_source import Fields

MOST_COMBINATIONS = 10_000


@dataclass(frozen=True)
class Group:
    participants: int
    levels: Mapping[str, str]


@dataclass(frozen=True)
class Task:
    levels: Mapping[str, str]
    asks: tuple[str, ...]
    """The outputs that are fitted; empty for all that the model has."""


@dataclass(frozen=True)
class Design:
    groups: tuple[Group, ...]
    tasks: tuple[Task, ...]
    """Every participant does all of them."""
    unfitted: tuple[str, ...]
    """Further answers in every task."""

    @property
    def participants(self) -> int:
        return sum(group.participants for group in self.groups)

    @property
    def outputs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for task in self.tasks for name in task.asks))

    @property
    def answers(self) -> int:
        """Per participant, with the unfitted ones."""
        return sum(len(task.asks) + len(self.unfitted) for task in self.tasks)

    def skeleton(self, model: Signature, roles: Roles, source: str, people: int) -> Dataset:
        """Rows for `people` participants, with 0 where an answer is asked and NaN elsewhere."""
        require_within_limits(source, people * len(self.tasks), len(model.outputs))
        names = Names(model.outputs)
        asked = np.zeros((len(self.tasks), len(model.outputs)), bool)
        for row, task in zip(asked, self.tasks, strict=True):
            row[[names.find(name) for name in task.asks] or slice(None)] = True
        used = np.flatnonzero(asked.any(axis=0))
        person, task_of = np.divmod(np.arange(people * len(self.tasks)), len(self.tasks))
        columns = _columns(self.tasks, task_of) | _columns(self.groups, self._seat(people)[person])
        keys = Names([*roles.task, *model.columns])
        return Dataset(
            kind=model.kind,
            source=source,
            outputs=tuple(model.outputs[slot] for slot in used),
            values=np.where(asked[:, used], 0.0, np.nan)[task_of],
            participant=Labels(person, tuple(map(str, range(1, people + 1)))),
            task={name: labels for name, labels in columns.items() if keys.find(name) >= 0},
            covariates={name: labels for name, labels in columns.items() if keys.find(name) < 0},
            unfitted={name: np.full(len(person), np.nan) for name in self.unfitted},
            simulated=True,
        )

    def _seat(self, people: int) -> Integers:
        """Each participant's group, keeping the groups' proportions."""
        ends = np.cumsum([group.participants for group in self.groups]) / self.participants
        return np.searchsorted(ends, (np.arange(people) + 0.5) / people)


def _columns(parts: Sequence[Group | Task], rows: Integers) -> dict[str, Labels]:
    return {
        name: Labels.of(part.levels[name] for part in parts)[rows].compact()
        for name in parts[0].levels
    }


def declare_design(
    entry: DesignEntry, fields: Fields, factors: Factors, roles: Roles, problems: Problems
) -> Design:
    tasks: list[Task] = []
    for index, task in enumerate(entry.tasks or [TaskEntry()]):
        place = fields["tasks"][index].place if entry.tasks else fields.place
        asks = tuple(entry.asks if task.asks is None else task.asks)
        tasks += [Task(cell, asks) for cell in _cells(task.levels, factors, True, place, problems)]
        _require_few(len(tasks), place)
    keys = Names(roles.task)
    told_apart = {
        tuple(level for name, level in task.levels.items() if keys.find(name) >= 0)
        for task in tasks
    }
    if len(told_apart) < len(tasks):
        remedy = "Give them different levels, or add a factor to `task` under `columns`."
        problems.add(fields.place, "two tasks agree on all the task columns.", remedy)
    if bool(entry.groups) == bool(entry.participants):
        remedy = "Give either `participants` (a number) or `groups`."
        problems.add(fields.place, "the number of participants is not clear.", remedy)
    groups: list[Group] = []
    if entry.participants:
        groups += _shared_out(
            entry.participants, _cells({}, factors, False, fields.place, problems)
        )
    for index, group in enumerate(entry.groups):
        place = fields["groups"][index].place
        cells = _cells(group.levels, factors, False, place, problems)
        groups += _shared_out(group.participants, cells)
        _require_few(len(groups), place)
    return Design(tuple(groups), tuple(tasks), roles.unfitted)


def _shared_out(people: int, cells: list[dict[str, str]]) -> Iterable[Group]:
    for index, cell in enumerate(cells):
        yield Group((people + len(cells) - 1 - index) // len(cells), cell)


def _cells(
    given: Mapping[str, str | list[str]],
    factors: Factors,
    within: bool,
    place: Place,
    problems: Problems,
) -> list[dict[str, str]]:
    """Every combination of the given levels. A factor that is not given has all its levels."""
    levels = {name: factor.levels for name, factor in factors.items() if factor.within == within}
    for name, texts in given.items():
        factor = find_factor(factors, name, place, problems)
        if factor.name in levels:
            levels[factor.name] = tuple(
                factor.level(t, place, problems) for t in one_or_more(texts)
            )
        elif factor.name in factors:
            remedy = "Factors within belong in `tasks`, and factors between in `groups`."
            problems.add(place, f"{name} does not belong here.", remedy)
    for name in (name for name, some in levels.items() if not some):
        problems.add(place, f"the design has no levels for {name}.", "Give them under `levels`.")
    _require_few(math.prod(map(len, levels.values())), place)
    return [dict(zip(levels, cell, strict=True)) for cell in product(*levels.values())]


def _require_few(combinations: int, place: Place) -> None:
    if combinations > MOST_COMBINATIONS:
        cause = f"the design has more than the limit of {MOST_COMBINATIONS:,} tasks or groups."
        raise refusal(place, cause, "List only the combinations of levels that were used.")
