"""`mptgen plot`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mptgen.api._changes import Per, Restrict
from mptgen.api._inputs import describe
from mptgen.api._record import change_lines, recorded
from mptgen.api._studies.fits import StudyFits
from mptgen.api._studies.loading import (
    StudyData,
)
from mptgen.api._studies.models import (
    Models,
    added_models,
)
from mptgen.api._studies.plots import KINDS, plots_of
from mptgen.api._studies.sources import FittedSource, fitted_sources
from mptgen.arguments import comma_separated, require_offered
from mptgen.datasets.reader import Source
from mptgen.errors import refusal
from mptgen.fitting.workers import Workers
from mptgen.output.images import FORMATS
from mptgen.output.result import Result
from mptgen.output.table import Table
from mptgen.reporting.figures import Plot, save_plots, with_file_names
from mptgen.reporting.fit_plots import overall_plot
from mptgen.stats.benchmark import Entry
from mptgen.stats.tidy import failure_notes


def plot(
    *studies: Source,
    out: str | Path | None = None,
    kind: str | Sequence[str] = (),
    format: str = "png",
    model: Models = (),
    by: str | Sequence[str] = (),
    data: StudyData = (),
    restrict: Restrict = None,
    per: Per = None,
    jobs: int = 1,
    scheduler: str | None = None,
    **roles: Any,
) -> Result:
    """Plot fit measures, parameters by factor, and observed against predicted values.

    Give studies, or one data file or DataFrame with `model` and the options of `fit`. `kind`
    chooses among fit, parameters and predictions. `model` adds to a study's models, and chooses
    whose parameters are drawn; `by` names the factors for those.

    Files go to the folder `out`, as png, svg or pdf. A notebook shows the plots, and the result's
    `figures()` gives them as matplotlib Figures.
    """
    kinds, factors = comma_separated(kind) or KINDS, comma_separated(by)
    require_offered("--kind", kinds, KINDS)
    require_offered("--format", [format], FORMATS)
    if not studies:
        raise refusal("STUDY", "there is nothing to plot.", "Give a study or a data file.")
    if factors and "parameters" not in kinds:
        raise refusal("--by", "only parameters are drawn by factor.", "Add --kind parameters.")
    fits, featured_only = StudyFits(Workers(jobs, scheduler)), kinds == ("parameters",)
    sources = fitted_sources(
        studies, added_models(model), data, restrict, per, roles, fits, featured_only
    )
    wanted = [found for s in sources for name in kinds for found in plots_of(s, name, factors)]
    plots = list(with_file_names([*wanted, *(_overall(sources) if "fit" in kinds else ())]))
    used = [each for source in sources for each in source.used]
    if restrict or per:
        plots = [each.subtitled(change_lines(used)) for each in plots]
    paths = [] if out is None else save_plots(plots, Path(out), format)
    left_out = [{"study": s.name, "reason": reason} for s in sources for reason in s.left_out]

    def shown() -> list[str]:
        about = [describe(*source.read) for source in sources if source.models]
        about += [note for source in sources for fit in source.fits for note in failure_notes(fit)]
        about += [f"Left out of {row['study']}: {row['reason']}" for row in left_out]
        written = "\n".join(f"Wrote {path}" for path in paths)
        offer = f"Plots: {', '.join(p.name for p in plots)}. Give `out` to write them to a folder."
        return ["\n".join(dict.fromkeys(about)), written or offer]

    fields = {
        "plots": Table.from_rows([{"name": p.name, "caption": p.caption} for p in plots]),
        "files": list(map(str, paths)),
        "simulated": any(fit.data.simulated for source in sources for fit in source.fits),
        "left_out": Table.from_rows(left_out),
    }
    return recorded(Result(fields, shown, plots=lambda: plots), "plot", used)


def _overall(sources: Sequence[FittedSource]) -> list[Plot]:
    entries = [
        Entry(source.study, fit)
        for source in sources
        for fit in source.fits
        if source.study and fit.data.kind == "ratings"
    ]
    return [found] if (found := overall_plot(entries)) else []
