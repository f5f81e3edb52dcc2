"""Everything that confines the parameters: ranges, probabilities and a table's sum."""

from collections.abc import Iterator, Mapping

import sympy
from sympy import Expr, Symbol

from mptgen.errors import Place, Problems
from mptgen.spec.records import Branch, Parameter, Spec, nodes
from mptgen.symbolic.algebra import vanishes
from mptgen.symbolic.confinement.extremes import Extremes, Ranges
from mptgen.symbolic.restrictions import Constraint, equalities_behind
from mptgen.symbolic.simplify import simplify
from mptgen.symbolic.terms import EdgeWeights, size, translate

_LONGEST_SHOWN = 200
_LONGEST_CONFINED = 500


def check_sums(
    spec: Spec, values: Mapping[Symbol, Expr], weights: EdgeWeights, problems: Problems
) -> None:
    """Prove that each node's edges, and a table without a simplex, sum to 1."""
    declared = {Symbol(parameter.name) for parameter in spec.parameters}
    for place, what, total in _stated_sums(spec, values, weights):
        if total.free_symbols <= declared and vanishes(total - 1) == "false":
            problems.add(place, f"{what} do not sum to 1{_instead(total)}.", _mend(total))


def _stated_sums(
    spec: Spec, values: Mapping[Symbol, Expr], weights: EdgeWeights
) -> Iterator[tuple[Place, str, Expr]]:
    """The sums that no `else` or simplex makes 1, with their places and what to call them."""
    trees = {root: f"the branches of the tree {name!r}" for name, root in spec.trees.items()}
    for node in nodes(*spec.roots):
        if isinstance(node, Branch) and all(edge.probability for edge in node.edges):
            yield node.place, trees.get(node, "these edges"), sympy.Add(*weights(node))
    if spec.worlds and not _has_simplex(spec):
        cells = [world.probability for world in spec.worlds]
        total = sympy.Add(*(translate(cell, values) for cell in cells))
        yield cells[0].place, "the worlds' probabilities", total


def _instead(total: Expr) -> str:
    if size(total) > 10 * _LONGEST_SHOWN:
        return ""
    excess = simplify(total - 1, [])
    if excess.is_number:
        return f", but to {float(total.evalf() if total.is_number else excess + 1):.15g}"
    shown = min(str(simplify(total, [])), f"1 + {excess}".replace("+ -", "- "), key=len)
    return f", but to {shown}" if len(shown) <= _LONGEST_SHOWN else ""


def _mend(total: Expr) -> str:
    if any(number.q >= 100 for number in total.atoms(sympy.Rational)):
        return "Sums are exact, so write a rounded constant such as 0.333 as a fraction: 1/3."
    return "Look for a missing or mistyped term; in a YAML tree, `else` is the remainder."


def declared_ranges(
    spec: Spec, values: Mapping[Symbol, Expr], problems: Problems
) -> tuple[Ranges, list[Constraint]]:
    """The constant ranges of the remaining parameters, and what else the ranges demand."""
    ranges: Ranges = {}
    constraints = []
    for parameter in spec.parameters:
        symbol, ends = Symbol(parameter.name), range_ends(parameter, values)
        origins = [(parameter.place, f"the range [{ends[0]}, {ends[1]}] of {parameter.name}")]
        if symbol in values:
            origins += equalities_behind({parameter.name}, spec.restrictions)
        for side, sign in enumerate((1, -1)):
            if not ends[side].is_infinite and (symbol in values or ends[side].free_symbols):
                slack = sign * (values.get(symbol, symbol) - ends[side])
                constraints.append(Constraint(slack, tuple(origins)))
                ends[side] = -sign * sympy.oo
        if symbol not in values:
            if ends[0] >= ends[1]:
                remedy = "Put the lower end first. For a constant, use `restrict:`."
                problems.add(parameter.place, f"{origins[0][1]} is empty.", remedy)
                ends = [-sympy.oo, sympy.oo]
            ranges[symbol] = ends[0], ends[1]
    return ranges, constraints


def range_ends(parameter: Parameter, values: Mapping[Symbol, Expr]) -> list[Expr]:
    if not parameter.range:
        return [sympy.S.Zero, sympy.S.One]
    return [
        translate(end, values) if end else sign * sympy.oo
        for end, sign in zip(parameter.range, (-1, 1), strict=True)
    ]


def probabilities(
    spec: Spec, values: Mapping[Symbol, Expr], weights: EdgeWeights
) -> list[Constraint]:
    """No edge, guess or world may be negative."""
    found: list[tuple[Expr, Place]] = []
    for node in nodes(*spec.roots):
        if isinstance(node, Branch):
            places = [(edge.probability or node).place for edge in node.edges]
            found += zip(weights(node), places, strict=True)
        elif node.guess:
            yes = translate(node.guess, values)
            found += [(yes, node.place), (1 - yes, node.place)]
    found += [(translate(w.probability, values), w.probability.place) for w in spec.worlds]
    return [_not_negative(weight, place) for weight, place in dict(reversed(found)).items()]


def prediction_limits(spec: Spec, values: Mapping[Symbol, Expr], box: Extremes) -> list[Constraint]:
    """What keeps plain equations in [0, 1], where all their parameters are free probabilities."""
    plain = {p.name for p in spec.parameters if not (p.range or p.fixed)}
    found = []
    for formula in () if spec.worlds else spec.predict.values():
        if not plain.issuperset(formula.names()) or formula.propositions():
            continue
        prediction = translate(formula, values)
        for slack in (prediction, 1 - prediction) if size(prediction) < _LONGEST_CONFINED else ():
            if box.can_be_negative(slack):
                top, bottom = slack.as_numer_denom()
                found.append(_not_negative(top * box.sign(bottom) or slack, formula.place))
    return found


def simplex_equation(spec: Spec, values: Mapping[Symbol, Expr]) -> Constraint | None:
    """Where a table's cells do not sum to 1 by themselves: the excess, which must be 0."""
    if not _has_simplex(spec):
        return None
    cells = [world.probability for world in spec.worlds]
    excess = sympy.Add(*(translate(cell, values) for cell in cells)) - 1
    names = {name for cell in cells for name in cell.names()}
    origins = (cells[0].place, "the worlds' sum of 1"), *equalities_behind(names, spec.restrictions)
    return Constraint(excess, origins) if vanishes(excess) == "false" else None


def _not_negative(weight: Expr, place: Place) -> Constraint:
    shown = f"the probability {weight}" if size(weight) < 8 else "a probability in this line"
    return Constraint(weight, ((place, f"{shown} (which cannot be negative)"),))


def _has_simplex(spec: Spec) -> bool:
    return any(isinstance(world.probability.term, str) for world in spec.worlds)
