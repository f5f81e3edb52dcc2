"""Reads and checks the kinds of option that several commands take, typed or from Python."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from mptgen.errors import refusal, suggest

Item = TypeVar("Item", bound=str | Path)
Assignments = str | Sequence[str] | Mapping[str, str] | None


def one_or_more(*given: Item | Iterable[Item] | None) -> list[Item]:
    """The texts or paths, whether they come one by one or in lists."""
    groups = ([each] if isinstance(each, str | Path) else each or () for each in given)
    return [item for group in groups for item in group]


def name_list(given: str | Iterable[str]) -> tuple[str, ...]:
    """Distinct names, from a text with commas or from a list, whose names may hold commas."""
    names = given.split(",") if isinstance(given, str) else given
    return tuple(dict.fromkeys(filter(None, map(str.strip, names))))


def comma_separated(given: str | Iterable[str] | None) -> tuple[str, ...]:
    """Distinct names from an option that may be repeated, each time with commas."""
    return name_list(",".join(one_or_more(given)))


def assignments(given: Assignments, option: str, example: str) -> dict[str, str]:
    """A mapping, or texts like `name=value`."""
    if isinstance(given, Mapping):
        return {name: str(value) for name, value in given.items()}
    found: dict[str, str] = {}
    for text in one_or_more(given):
        name, _, value = (part.strip() for part in text.partition("="))
        if not (name and value):
            raise refusal(option, f"{text!r} needs a name, '=' and a value.", f"Write {example}.")
        if found.setdefault(name, value) != value:
            raise refusal(option, f"{name} is given twice.", "Keep one.")
    return found


def require_offered(option: str, given: Iterable[str], offered: Sequence[str]) -> None:
    for name in given:
        if name not in offered:
            raise refusal(option, f"{name!r} is not offered.", suggest(name, offered))


def require_seed(seed: int) -> None:
    if seed < 0:
        raise refusal("--seed", f"{seed} is negative.", "Give 0 or more.")
