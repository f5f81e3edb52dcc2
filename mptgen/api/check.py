"""`mptgen check`: a model's equations, and what they let data determine."""

import math

from mptgen.api._changes import ModelReference, Restrict, changes_of
from mptgen.api._check_result import check_result
from mptgen.api._derived import derived_model
from mptgen.api._record import Used, recorded
from mptgen.errors import refusal
from mptgen.output.result import Result
from mptgen.symbolic.generic.invariants import SECONDS
from mptgen.symbolic.outputs import Outputs


def check(
    model: ModelReference,
    restrict: Restrict = None,
    patterns: bool = False,
    outputs: Outputs = None,
    time_limit: float = SECONDS,
) -> Result:
    """The equations, the rank, what is determined, a cure, and the equalities on predictions.

    `outputs` limits the analysis to those that a study asks. `time_limit` is the seconds allowed
    for finding equalities. A model that is not identifiable is no error.
    """
    if math.isnan(time_limit) or time_limit < 0:
        raise refusal("--time-limit", f"{time_limit} is not a duration.", "Give 0 or more seconds.")
    result = check_result(derived_model(model, restrict, patterns), outputs, time_limit)
    return recorded(result, "check", [Used(result.model, changes_of(restrict, patterns=patterns))])
