"""A report as one HTML page that needs no script, no other file and no network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import jinja2

from mptgen.output import formats
from mptgen.output.table import Table
from mptgen.reporting.figures import Plot


@dataclass(frozen=True)
class Typeset:
    """SVG or MathML that mptgen made, with users' text in it escaped already."""

    markup: str


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence["Part"]


Part = str | Table | Plot | Typeset | Section | Mapping[str, str]
"""A mapping is a list of facts, each under its name."""


def render_page(title: str, sections: Sequence[Section], simulated: bool) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("mptgen.reporting"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"kind": lambda part: type(part).__name__, "grid": _grid}
    template = environment.get_template("report.html.jinja")
    return template.render(title=title, sections=sections, simulated=simulated) + "\n"


def _grid(table: Table) -> str:
    """The title and notes are set apart, so that only the cells scroll on a narrow screen."""
    return formats.as_html(replace(table, title="", notes=()))
