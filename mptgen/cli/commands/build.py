from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mptgen.cli import options
from mptgen.cli.show import show


def command(
    specs: Annotated[
        list[str] | None, Argument(help="Model files or folders. Default: the shipped models.")
    ] = None,
    out: Annotated[Path | None, Option(help="The folder for the modules.")] = None,
    check: Annotated[bool, Option("--check", help="Write nothing; fail if one is stale.")] = False,
    json: options.Json = False,
) -> None:
    """Generate a standalone numpy module from each model."""
    from mptgen.api.build import build

    show(build(*specs or (), out=out, check=check), json)
