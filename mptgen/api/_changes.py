"""A command's options as changes to a model."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from mptgen.errors import Place, refusal
from mptgen.files import read_text
from mptgen.runtime.changes import Changes

ModelReference = str | Path
Restrict = str | Path | Sequence[str | Path] | None
Per = str | Sequence[str] | Mapping[str, str | Sequence[str]] | None


def changes_of(
    restrict: Restrict = None,
    per: Per = None,
    derived: Mapping[str, str] | None = None,
    patterns: bool = False,
) -> Changes:
    """`restrict` holds texts or files; `per` is like {"g": ["bias"]} or "g=bias"."""
    given = [restrict] if isinstance(restrict, str | Path) else restrict or ()
    lines = tuple(line for item in given for line in _restriction_lines(item))
    return Changes(lines, tuple(_sharing(per)), tuple((derived or {}).items()), patterns)


def _restriction_lines(item: str | Path) -> list[tuple[str, Place]]:
    looks_like_text = isinstance(item, str) and any(sign in item for sign in "=<>≤≥")
    if looks_like_text and not os.path.isfile(item):  # noqa: PTH113 (a text may be too long a name)
        return [(line, Place("--restrict")) for line in str(item).split("\n")]
    lines = read_text(Path(item)).split("\n")
    return [(line, Place(str(item), number)) for number, line in enumerate(lines, 1)]


def _sharing(per: Per) -> Iterable[tuple[str, tuple[str, ...]]]:
    if isinstance(per, Mapping):
        return [(name, _listed(columns)) for name, columns in per.items()]
    found = []
    for text in [per] if isinstance(per, str) else per or ():
        names, equals, columns = text.partition("=")
        if not equals:
            remedy = "Write PARAMETERS=COLUMNS: g=bias, or Do,Dn= for one value per participant."
            raise refusal("--per", f"{text!r} has no '='.", remedy)
        found += [(name, _listed(columns)) for name in _listed(names)]
    return found


def _listed(names: str | Sequence[str]) -> tuple[str, ...]:
    parts = names.split(",") if isinstance(names, str) else names
    return tuple(part.strip() for part in parts if part.strip())
