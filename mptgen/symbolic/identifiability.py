"""What a model's outputs say about its parameters, within one task."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sympy
from sympy import Expr, Symbol

from mptgen.symbolic.cures import Cure, find_cure
from mptgen.symbolic.generic.invariants import output_symbol
from mptgen.symbolic.generic.modular import echelon
from mptgen.symbolic.generic.rank import Jacobian, determined, generic_jacobian
from mptgen.symbolic.model import Model
from mptgen.symbolic.region import round_points
from mptgen.symbolic.simplify import simplify
from mptgen.symbolic.sums import tree_order
from mptgen.symbolic.terms import size

_LONGEST_COMBINATION = 80
_MOST_PAIRED = 12


@dataclass(frozen=True)
class Identifiability:
    outputs: tuple[str, ...]
    free_parameters: int
    rank: int
    exact: bool
    """False where roots, min, max or nested functions leave the rank short of certain."""
    determined: tuple[str, ...]
    """Parameters, then derived quantities. Determined means locally: no flat direction moves it."""
    confounded: tuple[str, ...]
    """The other parameters and derived quantities."""
    combinations: tuple[Expr, ...]
    """As many independent quantities as the rank: all that can be known. One that has no short
    form is given as the output that it equals."""
    cure: Cure | None
    """None if no cure is needed, or none was found."""
    shared: bool
    """Whether the model has `per:` or `fixed:`, so that several tasks may determine more."""

    @property
    def identifiable(self) -> bool:
        return self.rank == self.free_parameters


def identifiability(model: Model, outputs: Sequence[str] | None = None) -> Identifiability:
    """What `outputs` determine; by default all of the model's."""
    outputs = tuple(model.outputs if outputs is None else outputs)
    jacobian = generic_jacobian(model, outputs)
    quantities = {symbol.name: symbol for symbol in model.parameters} | dict(model.derived)
    flags = determined(model, outputs, jacobian, list(quantities.values()))
    known = dict(zip(quantities, flags, strict=True))
    confounded = [symbol for symbol in model.parameters if not known[symbol.name]]
    return Identifiability(
        outputs=outputs,
        free_parameters=model.free_parameters,
        rank=jacobian.rank,
        exact=jacobian.exact,
        determined=tuple(name for name in known if known[name]),
        confounded=tuple(name for name in known if not known[name]),
        combinations=_combinations(model, outputs, jacobian, confounded),
        cure=find_cure(model, outputs, jacobian, confounded) if confounded else None,
        shared=shares_parameters(model),
    )


def shares_parameters(model: Model) -> bool:
    return any(p.per is not None or p.fixed for p in model.parameters.values())


def _combinations(
    model: Model, outputs: Sequence[str], jacobian: Jacobian, confounded: Sequence[Symbol]
) -> tuple[Expr, ...]:
    """The shortest determined expressions that are independent. The outputs complete them."""
    unknown, steps = set(confounded), set(dict(model.steps))
    candidates = [symbol for symbol in model.parameters if symbol not in unknown]
    equations = {output_symbol(name): model.outputs[name] for name in outputs}
    parts = dict.fromkeys(
        part
        for equation in equations.values()
        if equation.free_symbols & unknown
        for part in _parts(equation, unknown)
        if size(part) <= _LONGEST_COMBINATION and not part.free_symbols & steps
    )
    if len(confounded) <= _MOST_PAIRED:
        for x, y in itertools.combinations(confounded, 2):
            parts |= dict.fromkeys([x * y, x + y, x * (1 - y), y * (1 - x), x - y, x / y])
    ordered = sorted(parts, key=size)
    candidates += itertools.compress(ordered, jacobian.determines(ordered))
    _, independent = echelon(jacobian.point.jacobian([*candidates, *equations.values()]).T)
    labels = [*candidates, *equations]
    order = tree_order(model.spec)
    return tuple(_tidy(labels[index], model, order) for index in independent)


def _tidy(combination: Expr, model: Model, order: Sequence[Symbol]) -> Expr:
    if combination.is_Symbol:
        return combination
    negative = (round_points(model).evaluate(combination) <= 0).all()
    return simplify(-combination if negative else combination, order)


def _parts(expression: Expr, unknown: set[Symbol]) -> Iterator[Expr]:
    """Each part that holds unknowns, less its terms or factors that hold none."""
    own = [argument for argument in expression.args if argument.free_symbols & unknown]
    if expression.is_Add or expression.is_Mul:
        core = expression.func(*own)
        yield -core if core.as_coeff_Mul()[0] is sympy.S.NegativeOne else core
    elif own:
        yield expression
    for argument in own:
        yield from _parts(argument, unknown)
