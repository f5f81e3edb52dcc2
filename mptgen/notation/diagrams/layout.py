"""A model's whole picture: its trees or table, and the notes below."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sympy import Symbol

from mptgen.errors import refusal, suggest
from mptgen.notation.diagrams.lettering import Lettering, extent
from mptgen.notation.diagrams.scene import Caption, Label, Scene, in_columns
from mptgen.notation.diagrams.trees import tree_panels
from mptgen.notation.diagrams.worlds import COUNTED, GIVEN, marked_queries, world_table
from mptgen.notation.printer import Printer, Statement
from mptgen.symbolic.model import Model
from mptgen.symbolic.paths import worked_trees

_MARGIN, _NARROWEST_NOTE, _NOTE_SIZE = 6.0, 260.0, 9
_MOST_NOTED = 40
LONGEST_SIDE = 14_000
"""In points. PDF readers and TeX both stop a little above this."""


def lay_out(
    model: Model,
    values: Mapping[Symbol, float] | None = None,
    note: str = "",
    only: Sequence[str] = (),
) -> Scene:
    """`note` says where the values come from. `only` names the trees to draw."""
    spec, lettering = model.spec, Lettering(Printer(model), values or {})
    for name in only:
        if name not in spec.trees:
            raise refusal("--tree", f"{spec.name} has no tree {name!r}.", suggest(name, spec.trees))
    notes = [_conditions(lettering), _words(note)]
    if spec.roots:
        trees = worked_trees(spec, lettering.printer.order)
        body = in_columns(tree_panels({name: trees[name] for name in only or trees}, lettering))
    elif spec.worlds:
        body = world_table(lettering)
        notes = [*_table_notes(lettering), *notes]
    else:
        cause = f"{spec.name} is a set of plain equations, with no tree or table to draw."
        raise refusal(spec.place, cause, "Typeset its equations with `mptgen latex`.")
    scene = Scene()
    scene.place(body, _MARGIN, _MARGIN)
    for words in filter(None, notes):
        scene.place(_flowed(words, max(body.width, _NARROWEST_NOTE)), _MARGIN, scene.height + 4)
    scene.width += _MARGIN
    scene.height += _MARGIN
    if max(scene.width, scene.height) > LONGEST_SIDE:
        cause = f"the picture would be larger than the limit of {LONGEST_SIDE:,} points a side."
        raise refusal(spec.place, cause, "Shorten its labels, or print it with `mptgen latex`.")
    return scene


def _table_notes(lettering: Lettering) -> list[list[Caption]]:
    """The key to the marks, and each output that is more than one of the marked columns."""
    printer, marked = lettering.printer, marked_queries(lettering)
    if not marked:
        return []
    key = [*_words("Each P sums the worlds marked"), COUNTED]
    if any(query.arguments[1:] for query in marked):
        key += [
            *_words("and, given a condition,"),
            *_words("divides by those marked"),
            COUNTED,
            *_words("or"),
            GIVEN,
        ]
    others = [
        Statement(printer.output(name), (printer.formula(formula),))
        for name, formula in printer.model.spec.predict.items()
        if name not in marked.values()
    ]
    return [key, *([lettering.statement(other, _NOTE_SIZE)] for other in others[:_MOST_NOTED])]


def _conditions(lettering: Lettering) -> list[Caption]:
    conditions = lettering.printer.conditions()
    captions = [lettering.statement(c, _NOTE_SIZE) for c in conditions[:_MOST_NOTED]]
    for index, caption in enumerate(captions[:-1]):
        captions[index] = replace(caption, text=caption.text + "{,}")
    if more := len(conditions) - len(captions):
        captions += _words(f"and {more} more")
    return [*_words("Subject to"), *captions] if captions else []


def _words(text: str) -> list[Caption]:
    return [Caption(line, size=_NOTE_SIZE) for line in textwrap.wrap(text, 66)]


def _flowed(captions: list[Caption], width: float) -> Scene:
    """The captions one after the other, in lines."""
    above = max(extent(caption).above for caption in captions) + 1
    below = max(extent(caption).below for caption in captions) + 1
    scene, x, y = Scene(), 0.0, above
    for caption in captions:
        if x and x + extent(caption).width > width:
            x, y = 0, y + above + below
        scene.labels.append(Label(caption, x, y))
        scene.width = max(scene.width, x + extent(caption).width)
        x += extent(caption).width + 3
    scene.height = y + below
    return scene
