"""Captions for a model's mathematics and numbers, and the room that each takes."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from sympy import Expr, Symbol

from mptgen.errors import refusal
from mptgen.notation.diagrams.scene import Caption
from mptgen.notation.forms import Form
from mptgen.notation.printer import Printer, Statement
from mptgen.notation.styles import MathText
from mptgen.output.images import in_font
from mptgen.symbolic.numeric import Evaluator

MOST_CHARACTERS = 1_500
_SLACK = 1e-6


class Extent(NamedTuple):
    width: float
    above: float
    below: float


class Lettering:
    def __init__(self, printer: Printer, values: Mapping[Symbol, float]) -> None:
        self.printer, self.values = printer, values
        self._style, self._evaluate = MathText(printer.names), Evaluator(values)

    def form(self, form: Form, size: float = 10) -> Caption:
        return self._math(self._style(form), size)

    def expression(self, expression: Expr) -> Caption:
        return self.form(self.printer.arrange(expression))

    def statement(self, statement: Statement, size: float) -> Caption:
        relation = self._style.at_most if statement.at_most else self._style.equals
        return self._math(relation.join(map(self._style, (statement.left, *statement.right))), size)

    def is_impossible(self, probability: Expr) -> bool:
        """Whether a restriction makes it 0."""
        return bool(probability.xreplace(self.printer.model.substitutions) == 0)

    def value(self, probability: Expr) -> Caption | None:
        """Its value, if values are shown and all of its parameters have one."""
        restricted = probability.xreplace(self.printer.model.substitutions)
        if not (
            self.values
            and probability.free_symbols
            and restricted.free_symbols <= self.values.keys()
        ):
            return None
        value = float(self._evaluate(restricted))
        if not -_SLACK <= value <= 1 + _SLACK:
            cause = f"these values make the probability {probability} come to {value:.3g}."
            remedy = "Give values that the model allows; from estimates, choose one --id."
            raise refusal("--values", cause, remedy)
        return Caption(f"{value:z.2f}", size=9)

    def _math(self, text: str, size: float) -> Caption:
        if len(text) > MOST_CHARACTERS:
            cause = f"an expression to draw is past the limit of {MOST_CHARACTERS:,} characters."
            raise refusal(self.printer.model.spec.place, cause, "Print it with `mptgen latex`.")
        return Caption(text, True, size)


def font(caption: Caption) -> FontProperties:
    """STIX comes with matplotlib, so a picture is the same on every machine."""
    weight = "bold" if caption.bold else "normal"
    return FontProperties(
        family=["STIXGeneral"],
        style="normal",
        weight=weight,
        size=caption.size,
        math_fontfamily="stix",
    )


def settable(caption: Caption) -> str:
    """What matplotlib is given."""
    return f"${caption.text}$" if caption.math else in_font(caption.text, font(caption))


@lru_cache(maxsize=10_000)
def extent(caption: Caption) -> Extent:
    width, height, below = text_to_path.get_text_width_height_descent(
        settable(caption), font(caption), caption.math
    )
    return Extent(width, max(height - below, 0.7 * caption.size), max(below, 0.25 * caption.size))
