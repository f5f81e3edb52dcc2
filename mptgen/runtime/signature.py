"""What a reader of data must know about a model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Signature:
    name: str
    kind: Literal["ratings", "counts"]
    outputs: tuple[str, ...]
    """A category label that two trees share is written `tree:label`."""
    trees: Mapping[str, tuple[str, ...]]
    """For counts, each tree's outputs. They follow one another in `outputs`."""
    named: bool
    """False where the model's format has no category names, so data pair by position."""
    endorsements: tuple[str, ...]
    """For an endorsement tree, what it can accept. As counts, its categories are the patterns of
    yes (1) and no (0) in this order, from `00..0` up to `11..1`."""
    columns: tuple[str, ...]
    """The data columns that its `per:` and `fixed:` read."""
