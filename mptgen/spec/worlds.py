"""A table of possible worlds."""

import itertools

from mptgen.errors import Problems, refusal, suggest
from mptgen.spec.expressions import NAME, UNREADABLE, Formula, Operation, Term, collect_formula
from mptgen.spec.records import World
from mptgen.yaml_source import Items

MOST_PROPOSITIONS = 10
_TRUTH = {"0": False, "false": False, "no": False, "1": True, "true": True, "yes": True}


def read_worlds(rows: Items, problems: Problems) -> tuple[World, ...]:
    """Every combination of truth values must stand exactly once."""
    names = [key for key in rows[0] if key != "prob"]
    if not 0 < len(names) <= MOST_PROPOSITIONS:
        cause = f"a table needs from 1 up to the limit of {MOST_PROPOSITIONS} propositions."
        raise refusal(rows.place, cause, "Write each world like {X: 0, Y: 1, prob: p2}.")
    for name in names:
        if not NAME.fullmatch(name) or name in ("not", "and", "or"):
            remedy = "Use a name that starts with a letter and is not one of not, and, or."
            problems.add(name.place, f"{name!r} cannot name a proposition.", remedy)

    worlds: dict[tuple[bool, ...], World] = {}
    for row in rows:
        before = len(problems)
        for key in [key for key in row if key not in (*names, "prob")]:
            problems.add(row.place, f"the first world has no {key!r}.", suggest(key, rows[0]))
        for key in [key for key in (*names, "prob") if key not in row]:
            problems.add(row.place, f"this world lacks {key!r}.", "Add it.")
        for key in [key for key in names if key in row and row[key].lower() not in _TRUTH]:
            problems.add(row.place, f"{key} is {row[key]!r}.", "Write 0 for false or 1 for true.")
        if len(problems) > before:
            continue
        values = tuple(_TRUTH[row[name].lower()] for name in names)
        if values in worlds:
            cause = f"the world {_describe(names, values)} is a duplicate."
            problems.add(row.place, cause, "List each combination of truth values once.")
        formula = collect_formula(row["prob"], row.place, problems)
        worlds.setdefault(values, World(dict(zip(map(str, names), values, strict=True)), formula))

    unread = Formula(UNREADABLE, " ".join(row.get("prob", "") for row in rows), rows.place)
    for values in itertools.product((False, True), repeat=len(names)):
        if values not in worlds:
            cause = f"the world {_describe(names, values)} is missing."
            problems.add(rows.place, cause, "Add it, with prob: 0 if it is impossible.")
            worlds[values] = World(dict(zip(names, values, strict=True)), unread)
    return tuple(worlds.values())


def holds(event: Term, world: World) -> bool:
    if not isinstance(event, Operation):
        return world.truth[str(event)]
    values = [holds(argument, world) for argument in event.arguments]
    return {"not": not values[0], "and": all(values), "or": any(values)}[event.operator]


def _describe(names: list[str], values: tuple[bool, ...]) -> str:
    return "{" + ", ".join(f"{n}: {v:d}" for n, v in zip(names, values, strict=True)) + "}"
