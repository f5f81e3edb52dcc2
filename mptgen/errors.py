"""What a user is told when their input is wrong: where, why and what to do."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass

MOST_SHOWN = 30


@dataclass(frozen=True)
class Place:
    """A file (or an option), and where known a line and a column heading in it."""

    file: str
    line: int | None = None
    column: str | None = None

    def __str__(self) -> str:
        line = f":{self.line}" if self.line else ""
        column = f", column {self.column!r}" if self.column else ""
        return f"{self.file}{line}{column}"


@dataclass(frozen=True)
class Problem:
    place: Place
    cause: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}\n  {self.remedy}"


class InputError(ValueError):
    """Bad input. It carries every problem that was found."""

    exit_status = 2

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = tuple(dict.fromkeys(problems))

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:MOST_SHOWN]]
        if len(self.problems) > MOST_SHOWN:
            lines.append(f"... and {len(self.problems) - MOST_SHOWN} more problems.")
        return "\n".join(lines)


class CheckFailed(InputError):
    """Well-formed input that claims something false, such as a wrong `expect:`."""

    exit_status = 1


def refusal(place: Place | str, cause: str, remedy: str) -> InputError:
    """The error for a single problem; `place` may be just a file or option name."""
    return InputError(Problem(Place(place) if isinstance(place, str) else place, cause, remedy))


class Problems(list[Problem]):
    """Collects problems so that the user gets them all at once."""

    def add(self, place: Place, cause: str, remedy: str) -> None:
        self.append(Problem(place, cause, remedy))

    def raise_if_any(self) -> None:
        if self:
            raise InputError(*sorted(self, key=lambda p: (p.place.file, p.place.line or 0)))


def suggest(name: str, known: Iterable[str], otherwise: str = "") -> str:
    """A remedy for an unknown name: the nearest known one, or else the choices.

    A number is near only to itself with other leading zeros: 17 is somebody else than 7.
    """
    names = list(known)
    folded = {_folded(candidate): candidate for candidate in names[:2000]}
    cutoff = 1 if name.isdigit() else 0.5
    if close := difflib.get_close_matches(_folded(name[:100]), folded, n=1, cutoff=cutoff):
        return f"Did you mean {folded[close[0]]!r}? {otherwise}".strip()
    choices = ", ".join(names[:20]) + (", ..." if len(names) > 20 else "")
    return f"The choices are: {choices or 'none'}. {otherwise}".strip()


def _folded(name: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", name.casefold())
