"""Options that say which column of a data file means what. They match `Roles.of`."""

from typing import Annotated, Any

from typer import Option


def _option(flag: str, help_text: str) -> Any:
    return Option(flag, help=help_text, rich_help_panel="Reading the data", show_default=False)


Id = Annotated[str | None, _option("--id", "The column of participants (default: id).")]
Inference = Annotated[
    str | None, _option("--inference", "The column that names each question (default: inference).")
]
Response = Annotated[
    str | None, _option("--response", "The column of answers (default: response).")
]
Task = Annotated[
    list[str] | None, _option("--task", "The columns that tell a participant's tasks apart: a,b.")
]
Scale = Annotated[str | None, _option("--scale", "The rating scale: 100 or 1:7 (default: 0 to 1).")]
Repeats = Annotated[
    bool, _option("--repeats", "Average repeated ratings, and add up repeated counts.")
]
Unfitted = Annotated[
    list[str] | None, _option("--unfitted", "Answers or columns to keep out of the fit: a,b.")
]
Sheet = Annotated[str | None, _option("--sheet", "The sheet of an XLSX workbook.")]
Category = Annotated[
    str | None, _option("--category", "In long counts, the categories' column (default: category).")
]
Count = Annotated[
    str | None, _option("--count", "In long counts, the counts' column (default: count).")
]
Tree = Annotated[str | None, _option("--tree", "The column of each row's tree (default: tree).")]
Trial = Annotated[
    list[str] | None,
    _option("--trial", "The columns that tell one set of yes/no answers from another: a,b."),
]
