"""Fit measures per model, with their spread over participants."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from mptgen.fitting.fit import Fit
from mptgen.labels import Floats
from mptgen.output.table import Table
from mptgen.reporting import spread
from mptgen.reporting.figures import INK, Plot, add_key, new_figure
from mptgen.stats.benchmark import Entry, overall_table
from mptgen.stats.count_measures import count_measures
from mptgen.stats.rating_measures import rating_measures

_MEASURES = {
    "ratings": {"rmse": "RMSE", "rmse_adj": "Adjusted RMSE", "r2": "R²"},
    "counts": {"g2": "G²", "aic": "AIC", "bic": "BIC"},
}
_ORDER = {"ratings": "rmse", "counts": "aic"}
_KEY = f"{spread.KEY} At the right: the participants for whom the measure is defined."


def model_heading(fit: Fit) -> str:
    """A model that rules out some people's answers must not look good on the rest alone."""
    unfitted = len(np.unique(fit.data.participant.codes[~np.isfinite(fit.loss)]))
    return fit.model.name + f" ({unfitted:,} not fitted)" * bool(unfitted)


def fit_plot(study: str, fits: Sequence[Fit]) -> Plot:
    """The models that were fitted to one study, best first."""
    kind, simulated = fits[0].data.kind, fits[0].data.simulated

    def draw() -> Figure:
        measure = rating_measures if kind == "ratings" else count_measures
        tables = {model_heading(fit): [measure(fit)] for fit in fits}
        return _figure(f"{study}: fit per participant", kind, tables, simulated, _KEY)

    return Plot(f"{study}_fit", f"Fit of each model to {study}.", draw)


def overall_plot(entries: Sequence[Entry]) -> Plot | None:
    """The models of the overall table, on the studies that all of them express."""
    table = overall_table(entries)
    if not len(table):
        return None
    models, simulated = table.columns["model"], table.columns["simulated"][0]
    grid: dict[str, dict[str, Table]] = {}
    for entry in entries:
        if entry.fit.data.simulated == simulated:
            grid.setdefault(entry.study.name, {})[entry.fit.model.name] = entry.measures
    studies = [study for study, own in grid.items() if all(name in own for name in models)]
    tables = {name: [grid[study][name] for study in studies] for name in models}
    title = f"Overall fit: {', '.join(studies)}"
    key = _KEY.replace("mean.", "mean of the studies' means. Ticks: each study's mean.")
    plot = Plot(
        "overall_fit", f"{title}.", lambda: _figure(title, "ratings", tables, simulated, key)
    )
    return plot.of_simulated_data() if simulated else plot


def _figure(
    title: str, kind: str, tables: Mapping[str, Sequence[Table]], simulated: bool, key: str
) -> Figure:
    """`tables` has each model's measures in each study."""
    models = sorted(tables, key=lambda name: _rank(_defined(tables[name], _ORDER[kind])))
    figure, panels = new_figure(
        title,
        len(_MEASURES[kind]),
        simulated=simulated,
        panel_size=(2.3, 0.34 * len(models) + 0.65),
        margins=(spread.room_for(models), 0.3),
        sharey=True,
    )
    for axes, (measure, heading) in zip(panels, _MEASURES[kind].items(), strict=True):
        rows = []
        for position, model in enumerate(models):
            samples = _defined(tables[model], measure)
            values = np.concatenate(samples) if samples else np.empty(0)
            means = [sample.mean() for sample in samples]
            mean = float(np.mean(means)) if means else None
            rows.append(spread.Row(position, values, f"{len(values):,}", mean=mean))
            if len(means) > 1:
                axes.plot(means, [position] * len(means), "|", color=INK, ms=11, zorder=3)
            if not means:
                spread.remark(axes, position, "undefined")
        spread.draw_rows(axes, rows, 0.9)
        spread.name_rows(axes, models)
        axes.set_xlabel(f"{heading} ({'higher' if measure == 'r2' else 'lower'} is better)")
    add_key(figure, key)
    return figure


def _defined(tables: Sequence[Table], measure: str) -> list[Floats]:
    """Each study's values. A measure that is undefined in one study is undefined overall."""
    samples = [(v := table.columns[measure])[np.isfinite(v)] for table in tables]
    return samples if all(map(len, samples)) else []


def _rank(samples: Sequence[Floats]) -> tuple[int, float]:
    """Models that fit more of the participants come first."""
    mean = round(np.mean([sample.mean() for sample in samples]), 5) if samples else np.inf
    return -sum(map(len, samples)), mean
