"""Whether one model makes every prediction of another: by proof if possible, else by fitting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from mptgen.api._changes import ModelReference
from mptgen.api._comparison.closest_fits import closest_fits
from mptgen.api._compiled import compiled_model
from mptgen.runtime.changes import Changes
from mptgen.runtime.sources import locate_model
from mptgen.symbolic.derive import derive_model
from mptgen.symbolic.generic.rank import generic_jacobian
from mptgen.symbolic.identifiability import shares_parameters
from mptgen.symbolic.model import Model
from mptgen.symbolic.outputs import Outputs, chosen_outputs
from mptgen.symbolic.region import round_points, spread_points
from mptgen.symbolic.relations.mapping_search import find_mapping
from mptgen.symbolic.relations.mappings import Values, keeps_sharing, on_boundary
from mptgen.symbolic.relations.separation import Law, find_separation

Evidence = Literal["proved", "numerical"]

_MATCHED = 1e-4
"""A fit this close in every output counts as exact. The search stops at an SSE of about 1e-9."""
_MISSED = 2e-3
"""A fit this far off in some output counts as a miss. Between the two, nothing is claimed."""
_MOST_POINTS = 512
_FEWEST_POINTS = 8
_WORK = 400_000
"""Bounds points × outputs × parameters, so that a large model is fitted to fewer points."""


@dataclass(frozen=True)
class Variant:
    """A model with a command's changes."""

    reference: ModelReference
    changes: Changes = field(default_factory=Changes)

    @cached_property
    def model(self) -> Model:
        return derive_model(locate_model(self.reference), self.changes)


@dataclass(frozen=True)
class Witness:
    """A prediction of the inner model that the outer one cannot make."""

    parameters: Mapping[str, float]
    prediction: Mapping[str, float]
    nearest: Mapping[str, float] | None = None
    """The outer model's best fit to it."""


@dataclass(frozen=True)
class Inclusion:
    """Whether the outer model makes every prediction of the inner one, at least as a limit.

    It rests on a `mapping`, a broken `law`, the inner model's higher rank (proved, with neither),
    or on fits to so many `points`, whose largest miss in any output was `gap`.
    """

    holds: bool | None
    evidence: Evidence
    mapping: Values | None = None
    law: Law | None = None
    witness: Witness | None = None
    points: int = 0
    gap: float | None = None


@dataclass(frozen=True)
class Nesting:
    nested: bool
    """False also where nesting could not be shown."""
    evidence: Evidence
    df: int
    """The difference in rank within one task. With `per:`, take it from the fits."""
    regular: bool
    """Whether it is known that no order restriction or edge of a range upsets the χ² law."""


def nesting(restricted: Variant, full: Variant, outputs: Outputs = None) -> Nesting:
    """Whether a likelihood-ratio test of `restricted` against `full` applies.

    If nested but not `regular`, its p-value has to be bootstrapped.
    """
    inner, outer = restricted.model, full.model
    names = chosen_outputs(outputs, inner, outer)
    df = generic_jacobian(outer, names).rank - generic_jacobian(inner, names).rank
    if df < 0:
        return Nesting(
            False, "proved" if _higher_rank(inner, outer, names) else "numerical", df, False
        )
    found = inclusion(restricted, full, names)
    mapping, nested = found.mapping, bool(found.holds)
    if nested and shares_parameters(outer):
        nested = mapping is not None and keeps_sharing(mapping, outer, inner)
    ordered = any(
        set(restriction.relations) != {"="}
        for model in (inner, outer)
        for restriction in model.spec.restrictions
    )
    inside = mapping is not None and not on_boundary(mapping, outer, inner)
    return Nesting(nested, found.evidence, df, nested and df > 0 and inside and not ordered)


def inclusion(inner: Variant, outer: Variant, outputs: Sequence[str]) -> Inclusion:
    """For a single task, on the given outputs."""
    wider = _higher_rank(inner.model, outer.model, outputs)
    if not wider and (mapping := find_mapping(outer.model, inner.model, outputs)) is not None:
        return Inclusion(True, "proved", mapping=mapping)
    if found := find_separation(inner.model, outer.model, outputs):
        witness = Witness(found.parameters, found.prediction)
        return Inclusion(False, "proved", law=found.law, witness=witness)
    fitted = fitted_inclusion(inner, outer, outputs)
    return replace(fitted, holds=False, evidence="proved") if wider else fitted


def fitted_inclusion(inner: Variant, outer: Variant, outputs: Sequence[str]) -> Inclusion:
    """Fit the outer model to predictions of the inner one, from the middle out to the edges."""
    model, compiled = inner.model, compiled_model(outer.reference, outer.changes)
    work = len(outputs) * max(outer.model.free_parameters, 1)
    count = int(np.clip(_WORK // work, _FEWEST_POINTS, _MOST_POINTS))
    tried, gap = 0, 0.0
    for points in (round_points(model, count // 4), spread_points(model, count - count // 4)):
        predictions = points.evaluate(*(model.outputs[name] for name in outputs)).T
        defined = np.flatnonzero(np.isfinite(predictions).all(axis=1))
        if not defined.size:
            continue
        fits = closest_fits(compiled, outputs, predictions[defined], _MATCHED, starts=count)
        gaps = np.abs(fits - predictions[defined]).max(axis=1)
        tried, gap = tried + len(defined), float(gaps.max(initial=gap))
        if np.nan_to_num(gaps).max() > _MISSED:
            worst = int(np.nanargmax(gaps))
            prediction, nearest = (
                dict(zip(outputs, row.tolist(), strict=True))
                for row in (predictions[defined[worst]], fits[worst])
            )
            witness = Witness(points.parameters(int(defined[worst])), prediction, nearest)
            return Inclusion(
                False, "numerical", witness=witness, points=tried, gap=float(gaps[worst])
            )
    return Inclusion(
        True if tried and gap <= _MATCHED else None, "numerical", points=tried, gap=gap
    )


def _higher_rank(inner: Model, outer: Model, outputs: Sequence[str]) -> bool:
    """Taking limits adds no dimension, so a model of higher rank cannot lie within the other."""
    own, other = generic_jacobian(inner, outputs), generic_jacobian(outer, outputs)
    return own.exact and other.exact and own.rank > other.rank
