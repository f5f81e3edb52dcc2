"""A planned study, from what the user typed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np

from mptgen import shipped
from mptgen.api._candidate import Candidate
from mptgen.api._changes import ModelReference, Per, Restrict, changes_of
from mptgen.api._compiled import compiled_model
from mptgen.api._planning.options import (
    Conditions,
    Trials,
    Values,
    conditions_of,
    trials_of,
    values_of,
)
from mptgen.api._studies.loading import is_study
from mptgen.api._studies.models import in_study, study_models
from mptgen.arguments import name_list
from mptgen.datasets.dataset import Dataset
from mptgen.datasets.design import MOST_COMBINATIONS, Design, Group, Task
from mptgen.datasets.names import Inexpressible, Names
from mptgen.datasets.roles import Roles
from mptgen.datasets.study import Study, load_study
from mptgen.errors import refusal, suggest
from mptgen.fitting.screening import screen
from mptgen.runtime.model import CompiledModel
from mptgen.runtime.signature import Signature
from mptgen.stats.selection import with_outputs
from mptgen.stats.simulation import Plan

DEFAULT_NOISE = 0.05
DEFAULT_PARTICIPANTS = 40


@dataclass(frozen=True)
class Planning:
    """The options that `simulate`, `recover` and `power` share."""

    study: Study | None = None
    participants: int | None = None
    task: Conditions = None
    outputs: str | Sequence[str] | None = None
    trials: Trials = None
    noise: float | None = None
    values: Values = None
    restrict: Restrict = None
    per: Per = None
    patterns: bool = False

    def candidate(self, reference: ModelReference) -> Candidate:
        asked = changes_of(self.restrict, self.per, patterns=self.patterns)
        return in_study(self.study, reference, asked)

    def plans(self, models: Sequence[CompiledModel]) -> list[Plan]:
        """The same design under each of the models."""
        noise = self._checked_noise(models)
        asks = self._asks(models)
        known = list(dict.fromkeys(name for model in models for name in model.parameters))
        columns = tuple(dict.fromkeys(c for model in models for c in model.signature.columns))
        plans = []
        for model in models:
            design = self._design(model, replace(model.signature, columns=columns), asks)
            plans.append(Plan(model, design, values_of(self.values, model, design, known), noise))
        return plans

    def _checked_noise(self, models: Sequence[CompiledModel]) -> float:
        name, kind = models[0].name, models[0].signature.kind
        for other in (model for model in models if model.signature.kind != kind):
            cause = f"{name} predicts {kind} and {other.name} {other.signature.kind}."
            raise refusal("MODEL", cause, "Choose models of one kind.")
        foreign = {"--trials": self.trials}
        if kind == "counts":
            foreign = {"--noise": self.noise, "--outputs": self.outputs}  # type: ignore[dict-item]
        for option in (option for option, value in foreign.items() if value is not None):
            hint = ", or add --patterns" * bool(
                kind == "ratings" and models[0].signature.endorsements
            )
            raise refusal(option, f"{name} predicts {kind}.", f"Leave {option} out{hint}.")
        return checked_noise(DEFAULT_NOISE if self.noise is None else self.noise)

    def _asks(self, models: Sequence[CompiledModel]) -> tuple[str, ...]:
        """Without a study: the outputs named, or else all that the models share."""
        first = models[0]
        common = [name for name in first.outputs if all(name in m.outputs for m in models)]
        trees = {frozenset(map(frozenset, m.signature.trees.values())) for m in models}
        if not common or len(trees) > 1:
            cause = "the models do not predict the same answers."
            raise refusal("MODEL", cause, "Give the same name to the same output or category.")
        if self.outputs is None:
            return tuple(common)
        names = name_list(self.outputs)
        for name in (name for name in names or ("",) if Names(common).find(name) < 0):
            raise refusal("--outputs", f"{name!r} is not a shared output.", suggest(name, common))
        return names

    def _design(self, model: CompiledModel, signature: Signature, asks: tuple[str, ...]) -> Dataset:
        if self.participants is not None and not (
            isinstance(self.participants, int | np.integer) and self.participants >= 1
        ):
            cause = f"{self.participants!r} is no number of participants."
            raise refusal("--participants", cause, "Give 1 or more.")
        if self.study is None:
            design = self._crossed(signature, asks)
        elif self.task or self.outputs:
            cause = f"{self.study.name} has its own design."
            raise refusal("--task" if self.task else "--outputs", cause, "Leave this option out.")
        else:
            design = self.study.skeleton(signature, self.participants)
            if signature.kind == "ratings":
                design = with_outputs(design, tuple(n for n in asks if n in design.outputs))
        if signature.kind == "counts":
            totals = np.tile(trials_of(self.trials, signature), (len(design), 1))
            design = replace(design, outputs=model.outputs, values=totals)
        screen(model, design.take(design.participant.codes == 0))
        return design

    def _crossed(self, model: Signature, asks: tuple[str, ...]) -> Dataset:
        conditions = conditions_of(self.task)
        for column in (name for name in model.columns if name not in conditions):
            remedy = f"Give its levels with --task {column}=A,B, or a design with --study."
            raise refusal("--task", f"{model.name} reads a column {column!r}.", remedy)
        if math.prod(map(len, conditions.values())) > MOST_COMBINATIONS:
            cause = f"there are more than the limit of {MOST_COMBINATIONS:,} conditions."
            raise refusal("--task", cause, "Give fewer levels.")
        levels = [dict(zip(conditions, row, strict=True)) for row in product(*conditions.values())]
        people = self.participants or DEFAULT_PARTICIPANTS
        design = Design((Group(people, {}),), tuple(Task(row, asks) for row in levels), ())
        return design.skeleton(model, Roles(task=tuple(conditions)), "the plan", people)


def models_and_study(
    arguments: Sequence[ModelReference], study: str | Path | None
) -> tuple[list[ModelReference], Study | None]:
    """The first argument may be the study, if no model has that name.

    With no model, that of the study's analyses.
    """
    models = list(arguments)
    names_model = not models or models[0] in shipped.names_in(shipped.TREES)
    if study is None and not names_model and is_study(models[0]):
        study = models.pop(0)
    loaded = None if study is None else load_study(study)
    if models:
        return models, loaded
    if loaded is None:
        raise refusal("MODEL", "no model is named.", "Name a model or a study.")
    return [_own_model(loaded)], loaded


def checked_noise(noise: float) -> float:
    if not 0 <= noise < 1:
        remedy = "Give it as a share of the scale: 0.05 is 5 points of 100."
        raise refusal("--noise", f"{noise} is not from 0 to below 1.", remedy)
    return noise


def describe_plan(plan: Plan) -> str:
    design, people = plan.design, len(plan.design.participant.levels)
    tasks = len(design) // people
    parts = [f"{people:,} participant{'s' * (people != 1)}"]
    parts += [f"{tasks:,} tasks each"] * (tasks > 1)
    if design.kind == "ratings":
        return ", ".join([*parts, f"noise SD {plan.noise:g} of the scale"])
    return ", ".join([*parts, f"trials {describe_trials(plan, design.values[0])}"])


def describe_trials(plan: Plan, totals: Sequence[float]) -> str:
    """As `--trials` takes them."""
    trees, place = plan.model.signature.trees, plan.model.outputs.index
    return ",".join(f"{tree}={totals[place(own[0])]:.0f}" for tree, own in trees.items())


def _own_model(study: Study) -> ModelReference:
    if study.analyses:
        return study.analyses[0].model
    for reference in study_models(study):
        try:
            study.skeleton(compiled_model(reference).signature, 1)
        except Inexpressible:
            continue
        return reference
    cause = "none of the study's models can express its design."
    raise refusal(str(study.path), cause, "Name a model with --model.")
