"""A model's mathematics, for the commands that print or analyse it."""

from mptgen.api._changes import ModelReference, Restrict, changes_of
from mptgen.runtime.sources import locate_model
from mptgen.symbolic.derive import derive_model
from mptgen.symbolic.model import Model


def derived_model(
    model: ModelReference, restrict: Restrict = None, patterns: bool = False
) -> Model:
    return derive_model(locate_model(model), changes_of(restrict, patterns=patterns))
