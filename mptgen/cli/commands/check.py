from typing import Annotated

from typer import Option

from mptgen.cli.options import Json, Model, Patterns, Restrict
from mptgen.cli.show import show


def command(
    model: Model,
    restrict: Restrict = None,
    patterns: Patterns = False,
    outputs: Annotated[
        str | None, Option(help="Consider only these outputs, like MP,AC,DA,MT.")
    ] = None,
    time_limit: Annotated[float, Option(help="Seconds allowed for finding equalities.")] = 2.0,
    json: Json = False,
) -> None:
    """Print a model's equations, and say which parameters data can determine."""
    from mptgen.api.check import check

    show(check(model, restrict, patterns, outputs, time_limit), json)
