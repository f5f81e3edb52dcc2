"""EQN files and MPTinR's easy format. Each of their trees is one node with an edge per line."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

from mptgen.errors import InputError, Place, Problems, refusal
from mptgen.files import read_text
from mptgen.spec.expressions import UNREADABLE, Operation, Term, collect_formula, parse_formula
from mptgen.spec.records import Branch, Edge, Leaf, Parameter, Spec
from mptgen.spec.schema import ModelFile
from mptgen.spec.trees import MOST_NODES

DATA_SUFFIXES = (".csv", ".tsv", ".mdt", ".xlsx", ".xlsm")
_YAML_KEY = re.compile(rf"({'|'.join(ModelFile.model_fields)}):")
_TWO_LABELS = re.compile(r"\S*\w\s+\w\S*\s+\S")
_LINES_SAMPLED = 50

Line = tuple[str, Place]
Trees = dict[str, list[Edge]]


def read_equation_file(path: Path, problems: Problems) -> Spec:
    """Any suffix but .eqn leaves it to the lines to show which of the two formats this is."""
    top = Place(str(path), 1)
    if path.suffix.lower() in DATA_SUFFIXES:
        raise refusal(str(path), "this is a data file, not a model.", "Check the arguments' order.")
    texts = read_text(path).rstrip("\x1a").split("\n")
    lines = [(text, Place(str(path), number)) for number, text in enumerate(texts, 1)]
    filled = [(code, place) for text, place in lines if (code := _uncommented(text))]
    if len(filled) > MOST_NODES:
        cause = f"the file has more than the limit of {MOST_NODES:,} equations."
        raise refusal(top, cause, "Write it as a YAML tree with shared subtrees.")
    sample = [code for code, _ in filled[:_LINES_SAMPLED]]
    _refuse_other_kinds(sample, top)
    labelled = sum(bool(_TWO_LABELS.match(code)) for code in sample)
    named = path.suffix.lower() == ".eqn" or 2 * labelled > len(sample)
    trees = _eqn_trees(filled, problems) if named else _easy_trees(lines, problems)
    if not trees:
        remedy = "In EQN, each line is: tree category product."
        raise refusal(top, "the file holds no equations.", remedy)
    parameters: dict[str, Parameter] = {}
    for formula in [e.probability for edges in trees.values() for e in edges if e.probability]:
        for name in formula.names() if formula.term != UNREADABLE else ():
            parameters.setdefault(name, Parameter(name, formula.place))
    roots = {name: Branch(tuple(edges), edges[0].child.place) for name, edges in trees.items()}
    return Spec(path.stem, top, tuple(parameters.values()), trees=roots, named=named)


def _uncommented(text: str) -> str:
    return text.partition("#")[0].strip()


def _refuse_other_kinds(sample: Sequence[str], top: Place) -> None:
    if sample and all(re.search("[=<>]", code) for code in sample):
        cause = "this holds restrictions, not a model."
        raise refusal(top, cause, "Give it with --restrict, beside the model's file.")
    if sum(bool(_YAML_KEY.match(code)) for code in sample) > 1:
        raise refusal(top, "this holds YAML, but its name says otherwise.", "End it in .yaml.")


def _eqn_trees(lines: Sequence[Line], problems: Problems) -> Trees:
    rows = [(code.split(None, 2), place) for code, place in lines]
    if rows and not _opens_with_branch([fields for fields, _ in rows]):
        del rows[0]
    trees: Trees = {}
    for fields, place in rows:
        if len(fields) < 3:
            cause = f"{' '.join(fields)[:60]!r} is not a branch."
            problems.add(place, cause, "Write: tree category product. Start a comment with #.")
            continue
        tree, category, product = fields
        edge = Edge(collect_formula(product, place, problems), Leaf((category,), place))
        trees.setdefault(tree, []).append(edge)
    return trees


def _opens_with_branch(rows: Sequence[Sequence[str]]) -> bool:
    """The first line is a count or a title, unless its tree sums to 1 with it or needs it."""
    first, *others = rows
    if len(first) < 3:
        return False
    rest = [fields[2] for fields in others if fields[0] == first[0] and fields[2:]]
    return _sum_to_one([first[2], *rest]) or bool(rest and not _sum_to_one(rest))


def _sum_to_one(products: Sequence[str]) -> bool:
    """Judged at one point, which is enough to tell a title from a branch."""
    point: dict[str, float] = {}

    def value(term: Term) -> float:
        if isinstance(term, str):
            return point.setdefault(term, 0.35 + 0.3 * math.sin(len(point)) ** 2)
        if not isinstance(term, Operation):
            return float(term)
        first, *others = values = [value(argument) for argument in term.arguments]
        if term.operator in ("^", "inv"):
            return math.pow(first, *others or [-1])
        return {"+": sum(values), "*": math.prod(values), "neg": -first}.get(term.operator, 0.5)

    try:
        total = math.fsum(value(parse_formula(text, Place("")).term) for text in products)
    except (InputError, ValueError, OverflowError):
        return False
    return abs(total - 1) < 1e-13


def _easy_trees(lines: Sequence[Line], problems: Problems) -> Trees:
    """A blank line ends a tree; a line that is all comment does not."""
    trees: list[list[Edge]] = [[]]
    count = 0
    for text, place in lines:
        if equation := _uncommented(text):
            count += 1
            formula = collect_formula(equation, place, problems)
            trees[-1].append(Edge(formula, Leaf((f"category{count}",), place)))
        elif not text.strip() and trees[-1]:
            trees.append([])
    return {f"tree{number}": edges for number, edges in enumerate(trees, 1) if edges}
