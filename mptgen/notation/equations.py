"""A model's equations, by name."""

from typing import Literal

from mptgen.notation.document import mathematics
from mptgen.notation.forms import Arranger
from mptgen.notation.names import typeset_names
from mptgen.notation.printer import Printer
from mptgen.notation.styles import Latex, Python, Text
from mptgen.notation.writers import as_html
from mptgen.symbolic.model import Model
from mptgen.symbolic.sums import tree_order


def equations(model: Model, style: Literal["python", "text", "latex"]) -> dict[str, str]:
    """Each output's right-hand side. A very large tree's named parts (T1, T2...) come first."""
    arrange = Arranger(tree_order(model.spec))
    if style == "latex":
        write: Text = Latex(typeset_names(model.spec))
    else:
        write = Python() if style == "python" else Text()
    named = {symbol.name: part for symbol, part in model.steps} | dict(model.outputs)
    return {name: write(arrange(expression)) for name, expression in named.items()}


def equations_html(model: Model) -> str:
    """The equations and conditions, typeset in MathML. It needs no script, font or network."""
    printer = Printer(model)
    return as_html(mathematics(printer, derivation=False), printer.names)
