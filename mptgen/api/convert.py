"""Between YAML, EQN and the easy format, and between CSV and MDT."""

from pathlib import Path
from typing import Any

from mptgen import files
from mptgen.api._changes import ModelReference, Restrict, changes_of
from mptgen.api._compiled import compiled_model
from mptgen.datasets.count_export import as_csv, as_mdt, read_without_model
from mptgen.datasets.dataset import Dataset
from mptgen.datasets.reader import load_sheet, read_data
from mptgen.datasets.roles import Roles
from mptgen.errors import refusal, suggest
from mptgen.output.result import Result

_MODEL_SUFFIXES = (".yaml", ".yml", ".eqn", ".model")
_DATA_SUFFIXES = (".csv", ".mdt")

Converted = tuple[dict[Path, str], list[str]]
"""Each file's text, and what the user should know."""


def convert(
    source: ModelReference,
    target: str | Path,
    *,
    restrict: Restrict = None,
    patterns: bool = False,
    model: ModelReference | None = None,
    **roles: Any,
) -> Result:
    """Write a model or count data again, in the format of `target`'s suffix.

    A model keeps its predictions. EQN and the easy format get equalities substituted, and orders
    in a .restr file beside them. For data, `model` says which columns or rows are categories.
    """
    target, columns = Path(target), Roles.of(**roles)
    suffix = target.suffix.lower()
    if target.resolve() == Path(source).resolve():
        raise refusal(str(target), "this is the file to be converted.", "Choose another name.")
    if suffix in _MODEL_SUFFIXES:
        if model is not None or columns != Roles():
            raise refusal(str(target), "this is a model.", "Leave out the options for data.")
        texts, notes = _model_files(source, target, restrict, patterns)
    elif suffix in _DATA_SUFFIXES:
        if restrict or Path(source).suffix.lower() in _MODEL_SUFFIXES:
            cause = "this is a data format, which holds no model and no restrictions."
            raise refusal(str(target), cause, "For a model, use .yaml, .eqn or .model.")
        texts, notes = _data_file(source, target, model, patterns, columns)
    else:
        known = [*_MODEL_SUFFIXES, *_DATA_SUFFIXES]
        raise refusal(str(target), "its suffix names no format.", suggest(suffix, known))
    for path in texts:
        files.require_replaceable(path)
    for path, text in reversed(texts.items()):
        files.write_text(path, text)
    written = [str(path) for path in texts]
    summary = "\n".join([f"Wrote {' and '.join(written)}.", *notes])
    return Result({"files": written, "notes": notes}, lambda: [summary])


def _model_files(
    source: ModelReference, target: Path, restrict: Restrict, patterns: bool
) -> Converted:
    # Imported here because converting data needs no sympy.
    from mptgen.api._derived import derived_model
    from mptgen.conversion.peer_formats import Export, as_easy_format, as_eqn
    from mptgen.conversion.yaml_format import as_yaml

    model = derived_model(source, restrict, patterns)
    if writer := {".eqn": as_eqn, ".model": as_easy_format}.get(target.suffix.lower()):
        export = writer(model)
    else:
        both = ("The YAML tree serves ratings and yes/no patterns alike.",)
        export = Export(as_yaml(model.spec), notes=both if patterns else ())
    if len(export.text.encode()) > files.MOST_TEXT_BYTES:
        cause = f"it would pass the limit of {files.MOST_TEXT_BYTES:,} bytes for a model."
        raise refusal(str(target), cause, "Keep the model in its present format.")
    texts, notes = {target: export.text}, list(export.notes)
    if export.restrictions:
        beside = target.with_suffix(".restr")
        texts[beside] = export.restrictions
        notes.insert(0, f"The orders are in {beside}. Fit the model with --restrict {beside}.")
    return texts, notes


def _data_file(
    source: ModelReference, target: Path, model: ModelReference | None, patterns: bool, roles: Roles
) -> Converted:
    counts = _read_counts(source, model, patterns, roles)
    notes = [f"The categories are {', '.join(counts.outputs)}.", *counts.notes]
    if target.suffix.lower() == ".csv":
        return {target: as_csv(counts)}, notes
    if model is None:
        notes.append("If one of them is no count, name the model with --model.")
    if counts.task:
        notes.append(f"Each task is a data set of its own, titled: id {' '.join(counts.task)}.")
    if counts.covariates:
        notes.append(f"MDT has no place for {', '.join(counts.covariates)}.")
    return {target: as_mdt(counts)}, notes


def _read_counts(
    source: ModelReference, model: ModelReference | None, patterns: bool, roles: Roles
) -> Dataset:
    sheet = load_sheet(source, roles)
    if model is None:
        return read_without_model(sheet, roles)
    signature = compiled_model(model, changes_of(patterns=patterns)).signature
    if signature.kind != "counts":
        cause = f"{signature.name} predicts ratings, and only counts can be converted."
        raise refusal("--model", cause, "For yes/no answers to a tree, add --patterns.")
    return read_data(sheet, signature, roles)
