"""The models of a comparison: their data, and which of them lie within others."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from mptgen.api._candidate import Candidate
from mptgen.datasets.dataset import Dataset
from mptgen.errors import refusal
from mptgen.stats.likelihood_ratio import Pair
from mptgen.stats.selection import Selection, with_outputs

_CLEARLY_BETTER = 1e-3


def distinctly_named(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Two files with one stem go by their paths."""
    names = [each.name for each in candidates]
    renamed = [
        replace(each, name=str(each.reference)) if names.count(each.name) > 1 else each
        for each in candidates
    ]
    if len({each.name for each in renamed}) < len(renamed):
        raise refusal("MODEL", "the same model is given twice.", "Leave one out.")
    return renamed


def on_the_same_answers(candidates: Sequence[Candidate], read: Sequence[Dataset]) -> list[Dataset]:
    """Ratings that only some models predict are left out. Counts must agree tree by tree."""
    first, name = read[0], candidates[0].name
    for candidate, data in zip(candidates, read, strict=True):
        if data.kind != first.kind:
            cause = f"{name} predicts {first.kind} and {candidate.name} {data.kind}."
            raise refusal("MODEL", cause, "Choose models of one kind.")
        if data.kind == "counts" and _trees(candidate, data) != _trees(candidates[0], first):
            cause = f"{name} and {candidate.name} do not read the same counts into the same trees."
            raise refusal(first.source, cause, "Give them the same trees and categories.")
    if first.kind == "counts":
        return list(read)
    common = tuple(output for output in first.outputs if all(output in d.outputs for d in read))
    if not common:
        raise refusal("MODEL", "the models have no rating in common.", "Name the outputs alike.")
    others = dict.fromkeys(output for d in read for output in d.outputs if output not in common)
    notes = [f"Left out, as not all models predict them: {', '.join(others)}."] * bool(others)
    return [replace(with_outputs(data, common), notes=(*data.notes, *notes)) for data in read]


def nested_pairs(
    candidates: Sequence[Candidate], selection: Selection
) -> tuple[list[Pair], list[str]]:
    """The pairs to test, and a note on each pair that makes the same predictions."""
    loss, k = selection.total(selection.loss), np.nan_to_num(selection.k, nan=-1)

    def within(null: int, full: int) -> Pair | None:
        # A model that fits better or has more dimensions needs no algebra to be ruled out.
        if loss[null] < loss[full] - _CLEARLY_BETTER or np.any(
            (k[null] > k[full]) & (k[full] >= 0)
        ):
            return None
        outputs = selection.fits[null].data.outputs
        if set(outputs) != set(selection.fits[full].data.outputs):
            return None
        nested, regular = relation(candidates[null], candidates[full], outputs)
        return Pair(null, full, regular) if nested else None

    pairs, notes = [], []
    for a, b in combinations(range(len(candidates)), 2):
        found = [pair for pair in (within(a, b), within(b, a)) if pair]
        if len(found) == 2:
            names = f"{candidates[a].name} and {candidates[b].name}"
            notes.append(f"{names} make the same predictions here, so there is nothing to test.")
        else:
            pairs += found
    return pairs, notes


def relation(null: Candidate, full: Candidate, outputs: Sequence[str]) -> tuple[bool, bool]:
    """Whether `null` lies within `full`, and whether χ² can then apply to their ratio."""
    if (null.reference, null.changes.restrict) == (full.reference, full.changes.restrict):
        pers = [(null.model.per[name], per) for name, per in full.model.per.items()]
        nested = all(per is None or (own is not None and {*own} <= {*per}) for own, per in pers)
        return nested, nested and not full.model.constrained
    # Imported here because loading sympy takes longer than most fits.
    from mptgen.api._comparison.inclusion import Variant, nesting

    inner, outer = (Variant(each.reference, each.changes) for each in (null, full))
    found = nesting(inner, outer, outputs)
    return found.nested, found.regular


def _trees(candidate: Candidate, data: Dataset) -> list[list[bytes]]:
    """The counts of each tree, whatever their names and order."""
    columns = {name: own.tobytes() for name, own in zip(data.outputs, data.values.T, strict=True)}
    trees = candidate.model.signature.trees.values()
    return sorted(sorted(columns[name] for name in tree) for tree in trees)
