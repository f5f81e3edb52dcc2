"""A commented model file to start from."""

from importlib.resources import files as package_files
from pathlib import Path

from mptgen import files
from mptgen.errors import refusal, suggest
from mptgen.output.result import Result

KINDS = ("endorsement", "categories", "worlds", "equations")


def new(file: str | Path, kind: str = "endorsement") -> Result:
    """Write a starter that builds as it is. An existing file is never replaced."""
    if kind not in KINDS:
        raise refusal("--kind", f"{kind!r} is not a kind of model.", suggest(kind, KINDS))
    path = Path(file if Path(file).suffix or not Path(file).name else f"{file}.yaml")
    if path.suffix.lower() not in (".yaml", ".yml"):
        remedy = "End its name in .yaml; `mptgen convert` makes other formats from it."
        raise refusal(str(path), "a new model is a YAML file.", remedy)
    with files.writable(path):
        if path.exists() or path.is_symlink():
            raise refusal(str(path), "this exists already.", "Choose another name.")
    starter = package_files("mptgen.spec") / "starters" / f"{kind}.yaml"
    files.write_text(path, starter.read_text(encoding="utf-8"))
    summary = f"Wrote {path}. Edit it, then see its equations with: mptgen check {path}"
    return Result({"file": str(path), "kind": kind}, lambda: [summary])
