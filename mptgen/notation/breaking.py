"""Breaks a long typeset expression into lines, as far outside its brackets as possible."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sympy import Symbol

from mptgen.notation.forms import Call, Form, Power, Product, Quotient, Sum
from mptgen.notation.styles import Text, Typeset

_SIGN, _BRACKETS, _GAP = 2.4, 1.7, 0.35
"""Widths, in letters."""


@dataclass(frozen=True)
class _Piece:
    text: str
    width: float
    joint: str = ""
    """What joins it to the piece before."""
    broken: str = ""
    """What stands in the joint's place at the start of a line."""
    depth: int = 0


def broken_lines(form: Form, style: Typeset, width: float) -> list[str]:
    """Lines about `width` letters wide. Each after the first starts with an operator."""
    pieces, lines, start = list(_Breaker(style, width).pieces(form, 0)), [], 0
    while start < len(pieces):
        end, used, stops = start + 1, pieces[start].width, []
        while end < len(pieces) and used + pieces[end].width <= width:
            stops += [end] * (used > width / 3)
            end, used = end + 1, used + pieces[end].width
        if end < len(pieces):
            end = min([*stops, end], key=lambda stop: (pieces[stop].depth, -stop))
        first, *others = pieces[start:end]
        lines.append(first.broken + first.text + "".join(p.joint + p.text for p in others))
        start = end
    return lines


class _Breaker:
    def __init__(self, style: Typeset, width: float) -> None:
        self._style, self._limit = style, width

    def pieces(self, form: Form, depth: int) -> Iterator[_Piece]:
        style, width = self._style, width_of(form, self._style)
        if width <= self._limit - 4 * _SIGN * bool(depth) or not isinstance(
            form, Sum | Product | Quotient | Call | Power
        ):
            yield _Piece(style(form), width)
        elif isinstance(form, Sum):
            for index, term in enumerate(form.added + form.subtracted):
                added = index < len(form.added)
                joint = style.plus * bool(index) if added else style.minus
                yield from self._operand(
                    term, joint, joint, depth, not added and isinstance(term, Sum)
                )
        elif isinstance(form, Product):
            for index, factor in enumerate(form.factors):
                joint, broken = (style.times(factor), style.cross) if index else ("", "")
                yield from self._operand(factor, joint, broken, depth + 1, isinstance(factor, Sum))
        elif isinstance(form, Quotient):
            yield from self._operand(form.top, "", "", depth, isinstance(form.top, Sum))
            compound = isinstance(form.bottom, Sum | Product | Quotient)
            yield from self._operand(form.bottom, style.over, style.over, depth, compound)
        elif isinstance(form, Power):
            *inner, last = self._operand(form.base, "", "", depth, True)
            closing = style.brackets(form.base)[1]
            raised = style.raised(closing, form.exponent)
            yield from [*inner, replace(last, text=last.text.removesuffix(closing) + raised)]
        else:
            opening, closing = style.brackets(Sum(form.arguments))
            first, *others = form.arguments
            inner = list(self._operand(first, "", "", depth + 1, False))
            for argument in others:
                inner += self._operand(argument, style.comma, style.comma, depth + 1, False)
            yield from _wrapped(inner, style.function(form.function) + opening, closing)

    def _operand(
        self, form: Form, joint: str, broken: str, depth: int, enclosed: bool
    ) -> Iterator[_Piece]:
        inner = list(self.pieces(form, depth + 1))
        first, *others = _wrapped(inner, *self._style.brackets(form)) if enclosed else inner
        if joint:
            first = _Piece(
                first.text, first.width + (_SIGN if joint == broken else _GAP), joint, broken, depth
            )
        yield from [first, *others]


def width_of(form: Form, style: Typeset) -> float:
    """About how many letters wide the form is on one line."""
    match form:
        case Sum(added, subtracted):
            return sum(width_of(term, style) + _SIGN for term in added + subtracted) - _SIGN
        case Product(parts) | Call(_, parts):
            inner = sum(width_of(p, style) + _GAP + _BRACKETS * isinstance(p, Sum) for p in parts)
            return inner + 5 * isinstance(form, Call)
        case Quotient(top, bottom):
            return max(width_of(top, style), width_of(bottom, style)) + 1
        case Power(base, exponent):
            return width_of(Product((base,)), style) + 0.8 * width_of(exponent, style)
    return style.typeset(form).width if isinstance(form, Symbol) else len(Text()(form))


def _wrapped(pieces: list[_Piece], opening: str, closing: str) -> list[_Piece]:
    pieces[0] = replace(
        pieces[0], text=opening + pieces[0].text, width=pieces[0].width + _BRACKETS / 2
    )
    pieces[-1] = replace(
        pieces[-1], text=pieces[-1].text + closing, width=pieces[-1].width + _BRACKETS / 2
    )
    return pieces
