"""Arranged expressions written in Python, a model file's syntax, LaTeX or MathML."""

from collections.abc import Mapping
from decimal import Decimal

from sympy import Expr, Symbol

from mptgen.notation.forms import Call, Form, Power, Product, Quotient, Sum
from mptgen.notation.names import Name, default_name


class Text:
    """What a model file reads. The other styles change the parts of it that differ."""

    plus, minus, negation, comma, over, cross = " + ", " - ", "-", ", ", "/", "*"
    equals, at_most = " = ", " <= "

    def __call__(self, form: Form) -> str:
        match form:
            case Sum(added, subtracted):
                text = self.plus.join(map(self, added))
                for term in subtracted:
                    text += (self.minus if text else self.negation) + self.operand(term, Sum)
                return text
            case Product((first, *others)):
                rest = (self.times(factor) + self.operand(factor, Sum) for factor in others)
                return self.operand(first, Sum) + "".join(rest)
            case Quotient(top, bottom):
                return self.quotient(top, bottom)
            case Power(base, exponent):
                return self.power(base, exponent)
            case Call(function, arguments):
                return self.call(function, arguments)
        return self.name(form) if isinstance(form, Symbol) else self.number(form)

    def operand(self, form: Form, *enclosed: type) -> str:
        return self.enclose(self(form), form) if isinstance(form, enclosed) else self(form)

    def enclose(self, text: str, form: Form) -> str:
        opening, closing = self.brackets(form)
        return opening + text + closing

    def brackets(self, inside: Form) -> tuple[str, str]:
        return "(", ")"

    def times(self, before: Form) -> str:
        return "*"

    def quotient(self, top: Form, bottom: Form) -> str:
        return f"{self.operand(top, Sum)}/{self.operand(bottom, Sum, Product, Quotient)}"

    def power(self, base: Form, exponent: Form) -> str:
        return self.raised(self.operand(base, Sum, Product, Quotient, Power), exponent)

    def raised(self, base: str, exponent: Form) -> str:
        return f"{base}^{self.operand(exponent, Sum, Product, Quotient, Power)}"

    def call(self, function: str, arguments: tuple[Form, ...]) -> str:
        inner = self.comma.join(map(self, arguments))
        return self.function(function) + self.enclose(inner, Sum(arguments))

    def function(self, name: str) -> str:
        return name

    def name(self, symbol: Symbol) -> str:
        return symbol.name

    def number(self, number: Expr) -> str:
        if number.is_infinite:
            return "inf"
        if number.is_Rational and not number.is_Integer:
            return f"{Decimal(f'{number * 10**12}e-12'):f}".rstrip("0")
        return str(number)


class Python(Text):
    """Fractions stay exact, so that a reader such as sympy loses nothing."""

    def operand(self, form: Form, *enclosed: type) -> str:
        fraction = isinstance(form, Expr) and form.is_Rational and not form.is_Integer
        return (
            f"({form})" if fraction and Quotient in enclosed else super().operand(form, *enclosed)
        )

    def power(self, base: Form, exponent: Form) -> str:
        return super().power(base, exponent).replace("^", "**")

    def number(self, number: Expr) -> str:
        return "inf" if number.is_infinite else str(number)


class Typeset(Text):
    """What the styles for print share: the names that a model sets, and defaults for the rest."""

    def __init__(self, names: Mapping[Symbol, Name]) -> None:
        self._names = names

    def typeset(self, symbol: Symbol) -> Name:
        return self._names.get(symbol) or default_name(symbol.name)


class Latex(Typeset):
    over, cross = r" \mathbin{/} ", r" \cdot "
    at_most = r" \leq "

    def brackets(self, inside: Form) -> tuple[str, str]:
        # Fixed sizes, unlike \left and \right, may stand on different lines.
        size = ("", "big", "Big", "bigg")[_height(inside)]
        return (f"\\{size}l(", f"\\{size}r)") if size else ("(", ")")

    def times(self, before: Form) -> str:
        return self.cross if _starts_with_number(before) else r"\,"

    def quotient(self, top: Form, bottom: Form) -> str:
        return rf"\frac{{{self(top)}}}{{{self(bottom)}}}"

    def power(self, base: Form, exponent: Form) -> str:
        text = self.operand(base, Sum, Product, Quotient, Power, Call)
        if isinstance(base, Symbol) and "^" in text:
            text = f"({text})"
        return self.raised(text, exponent)

    def raised(self, base: str, exponent: Form) -> str:
        return f"{base}^{{{self(exponent)}}}"

    def call(self, function: str, arguments: tuple[Form, ...]) -> str:
        if function == "sqrt":
            return rf"\sqrt{{{self(arguments[0])}}}"
        return super().call(function, arguments)

    def function(self, name: str) -> str:
        return f"\\{name}" if name in ("exp", "log", "min", "max") else rf"\mathrm{{{name}}}"

    def name(self, symbol: Symbol) -> str:
        return self.typeset(symbol).latex

    def number(self, number: Expr) -> str:
        return r"\infty" if number.is_infinite else super().number(number)


class MathText(Latex):
    """The part of LaTeX that matplotlib sets."""

    def brackets(self, inside: Form) -> tuple[str, str]:
        return (r"\left(", r"\right)") if _height(inside) == _FRACTION else ("(", ")")


class MathML(Typeset):
    plus, minus, negation = "<mo>+</mo>", "<mo>−</mo>", '<mo form="prefix">−</mo>'
    comma, over, cross = "<mo>,</mo>", "<mo>/</mo>", "<mo>⋅</mo>"
    equals, at_most = "<mo>=</mo>", "<mo>≤</mo>"

    def brackets(self, inside: Form) -> tuple[str, str]:
        return '<mo stretchy="false">(</mo>', '<mo stretchy="false">)</mo>'

    def enclose(self, text: str, form: Form) -> str:
        if _height(form) < _FRACTION:
            return f"<mrow>{super().enclose(text, form)}</mrow>"
        return f"<mrow><mo>(</mo>{text}<mo>)</mo></mrow>"

    def times(self, before: Form) -> str:
        return self.cross if _starts_with_number(before) else '<mspace width="0.17em"></mspace>'

    def quotient(self, top: Form, bottom: Form) -> str:
        return f"<mfrac><mrow>{self(top)}</mrow><mrow>{self(bottom)}</mrow></mfrac>"

    def raised(self, base: str, exponent: Form) -> str:
        return f"<msup><mrow>{base}</mrow><mrow>{self(exponent)}</mrow></msup>"

    def call(self, function: str, arguments: tuple[Form, ...]) -> str:
        if function == "sqrt":
            return f"<msqrt>{self(arguments[0])}</msqrt>"
        return super().call(function, arguments)

    def function(self, name: str) -> str:
        return f"<mi>{name}</mi>"

    def name(self, symbol: Symbol) -> str:
        return self.typeset(symbol).mathml

    def number(self, number: Expr) -> str:
        return f"<mn>{'∞' if number.is_infinite else super().number(number)}</mn>"


_FRACTION = 3


def _height(form: Form) -> int:
    """0 for a plain line, 1 or 2 with brackets inside, and `_FRACTION` with a fraction."""
    match form:
        case Quotient():
            return _FRACTION
        case Sum(added, subtracted):
            return max(map(_height, added + subtracted))
        case Power(base, _):
            return _height(Product((base,)))
        case Product(parts) | Call(_, parts):
            heights = [(_height(part), isinstance(part, Sum)) for part in parts]
            return max(height + (enclosed and height < 2) for height, enclosed in heights)
    return 0


def _starts_with_number(form: Form) -> bool:
    base = form.base if isinstance(form, Power) else form
    return isinstance(base, Expr) and not base.is_Symbol
