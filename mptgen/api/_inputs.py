"""A model and the data for it, from what the user typed."""

from pathlib import Path
from typing import TypeGuard

from mptgen import shipped
from mptgen.api._candidate import Candidate
from mptgen.api._changes import ModelReference
from mptgen.datasets.dataset import Dataset
from mptgen.datasets.reader import Source, load_sheet, read_data
from mptgen.datasets.roles import Roles
from mptgen.runtime.changes import Changes
from mptgen.runtime.model import CompiledModel


def model_and_data(
    reference: ModelReference, source: Source, changes: Changes, roles: Roles
) -> tuple[CompiledModel, Dataset]:
    """An endorsement tree becomes a model of yes/no patterns if that is what the data are."""
    candidate, sheet = Candidate.of(reference, changes), load_sheet(source, roles)
    model = candidate.suited_to(sheet, roles).model
    return model, read_data(sheet, model.signature, roles)


def names_a_study(source: Source) -> TypeGuard[str | Path]:
    """A name with no suffix that is no file is taken for a study, if perhaps a misspelt one."""
    if not isinstance(source, str | Path):
        return False
    path = Path(source)
    named = source in shipped.names_in(shipped.DATA) or not (path.suffix or path.exists())
    return named or path.suffix.lower() in (".yaml", ".yml")


def reading_notes(*read: Dataset) -> list[str]:
    """Each model reads the data in its own way."""
    return list(dict.fromkeys(note for data in read for note in data.notes))


def describe(data: Dataset, *for_other_models: Dataset) -> str:
    """A heading that says what was read, and whether it is simulated. Shipped data go by name."""
    people, tasks = len(data.participant.levels), len(data)
    parts = [f"{people:,} participant{'s' * (people != 1)}"]
    parts += [f"{tasks:,} tasks"] if tasks != people else []
    parts += [f"{data.missing:,} missing"] if data.missing else []
    kind = f"SIMULATED {data.kind}" if data.simulated else data.kind
    path = Path(data.source)
    name = path.name if path.parent == shipped.DATA else data.source
    notes = reading_notes(data, *for_other_models)
    return "\n".join([f"{name}: {kind}; {', '.join(parts)}.", *notes])
