"""`extends`: a model's YAML document laid over those of its ancestors."""

from pathlib import Path
from typing import Any

from mptgen.errors import InputError, Problems, refusal
from mptgen.runtime.sources import fingerprint, locate_model
from mptgen.spec.schema import ModelFile
from mptgen.yaml_source import Fields, Text, read_yaml, validate

MOST_ANCESTORS = 20
_STRUCTURE = ("tree", "trees", "worlds", "guessing", "predict")
_MERGED_BY_KEY = ("trees", "predict", "expect", "derived")

Document = dict[str, Any]


def read_lineage(
    path: Path, problems: Problems
) -> tuple[list[tuple[Fields, ModelFile]], Path | None, list[tuple[str, str]]]:
    """The documents from the oldest ancestor down to `path`, and their fingerprints upwards.

    In the middle is the oldest ancestor's path, if that is not a YAML file.
    """
    documents: list[tuple[Fields, ModelFile]] = []
    lineage = [("", fingerprint(path))]
    seen = {path.resolve()}
    while is_yaml(path):
        document = read_yaml(path, problems)
        if {"factors", "design"} & set(document):
            raise refusal(str(path), "this is a study, not a model.", "Check the arguments' order.")
        documents.insert(0, (document, validate(document, ModelFile, problems)))
        if not (reference := document.get("extends")):
            return documents, None, lineage
        try:
            path = locate_model(str(reference), path.parent)
        except InputError as error:
            cause = f"it extends {reference!r}, but {error.problems[0].cause}"
            raise refusal(reference.place, cause, error.problems[0].remedy) from None
        if path.resolve() in seen or len(seen) > MOST_ANCESTORS:
            cause = f"`extends` runs in a cycle, or past the limit of {MOST_ANCESTORS} files."
            raise refusal(reference.place, cause, "Extend a model that declares its own tree.")
        seen.add(path.resolve())
        lineage.append((str(reference), fingerprint(path)))
    return documents, path, lineage


def is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def merge(documents: list[Fields]) -> Document:
    """Later documents add to equations and restrictions, and replace everything else."""
    merged: Document = {"restrict": []}
    for document in documents:
        merged.pop("title", None)
        if any(key in document for key in _STRUCTURE):
            merged.pop("expect", None)
        for key, value in document.items():
            if key == "restrict":
                merged[key] += [value] if isinstance(value, Text) else value
            elif key in _MERGED_BY_KEY:
                merged[key] = {**merged.get(key, {}), **value}
            else:
                merged[key] = value
    return merged
