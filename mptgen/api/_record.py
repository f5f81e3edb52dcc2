"""What a command was run on, so that its result says which models it is about."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mptgen import __version__
from mptgen.output.result import Result
from mptgen.output.table import Table
from mptgen.runtime.changes import Changes

_MOST_SHOWN = 40
_SILENT_ON_SEED = ("fit", "compare", "power", "report")
"""The other commands that draw give the seed in their own text."""


class Used(NamedTuple):
    model: str
    changes: Changes
    data: str | None = None


def recorded(
    result: Result,
    command: str,
    used: Iterable[Used],
    seed: int | None = None,
    variants: Iterable[Used] = (),
) -> Result:
    """With the table `run`, and the changes in words. The names of `variants` give theirs."""
    used = list(dict.fromkeys(used))
    rows = [
        {
            "command": command,
            "model": model,
            "restrict": "; ".join(changes.restrictions),
            "per": "; ".join(changes.sharing),
            "derived": "; ".join(map("=".join, changes.derived)),
            "patterns": changes.patterns,
            "data": data,
            "seed": seed,
            "version": __version__,
        }
        for model, changes, data in (*used, *variants)
    ]
    lines = [*change_lines(used), *[f"Seed: {seed}."] * bool(seed and command in _SILENT_ON_SEED)]
    return result.of_run(command, Table.from_rows(rows), lines)


def change_lines(used: Iterable[Used]) -> list[str]:
    """Models with the same changes share a line."""
    models: dict[tuple[str, str], dict[str, None]] = {}
    for model, changes, _ in used:
        shared = [f"{name} per {' and '.join(['participant', *on])}" for name, on in changes.per]
        for lead, items in (("Restricted", changes.restrictions), ("Shared", shared)):
            if items:
                models.setdefault((lead, _listed(items)), {})[model] = None
    return [f"{lead} in {', '.join(names)}: {text}." for (lead, text), names in models.items()]


def _listed(items: Sequence[str]) -> str:
    return "; ".join(items[:_MOST_SHOWN]) + "; ... (--json gives all)" * (len(items) > _MOST_SHOWN)
