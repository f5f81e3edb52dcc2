"""Excel workbooks, with each cell as the user saw it."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from itertools import count, islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import iterparse

from mptgen.datasets.grid import CHUNK_ROWS, SAMPLE_ROWS, Chunk, names_a_role, sheet_from_chunks
from mptgen.datasets.names import Names
from mptgen.datasets.roles import Roles
from mptgen.datasets.sheet import Sheet
from mptgen.errors import InputError, Place, refusal, suggest

MOST_UNPACKED_BYTES = 300_000_000
_BAD_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_BAD_CONTENT = (AttributeError, LookupError, SyntaxError, TypeError, ValueError)
_FORMULA = re.compile(rb"[<:]f[\s/>]")
_NOT_CALCULATED = re.compile(rb'fullCalcOnLoad="(1|true)"')


def read_xlsx(path: Path, roles: Roles, most_chunks: int | None) -> Sheet:
    import openpyxl

    try:
        with path.open("rb") as file, warnings.catch_warnings():
            # openpyxl warns of styles and extensions that it would lose on saving.
            warnings.simplefilter("ignore", UserWarning)
            archive = zipfile.ZipFile(file)
            if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
                raise refusal(
                    str(path),
                    f"it unpacks to more than the limit of {MOST_UNPACKED_BYTES:,} bytes.",
                    "Save the sheet as CSV.",
                )
            with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
                page = _chosen(str(path), book.worksheets, roles)
                source = f"{path} [{page.title}]" if len(book.worksheets) > 1 else str(path)
                _refuse_unsaved_formulas(source, archive, page)
                return sheet_from_chunks(source, islice(_chunks(page), most_chunks), roles)
    except InputError:
        raise
    except _BAD_ARCHIVE + _BAD_CONTENT as error:
        raise refusal(
            str(path), "this is not a readable XLSX workbook.", "Save it again as XLSX or CSV."
        ) from error


def _chosen(source: str, pages: list[Any], roles: Roles) -> Any:
    """The sheet that was asked for, or else the only one that holds data."""
    titles = [page.title for page in pages]
    if roles.sheet is not None:
        if (position := Names(titles).find(roles.sheet)) < 0:
            raise refusal(source, f"it has no sheet {roles.sheet!r}.", suggest(roles.sheet, titles))
        return pages[position]
    tops = {page: next(_chunks(page), ([], []))[1][:SAMPLE_ROWS] for page in pages}
    filled = [page for page in pages if any(map(any, tops[page]))] or pages[:1]
    likely = [page for page in filled if any(names_a_role(row, roles) for row in tops[page])]
    if len(likely or filled) > 1:
        names = ", ".join(page.title for page in likely or filled)
        raise refusal(source, f"several sheets hold data: {names}.", "Name one with --sheet.")
    return (likely or filled)[0]


def _refuse_unsaved_formulas(source: str, archive: zipfile.ZipFile, page: Any) -> None:
    """A script saves a formula with no value, or with 0 and a request to calculate on opening.

    openpyxl shows neither, so this reads the sheet's XML.
    """
    xml = archive.read(page._worksheet_path)
    if not _FORMULA.search(xml):
        return
    books = (name for name in archive.namelist() if name.endswith("workbook.xml"))
    pending = any(_NOT_CALCULATED.search(archive.read(name)) for name in books)
    for _, row in iterparse(io.BytesIO(xml)):
        if not row.tag.endswith("}row"):
            continue
        for cell in row.iterfind("{*}c[{*}f]"):
            value = cell.findtext("{*}v")
            if (
                value is None
                or (not value and cell.get("t") != "str")
                or (pending and value == "0")
            ):
                raise refusal(
                    Place(source, int(row.get("r", 0))),
                    f"the formula in cell {cell.get('r', '')} was saved without its value.",
                    "Open the workbook in a spreadsheet program, recalculate it and save it.",
                )
        row.clear()


def _chunks(page: Any) -> Iterator[Chunk]:
    page.reset_dimensions()  # Some programs write wrong ones.
    rows = ([_shown(cell) for cell in row] for row in page.iter_rows())
    width = 0
    for first in count(1, CHUNK_ROWS):
        if not (chunk := list(islice(rows, CHUNK_ROWS))):
            return
        width = width or max(map(len, chunk))
        yield range(first, first + len(chunk)), [row + [""] * (width - len(row)) for row in chunk]


def _shown(cell: Any) -> str:
    """Formats give meaning: 0.85 shown as 85%, and 7 shown as 007."""
    value = cell.value
    if type(value) not in (int, float):
        return "" if value is None else str(value)
    style = cell.number_format
    if "%" in style and '"%' not in style and "\\%" not in style:
        return f"{value * 100:.15g}%"
    text = str(value).removesuffix(".0")
    return text.zfill(len(style)) if text.isdigit() and not style.strip("0") else text
