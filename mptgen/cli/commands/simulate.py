from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mptgen.cli import options, plan_options
from mptgen.cli.show import show


def command(
    source: Annotated[
        str | None, Argument(metavar="MODEL_OR_STUDY", help="A shipped name or a file.")
    ] = None,
    model: Annotated[
        str | None, Option(help="With a study, the true model (default: that of its analyses).")
    ] = None,
    study: plan_options.Study = None,
    participants: plan_options.Participants = None,
    task: plan_options.Task = None,
    outputs: plan_options.Outputs = None,
    trials: plan_options.Trials = None,
    noise: plan_options.Noise = None,
    values: plan_options.Values = None,
    restrict: options.Restrict = None,
    per: options.Per = None,
    patterns: options.Patterns = False,
    seed: options.Seed = 0,
    out: Annotated[Path | None, Option(help="The CSV file to write.")] = None,
    json: options.Json = False,
) -> None:
    """Simulate ratings or counts from a model, in a study's design or your own."""
    from mptgen.api.simulate import simulate

    result = simulate(
        source,
        model=model,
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
        seed=seed,
        out=out,
    )
    show(result, json)
