from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from mptgen.cli import options
from mptgen.cli.data_options import with_data_options
from mptgen.cli.show import show


@with_data_options
def command(
    source: Annotated[str, Argument(metavar="IN", help="A model, or a file of counts.")],
    target: Annotated[
        Path, Argument(metavar="OUT", help="A .yaml, .eqn or .model file; for data, .csv or .mdt.")
    ],
    restrict: options.Restrict = None,
    patterns: options.Patterns = False,
    model: Annotated[
        str | None, Option(help="For data: the model that says which columns are categories.")
    ] = None,
    json: options.Json = False,
    **roles: Any,
) -> None:
    """Write a model or count data in another format. No prediction changes."""
    from mptgen.api.convert import convert

    show(convert(source, target, restrict=restrict, patterns=patterns, model=model, **roles), json)
