"""Keeps users' text as text in LaTeX, Markdown, spreadsheets and terminals."""

import re
import unicodedata

_SIGNS = (
    r"- \cdot \times \leq \geq \neq \approx \to \neg \wedge \vee \emptyset \infty \pm"
    r" ^2 \varepsilon"
)
_LATEX = {
    **{special: "\\" + special for special in "&%$#_{}"},
    **{bracket: "{" + bracket + "}" for bracket in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    **dict.fromkeys("–—", "--"),
    **dict.fromkeys("‘’", "'"),
    "“": "``",
    "”": "''",
    **{
        sign: rf"\ensuremath{{{command}}}"
        for sign, command in zip(
            "−·×≤≥≠≈→¬∧∨∅∞±²ε",
            _SIGNS.split(),
            strict=True,
        )
    },
}
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau"
    " upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
GREEK_NAMES = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", _GREEK.split(), strict=True))
_NOT_IN_PDFLATEX = "ĦħĸĿŀŉŦŧſ"


def escape_latex(text: str) -> str:
    """Text that pdflatex sets as typed. A character that it has no glyph for becomes its code."""

    def escape(character: str) -> str:
        if character in _LATEX:
            return _LATEX[character]
        if character in GREEK_NAMES:
            return rf"\ensuremath{{\{GREEK_NAMES[character]}}}"
        if not character.isprintable():
            return " "
        if ord(character) < 0x180 and character not in _NOT_IN_PDFLATEX:
            return character
        return f"(U+{ord(character):04X})"

    return "".join(map(escape, unicodedata.normalize("NFC", text)))


def escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&#$~]", r"\\\g<0>", " ".join(text.split()))


def terminal_text(text: str) -> str:
    """Control characters other than the line break become blanks."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before a label that a spreadsheet would run as a formula."""
    text = re.sub(r"\r\n?", "\n", text)  # csv leaves a lone \r unquoted, and it would start a row.
    formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith("\t")
    return f"'{text}" if formula and not re.fullmatch(r"[+-]\d+(\.\d+)?", text) else text
