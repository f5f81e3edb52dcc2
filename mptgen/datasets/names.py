"""When two spellings are the same label."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence

from mptgen.errors import InputError

_SEPARATOR = re.compile(r"(?<=[^\W_])[ _:./|,;-]+(?=[^\W_])")
_EXPORTED_DIGITS = re.compile(r"x\d+")
"""A name in an EQN file starts with a letter, so `0101` is exported as `x0101`."""
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}


class Inexpressible(InputError):
    """The data hold answers that this model has no output for."""


def trim(text: str) -> str:
    """A label without outer blanks, or the apostrophe that keeps spreadsheets from running it."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    text = text.strip()
    if text.startswith("'") and text[1:].lstrip().startswith(("=", "+", "-", "@")):
        return text[1:].lstrip()
    return text


def fold(text: str) -> str:
    """What two labels share when they differ only in case or blanks."""
    text = trim(text)
    return " ".join((text if text.isascii() else text.translate(_FULL_WIDTH)).casefold().split())


def _parted(text: str) -> str:
    return _SEPARATOR.sub(" ", fold(text))


def _joined(text: str) -> str:
    return _SEPARATOR.sub("", fold(text))


def _unpadded(text: str) -> str:
    """Spreadsheets turn `0010` into `10`, and R turns that heading into `X0010`."""
    digits = re.fullmatch(r"['x]?0*(\d+?)(?:\.0)?", fold(text))
    return digits[1] if digits else fold(text)


class Names:
    """Finds a name under its closest spelling, and never one that two names share."""

    def __init__(self, names: Sequence[str], trees: Mapping[str, Sequence[str]] = {}) -> None:
        position = {name: index for index, name in enumerate(names)}
        in_full = [
            (name if name.startswith(f"{tree}:") else f"{tree}:{name}", position[name])
            for tree, members in trees.items()
            for name in members
            if name in position
        ]
        plain = list(position.items())
        self._stages = [
            *(_stage(key, plain) for key in (trim, fold, _parted)),
            *(_stage(key, in_full) for key in (trim, _exactly_parted, _parted)),
            _stage(_joined, [pair for pair in plain if not _joined(pair[0]).isdigit()]),
            _stage(_unpadded, [pair for pair in plain if pair[0].isdigit()]),
            _stage(_unpadded, [pair for pair in plain if _EXPORTED_DIGITS.fullmatch(pair[0])]),
        ]

    def find(self, text: str) -> int:
        """The position of the name that `text` spells, or -1."""
        for key, positions in self._stages:
            if (position := positions.get(key(text), -1)) >= 0:
                return position
        return -1


def _exactly_parted(text: str) -> str:
    return _SEPARATOR.sub(" ", trim(text))


def _stage(
    key: Callable[[str], str], spellings: Iterable[tuple[str, int]]
) -> tuple[Callable[[str], str], dict[str, int]]:
    positions: dict[str, int] = {}
    for spelling, position in spellings:
        if positions.setdefault(key(spelling), position) != position:
            positions[key(spelling)] = -1
    return key, positions
