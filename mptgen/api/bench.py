"""`mptgen bench`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mptgen import shipped
from mptgen.api._changes import ModelReference
from mptgen.api._inputs import describe
from mptgen.api._studies import StudyData, fit_study, studies_with_data
from mptgen.fitting.workers import Workers
from mptgen.output.result import Block, Result
from mptgen.output.table import Table
from mptgen.progress import track
from mptgen.stats.benchmark import Entry, by_rmse, overall_table, result_row
from mptgen.stats.rating_measures import MEASURES, undefined_measures
from mptgen.stats.tidy import failure_notes


def bench(
    *studies: str | Path,
    model: ModelReference | Sequence[ModelReference] = (),
    data: StudyData = (),
    jobs: int = 1,
    scheduler: str | None = None,
) -> Result:
    """Fit each study's rating models and set their measures beside the published ones.

    With no studies, those of the shipped ones that hold ratings are used. `model` adds models of
    your own. `data` points a study at a data file: a path, or {study: path} for several.
    """
    workers = Workers(jobs, scheduler)
    more = [model] if isinstance(model, str | Path) else model
    chosen = studies_with_data(studies or shipped.names_in(shipped.DATA), data)
    entries: list[Entry] = []
    left_out: list[dict[str, Any]] = []
    for study in track(chosen, len(chosen), "Benchmarking"):
        if not study.has_data:
            left_out.append({"study": study.name, "model": None, "reason": study.where_to_get_data})
            continue
        fitted, reasons = fit_study(study, more, workers)
        if fitted or studies:
            entries += fitted
            left_out += [{"study": study.name, "model": m, "reason": r} for m, r in reasons.items()]
    overall = overall_table(entries)

    def shown() -> list[Block]:
        blocks: list[Block] = []
        for study in chosen:
            reasons = [
                f"Left out: {r['reason']}"
                for r in left_out
                if r["study"] == study.name and r["model"]
            ]
            if own := [entry for entry in entries if entry.study is study]:
                blocks.append(_study_table(own, reasons))
            else:
                blocks += reasons
        blocks += [overall.select("model", *MEASURES)] if len(overall) else []
        absent = "\n".join(row["reason"] for row in left_out if not row["model"])
        return [*blocks, absent] if absent else blocks

    fields = {
        "results": Table.from_rows([result_row(entry) for entry in entries]),
        "overall": overall,
        "participants": lambda: Table.from_rows(
            [
                {
                    "study": e.study.name,
                    "model": e.fit.model.name,
                    **row,
                    "simulated": e.fit.data.simulated,
                }
                for e in entries
                for row in e.measures.rows()
            ]
        ),
        "left_out": Table.from_rows(left_out),
    }
    return Result(fields, shown)


def _study_table(entries: Sequence[Entry], reasons: Sequence[str]) -> Table:
    study, data = entries[0].study, entries[0].fit.data
    results = by_rmse([result_row(entry) for entry in entries])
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
    for entry in entries:
        notes += [*undefined_measures(entry.measures), *failure_notes(entry.fit)]
    title = f"{study.name}: {study.title}\n{describe(data)}"
    return Table.from_rows(rows, title, [*dict.fromkeys(notes), *reasons])
