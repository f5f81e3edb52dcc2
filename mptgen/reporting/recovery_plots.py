"""Estimates against true values, and which model wins on whose data."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mptgen.labels import Floats
from mptgen.reporting.figures import GREY, INK, PALETTE, Plot, label, new_figure
from mptgen.stats.recovery import Recovery, accuracy

_MOST_PANELS = 16
_MOST_POINTS = 2000


def parameter_plots(recovery: Recovery) -> list[Plot]:
    """One figure, or several for a model of many parameters."""
    pairs = list(recovery.pairs().items())
    stem = f"recovery_{recovery.name}"
    pages = [dict(pairs[at : at + _MOST_PANELS]) for at in range(0, len(pairs), _MOST_PANELS)]
    caption = (
        f"Estimates of {recovery.name} against the values that its data were simulated from. "
        f"Undetermined estimates are left out; a panel shows at most {_MOST_POINTS:,} points."
    )
    return [
        Plot(stem + f"_{number}" * (len(pages) > 1), caption, partial(_parameters, recovery, page))
        for number, page in enumerate(pages, 1)
    ]


def confusion_plot(names: Sequence[str], shares: Floats, criteria: Sequence[str]) -> Plot:
    """`criteria` says what decided in each row."""
    criterion = " or ".join(dict.fromkeys(criteria)).upper()
    caption = f"For each true model, the share of participants that each model wins by {criterion}."
    return Plot("confusion", caption, partial(_confusion, names, shares, criterion))


def _parameters(recovery: Recovery, pairs: dict[str, tuple[Floats, Floats]]) -> Figure:
    title = f"Parameter recovery: {recovery.name}"
    figure, axes = new_figure(title, len(pairs), simulated=True, panel_size=(2.2, 2.5))
    for panel, (name, (true, found)) in zip(axes, pairs.items(), strict=True):
        _scatter(panel, true, found, recovery.fit.model.ranges[name])
        measures, lost = accuracy(true, found), np.isnan(found).mean()
        facts = [f"r = {measures['correlation']:.2f}"] * bool(np.isfinite(measures["correlation"]))
        facts += [f"RMSE = {measures['rmse']:.3f}"] * bool(np.isfinite(measures["rmse"]))
        lines = [", ".join(facts), f"{lost:.1%} undetermined" * bool(lost)]
        panel.set_title(label(name, 22, 1), pad=26)
        panel.annotate(
            "\n".join(filter(None, lines)),
            (0.5, 1),
            (0, 22),
            "axes fraction",
            "offset points",
            ha="center",
            va="top",
            color=GREY,
            fontsize=8,
        )
    figure.supxlabel("true value")
    figure.supylabel("estimate")
    return figure


def _scatter(panel: Axes, true: Floats, found: Floats, ends: tuple[float, float]) -> None:
    """An endless range is cut to the true values. Estimates beyond it are drawn at its edge."""
    room = 0.25 * np.ptp(true) or 1
    near = true.min() - room, true.max() + room
    low, high = (end if np.isfinite(end) else cut for end, cut in zip(ends, near, strict=True))
    step = -(-len(true) // _MOST_POINTS)
    chosen = np.random.default_rng(0).permutation(len(true))[::step]
    x, y = true[chosen], found[chosen]
    style = {"s": 9, "alpha": 0.6 if len(x) < 400 else 0.35, "linewidths": 0}
    for marker, colour, points in (
        ("o", PALETTE[0], (y >= low) & (y <= high)),
        ("^", PALETTE[5], y > high),
        ("v", PALETTE[5], y < low),
    ):
        panel.scatter(x[points], np.clip(y[points], low, high), marker=marker, c=colour, **style)  # type: ignore[arg-type]
    panel.plot([low, high], [low, high], color=GREY, linewidth=0.8)
    margin = 0.04 * (high - low)
    panel.set(xlim=(low - margin, high + margin), ylim=(low - margin, high + margin))
    panel.locator_params(nbins=5)


def _confusion(names: Sequence[str], shares: Floats, criterion: str) -> Figure:
    side = 1.0 + 0.6 * len(names)
    title = f"Model recovery: share of participants won, by {criterion}"
    figure, (panel,) = new_figure(
        title, simulated=True, panel_size=(side, side), margins=(2.0, 1.1)
    )
    panel.imshow(shares, vmin=0, vmax=1)
    for (row, column), share in np.ndenumerate(shares):
        text, colour = (
            f"{share:.0%}" if np.isfinite(share) else "-",
            "white" if share < 0.55 else INK,
        )
        panel.text(column, row, text, ha="center", va="center", color=colour)
    labels = [label(name) for name in names]
    panel.set_xticks(range(len(names)), labels, rotation=35, ha="right", rotation_mode="anchor")
    panel.set_yticks(range(len(names)), labels)
    panel.set(xlabel="winning model", ylabel="true model")
    panel.spines[:].set_visible(False)
    return figure
