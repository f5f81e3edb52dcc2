"""EQN files and MPTinR's easy format. Each of their trees is one node with an edge per line."""

import re
from collections.abc import Mapping
from pathlib import Path

from mptgen.errors import InputError, Place, Problems, refusal
from mptgen.files import read_text
from mptgen.spec.expressions import collect_formula, parse_formula
from mptgen.spec.records import Branch, Edge, Leaf, Parameter, Spec
from mptgen.spec.trees import UNREADABLE

Line = tuple[str, Place]


def read_equation_file(path: Path, problems: Problems) -> Spec:
    lines = [(t, Place(str(path), n)) for n, t in enumerate(read_text(path).split("\n"), 1)]
    named = path.suffix.lower() == ".eqn"
    trees = _eqn_trees(lines, problems) if named else _easy_trees(lines, problems)
    if not trees:
        raise refusal(Place(str(path), 1), "the file holds no equations.", "Check the path.")
    parameters: dict[str, Parameter] = {}
    for formula in [edge.probability for edges in trees.values() for edge in edges]:
        for name in formula.names() if formula else ():
            parameters.setdefault(name, Parameter(name, formula.place if formula else lines[0][1]))
    roots = {name: Branch(tuple(edges), edges[0].child.place) for name, edges in trees.items()}
    return Spec(path.stem, lines[0][1], tuple(parameters.values()), trees=roots, named=named)


def _eqn_trees(lines: list[Line], problems: Problems) -> Mapping[str, list[Edge]]:
    rows = [(text.partition("#")[0].split(None, 2), place) for text, place in lines]
    rows = [(fields, place) for fields, place in rows if fields]
    if rows and not _is_branch(rows[0][0], {fields[0] for fields, _ in rows[1:]}):
        del rows[0]
    trees: dict[str, list[Edge]] = {}
    for fields, place in rows:
        if len(fields) < 3:
            problems.add(place, "this line is not a branch.", "Write: tree category product.")
            continue
        formula = collect_formula(fields[2].strip(), place, problems) or UNREADABLE
        trees.setdefault(fields[0], []).append(Edge(formula, Leaf((fields[1],), place)))
    return trees


def _is_branch(fields: list[str], trees: set[str]) -> bool:
    if len(fields) < 3 or fields[0] not in trees:
        return False
    try:
        parse_formula(fields[2], Place(""))
    except InputError:
        return False
    return True


def _easy_trees(lines: list[Line], problems: Problems) -> Mapping[str, list[Edge]]:
    trees: list[list[Edge]] = [[]]
    count = 0
    for text, place in lines:
        if equation := re.sub("#.*", "", text).strip():
            count += 1
            formula = collect_formula(equation, place, problems) or UNREADABLE
            trees[-1].append(Edge(formula, Leaf((f"category{count}",), place)))
        elif not text.strip() and trees[-1]:
            trees.append([])
    return {f"tree{number}": edges for number, edges in enumerate(trees, 1) if edges}
