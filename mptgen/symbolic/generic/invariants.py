"""The equalities that a model forces on its predictions, whatever its parameters are.

Each output beyond the Jacobian's rank depends on a smallest set of the others, and on that set one
equality holds. It is found as a linear dependence among products of those outputs at random
points, and then proved by putting the model's equations in.
"""

import contextlib
import itertools
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import sympy
from sympy import Expr, Symbol

from mptgen.symbolic.algebra import OverBudget, is_zero, multiply_out
from mptgen.symbolic.generic.modular import PRIME, Residues, dependencies, fraction, power
from mptgen.symbolic.generic.points import GenericPoints
from mptgen.symbolic.generic.rank import generic_jacobian
from mptgen.symbolic.model import Model
from mptgen.symbolic.region import definitions
from mptgen.symbolic.terms import size

Trees = Sequence[Sequence[str]]

SECONDS = 2.0
_MOST_MONOMIALS = 500
_SPARE_POINTS = 8
_MOST_IN_PRODUCT = 12
_HIGHEST_POWER = 12


@dataclass(frozen=True)
class Equality:
    """Both sides are in the outputs' symbols."""

    left: Expr
    right: Expr
    proved: bool
    """If not, it was too long to multiply out, and holds exactly at the random points."""


@dataclass(frozen=True)
class Invariants:
    equalities: tuple[Equality, ...]
    expected: int
    """How many independent equalities there are, apart from each tree's sum of 1."""
    timed_out: bool

    @property
    def complete(self) -> bool:
        return len(self.equalities) == self.expected


def output_symbol(name: str) -> Symbol:
    """Stands for an output in an expression. A name such as 0011 must not pass for a number."""
    return Symbol(name if name.isidentifier() else f"P({name})")


def find_invariants(model: Model, outputs: Sequence[str], seconds: float = SECONDS) -> Invariants:
    deadline = time.monotonic() + seconds
    trees = [tree for tree in model.trees.values() if set(tree) <= set(outputs)]
    names = _without_sums(model, outputs, trees)
    flat = dependencies(generic_jacobian(model, names).matrix.T)
    circuits = sorted((np.flatnonzero(weights) for weights in flat.values()), key=len)
    if not circuits:
        return Invariants((), 0, timed_out=False)
    search = _Search(model, trees, deadline)
    found = []
    for circuit in circuits:
        members = {names[index] for index in circuit}
        equality = search.equality([name for name in outputs if name in members])
        found += [equality] if equality else []
    timed_out = len(found) < len(circuits) and time.monotonic() >= deadline
    return Invariants(tuple(found), len(circuits), timed_out)


def _without_sums(model: Model, outputs: Sequence[str], trees: Trees) -> list[str]:
    """The outputs, shortest first, less the longest of each whole tree."""
    names = sorted(outputs, key=lambda name: size(model.outputs[name]))
    position = {name: index for index, name in enumerate(names)}
    implied = {max(tree, key=position.__getitem__) for tree in trees}
    return [name for name in names if name not in implied]


class _Search:
    def __init__(self, model: Model, trees: Trees, deadline: float) -> None:
        self._model, self._trees, self._deadline = model, trees, deadline
        self._equations = {output_symbol(name): e for name, e in model.outputs.items()}
        self._points = GenericPoints(model, _MOST_MONOMIALS + _SPARE_POINTS)
        self._single_points: list[GenericPoints] = []

    def equality(self, names: Sequence[str]) -> Equality | None:
        equations = {symbol: self._equations[symbol] for symbol in map(output_symbol, names)}
        for left, right in self._candidates(equations):
            gap = (left - right).xreplace(self._equations)
            zero = is_zero(gap, definitions(self._model), budget=50_000)
            if zero or (zero is None and self._points.exact and not self._points.value(gap).any()):
                return Equality(left, right, proved=bool(zero))
        return None

    def _candidates(self, equations: Mapping[Symbol, Expr]) -> Iterator[tuple[Expr, Expr]]:
        for degree in range(1, _HIGHEST_POWER + 1):
            if time.monotonic() >= self._deadline:
                return
            if degree == 2 and len(equations) <= _MOST_IN_PRODUCT:
                yield from self._products(equations)
            if math.comb(len(equations) + degree, degree) > _MOST_MONOMIALS:
                return
            yield from self._polynomials(equations, degree)

    def _products(self, equations: Mapping[Symbol, Expr]) -> Iterator[tuple[Expr, Expr]]:
        """Equal products of outputs and their complements: their logarithms' gradients cancel."""
        factors = {**equations, **{1 - symbol: 1 - e for symbol, e in equations.items()}}
        while len(self._single_points) < len(factors) // 2 + 1:
            self._single_points.append(GenericPoints(self._model, 1, len(self._single_points)))
        blocks = []
        for point in self._single_points:
            inverses = power(np.array([point.value(e) for e in factors.values()]), -1)
            block = point.jacobian(list(factors.values())) * inverses % PRIME
            blocks.append(block.T[block.any(axis=0)])
        for weights in itertools.islice(dependencies(np.concatenate(blocks)).values(), 1):
            exponents = _whole_numbers(weights)
            if max(map(abs, exponents)) <= _HIGHEST_POWER:
                ratio = sympy.Mul(*(f**k for f, k in zip(factors, exponents, strict=True)))
                constant = fraction(self._points.value(ratio.xreplace(equations))[0])
                left, right = ratio.as_numer_denom()
                if left.free_symbols.isdisjoint(list(equations)[:1]):
                    left, right, constant = right, left, 1 / constant
                yield constant.q * left, constant.p * right

    def _polynomials(
        self, equations: Mapping[Symbol, Expr], degree: int
    ) -> Iterator[tuple[Expr, Expr]]:
        count = math.comb(len(equations) + degree, degree) + _SPARE_POINTS
        columns: dict[tuple[Symbol, ...], Residues] = {(): np.ones(count, np.int64)}
        for length in range(1, degree + 1):
            for monomial in itertools.combinations_with_replacement(equations, length):
                last = self._points.value(equations[monomial[-1]])[:count]
                columns[monomial] = columns[monomial[:-1]] * last % PRIME
        matrix = np.column_stack(list(columns.values()))
        for weights in itertools.islice(dependencies(matrix).values(), 1):
            pairs = zip(_whole_numbers(weights), columns, strict=True)
            zero = sympy.Add(*(k * sympy.Mul(*monomial) for k, monomial in pairs if k))
            terms = (self._shortened(zero) if degree > 1 else zero).as_coefficients_dict().items()
            left = sympy.Add(*(k * monomial for monomial, k in terms if k > 0))
            right = sympy.Add(*(-k * monomial for monomial, k in terms if k < 0))
            yield sympy.factor_terms(left), sympy.factor_terms(right)

    def _shortened(self, zero: Expr) -> Expr:
        """With a category replaced by 1 minus the rest of its tree, where that saves terms."""
        for tree in self._trees:
            possible = [output_symbol(name) for name in tree if self._model.outputs[name] != 0]
            forms = [zero]
            for symbol in [symbol for symbol in possible if symbol in zero.free_symbols]:
                rest = 1 + symbol - sympy.Add(*possible)
                with contextlib.suppress(OverBudget):
                    top, _ = multiply_out(zero.xreplace({symbol: rest}), budget=5_000)
                    forms += [top.as_expr()] if 0 < len(top) < len(zero.args) else []
            zero = min(forms, key=size)
        return zero


def _whole_numbers(weights: Residues) -> list[int]:
    fractions = [fraction(weight) for weight in weights.tolist()]
    common = math.lcm(*(number.q for number in fractions))
    return [int(number * common) for number in fractions]
