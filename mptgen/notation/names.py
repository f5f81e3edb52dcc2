"""How a name is typeset. A `latex:` entry is parsed and written afresh, so it can run no TeX."""

import html
import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from sympy import Symbol

from mptgen.errors import InputError, Place, Problems, refusal, suggest
from mptgen.output.escaping import GREEK_NAMES, escape_latex
from mptgen.spec.records import Spec

MOST_CHARACTERS = 120
MOST_NESTING = 6

_GREEK = {name: letter for letter, name in GREEK_NAMES.items()}
_LETTERS = _GREEK | {"epsilon": "ϵ", "phi": "ϕ", "varepsilon": "ε", "varphi": "φ"}
_LETTERS |= {"vartheta": "ϑ", "varrho": "ϱ", "ell": "ℓ", "infty": "∞", "emptyset": "∅"}
_SIGNS = {"ast": "∗", "star": "⋆", "prime": "′", "dagger": "†", "circ": "∘", "cdot": "⋅"}
_SIGNS |= {"neg": "¬", "wedge": "∧", "vee": "∨", "to": "→", "rightarrow": "→", "mid": "∣"}
_SIGNS |= {"pm": "±", "times": "×", ",": "\u2009"}
_ACCENTS = {"hat": "^", "bar": "¯", "overline": "¯", "tilde": "~", "dot": "˙", "vec": "→"}
_FONTS = {
    "mathrm": "",
    "mathit": "font-style:italic",
    "mathbf": "font-weight:bold",
    "mathsf": "font-family:sans-serif",
    "mathcal": "font-style:italic",
}
_TEXTS = ("text", "textrm")
_PUNCTUATION = "+-*,.:;()[]|/=<>!?"
_TOKEN = re.compile(r"\\text(?:rm)?\s*\{[\w .,:()+-]+\}|\\[A-Za-z]+|\\.|\S")


@dataclass(frozen=True)
class Name:
    latex: str
    mathml: str
    width: float
    """About how many letters wide it is."""


def typeset_names(spec: Spec) -> dict[Symbol, Name]:
    """The names that the model's file sets with `latex:`. Refuses any outside the safe subset.

    Names that would look alike by default, such as p1 and p_1, are set as they were typed.
    """
    names, problems = {}, Problems()
    for parameter in spec.parameters:
        try:
            if parameter.latex:
                names[Symbol(parameter.name)] = read_name(parameter.latex, parameter.place)
        except InputError as error:
            problems.extend(error.problems)
    problems.raise_if_any()
    symbols = [Symbol(name) for name in (*(p.name for p in spec.parameters), *spec.derived)]
    uses = Counter((names.get(s) or default_name(s.name)).latex for s in symbols)
    alike = [s for s in symbols if s not in names and uses[default_name(s.name).latex] > 1]
    return names | {symbol: upright(symbol.name) for symbol in alike}


def read_name(latex: str, place: Place) -> Name:
    return _Reader(latex, place).name()


@lru_cache(maxsize=10_000)
def default_name(name: str) -> Name:
    """`epsilon` is Greek, `p1`, `w_MP` and `Do` have subscripts, and `s_star` has a star."""
    starred = re.fullmatch(r"(.+)_star", name)
    stem = starred[1] if starred else name
    head = (re.match(r"[^\W\d_]*", stem) or [""])[0]
    tail = re.sub("[_.]+", ",", stem[len(head) :]).strip(",")
    if re.fullmatch("[A-Z][a-z]", head) and head not in _GREEK:
        head, tail = head[0], f"{head[1]},{tail}".rstrip(",")
    base, index = (_word(head), _word(tail)) if head and tail else (_word(stem), None)
    return _scripted(base, index, character("*") if starred else None)


def upright(text: str) -> Name:
    """A label, such as an output's, set as text."""
    # Underscores and Greek stand outside \text, where MathJax and matplotlib know them too.
    pieces = [
        f"{{{_word(piece).latex}}}"
        if piece in GREEK_NAMES
        else r"\_"
        if piece == "_"
        else rf"\text{{{escape_latex(piece)}}}"
        for piece in re.split(f"([_{''.join(GREEK_NAMES)}])", text)
        if piece
    ]
    return Name("".join(pieces), f"<mtext>{html.escape(text)}</mtext>", len(text))


def sign(command: str) -> Name:
    spaced = command in ("wedge", "vee", "mid", "to", "rightarrow")
    tag = "mo" if spaced else "mi"
    return Name(f"\\{command}", f"<{tag}>{_SIGNS[command]}</{tag}>", 1 + spaced)


def _word(word: str) -> Name:
    letter = _GREEK.get(word, word)
    if letter in GREEK_NAMES:
        return _letter("varepsilon" if letter == "ε" else GREEK_NAMES[letter])
    if not re.fullmatch(r"[A-Za-z0-9,]+", word):
        return upright(word)
    if len(word) == 1 or word.isdigit():
        return character(word)
    return Name(rf"\mathit{{{word}}}", f'<mi style="font-style:italic">{word}</mi>', len(word))


def _letter(command: str) -> Name:
    return Name(f"\\{command}", f"<mi>{_LETTERS[command]}</mi>", 1)


def character(text: str) -> Name:
    shown = html.escape({"*": "∗", "-": "−"}.get(text, text))
    return Name(text, f"<mn>{text}</mn>" if text.isdigit() else f"<mi>{shown}</mi>", len(text))


def _scripted(base: Name, below: Name | None, above: Name | None) -> Name:
    scripts = {mark: script for mark, script in (("_", below), ("^", above)) if script}
    if not scripts:
        return base
    tag = "m" + "sub" * bool(below) + "sup" * bool(above)
    return Name(
        base.latex + "".join(f"{mark}{{{script.latex}}}" for mark, script in scripts.items()),
        f"<{tag}>{base.mathml}{''.join(script.mathml for script in scripts.values())}</{tag}>",
        base.width + 0.8 * max(script.width for script in scripts.values()),
    )


def joined(parts: list[Name]) -> Name:
    if len(parts) == 1:
        return parts[0]
    latex = ""
    for part in parts:
        latex += " " * bool(re.search(r"\\[A-Za-z]+$", latex)) + part.latex
    mathml = "".join(part.mathml for part in parts)
    return Name(latex, f"<mrow>{mathml}</mrow>", sum(part.width for part in parts))


class _Reader:
    def __init__(self, source: str, place: Place) -> None:
        self._source, self._place, self._depth = source, place, 0
        if len(source) > MOST_CHARACTERS:
            raise self._fault(f"is longer than the limit of {MOST_CHARACTERS} characters")
        self._tokens = _TOKEN.findall(re.sub(r"^\s*\$(.*)\$\s*$", r"\1", source))[::-1]

    def name(self) -> Name:
        name = self._sequence()
        if self._tokens:
            raise self._fault("closes a brace that it never opened")
        return name

    def _peek(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _sequence(self) -> Name:
        parts = [self._with_scripts()]
        while self._peek() not in ("", "}"):
            parts.append(self._with_scripts())
        return joined(parts)

    def _with_scripts(self) -> Name:
        grouped = self._peek() == "{"
        base = self._atom()
        scripts: dict[str, Name] = {}
        primes = []
        while self._peek() in ("_", "^", "'"):
            if (mark := self._tokens.pop()) == "'":
                primes.append(Name(r"\prime", "<mo>′</mo>", 0.5))
            elif mark in scripts:
                raise self._fault(f"has two {mark} on one letter")
            else:
                scripts[mark] = self._atom()
        above = [*primes, scripts["^"]] if "^" in scripts else primes
        if grouped:
            base = Name(f"{{{base.latex}}}", base.mathml, base.width)
        return _scripted(base, scripts.get("_"), joined(above) if above else None)

    def _atom(self) -> Name:
        self._depth += 1
        if self._depth > MOST_NESTING:
            raise self._fault(f"nests deeper than the limit of {MOST_NESTING}")
        name = self._unit()
        self._depth -= 1
        return name

    def _unit(self) -> Name:
        if self._peek() in ("", "}", "_", "^"):
            raise self._fault("lacks a letter, or a group in braces, where one is needed")
        token = self._tokens.pop()
        if token == "{":
            inner = self._sequence()
            if not self._tokens:
                raise self._fault("leaves a brace open")
            self._tokens.pop()
            return inner
        if token.startswith("\\"):
            return self._command(token[1:])
        if not (token.isalnum() or token in _PUNCTUATION):
            raise self._fault(f"holds {token!r}, which is not allowed in a name")
        return character(token) if token.isascii() else _word(token)

    def _command(self, command: str) -> Name:
        if command.startswith(_TEXTS) and command.endswith("}"):
            return upright(command[:-1].partition("{")[2])
        if command in _LETTERS:
            return _letter(command)
        if command in _SIGNS:
            return sign(command)
        if command in _TEXTS:
            raise self._fault(f"has more than plain text in \\{command}{{...}}")
        if command not in _ACCENTS | _FONTS:
            known = ["\\" + name for name in (*_ACCENTS, *_FONTS, *_TEXTS, *_LETTERS, *_SIGNS)]
            remedy = suggest("\\" + command, known).replace("\\\\", "\\")
            raise self._fault(f"uses \\{command}, which is not allowed in a name", remedy)
        inner = self._atom()
        if command in _ACCENTS:
            mathml = f'<mover accent="true">{inner.mathml}<mo>{_ACCENTS[command]}</mo></mover>'
        else:
            plain = inner.mathml.replace("<mi>", '<mi mathvariant="normal">')
            mathml = f'<mrow style="{_FONTS[command]}">{plain}</mrow>'
        return Name(f"\\{command}{{{inner.latex}}}", mathml, inner.width)

    def _fault(self, cause: str, hint: str = "") -> InputError:
        remedy = r"Use letters, digits, Greek, _ ^ ', braces, accents (\hat) and fonts (\mathrm)."
        shown = "".join(filter(str.isprintable, self._source[:60]))
        return refusal(self._place, f"`latex: {shown}` {cause}.", f"{remedy} {hint}".strip())
