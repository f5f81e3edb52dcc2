"""`mptgen fit`."""

from typing import Any

from mptgen.api._changes import ModelReference, Per, Restrict, changes_of
from mptgen.api._inputs import model_and_data
from mptgen.api._rating_result import rating_result
from mptgen.datasets.reader import Source
from mptgen.datasets.roles import Roles
from mptgen.fitting.fit import fit_dataset
from mptgen.fitting.workers import Workers
from mptgen.output.result import Result


def fit(
    model: ModelReference,
    data: Source,
    *,
    restrict: Restrict = None,
    per: Per = None,
    patterns: bool = False,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    **roles: Any,
) -> Result:
    """Fit a model."""
    changes = changes_of(restrict, per, patterns=patterns)
    compiled, dataset = model_and_data(model, data, changes, Roles.of(**roles))
    return rating_result(fit_dataset(compiled, dataset, Workers(jobs, scheduler)))
