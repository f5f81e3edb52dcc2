"""A YAML model file as a `Spec`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mptgen.errors import Place, Problems, refusal
from mptgen.spec.equation_files import read_equation_file
from mptgen.spec.expressions import Formula, collect_formula
from mptgen.spec.inheritance import Document, merge, read_lineage
from mptgen.spec.names import used_names
from mptgen.spec.records import Branch, Edge, Fixed, Leaf, Node, Parameter, Spec, leaf_labels
from mptgen.spec.restrictions import collect_restrictions
from mptgen.spec.schema import ModelFile
from mptgen.spec.trees import TreeReader
from mptgen.spec.worlds import read_worlds
from mptgen.yaml_source import Fields

_INFINITE = ("inf", ".inf", "infinity", "∞")


def read_model(path: Path, problems: Problems) -> Spec:
    """Read a model of any format, and all that it extends."""
    documents, other, lineage = read_lineage(path, problems)
    base = read_equation_file(other, problems) if other else Spec(path.stem, Place(str(path)), ())
    parameters = {parameter.name: parameter for parameter in base.parameters}
    for document, checked in documents:
        _declare(parameters, document, checked, problems)
    merged = merge([document for document, _ in documents])

    def formulas(key: str) -> dict[str, Formula]:
        return {
            str(name): collect_formula(text, name.place, problems)
            for name, text in merged.get(key, {}).items()
        }

    categories = TreeReader(False, problems)
    trees = {str(name): categories.read(root) for name, root in merged.get("trees", {}).items()}
    tree = _endorsement_tree(merged, problems)
    restrictions = [(line, text.place) for text in merged["restrict"] for line in text.split("\n")]
    outputs = merged.get("outputs")
    if outputs and len(set(outputs)) < len(outputs):
        problems.add(outputs.place, "`outputs` lists a name twice.", "Remove the duplicate.")
    spec = replace(
        base,
        name=path.stem,
        place=Place(str(path), 1),
        parameters=tuple(parameters.values()),
        title=str(merged.get("title", base.title)),
        source=str(merged.get("source", "")),
        tree=tree,
        trees={**base.trees, **trees},
        worlds=read_worlds(merged["worlds"], problems) if merged.get("worlds") else (),
        predict=formulas("predict"),
        outputs=tuple(dict.fromkeys(map(str, outputs or (leaf_labels(tree) if tree else ())))),
        outputs_place=outputs.place if outputs else None,
        expect=formulas("expect"),
        derived=formulas("derived"),
        restrictions=collect_restrictions(restrictions, problems),
        named=merged["pairing"] == "name" if "pairing" in merged else base.named,
        lineage=tuple(lineage),
    )
    if [spec.tree is not None, bool(spec.trees), bool(spec.predict)].count(True) != 1 or (
        spec.worlds and not spec.predict
    ):
        remedy = "Give `tree`, or `trees`, or `worlds` with `predict`, or `predict` alone."
        problems.add(spec.place, "a model needs exactly one kind of structure.", remedy)
        problems.raise_if_any()
    if not (spec.named or spec.trees):
        cause = "`pairing: position` applies only to category trees (`trees:`)."
        problems.add(merged["pairing"].place, cause, "Remove it.")
    return _without_leftovers(spec, documents[-1][0]) if lineage[1:] else spec


def _without_leftovers(spec: Spec, document: Fields) -> Spec:
    """Drop inherited parameters that were used only in a part that has been replaced."""
    kept = used_names(spec).union(document.get("parameters", ()))
    return replace(spec, parameters=tuple(p for p in spec.parameters if p.name in kept))


def _endorsement_tree(merged: Document, problems: Problems) -> Node | None:
    tree = TreeReader(True, problems).read(merged["tree"]) if "tree" in merged else None
    if not (guessing := merged.get("guessing")):
        return tree
    if tree is None:
        cause = "`guessing` applies only to an endorsement tree (`tree:`)."
        raise refusal(guessing.place, cause, "Write the guessing edges into the model itself.")
    accept = collect_formula(guessing.get("accept", "0.5"), guessing.place, problems)
    rate = collect_formula(guessing["rate"], guessing.place, problems)
    return Branch((Edge(rate, Leaf((), guessing.place, accept)), Edge(None, tree)), guessing.place)


def _declare(
    parameters: dict[str, Parameter], document: Fields, checked: ModelFile, problems: Problems
) -> None:
    """Add a document's parameters. For one that is inherited, only the keys given change."""
    seen = set()
    for name in document.get("parameters", ()):
        if name in seen:
            problems.add(name.place, f"{name!r} is declared twice.", "Remove the duplicate.")
        seen.add(name)
        entry = checked.parameters[name]
        values: Mapping[str, Any] = {
            "doc": entry.doc,
            "latex": entry.latex,
            "range": entry.range and _range(*entry.range, name.place, problems),
            "per": None if entry.per is None else tuple(entry.per),
            "fixed": entry.fixed and Fixed(entry.fixed.value, entry.fixed.when),
        }
        if entry.latex == "":
            problems.add(name.place, f"the `latex:` of {name!r} is empty.", "Fill or remove it.")
        inherited = parameters.get(name, Parameter(str(name), name.place))
        given = {key: values[key] for key in entry.model_fields_set}
        parameters[str(name)] = replace(inherited, place=name.place, **given)


def _range(
    low: str, high: str, place: Place, problems: Problems
) -> tuple[Formula | None, Formula | None]:
    unbounded_below = low.lower().startswith(("-", "−")) and low[1:].lower() in _INFINITE
    unbounded_above = high.lower().removeprefix("+") in _INFINITE
    return (
        None if unbounded_below else collect_formula(low, place, problems),
        None if unbounded_above else collect_formula(high, place, problems),
    )
