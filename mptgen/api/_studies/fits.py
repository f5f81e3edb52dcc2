"""A study's models fitted to its data."""

from dataclasses import dataclass, field
from pathlib import Path

from mptgen.api._candidate import Candidate
from mptgen.api._changes import ModelReference, combined
from mptgen.api._record import Used
from mptgen.api._studies.models import in_study, overlaid
from mptgen.datasets.study import Study
from mptgen.fitting.fit import Fit
from mptgen.fitting.workers import Workers
from mptgen.runtime.changes import Changes


@dataclass
class StudyFits:
    """Fits each model to each study once. `asked` is added to what the study changes in it."""

    workers: Workers
    asked: Changes = field(default_factory=Changes)
    _done: dict[tuple[Path, ModelReference, Changes], Fit] = field(default_factory=dict)

    def candidate(
        self, study: Study, model: ModelReference, like: Study | None = None
    ) -> Candidate:
        """With `like`, the model also has the derived quantities that it has in that study."""
        borrowed = Changes(derived=overlaid(like, model).derived if like else ())
        candidate = in_study(study, model, combined(borrowed, self.asked))
        return candidate.suited_to(study.sheet, study.roles) if study.has_data else candidate

    def fit(self, study: Study, candidate: Candidate) -> Fit:
        if (key := (study.path, candidate.reference, candidate.changes)) not in self._done:
            model = candidate.model
            self._done[key] = Fit(model, study.read(model.signature), self.workers)
        return self._done[key]

    @property
    def used(self) -> list[Used]:
        """All that has been fitted so far."""
        return [Used(f.model.name, key[2], f.data.source) for key, f in self._done.items()]
