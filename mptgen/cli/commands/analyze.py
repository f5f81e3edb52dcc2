from typing import Annotated

from typer import Argument, Option

from mptgen.cli import options
from mptgen.cli.show import show


def command(
    study: Annotated[str, Argument(help="A shipped study's name, or a study file.")],
    model: Annotated[str | None, Option(help="Analyse this model, not the planned one.")] = None,
    parameter: Annotated[
        list[str] | None, Option(help="Test only these parameters or derived quantities: a,b.")
    ] = None,
    compare: Annotated[
        str | None, Option(help="Compare this factor's levels, in place of the planned analyses.")
    ] = None,
    correlate: Annotated[
        str | None, Option(help="Correlate with this answer, in place of the planned analyses.")
    ] = None,
    by: Annotated[
        list[str] | None, Option(help="Repeat the tests at each level of these factors: a,b.")
    ] = None,
    where: Annotated[
        list[str] | None, Option(help="Keep one level: FACTOR=LEVEL. May be repeated.")
    ] = None,
    derived: Annotated[
        list[str] | None, Option(help="Test a combination too: 'mp=r*(1-e)'. May be repeated.")
    ] = None,
    restrict: options.Restrict = None,
    per: options.Per = None,
    data: options.StudyData = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    table_format: options.TableFormat = "csv",
    json: options.Json = False,
) -> None:
    """Test a model's parameters across a study's conditions."""
    from mptgen.api.analyze import analyze

    result = analyze(
        study,
        model=model,
        parameter=parameter or (),
        compare=compare,
        correlate=correlate,
        by=by or (),
        where=where,
        derived=derived,
        restrict=restrict,
        per=per,
        data=data or (),
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
    )
    show(result, json, out, table_format)
