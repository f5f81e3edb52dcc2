"""A world table, with the worlds that each P(...) selects marked beside it."""

from mptgen.notation.diagrams.lettering import Lettering, extent
from mptgen.notation.diagrams.scene import Caption, Ink, Label, Line, Scene, require_drawable
from mptgen.notation.printer import queries
from mptgen.spec.expressions import Operation
from mptgen.spec.records import World
from mptgen.spec.worlds import holds
from mptgen.symbolic.terms import translate

MOST_MARKED = 12
COUNTED, GIVEN = Caption(r"\bullet", True, 14), Caption(r"\circ", True, 14)
_GAP = 10.0

Column = list[tuple[Caption | None, Ink]]
"""Two rows of heading, then one for each world."""


def marked_queries(lettering: Lettering) -> dict[Operation, str]:
    """Each P(...), with the output that is just it, if any; none if they are too many to show."""
    predict = lettering.printer.model.spec.predict
    names = {formula.term: name for name, formula in reversed(list(predict.items()))}
    found = {q: names.get(q, "") for formula in predict.values() for q in queries(formula)}
    return found if len(found) <= MOST_MARKED else {}


def world_table(lettering: Lettering) -> Scene:
    printer, worlds = lettering.printer, lettering.printer.model.spec.worlds
    require_drawable(
        len(worlds), "worlds", printer.model.spec.place, "Print it with `mptgen latex`."
    )
    cells = [translate(world.probability) for world in worlds]
    inks: list[Ink] = ["faint" if lettering.is_impossible(cell) else "plain" for cell in cells]

    def column(top: str, heading: Caption, body: list[Caption | None]) -> Column:
        above = Caption(top, size=9) if top else None
        return [(above, "plain"), (heading, "plain"), *zip(body, inks, strict=True)]

    columns = [
        column(
            "",
            lettering.form(printer.proposition(name)),
            [Caption(f"{w.truth[name]:d}") for w in worlds],
        )
        for name in worlds[0].truth
    ]
    columns.append(column("", Caption("Probability"), [*map(lettering.expression, cells)]))
    if any(values := [lettering.value(cell) for cell in cells]):
        columns.append(
            [(None, "plain"), (Caption("Value"), "plain"), *((v, "value") for v in values)]
        )
    for query, name in marked_queries(lettering).items():
        heading = lettering.form(printer.probability(*query.arguments), size=9)
        columns.append(column(name, heading, [_mark(query, world) for world in worlds]))
    return _ruled(columns)


def _mark(query: Operation, world: World) -> Caption | None:
    event, *given = (holds(argument, world) for argument in query.arguments)
    return COUNTED if event and all(given) else GIVEN if any(given) else None


def _ruled(columns: list[Column]) -> Scene:
    widths = [max(extent(c).width for c, _ in column if c) + _GAP for column in columns]
    scene = Scene(sum(widths))

    def rule(width: float) -> None:
        scene.lines.append(
            Line(((0, scene.height + 1), (scene.width, scene.height + 1)), width=width)
        )
        scene.height += 2

    rule(0.8)
    for number, row in enumerate(zip(*columns, strict=True)):
        if extents := [extent(caption) for caption, _ in row if caption]:
            y = scene.height + max(e.above for e in extents) + 3
            for index, (caption, ink) in enumerate(row):
                if caption:
                    x = sum(widths[:index]) + widths[index] / 2
                    scene.labels.append(Label(caption, x, y, "center", ink))
            scene.height = y + max(e.below for e in extents) + 2
        if number == 1:
            rule(0.4)
    rule(0.8)
    return scene
