"""A picture as labels and lines. Lengths are in points, and y runs downwards."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from mptgen.errors import Place, refusal

MOST_ROWS = 400
"""The most leaves or worlds in one picture."""

Ink = Literal["plain", "faint", "value"]
COLOURS: dict[Ink, str] = {"plain": "000000", "faint": "8C8C8C", "value": "0072B2"}
Point = tuple[float, float]


@dataclass(frozen=True)
class Caption:
    """Plain text, or with `math` the part of LaTeX that matplotlib sets too."""

    text: str
    math: bool = False
    size: float = 10
    bold: bool = False


@dataclass(frozen=True)
class Label:
    caption: Caption
    x: float
    y: float
    """Its baseline."""
    align: Literal["left", "center"] = "left"
    ink: Ink = "plain"


@dataclass(frozen=True)
class Line:
    points: tuple[Point, ...]
    ink: Ink = "plain"
    """A faint line is dashed."""
    width: float = 0.6


@dataclass
class Scene:
    width: float = 0
    height: float = 0
    labels: list[Label] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)

    def place(self, part: "Scene", x: float, y: float) -> None:
        self.labels += [replace(label, x=label.x + x, y=label.y + y) for label in part.labels]
        self.lines += [
            replace(line, points=tuple((a + x, b + y) for a, b in line.points))
            for line in part.lines
        ]
        self.width, self.height = max(self.width, x + part.width), max(self.height, y + part.height)


def in_columns(panels: Sequence[Scene], gap: float = 20) -> Scene:
    """The panels one below the other, in as many columns as keep the whole near a page's shape."""
    area = sum((panel.width + gap) * (panel.height + gap) for panel in panels)
    tallest = max(680, (1.4 * area) ** 0.5)
    scene, x, y = Scene(), 0.0, 0.0
    for panel in panels:
        if y and y + panel.height > tallest:
            x, y = scene.width + 1.5 * gap, 0
        scene.place(panel, x, y)
        y += panel.height + gap
    return scene


def require_drawable(rows: int, what: str, place: Place, remedy: str) -> None:
    if rows > MOST_ROWS:
        cause = f"the picture would have {rows:,} {what}; the limit is {MOST_ROWS}."
        raise refusal(place, cause, remedy)
