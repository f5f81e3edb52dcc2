from typing import Annotated

from typer import Option

from mptgen.cli.options import Json, Model, Patterns
from mptgen.cli.show import show


def command(
    a: Model,
    b: Model,
    restrict_a: Annotated[
        list[str] | None, Option(help="A restriction on A, or a file of them. May be repeated.")
    ] = None,
    restrict_b: Annotated[list[str] | None, Option(help="The same for B.")] = None,
    patterns: Patterns = False,
    outputs: Annotated[
        str | None, Option(help="Compare on these outputs, not on all common ones.")
    ] = None,
    json: Json = False,
) -> None:
    """Say whether two models are equivalent, nested or different."""
    from mptgen.api.relate import relate

    show(relate(a, b, restrict_a, restrict_b, patterns, outputs), json)
