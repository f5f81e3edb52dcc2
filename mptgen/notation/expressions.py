"""One expression as a modeller writes it. `order` is `symbolic.sums.tree_order` of its model."""

from collections.abc import Mapping, Sequence

from sympy import Expr, Symbol

from mptgen.notation.forms import Arranger
from mptgen.notation.styles import Text


def as_text(expression: Expr, order: Sequence[Symbol]) -> str:
    """Like `r*(1 - e)^2`, which pastes back into a model file."""
    return Text()(Arranger(order)(expression))


def assignments_text(values: Mapping[Symbol, Expr], order: Sequence[Symbol]) -> str:
    """Like `a = b, c = 1 - d`, as `--restrict` takes it."""
    return ", ".join(f"{symbol.name} = {as_text(value, order)}" for symbol, value in values.items())
