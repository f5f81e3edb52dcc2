"""A picture of a model's trees or world table."""

from collections.abc import Sequence
from pathlib import Path

from mptgen import files
from mptgen.api._changes import ModelReference, Restrict
from mptgen.api._derived import derived_model
from mptgen.arguments import one_or_more
from mptgen.errors import refusal
from mptgen.notation.diagrams import figure, tikz
from mptgen.notation.diagrams.layout import lay_out
from mptgen.notation.diagrams.values import Values, shown_values
from mptgen.output.displayed import Displayed
from mptgen.output.images import FORMATS
from mptgen.output.result import Result

_TIKZ = ("tex", "tikz")


def draw(
    model: ModelReference,
    out: str | Path | None = None,
    *,
    values: Values = None,
    id: str | int | None = None,
    tree: str | Sequence[str] | None = None,
    restrict: Restrict = None,
    standalone: bool = False,
) -> Result:
    """Draw a model to `out`: an .svg, .pdf or .png file, or TikZ as .tex or .tikz.

    `values` go on the edges: a mapping, text like "r=0.8,f=0.5", or a fit's estimates (its result,
    a DataFrame or estimates.csv), which are averaged, over all participants or for one `id`.
    `tree` names the trees to draw. `standalone` makes TikZ a whole document.

    The result has `file` and `values`, and a notebook shows the picture.
    """
    suffix = Path(out or "").suffix.lower().lstrip(".")
    if out is not None and suffix not in (*FORMATS, *_TIKZ):
        remedy = "End it in .svg, .pdf or .png, or for TikZ in .tex or .tikz."
        raise refusal(str(out), "this name does not say what kind of picture to write.", remedy)
    derived = derived_model(model, restrict)
    numbers, note = shown_values(derived, values, None if id is None else str(id))
    scene = lay_out(derived, numbers, note, one_or_more(tree))
    if out is not None and suffix in _TIKZ:
        files.write_text(Path(out), (tikz.as_tikz_document if standalone else tikz.as_tikz)(scene))
    elif out is not None:
        with files.writing(Path(out)) as scratch:
            scratch.write_bytes(figure.as_image(scene, suffix))
    fields = {
        "model": derived.name,
        "file": None if out is None else str(out),
        "values": {symbol.name: value for symbol, value in numbers.items()},
    }
    lead = (
        f"A picture of {derived.name}; give `out` to write it to a file."
        if out is None
        else f"Wrote {out}"
    )
    text = "\n".join(filter(None, [lead, note]))
    return Displayed(fields, text, lambda: figure.as_inline_svg(scene, derived.name))
