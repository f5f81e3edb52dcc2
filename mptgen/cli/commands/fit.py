from typing import Any

from mptgen.cli import options
from mptgen.cli.data_options import with_data_options
from mptgen.cli.show import show


@with_data_options
def command(
    model: options.Model,
    data: options.Data,
    restrict: options.Restrict = None,
    per: options.Per = None,
    patterns: options.Patterns = False,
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
        restrict=restrict,
        per=per,
        patterns=patterns,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        **roles,
    )
    show(result, json, out, table_format)
