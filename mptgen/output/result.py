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
from mptgen.output.escaping import terminal_text
from mptgen.output.table import Table, plain, simulated_mark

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
    pictures that a notebook shows below them. `ok` is false after a failed check. A folder
    holds the tables of only one `command`.
    """

    def __init__(
        self,
        fields: Mapping[str, Any],
        shown: Callable[[], Sequence[Block]],
        ok: bool = True,
        plots: Callable[[], Sequence[Picture]] = tuple,
        command: str = "other",
    ) -> None:
        self._command = command
        self._fields, self._shown, self._plots, self.ok = dict(fields), shown, plots, ok

    def of_run(self, command: str, run: Table, lines: Sequence[str]) -> "Result":
        """This result with the table `run`, and with `lines` below its heading."""
        blocks = self._shown

        def shown() -> list[Block]:
            first, *rest = blocks()
            if isinstance(first, str):
                return ["\n".join([first, *lines]), *rest]
            return ["\n".join(lines), first, *rest]

        fields = {**self._fields, "run": run}
        return Result(fields, shown if lines else blocks, self.ok, self._plots, command)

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

    def __contains__(self, name: str) -> bool:
        return name in self._fields

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._fields:
            raise AttributeError(f"this result has no field {name!r}")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*self._fields, "figures", "ok", "save", "to_json"]

    def blocks(self, most_rows: int = MOST_ROWS_SHOWN) -> list[Block]:
        return [_shortened(b, most_rows) if isinstance(b, Table) else b for b in self._shown()]

    def __repr__(self) -> str:
        return "\n\n".join(
            terminal_text(block) if isinstance(block, str) else formats.as_text(block)
            for block in self.blocks()
        )

    def _repr_html_(self) -> str:
        blocks = [
            f'<pre style="white-space:pre-wrap">{html.escape(block)}</pre>'
            if isinstance(block, str)
            else formats.as_html(block)
            for block in self.blocks()
        ]
        return "\n".join([*blocks, *(plot._repr_html_() for plot in self._plots())])

    def to_json(self) -> str:
        """Strict JSON, with null for what is undefined or infinite."""
        text = io.StringIO()
        self.write_json(text)
        return text.getvalue()

    def write_json(self, file: TextIO) -> None:
        file.writelines(_json(self._all_fields()))
        file.write("\n")

    def save(self, folder: str | Path, table_format: str = "csv") -> list[Path]:
        """Write each table to `folder` as `csv`, `md` (Markdown) or `tex` (booktabs).

        The last two also get a file `overview`, with the shorter tables that people are shown.
        No table of an earlier run, such as its failures, stays to pass for a part of this one.
        """
        if table_format not in (known := ["csv", *_PAPER_FORMATS]):
            cause = f"{table_format!r} is not a table format."
            raise refusal("--table-format", cause, suggest(table_format, known))
        if Path(folder).suffix.lower() in (".csv", ".md", ".tex", ".xlsx", ".json"):
            raise refusal(str(folder), "this command writes several files.", "Name a folder.")
        contents = {
            name: [replace(table, title=table.title or name)]
            for name, table in _tables(self._all_fields(), "")
            if table.columns
        }
        if table_format != "csv":
            contents["overview"] = _overview(self._shown())
        wanted = {Path(folder) / f"{n}.{table_format}": own for n, own in contents.items() if own}
        earlier = files.earlier_tables(Path(folder), self._command)
        for path in wanted:
            with files.writable(path):
                files.require_replaceable(path)
                if path.exists() and path not in earlier:
                    cause = "this is the output of another command."
                    raise refusal(str(path), cause, "Move it, or choose another folder.")
        for path, tables in wanted.items():
            with files.writing(path, self._command) as scratch:
                _write_tables(scratch, list(map(self._marked, tables)), table_format)
        for path in earlier:
            if path not in wanted and path.suffix == f".{table_format}":
                with files.writable(path):
                    path.unlink()
        return list(wanted)

    def _marked(self, table: Table) -> Table:
        """In a file of its own, a table has no heading above it that says what the data are."""
        simulated = "simulated" in self and self.field("simulated")
        if simulated and "SIMULATED" not in table.title:
            return replace(table, title=(table.title + simulated_mark(True)).strip())
        return table

    def _all_fields(self) -> dict[str, Any]:
        return {name: self.field(name) for name in self._fields}


def _overview(blocks: Sequence[Block]) -> list[Table]:
    """A table without a title takes the first line of the heading as its caption."""
    heading = next((block for block in blocks if isinstance(block, str)), "").partition("\n")[0]
    tables = (block for block in blocks if isinstance(block, Table) and block.columns)
    return [replace(table, title=table.title or heading) for table in tables]


def _write_tables(path: Path, tables: Sequence[Table], table_format: str) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        if table_format == "csv":
            formats.write_csv(tables[0], file)
        else:
            file.write("\n".join(map(_PAPER_FORMATS[table_format], tables)))


def _with_frames(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _with_frames(item) for key, item in value.items()}
    return value.frame() if isinstance(value, Table) else value


def _shortened(table: Table, most_rows: int) -> Table:
    if len(table) <= most_rows:
        return table
    note = f"The first {most_rows:,} of {len(table):,} rows; --out or --json gives all."
    return replace(table.head(most_rows), notes=(note, *table.notes))


def _tables(fields: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Table]]:
    for name, value in fields.items():
        if isinstance(value, Table):
            yield prefix + name, value
        elif isinstance(value, Mapping):
            yield from _tables(value, f"{prefix}{name}_")


def _json(value: Any) -> Iterator[str]:
    """JSON in pieces, so that a table of millions of rows is never held as one text."""
    if isinstance(value, Table):
        rows, comma = value.rows(finite=True), ""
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
        yield json.dumps(plain(value, finite=True), allow_nan=False, default=str)
