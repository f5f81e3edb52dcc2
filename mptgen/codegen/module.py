"""Renders a model's module. Users' text enters it only as Python string literals."""

from collections.abc import Iterable, Mapping
from typing import Any

import jinja2
from sympy import Symbol

from mptgen.codegen.functions import Functions
from mptgen.runtime.model import HEADER
from mptgen.symbolic.model import Model


def _literal(value: Any) -> str:
    if isinstance(value, float) and abs(value) == float("inf"):
        return "np.inf" if value > 0 else "-np.inf"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(k)}: {_literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, tuple | list):
        return "(" + ", ".join(map(_literal, value)) + ("," * (len(value) == 1)) + ")"
    return repr(str(value) if isinstance(value, str) else value)


def _listing(items: Iterable[Any]) -> str:
    """A tuple on one line if that is short, else an item to a line."""
    items = list(items)
    if len(short := _literal(items)) <= 80:
        return short
    return "(\n" + "".join(f"    {_literal(item)},\n" for item in items) + ")"


def _indices(entries: list[tuple[int, ...]] | None) -> str:
    if not entries:
        return _literal(entries)
    lines = (
        " ".join(f"{entry}," for entry in entries[i : i + 7]) for i in range(0, len(entries), 7)
    )
    return "(\n" + "".join(f"    {line}\n" for line in lines) + ")"


_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.PackageLoader("mptgen.codegen"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_ENVIRONMENT.filters |= {"literal": _literal, "listing": _listing, "indices": _indices}


def render_module(model: Model) -> str:
    functions = Functions(model)
    outputs, quantities = functions.outputs(), functions.quantities()
    bodies = {
        name: getattr(functions, name)() for name in ("predict", "jacobian", "slack", "locate")
    }
    lines = [
        line for body in [*bodies.values(), *outputs.stages, *quantities.stages] for line in body
    ]
    return _ENVIRONMENT.get_template("module.py.jinja").render(
        header=HEADER,
        model=model,
        parameters=[symbol.name for symbol in model.parameters],
        quantities=_quantities(model, functions.sizes),
        coordinates=[
            {"scale": scale, "owner": coordinate.owner.name}
            for scale, coordinate in zip(functions.scales, model.chart.coordinates, strict=True)
        ],
        constrained=[
            [index for index, symbol in enumerate(model.parameters) if constraint.has(symbol)]
            for constraint in model.constraints
        ],
        bodies=bodies,
        expansions={"outputs": outputs, "quantities": quantities},
        uses_expit=any("_expit(" in line for line in lines),
    )


def _quantities(model: Model, sizes: Mapping[Symbol, float]) -> list[dict[str, Any]]:
    """What is reported: the parameters, then the derived quantities."""
    entries: list[dict[str, Any]] = []
    own = {c.owner: {"size": sizes[c.symbol]} for c in model.chart.coordinates if c.symbol in sizes}
    for symbol, parameter in model.parameters.items():
        entry = {"name": parameter.name, "range": list(map(float, model.ranges[symbol]))}
        fixed = parameter.fixed and {"fixed": (parameter.fixed.value, dict(parameter.fixed.when))}
        entries.append({**entry, "per": parameter.per, **(fixed or {}), **own.get(symbol, {})})
    for name, expression in model.derived.items():
        shared = [p.per for symbol, p in model.parameters.items() if expression.has(symbol)]
        per = (
            None if None in shared else list(dict.fromkeys(c for own in shared for c in own or ()))
        )
        entries.append({"name": name, "range": (-float("inf"), float("inf")), "per": per})
    return entries
