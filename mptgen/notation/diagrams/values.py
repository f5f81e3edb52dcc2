"""The parameter values to write on a diagram: typed, or taken from a fit's estimates."""

import math
import os
import statistics
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from sympy import Symbol

from mptgen import files
from mptgen.errors import refusal, suggest
from mptgen.output.escaping import spreadsheet_text
from mptgen.output.result import Result
from mptgen.symbolic.model import Model
from mptgen.symbolic.numeric import Evaluator

if TYPE_CHECKING:
    import pandas as pd

Values: TypeAlias = "str | Path | Mapping[str, float] | pd.DataFrame | Result | None"
_ROUNDING = 0.02
_USAGE = "Write it like r=0.8,f=0.5, or give the estimates.csv of `mptgen fit --out`."


def shown_values(
    model: Model, values: Values, participant: str | None
) -> tuple[dict[Symbol, float], str]:
    """The values, and a note on where they come from."""
    if isinstance(values, str) and "=" in values and not os.path.isfile(values):  # noqa: PTH113 (may be too long a name)
        values = _typed(values)
    if values is not None and not isinstance(values, Mapping):
        return _from_estimates(model, _estimates(values), participant)
    if participant is not None:
        raise refusal("--id", "there are no estimates to choose from.", "Give them with --values.")
    return _checked(model, values or {}), ""


def _typed(text: str) -> dict[str, Any]:
    values = {}
    for item in filter(str.strip, text.replace(";", ",").split(",")):
        name, equals, value = map(str.strip, item.partition("="))
        if not equals or name in values:
            cause = f"{name} is given twice." if equals else f"{item!r} has no '='."
            raise refusal("--values", cause, f"{_USAGE} Use decimal points.")
        values[name] = value
    return values


def _checked(model: Model, given: Mapping[str, Any]) -> dict[Symbol, float]:
    values = {}
    for name, text in given.items():
        if (symbol := Symbol(str(name))) not in model.parameters:
            cause = f"{name!r} is not a free parameter of {model.name}."
            raise refusal("--values", cause, suggest(str(name), map(str, model.parameters)))
        values[symbol], (low, high) = _number(text, name), model.ranges[symbol]
        if not float(low) <= values[symbol] <= float(high):
            raise refusal("--values", f"{name} is {text}.", f"Use a value from {low} to {high}.")
    balances = [value - symbol for symbol, value in model.closure.items()]
    for slack in [*model.constraints, *balances, *(-balance for balance in balances)]:
        if slack.free_symbols <= values.keys() and Evaluator(values)(slack) < -_ROUNDING:
            names = ", ".join(sorted(map(str, slack.free_symbols)))
            cause = f"{model.name} does not allow these values of {names}."
            raise refusal("--values", cause, "`mptgen latex` prints what they are subject to.")
    return values


def _number(value: Any, name: str) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise refusal("--values", f"{name} is {value!r}, which is not a number.", _USAGE)
    return number


def _estimates(source: Any) -> "pd.DataFrame":
    import pandas as pd

    table = getattr(source, "estimates", None) if isinstance(source, Result) else source
    if isinstance(source, str | Path):
        path = Path(source, "estimates.csv") if os.path.isdir(source) else Path(source)  # noqa: PTH112
        try:
            with files.reading(path):
                table = pd.read_csv(path, dtype=str, keep_default_na=False)
        except (pd.errors.ParserError, pd.errors.EmptyDataError):
            table = None
    if not isinstance(table, pd.DataFrame) or not {"parameter", "value"} <= set(table):
        raise refusal("--values", "this is no table with the columns parameter and value.", _USAGE)
    return table


def _from_estimates(
    model: Model, table: "pd.DataFrame", participant: str | None
) -> tuple[dict[Symbol, float], str]:
    names, found = [symbol.name for symbol in model.parameters], set(map(str, table["parameter"]))
    known = {parameter.name for parameter in model.spec.parameters} | set(model.derived)
    if odd := sorted((found - known) | (set(names) - found)):
        cause = (
            f"these estimates are not those of {model.name}: they differ in {', '.join(odd[:10])}."
        )
        raise refusal("--values", cause, "Give the model, and any --restrict, that was fitted.")
    if participant is not None:
        ids = table["id"].astype(str) if "id" in table else table["parameter"][:0]
        if not (chosen := ids.isin([participant, spreadsheet_text(participant)])).any():
            raise refusal(
                "--id",
                f"no estimate has the id {participant!r}.",
                suggest(participant, ids.unique()),
            )
        table = table[chosen]
    table = table[table["parameter"].isin(names)]
    usable = (
        table[~table["status"].isin(["undetermined", "failed"])] if "status" in table else table
    )
    values = {
        Symbol(name): statistics.fmean(_number(value, name) for value in own)
        for name, own in usable.groupby("parameter")["value"]
    }
    whose = f" of participant {participant}" if participant is not None else ""
    note = f"Values are the estimates{whose}."
    if len(table) > len(names):
        note = f"Values are worked out from each parameter's mean estimate{whose}."
    if missing := [name for name in names if Symbol(name) not in values]:
        note += f" Undetermined, so without a value: {', '.join(missing)}."
    used, given = usable["parameter"].value_counts(), table["parameter"].value_counts()
    partly = [f"{n} {used[n]} of {given[n]}" for n in names if 0 < used.get(n, 0) < given[n]]
    if partly:
        note += " Some means rest only on the determined estimates, which may be atypical:"
        note += f" {', '.join(partly)}."
    return values, note
