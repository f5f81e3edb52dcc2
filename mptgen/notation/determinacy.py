"""What a model's outputs determine, in words, for every command that has to say so."""

from collections.abc import Sequence
from dataclasses import dataclass

from mptgen.notation.expressions import as_text, assignments_text
from mptgen.symbolic.identifiability import identifiability
from mptgen.symbolic.model import Model
from mptgen.symbolic.sums import tree_order

_MOST_LISTED = 40


@dataclass(frozen=True)
class Determinacy:
    """`symbolic.identifiability.Identifiability`, with expressions as a model file writes them."""

    free_parameters: int
    rank: int
    exact: bool
    determined: tuple[str, ...]
    confounded: tuple[str, ...]
    combinations: tuple[str, ...]
    cure: str | None
    """As `--restrict` takes it."""
    cure_is_lossless: bool
    shared: bool
    """If true, `confounded` holds for a single task only: several may determine more."""

    @property
    def identifiable(self) -> bool:
        return self.rank == self.free_parameters

    def paragraphs(self) -> list[str]:
        plural = "s" * (self.free_parameters != 1)
        rank = (
            f"the Jacobian has rank {self.rank} for {self.free_parameters} free parameter{plural}"
        )
        if self.identifiable:
            lines = [
                f"Identifiable: {rank}.",
                "This is local identifiability, at almost all values. It does not rule out a "
                "second, distant solution, and data at an edge can leave a parameter undetermined.",
            ]
        else:
            lines = [
                f"Not identifiable: {rank}.",
                f"  Determined:    {abridged(self.determined)}",
                f"  Confounded:    {abridged(self.confounded)}",
                f"  Can be known:  {abridged(self.combinations)}",
            ]
        found = ["\n".join(lines), *([] if self.identifiable else [self._cure_text()])]
        if self.shared and not self.identifiable:
            found.append(
                "This is for a single task. The model shares or fixes parameters across tasks "
                "(`per:`, `fixed:`), so a study with several tasks can determine more."
            )
        if not self.exact:
            found.append(
                "The model has roots, min, max or nested functions, so the rank is not certain: "
                "it is the highest found, and may hold in only a part of the range."
            )
        return found

    def _cure_text(self) -> str:
        if self.cure is None:
            return "No restriction was found that cures it."
        cost = (
            "It loses no predictions (proved)."
            if self.cure_is_lossless
            else "It keeps the rank but may lose predictions; `mptgen relate` with --restrict-b "
            "tests that."
        )
        if (count := self.cure.count("=")) > _MOST_LISTED:
            return f"A cure takes {count} restrictions, which `check --json` lists.\n{cost}"
        return f'A cure: --restrict "{self.cure}"\n{cost}'


def determinacy(model: Model, outputs: Sequence[str] | None = None) -> Determinacy:
    """What `outputs` determine of the model's parameters and derived quantities."""
    found, order = identifiability(model, outputs), tree_order(model.spec)
    return Determinacy(
        free_parameters=found.free_parameters,
        rank=found.rank,
        exact=found.exact,
        determined=found.determined,
        confounded=found.confounded,
        combinations=tuple(as_text(combination, order) for combination in found.combinations),
        cure=assignments_text(found.cure.restrictions, order) if found.cure else None,
        cure_is_lossless=bool(found.cure and found.cure.lossless),
        shared=found.shared,
    )


def abridged(items: Sequence[str]) -> str:
    rest = f" and {len(items) - _MOST_LISTED} more" if len(items) > _MOST_LISTED else ""
    return (", ".join(items[:_MOST_LISTED]) or "none") + rest
