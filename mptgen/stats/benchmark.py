"""Models' fit measures side by side, per study and over studies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mptgen.datasets.study import Study
from mptgen.fitting.fit import Fit
from mptgen.output.table import Table, simulated_mark
from mptgen.stats.rating_measures import (
    MEASURES,
    mean_measures,
    rating_measures,
    undefined_measures,
)
from mptgen.stats.tidy import failure_notes


@dataclass(frozen=True, eq=False)
class Entry:
    """One model fitted to one study."""

    study: Study
    fit: Fit

    @cached_property
    def measures(self) -> Table:
        return rating_measures(self.fit)


def result_row(entry: Entry) -> dict[str, Any]:
    """Published values stand only beside real data."""
    name, simulated = entry.fit.model.name, entry.fit.data.simulated
    published = None if simulated else entry.study.published.get(name)
    return {
        "study": entry.study.name,
        "model": name,
        "free_parameters": int(entry.fit.free_parameters.max()),
        **mean_measures(entry.measures),
        **{f"published_{m}": getattr(published, m, None) for m in MEASURES},
        "simulated": simulated,
    }


def study_table(entries: Sequence[Entry], title: str, left_out: Sequence[str]) -> Table:
    """One study's models, best first, beside the published values."""
    study = entries[0].study
    results = _by_rmse([result_row(entry) for entry in entries])
    compared = any(row["published_rmse"] is not None for row in results)
    rows = []
    for result in results:
        row = {"model": result["model"], "parameters": result["free_parameters"]}
        for measure in MEASURES:
            row[measure] = result[measure]
            if compared:
                value = result[f"published_{measure}"]
                row[f"({measure})"] = "" if value is None else f"({value:.3f})"
        rows.append(row)
    sources = dict.fromkeys(published.source for published in study.published.values())
    notes = ["Means over participants." + f" In parentheses: {'; '.join(sources)}." * compared]
    notes += _model_notes(entries)
    return Table.from_rows(rows, title, [*notes, *left_out])


def overall_table(entries: Sequence[Entry]) -> Table:
    """A fair comparison: every model in it is fitted to every study in it.

    Studies that fewer than half of the models can express are dropped, then models that cannot
    express all the rest. Simulated studies take part only if none is real.
    """
    real = [entry for entry in entries if not entry.fit.data.simulated]
    grid: dict[str, dict[str, Entry]] = {}
    for entry in real or entries:
        grid.setdefault(entry.study.name, {})[entry.fit.model.name] = entry
    names = list(dict.fromkeys(name for own in grid.values() for name in own))
    studies = [study for study, own in grid.items() if 2 * len(own) >= len(names)]
    models = [name for name in names if all(name in grid[study] for study in studies)]
    if len(studies) < 2:
        return Table({})

    rows = [_overall_row(name, [grid[study][name] for study in studies]) for name in models]
    left_out = dict.fromkeys(
        entry.study.name for entry in entries if entry.study.name not in studies
    )
    notes = ["Means of the studies' means."]
    if others := [*left_out, *(name for name in names if name not in models)]:
        notes.append(f"Left out, so that all models face the same data: {', '.join(others)}.")
    title = f"Overall{simulated_mark(not real)}: {', '.join(studies)}"
    return Table.from_rows(_by_rmse(rows), title, notes)


def _by_rmse(rows: Sequence[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """Best first. Models that tie keep their order."""
    return sorted(rows, key=lambda row: round(row["rmse"], 5))


def _model_notes(entries: Sequence[Entry]) -> list[str]:
    """Each note once, after the models that it concerns."""
    concerned: dict[str, list[str]] = {}
    for entry in entries:
        for note in (*undefined_measures(entry.measures), *failure_notes(entry.fit)):
            concerned.setdefault(note, []).append(entry.fit.model.name)
    return [
        f"{'All models' if 1 < len(names) == len(entries) else ', '.join(names)}: {note}"
        for note, names in concerned.items()
    ]


def _overall_row(model: str, entries: Sequence[Entry]) -> dict[str, Any]:
    """A measure that is undefined in one study is undefined overall."""
    means = [mean_measures(entry.measures) for entry in entries]
    row = {measure: float(np.mean([own[measure] for own in means])) for measure in MEASURES}
    return {"model": model, **row, "simulated": entries[0].fit.data.simulated}
