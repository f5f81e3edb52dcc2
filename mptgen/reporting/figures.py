"""The look that all plots share, and a plot as a file or a part of a page."""

import base64
import html
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties

from mptgen import files
from mptgen.errors import refusal
from mptgen.output.images import FORMATS, image_bytes, in_font, styled
from mptgen.progress import track

PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000")
"""Okabe and Ito's colours, which stay apart in every common kind of colour blindness."""
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
SEQUENTIAL = "cividis"
INK, GREY, FAINT = "#222222", "#666666", "#E4E4E4"

_FONT = "DejaVu Sans"
_STYLE = {
    "font.family": _FONT,
    "font.size": 9,
    # No label is ever mathematics, so a logarithmic axis needs a plain tick formatter.
    "text.parse_math": False,
    "text.color": INK,
    "figure.titlesize": 11,
    "figure.labelsize": 9,
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": f"cycler(color={PALETTE})",
    "grid.color": FAINT,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "image.cmap": SEQUENTIAL,
}
_CHARACTERS_PER_INCH = 11
_LONGEST_NAME = 100


@dataclass(frozen=True, eq=False)
class Plot:
    """A figure that is drawn when it is wanted. `name` is the stem of its file."""

    name: str
    caption: str
    draw: Callable[[], Figure]

    def of_simulated_data(self) -> "Plot":
        """Named so that its file never takes the place of one from real data."""
        return Plot(f"simulated_{self.name}", f"SIMULATED data. {self.caption}", self.draw)

    def subtitled(self, lines: Sequence[str]) -> "Plot":
        """With further lines below its title and in its caption."""

        def draw() -> Figure:
            figure = self.draw()
            width, height = figure.get_size_inches()
            more = [label(line, int(width * _CHARACTERS_PER_INCH)) for line in lines]
            figure.set_size_inches(width, height + 0.2 * sum(1 + m.count("\n") for m in more))
            figure.suptitle("\n".join([figure.get_suptitle(), *more]))
            return figure

        return Plot(self.name, " ".join([self.caption, *lines]), draw)

    def figure(self) -> Figure:
        with styled(_STYLE):
            return self.draw()

    def save(self, path: Path) -> None:
        """Write a PNG, SVG or PDF file, as its suffix says."""
        image_format = path.suffix.lower().lstrip(".")
        if image_format not in FORMATS:
            cause = "this name does not say what kind of picture to write."
            raise refusal(str(path), cause, "End it in .png, .svg or .pdf.")
        with files.writing(path) as scratch:
            scratch.write_bytes(image_bytes(self.draw, image_format, _STYLE))

    def as_html(self) -> str:
        """An `<img>` element that holds the whole picture."""
        svg = base64.b64encode(image_bytes(self.draw, "svg", _STYLE)).decode()
        alternative, source = html.escape(self.caption), f"data:image/svg+xml;base64,{svg}"
        return f'<img style="max-width:100%" alt="{alternative}" src="{source}">'

    def _repr_html_(self) -> str:
        caption = f"<figcaption>{html.escape(self.caption)}</figcaption>"
        return f"<figure>{self.as_html()}{caption}</figure>"


def with_file_names(plots: Sequence[Plot]) -> Iterator[Plot]:
    """Names that are safe and distinct on every file system, whatever the data's labels."""
    taken: Counter[str] = Counter()
    for plot in plots:
        name = re.sub(r"\W+", "_", plot.name).encode()[:_LONGEST_NAME].decode(errors="ignore")
        taken[name.casefold()] += 1
        count = taken[name.casefold()]
        yield replace(plot, name=name if count == 1 else f"{name}-{count}")


def save_plots(plots: Sequence[Plot], folder: Path, image_format: str) -> list[Path]:
    """Write every plot into `folder`, or none if a file there may not be replaced."""
    paths = [folder / f"{plot.name}.{image_format}" for plot in plots]
    for path in paths:
        with files.writable(path):
            files.require_replaceable(path)
    for plot, path in track(zip(plots, paths, strict=True), len(paths), "Drawing"):
        plot.save(path)
    return paths


def new_figure(
    title: str,
    panels: int = 1,
    *,
    simulated: bool,
    columns: int = 4,
    panel_size: tuple[float, float] = (2.2, 2.2),
    margins: tuple[float, float] = (0.6, 0.4),
    sharey: bool = False,
) -> tuple[Figure, list[Axes]]:
    """A titled grid of panels, stamped if the data are simulated. Call it in a `Plot.draw`.

    Sizes are widths and heights in inches. `margins` is the room for labels around the grid.
    """
    rows = -(-panels // columns)
    columns = -(-panels // rows)
    width = max(columns * panel_size[0] + margins[0], 4.5)
    heading = label(title, int(width * _CHARACTERS_PER_INCH), lines=3)
    if simulated:
        heading = f"SIMULATED DATA\n{heading}"
    height = rows * panel_size[1] + margins[1] + 0.2 * len(heading.splitlines())
    figure = Figure(figsize=(width, height), layout="constrained")
    figure.suptitle(heading, color=PALETTE[5] if simulated else INK)
    axes: list[Axes] = []
    for index in range(panels):
        first = axes[0] if sharey and axes else None
        axes.append(figure.add_subplot(rows, columns, index + 1, sharey=first))
        axes[-1].tick_params(labelleft=not sharey or index % columns == 0)
    return figure, axes


def add_key(figure: Figure, text: str) -> None:
    """Say below the panels what the marks mean, so that the file needs no caption."""
    width, height = figure.get_size_inches()
    lines = textwrap.wrap(text, int(width * 18))
    figure.set_size_inches(width, height + 0.12 * len(lines))
    figure.supxlabel("\n".join(lines), size=7, color=GREY)


def label(text: str, width: int = 28, lines: int = 2) -> str:
    """A user's text in glyphs that the font has, wrapped. A long one loses its middle."""
    text = in_font(text, FontProperties(family=[_FONT]))
    wrapped = textwrap.wrap(text, width)
    if len(wrapped) > lines:
        tail = width // 2
        wrapped[lines - 1 :] = [f"{wrapped[lines - 1][: width - tail - 1]}…{text[-tail:]}"]
    return "\n".join(wrapped)
