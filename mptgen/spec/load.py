"""From a model file of any format, and a command's changes, to a checked `Spec`."""

from dataclasses import replace
from pathlib import Path

from mptgen.errors import Place, Problems, suggest
from mptgen.runtime.changes import Changes
from mptgen.spec.expressions import collect_formula
from mptgen.spec.names import check_names
from mptgen.spec.records import Spec
from mptgen.spec.restrictions import collect_restrictions
from mptgen.spec.yaml_model import read_model


def load_spec(path: Path, changes: Changes, problems: Problems) -> Spec:
    """Faults that leave the rest readable go to `problems`; the caller must raise them."""
    spec = _changed(read_model(path, problems), changes, problems)
    check_names(spec, problems)
    return spec


def _changed(spec: Spec, changes: Changes, problems: Problems) -> Spec:
    parameters = {parameter.name: parameter for parameter in spec.parameters}
    for name, columns in changes.per:
        if name in parameters:
            parameters[name] = replace(parameters[name], per=columns)
        else:
            cause = f"{name!r} is not a parameter of {spec.name}."
            problems.add(Place("--per"), cause, suggest(name, parameters))
    if changes.patterns and spec.tree is None:
        cause = f"{spec.name} is not an endorsement tree, so it predicts no yes/no patterns."
        problems.add(spec.place, cause, "Use a model with `tree:`.")
    derived = {
        name: collect_formula(text, Place(f"derived: {name}"), problems)
        for name, text in changes.derived
    }
    return replace(
        spec,
        parameters=tuple(parameters.values()),
        derived={**spec.derived, **derived},
        restrictions=spec.restrictions + collect_restrictions(changes.restrict, problems),
        patterns=changes.patterns and spec.tree is not None,
    )
