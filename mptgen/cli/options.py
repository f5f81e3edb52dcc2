"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Model = Annotated[str, Argument(help="A shipped model's name, or a YAML, EQN or .model file.")]
Data = Annotated[str, Argument(help="A CSV, XLSX or MDT file, or a study such as exp5.")]
Restrict = Annotated[
    list[str] | None,
    Option(help="A restriction (a = b, a = 0.5, a < b) or a file of them. May be repeated."),
]
Per = Annotated[
    list[str] | None,
    Option(
        help="Share parameters: 'g=bias' gives g one value per level of the column bias; "
        "'Do,Dn=' one value per participant. May be repeated."
    ),
]
Patterns = Annotated[
    bool, Option("--patterns", help="Use an endorsement tree as a model of yes/no patterns.")
]
Json = Annotated[bool, Option("--json", help="Print strict JSON and nothing else.")]
Out = Annotated[Path | None, Option(help="Write the tables to this folder.")]
TableFormat = Annotated[str, Option(help="The format under --out: csv, md or tex.")]
Seed = Annotated[int, Option(min=0, help="Seed for resampling and simulation.")]
Jobs = Annotated[int, Option(help="How many processes to fit in; -1 uses every core.")]
Scheduler = Annotated[str | None, Option(help="Fit on the Dask scheduler at this address.")]
StudyData = Annotated[
    list[str] | None,
    Option("--data", help="A study's data file; with several studies, STUDY=FILE for each."),
]
