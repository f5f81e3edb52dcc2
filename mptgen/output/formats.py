"""A table as text for people and for other programs. Users' labels stay text in each."""

import csv
import html
import re
from collections.abc import Mapping
from typing import Any, TextIO

from mptgen.labels import Labels
from mptgen.output.escaping import escape_latex, escape_markdown, spreadsheet_text
from mptgen.output.table import Table

UNDEFINED = "-"
_P_COLUMN = re.compile(r"p(_holm|_value)?")


def format_cell(column: str, value: Any) -> str:
    if value is None:
        return UNDEFINED
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        if _P_COLUMN.fullmatch(column) and value < 0.0001:
            return "<0.0001"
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
    rows = [[re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    lines = [
        "  ".join(
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(row, widths, numeric, strict=True)
        ).rstrip()
        for row in rows
    ]
    return "\n".join(line for line in [table.title, *lines, *table.notes] if line)


def as_markdown(table: Table) -> str:
    rows, numeric = _cells(table)
    rows = [[escape_markdown(cell) for cell in row] for row in rows]
    rows.insert(1, ["---:" if right else "---" for right in numeric])
    body = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    title = [f"**{escape_markdown(table.title)}**"] if table.title else []
    return "\n\n".join([*title, body, *map(escape_markdown, table.notes)]) + "\n"


def as_latex(table: Table) -> str:
    """A booktabs table."""
    rows, numeric = _cells(table)
    head, *body = [
        " & ".join(
            re.sub(r"^-(?=\d)", "$-$", escape_latex(cell)) if right else escape_latex(cell)
            for cell, right in zip(row, numeric, strict=True)
        )
        + r" \\"
        for row in rows
    ]
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{escape_latex(table.title)}}}",
        rf"\begin{{tabular}}{{{''.join('r' if right else 'l' for right in numeric)}}}",
        *[r"\toprule", head, r"\midrule", *body, r"\bottomrule"],
        r"\end{tabular}",
        *[rf"\par{{\footnotesize {escape_latex(note)}}}" for note in table.notes],
        r"\end{table}",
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

    caption = f"<caption>{html.escape(table.title)}</caption>" if table.title else ""
    body = "\n".join(line(row, "td") for row in rows[1:])
    notes = "".join(f'<p class="note">{html.escape(note)}</p>' for note in table.notes)
    head = line(rows[0], "th")
    return f"<table>{caption}<thead>{head}</thead><tbody>\n{body}\n</tbody></table>{notes}"


def write_csv(table: Table, file: TextIO) -> None:
    """Numbers keep all their digits, and an undefined value is an empty cell."""

    def safe(name: str, cells: Any) -> Any:
        if isinstance(cells, Labels):
            return Labels(cells.codes, tuple(map(spreadsheet_text, cells.levels)))
        if getattr(cells, "dtype", None) is not None and cells.dtype.kind in "fiub":
            return cells
        return [
            spreadsheet_text(format_cell(name, cell))
            if isinstance(cell, str | Mapping | list | tuple)
            else cell
            for cell in cells
        ]

    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(spreadsheet_text, table.columns))
    guarded = Table({name: safe(name, cells) for name, cells in table.columns.items()})
    for batch in guarded.batches():
        writer.writerows(zip(*batch, strict=True))
