"""What every command returns: named fields for programs, and a summary for people."""

import html
import io
import itertools
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, TextIO

from mptgen import files
from mptgen.errors import refusal, suggest
from mptgen.output import formats
from mptgen.output.table import Table, plain

Block = Table | str
MOST_ROWS_SHOWN = 200
_PAPER_FORMATS = {"md": formats.as_markdown, "tex": formats.as_latex}


class Picture(Protocol):
    @property
    def name(self) -> str: ...

    def figure(self) -> Any: ...

    def _repr_html_(self) -> str: ...


class Result:
    """Fields are read as attributes or by key; tables come as pandas DataFrames.

    A field given as a function is computed when it is first read, so nobody waits for a part
    that they do not use. `shown` gives the paragraphs and tables that people see, and `plots` the
    pictures that a notebook shows below them. `ok` is false after a failed check.
    """

    def __init__(
        self,
        fields: Mapping[str, Any],
        shown: Callable[[], Sequence[Block]],
        ok: bool = True,
        plots: Callable[[], Sequence[Picture]] = tuple,
    ) -> None:
        self._fields, self._shown, self._plots, self.ok = dict(fields), shown, plots, ok

    def figures(self) -> dict[str, Any]:
        """Each plot as a new matplotlib Figure, by name."""
        return {plot.name: plot.figure() for plot in self._plots()}

    def field(self, name: str) -> Any:
        """A field as mptgen holds it, with tables as `Table`."""
        if callable(self._fields[name]):
            self._fields[name] = self._fields[name]()
        return self._fields[name]

    def __getitem__(self, name: str) -> Any:
        return _with_frames(self.field(name))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._fields:
            raise AttributeError(f"this result has no field {name!r}")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*self._fields, "figures", "ok", "save", "to_json"]

    def blocks(self) -> list[Block]:
        return [_shortened(block) if isinstance(block, Table) else block for block in self._shown()]

    def __repr__(self) -> str:
        return "\n\n".join(b if isinstance(b, str) else formats.as_text(b) for b in self.blocks())

    def _repr_html_(self) -> str:
        blocks = [
            f'<pre style="white-space:pre-wrap">{html.escape(block)}</pre>'
            if isinstance(block, str)
            else formats.as_html(block)
            for block in self.blocks()
        ]
        return "\n".join([*blocks, *(plot._repr_html_() for plot in self._plots())])

    def to_json(self) -> str:
        """Strict JSON, with null for what is undefined."""
        text = io.StringIO()
        self.write_json(text)
        return text.getvalue()

    def write_json(self, file: TextIO) -> None:
        file.writelines(_json(self._all_fields()))
        file.write("\n")

    def save(self, folder: str | Path, table_format: str = "csv") -> list[Path]:
        """Write each table to `folder` as `csv`, `md` (Markdown) or `tex` (booktabs)."""
        if table_format not in (known := ["csv", *_PAPER_FORMATS]):
            cause = f"{table_format!r} is not a table format."
            raise refusal("--table-format", cause, suggest(table_format, known))
        tables = {
            Path(folder) / f"{name}.{table_format}": table
            for name, table in _tables(self._all_fields(), "")
        }
        for path in tables:
            files.require_replaceable(path)
        for path, table in tables.items():
            with files.writing(path) as scratch, scratch.open("w", -1, "utf-8", newline="") as file:
                if table_format == "csv":
                    formats.write_csv(table, file)
                else:
                    file.write(_PAPER_FORMATS[table_format](table))
        return list(tables)

    def _all_fields(self) -> dict[str, Any]:
        return {name: self.field(name) for name in self._fields}


def _with_frames(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _with_frames(item) for key, item in value.items()}
    return value.frame() if isinstance(value, Table) else value


def _shortened(table: Table) -> Table:
    if len(table) <= MOST_ROWS_SHOWN:
        return table
    note = f"The first {MOST_ROWS_SHOWN} of {len(table):,} rows; --out or --json gives all."
    return replace(table.head(MOST_ROWS_SHOWN), notes=(note, *table.notes))


def _tables(fields: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Table]]:
    for name, value in fields.items():
        if isinstance(value, Table) and value.columns:
            yield prefix + name, value
        elif isinstance(value, Mapping):
            yield from _tables(value, f"{prefix}{name}_")


def _json(value: Any) -> Iterator[str]:
    """JSON in pieces, so that a table of millions of rows is never held as one text."""
    if isinstance(value, Table):
        rows, comma = value.rows(), ""
        yield "["
        while batch := list(itertools.islice(rows, 10_000)):
            yield comma + json.dumps(batch, allow_nan=False)[1:-1]
            comma = ", "
        yield "]"
    elif isinstance(value, Mapping):
        yield "{"
        for index, (key, item) in enumerate(value.items()):
            yield f"{', ' if index else ''}{json.dumps(str(key))}: "
            yield from _json(item)
        yield "}"
    else:
        yield json.dumps(plain(value), allow_nan=False, default=str)
