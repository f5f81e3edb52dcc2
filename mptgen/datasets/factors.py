"""A study's factors, and whether the data and the rest of the study agree with them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from mptgen.datasets.dataset import Dataset
from mptgen.datasets.names import Names
from mptgen.datasets.numbers import refuse_cells
from mptgen.datasets.roles import Roles
from mptgen.datasets.sheet import Column, Sheet, per_row
from mptgen.datasets.study_file import FactorsEntry
from mptgen.datasets.tasks import filled_labels
from mptgen.errors import Place, Problems, refusal, suggest
from mptgen.labels import Labels, group_rows
from mptgen.yaml_source import Fields


@dataclass(frozen=True)
class Factor:
    name: str
    levels: tuple[str, ...]
    """Empty where the study accepts any."""
    within: bool
    place: Place

    def level(self, text: str, place: Place, problems: Problems) -> str:
        """The level that `text` spells."""
        if (position := Names(self.levels).find(text)) >= 0:
            return self.levels[position]
        if self.levels:
            problems.add(place, f"{self.name} has no level {text!r}.", suggest(text, self.levels))
        return text


Factors = Mapping[str, Factor]


def declare_factors(entry: FactorsEntry, document: Fields, problems: Problems) -> Factors:
    factors: dict[str, Factor] = {}
    for side, declared in (("within", entry.within), ("between", entry.between)):
        for name, given in declared.items():
            place = document["factors"][side][name].place
            levels = () if isinstance(given, str) else tuple(given)
            if name in factors:
                problems.add(place, f"{name} is both within and between.", "Keep one of the two.")
            if len(Labels.of(map(str.casefold, levels)).levels) < len(levels):
                problems.add(place, f"{name} lists a level twice.", "Remove one.")
            factors[name] = Factor(name, levels, side == "within", place)
    return factors


def find_factor(factors: Factors, name: str, place: Place, problems: Problems) -> Factor:
    """An unknown name is added to `problems`, and stands in as a factor with any levels."""
    if (position := Names(list(factors)).find(name)) >= 0:
        return list(factors.values())[position]
    remedy = suggest(name, factors, "Factors are declared under `factors`.")
    problems.add(place, f"{name!r} is not a factor of this study.", remedy)
    return Factor(name, (), True, place)


def checked_sheet(sheet: Sheet, factors: Factors, roles: Roles) -> Sheet:
    """The sheet with levels spelt as declared. Others are refused, as are people in two groups."""
    ids = sheet.find(roles.id)
    for factor in factors.values():
        column = sheet.require(factor.name, f"{factor.place} declares it as a factor.")
        labels = filled_labels(sheet, column)
        if factor.levels:
            codes = per_row(column, Names(factor.levels).find, np.intp)
            remedy = f"{factor.place} lists: {', '.join(factor.levels[:20])}."
            refuse_cells(sheet, column, codes < 0, f"is not a level of {factor.name}.", remedy)
            labels = Labels(codes, factor.levels)
            respelt = Column.of(column.heading, labels.compact())
            columns = tuple(respelt if each is column else each for each in sheet.columns)
            sheet = replace(sheet, columns=columns)
        if ids and not factor.within:
            _require_one_level_each(sheet, ids, column, labels)
    return sheet


def _require_one_level_each(sheet: Sheet, ids: Column, column: Column, labels: Labels) -> None:
    person, first = group_rows([ids.ids.codes], len(sheet))
    for row in np.flatnonzero(labels.codes != labels.codes[first[person]])[:1].tolist():
        earlier = int(first[person[row]])
        raise refusal(
            sheet.place(row, column),
            f"participant {ids.text(row)!r} has {column.text(row)!r} here but "
            f"{column.text(earlier)!r} in line {sheet.lines[earlier]}.",
            "If these are two people, give them different ids; if not, the factor is `within`.",
        )


def spelt_as_declared(data: Dataset, factors: Factors) -> Dataset:
    """The data with each factor's name, levels and order of levels as the study has them."""
    names = Names(list(factors))

    def respelt(columns: Mapping[str, Labels]) -> dict[str, Labels]:
        result = {}
        for name, labels in columns.items():
            if (position := names.find(name)) < 0:
                result[name] = labels
                continue
            factor = list(factors.values())[position]
            if factor.levels:
                codes = np.array(list(map(Names(factor.levels).find, labels.levels)), np.intp)
                labels = Labels(codes[labels.codes], factor.levels).compact()
            result[name if columns is data.task else factor.name] = labels
        return result

    result = replace(data, task=respelt(data.task), covariates=respelt(data.covariates))
    for factor in factors.values():
        if Names(list(result.factors)).find(factor.name) < 0:
            raise refusal(
                factor.place,
                f"{factor.name} has several levels within one task of {data.source}.",
                "Add it to `task` under `columns`.",
            )
    return result
