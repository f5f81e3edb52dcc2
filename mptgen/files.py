"""Reading text, and writing files whole without ever replacing someone else's."""

import hashlib
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mptgen.errors import Place, refusal

LEDGER = ".mptgen-written"
MOST_TEXT_BYTES = 1_000_000


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to read or decode `path` into a message for the user."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise refusal(
            str(path),
            "the file is not UTF-8 text.",
            "Save it with the encoding UTF-8 (in Excel, as CSV UTF-8 or as XLSX).",
        ) from error
    except OSError as error:
        raise refusal(
            str(path), f"the file cannot be read: {error.strerror}.", "Check the path."
        ) from error


def read_text(path: Path) -> str:
    """The text of a model, restriction or study file."""
    with reading(path):
        if path.stat().st_size > MOST_TEXT_BYTES:
            raise refusal(
                str(path),
                f"the file is larger than the limit of {MOST_TEXT_BYTES:,} bytes.",
                "Check that this is the file you meant.",
            )
        return path.read_text(encoding="utf-8-sig")


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def writing(path: Path, command: str = "") -> Iterator[Path]:
    """Write an output atomically, over nothing but an unedited output of an earlier run.

    A ledger in the same folder holds the digest of each file that mptgen wrote there. For one of
    a set of tables, it also holds the name and the `command` that made the set.
    """
    with writable(path):
        require_replaceable(path)
        with atomically(path) as scratch:
            yield scratch
            with (path.parent / LEDGER).open("a", encoding="utf-8") as ledger:
                owner = f" {command} {path.name}" if command else ""
                ledger.write(f"{_digest(scratch)}{owner}\n")


@contextmanager
def writable(path: Path) -> Iterator[None]:
    """Turn a failure to write at `path` into a message for the user."""
    try:
        yield
    except OSError as error:
        raise refusal(
            str(path), f"this cannot be written: {error.strerror}.", "Choose another place."
        ) from error


def write_text(path: Path, text: str) -> None:
    with writing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def require_replaceable(path: Path) -> None:
    """Refuse a path that holds anything but an unedited output of mptgen."""
    if not path.exists():
        return
    ledger = path.parent / LEDGER
    if not (path.is_file() and ledger.is_file() and _digest(path).encode() in ledger.read_bytes()):
        raise refusal(
            Place(str(path)),
            "this exists already, and mptgen did not write it or it was edited since.",
            "Move or delete it, or choose another name.",
        )


def earlier_tables(folder: Path, command: str) -> list[Path]:
    """The unedited tables of `command` in a folder, which must hold no other command's."""
    with writable(folder):
        ledger = folder / LEDGER
        lines = ledger.read_text("utf-8", "replace").splitlines() if ledger.is_file() else []
        entries = [fields for line in lines if len(fields := line.split(" ", 2)) == 3]
        owners = {(name, digest): owner for digest, owner, name in entries}
        paths = {folder / Path(name).name for name, _ in owners}
        found = {p: owners.get((p.name, _digest(p))) for p in sorted(paths) if p.is_file()}
    for path, owner in found.items():
        if owner not in (None, command):
            raise refusal(
                str(folder),
                f"this folder holds results of `mptgen {owner}`, such as {path.name}.",
                f"Give those of `{command}` a folder of their own, or move the others away.",
            )
    return [path for path, owner in found.items() if owner]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
