"""The structure of a study file."""

# ruff: noqa: RUF012 (pydantic copies each default)

from typing import Annotated, Literal

from pydantic import Field

from mptgen.yaml_source import Structure

OneOrMore = str | list[str]
Number = Annotated[float, Field(allow_inf_nan=False)]
Size = Annotated[int, Field(ge=1, le=10_000_000)]


class ColumnsEntry(Structure):
    id: str | None = None
    inference: str | None = None
    response: str | None = None
    task: OneOrMore | None = None
    category: str | None = None
    count: str | None = None
    tree: str | None = None
    trial: OneOrMore | None = None


class FactorsEntry(Structure):
    within: dict[str, list[str] | Literal["any"]] = {}
    between: dict[str, list[str] | Literal["any"]] = {}


class OverlayEntry(Structure):
    per: dict[str, OneOrMore] = {}
    derived: dict[str, str] = {}
    restrict: OneOrMore = []


class GroupEntry(Structure):
    participants: Size
    levels: dict[str, str] = {}


class TaskEntry(Structure):
    levels: dict[str, OneOrMore] = {}
    asks: list[str] | None = None


class DesignEntry(Structure):
    participants: Size | None = None
    groups: list[GroupEntry] = []
    asks: list[str] = []
    tasks: list[TaskEntry] = []


class MeasuresEntry(Structure):
    rmse: Number | None = None
    rmse_adj: Number | None = None
    r2: Number | None = None


class PublishedEntry(Structure):
    source: str
    fits: dict[str, MeasuresEntry]


class AnalysisEntry(Structure):
    model: str
    parameters: OneOrMore = []
    compare: str | None = None
    pairs: list[tuple[str, str]] = []
    correlate: str | None = None
    against: str | None = None
    levels: tuple[str, str] | None = None
    by: OneOrMore = []
    where: dict[str, str] = {}
    source: str = ""


class StudyFile(Structure):
    format: Literal["1"] = "1"
    title: str = ""
    source: str = ""
    data: str | None = None
    available: str = ""
    sheet: str | None = None
    columns: ColumnsEntry = ColumnsEntry()
    scale: OneOrMore | None = None
    repeats: bool = False
    unfitted: OneOrMore = []
    factors: FactorsEntry = FactorsEntry()
    exclude: dict[str, str] = {}
    models: OneOrMore = []
    overlays: dict[str, OverlayEntry] = {}
    design: DesignEntry | None = None
    published: PublishedEntry | None = None
    analyses: list[AnalysisEntry] = []
