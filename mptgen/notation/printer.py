"""What every printed view of one model shares: its order, its names and its conditions."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import sympy
from sympy import Expr, Symbol

from mptgen.notation.forms import Arranger, Form
from mptgen.notation.names import (
    Name,
    character,
    default_name,
    joined,
    sign,
    typeset_names,
    upright,
)
from mptgen.spec.expressions import Formula, Operation, Term
from mptgen.symbolic.model import Model
from mptgen.symbolic.sums import tree_order
from mptgen.symbolic.terms import translate

_CONNECTIVES = {"and": "wedge", "or": "vee"}


class Statement(NamedTuple):
    """`left` equals each of `right` in turn, or with `at_most` does not exceed it."""

    left: Form
    right: tuple[Form, ...]
    at_most: bool = False


class Printer:
    def __init__(self, model: Model) -> None:
        self.model, self.order = model, tree_order(model.spec)
        self.arrange = Arranger(self.order)
        self.names = typeset_names(model.spec)

    def label(self, text: str, name: Name) -> Symbol:
        """A symbol that reads as `text` and is typeset as `name`. It equals no parameter."""
        symbol = Symbol(text, real=True)
        self.names[symbol] = name
        return symbol

    def output(self, name: str) -> Symbol:
        text = upright(name)
        return self.label(name, _probability_of([text]) if self.model.trees else text)

    def proposition(self, name: str) -> Symbol:
        """The proposition, set apart from any parameter of its name."""
        return Symbol(name, integer=True)

    def probability(self, *events: Term) -> Symbol:
        """P(event), or P(event | condition)."""
        texts, names = zip(*map(_event, events), strict=True)
        parts = [names[0], *([sign("mid"), names[1]] if names[1:] else [])]
        return self.label(f"P({' | '.join(texts)})", _probability_of(parts))

    def formula(self, formula: Formula) -> Form:
        """The formula with each P(...) left standing."""
        labels = {query: self.probability(*query.arguments) for query in queries(formula)}

        def named(term: Term) -> Term:
            if not isinstance(term, Operation):
                return term
            if term in labels:
                return labels[term].name
            return Operation(term.operator, tuple(map(named, term.arguments)))

        values = {**self.model.substitutions, **{Symbol(s.name): s for s in labels.values()}}
        return self.arrange(translate(replace(formula, term=named(formula.term)), values))

    def world(self, truth: Mapping[str, bool]) -> Symbol:
        literals = [name if true else Operation("not", (name,)) for name, true in truth.items()]
        return self.probability(Operation("and", tuple(literals)))

    def conditions(self) -> list[Statement]:
        """The restrictions and other limits that hold beside the parameters' ranges."""
        model = self.model
        restricted = [
            s for p in model.spec.parameters if (s := Symbol(p.name)) in model.substitutions
        ]
        found = [Statement(s, (self.arrange(model.substitutions[s]),)) for s in restricted]
        found += [self._balanced(value - s, at_most=False) for s, value in model.closure.items()]
        implied = set(model.closure.values())
        return found + [
            self._balanced(c, at_most=True) for c in model.constraints if c not in implied
        ]

    def _balanced(self, excess: Expr, at_most: bool) -> Statement:
        """`excess` = 0, or 0 <= `excess`, with the subtracted terms taken to the left."""
        subtracted = sympy.Add(
            *(-t for t in sympy.Add.make_args(excess) if t.as_coeff_Mul()[0] < 0)
        )
        return Statement(self.arrange(subtracted), (self.arrange(excess + subtracted),), at_most)


def queries(formula: Formula) -> list[Operation]:
    """Each P(...) in the formula, once."""

    def inside(term: Term) -> list[Operation]:
        if not isinstance(term, Operation):
            return []
        return [term] if term.operator == "P" else [q for t in term.arguments for q in inside(t)]

    return list(dict.fromkeys(inside(formula.term)))


def _probability_of(parts: list[Name]) -> Name:
    return joined([*map(character, "P("), *parts, character(")")])


def _event(event: Term, within: str = "") -> tuple[str, Name]:
    if not isinstance(event, Operation):
        return str(event), default_name(str(event))
    texts, names = zip(*(_event(part, event.operator) for part in event.arguments), strict=True)
    if event.operator == "not":
        return f"not {texts[0]}", joined([sign("neg"), names[0]])
    text = f" {event.operator} ".join(texts)
    parts = [part for name in names for part in (sign(_CONNECTIVES[event.operator]), name)][1:]
    if within:
        return f"({text})", joined([character("("), *parts, character(")")])
    return text, joined(parts)
