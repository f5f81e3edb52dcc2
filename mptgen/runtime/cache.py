"""Finds the generated module of a spec, if there is one that is still right."""

import contextlib
import functools
import hashlib
import os
from pathlib import Path

from mptgen import files, shipped
from mptgen.errors import InputError
from mptgen.runtime.changes import Changes
from mptgen.runtime.model import CompiledModel, load_source
from mptgen.runtime.sources import fingerprint, locate_model

_COMPILER = ("spec", "symbolic", "codegen", "runtime")


def find(spec: Path, changes: Changes) -> CompiledModel | None:
    """The shipped or cached module, unless it is missing, damaged or older than a spec."""
    for read in (_shipped_source, _cached_source):
        with contextlib.suppress(OSError, UnicodeDecodeError):
            if (source := read(spec, changes)) and _is_current(load_source(source), spec):
                return load_source(source)
    return None


def store(spec: Path, changes: Changes, source: str) -> None:
    """Keep a module for later runs. A cache that cannot be written only costs time."""
    with contextlib.suppress(OSError), files.atomically(_entry(spec, changes)) as scratch:
        scratch.write_text(f"{_seal(source)}\n{source}", encoding="utf-8")


def _shipped_source(spec: Path, changes: Changes) -> str | None:
    if spec.parent != shipped.TREES or changes != Changes():
        return None
    return (shipped.GENERATED / f"{spec.stem}.py").read_text("utf-8")


def _cached_source(spec: Path, changes: Changes) -> str | None:
    seal, _, source = _entry(spec, changes).read_text("utf-8").partition("\n")
    return source if seal == _seal(source) else None


def _is_current(model: CompiledModel, spec: Path) -> bool:
    try:
        for reference, expected in model.lineage:
            spec = locate_model(reference, spec.parent) if reference else spec
            if fingerprint(spec) != expected:
                return False
    except InputError:
        return False
    return True


def _entry(spec: Path, changes: Changes) -> Path:
    if not (folder := os.environ.get("MPTGEN_CACHE")):
        import platformdirs

        folder = platformdirs.user_cache_dir("mptgen")
    restrictions = [line for line, _ in changes.restrict]
    key = _compiler(), spec.name, fingerprint(spec), restrictions, changes.per, changes.derived
    digest = hashlib.sha256(ascii((key, changes.patterns)).encode()).hexdigest()
    return Path(folder) / f"{digest[:32]}.py"


def _seal(source: str) -> str:
    return f"# {hashlib.sha256(source.encode()).hexdigest()}"


@functools.cache
def _compiler() -> str:
    """A fingerprint of the code that generates and loads modules."""
    package = Path(shipped.__file__).parent
    paths = [
        p
        for part in _COMPILER
        for p in (package / part).rglob("*")
        if p.suffix in (".py", ".jinja")
    ]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(paths))).hexdigest()
