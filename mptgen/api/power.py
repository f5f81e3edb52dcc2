"""`mptgen power`."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from mptgen.api._candidate import Equal
from mptgen.api._changes import ModelReference, Per, Restrict
from mptgen.api._comparison.candidates import relation
from mptgen.api._planning.options import Conditions, Trials, Values
from mptgen.api._planning.plan import Planning, describe_trials
from mptgen.api._record import recorded
from mptgen.errors import refusal
from mptgen.fitting.workers import Workers
from mptgen.labels import Floats
from mptgen.output.result import Block, Result
from mptgen.output.table import Table
from mptgen.stats.power import DRAWS, MOST_OBSERVATIONS, PowerAnalysis
from mptgen.stats.simulation import Plan
from mptgen.stats.structure import unidentified


def power(
    model: ModelReference,
    *,
    values: Values = None,
    null: Restrict = None,
    equal: Equal = None,
    null_model: ModelReference | None = None,
    task: Conditions = None,
    trials: Trials = None,
    participants: int = 1,
    restrict: Restrict = None,
    per: Per = None,
    patterns: bool = False,
    alpha: float = 0.05,
    target: float = 0.8,
    draws: int | None = None,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Result:
    """The power of a likelihood-ratio test on pooled counts, and the size that reaches `target`.

    `values` give the population. The null hypothesis is the model with the restrictions `null`
    and with the parameters `equal` across conditions, or else `null_model`. `restrict` and `per`
    hold under both hypotheses. `draws` asks for simulation even where χ² applies.
    """
    _check_settings(alpha, target, draws, participants)
    planning = Planning(None, 1, task, None, trials, None, values, restrict, per, patterns)
    full = planning.candidate(model)
    if full.model.signature.kind == "ratings":
        remedy = "`mptgen recover` plans a study of ratings; --patterns, one of yes/no answers."
        raise refusal("MODEL", f"{full.name} predicts ratings, and power is for counts.", remedy)
    if not (null or equal or null_model):
        remedy = 'Give --null "a = b", --equal a (across conditions) or --null-model MODEL.'
        raise refusal("--null", "there is no null hypothesis.", remedy)
    inner = planning.candidate(null_model) if null_model else full
    inner = inner.restricted(null, equal) if null or equal else inner
    (plan,) = planning.plans([full.model])
    replace(planning, values=None).plans([full.model, inner.model])
    nested, regular = relation(inner, full, plan.design.outputs)
    if not nested:
        cause = f"{inner.name} was not found to lie within {full.name}."
        raise refusal("--null", cause, "`mptgen recover` shows how well they can be told apart.")

    design = replace(plan.design, values=plan.design.values * participants)
    settings = alpha, draws, seed, Workers(jobs, scheduler)
    analysis = PowerAnalysis(inner.model, full.model, regular, design, _population(plan), *settings)
    if analysis.observations > MOST_OBSERVATIONS:
        cause = f"the study has more than the limit of {MOST_OBSERVATIONS:,.0f} observations."
        raise refusal("--trials", cause, "Give fewer trials or participants.")
    if np.isinf(analysis.noncentrality):
        cause = f"{inner.name} gives probability 0 to something that the population does."
        raise refusal("--null", cause, "One such answer refutes it; let it allow for guessing.")
    if not analysis.test.df[0] and relation(full, inner, plan.design.outputs)[0]:
        cause = f"{inner.name} and {full.name} make the same predictions, so no data can decide."
        raise refusal("--null", cause, _not_identified(analysis) or "Choose another null.")
    result = _result(analysis, plan, (inner.name, full.name), participants, target)
    return recorded(result, "power", [full.used()], seed, [inner.used()])


def _not_identified(analysis: PowerAnalysis) -> str:
    if not (hidden := unidentified(analysis.test.full)):
        return ""
    return (
        f"In this design {analysis.full.name} does not identify {', '.join(hidden)}. Add a "
        "--restrict, or conditions with --task and --per; `mptgen check` suggests a restriction."
    )


def _check_settings(alpha: float, target: float, draws: int | None, participants: int) -> None:
    if not 1e-9 <= alpha <= 0.5:
        raise refusal("--alpha", f"{alpha} is no significance level.", "Use one like 0.05.")
    if not alpha < target < 1:
        raise refusal("--target", f"{target} is not between alpha and 1.", "Use one like 0.8.")
    if draws is not None and not 100 <= draws <= 1_000_000:
        cause = f"{draws} is outside the limits, 100 to 1,000,000."
        raise refusal("--draws", cause, f"Use a number like {DRAWS}.")
    if not 1 <= participants <= MOST_OBSERVATIONS or participants % 1:
        cause = f"{participants} is no number of participants."
        raise refusal("--participants", cause, "Give 1 or more.")


def _population(plan: Plan) -> Floats:
    """The categories' probabilities, which the values must settle."""
    first, second = (plan.parameters(np.random.default_rng(seed)) for seed in (0, 1))
    if not np.allclose(plan.predictions(first), plan.predictions(second), rtol=0, atol=1e-8):
        differing = np.flatnonzero(np.abs(first - second).max(axis=0) > 1e-8)
        names = [plan.model.parameters[at] for at in differing]
        cause = f"the population needs one value of {', '.join(names)} in every condition."
        raise refusal("--values", cause, f'Write --values "{names[0]}=0.5".')
    return plan.predictions(first)


def _result(
    analysis: PowerAnalysis, plan: Plan, names: tuple[str, str], participants: int, target: float
) -> Result:
    draws = (analysis.draws or DRAWS) if analysis.simulated else None
    if draws and not analysis.chi2_applies and draws * analysis.alpha < 5:
        cause = f"{draws:,} draws cannot find the critical value for alpha {analysis.alpha:g}."
        raise refusal("--draws", cause, f"Give {math.ceil(20 / analysis.alpha)} or more.")
    reached, critical = analysis.at(1)
    df, scale = int(analysis.test.df[0]), analysis.scale_for(target)
    planned = _size(analysis, plan, 1, participants) | {"power": reached}
    needed = None
    if np.isfinite(scale):
        needed = _size(analysis, plan, scale, participants) | {"power": target}
    error = math.sqrt(reached * (1 - reached) / draws) if draws else None

    def shown() -> list[Block]:
        heading = (
            f"Power to reject {names[0]} against {names[1]} at alpha {analysis.alpha:g}.\n"
            f"df {df}, noncentrality {analysis.noncentrality:.4f}, critical value {critical:.4f}."
        )
        notes = [
            "n: all observations. trials: per tree and condition, over all participants.",
            f"participants: with trials {describe_trials(plan, plan.design.values[0])} each; "
            "their counts are pooled, so they are taken to be alike.",
        ]
        if not analysis.chi2_applies:
            notes.append(
                "χ² does not apply (an order restriction or a boundary), so the critical value "
                "is simulated too, and the noncentrality is only a measure of the effect."
            )
        notes.append(
            f"From {draws:,} simulated studies; the power's standard error is {error:.3f}"
            f"{'' if analysis.chi2_applies else ', besides that of the critical value'}."
            if draws
            else f"From the noncentral χ². --draws {DRAWS} checks it by simulation."
        )
        if not needed:
            reason = "the null makes the population's predictions, or all but makes them"
            notes.append(
                f"No study reaches {target:g}: {reason}. {_not_identified(analysis)}".strip()
            )
        rows = [
            {"study": "planned", **planned},
            *([{"study": "needed", **needed}] if needed else []),
        ]
        return [heading, Table.from_rows(rows, notes=notes)]

    fields = {
        "null": names[0],
        "model": names[1],
        "alpha": analysis.alpha,
        "df": df,
        "noncentrality": analysis.noncentrality,
        "critical": critical,
        "method": "simulation" if draws else "noncentral chi2",
        "draws": draws,
        **planned,
        "power_se": error,
        "needed": needed,
    }
    return Result(fields, shown)


def _size(analysis: PowerAnalysis, plan: Plan, scale: float, participants: int) -> dict[str, Any]:
    trials = analysis.trials(scale)
    return {
        "n": round(float(np.sum(trials * analysis.probabilities))),
        "trials": describe_trials(plan, trials[0]),
        "participants": math.ceil(scale * participants - 1e-9),
    }
