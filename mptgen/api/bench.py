"""`mptgen bench`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mptgen import shipped
from mptgen.api._changes import ModelReference
from mptgen.api._inputs import describe
from mptgen.api._record import recorded
from mptgen.api._studies.fits import StudyFits
from mptgen.api._studies.loading import (
    StudyData,
    studies_with_data,
)
from mptgen.api._studies.models import (
    Models,
    in_study,
    study_models,
    why_left_out,
)
from mptgen.arguments import one_or_more
from mptgen.datasets.names import Inexpressible
from mptgen.datasets.study import Study, where_to_get_data
from mptgen.errors import InputError, Place, Problem
from mptgen.fitting.fit import search_together
from mptgen.fitting.workers import Workers
from mptgen.output.result import Block, Result
from mptgen.output.table import Table
from mptgen.progress import track
from mptgen.stats.benchmark import Entry, overall_table, result_row, study_table
from mptgen.stats.rating_measures import MEASURES


def bench(
    *studies: str | Path | Sequence[str | Path],
    model: Models = (),
    data: StudyData = (),
    jobs: int = 1,
    scheduler: str | None = None,
) -> Result:
    """Fit each study's rating models and set their measures beside the published ones.

    With no studies, those of the shipped ones that hold ratings are used. `model` adds models of
    your own. `data` points a study at a data file: a path, or {study: path} for several.
    """
    fits = StudyFits(Workers(jobs, scheduler))
    chosen = studies_with_data(one_or_more(*studies) or shipped.names_in(shipped.DATA), data)
    entries: list[Entry] = []
    left_out: list[dict[str, Any]] = []
    for study in track(chosen, len(chosen), "Reading studies"):
        if not study.has_data:
            left_out.append({"study": study.name, "model": None, "reason": study.where_to_get_data})
            continue
        fitted, reasons = _fit_rating_models(study, one_or_more(model), fits)
        if fitted or studies:
            entries += fitted
            left_out += [{"study": study.name, "model": m, "reason": r} for m, r in reasons.items()]
    if not entries and (unfit := [row for row in left_out if row["model"]]):
        remedy = "Use `mptgen fit MODEL STUDY` or `compare`, or add a rating model with --model."
        raise InputError(*(Problem(Place(row["study"]), row["reason"], remedy) for row in unfit))
    search_together([entry.fit for entry in entries])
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
                title = f"{study.name}: {study.title}\n{describe(*(e.fit.data for e in own))}"
                blocks.append(study_table(own, title, reasons))
            else:
                blocks += reasons
        blocks += [overall.select("model", *MEASURES)] if len(overall) else []
        absent = [study for study in chosen if not study.has_data]
        lines = [s.where_to_get_data for s in absent] if studies else where_to_get_data(absent)
        return [*blocks, "\n".join(lines)] if lines else blocks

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
    return recorded(Result(fields, shown), "bench", fits.used)


def _fit_rating_models(
    study: Study, more: Sequence[ModelReference], fits: StudyFits
) -> tuple[list[Entry], dict[str, str]]:
    """Each rating model that can express the study. For the others, the reason."""
    entries, reasons = [], {}
    for reference in study_models(study, more):
        candidate = in_study(study, reference, fits.asked)
        name = candidate.name
        if candidate.model.signature.kind == "counts":
            reasons[name] = f"{name} predicts counts, and `bench` fits only ratings."
            continue
        try:
            entries.append(Entry(study, fits.fit(study, candidate)))
        except Inexpressible as error:
            reasons[name] = why_left_out(name, error)
    return entries, reasons
