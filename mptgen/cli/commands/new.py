from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mptgen.cli import options
from mptgen.cli.show import show

_KINDS = "endorsement (a tree for ratings), categories (trees for counts), worlds or equations."


def command(
    file: Annotated[Path, Argument(help="The YAML file to write.")],
    kind: Annotated[str, Option(help=_KINDS)] = "endorsement",
    json: options.Json = False,
) -> None:
    """Write a commented model to start from."""
    from mptgen.api.new import new

    show(new(file, kind), json)
