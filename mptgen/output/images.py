"""A matplotlib figure as the bytes of a PNG, SVG or PDF file."""

import io
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font

_UNDATED: dict[str, dict[str, str | None]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
FORMATS = tuple(_UNDATED)
_DPI, _MOST_PIXELS = 300, 50e6


def styled(style: Mapping[str, Any] | None = None) -> AbstractContextManager[None]:
    """Sets the user's matplotlib settings aside for the length of a block."""
    repeatable = {"pdf.fonttype": 42, "svg.hashsalt": "mptgen"}
    return matplotlib.style.context(["default", repeatable, dict(style or {})])


def image_bytes(
    draw: Callable[[], Figure], image_format: str, style: Mapping[str, Any] | None = None
) -> bytes:
    """The same bytes on every run. `draw` is called under the style, as matplotlib needs."""
    image = io.BytesIO()
    with styled(style):
        figure = draw()
        dpi = min(_DPI, (_MOST_PIXELS / figure.get_size_inches().prod()) ** 0.5)
        figure.savefig(image, format=image_format, dpi=dpi, metadata=_UNDATED[image_format])
    return image.getvalue()


def in_font(text: str, font: FontProperties) -> str:
    """The text on one line. A character that the font lacks becomes its code."""
    glyphs = get_font(findfont(font))
    line = " ".join(text.split())
    return "".join(c if glyphs.get_char_index(ord(c)) else f"(U+{ord(c):04X})" for c in line)
