from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mptgen.cli import options, plan_options
from mptgen.cli.show import show


def command(
    models: Annotated[
        list[str], Argument(help="Shipped names or model files. A study may come first.")
    ],
    study: plan_options.Study = None,
    participants: Annotated[int, Option(help="How many to simulate from each model.")] = 200,
    task: plan_options.Task = None,
    outputs: plan_options.Outputs = None,
    trials: plan_options.Trials = None,
    noise: plan_options.Noise = None,
    values: plan_options.Values = None,
    restrict: options.Restrict = None,
    per: options.Per = None,
    patterns: options.Patterns = False,
    criterion: plan_options.Criterion = "aic",
    seed: options.Seed = 0,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    out: Annotated[Path | None, Option(help="Write the tables and plots to this folder.")] = None,
    format: Annotated[str, Option(help="The plots' format: png, svg or pdf.")] = "png",
    table_format: options.TableFormat = "csv",
    json: options.Json = False,
) -> None:
    """See how well a design recovers the parameters, and tells models apart."""
    from mptgen.api.recover import recover

    result = recover(
        *models,
        study=study,
        participants=participants,
        task=task,
        outputs=outputs,
        trials=trials,
        noise=noise,
        values=values,
        restrict=restrict,
        per=per,
        patterns=patterns,
        criterion=criterion,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        out=out,
        format=format,
    )
    show(result, json, out, table_format)
