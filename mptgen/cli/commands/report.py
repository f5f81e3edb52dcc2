from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from mptgen.cli import options
from mptgen.cli.data_options import with_data_options
from mptgen.cli.show import show


@with_data_options
def command(
    study: Annotated[
        str, Argument(help="A shipped name or a study file; or a data file, with --model.")
    ],
    out: Annotated[
        Path | None, Option(help="The HTML file to write. Default: STUDY_report.html.")
    ] = None,
    model: Annotated[
        list[str] | None, Option(help="A model of your own to add. May be repeated.")
    ] = None,
    by: Annotated[
        list[str] | None, Option(help="The factors to draw parameters by: rows,colours.")
    ] = None,
    data: options.StudyData = None,
    restrict: options.Restrict = None,
    per: options.Per = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
    **roles: Any,
) -> None:
    """Write one HTML page with a study's fits, plots, tests, diagrams and equations."""
    from mptgen.api.report import report

    result = report(
        study,
        out=out,
        model=model or (),
        by=by or (),
        data=data or (),
        restrict=restrict,
        per=per,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        **roles,
    )
    show(result, json)
