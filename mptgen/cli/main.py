"""The entry point."""

import importlib
import os
import pkgutil
import sys
from typing import Annotated

import typer

from mptgen import __version__
from mptgen.cli import commands
from mptgen.errors import InputError


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"mptgen {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """A compiler for cognitive models: write a tree, print its equations, fit it to data."""


def run(arguments: list[str]) -> int:
    """Run one command and return its exit status."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_root)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [name for name in names if [name] == arguments[:1]] or names:
        app.command(name)(importlib.import_module(f"{commands.__name__}.{name}").command)
    try:
        app(arguments, prog_name="mptgen")
    except InputError as error:
        print(error, file=sys.stderr)
        return error.exit_status
    except SystemExit as stop:
        return int(stop.code or 0)
    return 0


def main() -> None:
    # The solver's matrices are small: threads of the linear algebra library only cost start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    sys.exit(run(sys.argv[1:]))
