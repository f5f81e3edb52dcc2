"""The Jacobian at a generic point: its rank, and what the outputs determine."""

from collections.abc import Mapping, Sequence

import numpy as np
from sympy import Expr, Symbol

from mptgen.labels import Flags
from mptgen.symbolic.generic.modular import dependencies, product
from mptgen.symbolic.generic.points import GenericPoints
from mptgen.symbolic.model import Model

_POINTS = 2
_POINTS_IF_INEXACT = 12


class Jacobian:
    """The derivatives of some outputs by the free parameters, at one random point."""

    def __init__(
        self,
        model: Model,
        outputs: Sequence[str],
        seed: int = 0,
        restricted: Mapping[Symbol, Expr] | None = None,
    ) -> None:
        self.point = GenericPoints(model, 1, seed, restricted)
        self.matrix = self.point.jacobian([model.outputs[name] for name in outputs])
        self.exact = self.point.exact
        flat = dependencies(self.matrix)
        width = len(self.point.symbols)
        self.rank = width - len(flat)
        self.spare = [self.point.symbols[column] for column in flat]
        """Parameters whose effects the earlier ones can mimic."""
        self._flat = np.array(list(flat.values()), np.int64).reshape(len(flat), width).T

    def determines(self, expressions: Sequence[Expr]) -> Flags:
        """Whether each stays put along every direction that leaves the outputs as they are."""
        return np.asarray(~product(self.point.jacobian(expressions), self._flat).any(axis=1))


def generic_jacobian(model: Model, outputs: Sequence[str]) -> Jacobian:
    """The one of highest rank among a few points; an unlucky point can only lower the rank."""
    best = Jacobian(model, outputs)
    for seed in range(1, _POINTS if best.exact else _POINTS_IF_INEXACT):
        if best.rank < min(best.matrix.shape):
            best = max(best, Jacobian(model, outputs, seed), key=lambda jacobian: jacobian.rank)
    return best


def determined(
    model: Model, outputs: Sequence[str], jacobian: Jacobian, expressions: Sequence[Expr]
) -> Flags:
    """Whether the outputs determine each expression, on every branch of a min or max tried."""
    flags = jacobian.determines(expressions)
    if jacobian.spare and not jacobian.point.exact:
        for seed in range(_POINTS_IF_INEXACT):
            other = Jacobian(model, outputs, seed)
            if other.rank == jacobian.rank:
                flags &= other.determines(expressions)
    return flags
