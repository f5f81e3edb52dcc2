"""How participants' values spread, drawn as one row of a panel."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from mptgen.labels import Floats
from mptgen.reporting.figures import GREY, MARKERS, PALETTE, label

MOST_DOTS = 200
KEY = (
    "Large mark: mean. Bar: middle half. Line: middle 90%. "
    f"Dots: participants, where there are at most {MOST_DOTS}; arrowheads lie past the axis."
)
_FAR = 1.5
"""The axis reaches this many times the span of the lines and means beyond them."""


@dataclass(frozen=True, eq=False)
class Row:
    """`values` are finite, one per participant. `series` chooses the colour and the mark.

    `mean` takes the place of the values' own mean.
    """

    position: float
    values: Floats
    remark: str
    series: int = 0
    mean: float | None = None


def draw_rows(
    axes: Axes, rows: Sequence[Row], height: float, limits: tuple[float, float] | None = None
) -> None:
    """Each row takes `height`, and has its remark in the right margin."""
    low, high = limits or _limits([row.values for row in rows if len(row.values)])
    margin = 0.04 * (high - low)
    axes.set_xlim(low - margin, high + margin)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]))
    axes.grid(axis="x")
    for row in rows:
        if len(row.values):
            _draw_row(axes, row, height, low, high)
    margin_axis = axes.secondary_yaxis("right")
    margin_axis.set_yticks([row.position for row in rows], [row.remark for row in rows])
    margin_axis.tick_params(length=0, labelsize=6.5, labelcolor=GREY, pad=1)
    margin_axis.spines["right"].set_visible(False)


def remark(axes: Axes, position: float, text: str) -> None:
    """Say why a row has nothing to show."""
    place = axes.get_yaxis_transform()
    axes.text(0.5, position, text, transform=place, ha="center", va="center", color=GREY, size=8)


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Rows lie at 0, 1, 2... from the top."""
    axes.set_yticks(range(len(names)), _distinct_labels(names, 28))
    axes.set_ylim(len(names) - 0.45, -0.55)
    axes.tick_params(axis="y", length=0)


def room_for(names: Sequence[str]) -> float:
    """The inches that these rows' names take."""
    return 0.2 + 0.065 * max(len(line) for name in names for line in label(name).split("\n"))


def name_series(figure: Figure, title: str, names: Sequence[str]) -> None:
    marks = [
        Line2D([], [], color=colour, marker=marker, linestyle="")
        for colour, marker, _ in zip(PALETTE, MARKERS, names, strict=False)
    ]
    legend = figure.legend(
        marks, ["level"] * len(marks), title=label(title, 18), loc="outside right center"
    )
    for text, name in zip(legend.get_texts(), _distinct_labels(names, 18), strict=True):
        text.set_text(name)  # Given directly, a name that starts with _ may be dropped.


def _distinct_labels(names: Sequence[str], width: int) -> list[str]:
    """Names that shortening makes alike are numbered."""
    short = [label(name, width) for name in names]
    return [text + f" ({n})" * (short.count(text) > 1) for n, text in enumerate(short, 1)]


def _limits(samples: Sequence[Floats]) -> tuple[float, float]:
    """All values, unless a few far ones would squeeze the others together."""
    if not samples:
        return 0, 1
    bulk = np.array([[*np.quantile(values, [0.05, 0.95]), values.mean()] for values in samples])
    reach = _FAR * np.ptp(bulk)
    dots = np.concatenate([bulk.ravel(), *(v for v in samples if len(v) <= MOST_DOTS)])
    low, high = max(dots.min(), bulk.min() - reach), min(dots.max(), bulk.max() + reach)
    slack = max(0.0, 0.01 - (high - low)) / 2  # Solver noise must not fill the axis.
    return low - slack, high + slack


def _draw_row(axes: Axes, row: Row, height: float, low: float, high: float) -> None:
    values, y, colour = row.values, row.position, PALETTE[row.series]
    if len(values) <= MOST_DOTS:
        ys = y + np.random.default_rng(0).uniform(-0.33, 0.33, len(values)) * height
        side = (values > high + 1e-9).astype(int) - (values < low - 1e-9)
        for beyond in np.unique(side).tolist():
            xs, marker = np.clip(values[side == beyond], low, high), "<o>"[beyond + 1]
            size, alpha = (4, 0.9) if beyond else (2.6, 0.45)
            axes.plot(xs, ys[side == beyond], marker, color=colour, ms=size, mew=0, alpha=alpha)
    for quantiles, width in (((0.05, 0.95), 0.9), ((0.25, 0.75), 3.5)):
        ends = np.quantile(values, quantiles)
        axes.plot(ends, [y, y], color=colour, linewidth=width, solid_capstyle="butt")
    mean, mark = values.mean() if row.mean is None else row.mean, MARKERS[row.series]
    axes.plot(mean, y, mark, color=colour, ms=6.5, mec="white", mew=0.9, label="mean")
