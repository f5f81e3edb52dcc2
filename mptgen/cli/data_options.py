"""Options that say which column of a data file means what. They match `Roles.of`."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

from typer import Option

_TEXT, _NAMES = str | None, list[str] | None
_OPTIONS: dict[str, tuple[Any, str]] = {
    "task": (_NAMES, "The columns that tell a participant's tasks apart: a,b."),
    "scale": (_TEXT, "The rating scale: 100 or 1:7 (default: 0 to 1)."),
    "id": (_TEXT, "The column of participants (default: id)."),
    "inference": (_TEXT, "The column that names each question (default: inference)."),
    "response": (_TEXT, "The column of answers (default: response)."),
    "repeats": (bool, "Average repeated ratings, and add up repeated counts."),
    "unfitted": (_NAMES, "Answers or columns to keep out of the fit: a,b."),
    "sheet": (_TEXT, "The sheet of an XLSX workbook."),
    "category": (_TEXT, "In long counts, the categories' column (default: category)."),
    "count": (_TEXT, "In long counts, the counts' column (default: count)."),
    "tree": (_TEXT, "The column of each row's tree (default: tree)."),
    "trial": (_NAMES, "The columns that tell one set of yes/no answers from another: a,b."),
}


def with_data_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command all these options. It receives them in its `**roles`."""
    signature = inspect.signature(command)
    parameters = [p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD]
    for name, (kind, text) in _OPTIONS.items():
        option = Option(f"--{name}", help=text, rich_help_panel="Reading the data")
        command.__annotations__[name] = annotation = Annotated[kind, option]
        default, position = False if kind is bool else None, inspect.Parameter.KEYWORD_ONLY
        parameters.append(inspect.Parameter(name, position, default=default, annotation=annotation))
    command.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return command
