"""`mptgen simulate`."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mptgen import files
from mptgen.api._candidate import Candidate
from mptgen.api._changes import ModelReference, Per, Restrict
from mptgen.api._planning.options import Conditions, Trials, Values
from mptgen.api._planning.plan import Planning, describe_plan, models_and_study
from mptgen.api._record import recorded
from mptgen.datasets.dataset import Dataset
from mptgen.datasets.roles import Roles
from mptgen.datasets.tasks import SIMULATED
from mptgen.errors import refusal
from mptgen.labels import Integers, Labels
from mptgen.output.formats import write_csv
from mptgen.output.result import Block, Result
from mptgen.output.table import Table


def simulate(
    source: ModelReference | None = None,
    *,
    model: ModelReference | None = None,
    study: str | Path | None = None,
    participants: int | None = None,
    task: Conditions = None,
    outputs: str | Sequence[str] | None = None,
    trials: Trials = None,
    noise: float | None = None,
    values: Values = None,
    restrict: Restrict = None,
    per: Per = None,
    patterns: bool = False,
    seed: int = 0,
    out: str | Path | None = None,
) -> Result:
    """Simulate ratings or counts from a model, in a study's design if one is given.

    `source` is a model or a study. `values` is like {"c": 0.4, "u": (0.2, 0.6), "r": {"young":
    0.5, "old": 0.25}}; parameters that it leaves out are drawn at random. The result's `data`
    can be fitted as it is, and `truth` holds the values behind it.
    """
    if source is not None and model is not None:
        if study is not None:
            cause = f"{str(source)!r} is given beside both --model and --study."
            raise refusal("MODEL", cause, "Leave one out.")
        source, study = None, source
    named = [reference for reference in (source, model) if reference is not None]
    references, chosen = models_and_study(named, study)
    planning = Planning(
        chosen, participants, task, outputs, trials, noise, values, restrict, per, patterns
    )
    candidate = planning.candidate(references[0])
    (plan,) = planning.plans([candidate.model])
    rng = np.random.default_rng(seed)
    theta = plan.parameters(rng)
    data, roles = plan.answers(theta, rng), chosen.roles if chosen else Roles()
    table = _data_table(data, roles)
    if out is not None:
        _write(table, Path(out))

    def truth() -> Table:
        rows, quantity = np.indices((len(data), len(plan.model.quantities))).reshape(2, -1)
        own = {"parameter": Labels(quantity, plan.model.quantities)}
        return _labelled(data, rows, "id", {**own, "value": plan.quantities(theta).ravel()})

    def shown() -> list[Block]:
        where = f" in the design of {chosen.name}" if chosen else ""
        lines = [
            f"SIMULATED {data.kind} from {plan.model.name}{where}: "
            f"{describe_plan(plan)}; seed {seed}."
        ]
        given = {value.parameter for value in plan.values}
        if drawn := [name for name in plan.model.parameters if name not in given]:
            lines.append(f"Drawn at random: {', '.join(drawn)}.")
        if data.unfitted:
            lines.append(f"Uniform noise, unrelated to the model: {', '.join(data.unfitted)}.")
        if out is None:
            return ["\n".join(lines), table.head(10), "--out FILE.csv writes all the rows."]
        command = _fitting_command(candidate, roles, data, out)
        return ["\n".join(lines), f"Wrote {out}. To fit it:\n  {command}"]

    fields = {
        "model": plan.model.name,
        "study": chosen.name if chosen else None,
        "kind": data.kind,
        "simulated": True,
        "seed": seed,
        "file": None if out is None else str(out),
        "data": table,
        "truth": truth,
    }
    return recorded(Result(fields, shown), "simulate", [candidate.used()], seed)


def _data_table(data: Dataset, roles: Roles) -> Table:
    """Counts have a column per category. Ratings have a row per answer, on the study's scale."""
    if data.kind == "counts":
        counts = dict(zip(data.outputs, data.values.astype(np.int64).T, strict=True))
        return _labelled(data, np.arange(len(data)), roles.id, {**counts, **data.unfitted})
    answers = np.column_stack([data.values, *data.unfitted.values()])
    rows, question = np.nonzero(np.isfinite(answers))
    low, high = roles.limits()
    own = {
        roles.inference: Labels(question, (*data.outputs, *data.unfitted)),
        roles.response: np.clip(low + (high - low) * answers[rows, question], low, high),
    }
    return _labelled(data, rows, roles.id, own)


def _labelled(data: Dataset, rows: Integers, id_column: str, own: dict[str, Any]) -> Table:
    names = [id_column, *data.factors, *own, SIMULATED]
    for name in (name for name in (id_column, *data.factors, SIMULATED) if names.count(name) > 1):
        raise refusal(data.source, f"two columns would be headed {name!r}.", "Rename one.")
    factors = {name: factor[rows] for name, factor in data.factors.items()}
    flag = np.ones(len(rows), bool)
    return Table({id_column: data.participant[rows], **factors, **own, SIMULATED: flag})


def _write(table: Table, path: Path) -> None:
    if path.suffix.lower() != ".csv":
        raise refusal("--out", "simulated data are written as CSV.", "End the name in .csv.")
    with files.writing(path) as scratch, scratch.open("w", -1, "utf-8", newline="") as file:
        write_csv(table, file)


def _fitting_command(candidate: Candidate, roles: Roles, data: Dataset, out: str | Path) -> str:
    words = ["mptgen", "fit", str(candidate.reference), str(out)]
    words += ["--task", ",".join(data.task)] if data.task else []
    words += ["--unfitted", ",".join(data.unfitted)] if data.unfitted else []
    for role in ("id", "inference", "response", "scale") if data.kind == "ratings" else ("id",):
        words += [f"--{role}", getattr(roles, role)] if roles.differs(role) else []
    changes = candidate.changes
    for option, values in (("--restrict", changes.restrictions), ("--per", changes.sharing)):
        words += [word for value in values for word in (option, value)]
    return shlex.join(words + ["--patterns"] * changes.patterns)
