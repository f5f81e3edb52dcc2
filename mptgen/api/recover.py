"""`mptgen recover`."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mptgen import files
from mptgen.api._changes import ModelReference, Per, Restrict
from mptgen.api._comparison.candidates import distinctly_named
from mptgen.api._planning.options import Conditions, Trials, Values
from mptgen.api._planning.plan import Planning, describe_plan, models_and_study
from mptgen.api._record import change_lines, recorded
from mptgen.arguments import one_or_more, require_offered
from mptgen.fitting.workers import Workers
from mptgen.labels import Floats, Labels
from mptgen.output.result import Block, Result
from mptgen.output.table import Table
from mptgen.stats import tidy
from mptgen.stats.recovery import Recovery, recoveries
from mptgen.stats.selection import checked_criterion

if TYPE_CHECKING:
    from mptgen.reporting.figures import Plot


def recover(
    *models: ModelReference | Sequence[ModelReference],
    study: str | Path | None = None,
    participants: int = 200,
    task: Conditions = None,
    outputs: str | Sequence[str] | None = None,
    trials: Trials = None,
    noise: float | None = None,
    values: Values = None,
    restrict: Restrict = None,
    per: Per = None,
    patterns: bool = False,
    criterion: str = "aic",
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    out: str | Path | None = None,
    format: str = "png",
) -> Result:
    """Simulate participants from each model, and see whether fits find its values and the model.

    The design is given as for `simulate`. The result has the DataFrames `parameters`, `estimates`
    and, for several models, `confusion`. Plots go to the folder `out` as png, svg or pdf; a
    notebook shows them, and `figures()` gives them as matplotlib Figures.
    """
    workers = Workers(jobs, scheduler)
    references, chosen = models_and_study(one_or_more(*models), study)
    planning = Planning(
        chosen, participants, task, outputs, trials, noise, values, restrict, per, patterns
    )
    candidates = distinctly_named(list(map(planning.candidate, references)))
    names, plans = [c.name for c in candidates], planning.plans([c.model for c in candidates])
    criterion = checked_criterion(criterion, plans[0].design.kind)
    if out is not None:  # The plots are written before the tables, which would be refused.
        files.earlier_tables(Path(out), "recover")
    found = recoveries(names, plans, seed, workers)
    choices = [each.choices(criterion, seed) for each in found] if len(found) > 1 else []
    used, shares = [name for name, _ in choices], np.array([row for _, row in choices])
    rows = [row for each in found for row in each.parameter_rows()]
    parameters = Table.from_rows(rows, "Parameter recovery", _parameter_notes(planning))
    simulated = [candidate.used() for candidate in candidates]
    plots = cache(
        lambda: [p.subtitled(change_lines(simulated)) for p in _plots(found, shares, used)]
    )
    paths = [] if out is None else _save(plots(), Path(out), format)

    def shown() -> list[Block]:
        where = f" in the design of {chosen.name}" if chosen else ""
        about = f"SIMULATED {plans[0].design.kind}{where}: {describe_plan(plans[0])}; seed {seed}."
        confusion = [_confusion_matrix(names, shares, used, criterion)] if choices else []
        written = "\n".join(f"Wrote {path}" for path in paths)
        return [about, parameters, *confusion, written or "--out FOLDER writes tables and plots."]

    confusion = [
        {"true": names[row], "chosen": names[column], "share": share, "criterion": used[row]}
        for (row, column), share in (np.ndenumerate(shares) if choices else ())
    ]
    fit = found[0].fit
    fields = {
        "models": names,
        "kind": fit.data.kind,
        "simulated": True,
        "seed": seed,
        "parameters": tidy.marked(parameters, fit),
        "confusion": tidy.marked(Table.from_rows(confusion), fit) if choices else Table({}),
        "estimates": lambda: _estimates(found),
        "files": list(map(str, paths)),
    }
    return recorded(Result(fields, shown, plots=plots), "recover", simulated, seed)


def _parameter_notes(planning: Planning) -> list[str]:
    return [
        "bias (estimate minus truth), rmse and correlation are over the determined, finite "
        "estimates, if those are at least half.",
        "boundary and undetermined are shares of all n.",
        f"{'Other true' if planning.values else 'True'} values are drawn over their whole range, "
        "which flatters correlations: --values a=0.3:0.7 narrows one.",
    ]


def _confusion_matrix(
    names: Sequence[str], shares: Floats, used: Sequence[str], criterion: str
) -> Table:
    notes = ["Rows: the true model. Columns: the share of participants won, with ties shared."]
    if np.isnan(shares).any():
        notes.append("FIA is undefined, as a model is not identifiable or too large to integrate.")
    if set(used) != {criterion}:
        notes.append("sse: the closest model left no degree of freedom to estimate the error from.")
    columns = {
        "true model": list(names),
        "by": list(used),
        **dict(zip(names, shares.T, strict=True)),
    }
    return Table(columns, "Model recovery", tuple(notes))


def _estimates(found: Sequence[Recovery]) -> Table:
    """Every model has the same task columns."""
    tables = [tidy.estimates_table(each.fit, {"true": each.truth}).columns for each in found]
    sizes = [len(table["value"]) for table in tables]
    model = Labels(np.repeat(np.arange(len(found)), sizes), tuple(each.name for each in found))
    columns = {
        name: Labels.of(text or "" for table in tables for text in table[name].tolist())
        if isinstance(cells, Labels)
        else np.concatenate([table[name] for table in tables])
        for name, cells in tables[0].items()
    }
    return Table({"true_model": model, **columns})


def _plots(found: Sequence[Recovery], shares: Floats, used: Sequence[str]) -> list["Plot"]:
    # Imported here because loading matplotlib takes longer than most recoveries.
    from mptgen.reporting.figures import with_file_names
    from mptgen.reporting.recovery_plots import confusion_plot, parameter_plots

    plots = [plot for each in found for plot in parameter_plots(each)]
    plots += [confusion_plot([each.name for each in found], shares, used)] if used else []
    return list(with_file_names([plot.of_simulated_data() for plot in plots]))


def _save(plots: Sequence["Plot"], folder: Path, image_format: str) -> list[Path]:
    from mptgen.output.images import FORMATS
    from mptgen.reporting.figures import save_plots

    require_offered("--format", [image_format], FORMATS)
    return save_plots(plots, folder, image_format)
