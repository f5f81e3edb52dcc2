"""A fit's estimates and predictions as long tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mptgen import __version__
from mptgen.fitting.estimates import STATUS_NAMES, Status
from mptgen.fitting.fit import Fit
from mptgen.fitting.layout import cells
from mptgen.labels import Flags, Floats, Integers, Labels
from mptgen.output.table import Table
from mptgen.stats.structure import unidentified


def reported(fit: Fit) -> Flags:
    """Where each estimate stands once: a shared parameter in the first task that shares it."""
    shown = np.zeros(fit.estimates.status.shape, bool)
    for column, name in enumerate(fit.model.quantities):
        rows = np.flatnonzero(fit.estimates.status[:, column] != Status.FIXED)
        first = np.unique(cells(fit.data, fit.model.per[name])[rows], return_index=True)[1]
        shown[rows[first], column] = True
    return shown


def estimates_table(fit: Fit, more: Mapping[str, Any] | None = None, title: str = "") -> Table:
    """A row per estimate. `more` are further columns, laid out like the estimates.

    A task column is empty for a parameter that is shared across it.
    """
    rows, quantity = np.nonzero(reported(fit))
    labels: dict[str, Any] = {}
    for name, factor in fit.data.task.items():
        pers = [fit.model.per[q] for q in fit.model.quantities]
        applies = np.array([per is None or name in per for per in pers], bool)[quantity]
        codes = np.where(applies, factor.codes[rows], len(factor.levels))
        labels[name] = Labels(codes, (*factor.levels, None))  # type: ignore[arg-type]
    own = {
        "parameter": Labels(quantity, fit.model.quantities),
        "value": fit.estimates.limits[rows, quantity],
        **{name: column[rows, quantity] for name, column in (more or {}).items()},
        "status": Labels(fit.estimates.status[rows, quantity].astype(np.intp), STATUS_NAMES),
    }
    return _with_labels(fit, rows, labels, own, title)


def predictions_table(fit: Fit, columns: Mapping[str, Floats], title: str = "") -> Table:
    """A row per answer or count that was given. `columns` are laid out like the data."""
    rows, output = np.nonzero(np.isfinite(fit.data.values))
    role = "category" if fit.data.kind == "counts" else "output"
    own = {role: Labels(output, fit.data.outputs), "observed": fit.data.values[rows, output]}
    own |= {name: column[rows, output] for name, column in columns.items()}
    labels = {name: factor[rows] for name, factor in fit.data.task.items()}
    return _with_labels(fit, rows, labels, own, title)


def estimate_summary(fit: Fit) -> Table:
    """Each quantity's mean and spread over the estimates that the data determine.

    One that the model does not identify gets none: it is determined only where a boundary pins
    it, and a mean of those cases would mislead.
    """
    shown, hidden, rows = reported(fit), unidentified(fit), []
    endless = [
        q for q, c in zip(fit.model.quantities, fit.estimates.infinite.T, strict=True) if c.any()
    ]
    for column, name in enumerate(fit.model.quantities):
        status = fit.estimates.status[shown[:, column], column]
        values = fit.estimates.values[shown[:, column], column][
            (status <= Status.BOUNDARY) & (name not in (*hidden, *endless))
        ]
        tally = np.bincount(status, minlength=Status.FIXED).tolist()
        rows.append(
            {
                "parameter": name,
                "mean": values.mean() if len(values) else None,
                "sd": values.std(ddof=1) if len(values) > 1 else None,
                **dict(zip(STATUS_NAMES, tally, strict=False)),
            }
        )
    notes = []
    if any(row["undetermined"] for row in rows):
        notes.append("undetermined: other values fit equally well, so it is left out of the mean.")
    if endless:
        notes.append(f"No mean for {', '.join(endless[:20])}: some estimates are infinite.")
    if hidden:
        notes.append(
            f"No mean for {', '.join(hidden[:20])}: the model does not identify "
            f"{'them' if hidden[1:] else 'it'} here. `mptgen check` shows what it does identify."
        )
    return Table.from_rows(rows, "Estimates", notes)


def _with_labels(
    fit: Fit, rows: Integers, labels: Mapping[str, Any], own: Mapping[str, Any], title: str
) -> Table:
    """Put the id and the task columns first. One named like a column of ours gets `task_`."""
    taken = {"id", "simulated", *own}
    front = {f"task_{name}" if name in taken else name: column for name, column in labels.items()}
    return marked(Table({"id": fit.data.participant[rows], **front, **own}, title), fit)


def marked(table: Table, fit: Fit) -> Table:
    """With a column that says so, if the data are simulated."""
    if not fit.data.simulated:
        return table
    return Table(
        {**table.columns, "simulated": np.ones(len(table), bool)}, table.title, table.notes
    )


def about(fit: Fit) -> dict[str, Any]:
    """What was fitted to what, and who could not be."""
    ids = fit.data.participant.levels
    return {
        "model": fit.model.name,
        "data": fit.data.source,
        "version": __version__,
        "kind": fit.data.kind,
        "simulated": fit.data.simulated,
        "notes": fit.data.notes,
        "failures": Table.from_rows([{"id": ids[i], "reason": r} for i, r in fit.failures.items()]),
    }


def failure_notes(fit: Fit) -> list[str]:
    ids = fit.data.participant.levels
    notes = [f"Participant {ids[i]} is not fitted ({why})." for i, why in fit.failures.items()]
    return notes if len(notes) <= 10 else [*notes[:10], f"Nor are {len(notes) - 10:,} more."]
