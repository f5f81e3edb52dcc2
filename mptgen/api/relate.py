"""`mptgen relate`: whether two models are equivalent, nested or different."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from mptgen.api._changes import ModelReference, Restrict, changes_of
from mptgen.api._comparison.inclusion import Inclusion, Variant, inclusion
from mptgen.api._record import Used, recorded
from mptgen.notation.determinacy import abridged
from mptgen.notation.expressions import as_text
from mptgen.output.result import Block, Result
from mptgen.output.table import Table
from mptgen.symbolic.generic.invariants import output_symbol
from mptgen.symbolic.generic.rank import generic_jacobian
from mptgen.symbolic.identifiability import shares_parameters
from mptgen.symbolic.model import Model
from mptgen.symbolic.outputs import Outputs, chosen_outputs
from mptgen.symbolic.simplify import simplify
from mptgen.symbolic.sums import tree_order

_MOST_OUTPUTS_SHOWN = 40
_RELATIONS: dict[tuple[bool | None, bool | None], str] = {
    (True, True): "equivalent",
    (True, False): "a_within_b",
    (False, True): "b_within_a",
    (False, False): "different",
}
_VERDICTS = {
    "equivalent": "{a} and {b} are equivalent: they make the same predictions",
    "a_within_b": "{a} lies strictly within {b}",
    "b_within_a": "{b} lies strictly within {a}",
    "different": "{a} and {b} are different: neither lies within the other",
    "unknown": "How {a} and {b} are related could not be settled",
}


def relate(
    a: ModelReference,
    b: ModelReference,
    restrict_a: Restrict = None,
    restrict_b: Restrict = None,
    patterns: bool = False,
    outputs: Outputs = None,
) -> Result:
    """Compare what two models can predict on their common outputs, limits included.

    `evidence` is `proved` only if both directions are; each is also reported by itself.
    """
    first = Variant(a, changes_of(restrict_a, patterns=patterns))
    second = Variant(b, changes_of(restrict_b, patterns=patterns))
    models = first.model, second.model
    names = chosen_outputs(outputs, *models)
    forth, back = inclusion(first, second, names), inclusion(second, first, names)
    relation = _RELATIONS.get((forth.holds, back.holds), "unknown")
    evidence = "proved" if forth.evidence == back.evidence == "proved" else "numerical"
    ranks = [generic_jacobian(model, names).rank for model in models]
    label_a, label_b = (
        f"restricted {variant.model.name}" if variant.changes.restrict else variant.model.name
        for variant in (first, second)
    )
    if label_a == label_b:
        label_a, label_b = f"{label_a} (A)", f"{label_b} (B)"
    a_in_b, b_in_a = _fields(forth, models[0], names), _fields(back, models[1], names)
    left_a, left_b = ([name for name in m.outputs if name not in names] for m in models)
    left = [f"{abridged(own)} of {n}" for own, n in ((left_a, label_a), (left_b, label_b)) if own]

    def shown() -> list[Block]:
        how = "proved" if evidence == "proved" else "numerical evidence"
        verdict = _VERDICTS[relation].format(a=label_a, b=label_b)
        heading = (
            f"{verdict} ({how}{'; not all outputs are compared' * bool(left)}).\n"
            f"On {abridged(names)}, limits included. The ranks are {ranks[0]} and {ranks[1]}."
        )
        if left:
            heading += f"\nLeft out: {'; '.join(left)}."
            heading += " Outputs are matched by name." * (outputs is None)
        if any(map(shares_parameters, models)):
            heading += "\nThis is for a single task: sharing across tasks (`per:`) is left aside."
        return [
            heading,
            *_explained(a_in_b, label_a, label_b),
            *_explained(b_in_a, label_b, label_a),
        ]

    fields = {
        "a": models[0].name,
        "b": models[1].name,
        "relation": relation,
        "evidence": evidence,
        "outputs": list(names),
        "left_out_a": left_a,
        "left_out_b": left_b,
        "rank_a": ranks[0],
        "rank_b": ranks[1],
        "a_in_b": a_in_b,
        "b_in_a": b_in_a,
    }
    used = [
        Used(f"{v.model.name} ({side})", v.changes) for side, v in (("A", first), ("B", second))
    ]
    return recorded(Result(fields, shown), "relate", used)


def _fields(found: Inclusion, inner: Model, outputs: Sequence[str]) -> dict[str, Any]:
    mapping = law = None
    if found.mapping is not None:
        order = tree_order(inner.spec)
        mapping = {s.name: as_text(simplify(v, order), order) for s, v in found.mapping.items()}
    if found.law:
        order = [output_symbol(name) for name in outputs]
        left, right = as_text(found.law.left, order), as_text(found.law.right, order)
        law = f"{left} {found.law.relation} {right}"
    return {
        "holds": found.holds,
        "evidence": found.evidence,
        "mapping": mapping,
        "law": law,
        "witness": found.witness and asdict(found.witness),
        "points_fitted": found.points,
        "largest_gap": found.gap,
    }


def _explained(found: dict[str, Any], inner: str, outer: str) -> list[Block]:
    answer = {True: "Yes", False: "No", None: "Unknown"}[found["holds"]]
    heading = f"Can {outer} make every prediction of {inner}? {answer} ({found['evidence']})."
    text = f"{heading}\n  {_reason(found, inner, outer)}"
    if not (witness := found["witness"]):
        return [text]
    columns = {"output": list(witness["prediction"]), inner: list(witness["prediction"].values())}
    if witness["nearest"]:
        columns[f"nearest of {outer}"] = list(witness["nearest"].values())
    values = abridged([f"{name} = {value:.6g}" for name, value in witness["parameters"].items()])
    notes = ("--json gives the other outputs.",) * (len(columns["output"]) > _MOST_OUTPUTS_SHOWN)
    table = Table(columns, notes=notes).head(_MOST_OUTPUTS_SHOWN)
    return [f"{text}\n  For example, at {values}:", table]


def _reason(found: dict[str, Any], inner: str, outer: str) -> str:
    if (mapping := found["mapping"]) is not None:
        changed = [f"{name} = {value}" for name, value in mapping.items() if name != value]
        if not changed:
            return "With the same parameter values, which it allows."
        rest = ", and the rest unchanged" * (len(changed) < len(mapping))
        lead = f"Set its parameters from those of {inner}, which keeps them in range"
        return f"{lead}:\n  {abridged(changed)}{rest}."
    if found["law"]:
        return f"{outer} forces {found['law']}, and {inner} does not."
    if found["evidence"] == "proved":
        return f"The predictions of {inner} have more dimensions: its rank is higher."
    fitted = f"Fitted to {found['points_fitted']} predictions of {inner}"
    edges = "" if found["holds"] is False else ", edges included"
    return f"{fitted}{edges}, its largest miss is {found['largest_gap']:.2g}."
