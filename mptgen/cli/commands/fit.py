from typing import Annotated, Any

from typer import Option

from mptgen.cli import options
from mptgen.cli.data_options import with_data_options
from mptgen.cli.show import show


@with_data_options
def command(
    model: options.Model,
    data: options.Data,
    study: Annotated[
        str | None, Option(help="A study that says how to read the data file.")
    ] = None,
    restrict: options.Restrict = None,
    per: options.Per = None,
    patterns: options.Patterns = False,
    level: Annotated[float, Option(help="Counts: the level of the intervals.")] = 0.95,
    bootstrap: Annotated[
        int, Option(help="Counts: resample this often, for errors, intervals and p.")
    ] = 0,
    resample: Annotated[str, Option(help="Counts: parametric or nonparametric.")] = "parametric",
    fia: Annotated[int | None, Option(min=0, help="Counts: draws for FIA; 0 skips it.")] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    table_format: options.TableFormat = "csv",
    json: options.Json = False,
    **roles: Any,
) -> None:
    """Fit a model to each participant's ratings or counts."""
    from mptgen.api.fit import fit

    result = fit(
        model,
        data,
        study=study,
        restrict=restrict,
        per=per,
        patterns=patterns,
        level=level,
        bootstrap=bootstrap,
        resample=resample,
        fia=fia,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        **roles,
    )
    show(result, json, out, table_format)
