"""A scene as SVG, PDF or PNG, through matplotlib."""

import html

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from mptgen.errors import InputError
from mptgen.notation.diagrams.layout import lay_out
from mptgen.notation.diagrams.lettering import font, settable
from mptgen.notation.diagrams.scene import COLOURS, Scene
from mptgen.notation.names import typeset_names
from mptgen.output.images import image_bytes
from mptgen.symbolic.model import Model


def as_figure(scene: Scene) -> Figure:
    figure = Figure(figsize=(scene.width / 72, scene.height / 72))
    for line in scene.lines:
        xs, ys = zip(
            *((x / scene.width, 1 - y / scene.height) for x, y in line.points), strict=True
        )

        colour = f"#{COLOURS[line.ink]}"
        figure.add_artist(
            Line2D(
                xs,
                ys,
                linewidth=line.width,
                linestyle="--" if line.ink == "faint" else "-",
                color=colour,
                solid_joinstyle="miter",
            )
        )
    for label in scene.labels:
        figure.text(
            label.x / scene.width,
            1 - label.y / scene.height,
            settable(label.caption),
            fontproperties=font(label.caption),
            parse_math=label.caption.math,
            horizontalalignment=label.align,
            color=f"#{COLOURS[label.ink]}",
        )
    return figure


def as_image(scene: Scene, image_format: str) -> bytes:
    return image_bytes(lambda: as_figure(scene), image_format)


def as_inline_svg(scene: Scene, title: str) -> str:
    """An `<svg>` element for a web page, with its letters as outlines."""
    attributes = as_image(scene, "svg").decode().partition("<svg ")[2]
    label = html.escape(f"Diagram of {title}")
    return f'<svg role="img" aria-label="{label}" style="max-width:100%;height:auto" {attributes}'


def diagram_svg(model: Model) -> str | None:
    """The picture for a web page; None for plain equations, or a model too large to draw."""
    typeset_names(model.spec)  # A bad `latex:` is an error, and no reason to leave the picture out.
    try:
        return as_inline_svg(lay_out(model), model.spec.title or model.name)
    except InputError:
        return None
