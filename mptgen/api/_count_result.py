"""What `fit` returns for counts."""

from dataclasses import replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from mptgen.api._inputs import describe
from mptgen.errors import InputError, Place, Problem
from mptgen.fitting.fit import Fit, fit_dataset
from mptgen.output.result import Block, Result
from mptgen.output.table import Table
from mptgen.stats import tidy
from mptgen.stats.count_measures import DEFINITIONS, expected_counts
from mptgen.stats.fia import fia
from mptgen.stats.pooling import homogeneity, pooled
from mptgen.stats.rating_measures import mean_measures
from mptgen.stats.uncertainty import Settings, Uncertainty, chi2_p

_SHOWN = ("n", "k", "g2", "df", "p", "p_method", "aic", "bic", "fia")


class _Tables:
    """The tables of one fit, to participants or to their pooled counts."""

    def __init__(self, fit: Fit, settings: Settings, fia_draws: int | None) -> None:
        self.fit, self.fia_draws = fit, fia_draws
        self.uncertainty = Uncertainty(fit, settings)

    @cached_property
    def measures(self) -> Table:
        plain, (p, method) = self.uncertainty.measures, self.uncertainty.p_values
        value, error = fia(self.fit, self.fia_draws, self.uncertainty.settings.seed)
        columns = {**plain.columns, "p": p, "p_method": method, "fia": value, "fia_error": error}
        columns |= {name: _whole(columns[name]) for name in ("n", "k", "df")}
        return tidy.marked(replace(plain, columns=columns), self.fit)

    @cached_property
    def estimates(self) -> Table:
        more = {"se": self.uncertainty.errors, **self.uncertainty.intervals}
        return tidy.estimates_table(self.fit, more)

    def predictions(self) -> Table:
        return tidy.predictions_table(self.fit, expected_counts(self.fit))


def count_result(fit: Fit, settings: Settings, fia_draws: int | None) -> Result:
    _require_somebody(fit)
    people = len(fit.data.participant.levels)
    each = _Tables(fit, settings, fia_draws)

    @cache
    def together() -> _Tables:
        if people == 1:
            return each
        return _Tables(fit_dataset(fit.model, pooled(fit.data), fit.workers), settings, fia_draws)

    @cache
    def poolable() -> dict[str, Any]:
        statistic, df = homogeneity(fit.model, fit.data)
        return {"chi2": statistic, "df": df, "p": float(chi2_p(statistic, df))}

    def pooled_fields() -> dict[str, Any]:
        measures = {k: v for k, v in next(together().measures.rows()).items() if k != "id"}
        tables = {"fit": together().measures, "estimates": together().estimates}
        return {
            **measures,
            **tables,
            "predictions": together().predictions(),
            "homogeneity": poolable(),
        }

    def shown() -> list[Block]:
        blocks: list[Block] = [f"{fit.model.name} fitted to {describe(fit.data)}"]
        blocks += _pooled_blocks(together(), "" if people == 1 else " to the pooled counts")
        if people > 1:
            blocks += [_pooling_advice(poolable()), _participants_block(each)]
            blocks += [replace(tidy.estimate_summary(fit), title="Estimates per participant")]
        return [*blocks, "--out FOLDER or --json gives every fit, estimate and expected count."]

    def summary() -> dict[str, Any]:
        names = ("g2", "df", "log_likelihood", "aic", "bic")
        means = mean_measures(each.uncertainty.measures, names)
        return {**means, "participants": people, "missing": fit.data.missing}

    fields = {
        **tidy.about(fit),
        "definitions": DEFINITIONS,
        "level": settings.level,
        "seed": settings.seed,
        "participants": lambda: each.measures,
        "estimates": lambda: each.estimates,
        "predictions": each.predictions,
        "parameters": lambda: tidy.marked(tidy.estimate_summary(fit), fit),
        "summary": summary,
        "pooled": pooled_fields,
    }
    return Result(fields, shown)


def _require_somebody(fit: Fit) -> None:
    if len(fit.failures) < len(fit.data.participant.levels):
        return
    remedy = "Check the data and the model's restrictions."
    if fit.model.signature.endorsements:
        remedy = "If the model rules out patterns that people give, add `guessing:` to it."
    notes = tidy.failure_notes(fit)
    raise InputError(*(Problem(Place(fit.data.source), note, remedy) for note in notes))


def _pooled_blocks(tables: _Tables, what: str) -> list[Block]:
    fit, level = tables.fit, tables.uncertainty.settings.level
    if fit.failures:
        return [f"There is no fit{what} ({fit.failures[0]})."]
    row = next(tables.measures.rows())
    notes = [DEFINITIONS]
    if row["k"] < fit.free_parameters[0]:
        notes.append(
            f"The model is not identifiable here: {fit.free_parameters[0]:.0f} free parameters, "
            f"rank {row['k']}. FIA is undefined."
        )
    elif row["fia"] is None and tables.fia_draws is None:
        notes.append("FIA takes long for a model this large; --fia DRAWS computes it.")
    explained = [f"lower, upper: {level * 100:g}% profile-likelihood interval."]
    statuses = set(tables.estimates.columns["status"].tolist())
    if "boundary" in statuses:
        explained.append("boundary: no standard error applies there; the interval does.")
    if any(e["status"] == "ok" and e["se"] is None for e in tables.estimates.rows()):
        explained.append("Where ok has no standard error, it rests on a boundary or a kink.")
    if "undetermined" in statuses:
        explained.append(
            "undetermined: other values fit equally well, so there is no standard error or "
            "interval. `mptgen check` shows what the model can determine."
        )
    columns = [name for name in tables.estimates.columns if name not in ("id", "simulated")]
    return [
        replace(tables.measures.select(*_SHOWN), title=f"Fit{what}", notes=tuple(notes)),
        replace(tables.estimates.select(*columns), title="Estimates", notes=tuple(explained)),
    ]


def _pooling_advice(test: dict[str, Any]) -> str:
    if not test["df"]:
        return "No two participants share a task, so pooling is not tested."
    verdict = (
        "They differ, so trust the pooled fit less." if test["p"] < 0.05 else "No difference shows."
    )
    p = "p < 0.0001" if test["p"] < 0.0001 else f"p = {test['p']:.4f}"
    return f"May participants be pooled? χ²({test['df']}) = {test['chi2']:.2f}, {p}. {verdict}"


def _participants_block(tables: _Tables) -> Table:
    measures, (p, _) = tables.uncertainty.measures.columns, tables.uncertainty.p_values
    row = {
        "fitted": int(np.isfinite(measures["g2"]).sum()),
        "summed g2": float(np.nansum(measures["g2"])),
        "summed df": int(np.nansum(measures["df"])),
        "summed aic": float(np.nansum(measures["aic"])),
        "with p < 0.05": int(np.sum(p < 0.05)),
    }
    return Table.from_rows([row], "Fit per participant", tidy.failure_notes(tables.fit))


def _whole(numbers: Any) -> list[Any]:
    """Whole numbers as integers, so that they print without decimals."""
    return [int(n) if n.is_integer() else n for n in numbers.tolist()]
