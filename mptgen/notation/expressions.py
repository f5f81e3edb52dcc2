"""One expression as a modeller writes it. `order` is `symbolic.sums.tree_order` of its model."""

from collections.abc import Mapping, Sequence

from sympy import Expr, Symbol

from mptgen.errors import Place
from mptgen.notation.forms import Arranger
from mptgen.notation.names import read_name
from mptgen.notation.styles import Latex, Python, Text


def as_python(expression: Expr, order: Sequence[Symbol]) -> str:
    """Like `r*(1 - e)**2`, with the parameters under the user's own names."""
    return Python()(Arranger(order)(expression))


def as_text(expression: Expr, order: Sequence[Symbol]) -> str:
    """Like `r*(1 - e)^2`, which pastes back into a model file."""
    return Text()(Arranger(order)(expression))


def as_latex(expression: Expr, order: Sequence[Symbol], names: Mapping[Symbol, str]) -> str:
    """Math-mode LaTeX. `names` holds `latex:` entries; other names are set by default."""
    typeset = {symbol: read_name(text, Place(symbol.name)) for symbol, text in names.items()}
    return Latex(typeset)(Arranger(order)(expression))
