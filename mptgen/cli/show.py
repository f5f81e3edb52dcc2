"""Prints a result and sets the exit status."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from mptgen.output.result import Result


def show(result: "Result", json: bool, out: Path | None = None, table_format: str = "csv") -> None:
    if out is not None:
        for path in result.save(out, table_format):
            print(f"Wrote {path}", file=sys.stderr)
    if json:
        result.write_json(sys.stdout)
    else:
        print(result)
    if not result.ok:
        raise typer.Exit(1)
