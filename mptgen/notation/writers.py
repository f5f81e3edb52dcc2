"""A document's blocks as LaTeX, Markdown, plain text or HTML."""

import html
import textwrap
from collections.abc import Iterable, Iterator, Mapping

from sympy import Symbol

from mptgen.notation.breaking import broken_lines, width_of
from mptgen.notation.document import Block, Glossary, Heading
from mptgen.notation.names import Name
from mptgen.notation.printer import Statement
from mptgen.notation.styles import Latex, MathML, Text, Typeset
from mptgen.output.escaping import escape_latex, escape_markdown

_LINE = 60
"""About how many letters fit across the text of LaTeX's article class."""
_WIDEST_LEFT = 28
_ROWS_PER_DISPLAY = 200
_GRID = (
    "display:grid;grid-template-columns:max-content max-content;row-gap:.5em;"
    "align-items:baseline;padding:.6em 1em;overflow-x:auto"
)
_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{amsmath}
\usepackage[margin=25mm]{geometry}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\allowdisplaybreaks
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5\baselineskip}
\begin{document}
"""

Names = Mapping[Symbol, Name]


def as_latex_text(blocks: Iterable[Block], names: Names) -> str:
    style, parts = Latex(names), []
    for block in blocks:
        if isinstance(block, Heading):
            parts.append(rf"\section*{{{escape_latex(block.text)}}}")
        elif isinstance(block, Glossary):
            items = [
                rf"\item[{{${style(s)}$:}}] {escape_latex(t)}" for s, t in block.meanings.items()
            ]
            parts.append(
                _environment(
                    "description",
                    [r"\setlength{\itemsep}{0pt}\setlength{\parskip}{0pt}", *items],
                    "\n",
                )
            )
        elif isinstance(block, str):
            parts.append("\n" + escape_latex(block))
        else:
            # amsmath reads a whole display into memory, so a long one is set in parts.
            rows = _latex_rows(block, style)
            for start in range(0, len(rows), _ROWS_PER_DISPLAY):
                parts.append(_environment("align*", rows[start : start + _ROWS_PER_DISPLAY]))
    return "\n".join(parts).lstrip() + "\n"


def as_latex_document(body: str) -> str:
    return f"{_PREAMBLE}{body}\\end{{document}}\n"


def as_markdown(blocks: Iterable[Block], names: Names) -> str:
    style, parts = Latex(names), []
    for block in blocks:
        if isinstance(block, Heading):
            parts.append(f"# {escape_markdown(block.text)}")
        elif isinstance(block, Glossary):
            items = [f"- ${style(s)}$: {escape_markdown(t)}" for s, t in block.meanings.items()]
            parts.append("\n".join(items))
        elif isinstance(block, str):
            parts.append(escape_markdown(block))
        else:
            parts.append(f"$$\n{_environment('aligned', _latex_rows(block, style))}\n$$")
    return "\n\n".join(parts) + "\n"


def as_plain_text(blocks: Iterable[Block], names: Names) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Heading):
            lines = [block.text]
        elif isinstance(block, Glossary):
            lines = [f"{symbol.name}: {meaning}" for symbol, meaning in block.meanings.items()]
        else:
            lines = textwrap.wrap(block, 100) if isinstance(block, str) else list(_text_rows(block))
        parts.append(
            "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)
        )
    return "\n\n".join(parts) + "\n"


def as_html(blocks: Iterable[Block], names: Names) -> str:
    """MathML, which browsers set with no script and no network."""
    style, parts = MathML(names), []
    for block in blocks:
        if isinstance(block, Heading):
            parts.append(f"<h3>{html.escape(block.text)}</h3>")
        elif isinstance(block, Glossary):
            items = [
                f"<li>{_math(style(s))}: {html.escape(t)}</li>" for s, t in block.meanings.items()
            ]
            parts.append(f"<ul>{''.join(items)}</ul>")
        elif isinstance(block, str):
            parts.append(f"<p>{html.escape(block)}</p>")
        else:
            cells = "\n".join(_html_row(*row) for row in _rows(block, style))
            parts.append(f'<div style="{_GRID}">\n{cells}\n</div>')
    return "\n".join(parts)


def _rows(statements: list[Statement], style: Typeset) -> Iterator[tuple[str, str, bool]]:
    """Each line's left and right part, and whether it only continues the line before."""
    widths = [width_of(statement.left, style) for statement in statements]
    room = _LINE - max((width for width in widths if width <= _WIDEST_LEFT), default=0)
    for (left, right, at_most), width in zip(statements, widths, strict=True):
        lead = style(left)
        if width > _WIDEST_LEFT:
            yield from (
                ("", line, bool(n)) for n, line in enumerate(broken_lines(left, style, room))
            )
            lead = ""
        for form in right:
            first, *others = broken_lines(form, style, room)
            yield lead, (style.at_most if at_most else style.equals) + first, False
            yield from (("", line, True) for line in others)
            lead = ""


def _latex_rows(statements: list[Statement], style: Latex) -> list[str]:
    indent = r"\qquad {}"
    return [
        f"  {left} &{indent * continued}{right.strip()}"
        for left, right, continued in _rows(statements, style)
    ]


def _text_rows(statements: list[Statement]) -> Iterator[str]:
    style = Text()
    width = min(max(len(style(statement.left)) for statement in statements), _WIDEST_LEFT)
    for left, right, at_most in statements:
        lead = style(left).ljust(width)
        for form in right:
            yield lead + (style.at_most if at_most else style.equals) + style(form)
            lead = " " * len(lead)


def _environment(name: str, rows: list[str], separator: str = " \\\\\n") -> str:
    return f"\\begin{{{name}}}\n{separator.join(rows)}\n\\end{{{name}}}"


def _html_row(left: str, right: str, continued: bool) -> str:
    # The empty operand gives the operator that opens the line its usual spacing.
    rest = _math(f"<mrow></mrow>{right}")
    return (
        f'<div style="text-align:right">{_math(left)}</div>'
        f'<div style="padding-left:{2 * continued}em">{rest}</div>'
    )


def _math(mathml: str) -> str:
    return f'<math displaystyle="true">{mathml}</math>' if mathml else ""
