from typing import Annotated, Any

from typer import Argument, Option

from mptgen.cli import options, plan_options
from mptgen.cli.data_options import with_data_options
from mptgen.cli.show import show


@with_data_options
def command(
    data: Annotated[str, Argument(help="A CSV, XLSX or MDT file, or a study.")],
    models: Annotated[list[str], Argument(help="Shipped names or model files.")],
    restrict: Annotated[
        list[str] | None,
        Option(help="Add the first model with this restriction or file of them. May be repeated."),
    ] = None,
    equal: Annotated[
        list[str] | None,
        Option(
            help="Add the first model with these parameters equal across tasks: r, or c,r. "
            "May be repeated."
        ),
    ] = None,
    assume: Annotated[
        list[str] | None, Option(help="A restriction on all the models. May be repeated.")
    ] = None,
    per: options.Per = None,
    patterns: options.Patterns = False,
    study: Annotated[str | None, Option(help="Read the data file as this study says.")] = None,
    criterion: plan_options.Criterion = "aic",
    noise: Annotated[
        float | None,
        Option(help="For ratings, the error's SD as a share of the scale (default: estimated)."),
    ] = None,
    bootstrap: Annotated[
        int | None,
        Option(help="Draws where χ² does not apply (999; 199 for several people); 0 skips them."),
    ] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    table_format: options.TableFormat = "csv",
    json: options.Json = False,
    **roles: Any,
) -> None:
    """Compare models on the same data, and test those that lie within others."""
    from mptgen.api.compare import compare

    result = compare(
        data,
        *models,
        restrict=restrict,
        equal=equal,
        assume=assume,
        per=per,
        patterns=patterns,
        study=study,
        criterion=criterion,
        noise=noise,
        bootstrap=bootstrap,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        **roles,
    )
    show(result, json, out, table_format)
