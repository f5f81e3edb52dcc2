"""Which column of a data file means what."""

import math
from dataclasses import dataclass, fields
from typing import Any

from mptgen.arguments import comma_separated
from mptgen.datasets.names import Inexpressible
from mptgen.errors import Place, Problem, refusal, suggest

_LISTS = ("task", "unfitted", "trial")


@dataclass(frozen=True)
class Roles:
    id: str = "id"
    inference: str = "inference"
    response: str = "response"
    task: tuple[str, ...] = ()
    """The columns that tell a participant's tasks apart."""
    scale: str | None = None
    """`100` or `1:7`; None means that ratings lie in [0, 1]."""
    repeats: bool = False
    """Average repeated ratings and add up repeated counts, instead of refusing them."""
    unfitted: tuple[str, ...] = ()
    """Answers or columns that are kept for correlations and not fitted."""
    sheet: str | None = None
    category: str = "category"
    count: str = "count"
    tree: str = "tree"
    trial: tuple[str, ...] = ()
    """The columns that tell one set of yes/no answers from another within a task."""

    @classmethod
    def of(cls, **loose: Any) -> "Roles":
        """Roles from what users type. None stands for the default."""
        known = [field.name for field in fields(cls)]
        for name in loose:
            if name not in known:
                raise refusal(name, "this is not a known option.", suggest(name, known))
        given = {name: _tidy(name, value) for name, value in loose.items() if value is not None}
        return cls(**given)

    def __post_init__(self) -> None:
        self.limits()

    def limits(self) -> tuple[float, float]:
        """The ratings that stand for 0 and for 1."""
        if self.scale is None:
            return 0.0, 1.0
        try:
            low, high = map(
                float, (self.scale if ":" in self.scale else f"0:{self.scale}").split(":")
            )
        except ValueError:
            low = high = math.nan
        if not 0 < high - low < math.inf:
            raise refusal(
                "--scale",
                f"{self.scale!r} is not a scale.",
                "Give the highest rating (100), or the lowest and the highest (1:7).",
            )
        return low, high

    def differs(self, role: str) -> bool:
        """Whether the user named this role's column, which must then be there."""
        return getattr(self, role) != getattr(Roles(), role)

    def refuse_unused(self, source: str, read_as: str, *unused: str, otherwise: str = "") -> None:
        """Refuse those of the `unused` roles that were given, as they would have no effect."""
        for role in filter(self.differs, unused):
            cause = f"{source} is read as {read_as}, so --{role} would have no effect."
            remedy = f"{otherwise} Otherwise leave it out." if otherwise else "Leave it out."
            raise Inexpressible(Problem(Place(f"--{role}"), cause, remedy))


def _tidy(name: str, value: Any) -> Any:
    if name == "repeats":
        if value not in (True, False):
            raise refusal(name, f"{value!r} is neither True nor False.", "Give one of them.")
        return bool(value)
    several = hasattr(value, "__iter__") and not isinstance(value, str)
    items = [str(item).strip() for item in (value if several else [value])]
    if name in _LISTS:
        return comma_separated(items)
    if several and name != "scale":
        raise refusal(name, "this takes one name, not a list.", "Give a single name.")
    return ":".join(items)
