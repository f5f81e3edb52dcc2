from typing import Annotated

from typer import Argument, Option

from mptgen.cli import options
from mptgen.cli.show import show


def command(
    study: Annotated[str, Argument(help="A shipped study's name, or a study file.")],
    model: Annotated[
        list[str] | None,
        Option(help="May be repeated. Default: the model of the study's analyses."),
    ] = None,
    restrict: options.Restrict = None,
    per: options.Per = None,
    data: options.StudyData = None,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    table_format: options.TableFormat = "csv",
    json: options.Json = False,
) -> None:
    """Predict each of a participant's tasks from their others, beside two baselines."""
    from mptgen.api.transfer import transfer

    result = transfer(
        study,
        model=model or (),
        restrict=restrict,
        per=per,
        data=data or (),
        jobs=jobs,
        scheduler=scheduler,
    )
    show(result, json, out, table_format)
