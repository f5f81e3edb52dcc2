"""Exact values and gradients at random points, modulo a prime.

A polynomial of degree d that is not 0 vanishes at such a point with a chance of d in 2 billion at
most. So what holds at a few of them holds at almost every real point, and no tolerance is needed.
Exponentials and logarithms of independent arguments obey no algebraic law, so they take random
values too.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import sympy
from sympy import Expr, Symbol

from mptgen.symbolic.generic.modular import PRIME, SQUARES, Residues, power, residue
from mptgen.symbolic.model import Model
from mptgen.symbolic.region import definitions, free_symbols, round_points
from mptgen.symbolic.terms import size

_DRAWS_FOR_ROOTS = 512
_LONGEST_REWRITTEN = 60


class GenericPoints:
    """`count` random values of a model's free parameters, less those in `restricted`.

    Each min and max takes the branch that it takes at one allowed point, which `seed` chooses.
    `exact` turns false on meeting a part whose laws may not all be known.
    """

    def __init__(
        self,
        model: Model,
        count: int,
        seed: int = 0,
        restricted: Mapping[Symbol, Expr] | None = None,
    ) -> None:
        restricted = restricted or {}
        self.symbols = [symbol for symbol in free_symbols(model) if symbol not in restricted]
        self.exact = True
        self._model, self._count, self._seed = model, count, seed
        self._definitions = dict((*restricted.items(), *definitions(model)))
        self._has_root = np.ones(1, bool)
        rng = np.random.default_rng(seed)
        self._start(rng.integers(2, PRIME, (len(self.symbols), count)))
        for output in model.outputs.values():
            self.value(output)
        if not self._has_root.all():
            # Only half of all residues have a square root: draw many, and keep those that do.
            draws = rng.integers(2, PRIME, (len(self.symbols), count + _DRAWS_FOR_ROOTS))
            self._start(draws)
            for output in model.outputs.values():
                self.value(output)
            self._start(draws[:, np.argsort(~self._has_root, kind="stable")[:count]])

    def value(self, expression: Expr) -> Residues:
        """One residue per point."""
        if expression not in self._values:
            self._values[expression] = self._value(expression)
        return self._values[expression]

    def jacobian(self, expressions: Sequence[Expr]) -> Residues:
        """At the first point: a row per expression and a column per free symbol."""
        for symbol in self._definitions:
            self._gradient(symbol)
        rows = [self._gradient(expression) for expression in expressions]
        return np.array(rows, np.int64).reshape(len(rows), len(self.symbols))

    def _start(self, draws: Residues) -> None:
        self._count = draws.shape[1]
        self._has_root = np.ones(self._count, bool)
        self._values: dict[Expr, Residues] = dict(zip(self.symbols, draws, strict=True))
        unit = np.eye(len(self.symbols), dtype=np.int64)
        self._gradients: dict[Expr, Residues] = dict(zip(self.symbols, unit, strict=True))
        for symbol in self._definitions:
            self.value(symbol)

    def _value(self, part: Expr) -> Residues:
        if part.is_Rational:
            return np.full(self._count, residue(part))
        if (meaning := self._meaning(part)) is not None:
            return self.value(meaning)
        if part.is_Add:
            return np.sum([self.value(term) for term in part.args], axis=0) % PRIME
        if part.is_Mul:
            result = self.value(part.args[0])
            for factor in part.args[1:]:
                result = result * self.value(factor) % PRIME
            return result
        if part.is_Pow and part.exp.is_Integer:
            return power(self.value(part.base), int(part.exp))
        if part.is_Pow and part.exp.is_Rational:
            self.exact = False
            base = self.value(part.base)
            self._has_root &= power(base, SQUARES) == 1
            return power(base, residue(part.exp, SQUARES))
        if part.func is sympy.log:
            self.exact &= part.args[0].is_rational_function() is True
            return _scrambled(self.value(part.args[0]) + PRIME)
        return self._exponential(part)

    def _exponential(self, part: Expr) -> Residues:
        """exp(2x + y) is exp(x)² exp(y), and x^y is exp(y log x)."""
        base, exponent = part.as_base_exp()
        argument = (exponent * _logarithm(base)).xreplace(self._model.closure)
        short = size(argument) <= _LONGEST_REWRITTEN
        result = np.ones(self._count, np.int64)
        for term in sympy.Add.make_args(sympy.expand_mul(argument) if short else argument):
            multiple, rest = term.as_coeff_Mul()
            self.exact &= not rest.atoms(sympy.Add, sympy.Function)
            square = power(_scrambled(self.value(rest)), 2)
            result = result * power(square, residue(multiple, SQUARES)) % PRIME
        return result

    def _meaning(self, part: Expr) -> Expr | None:
        """What stands in place of a step, a min, a max or the logarithm of a product."""
        if part.is_Symbol:
            return self._definitions[part]
        if part.func is sympy.log:
            split = _logarithm(part.args[0])
            return None if split.has(part) else split
        if part.func in (sympy.Min, sympy.Max, sympy.Abs):
            self.exact = False
            options = [*part.args, -part.args[0]] if part.func is sympy.Abs else part.args
            values = round_points(self._model).evaluate(*options)[:, self._seed]
            return options[values.argmin() if part.func is sympy.Min else values.argmax()]
        return None

    def _gradient(self, part: Expr) -> Residues:
        if part not in self._gradients:
            total = np.zeros(len(self.symbols), np.int64)
            for inner, slope in self._slopes(part):
                if not inner.is_Rational:
                    total = (total + self._gradient(inner) * (slope % PRIME)) % PRIME
            self._gradients[part] = total
        return self._gradients[part]

    def _slopes(self, part: Expr) -> list[tuple[Expr, int]]:
        """The part's derivative by each of its arguments."""
        if part.is_number:
            return []
        if (meaning := self._meaning(part)) is not None:
            return [(meaning, 1)]
        if part.is_Add:
            return [(term, 1) for term in part.args]
        own, values = self._first(part), [self._first(argument) for argument in part.args]
        if part.is_Mul:
            slopes = [1] * len(values)
            for index, value in enumerate(values):
                slopes = [s if i == index else s * value % PRIME for i, s in enumerate(slopes)]
            return list(zip(part.args, slopes, strict=True))
        if part.func is sympy.exp:
            return [(part.args[0], own)]
        inverse = pow(values[0], PRIME - 2, PRIME)
        if part.func is sympy.log:
            return [(part.args[0], inverse)]
        by_exponent = 0 if part.exp.is_number else own * self._first(sympy.log(part.base))
        return [(part.base, values[1] * own * inverse), (part.exp, by_exponent)]

    def _first(self, expression: Expr) -> int:
        return int(self.value(expression)[0])


def _logarithm(argument: Expr) -> Expr:
    """As a sum of the logarithms of its factors. Their signs only add a constant."""
    if size(argument) > _LONGEST_REWRITTEN:
        return sympy.log(argument)
    factors = [factor.as_base_exp() for factor in sympy.Mul.make_args(sympy.factor(argument))]
    return sympy.Add(
        *(k * sympy.log(-f if f.could_extract_minus_sign() else f) for f, k in factors)
    )


def _scrambled(values: Residues) -> Residues:
    """A function of the values that obeys no algebraic law."""
    bits = values.astype(np.uint64) + np.uint64(1)
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        bits = bits * np.uint64(multiplier)
        bits ^= bits >> np.uint64(31)
    return (bits % np.uint64(PRIME - 1)).astype(np.int64) + 1
