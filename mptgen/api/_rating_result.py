"""What `fit` returns for ratings."""

from functools import cache

from mptgen.api._inputs import describe
from mptgen.fitting.fit import Fit
from mptgen.output.result import Block, Result
from mptgen.output.table import Table
from mptgen.stats import tidy
from mptgen.stats.rating_measures import (
    MEASURES,
    mean_measures,
    rating_measures,
    undefined_measures,
)


def rating_result(fit: Fit) -> Result:
    measures = rating_measures(fit)
    summary = mean_measures(measures, ("sse", *MEASURES))
    parameters = cache(lambda: tidy.estimate_summary(fit))

    def shown() -> list[Block]:
        rows = [
            {"measure": m, "mean": summary[m], "participants": summary[f"n_{m}"]} for m in MEASURES
        ]
        notes = [*undefined_measures(measures), *tidy.failure_notes(fit)]
        return [
            f"{fit.model.name} fitted to {describe(fit.data)}",
            Table.from_rows(rows, "Fit", notes),
            parameters(),
            "--out FOLDER or --json gives each participant's fit, estimates and predictions.",
        ]

    fields = {
        **tidy.about(fit),
        "participants": tidy.marked(measures, fit),
        "estimates": lambda: tidy.estimates_table(fit),
        "predictions": lambda: tidy.predictions_table(fit, {"predicted": fit.predictions}),
        "parameters": lambda: tidy.marked(parameters(), fit),
        "summary": {**summary, "participants": len(measures), "missing": fit.data.missing},
    }
    return Result(fields, shown)
