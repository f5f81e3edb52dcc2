"""The structure of a model's YAML file. It is also the source of the JSON Schema for editors."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema

from mptgen.yaml_source import Structure

# mptgen reads every scalar as text, while an editor sees numbers and booleans too.
_SCALAR = {"type": ["string", "number", "boolean"]}
Scalar = Annotated[str, WithJsonSchema(_SCALAR)]
Tree = Annotated[Any, WithJsonSchema({"type": ["object", "array", "string", "number"]})]
Expressions = dict[str, Scalar]


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) and value else value


class FixedEntry(Structure):
    value: float = Field(allow_inf_nan=False)
    when: dict[str, Scalar] = Field(min_length=1, description="Data columns and their levels.")


class ParameterEntry(Structure):
    doc: Scalar = ""
    latex: str | None = Field(None, description="How to typeset the name, such as D_n.")
    range: tuple[Scalar, Scalar] | None = Field(None, description="The default is [0, 1].")
    per: Annotated[
        list[Scalar] | None, BeforeValidator(_as_list, json_schema_input_type=list[Scalar] | str)
    ] = Field(None, description="Share it among a participant's tasks that agree on these columns.")
    fixed: FixedEntry | None = Field(None, description="A constant value in some tasks.")


def _as_entries(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(name, str) for name in value):
        return {name: {} for name in value}
    if isinstance(value, dict):
        return {name: {"doc": e} if isinstance(e, str) else e for name, e in value.items()}
    return value


class GuessingEntry(Structure):
    rate: Scalar = Field(description="The probability of guessing instead of using the tree.")
    accept: Scalar = Field("0.5", description="The probability that a guess accepts an output.")


class ModelFile(Structure):
    """An mptgen model: category trees, an endorsement tree, a world table or plain equations."""

    format: Annotated[Literal["1"], WithJsonSchema({"enum": [1, "1"]})] = "1"
    title: Scalar = ""
    source: Scalar = Field("", description="Where the model was published.")
    extends: str | None = Field(None, description="A shipped name, or a path from this file.")
    parameters: Annotated[
        dict[str, ParameterEntry],
        BeforeValidator(
            _as_entries, json_schema_input_type=list[str] | dict[str, ParameterEntry | str | None]
        ),
    ] = Field({}, description="A list of names, or a mapping from each name to its details.")
    outputs: list[Scalar] = Field([], description="Fixes the order of outputs and catches typos.")
    subtrees: dict[str, Tree] = Field({}, description="A place for anchors that trees share.")
    tree: Tree = Field(None, description="An endorsement tree; a leaf lists what is accepted.")
    trees: dict[str, Tree] = Field({}, description="Category trees; a leaf is one category.")
    pairing: Literal["name", "position"] = Field(
        "name", description="How the columns of count data meet the categories of `trees`."
    )
    guessing: GuessingEntry | None = Field(None, description="A guessing branch above `tree`.")
    worlds: list[dict[str, Scalar]] = Field([], description="Truth values and `prob` per world.")
    predict: Expressions = Field({}, description="Each output's equation.")
    expect: Expressions = Field({}, description="Equations that every build proves.")
    derived: Expressions = Field({}, description="Quantities reported beside the parameters.")
    restrict: Annotated[
        list[str], BeforeValidator(_as_list, json_schema_input_type=list[str] | str)
    ] = Field([], description="Such as a = b, a = 0.5, a = b*c or a < b < c.")
