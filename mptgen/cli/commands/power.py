from typing import Annotated

from typer import Option

from mptgen.cli import options, plan_options
from mptgen.cli.show import show


def command(
    model: options.Model,
    values: plan_options.Values = None,
    null: Annotated[
        list[str] | None,
        Option(help="A restriction of the null hypothesis, or a file of them. May be repeated."),
    ] = None,
    equal: Annotated[
        list[str] | None,
        Option(help="Parameters that the null hypothesis holds equal across conditions: r or c,r."),
    ] = None,
    null_model: Annotated[str | None, Option(help="The null hypothesis as a model.")] = None,
    task: plan_options.Task = None,
    trials: plan_options.Trials = None,
    participants: Annotated[int, Option(help="How many people's trials are pooled.")] = 1,
    restrict: options.Restrict = None,
    per: options.Per = None,
    patterns: options.Patterns = False,
    alpha: Annotated[float, Option(help="The significance level.")] = 0.05,
    target: Annotated[float, Option(help="The power to find the size for.")] = 0.8,
    draws: Annotated[
        int | None, Option(help="Simulate so many studies (10000 where χ² does not apply).")
    ] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Find the power of a test on counts, and the number of trials that it needs."""
    from mptgen.api.power import power

    result = power(
        model,
        values=values,
        null=null,
        equal=equal,
        null_model=null_model,
        task=task,
        trials=trials,
        participants=participants,
        restrict=restrict,
        per=per,
        patterns=patterns,
        alpha=alpha,
        target=target,
        draws=draws,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
    )
    show(result, json)
