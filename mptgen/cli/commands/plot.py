from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from mptgen.cli import options
from mptgen.cli.data_options import with_data_options
from mptgen.cli.show import show


@with_data_options
def command(
    studies: Annotated[
        list[str], Argument(help="Shipped names or study files; or one data file, with --model.")
    ],
    out: Annotated[Path, Option(help="Write the plots to this folder.")],
    kind: Annotated[
        list[str] | None, Option(help="fit, parameters or predictions. Default: all three.")
    ] = None,
    format: Annotated[str, Option(help="png, svg or pdf.")] = "png",
    model: Annotated[
        list[str] | None,
        Option(help="A model to add, and to draw the parameters of. May be repeated."),
    ] = None,
    by: Annotated[
        list[str] | None, Option(help="The factors to draw parameters by: rows,colours.")
    ] = None,
    data: options.StudyData = None,
    restrict: options.Restrict = None,
    per: options.Per = None,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
    **roles: Any,
) -> None:
    """Plot fit measures, parameters by factor, and observed against predicted values."""
    from mptgen.api.plot import plot

    result = plot(
        *studies,
        out=out,
        kind=kind or (),
        format=format,
        model=model or (),
        by=by or (),
        data=data or (),
        restrict=restrict,
        per=per,
        jobs=jobs,
        scheduler=scheduler,
        **roles,
    )
    show(result, json)
