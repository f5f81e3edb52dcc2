"""The one form in which all data reach the fitter."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from mptgen.errors import refusal, suggest
from mptgen.labels import Floats, Labels


@dataclass(frozen=True, eq=False)
class Dataset:
    """One row per participant and task.

    `values` has a column per name in `outputs`, spelt as the model spells it, and NaN for a
    missing answer. Ratings lie in [0, 1] and may cover only some of a model's outputs; counts
    cover all its categories.
    """

    kind: Literal["ratings", "counts"]
    source: str
    outputs: tuple[str, ...]
    values: Floats
    participant: Labels
    task: Mapping[str, Labels] = field(default_factory=dict)
    """The columns that tell a participant's tasks apart."""
    covariates: Mapping[str, Labels] = field(default_factory=dict)
    """The other columns that have one value per task."""
    unfitted: Mapping[str, Floats] = field(default_factory=dict)
    """Answers that are kept for correlations and take no part in the fit."""
    missing: int = 0
    """How many answers were asked for and left empty."""
    simulated: bool = False
    notes: tuple[str, ...] = ()
    """What the reader must tell the user, such as a pairing by position."""

    def __len__(self) -> int:
        return len(self.values)

    @property
    def factors(self) -> dict[str, Labels]:
        return {**self.task, **self.covariates}

    def answer(self, name: str) -> Floats:
        """Each task's answer of this name, whether it is unfitted or an output."""
        if name in self.unfitted:
            return self.unfitted[name]
        if name in self.outputs:
            return self.values[:, self.outputs.index(name)]
        known = [*self.unfitted, *self.outputs]
        raise refusal(self.source, f"it holds no answer {name!r}.", suggest(name, known))

    def take(self, rows: Any) -> "Dataset":
        """The chosen rows, without the participants and levels that none of them has."""
        return replace(
            self,
            values=self.values[rows],
            participant=self.participant[rows].compact(),
            task={name: column[rows].compact() for name, column in self.task.items()},
            covariates={name: column[rows].compact() for name, column in self.covariates.items()},
            unfitted={name: column[rows] for name, column in self.unfitted.items()},
        )
