"""The studies that a command names, each pointed at its data."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from mptgen import shipped
from mptgen.api._inputs import names_a_study
from mptgen.datasets.analyses import StudyComparison
from mptgen.datasets.reader import Source
from mptgen.datasets.roles import Roles
from mptgen.datasets.study import Study, load_study
from mptgen.errors import Problems, refusal
from mptgen.yaml_source import read_yaml

StudyData: TypeAlias = "Source | Sequence[Source] | Mapping[str, Source]"


def is_study(reference: str | Path) -> bool:
    """Whether it is a shipped study, or a YAML file with the keys of one and not of a model."""
    if reference in shipped.names_in(shipped.DATA):
        return True
    path = Path(reference)
    if not (path.suffix.lower() in (".yaml", ".yml") and path.is_file()):
        return False
    return bool({"design", "factors", "data"} & set(read_yaml(path, Problems())))


def studies_with_data(references: Sequence[str | Path], data: StudyData = ()) -> list[Study]:
    """The studies, each pointed at its data: "FILE" for one study, or "STUDY=FILE" for each."""
    paths = [shipped.locate(reference, shipped.DATA, "study") for reference in references]
    chosen = {path.stem: path for path in paths}
    if len(chosen) < len(set(paths)):
        raise refusal("STUDY", "two of these studies have the same name.", "Rename one file.")
    sources = _by_study(data, list(chosen), paths[0].stem if len(chosen) == 1 else None)
    return [load_study(path, sources.get(name)) for name, path in chosen.items()]


def with_compared_studies(reference: str | Path, data: StudyData) -> list[Study]:
    """The study, then those that it is tested against. Data with no study's name are its own."""
    references = [reference, *_compared_with(reference)]
    names = [Path(each).stem for each in references]
    return studies_with_data(references, _by_study(data, names, names[0]))


def own_files(source: Source, data: StudyData) -> StudyData:
    """`data` without those of the studies that this one is only tested against."""
    if not names_a_study(source):
        return data
    names = [Path(each).stem for each in (source, *_compared_with(source))]
    return {n: own for n, own in _by_study(data, names, names[0]).items() if n == names[0]}


def one_study(reference: str | Path, roles: Roles, data: "Source | None" = None) -> Study:
    """A study in place of a data file, or with one. It says how to read its data."""
    if roles != Roles():
        raise refusal(
            str(reference), "a study says how to read its data.", "Leave those options out."
        )
    study = load_study(reference, data)
    if not study.has_data:
        remedy = f"Give a data file in its place, with --study {reference}."
        raise refusal(str(reference), "this study has no data here.", remedy)
    return study


def _compared_with(reference: str | Path) -> list[str | Path]:
    analyses = load_study(reference).analyses
    return [each.other for each in analyses if isinstance(each, StudyComparison)]


def _by_study(data: StudyData, names: Sequence[str], default: str | None) -> dict[str, Source]:
    """Each source under its study's name. One that names none belongs to the `default`."""
    named: list[tuple[str | None, Source]] = []
    if isinstance(data, Mapping):
        named += data.items()
    else:
        for item in data if isinstance(data, list | tuple) else [data]:
            name, equals, path = item.partition("=") if isinstance(item, str) else ("", "", "")
            named.append((name, path) if equals and name in names else (default, item))
    if any(name not in names for name, _ in named):
        remedy = f"Write STUDY=FILE, where STUDY is one of {', '.join(names)}."
        raise refusal("--data", "it is not clear which study these data belong to.", remedy)
    return {str(name): source for name, source in named}
