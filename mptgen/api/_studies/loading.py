"""The studies that a command names, each pointed at its data."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeGuard

from mptgen import shipped
from mptgen.arguments import one_or_more
from mptgen.datasets.analyses import StudyComparison
from mptgen.datasets.reader import Source
from mptgen.datasets.study import Study, load_study
from mptgen.errors import Problems, refusal
from mptgen.yaml_source import read_yaml

StudyData = str | Path | Sequence[str | Path] | Mapping[str, str | Path]


def is_study(reference: str | Path) -> bool:
    """Whether it is a shipped study, or a YAML file with the keys of one and not of a model."""
    if reference in shipped.names_in(shipped.DATA):
        return True
    path = Path(reference)
    if not (path.suffix.lower() in (".yaml", ".yml") and path.is_file()):
        return False
    return bool({"design", "factors", "data"} & set(read_yaml(path, Problems())))


def names_a_study(source: Source) -> TypeGuard[str | Path]:
    """A name with no suffix that is no file is taken for a study, if perhaps a misspelt one."""
    if not isinstance(source, str | Path):
        return False
    path = Path(source)
    named = source in shipped.names_in(shipped.DATA) or not (path.suffix or path.is_file())
    return named or path.suffix.lower() in (".yaml", ".yml")


def studies_with_data(references: Sequence[str | Path], data: StudyData = ()) -> list[Study]:
    """The studies, each pointed at its file in `data`: "FILE" for one study, or "STUDY=FILE"."""
    names = [Path(reference).stem for reference in references]
    files = {}
    for item in _data_items(data):
        name, equals, path = item.partition("=")
        if equals and name in names:
            files[name] = Path(path)
        elif len(names) == 1:
            files[names[0]] = Path(item)
        else:
            remedy = f"Write STUDY=FILE, where STUDY is one of {', '.join(names)}."
            raise refusal("--data", f"it is not clear which study {item!r} belongs to.", remedy)
    chosen = dict(zip(names, references, strict=True))
    if len(chosen) < len(set(references)):
        raise refusal("STUDY", "two of these studies have the same name.", "Rename one file.")
    return [load_study(reference, files.get(name)) for name, reference in chosen.items()]


def with_compared_studies(reference: str | Path, data: StudyData) -> list[Study]:
    """The study, then those that it is tested against. A file with no study's name is its own."""
    references = [reference, *_compared_with(reference)]
    if not isinstance(data, Mapping):
        names = _prefixes(references)
        data = [item if item.startswith(names) else names[0] + item for item in _data_items(data)]
    return studies_with_data(references, data)


def own_files(source: Source, data: StudyData) -> list[str]:
    """`data` without the files of the studies that this one is only tested against."""
    items = _data_items(data)
    others = _prefixes(_compared_with(source)) if items and names_a_study(source) else ()
    return [item for item in items if not item.startswith(others)]


def _compared_with(reference: str | Path) -> list[str | Path]:
    analyses = load_study(reference).analyses
    return [each.other for each in analyses if isinstance(each, StudyComparison)]


def _prefixes(references: Sequence[str | Path]) -> tuple[str, ...]:
    return tuple(f"{Path(reference).stem}=" for reference in references)


def _data_items(data: StudyData) -> list[str]:
    if isinstance(data, Mapping):
        return [f"{name}={path}" for name, path in data.items()]
    return list(map(str, one_or_more(data)))
