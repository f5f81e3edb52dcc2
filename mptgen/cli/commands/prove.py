from typing import Annotated

from typer import Argument, Option

from mptgen.cli.options import Json
from mptgen.cli.show import show


def command(
    a: Annotated[str | None, Argument(help="A model. By default, all that ship.")] = None,
    b: Annotated[str | None, Argument(help="A second model, to hold against the first.")] = None,
    mapping: Annotated[
        str | None,
        Option("--map", help="A's parameters in terms of B's (a = p3 + p4, ...), or a file."),
    ] = None,
    outputs: Annotated[str | None, Option(help="With two models, only these outputs.")] = None,
    json: Json = False,
) -> None:
    """Prove a model's expected equations, or that two models agree under a mapping."""
    from mptgen.api.prove import prove

    show(prove(a, b, mapping, outputs), json)
