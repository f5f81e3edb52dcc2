import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from mptgen.cli import options
from mptgen.cli.show import show


def command(
    model: options.Model,
    derivation: Annotated[
        bool, Option("--derivation", help="Show each step from the paths or worlds to the result.")
    ] = False,
    standalone: Annotated[
        bool, Option("--standalone", help="Make a whole document, which pdflatex compiles.")
    ] = False,
    format: Annotated[str | None, Option(help="latex (the default), markdown or text.")] = None,
    restrict: options.Restrict = None,
    patterns: options.Patterns = False,
    out: Annotated[Path | None, Option(help="Write to this .tex, .md or .txt file.")] = None,
    json: options.Json = False,
) -> None:
    """Print a model's equations as LaTeX, Markdown or plain text."""
    from mptgen.api.latex import latex

    result = latex(
        model,
        derivation=derivation,
        standalone=standalone,
        format=format,
        restrict=restrict,
        patterns=patterns,
        out=out,
    )
    if out is not None:
        print(f"Wrote {out}", file=sys.stderr)
    if out is None or json:
        show(result, json)
