"""A scene as a TikZ picture, which takes on the fonts of the document that it stands in."""

from mptgen.notation.diagrams.lettering import extent
from mptgen.notation.diagrams.scene import COLOURS, Label, Scene
from mptgen.output.escaping import escape_latex

_ANCHORS = {"left": "base west", "center": "base"}
# The layout was measured in another font, so a label that comes out wider is scaled to its room.
_FIT = r"\def\fit#1#2{\sbox0{#2}\ifdim\wd0>#1pt\resizebox{#1pt}{\height}{\usebox0}\else\usebox0\fi}"


def as_tikz(scene: Scene) -> str:
    lines = [
        r"% Needs \usepackage{amsmath,tikz}.",
        r"\begin{tikzpicture}[x=1pt, y=-1pt, inner sep=0pt, line cap=rect]",
        *(rf"  \definecolor{{mpt{ink}}}{{HTML}}{{{code}}}" for ink, code in COLOURS.items()),
        f"  {_FIT}",
        rf"  \useasboundingbox (0,0) rectangle ({scene.width:.1f},{scene.height:.1f});",
    ]
    for line in scene.lines:
        path = " -- ".join(f"({x:.1f},{y:.1f})" for x, y in line.points)
        dashed = ", dashed" * (line.ink == "faint")
        lines.append(rf"  \draw[mpt{line.ink}, line width={line.width}pt{dashed}] {path};")
    return "\n".join([*lines, *map(_node, scene.labels), r"\end{tikzpicture}"]) + "\n"


def as_tikz_document(scene: Scene) -> str:
    """A page that is as large as the picture."""
    paper = f"paperwidth={scene.width + 2:.0f}pt, paperheight={scene.height + 2:.0f}pt, margin=0pt"
    lines = [
        r"\documentclass{article}",
        r"\usepackage[T1]{fontenc}",
        r"\usepackage{amsmath,tikz}",
        r"\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}",
        rf"\usepackage[{paper}]{{geometry}}",
        r"\pagestyle{empty}",
        r"\begin{document}",
        r"\noindent",
        as_tikz(scene) + r"\end{document}",
    ]
    return "\n".join(lines) + "\n"


def _node(label: Label) -> str:
    caption = label.caption
    text = f"${caption.text}$" if caption.math else escape_latex(caption.text)
    font = rf"\fontsize{{{caption.size - 1:g}}}{{12}}\selectfont" + r"\bfseries" * caption.bold
    return (
        rf"  \node[anchor={_ANCHORS[label.align]}, text=mpt{label.ink}, font={font}]"
        rf" at ({label.x:.1f},{label.y:.1f}) {{\fit{{{extent(caption).width + 1:.1f}}}{{{text}}}}};"
    )
