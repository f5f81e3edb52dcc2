from typing import Annotated

from typer import Argument, Option

from mptgen.cli import options
from mptgen.cli.show import show


def command(
    studies: Annotated[
        list[str] | None, Argument(help="Shipped names or study files. Default: all shipped.")
    ] = None,
    model: Annotated[
        list[str] | None, Option(help="A model of your own to add. May be repeated.")
    ] = None,
    data: options.StudyData = None,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    table_format: options.TableFormat = "csv",
    json: options.Json = False,
) -> None:
    """Fit the rating models to studies, beside the published values."""
    from mptgen.api.bench import bench

    result = bench(
        *studies or (), model=model or (), data=data or (), jobs=jobs, scheduler=scheduler
    )
    show(result, json, out, table_format)
