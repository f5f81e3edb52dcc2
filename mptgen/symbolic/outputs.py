"""Which of a model's outputs an analysis is about."""

from collections.abc import Sequence

from mptgen.arguments import name_list
from mptgen.errors import refusal, suggest
from mptgen.symbolic.model import Model

Outputs = str | Sequence[str] | None


def chosen_outputs(wanted: Outputs, *models: Model) -> tuple[str, ...]:
    """Those named, as a list or with commas; by default all that the models have in common."""
    common = [name for name in models[0].outputs if all(name in m.outputs for m in models)]
    if not common:
        first, second = (f"{m.name} has {', '.join(list(m.outputs)[:8])}" for m in models)
        remedy = f"Give the same name to the same output: {first}; {second}."
        raise refusal(models[1].spec.place, "the two models have no output in common.", remedy)
    if wanted is None:
        return tuple(common)
    names = name_list(wanted)
    for name in names or ("",):
        if name not in common:
            owners = " and ".join(dict.fromkeys(model.name for model in models))
            cause = f"{name!r} is not an output of {'both ' * (' and ' in owners)}{owners}."
            raise refusal("--outputs", cause, suggest(name, common))
    return names
