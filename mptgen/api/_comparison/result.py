"""What `compare` returns."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from mptgen.api._candidate import Candidate
from mptgen.api._comparison.candidates import nested_pairs
from mptgen.api._inputs import describe, reading_notes
from mptgen.errors import refusal
from mptgen.fitting.fit import fit_dataset
from mptgen.labels import Labels
from mptgen.output.result import Block, Result
from mptgen.output.table import Table
from mptgen.stats import tidy
from mptgen.stats.count_measures import DEFINITIONS
from mptgen.stats.likelihood_ratio import Pair, RatioTest
from mptgen.stats.pooling import pooled
from mptgen.stats.resampling import DRAWS
from mptgen.stats.selection import CRITERIA, Selection

_LOSS = {"counts": "g2", "ratings": "sse"}
_DRAWS_FOR_SEVERAL = 199
_METHODS = {
    "chi2": "chi2: the χ² law applies.",
    "bootstrap": "bootstrap: χ² does not apply (an order restriction, a boundary, sparse counts or "
    "ratings), so p comes from data drawn from the null's fit.",
    "normal bootstrap": "normal bootstrap: as χ² does not apply, the sum's mean and spread come "
    "from data drawn from the null's fit; over so many participants it is close to normal.",
    "impossible": "impossible: the null gives probability 0 to something that was observed.",
    "none": "none: χ² does not apply, and the bootstrap is off or, for a sum on 0 df, knows no "
    "edge of the null to draw from.",
}


def comparison_result(
    candidates: Sequence[Candidate], each: Selection, criterion: str, draws: int | None, seed: int
) -> Result:
    names, fit = [candidate.name for candidate in candidates], each.fits[0]
    read = [own.data for own in each.fits]
    if not each.judged.any():
        raise refusal(fit.data.source, "no model fits anybody.", tidy.failure_notes(fit)[0])
    criterion, several = each.usable(criterion), each.judged.sum() > 1
    bases = {"summed" if several or each.kind == "ratings" else "single": each}
    if several and each.kind == "counts":
        rows = each.judged[fit.data.participant.codes]
        refits = [fit_dataset(f.model, pooled(f.data.take(rows)), f.workers) for f in each.fits]
        bases["pooled"] = Selection(refits, seed=seed)

    def test(selection: Selection, pair: Pair) -> RatioTest:
        usual = _DRAWS_FOR_SEVERAL if selection.judged.sum() > 1 else DRAWS
        return RatioTest(selection, pair, usual if draws is None else draws, seed)

    nesting = cache(lambda: nested_pairs(candidates, each))

    @cache
    def per_participant() -> list[dict[str, Any]]:
        pairs = nesting()[0] if each.kind == "counts" else []
        return [test(each, pair).each() for pair in pairs]

    @cache
    def tests() -> Table:
        rows = []
        for index, pair in enumerate(nesting()[0]):
            for basis, selection in bases.items():
                if basis == "summed":
                    found = test(selection, pair).summed()
                else:
                    is_pooled = basis == "pooled"
                    own = test(selection, pair).each() if is_pooled else per_participant()[index]
                    found = {key: column[selection.judged.argmax()] for key, column in own.items()}
                if basis == "summed" and each.kind == "counts":
                    found["rejected"] = int(np.sum(per_participant()[index]["p"] <= 0.05))
                models = {"null": names[pair.null], "against": names[pair.full], "basis": basis}
                rows.append({**models, **found, "df": _whole(found["df"])})
        return Table.from_rows(rows, "Likelihood-ratio tests")

    def participant_tests() -> Table:
        ids = fit.data.participant.levels
        return Table.from_rows(
            [
                {"id": ids[who], "null": names[pair.null], "against": names[pair.full]}
                | {key: column[who] for key, column in own.items()}
                for pair, own in zip(nesting()[0], per_participant(), strict=False)
                for who in np.flatnonzero(each.judged)
            ]
        )

    models = cache(lambda: _models_table(names, bases))

    def shown() -> list[Block]:
        extra = ["rmse"] * (each.kind == "ratings")
        columns = ["model", "k", _LOSS[each.kind], *extra, "df", *CRITERIA[each.kind]]
        columns += [f"{part}_{criterion}" for part in ("delta", "weight", "wins")]
        table = models().select(*["basis"] * (len(bases) > 1), *dict.fromkeys(columns))
        blocks: list[Block] = [
            f"Models compared on {describe(*read)}",
            replace(table, notes=(*_explained(each, bases), *_left_out(names, each))),
        ]
        if len(tests()):
            notes = [text for key, text in _METHODS.items() if key in tests().columns["method"]]
            if "rejected" in tests().columns:
                notes.append("rejected: participants whose own test has p ≤ 0.05.")
            blocks.append(replace(tests(), notes=tuple(notes)))
        elif not nesting()[1]:
            blocks.append("No model was found to lie within another, so there is no test.")
        return blocks + ["\n".join(nesting()[1])] * bool(nesting()[1])

    def marked(table: Table) -> Table:
        return tidy.marked(table, fit) if len(table) else table

    fields = {
        "data": fit.data.source,
        "kind": each.kind,
        "simulated": fit.data.simulated,
        "criterion": criterion,
        "noise": each.noise if each.kind == "ratings" else None,
        "seed": seed,
        "notes": lambda: [*reading_notes(*read), *_left_out(names, each), *nesting()[1]],
        "models": lambda: marked(models()),
        "participants": lambda: marked(_participants_table(names, each)),
        "tests": lambda: marked(tests()),
        "participant_tests": lambda: marked(participant_tests()),
    }
    return Result(fields, shown)


def _models_table(names: Sequence[str], bases: dict[str, Selection]) -> Table:
    rows = []
    for basis, own in bases.items():
        columns: dict[str, Any] = {
            "k": list(map(_whole, own.total(own.k))),
            _LOSS[own.kind]: own.total(own.loss),
            "df": list(map(_whole, own.total(own.df))),
        }
        if own.kind == "ratings":
            columns["rmse"] = np.sqrt(own.loss[:, own.judged] / own.n[own.judged]).mean(axis=1)
        for criterion in CRITERIA[own.kind]:
            columns |= {part + criterion: v for part, v in own.standing(criterion).items()}
            if basis == "pooled":
                del columns[f"wins_{criterion}"]
        rows += [
            {"basis": basis, "model": name} | {key: cells[at] for key, cells in columns.items()}
            for at, name in enumerate(names)
        ]
    return Table.from_rows(rows)


def _participants_table(names: Sequence[str], each: Selection) -> Table:
    who, model = np.nonzero(np.tile(each.judged[:, None], len(names)))
    columns = {"k": each.k, _LOSS[each.kind]: each.loss, "df": each.df}
    for criterion in CRITERIA[each.kind]:
        columns |= {criterion: each.scores(criterion), f"wins_{criterion}": each.wins(criterion)}
    labels = {
        "id": Labels(who, each.fits[0].data.participant.levels),
        "model": Labels(model, tuple(names)),
    }
    return Table({**labels, **{name: values[model, who] for name, values in columns.items()}})


def _explained(each: Selection, bases: dict[str, Selection]) -> list[str]:
    notes = ["Lower is better. delta: behind the best. wins: participants, with ties shared."]
    if "pooled" in bases:
        notes.append("summed: each participant has own parameters. pooled: counts are added first.")
    if each.kind == "counts":
        undefined = np.isnan(each.total(each.scores("fia"))).any()
        reason = "FIA is undefined for a model that is not identifiable, or too large to integrate."
        return [*notes, DEFINITIONS, *[reason] * bool(undefined)]
    if np.isnan(each.noise):
        return [
            *notes,
            "The closest model leaves no degree of freedom, so error cannot be told from misfit, "
            "and only the misfit is compared. --noise SD gives AIC and BIC.",
        ]
    return [
        *notes,
        f"AIC = SSE/σ² + 2k and BIC = SSE/σ² + k ln N, with σ = {each.noise:.4f} of the scale for "
        "all models; k is the Jacobian's rank. rmse is the mean over participants.",
    ]


def _left_out(names: Sequence[str], each: Selection) -> list[str]:
    ids, notes = each.fits[0].data.participant.levels, []
    for name, fit, loss in zip(names, each.fits, each.loss, strict=True):
        if len(refuted := np.flatnonzero(np.isinf(loss))):
            why = fit.failures.get(int(refuted[0]), "no finite fit")
            notes.append(
                f"{name} rules out the answers of {len(refuted):,} of the participants, so it "
                f"loses outright (participant {ids[refuted[0]]}, {why})."
            )
    if len(nobody := np.flatnonzero(~each.judged)):
        why = each.fits[0].failures.get(int(nobody[0]), "no finite fit")
        listed = ", ".join(ids[who] for who in nobody[:10]) + ", ..." * (len(nobody) > 10)
        notes.append(f"Left out for all models, as none fits them: {listed} (the first, {why}).")
    return notes


def _whole(number: float) -> int | None:
    return int(number) if np.isfinite(number) else None
