"""The parser for arithmetic, for `P(event | condition)` and for restrictions."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from mptgen.errors import InputError, Place, Problems, refusal, suggest

NAME = re.compile(r"[^\W\d][\w.]*")
FUNCTIONS = ("exp", "log", "sqrt", "min", "max")
RELATIONS = ("=", "<", ">", "<=", ">=")
MOST_NESTING = 50
MOST_CHARACTERS = 100_000
UNREADABLE = "?"
"""Stands for what was reported as faulty. Later checks pass over it, as over any unknown name."""

_NUMBER = re.compile(r"([0-9]{1,40}(\.[0-9]{0,40})?|\.[0-9]{1,40})([eE][+-]?[0-9]{1,2})?")
_ANY_NUMBER = re.compile(r"([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")
_TOKEN = re.compile(rf"{_ANY_NUMBER.pattern}|{NAME.pattern}|\*\*|[<>=]=|\S")
_SPELLINGS = {"**": "^", "==": "=", "−": "-", "–": "-", "·": "*", "×": "*", "≤": "<=", "≥": ">="}
_SPELLINGS |= {"∗": "*", "⋅": "*", "¬": "not", "∧": "and", "∨": "or"}


@dataclass(frozen=True)
class Operation:
    """`operator` is + * neg inv ^, a function, P (event, and perhaps condition), not, and or or."""

    operator: str
    arguments: tuple["Term", ...]


Term = Fraction | str | Operation


@dataclass(frozen=True)
class Formula:
    term: Term
    text: str
    place: Place

    def names(self) -> list[str]:
        """The parameters that it names, in order."""
        return list(dict.fromkeys(_names(self.term, logical=False)))

    def propositions(self) -> list[str]:
        return list(dict.fromkeys(_names(self.term, logical=True)))


@dataclass(frozen=True)
class Restriction:
    """A chain such as `a = b = c` or `a < b < c`."""

    sides: tuple[Formula, ...]
    relations: tuple[str, ...]
    text: str
    place: Place

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(name for side in self.sides for name in side.names())


def parse_formula(text: str, place: Place) -> Formula:
    parser = _Parser(text, place)
    term = parser.sum()
    parser.expect("")
    return Formula(term, str(text), place)


def collect_formula(text: str, place: Place, problems: Problems) -> Formula:
    """Like `parse_formula`, but a fault is added to `problems` and the term is `UNREADABLE`."""
    try:
        return parse_formula(text, place)
    except InputError as error:
        problems.extend(error.problems)
        return Formula(UNREADABLE, text, place)


def parse_restrictions(line: str, place: Place) -> list[Restriction]:
    """The restrictions in one line. Commas or semicolons separate them; # starts a comment."""
    parser = _Parser(line.partition("#")[0], place)
    found = []
    while parser.peek():
        start = parser.position
        sides, relations = [parser.side()], []
        while parser.peek() in RELATIONS:
            relations.append(parser.take())
            sides.append(parser.side())
        if not relations:
            raise parser.fault("=, < or >", "Write it like a = b, a = 0.5 or a < b < c.")
        found.append(Restriction(tuple(sides), tuple(relations), parser.since(start), place))
        parser.expect(parser.peek() if parser.peek() in (",", ";") else "")
    return found


def _names(term: Term, logical: bool, inside: bool = False) -> Iterator[str]:
    if isinstance(term, Operation):
        for argument in term.arguments:
            yield from _names(argument, logical, inside or term.operator == "P")
    elif isinstance(term, str) and inside == logical:
        yield term


class _Parser:
    """Recursive descent. Sums and products are flat, so only nesting costs depth."""

    def __init__(self, text: str, place: Place) -> None:
        if len(text) > MOST_CHARACTERS:
            cause = f"an expression is longer than the limit of {MOST_CHARACTERS:,} characters."
            raise refusal(place, cause, "Write the model as a tree with shared subtrees.")
        self.text, self.place, self.position, self.depth = text, place, 0, 0
        self.tokens = [(_SPELLINGS.get(m[0], m[0]), m.start()) for m in _TOKEN.finditer(text)]
        self.tokens.append(("", len(text)))

    def peek(self) -> str:
        return self.tokens[self.position][0]

    def take(self) -> str:
        token = self.peek()
        self.position += bool(token)
        return token

    def since(self, start: int) -> str:
        return self.text[self.tokens[start][1] : self.tokens[self.position][1]].strip()

    def fault(self, wanted: str, remedy: str) -> InputError:
        token, offset = self.tokens[self.position]
        found = f"{token[:20]!r} at character {offset + 1}" if token else "its end"
        excerpt = self.text[max(0, offset - 60) : offset + 20]
        return refusal(self.place, f"in {excerpt!r}, expected {wanted} but found {found}.", remedy)

    def expect(self, token: str) -> None:
        if self.peek() != token:
            remedy = "Write each * out, use a decimal point, and close every parenthesis."
            if self.peek() in ("&", "~", "!", "|"):
                remedy = "Inside P(...), write and, or and not; one | starts the condition."
            raise self.fault(repr(token) if token else "an operator", remedy)
        self.take()

    def nested(self, parse: Callable[[], Term]) -> Term:
        self.depth += 1
        if self.depth > MOST_NESTING:
            cause = f"an expression nests deeper than the limit of {MOST_NESTING}."
            raise refusal(self.place, cause, "Write the model as a tree.")
        term = parse()
        self.depth -= 1
        return term

    def chain(self, operator: str, parse: Callable[[], Term], *inverse: str) -> Term:
        """Operands joined by `operator`. `inverse` is its opposite's token and operation."""
        terms = [parse()]
        while self.peek() in (operator, *inverse[:1]):
            plain = self.take() == operator
            terms.append(parse() if plain else Operation(inverse[1], (parse(),)))
        return terms[0] if len(terms) == 1 else Operation(operator, tuple(terms))

    def side(self) -> Formula:
        start = self.position
        return Formula(self.sum(), self.since(start), self.place)

    def sum(self) -> Term:
        return self.chain("+", lambda: self.chain("*", self.signed, "/", "inv"), "-", "neg")

    def signed(self) -> Term:
        if self.peek() in ("+", "-"):
            sign, term = self.take(), self.nested(self.signed)
            return term if sign == "+" else Operation("neg", (term,))
        base = self.atom()
        if self.peek() != "^":
            return base
        self.take()
        return Operation("^", (base, self.nested(self.signed)))

    def atom(self) -> Term:
        if _NUMBER.fullmatch(self.peek()):
            return Fraction(self.take())
        if _ANY_NUMBER.fullmatch(self.peek()):
            raise self.fault("a shorter number", "The limit is 40 digits and an exponent of 99.")
        if self.peek() == "(":
            return self.enclosed(self.sum)
        name = self.name("a number, a name or '('")
        if self.peek() != "(":
            return name
        if name == "P":
            return self.enclosed(lambda: self.call("P", self.event, "|", 2))
        if name not in FUNCTIONS:
            remedy = suggest(name, [*FUNCTIONS, "P"], f"For a product, write {name}*(...).")
            raise refusal(self.place, f"{name!r} is not a function.", remedy)
        most = 100 if name in ("min", "max") else 1
        return self.enclosed(lambda: self.call(name, self.sum, ",", most))

    def call(self, name: str, parse: Callable[[], Term], separator: str, most: int) -> Term:
        arguments = [parse()]
        while self.peek() == separator and len(arguments) < most:
            self.take()
            arguments.append(parse())
        return Operation(name, tuple(arguments))

    def enclosed(self, parse: Callable[[], Term]) -> Term:
        self.expect("(")
        term = self.nested(parse)
        self.expect(")")
        return term

    def name(self, wanted: str) -> str:
        if not NAME.fullmatch(self.peek()):
            raise self.fault(wanted, "Names start with a letter; the operators are + - * / ^.")
        return self.take()

    def event(self) -> Term:
        return self.chain("or", lambda: self.chain("and", self.literal))

    def literal(self) -> Term:
        if self.peek() == "not":
            self.take()
            return Operation("not", (self.nested(self.literal),))
        return self.enclosed(self.event) if self.peek() == "(" else self.name("a proposition")
