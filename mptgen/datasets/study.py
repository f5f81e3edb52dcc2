"""A study: its data, how to read them, its design and its planned analyses."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from mptgen import shipped
from mptgen.arguments import one_or_more
from mptgen.datasets.analyses import Analysis, declare_analysis, is_file, resolve
from mptgen.datasets.dataset import Dataset
from mptgen.datasets.design import Design, declare_design
from mptgen.datasets.factors import Factors, checked_sheet, declare_factors, spelt_as_declared
from mptgen.datasets.loading import is_workbook
from mptgen.datasets.names import Inexpressible, Names, trim
from mptgen.datasets.reader import Source, load_sheet, read_data
from mptgen.datasets.roles import Roles
from mptgen.datasets.sheet import Sheet, per_row
from mptgen.datasets.study_file import StudyFile
from mptgen.errors import InputError, Place, Problem, Problems, refusal, suggest
from mptgen.runtime.signature import Signature
from mptgen.yaml_source import Fields, read_yaml, validate


@dataclass(frozen=True)
class Overlay:
    """What a study adds to a model."""

    place: Place
    per: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    derived: Mapping[str, str] = field(default_factory=dict)
    restrict: tuple[str, ...] = ()
    """Restrictions, or paths of files that hold them."""


@dataclass(frozen=True)
class Published:
    source: str
    rmse: float | None
    rmse_adj: float | None
    r2: float | None


@dataclass(frozen=True, eq=False)
class Study:
    path: Path
    title: str
    source: str
    data: "Source | None"
    own_data: bool
    """False where `data` was given in place of the file that the study names."""
    available: str
    roles: Roles
    factors: Factors
    exclusions: Mapping[str, str]
    """The reason for each id."""
    models: tuple[str | Path, ...]
    """Shipped names and files to benchmark; empty for all shipped rating models."""
    overlays: Mapping[str, Overlay]
    design: Design | None
    published: Mapping[str, Published]
    analyses: tuple[Analysis, ...]

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def has_data(self) -> bool:
        return self.data is not None

    @property
    def where_to_get_data(self) -> str:
        return where_to_get_data([self])[0]

    def overlay(self, model: str | Path) -> Overlay:
        """What to add to the model of this name or file; empty for most."""
        return self.overlays.get(Path(model).stem, Overlay(Place(str(self.path))))

    def read(self, model: Signature) -> Dataset:
        """The data without the excluded participants. The file is parsed once for all models."""
        self.require_expressible(model)
        roles = self.roles
        if not self.own_data:  # Other data, such as simulated ones, may be tallied already.
            roles = replace(roles, trial=tuple(filter(self.sheet.find, roles.trial)))
        with self._options_as_keys():
            data = spelt_as_declared(read_data(self.sheet, model, roles), self.factors)
        asks = [task.asks for task in self.design.tasks] if self.design else []
        if data.kind == "ratings" and all(asks) and len(set(asks)) > 1:
            # In wide data, the cells of questions that a task does not ask are empty too.
            unanswered = len(data) * max(map(len, asks)) - int(np.isfinite(data.values).sum())
            return replace(data, missing=min(data.missing, max(unanswered, 0)))
        return data

    def skeleton(self, model: Signature, participants: int | None = None) -> Dataset:
        """Rows in this design, with 0 where an answer is asked and NaN elsewhere."""
        if self.design is None:
            raise refusal(str(self.path), "the study has no `design`.", "Add one to simulate it.")
        self.require_expressible(model)
        if absent := [name for name in model.columns if Names(list(self.factors)).find(name) < 0]:
            cause = f"{model.name} reads {', '.join(absent)}, which is not a factor of {self.name}."
            raise Inexpressible(Problem(Place(str(self.path)), cause, "Choose another model."))
        people = self.design.participants if participants is None else participants
        if people < 1:
            raise refusal("participants", f"{people} is too few.", "Give 1 or more.")
        rows = self.design.skeleton(model, self.roles, f"the design of {self.name}", people)
        return spelt_as_declared(rows, self.factors)

    def require_expressible(self, model: Signature) -> None:
        """Raise `Inexpressible` if the design asks for outputs that the model lacks."""
        known = Names(model.endorsements or model.outputs)
        asked = self.design.outputs if self.design else ()
        if absent := [name for name in asked if known.find(name) < 0 and name not in model.outputs]:
            cause = (
                f"{self.name} asks for {', '.join(absent)}, which {model.name} does not predict."
            )
            raise Inexpressible(Problem(Place(str(self.path)), cause, "Choose another model."))

    @cached_property
    def sheet(self) -> Sheet:
        """The included participants' cells, checked against the factors."""
        if self.data is None:
            raise refusal(str(self.path), "the study has no data file.", self.where_to_get_data)
        with self._options_as_keys():
            sheet = load_sheet(self.data, self.roles)
            if self.exclusions:
                sheet = self._without_excluded(sheet)
            return checked_sheet(sheet, self.factors, self.roles)

    @contextmanager
    def _options_as_keys(self) -> Iterator[None]:
        """Readers advise options, which are refused beside a study. This adds their keys."""

        def with_keys(problem: Problem) -> Problem:
            options = dict.fromkeys(re.findall(r"--(\w+)", problem.remedy))
            keys = [
                f"--{name} is `{name}`" + " under `columns`" * (name not in StudyFile.model_fields)
                for name in options
                if hasattr(self.roles, name)
            ]
            where = f" In {self.path}, {' and '.join(keys)}." if keys else ""
            return replace(problem, remedy=problem.remedy + where)

        try:
            yield
        except InputError as error:
            raise type(error)(*map(with_keys, error.problems)) from None

    def _without_excluded(self, sheet: Sheet) -> Sheet:
        ids = sheet.require(self.roles.id, "The study excludes participants by it.")
        present, notes = set(ids.ids.levels), []
        for who, reason in self.exclusions.items():
            if who in present:
                notes.append(f"Participant {who} is excluded: {reason.rstrip('.')}.")
            elif self.own_data:
                cause = f"the excluded participant {who!r} is not in {sheet.source}."
                raise refusal(str(self.path), cause, suggest(who, ids.ids.levels))
            else:
                notes.append(f"Participant {who}, whom the study excludes, is not in the data.")
        kept = np.flatnonzero(~per_row(ids, self.exclusions.__contains__, bool))
        if not len(kept):
            raise refusal(str(self.path), "every participant is excluded.", "Exclude fewer.")
        return replace(sheet.take(kept), notes=(*sheet.notes, *notes))


def where_to_get_data(studies: Sequence[Study]) -> list[str]:
    """For studies without data, a line per source."""
    sources: dict[str, list[str]] = {}
    for study in studies:
        sources.setdefault(study.available.rstrip("."), []).append(study.name)
    option = "--data STUDY=FILE points a study" if studies[1:] else "--data FILE points it"
    return [
        f"{', '.join(names)} {'have' if names[1:] else 'has'} no data here"
        f"{f' ({source})' if source else ''}; {option} at a file in mptgen's own layout."
        for source, names in sources.items()
    ]


def load_study(reference: str | Path, data: "Source | None" = None) -> Study:
    """The shipped study of this name, or a study file. `data` replaces its data file."""
    path = shipped.locate(reference, shipped.DATA, "study")
    if path.suffix.lower() not in (".yaml", ".yml"):
        remedy = "Write a study file that names these data and their factors; see docs/data.md."
        raise refusal(str(path), "this needs a study, which is a YAML file.", remedy)
    problems = Problems()
    document = read_yaml(path, problems)
    if {"parameters", "extends"} & set(document):
        raise refusal(str(path), "this is a model, not a study.", "Give a model with --model.")
    entry = validate(document, StudyFile, problems)
    factors = declare_factors(entry.factors, document, problems)
    roles = _roles(entry, document, factors, problems)
    if data is not None and not is_workbook(data):
        roles = replace(roles, sheet=None)
    design = None
    if entry.design:
        design = declare_design(entry.design, document["design"], factors, roles, problems)
    answers = [*roles.unfitted, *design.outputs] if design and design.outputs else []
    for who in (who for who, reason in entry.exclude.items() if not reason):
        problems.add(document["exclude"][who].place, f"{who} has no reason.", "Write id: reason.")
    study = Study(
        path=path,
        title=entry.title or path.stem,
        source=entry.source,
        data=data if data is not None else path.parent / entry.data if entry.data else None,
        own_data=data is None,
        available=entry.available,
        roles=roles,
        factors=factors,
        exclusions={trim(who): reason for who, reason in entry.exclude.items()},
        models=tuple(
            resolve(name, shipped.TREES, "model", document["models"].place, problems)
            for name in one_or_more(entry.models)
        ),
        overlays=dict(_overlays(entry, document, problems)),
        design=design,
        published={
            Path(name).stem: Published(entry.published.source, **measures.model_dump())
            for name, measures in entry.published.fits.items()
        }
        if entry.published
        else {},
        analyses=tuple(
            declare_analysis(analysis, fields.place, factors, answers, problems)
            for analysis, fields in zip(entry.analyses, document.get("analyses", []), strict=True)
        ),
    )
    problems.raise_if_any()
    return study


def _roles(entry: StudyFile, document: Fields, factors: Factors, problems: Problems) -> Roles:
    """Unless the study names task columns, they are its factors within participants."""
    columns = entry.columns.model_dump()
    if columns["task"] is None:
        columns["task"] = [name for name, factor in factors.items() if factor.within]
    roles = Roles.of(**columns, repeats=entry.repeats, unfitted=entry.unfitted, sheet=entry.sheet)
    try:
        return replace(roles, scale=Roles.of(scale=entry.scale).scale)
    except InputError as error:
        problems += [replace(each, place=document["scale"].place) for each in error.problems]
        return roles


def _overlays(
    entry: StudyFile, document: Fields, problems: Problems
) -> Iterator[tuple[str, Overlay]]:
    for name, overlay in entry.overlays.items():
        place = document["overlays"][name].place
        folder = Path(place.file).parent
        per = {parameter: tuple(one_or_more(columns)) for parameter, columns in overlay.per.items()}
        restrict = tuple(
            str(folder / text) if is_file(folder / text) else text
            for text in one_or_more(overlay.restrict)
        )
        model = resolve(name, shipped.TREES, "model", place, problems)
        yield Path(model).stem, Overlay(place, per, overlay.derived, restrict)
