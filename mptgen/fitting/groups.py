"""Groups of problems, and jobs that run over them in chunks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mptgen.fitting.problem import Problem
from mptgen.fitting.workers import Workers
from mptgen.labels import Floats, Integers


@dataclass(eq=False)
class Group:
    """A data set's problems of one shape. Those with the same data are solved once."""

    problem: Problem
    rows: Integers
    """The data's row for each task and problem."""
    distinct: Integers
    """Each problem's place among the distinct ones, which the arrays below run over."""
    values: Floats
    state: dict[str, Any] = field(default_factory=dict)


def run_job(
    groups: Sequence[Group],
    workers: Workers,
    job: Callable[..., Any],
    inputs: Sequence[str],
    outputs: Sequence[str],
    label: str,
) -> None:
    """Call `job(problem, values, *inputs)` on every chunk, and keep its named outputs.

    All of them are arrays with the problems along the last axis. Groups of the same problem share
    their chunks.
    """
    alike: dict[Problem, list[Group]] = {}
    for group in groups:
        alike.setdefault(group.problem, []).append(group)
    chunks, counts = [], []
    for problem, own in alike.items():
        each = ([group.values, *(group.state[name] for name in inputs)] for group in own)
        arrays = [_joined(pieces) for pieces in zip(*each, strict=True)]
        # Chunks do not depend on the number of workers, so results cannot either.
        counts.append(-(-arrays[0].shape[-1] // (problem.objective.width // 4)))
        parts = (np.array_split(array, counts[-1], axis=-1) for array in arrays)
        chunks += [(problem, *chunk) for chunk in zip(*parts, strict=True)]
    results = workers.map(job, chunks, label)
    for own, count in zip(alike.values(), counts, strict=True):
        found, results = results[:count], results[count:]
        cuts = np.cumsum([group.values.shape[-1] for group in own[:-1]], dtype=int)
        for name, pieces in zip(outputs, zip(*found, strict=True), strict=True):
            for group, part in zip(own, np.split(_joined(pieces), cuts, axis=-1), strict=True):
                group.state[name] = part


def _joined(pieces: Sequence[Any]) -> Any:
    return np.concatenate(pieces, axis=-1) if len(pieces) > 1 else pieces[0]
