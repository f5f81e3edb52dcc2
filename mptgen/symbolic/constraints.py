"""Everything that confines the parameters: ranges, probabilities, orders and a table's sum."""

from collections.abc import Mapping

import sympy
from sympy import Expr, Symbol

from mptgen.errors import Place, Problems, refusal
from mptgen.spec.records import Branch, Spec, nodes
from mptgen.spec.trees import UNREADABLE
from mptgen.symbolic.algebra import vanishes
from mptgen.symbolic.restrictions import Constraint
from mptgen.symbolic.simplify import simplify
from mptgen.symbolic.terms import edge_probabilities, translate

Ranges = dict[Symbol, tuple[Expr, Expr]]


def check_sums(spec: Spec, values: Mapping[Symbol, Expr], problems: Problems) -> None:
    """Prove that each node's edges, and a table without a simplex, sum to 1."""
    sums = [
        (node.place, "these edges", [edge.probability for edge in node.edges])
        for node in nodes(*spec.roots)
        if isinstance(node, Branch)
    ]
    if spec.worlds and not _has_simplex(spec):
        cells = [world.probability for world in spec.worlds]
        sums.append((cells[0].place, "the worlds' probabilities", [*cells]))
    for place, what, formulas in sums:
        given = [f for f in formulas if f and f is not UNREADABLE and not f.propositions()]
        if len(given) < len(formulas):
            continue
        total = sympy.Add(*(translate(formula, values) for formula in given))
        if vanishes(total - 1) == "false":
            short = str(simplify(total, []))
            remedy = "Look for a missing or mistyped term; in a YAML tree, `else` is the remainder."
            problems.add(place, f"{what} do not sum to 1, but to {short[:200]}.", remedy)


def declared_ranges(spec: Spec, values: Mapping[Symbol, Expr]) -> tuple[Ranges, list[Constraint]]:
    """The constant ranges of the remaining parameters, and what else the ranges demand."""
    ranges: Ranges = {}
    constraints = []
    for parameter in spec.parameters:
        symbol = Symbol(parameter.name)
        ends = [sympy.S.Zero, sympy.S.One]
        if parameter.range:
            ends = [
                translate(end, values) if end else sign * sympy.oo
                for end, sign in zip(parameter.range, (-1, 1), strict=True)
            ]
        origins = [(parameter.place, f"the range [{ends[0]}, {ends[1]}] of {parameter.name}")]
        if symbol in values:
            named = [r for r in spec.restrictions if any(symbol.name in s.names() for s in r.sides)]
            origins += [(restriction.place, restriction.text) for restriction in named]
        for side, sign in enumerate((1, -1)):
            if not ends[side].is_infinite and (symbol in values or ends[side].free_symbols):
                slack = sign * (values.get(symbol, symbol) - ends[side])
                constraints.append(Constraint(slack, tuple(origins)))
                ends[side] = -sign * sympy.oo
        if symbol not in values:
            if ends[0] >= ends[1]:
                remedy = "Put the lower end first. For a constant, use `restrict:`."
                raise refusal(parameter.place, f"{origins[0][1]} is empty.", remedy)
            ranges[symbol] = ends[0], ends[1]
    return ranges, constraints


def probabilities(spec: Spec, values: Mapping[Symbol, Expr]) -> list[Constraint]:
    """No edge, guess or world may be negative."""
    found: list[tuple[Expr, Place]] = []
    for node in nodes(*spec.roots):
        if isinstance(node, Branch):
            found += [(weight, node.place) for weight in edge_probabilities(node, values)]
        elif node.guess:
            yes = translate(node.guess, values)
            found += [(yes, node.place), (1 - yes, node.place)]
    found += [(translate(w.probability, values), w.probability.place) for w in spec.worlds]
    return [
        Constraint(weight, ((place, "a probability in this line, which cannot be negative,"),))
        for weight, place in dict(reversed(found)).items()
    ]


def simplex_equation(spec: Spec, values: Mapping[Symbol, Expr]) -> Constraint | None:
    """Where a table's cells do not sum to 1 by themselves: the excess, which must be 0."""
    if not _has_simplex(spec):
        return None
    excess = sympy.Add(*(translate(world.probability, values) for world in spec.worlds)) - 1
    origin = spec.worlds[0].probability.place, "the worlds' sum of 1"
    return Constraint(excess, (origin,)) if vanishes(excess) == "false" else None


def _has_simplex(spec: Spec) -> bool:
    return any(isinstance(world.probability.term, str) for world in spec.worlds)
