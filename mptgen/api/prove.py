"""`mptgen prove`: a model's `expect:`, or that two models agree under a mapping."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from mptgen import shipped
from mptgen.api._changes import ModelReference, changes_of
from mptgen.api._derived import derived_model
from mptgen.errors import Place, refusal
from mptgen.notation.expressions import as_text, assignments_text
from mptgen.output.result import Block, Result
from mptgen.output.table import Table
from mptgen.symbolic.expectations import prove_expectations
from mptgen.symbolic.identities import values_text
from mptgen.symbolic.model import Model
from mptgen.symbolic.outputs import Outputs, chosen_outputs
from mptgen.symbolic.relations.mappings import RangeCheck, check_outputs, check_range, read_mapping
from mptgen.symbolic.sums import tree_order

_FROM = ".from."
"""A shipped mapping's file is A.from.B.map. Its first line may be a comment naming its source."""
_NUMERICAL = "numerical: true at every point tried, but too long or too irregular to prove."


def prove(
    a: ModelReference | None = None,
    b: ModelReference | None = None,
    map: str | Path | None = None,
    outputs: Outputs = None,
) -> Result:
    """With no model, all that ships; with one, its `expect:`; with two, their common outputs.

    `map` is a text or file that gives a's parameters in terms of b's. A false `expect:` raises
    `CheckFailed`; outputs that differ under a mapping leave `ok` false.
    """
    if a is not None and b is not None:
        return _result([], [_under_mapping(a, b, map, outputs)])
    if b is not None or map is not None or outputs is not None:
        remedy = 'Name both: mptgen prove A B --map "a = p3 + p4, ..."'
        raise refusal("prove", "--map and --outputs need two models.", remedy)
    if a is not None:
        model = derived_model(a)
        if not model.spec.expect:
            remedy = "Add the results that you expect, like `expect: {MP: r*(1 - e)}`."
            raise refusal(model.spec.place, "there is no `expect:` to prove.", remedy)
        return _result([model], [])
    models = [derived_model(name) for name in shipped.names_in(shipped.TREES)]
    pairs = [path.stem.partition(_FROM) for path in sorted(shipped.TREES.glob(f"*{_FROM}*.map"))]
    return _result(
        [model for model in models if model.spec.expect],
        [_under_mapping(first, second, None, None) for first, _, second in pairs],
    )


def _result(models: list[Model], mappings: list[tuple[dict[str, Any], list[Block]]]) -> Result:
    rows: list[dict[str, Any]] = []
    blocks: list[Block] = []
    for model in models:
        own = [
            {"output": name, "verdict": verdict, "equals": model.spec.expect[name].text}
            for name, verdict in prove_expectations(model, model.outputs).items()
        ]
        title = f"{model.name}: {model.spec.source}" if model.spec.source else model.name
        blocks.append(Table.from_rows(own, title))
        rows += [{"model": model.name, **row} for row in own]
    verdicts = [row["verdict"] for row in rows]
    for fields, shown in mappings:
        verdicts += fields["outputs"].columns["verdict"]
        blocks += shown
    summary = f"{verdicts.count('proved')} of {len(verdicts)} proved"
    summary += f"; {verdicts.count('false')} false." if "false" in verdicts else "."
    blocks += [_NUMERICAL, summary] if "numerical" in verdicts else [summary]
    fields = {
        "proved": set(verdicts) == {"proved"},
        "expectations": Table.from_rows(rows),
        "mappings": [{**f, "outputs": list(f["outputs"].rows())} for f, _ in mappings],
    }
    return Result(fields, lambda: blocks, ok="false" not in verdicts)


def _under_mapping(
    a: ModelReference, b: ModelReference, mapping: str | Path | None, outputs: Outputs
) -> tuple[dict[str, Any], list[Block]]:
    target, source = derived_model(a), derived_model(b)
    names = chosen_outputs(outputs, target, source)
    lines = _mapping_lines(mapping or _shipped_mapping(a, b))
    values, order = read_mapping(lines, target, source), tree_order(source.spec)
    rows: list[dict[str, Any]] = []
    failures = []
    for name, identity in check_outputs(values, target, source, names):
        row = {"output": name, "verdict": identity.verdict}
        rows.append(row | {"difference": None, "counter_example": None})
        if (example := identity.counter_example) and identity.difference is not None:
            defined = example.left - example.left == 0
            difference = as_text(identity.difference, order) if defined else "undefined"
            at = {"parameters": dict(example.parameters), "a": example.left, "b": example.right}
            rows[-1] |= {"difference": difference, "counter_example": at}
            first, second = example.sides()
            failures.append(
                f"{name} differs: {target.name} minus {source.name} is {difference}.\n"
                f"  At {values_text(example.parameters) or 'every point'}, {target.name} gives "
                f"{first if defined else 'no value'} and {source.name} gives {second}."
            )
    region, stated = check_range(values, target, source), assignments_text(values, order)
    credit = f": {lines[0][0][1:].strip()}" if lines[0][0].startswith("#") else ""
    table = Table.from_rows(rows, f"{target.name} against {source.name}{credit}\nwith {stated}")
    fields = {
        "a": target.name,
        "b": source.name,
        "mapping": stated,
        "outputs": table,
        "stays_in_range": region.verdict != "false",
        "range_evidence": "numerical" if region.verdict == "numerical" else "proved",
    }
    shown = table.select("output", "verdict")
    return fields, [shown, *failures, _range_text(region, target, source)]


def _shipped_mapping(a: ModelReference, b: ModelReference) -> Path:
    known = {path.name: path for path in shipped.TREES.glob("*.map")}
    if (name := f"{a}{_FROM}{b}.map") not in known:
        remedy = 'Give one, like --map "a = p3 + p4, ...", or let `mptgen relate` look for one.'
        raise refusal("prove", "two models need a mapping between their parameters.", remedy)
    return known[name]


def _mapping_lines(mapping: str | Path) -> list[tuple[str, Place]]:
    """A mapping is written, and read, like restrictions."""
    lines = changes_of(mapping).restrict
    return [(text, at if at.line else replace(at, file="--map")) for text, at in lines]


def _range_text(region: RangeCheck, target: Model, source: Model) -> str:
    if region.broken is not None and region.parameters is not None:
        demand = f"{as_text(region.broken, tree_order(target.spec))} >= 0"
        return (
            f"The mapping leaves the allowed region of {target.name}, which demands {demand}.\n"
            f"  That fails at {values_text(region.parameters) or 'every point'}, "
            f"which {source.name} allows."
        )
    how = "proved" if region.verdict == "proved" else "at every point tried; not proved"
    return f"The mapping stays in the allowed region of {target.name} ({how})."
