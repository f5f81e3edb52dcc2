from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mptgen.cli import data_options as data
from mptgen.cli import options
from mptgen.cli.show import show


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
    id: data.Id = None,
    task: data.Task = None,
    sheet: data.Sheet = None,
    category: data.Category = None,
    count: data.Count = None,
    tree: data.Tree = None,
    trial: data.Trial = None,
    repeats: data.Repeats = False,
    json: options.Json = False,
) -> None:
    """Write a model or count data in another format. No prediction changes."""
    from mptgen.api.convert import convert

    result = convert(
        source,
        target,
        restrict=restrict,
        patterns=patterns,
        model=model,
        id=id,
        task=task,
        sheet=sheet,
        category=category,
        count=count,
        tree=tree,
        trial=trial,
        repeats=repeats,
    )
    show(result, json)
