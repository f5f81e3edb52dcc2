"""Trees laid out from left to right.

Each leaf has a row and each level a column as wide as its widest label, so nothing can overlap.
"""

from collections import Counter
from collections.abc import Mapping

from sympy import Expr

from mptgen.notation.diagrams.lettering import Lettering, extent
from mptgen.notation.diagrams.scene import Caption, Ink, Label, Line, Scene, require_drawable
from mptgen.spec.records import Leaf
from mptgen.symbolic.paths import Fork, Tree, path_counter
from mptgen.symbolic.terms import translate

MOST_UNFOLDED = 40
"""Past this many leaves in a tree, a shared subtree is drawn once and referred to by name."""
_PADDING, _CLEARANCE, _CENTRE = 8.0, 2.0, 3.0


def tree_panels(trees: Mapping[str, Tree], lettering: Lettering) -> list[Scene]:
    leaves = path_counter(lambda _: True)
    large = max(map(leaves, trees.values())) > MOST_UNFOLDED
    shared = _shared(list(trees.values())) if large else {}
    titled = [*trees.items(), *((name, fork) for fork, name in shared.items())]

    def rows(tree: Tree, top: bool) -> int:
        if isinstance(tree, Leaf) or (tree in shared and not top):
            return 1
        return sum(rows(child, False) for _, child in tree.edges)

    place = lettering.printer.model.spec.place
    remedy = "Draw a few trees at a time with --tree NAME, or print it with `mptgen latex`."
    require_drawable(sum(rows(tree, True) for _, tree in titled), "leaves", place, remedy)
    panels = [_Panel(title, tree, shared, lettering) for title, tree in titled]
    start = max(panel.title_width for panel in panels)
    return [panel.scene(start) for panel in panels]


def _shared(roots: list[Tree]) -> dict[Fork, str]:
    """The subtrees that several edges lead to, named in reading order."""
    uses: Counter[Fork] = Counter()

    def visit(tree: Tree) -> None:
        for _, child in tree.edges if isinstance(tree, Fork) else ():
            if isinstance(child, Fork):
                uses[child] += 1
                if uses[child] == 1:
                    visit(child)

    for root in roots:
        visit(root)
    return {fork: f"Subtree {n}" for n, fork in enumerate((f for f in uses if uses[f] > 1), 1)}


class _Panel:
    def __init__(
        self, title: str, root: Tree, shared: Mapping[Fork, str], lettering: Lettering
    ) -> None:
        self._title, self._root = Caption(title, bold=True), root
        self._shared, self._lettering = shared, lettering
        self.title_width = extent(self._title).width + _PADDING / 2 if title else 0
        self._columns: list[float] = []
        self._above, self._below = 9.0, 8.0
        self._measure(root, 0)
        self._scene = Scene()

    def scene(self, start: float) -> Scene:
        y = self._draw(self._root, 0, start + _PADDING, "plain")
        self._scene.lines.append(Line(((start, y), (start + _PADDING, y))))
        if self.title_width:
            self._scene.labels.append(Label(self._title, start - self.title_width, y + _CENTRE))
        return self._scene

    def _edges(self, tree: Tree, level: int) -> tuple[tuple[Expr, Tree], ...]:
        return () if isinstance(tree, Leaf) or (level and tree in self._shared) else tree.edges

    def _measure(self, tree: Tree, level: int) -> None:
        for weight, child in self._edges(tree, level):
            if level == len(self._columns):
                self._columns.append(0)
            own = extent(self._lettering.expression(weight))
            self._above = max(self._above, own.above + own.below + _CLEARANCE)
            self._columns[level] = max(self._columns[level], max(own.width, 16) + 2 * _PADDING)
            if self._lettering.value(weight):
                self._below = 14.0
            self._measure(child, level + 1)

    def _draw(self, tree: Tree, level: int, x: float, ink: Ink) -> float:
        """Draw a node that stands at `x`, and return its y."""
        scene, lettering = self._scene, self._lettering
        if not (edges := self._edges(tree, level)):
            return self._draw_end(tree, x, x + sum(self._columns[level:]), ink)
        end, ends = x + self._columns[level], []
        for weight, child in edges:
            own: Ink = "faint" if lettering.is_impossible(weight) else ink
            y = self._draw(child, level + 1, end, own)
            ends.append((y, own))
            caption = lettering.expression(weight)
            baseline = y - _CLEARANCE - extent(caption).below
            scene.labels.append(Label(caption, (x + end) / 2, baseline, "center", own))
            if own == "plain" and (value := lettering.value(weight)):
                scene.labels.append(Label(value, (x + end) / 2, y + 9, "center", "value"))
        middle = (ends[0][0] + ends[-1][0]) / 2
        for y, own in sorted(ends, key=lambda end: end[1]):
            scene.lines.append(Line(((x, middle), (x, y), (end, y)), own))
        return middle

    def _draw_end(self, tree: Tree, x: float, end: float, ink: Ink) -> float:
        scene = self._scene
        y = scene.height + self._above
        scene.height = y + self._below + _CLEARANCE
        if end > x:
            scene.lines.append(Line(((x, y), (end, y)), ink))
        for caption, own in self._end_captions(tree):
            scene.labels.append(Label(caption, end + 4, y + _CENTRE, ink=own or ink))
            end += extent(caption).width + 4
        scene.width = max(scene.width, end)
        return y

    def _end_captions(self, tree: Tree) -> list[tuple[Caption, Ink | None]]:
        if isinstance(tree, Fork):
            return [(Caption(self._shared[tree], bold=True), None)]
        if not tree.guess:
            return [(Caption(", ".join(tree.labels) or "none"), None)]
        accept = translate(tree.guess)
        captions: list[tuple[Caption, Ink | None]] = [
            (Caption("guess: each with probability"), None),
            (self._lettering.expression(accept), None),
        ]
        if value := self._lettering.value(accept):
            captions.append((value, "value"))
        return captions
