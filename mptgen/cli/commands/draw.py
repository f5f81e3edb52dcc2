from pathlib import Path
from typing import Annotated

from typer import Option

from mptgen.cli import options
from mptgen.cli.show import show


def command(
    model: options.Model,
    out: Annotated[Path, Option(help="An .svg, .pdf or .png file; or .tex or .tikz for TikZ.")],
    values: Annotated[
        str | None,
        Option(help="Values for the edges: r=0.8,f=0.5, or the estimates.csv of `fit --out`."),
    ] = None,
    id: Annotated[
        str | None, Option(help="Show this participant's estimates, not the mean.")
    ] = None,
    tree: Annotated[list[str] | None, Option(help="Draw only this tree. May be repeated.")] = None,
    restrict: options.Restrict = None,
    standalone: Annotated[
        bool, Option("--standalone", help="Make TikZ a whole document, which pdflatex compiles.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Draw a model's trees or world table."""
    from mptgen.api.draw import draw

    show(
        draw(model, out, values=values, id=id, tree=tree, restrict=restrict, standalone=standalone),
        json,
    )
