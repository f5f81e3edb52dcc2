"""Where the shipped models, generated modules and studies lie."""

import os
from pathlib import Path

from mptgen.errors import refusal, suggest

_PACKAGE = Path(__file__).parent
# A wheel holds these folders inside the package; a checkout holds them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "trees").is_dir() else _PACKAGE.parent
TREES = _ROOT / "trees"
GENERATED = _ROOT / "generated"
DATA = _ROOT / "data"


def names_in(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.yaml"))


def locate(reference: str | Path, folder: Path, what: str, beside: Path = Path()) -> Path:
    """The file meant by a name shipped in `folder`, or by a path relative to `beside`."""
    if not isinstance(reference, str | os.PathLike):
        cause = f"a {type(reference).__name__} is no {what}."
        raise refusal(what, cause, "Give a shipped name or a path, and check the arguments' order.")
    shipped = names_in(folder)
    if isinstance(reference, str) and reference in shipped:
        return folder / f"{reference}.yaml"
    path = beside / reference
    if path.is_file():
        return path
    nearby = [str(Path(reference).with_name(p.name)) for p in path.parent.glob("*.yaml")]
    raise refusal(
        str(reference),
        f"this is neither a shipped {what} nor a file.",
        suggest(str(reference), [*shipped, *nearby], "`mptgen list` shows what ships."),
    )
