"""A model and the data for it, from what the user typed."""

from dataclasses import replace

from mptgen.api._changes import ModelReference
from mptgen.api._compiled import compiled_model
from mptgen.datasets.dataset import Dataset
from mptgen.datasets.reader import Source, holds_patterns, load_sheet, read_data
from mptgen.datasets.roles import Roles
from mptgen.runtime.changes import Changes
from mptgen.runtime.model import CompiledModel


def model_and_data(
    reference: ModelReference, source: Source, changes: Changes, roles: Roles
) -> tuple[CompiledModel, Dataset]:
    """An endorsement tree becomes a model of yes/no patterns if that is what the data are."""
    model = compiled_model(reference, changes)
    sheet = load_sheet(source, roles)
    endorses = model.signature.kind == "ratings" and model.signature.endorsements
    if endorses and holds_patterns(sheet, model.signature, roles):
        model = compiled_model(reference, replace(changes, patterns=True))
    return model, read_data(sheet, model.signature, roles)


def describe(data: Dataset) -> str:
    """A heading that says what was read, and whether it is simulated."""
    people, tasks = len(data.participant.levels), len(data)
    parts = [f"{people:,} participant{'s' * (people != 1)}"]
    parts += [f"{tasks:,} tasks"] if tasks != people else []
    parts += [f"{data.missing:,} missing"] if data.missing else []
    kind = f"SIMULATED {data.kind}" if data.simulated else data.kind
    return "\n".join([f"{data.source}: {kind}; {', '.join(parts)}.", *data.notes])
