"""Small polynomials as plain dictionaries, for a search that handles thousands of them.

sympy's own take milliseconds to factor. Here a monomial is one integer with a byte per variable,
so that multiplying is adding, and factors are found by counting.
"""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from operator import or_

Number = int | Fraction
Polynomial = dict[int, Number]
"""Each monomial's coefficient, which is never 0."""

MOST_DEGREE = 60
_BYTE = 255


def variable(index: int) -> int:
    return 1 << 8 * index


def exponent(monomial: int, index: int) -> int:
    return monomial >> 8 * index & _BYTE


def degree(monomial: int) -> int:
    return monomial % _BYTE


def variables(monomials: Iterable[int]) -> list[int]:
    present = reduce(or_, monomials, 0)
    return [
        i
        for i, byte in enumerate(present.to_bytes(present.bit_length() // 8 + 1, "little"))
        if byte
    ]


def add(p: Polynomial, q: Polynomial, sign: int = 1) -> Polynomial:
    total = dict(p)
    for monomial, coefficient in q.items():
        if value := total.pop(monomial, 0) + sign * coefficient:
            total[monomial] = value
    return total


def multiply(p: Polynomial, q: Polynomial) -> Polynomial:
    total: Polynomial = {}
    for left, a in p.items():
        for right, b in q.items():
            total[left + right] = total.get(left + right, 0) + a * b
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def at_zero(p: Polynomial, index: int) -> Polynomial:
    mask = _BYTE * variable(index)
    return {monomial: coefficient for monomial, coefficient in p.items() if not monomial & mask}


def at_one(p: Polynomial, index: int) -> Polynomial:
    others = ~(_BYTE * variable(index))
    total: Polynomial = {}
    for monomial, coefficient in p.items():
        total[monomial & others] = total.get(monomial & others, 0) + coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def is_negative(p: Polynomial) -> bool:
    """Whether it is below 0 where every variable is 1/2, as no probability is."""
    middle = sum(c * (1 << MOST_DEGREE - monomial % _BYTE) for monomial, c in p.items())
    return (middle or p[min(p)]) < 0


def primitive(p: Polynomial) -> tuple[Number, Polynomial]:
    """A number, and the rest: positive, with whole coefficients that share no factor."""
    top = math.gcd(*(c.numerator for c in p.values())) * (-1 if is_negative(p) else 1)
    bottom = math.lcm(*(c.denominator for c in p.values()))
    if top == bottom == 1:
        return 1, p
    rest: Polynomial = {monomial: c * bottom // top for monomial, c in p.items()}
    return Fraction(top, bottom) if bottom > 1 else top, rest


def divide(p: Polynomial, divisor: Polynomial) -> Polynomial | None:
    """The exact quotient of two primitive polynomials, if there is one."""
    lead = max(divisor)
    quotient: Polynomial = {}
    needed = [(index, exponent(lead, index)) for index in variables([lead])]
    for _ in range(4 * len(p)):
        highest = max(p)
        if p[highest] % divisor[lead] or any(exponent(highest, i) < n for i, n in needed):
            return None
        term: Polynomial = {highest - lead: p[highest] // divisor[lead]}
        quotient |= term
        if not (p := add(p, multiply(term, divisor), -1)):
            return quotient
    return None


def factorise(
    p: Polynomial, divisors: Sequence[Polynomial] = ()
) -> tuple[Number, list[Polynomial]]:
    """A number and primitive factors, repeats included.

    It finds variables, complements, factors that share no variable, and the given `divisors`.
    """
    number, p = primitive(p)
    factors: list[Polynomial] = []
    for index in variables([min(p)]):
        if shared := min(exponent(monomial, index) for monomial in p):
            factors += [{variable(index): 1}] * shared
            p = {monomial - shared * variable(index): c for monomial, c in p.items()}
    present = reduce(or_, p)
    if repeated := [index for index in variables(p) if exponent(present, index) > 1]:
        complements: list[Polynomial] = [
            {0: 1, variable(i): -1} for i in repeated if not at_one(p, i)
        ]
        for divisor in [*complements, *divisors]:
            while quotient := divide(p, divisor):
                factors.append(divisor)
                p = quotient
    for group in _independent_groups(p):
        if split := _separate(p, group):
            factors.append(split[0])
            p = split[1]
    return (number * p[0], factors) if not any(p) else (number, [*factors, p])


def _independent_groups(p: Polynomial) -> list[int]:
    """Masks of variables that may be a factor's.

    Variables of different factors occur independently of each other among the terms.
    """
    count = len(p)
    if all(count % size for size in range(2, math.isqrt(count) + 1)):
        return []
    groups: list[tuple[int, list[int]]] = []
    for index in variables(p):
        mask = _BYTE * variable(index)
        own = sum(1 << place for place, monomial in enumerate(p) if monomial & mask)
        members, apart = [own], []
        for group in groups:
            if any(
                (own & o).bit_count() * count != own.bit_count() * o.bit_count() for o in group[1]
            ):
                mask, members = mask | group[0], members + group[1]
            else:
                apart.append(group)
        groups = [*apart, (mask, members)]
    return [mask for mask, _ in groups] if len(groups) > 1 else []


def _separate(p: Polynomial, mask: int) -> tuple[Polynomial, Polynomial] | None:
    """`p` as a factor in the masked variables times one in the others, if it is that."""
    lead = max(p)
    inside = {m & mask: c for m, c in p.items() if m & ~mask == lead & ~mask}
    outside = {m & ~mask: c for m, c in p.items() if m & mask == lead & mask}
    if len(inside) * len(outside) != len(p) or len(inside) == 1:
        return None
    factor = primitive(inside)[1]
    rest: Polynomial = {m: c // factor[lead & mask] for m, c in outside.items()}
    return (factor, rest) if multiply(factor, rest) == p else None
