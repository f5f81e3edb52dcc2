"""`mptgen build`."""

import re
from pathlib import Path

from mptgen import files, shipped
from mptgen.api._changes import ModelReference
from mptgen.api._compiled import compile_source
from mptgen.errors import InputError, Problem, refusal
from mptgen.output.result import Result
from mptgen.output.table import Table
from mptgen.runtime.changes import Changes
from mptgen.runtime.model import HEADER
from mptgen.runtime.sources import locate_model

_SPEC_FILE = re.compile(r"[^.].*\.(ya?ml|eqn|model)", re.IGNORECASE)


def build(*specs: ModelReference, out: str | Path | None = None, check: bool = False) -> Result:
    """Generate a numpy module for each spec, or for each spec in a folder.

    Modules go to `out`, by default `generated`. With no specs, the shipped models are built, by
    default where they ship. With `check`, nothing is written, and `ok` says whether every module
    is up to date.
    """
    folder = Path(out) if out else Path("generated") if specs else shipped.GENERATED
    sources = _compile_all(_spec_paths(specs or (shipped.TREES,)))
    states = {name: _state(folder / f"{name}.py", source) for name, source in sources.items()}
    if not specs:
        left = [p.stem for p in sorted(folder.glob("*.py")) if p.stem not in sources]
        states |= {name: "orphaned" for name in left if out is None}
    if not check:
        for name in [name for name, state in states.items() if state == "foreign"]:
            files.require_replaceable(folder / f"{name}.py")
        for name in [name for name, state in states.items() if state in ("missing", "stale")]:
            with files.writable(folder), files.atomically(folder / f"{name}.py") as scratch:
                scratch.write_text(sources[name], encoding="utf-8", newline="\n")
            states[name] = "written"

    ok = set(states.values()) <= {"up to date", "written"}
    rows = [{"model": n, "file": str(folder / f"{n}.py"), "state": s} for n, s in states.items()]
    advice = "Run `mptgen build` without --check, and delete any orphaned module."
    table = Table.from_rows(rows, notes=[] if ok else [advice])
    return Result({"modules": table}, lambda: [table], ok or not check)


def _spec_paths(specs: tuple[ModelReference, ...]) -> list[Path]:
    paths: dict[str, Path] = {}
    for spec in specs:
        if Path(spec).is_dir():
            found = sorted(p for p in Path(spec).iterdir() if _SPEC_FILE.fullmatch(p.name))
            if not found:
                raise refusal(str(spec), "this folder holds no model files.", "Check the path.")
        else:
            found = [locate_model(spec)]
        for path in found:
            if not (first := paths.setdefault(path.stem, path)).samefile(path):
                raise refusal(str(path), f"{first} would give the same module.", "Rename one.")
    return list(paths.values())


def _compile_all(paths: list[Path]) -> dict[str, str]:
    sources = {}
    errors: list[InputError] = []
    for path in paths:
        try:
            sources[path.stem] = compile_source(path, Changes())
        except InputError as error:
            errors.append(error)
    if errors:
        problems: list[Problem] = [problem for error in errors for problem in error.problems]
        raise type(max(errors, key=lambda error: error.exit_status))(*problems)
    return sources


def _state(path: Path, source: str) -> str:
    if not path.exists():
        return "missing"
    with files.reading(path):
        present = path.read_text("utf-8", errors="replace")
    return (
        "up to date" if present == source else "stale" if present.startswith(HEADER) else "foreign"
    )
