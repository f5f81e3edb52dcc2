"""Observed against predicted ratings or proportions."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from mptgen.fitting.fit import Fit
from mptgen.labels import Floats, Labels
from mptgen.reporting.figures import GREY, MARKERS, PALETTE, Plot, add_key, label, new_figure
from mptgen.reporting.fit_plots import model_heading
from mptgen.reporting.spread import name_series
from mptgen.stats.count_measures import totals

MOST_POINTS = 4_000
_MOST_VECTOR_POINTS = 3_000
_BINS = 41
_WORDS = {
    "ratings": ("Predicted rating", "Observed rating", "answer", "output"),
    "counts": ("Expected proportion", "Observed proportion", "count", "tree"),
}


def prediction_plot(study: str, fits: Sequence[Fit]) -> Plot:
    """A panel per model."""
    title = f"{study}: observed against predicted"
    return Plot(f"{study}_predictions", f"{title}.", lambda: _figure(title, fits))


def _figure(title: str, fits: Sequence[Fit]) -> Figure:
    across, up, unit, series_name = _WORDS[fits[0].data.kind]
    size = 3.4 if len(fits) == 1 else 2.1
    figure, panels = new_figure(
        title,
        len(fits),
        simulated=fits[0].data.simulated,
        panel_size=(size, size + 0.3),
        margins=(1.5, 0.3),
        sharey=True,
    )
    answers = int(np.isfinite(fits[0].data.values).sum())
    series = list(dict.fromkeys(name for fit in fits for name in _series(fit).levels))
    series = series if 1 < len(series) <= len(PALETTE) else []
    shade, ends = LogNorm(1, max(answers, 10)), [0.0, 1.0]
    for axes, fit in zip(panels, fits, strict=True):
        x, y, own = _points(fit)
        ends = [x.min(initial=ends[0]), x.max(initial=ends[1])]
        if answers > MOST_POINTS:
            _draw_density(axes, x, y, shade)
        else:
            _draw_points(axes, x, y, own, series, answers * len(fits) > _MOST_VECTOR_POINTS)
        axes.axline((0, 0), slope=1, color=GREY, linewidth=0.7, zorder=3)
        axes.set(title=label(model_heading(fit), 24, 3), xlabel=across, yticks=[0, 0.5, 1])
        if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
            axes.set_ylabel(up)
    for axes in panels:
        axes.set(xlim=(ends[0] - 0.04, ends[1] + 0.04), ylim=(-0.04, 1.04))
        axes.locator_params(axis="x", nbins=3)
    key = f"Each point is one {unit} of one participant."
    if answers > MOST_POINTS:
        bar = figure.colorbar(ScalarMappable(shade), ax=panels, format="{x:,.0f}", shrink=0.8)
        bar.ax.yaxis.set_minor_formatter(NullFormatter())
        bar.set_label("Points per square")
    elif series:
        name_series(figure, series_name, series)
    add_key(figure, f"{key} On the line, the model fits exactly.")
    return figure


def _series(fit: Fit) -> Labels:
    """What each of the data's columns belongs to: itself, or for counts its tree."""
    trees = fit.model.signature.trees
    return Labels.of([tree for tree, own in trees.items() for _ in own] or fit.data.outputs)


@np.errstate(all="ignore")
def _points(fit: Fit) -> tuple[Floats, Floats, Labels]:
    observed = fit.data.values / (totals(fit) if fit.data.kind == "counts" else 1)
    given = np.isfinite(observed) & np.isfinite(fit.predictions)
    return fit.predictions[given], observed[given], _series(fit)[np.nonzero(given)[1]]


def _draw_points(
    axes: Axes, x: Floats, y: Floats, own: Labels, series: Sequence[str], rasterized: bool
) -> None:
    styles = np.array([series.index(name) if series else 0 for name in own.levels])[own.codes]
    size, alpha = (5, 0.9) if len(x) < 100 else (3, 0.55)
    for style in np.unique(styles).tolist():
        points = x[styles == style], y[styles == style]
        colour, mark = PALETTE[style], MARKERS[style]
        axes.plot(*points, mark, color=colour, ms=size, mew=0, alpha=alpha, rasterized=rasterized)


def _draw_density(axes: Axes, x: Floats, y: Floats, shade: LogNorm) -> None:
    low, high = x.min(initial=0), x.max(initial=1)
    columns, rows = (np.rint(v * (_BINS - 1)).astype(int) for v in ((x - low) / (high - low), y))
    tally = np.bincount(rows * _BINS + columns, minlength=_BINS**2).reshape(_BINS, _BINS)
    centres = np.linspace(low, high, _BINS), np.linspace(0, 1, _BINS)
    axes.pcolormesh(*centres, np.ma.masked_equal(tally, 0), norm=shade, rasterized=True)
