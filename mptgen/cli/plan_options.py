"""Options that describe a planned study, for `simulate`, `recover` and `power`."""

from typing import Annotated

from typer import Option

Study = Annotated[str | None, Option(help="Take the design from this shipped study or file.")]
Participants = Annotated[int | None, Option(help="How many participants.")]
Task = Annotated[
    list[str] | None,
    Option(help="Without a study, a column of conditions: age=young,old. May be repeated."),
]
Outputs = Annotated[str | None, Option(help="Without a study, the ratings to ask for: MP,AC.")]
Trials = Annotated[
    str | None,
    Option(help="For counts, trials per tree and task: 40, or old=40,new=20 (default: 100)."),
]
Noise = Annotated[
    float | None,
    Option(help="For ratings, the error's SD as a share of the scale (default: 0.05)."),
]
Values = Annotated[
    list[str] | None,
    Option(
        help="True values: 'c=.4, u=.2:.6' (a range), with a level in square brackets after a "
        "name for one condition. May be repeated."
    ),
]
Criterion = Annotated[
    str, Option(help="What decides between models: aic, bic, fia (counts) or sse (ratings).")
]
