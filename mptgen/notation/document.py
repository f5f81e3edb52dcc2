"""What is printed about a model, in order, before any format is chosen."""

from collections.abc import Iterator
from dataclasses import dataclass

from sympy import Symbol

from mptgen.notation.derivation import TreeDerivations, WorldDerivations
from mptgen.notation.printer import Printer, Statement


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Glossary:
    meanings: dict[Symbol, str]


Block = Heading | Glossary | str | list[Statement]
"""A `str` is a paragraph; a list of statements is set as one aligned display."""


def front_matter(printer: Printer) -> Iterator[Block]:
    spec = printer.model.spec
    yield Heading(spec.title or spec.name)
    if spec.source:
        yield f"Source: {spec.source}"
    if meanings := {Symbol(p.name): p.doc for p in spec.parameters if p.doc}:
        yield Glossary(meanings)


def mathematics(printer: Printer, derivation: bool) -> Iterator[Block]:
    model, arrange = printer.model, printer.arrange
    if model.spec.patterns:
        yield f"A pattern gives yes (1) or no (0) to {', '.join(model.spec.outputs)}, in turn."
    if derivation and model.spec.roots:
        yield from _tree_derivations(printer)
    elif derivation and model.spec.worlds:
        derive = WorldDerivations(printer)
        yield "The worlds and their probabilities:"
        yield derive.table()
        yield "Each output sums the worlds where its event holds, among those of its condition:"
        yield from ([derive(name)] for name in model.outputs)
    else:
        for tree, names in (model.trees or {"": tuple(model.outputs)}).items():
            if len(model.trees) > 1:
                yield f"Tree {tree}:"
            yield [Statement(printer.output(n), (arrange(model.outputs[n]),)) for n in names]
    for lead, statements in [
        ("where", [Statement(symbol, (arrange(part),)) for symbol, part in model.steps]),
        ("subject to", printer.conditions()),
        (
            "Derived quantities:",
            [Statement(Symbol(n), (arrange(e),)) for n, e in model.derived.items()],
        ),
    ]:
        if statements:
            yield lead
            yield statements


def _tree_derivations(printer: Printer) -> Iterator[Block]:
    derive = TreeDerivations(printer)
    yield (
        "Each output is the sum of its paths, and each path the product of its edges. "
        "Shared edges are taken out, and the sum is then simplified from the leaves upwards."
    )
    for name in printer.model.outputs:
        sentence, chain = derive(name)
        yield sentence
        yield [chain]
