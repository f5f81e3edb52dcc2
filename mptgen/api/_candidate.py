"""A model as a command means it: compiled with its changes, which it remembers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mptgen.api._changes import ModelReference, Restrict, changes_of, combined
from mptgen.api._compiled import compiled_model
from mptgen.api._record import Used
from mptgen.arguments import one_or_more
from mptgen.datasets.reader import holds_patterns
from mptgen.datasets.roles import Roles
from mptgen.datasets.sheet import Sheet
from mptgen.runtime.changes import Changes
from mptgen.runtime.model import CompiledModel

Equal = str | Sequence[str] | None


@dataclass(frozen=True)
class Candidate:
    name: str
    reference: ModelReference
    changes: Changes
    model: CompiledModel

    @classmethod
    def of(cls, reference: ModelReference, changes: Changes, name: str = "") -> "Candidate":
        model = compiled_model(reference, changes)
        return cls(name or model.name, reference, changes, model)

    def used(self, data: str | None = None) -> Used:
        return Used(self.name, self.changes, data)

    def suited_to(self, sheet: Sheet, roles: Roles, patterns: bool = False) -> "Candidate":
        """An endorsement tree predicts yes/no patterns if the data are such, or if told to."""
        signature = self.model.signature
        if signature.kind == "ratings" and (patterns or holds_patterns(sheet, signature, roles)):
            return Candidate.of(self.reference, replace(self.changes, patterns=True))
        return self

    def restricted(self, restrict: Restrict = None, equal: Equal = None) -> "Candidate":
        """With further restrictions, and with parameters that are equal across conditions."""
        shared = [text if "=" in text else f"{text}=" for text in one_or_more(equal)]
        more = changes_of(restrict, shared)
        words = [place.file if place.line else line.strip() for line, place in more.restrict]
        words += [
            f"{name} per {' and '.join(on)}" if on else f"one {name}" for name, on in more.per
        ]
        name = f"{self.name} [{'; '.join(dict.fromkeys(words))}]"
        return Candidate.of(self.reference, combined(self.changes, more), name)
