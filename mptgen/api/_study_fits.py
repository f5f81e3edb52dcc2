"""A study's models fitted to its data, for the commands that work on the estimates."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from mptgen.api._changes import ModelReference, changes_of
from mptgen.api._compiled import compiled_model
from mptgen.datasets.reader import holds_patterns
from mptgen.datasets.study import Study
from mptgen.fitting.fit import Fit, fit_dataset
from mptgen.fitting.workers import Workers
from mptgen.runtime.changes import Changes


@dataclass
class StudyFits:
    """Fits each model to each study once. `asked` is added to what the study changes in it."""

    asked: Changes
    workers: Workers
    done: dict[tuple[Path, ModelReference, Changes], Fit] = field(default_factory=dict)

    def changes(self, study: Study, model: ModelReference) -> Changes:
        overlay = study.overlay(model)
        own = changes_of(overlay.restrict, overlay.per, overlay.derived)
        changes = Changes(
            own.restrict + self.asked.restrict,
            tuple(dict(own.per + self.asked.per).items()),
            tuple(dict(own.derived + self.asked.derived).items()),
        )
        signature = compiled_model(model, changes).signature
        endorses = signature.kind == "ratings" and bool(signature.endorsements)
        patterns = endorses and holds_patterns(study.sheet, signature, study.roles)
        return replace(changes, patterns=patterns)

    def fit(self, study: Study, model: ModelReference, like: Study | None = None) -> Fit:
        """With `like`, the model also has the derived quantities that it has in that study."""
        changes = self.changes(study, model)
        if like:
            derived = dict(changes.derived + self.changes(like, model).derived)
            changes = replace(changes, derived=tuple(derived.items()))
        if (key := (study.path, model, changes)) not in self.done:
            compiled = compiled_model(model, changes)
            self.done[key] = fit_dataset(compiled, study.read(compiled.signature), self.workers)
        return self.done[key]
