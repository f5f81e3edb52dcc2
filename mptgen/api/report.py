"""`mptgen report`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mptgen import files
from mptgen.api import _report_sections as sections
from mptgen.api._changes import Per, Restrict
from mptgen.api._inputs import describe
from mptgen.api._record import recorded
from mptgen.api._studies.fits import StudyFits
from mptgen.api._studies.loading import (
    StudyData,
    own_files,
)
from mptgen.api._studies.models import (
    Models,
    added_models,
)
from mptgen.api._studies.sources import (
    fitted_sources,
    source_name,
)
from mptgen.arguments import comma_separated, require_seed
from mptgen.datasets.reader import Source
from mptgen.errors import refusal
from mptgen.fitting.workers import Workers
from mptgen.output.result import Result
from mptgen.progress import track
from mptgen.reporting.page import Section, render_page


def report(
    study: Source,
    *,
    out: str | Path | None = None,
    model: Models = (),
    by: str | Sequence[str] = (),
    data: StudyData = (),
    restrict: Restrict = None,
    per: Per = None,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    **roles: Any,
) -> Result:
    """Write one HTML page with a study's fits, plots, tests, diagrams and equations.

    `study` may also be a data file or DataFrame, with `model` and the options of `fit`. `model`
    adds to a study's models. `out` is by default STUDY_report.html, in the current folder.
    """
    path = Path(out or f"{source_name(study)}_report.html")
    if path.suffix.lower() not in (".html", ".htm"):
        raise refusal(str(path), "a report is one HTML file.", "End its name in .html.")
    require_seed(seed)
    with files.writable(path):
        files.require_replaceable(path)
    added, fits = added_models(model), StudyFits(Workers(jobs, scheduler))
    (source,) = fitted_sources([study], added, own_files(study, data), restrict, per, roles, fits)
    dataset = source.fits[0].data
    models = track(source.models, len(source.models), "Typesetting the models")
    page = [
        sections.data_section(source),
        sections.fits_section(source, seed),
        sections.estimates_section(source, seed, comma_separated(by)),
        sections.tests_section(source, added, data, seed, fits),
        Section("Models", list(map(sections.model_section, models))),
        sections.record_section(source, seed),
    ]
    title = ": ".join(dict.fromkeys([source.name, *([source.study.title] if source.study else [])]))
    files.write_text(path, render_page(title, page, dataset.simulated))
    fields = {
        "file": str(path),
        "study": source.name,
        "models": [fit.model.name for fit in source.fits],
        "left_out": source.left_out,
        "simulated": dataset.simulated,
        "seed": seed,
        "versions": sections.versions(),
    }
    about = [describe(*source.read), *(f"Left out: {reason}" for reason in source.left_out)]
    result = Result(fields, lambda: ["\n".join(about), f"Wrote {path}"])
    return recorded(result, "report", source.used, seed)
