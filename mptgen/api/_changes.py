"""A command's options as changes to a model."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from mptgen.arguments import name_list, one_or_more
from mptgen.errors import Place, refusal
from mptgen.files import read_text
from mptgen.runtime.changes import Changes

ModelReference = str | Path
Restrict = str | Path | Sequence[str | Path] | Mapping[str, str | float] | None
Per = str | Sequence[str] | Mapping[str, str | Sequence[str]] | None


def changes_of(
    restrict: Restrict = None,
    per: Per = None,
    derived: Mapping[str, str] | None = None,
    patterns: bool = False,
) -> Changes:
    """`restrict` holds texts or files; `per` is like {"g": ["bias"]} or "g=bias"."""
    if isinstance(restrict, Mapping):
        restrict = [f"{name} = {value}" for name, value in restrict.items()]
    lines = tuple(line for item in one_or_more(restrict) for line in _restriction_lines(item))
    return Changes(lines, tuple(_sharing(per)), tuple((derived or {}).items()), patterns)


def combined(first: Changes, then: Changes) -> Changes:
    """Both sets of restrictions. Where both speak of one name, `then` has the last word."""
    return Changes(
        first.restrict + then.restrict,
        tuple(dict(first.per + then.per).items()),
        tuple(dict(first.derived + then.derived).items()),
        first.patterns or then.patterns,
    )


def _restriction_lines(item: str | Path) -> list[tuple[str, Place]]:
    if isinstance(item, str) and not os.path.isfile(item):  # noqa: PTH113 (too long for a Path)
        if item.strip() and not any(sign in item for sign in "=<>≤≥"):
            cause = f"{item[:200]!r} is neither a restriction nor a file."
            raise refusal("--restrict", cause, 'Check the path, or quote it: --restrict "a < b".')
        return [(line, Place("--restrict")) for line in item.split("\n")]
    lines = read_text(Path(item)).split("\n")
    return [(line, Place(str(item), number)) for number, line in enumerate(lines, 1)]


def _sharing(per: Per) -> Iterable[tuple[str, tuple[str, ...]]]:
    if isinstance(per, Mapping):
        return [(name, name_list(columns)) for name, columns in per.items()]
    found = []
    for text in one_or_more(per):
        names, equals, columns = text.partition("=")
        if not (equals and name_list(names)):
            remedy = "Write PARAMETERS=COLUMNS: g=bias, or Do,Dn= for one value per participant."
            raise refusal("--per", f"{text!r} needs parameters and an '='.", remedy)
        found += [(name, name_list(columns)) for name in name_list(names)]
    return found
