"""A model's equations, fit to print."""

from pathlib import Path

from mptgen import files
from mptgen.api._changes import ModelReference, Restrict
from mptgen.api._derived import derived_model
from mptgen.errors import refusal, suggest
from mptgen.notation import writers
from mptgen.notation.document import front_matter, mathematics
from mptgen.notation.equations import equations
from mptgen.notation.printer import Printer
from mptgen.output.displayed import Displayed
from mptgen.output.result import Result

_WRITERS = {
    "latex": writers.as_latex_text,
    "markdown": writers.as_markdown,
    "text": writers.as_plain_text,
}
_SUFFIXES = {"tex": "latex", "md": "markdown", "txt": "text"}


def latex(
    model: ModelReference,
    *,
    derivation: bool = False,
    standalone: bool = False,
    format: str | None = None,
    restrict: Restrict = None,
    patterns: bool = False,
    out: str | Path | None = None,
) -> Result:
    """Print a model's equations as `latex`, `markdown` or `text`.

    `derivation` shows each step from the paths or worlds. `standalone` makes a whole document,
    with the title and the parameters' meanings. With `out`, the text is also written to that
    file, whose ending (.tex, .md, .txt) sets the default format.

    The result has `text`, `format` and `equations`, and a notebook shows it typeset.
    """
    chosen = _format(format, out)
    printer = Printer(derived_model(model, restrict, patterns))
    blocks = [*(front_matter(printer) if standalone else ()), *mathematics(printer, derivation)]
    text = _WRITERS[chosen](blocks, printer.names)
    if standalone and chosen == "latex":
        text = writers.as_latex_document(text)
    if out is not None:
        files.write_text(Path(out), text)
    fields = {
        "model": printer.model.name,
        "format": chosen,
        "equations": lambda: equations(printer.model, "text" if chosen == "text" else "latex"),
        "text": text,
    }
    return Displayed(fields, text.rstrip(), lambda: writers.as_html(blocks, printer.names))


def _format(asked: str | None, out: str | Path | None) -> str:
    suffix = Path(out or "").suffix.lower().lstrip(".")
    if suffix in ("pdf", "html", "docx", "png", "svg"):
        remedy = "Write a .tex, .md or .txt file. For a PDF, add --standalone and run pdflatex."
        raise refusal(str(out), f"equations cannot be written as .{suffix}.", remedy)
    chosen = (
        _SUFFIXES.get(asked.lower(), asked.lower()) if asked else _SUFFIXES.get(suffix, "latex")
    )
    if chosen not in _WRITERS:
        raise refusal("--format", f"{asked!r} is not a format.", suggest(chosen, _WRITERS))
    return chosen
