"""Any source of data as a sheet."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from mptgen import shipped
from mptgen.datasets.csv_file import read_csv
from mptgen.datasets.mdt_file import read_mdt
from mptgen.datasets.names import trim
from mptgen.datasets.roles import Roles
from mptgen.datasets.sheet import TEXT, Column, Sheet, finished, require_within_limits
from mptgen.datasets.xlsx_file import read_xlsx
from mptgen.errors import refusal
from mptgen.files import reading

MOST_FILE_BYTES = 1_000_000_000
_FOREIGN = (
    ".xls",
    ".xlsb",
    ".ods",
    ".numbers",
    ".sav",
    ".dta",
    ".rds",
    ".rda",
    ".rdata",
    ".jasp",
    ".pdf",
    ".doc",
    ".docx",
)
_FRAME = "the data frame"


def load_sheet(source: Any, roles: Roles, *, top_only: bool = False) -> Sheet:
    """The cells of a file or DataFrame, to be read for one model or many."""
    if isinstance(source, Sheet):
        return source
    if roles.sheet is not None and not is_workbook(source):
        raise refusal("--sheet", "the data are not an XLSX workbook.", "Leave --sheet out.")
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        return _from_frame(source.head(1000) if top_only else source)
    if not isinstance(source, str | os.PathLike):
        raise refusal(
            "data",
            f"a {type(source).__name__} cannot be read.",
            "Give a path or a pandas DataFrame.",
        )
    path = Path(source)
    suffix, most_chunks = path.suffix.lower(), 2 if top_only else None
    if suffix in _FOREIGN:
        raise refusal(str(path), f"{suffix} files are not read.", "Save the data as CSV or XLSX.")
    if str(source) in shipped.names_in(shipped.TREES) and not path.exists():
        raise refusal(str(path), "this is a model, not data.", "Check the arguments' order.")
    with reading(path):
        if path.stat().st_size > MOST_FILE_BYTES:
            raise refusal(
                str(path),
                f"the file is larger than the limit of {MOST_FILE_BYTES:,} bytes.",
                "Remove unused columns, or split the data by participant.",
            )
        if is_workbook(path):
            return read_xlsx(path, roles, most_chunks)
        if suffix == ".mdt":
            return read_mdt(path, roles.id)
        return read_csv(path, roles, most_chunks)


def is_workbook(source: Any) -> bool:
    suffix = Path(source).suffix if isinstance(source, str | os.PathLike) else ""
    return suffix.lower() in (".xlsx", ".xlsm")


def _from_frame(frame: Any) -> Sheet:
    """Rows are numbered from 1. A named index counts as columns, and another as row names."""
    require_within_limits(_FRAME, *frame.shape)
    index = [name for name in frame.index.names if name is not None and name not in frame.columns]
    named = [*((name, frame.index.get_level_values(name)) for name in index), *frame.items()]
    if frame.index.names == [None] and frame.index.dtype.kind == "O":
        named.insert(0, ("", frame.index))
    columns = tuple(_from_series(name, series) for name, series in named)
    return finished(Sheet(_FRAME, columns, np.arange(1, len(frame) + 1)))


def _from_series(name: Any, series: Any) -> Column:
    try:
        codes, distinct = series.factorize()
    except TypeError:  # Cells such as lists have no hash.
        codes, distinct = series.map(str).factorize()
    values = np.asarray(distinct)
    texts = np.strings.strip(values.astype(TEXT))
    if values.dtype.kind == "f":  # A missing value turns a column of whole numbers into floats.
        whole = (values == np.round(values)) & (np.abs(values) < 1e15)
        texts[whole] = values[whole].astype(np.int64).astype(TEXT)
    if (codes < 0).any():
        codes, texts = (
            np.where(codes < 0, len(texts), codes),
            np.append(texts, np.array([""], TEXT)),
        )
    heading = ":".join(filter(None, map(str, name))) if isinstance(name, tuple) else str(name)
    return Column(trim(heading), codes.astype(np.int32), texts)
