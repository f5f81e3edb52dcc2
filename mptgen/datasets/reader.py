"""Reads a file or DataFrame for a model."""

from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from mptgen.datasets.counts import read_count_sheet
from mptgen.datasets.dataset import Dataset
from mptgen.datasets.loading import load_sheet
from mptgen.datasets.patterns import answer_columns, read_yes_no_sheet, shows_patterns
from mptgen.datasets.ratings import read_rating_sheet
from mptgen.datasets.roles import Roles
from mptgen.datasets.sheet import Sheet
from mptgen.runtime.signature import Signature

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["Source", "holds_patterns", "load_sheet", "read_data"]

Source: TypeAlias = "str | Path | DataFrame | Sheet"
"""To read one file for several models, pass them all the result of `load_sheet`."""


def read_data(source: Source, model: Signature, roles: Roles) -> Dataset:
    """The answers in `source`, matched to the outputs of `model`."""
    sheet = load_sheet(source, roles)
    if model.kind == "ratings":
        return read_rating_sheet(sheet, model, roles)
    if model.endorsements and answer_columns(sheet, model, roles):
        return read_yes_no_sheet(sheet, model, roles)
    return read_count_sheet(sheet, model, roles)


def holds_patterns(source: Source, model: Signature, roles: Roles) -> bool:
    """Whether the first rows are unmistakably yes/no words or counts of an endorsement tree."""
    if not model.endorsements:
        return False
    return shows_patterns(load_sheet(source, roles, top_only=True), model, roles)
