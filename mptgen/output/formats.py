"""A table as text for people and for other programs. Users' labels stay text in each."""

import csv
import html
import math
import re
from collections.abc import Mapping
from typing import Any, TextIO

from mptgen.labels import Labels
from mptgen.output.escaping import escape_latex, escape_markdown, spreadsheet_text, terminal_text
from mptgen.output.table import Table, plain

UNDEFINED = "-"
_PAPER_HEADINGS = {
    **{name: name.upper() for name in ("aic", "bic", "fia", "rmse", "sd", "se", "sse")},
    "g2": "G²",
    "r2": "R²",
    "rmse_adj": "adjusted RMSE",
    "p_method": "method",
    "p_holm": "p (Holm)",
    "log_likelihood": "ln L",
}
_LATEX_INFINITIES = {"inf": r"$\infty$", "-inf": r"$-\infty$"}
_ROWS_PER_PAGE = 35
_P_COLUMN = re.compile(r"p(_holm|_value)?")
_ESTIMATE_COLUMNS = ("value", "mean", "sd", "se", "lower", "upper")
"""A small number in these, such as a rate per second, keeps two digits."""


def format_cell(column: str, value: Any) -> str:
    if value is None:
        return UNDEFINED
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        if _P_COLUMN.fullmatch(column) and value < 0.0001:
            return "<0.0001"
        if column in _ESTIMATE_COLUMNS and 1e-6 <= abs(value) < 1e-3:
            return f"{value:.{1 - math.floor(math.log10(abs(value)))}f}"
        return f"{value:z.4f}" if abs(value) < 100 else f"{value:.2f}"
    if isinstance(value, Mapping):
        return ", ".join(f"{key}={format_cell(key, item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(format_cell(column, item) for item in value)
    return str(value)


def _cells(table: Table) -> tuple[list[list[str]], list[bool]]:
    """The heading and rows as text, and which columns hold numbers."""
    rows = list(table.rows())
    numeric = [
        all(row[name] is None or type(row[name]) in (int, float) for row in rows)
        for name in table.columns
    ]
    texts = [[format_cell(name, value) for name, value in row.items()] for row in rows]
    return [list(table.columns), *texts], numeric


def as_text(table: Table) -> str:
    rows, numeric = _cells(table)
    rows = [[terminal_text(cell).replace("\n", " ") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    lines = [
        "  ".join(
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(row, widths, numeric, strict=True)
        ).rstrip()
        for row in rows
    ]
    return terminal_text("\n".join(filter(None, [table.title, *lines, *table.notes])))


def _paper_cells(table: Table) -> tuple[list[list[str]], list[bool]]:
    rows, numeric = _cells(table)
    return [[_PAPER_HEADINGS.get(name, name) for name in rows[0]], *rows[1:]], numeric


def as_markdown(table: Table) -> str:
    rows, numeric = _paper_cells(table)
    rows = [[escape_markdown(cell) for cell in row] for row in rows]
    rows.insert(1, ["---:" if right else "---" for right in numeric])
    body = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    title = [f"**{escape_markdown(table.title)}**"] if table.title else []
    return "\n\n".join([*title, body, *map(escape_markdown, table.notes)]) + "\n"


def _latex_number(cell: str) -> str:
    return _LATEX_INFINITIES.get(cell) or re.sub(r"^-(?=\d)", "$-$", escape_latex(cell))


def as_latex(table: Table) -> str:
    """A booktabs table that shrinks to the width of the text. A long one runs over pages."""
    rows, numeric = _paper_cells(table)
    head, *body = [
        " & ".join(
            _latex_number(cell) if right else escape_latex(cell)
            for cell, right in zip(row, numeric, strict=True)
        )
        + r" \\"
        for row in rows
    ]
    title, columns = escape_latex(table.title), "".join("r" if right else "l" for right in numeric)
    notes = [rf"{{\footnotesize {escape_latex(note)}\par}}" for note in table.notes]
    lines = [r"% Needs \usepackage{booktabs,graphicx} and \usepackage[T1]{fontenc}."]
    for start in range(0, max(len(body), 1), _ROWS_PER_PAGE):
        last = start + _ROWS_PER_PAGE >= len(body)
        lines += [
            r"\begin{table}",
            r"\centering",
            rf"{{}}{title} (continued)\par" if start else rf"\caption{{{title}}}",
            r"\medskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{columns}}}",
            *[r"\toprule", head, r"\midrule", *body[start : start + _ROWS_PER_PAGE]],
            r"\bottomrule",
            r"\end{tabular}}\par\smallskip",
            *([*notes, r"\end{table}"] if last else [r"\end{table}", r"\clearpage"]),
        ]
    return "\n".join(lines) + "\n"


def as_html(table: Table) -> str:
    rows, numeric = _cells(table)

    def line(row: list[str], tag: str) -> str:
        cells = (
            f'<{tag} style="text-align:{"right" if right else "left"}">{html.escape(cell)}</{tag}>'
            for cell, right in zip(row, numeric, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    title = html.escape(table.title).replace("\n", "<br>")
    caption = f"<caption>{title}</caption>" if title else ""
    body = "\n".join(line(row, "td") for row in rows[1:])
    notes = "".join(f'<p class="note">{html.escape(note)}</p>' for note in table.notes)
    head = line(rows[0], "th")
    return f"<table>{caption}<thead>{head}</thead><tbody>\n{body}\n</tbody></table>{notes}"


def write_csv(table: Table, file: TextIO) -> None:
    """Numbers keep all their digits, and an undefined value is an empty cell."""

    def safe(cells: Any) -> Any:
        if isinstance(cells, Labels):
            return Labels(cells.codes, tuple(map(_csv_cell, cells.levels)))
        if getattr(cells, "dtype", None) is not None and cells.dtype.kind in "fiub":
            return cells
        return list(map(_csv_cell, plain(cells)))

    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(spreadsheet_text, table.columns))
    for batch in Table({name: safe(cells) for name, cells in table.columns.items()}).batches():
        writer.writerows(zip(*batch, strict=True))


def _csv_cell(value: Any) -> Any:
    if isinstance(value, Mapping):
        value = [f"{key}={item}" for key, item in value.items()]
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    return spreadsheet_text(value) if isinstance(value, str) else value
