"""`mptgen analyze`."""

from collections.abc import Sequence
from pathlib import Path

from mptgen.api._analysis.plan import plan
from mptgen.api._analysis.result import analysis_result
from mptgen.api._changes import ModelReference, Per, Restrict, changes_of
from mptgen.api._record import recorded
from mptgen.api._studies.fits import StudyFits
from mptgen.api._studies.loading import (
    StudyData,
    with_compared_studies,
)
from mptgen.arguments import Assignments, assignments, comma_separated, require_seed
from mptgen.fitting.workers import Workers
from mptgen.output.result import Result


def analyze(
    study: str | Path,
    *,
    model: ModelReference | None = None,
    parameter: str | Sequence[str] = (),
    compare: str | None = None,
    correlate: str | None = None,
    by: str | Sequence[str] = (),
    where: Assignments = None,
    derived: Assignments = None,
    restrict: Restrict = None,
    per: Per = None,
    data: StudyData = (),
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Result:
    """Test a model's parameters across a study's conditions, with the participant as the unit.

    By default the study's planned analyses are run; `model` runs them on another model. `compare`
    (a factor) or `correlate` (an answer) asks for an analysis of your own. `where` is like
    {"instruction": "inductive"} and `derived` like {"mp": "r*(1-e)"}. `data` points the study at a
    file, or several studies: {study: path}. The result has the DataFrames `tests`, `means` and
    `untested`.
    """
    require_seed(seed)
    studies = with_compared_studies(study, data)
    levels = assignments(where, "--where", "FACTOR=LEVEL")
    formulas = assignments(derived, "--derived", "NAME=FORMULA, such as 'mp=r*(1-e)'")
    analyses = plan(studies[0], model, compare, correlate, comma_separated(by), levels)
    fits = StudyFits(Workers(jobs, scheduler), changes_of(restrict, per, formulas))
    result = analysis_result(studies, analyses, fits, seed, comma_separated(parameter))
    return recorded(result, "analyze", fits.used, seed)
