"""A model's estimates by the levels of a factor, with the participant as the unit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mptgen.datasets.dataset import Dataset
from mptgen.fitting.fit import Fit
from mptgen.fitting.layout import cells
from mptgen.labels import Integers, group_rows
from mptgen.reporting import spread
from mptgen.reporting.figures import PALETTE, Plot, add_key, label, new_figure
from mptgen.stats.quantity import Quantity
from mptgen.stats.structure import unidentified

MOST_CELLS = 40
_MOST_PANELS, _COLUMNS, _ROWS_PER_PAGE = 12, 4, 48
_KEY = (
    f"{spread.KEY} Each participant counts once, with their mean over the tasks in a row. "
    "At the right: participants, and in parentheses the estimates left out as undetermined, "
    "failed or infinite."
)


@dataclass(frozen=True)
class Grouping:
    """The first factor gives the rows, and the others the colours. `where` chooses tasks."""

    factors: tuple[str, ...] = ()
    where: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class _Layout:
    """Each cell's tasks, under its row and its series."""

    cells: Mapping[tuple[int, int], Integers]
    rows: Sequence[str]
    series: Sequence[str]
    note: str


def parameter_plots(study: str, fit: Fit, grouping: Grouping) -> list[Plot]:
    """A panel per quantity, on as many pages as it takes. With no factor, a row may do."""
    layout, names = _lay_out(fit.data, grouping), fit.model.quantities
    if not layout.cells:
        return []
    tall = max(1, _ROWS_PER_PAGE // (len(layout.rows) * len(layout.series)))
    size, draw = min(_MOST_PANELS, _COLUMNS * tall), partial(_as_panels, grouping=grouping)
    if not grouping.factors and all(fit.model.ranges[name] == (0, 1) for name in names):
        size, draw = _ROWS_PER_PAGE, partial(_as_rows)
    pages = [names[start : start + size] for start in range(0, len(names), size)]
    chosen = [f"{name} = {level}" for name, level in grouping.where.items()]
    by = f" by {' and '.join(grouping.factors)}" if grouping.factors else ""
    title = ", ".join([f"{study}: parameters of {fit.model.name}{by}", *chosen])
    stem = "_".join([study, "parameters", fit.model.name, *grouping.factors])
    stem = "_".join([stem, *grouping.where.values()])
    hidden = unidentified(fit)
    return [
        Plot(
            f"{stem}_{number}" if pages[1:] else stem,
            f"{title}.{layout.note}",
            partial(draw, title, fit, page, hidden, layout),
        )
        for number, page in enumerate(pages, 1)
    ]


def _lay_out(data: Dataset, grouping: Grouping) -> _Layout:
    chosen = np.ones(len(data), bool)
    for name, level in grouping.where.items():
        column = data.factors[name]
        chosen &= np.array([text == level for text in column.levels])[column.codes]
    tasks = np.flatnonzero(chosen)
    columns = [data.factors[name][tasks] for name in grouping.factors]
    cell, first = group_rows([column.codes for column in columns], len(tasks))
    largest = np.argsort(-np.bincount(cell), kind="stable")[:MOST_CELLS].tolist()
    found = {tuple(int(c.codes[first[i]]) for c in columns): tasks[cell == i] for i in largest}
    # Too many series to tell apart by colour get rows of their own.
    rows, series = ({key[part] for key in found} for part in (slice(1), slice(1, None)))
    coloured = len(series) <= len(PALETTE) and len(rows) * len(series) <= 2 * MOST_CELLS
    split = 1 if coloured else len(columns)
    row_keys = sorted({key[:split] for key in found})
    series_keys = sorted({key[split:] for key in found})

    def named(codes: tuple[int, ...], start: int) -> str:
        return ", ".join(c.levels[code] for c, code in zip(columns[start:], codes, strict=False))

    note = f" Only the {MOST_CELLS} largest of {len(first):,} cells are shown."
    return _Layout(
        {(row_keys.index(k[:split]), series_keys.index(k[split:])): v for k, v in found.items()},
        [named(key, 0) if key else "all" for key in row_keys],
        [named(key, split) for key in series_keys],
        note if len(first) > MOST_CELLS else "",
    )


def _as_rows(
    title: str, fit: Fit, names: Sequence[str], hidden: Sequence[str], layout: _Layout
) -> Figure:
    figure, (axes,) = new_figure(
        title,
        simulated=fit.data.simulated,
        panel_size=(4.5, 0.3 * len(names) + 0.4),
        margins=(spread.room_for(names), 0.3),
    )
    rows = []
    for position, name in enumerate(names):
        if name in hidden:
            spread.remark(axes, position, "not identified")
        else:
            rows.append(_row(fit, Quantity(fit, name), layout.cells[0, 0], position))
    spread.draw_rows(axes, rows, 0.9, (0, 1))
    spread.name_rows(axes, names)
    add_key(figure, _KEY)
    return figure


def _as_panels(
    title: str,
    fit: Fit,
    names: Sequence[str],
    hidden: Sequence[str],
    layout: _Layout,
    grouping: Grouping,
) -> Figure:
    coloured = bool(layout.series[0])
    row_height = max(0.34, 0.2 * len(layout.series) + 0.1)
    figure, panels = new_figure(
        title,
        len(names),
        simulated=fit.data.simulated,
        columns=_COLUMNS,
        panel_size=(2.0, row_height * len(layout.rows) + 0.7),
        margins=(spread.room_for(layout.rows) + 1.2 * coloured, 0.45),
        sharey=True,
    )
    for axes, name in zip(panels, names, strict=True):
        quantity = Quantity(fit, name)
        shared = [factor for factor in grouping.factors if quantity.shared_across(factor)]
        axes.set_title(label(name + f" (shared over {', '.join(shared)})" * bool(shared), 22))
        spread.name_rows(axes, layout.rows)
        if name in hidden:
            spread.remark(axes, (len(layout.rows) - 1) / 2, "not identified")
            axes.set_xticks([])
        else:
            _draw_panel(axes, fit, quantity, layout)
    if coloured:
        spread.name_series(figure, ", ".join(grouping.factors[1:]), layout.series)
    add_key(figure, _KEY + layout.note)
    return figure


def _draw_panel(axes: Axes, fit: Fit, quantity: Quantity, layout: _Layout) -> None:
    step, rows = 0.8 / len(layout.series), []
    for (row, series), tasks in layout.cells.items():
        position = row + (series + 0.5) * step - 0.4
        if quantity.estimated[tasks].any():
            rows.append(_row(fit, quantity, tasks, position, series))
        else:
            spread.remark(axes, position, "fixed")
    low, high = fit.model.ranges[quantity.name]
    spread.draw_rows(axes, rows, step, (low, high) if 0 < high - low <= 1 else None)


def _row(
    fit: Fit, quantity: Quantity, tasks: Integers, position: float, series: int = 0
) -> spread.Row:
    infinite = np.isinf(quantity.values[tasks])
    sample = quantity.sample(tasks[~infinite])
    left_out = sample.undetermined
    if infinite.any():
        left_out += len(np.unique(cells(fit.data, fit.model.per[quantity.name])[tasks[infinite]]))
    remark = f"{len(sample.known):,}" + f" ({left_out:,})" * bool(left_out)
    return spread.Row(position, sample.known, remark, series)
