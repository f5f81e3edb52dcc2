"""YAML as text, lists and mappings that remember their lines.

Every scalar stays text, so `yes`, `007` and `1e3` are what the user typed. An alias is the same
object as its anchor, so shared subtrees cost nothing.
"""

import warnings
from pathlib import Path
from typing import Any, TypeVar

import pydantic
from ruamel.yaml import YAML, MappingNode, ScalarNode
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import YAMLError

from mptgen.errors import Place, Problems, refusal, suggest
from mptgen.files import read_text

MOST_DEPTH = 150
MOST_ENTRIES = 50_000
MOST_VALUES = 200_000
MOST_REPORTED = 100
_VALIDATED_DEPTH = 5


class Text(str):
    place: Place


class Cycle(Text):
    """Stands where an alias led back into its own anchor."""


class Items(list[Any]):
    place: Place


class Fields(dict[str, Any]):
    place: Place
    duplicates: tuple[Any, ...] = ()
    """The values of keys that were given again."""


class Structure(pydantic.BaseModel):
    """Base of the classes that describe a file's structure."""

    model_config = pydantic.ConfigDict(extra="forbid")


S = TypeVar("S", bound=Structure)


def read_yaml(path: Path, problems: Problems) -> Fields:
    """The mapping that a file holds. Duplicate keys and cycles are added to `problems`."""
    text = read_text(path)
    if text.count(",") + text.count("\n") > MOST_ENTRIES:
        cause = f"the file has more than the limit of {MOST_ENTRIES:,} lines and commas."
        raise refusal(str(path), cause, "Share repeated parts with &anchors.")
    reader = YAML(typ="base", pure=True)
    reader.max_depth = MOST_DEPTH
    try:
        with warnings.catch_warnings(action="ignore"):  # YAML lets a later anchor reuse a name.
            root = reader.compose(text)
    except YAMLError as error:
        raise _syntax_error(path, error) from None
    if not isinstance(root, MappingNode):
        raise refusal(Place(str(path), 1), "the file holds no `key: value` lines.", _SEE_DOCS)
    return _Converter(str(path), problems).convert(root)


def validate(document: Fields, structure: type[S], problems: Problems) -> S:
    """Check a document's structure. Meaning cannot be checked without it, so this may raise."""
    if _size(document, _VALIDATED_DEPTH, {}) > MOST_VALUES:
        raise refusal(
            document.place,
            f"its aliases unfold to more than the limit of {MOST_VALUES:,} values.",
            "Use aliases only to share subtrees.",
        )
    try:
        return structure.model_validate(document)
    except pydantic.ValidationError as error:
        found = error.errors(include_input=False)
    keys = _keys(structure)
    strays = []
    for entry in found[:MOST_REPORTED]:
        holder, place, trail = _follow(document, entry["loc"])
        key = str(entry["loc"][-1]) if entry["loc"] else ""
        if entry["type"] == "extra_forbidden":
            remedy = suggest(key, [other for other in keys if other != key])
            problems.add(place, f"{key!r} is not a known key here.", remedy)
            strays.append((holder, key))
        elif entry["type"] == "missing" and isinstance(entry["loc"][-1], int):
            problems.add(place, f"{' > '.join(trail)} has too few items.", _SEE_DOCS)
        elif entry["type"] == "missing":
            problems.add(place, f"the key {key!r} is missing.", "Add it.")
        else:
            message = entry["msg"].removeprefix("Value error, ").partition(" or instance of")[0]
            message = message.replace("dictionary", "mapping").replace("tuple", "list")
            problems.add(place, f"{' > '.join(trail)} has the wrong form: {message}.", _SEE_DOCS)
    if len(strays) < len(found):
        problems.raise_if_any()
    for holder, key in strays:
        holder.pop(key, None)
    return structure.model_validate(document)


_SEE_DOCS = "Compare it with a shipped file or the examples in the manual."


class _Converter:
    def __init__(self, file: str, problems: Problems) -> None:
        self.file, self.problems = file, problems
        self.done: dict[int, Any] = {}
        self.open: set[int] = set()

    def convert(self, node: Any) -> Any:
        place = Place(self.file, node.start_mark.line + 1)
        if id(node) in self.open:
            self.problems.add(
                place,
                f"&{node.anchor} contains itself, which makes a cycle.",
                f"Remove the *{node.anchor} inside it: every path must end in a leaf.",
            )
            cycle = Cycle()
            cycle.place = place
            return cycle
        if id(node) not in self.done:
            self.open.add(id(node))
            value: Text | Items | Fields
            if isinstance(node, ScalarNode):
                value = Text(node.value.strip())
            elif isinstance(node, MappingNode):
                value = self._mapping(node, place)
            else:
                value = Items(self.convert(item) for item in node.value)
            value.place = place
            self.open.remove(id(node))
            self.done[id(node)] = value
        return self.done[id(node)]

    def _mapping(self, node: Any, place: Place) -> Fields:
        fields = Fields()
        lines: dict[str, int | None] = {}
        for key_node, value_node in node.value:
            key = self.convert(key_node)
            if not isinstance(key, Text):
                self.problems.add(place, "a key is a list or a mapping.", "Put the key in quotes.")
            elif key in fields:
                self.problems.add(
                    key.place,
                    f"the key {key!r} is a duplicate of the one in line {lines[key]}.",
                    "Remove or rename one. For a second edge of the same probability, "
                    "write `else` or put the key in parentheses.",
                )
                fields.duplicates += (self.convert(value_node),)
            else:
                fields[key], lines[key] = self.convert(value_node), key.place.line
        return fields


def _syntax_error(path: Path, error: YAMLError) -> Exception:
    mark = getattr(error, "problem_mark", None)
    place = Place(str(path), mark.line + 1 if mark else None)
    if isinstance(error, MaxDepthExceededError):
        return refusal(place, f"it nests deeper than the limit of {MOST_DEPTH}.", "Flatten it.")
    problem = getattr(error, "problem", None) or str(error).splitlines()[0]
    return refusal(
        place,
        f"this is not valid YAML: {problem}.",
        "Use plain spaces, not tabs or non-breaking ones; close every bracket; "
        "quote text that holds ': ' or ' #'.",
    )


def _size(value: Any, depth: int, known: dict[tuple[int, int], int]) -> int:
    if depth == 0 or isinstance(value, str):
        return 1
    if (id(value), depth) not in known:
        children = value.values() if isinstance(value, dict) else value
        known[id(value), depth] = 1 + sum(_size(child, depth - 1, known) for child in children)
    return known[id(value), depth]


def _follow(document: Fields, steps: tuple[int | str, ...]) -> tuple[Any, Place, list[str]]:
    """The container, place and readable path of the value that pydantic complains about."""
    holder: Any = document
    value: Any = document
    place, trail = document.place, []
    for step in steps:
        if isinstance(value, dict) and step in value:
            place = next(getattr(key, "place", place) for key in value if key == step)
            holder, value = value, value[step]
            trail.append(str(step))
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            holder, value = value, value[step]
            place = value.place
            trail.append(f"item {step + 1}")
    return holder, place, trail or ["the file"]


def _keys(structure: type[Structure]) -> list[str]:
    schema = structure.model_json_schema()
    parts = [schema, *schema.get("$defs", {}).values()]
    return list(dict.fromkeys(key for part in parts for key in part.get("properties", {})))
