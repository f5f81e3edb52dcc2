"""The steps from a tree's paths, or a table's worlds, to each output's equation."""

from collections.abc import Callable, Mapping
from functools import cache

import sympy
from sympy import Expr, Symbol

from mptgen.errors import refusal
from mptgen.notation.forms import Form, Product, Quotient, Sum, product, replaced, total, unordered
from mptgen.notation.names import default_name
from mptgen.notation.printer import Printer, Statement, queries
from mptgen.spec.expressions import Operation, Term
from mptgen.spec.records import Leaf, World
from mptgen.symbolic.paths import Fork, Tree, list_paths, path_counter, worked_trees
from mptgen.symbolic.simplify import effort_for, simplify
from mptgen.symbolic.sums import PathSums, Shares
from mptgen.symbolic.terms import select_worlds, size, translate

MOST_PER_OUTPUT = 1_000
MOST_IN_ALL = 10_000
"""Limits on the paths that a derivation lists; the second holds for worlds too."""
_MOST_STEPS = 4
_LONGEST_SIMPLIFIED = 100
_MOST_SPELLED_OUT = 3


class TreeDerivations:
    """The paths, their sum with shared edges taken out, and that sum collapsing from the leaves."""

    def __init__(self, printer: Printer) -> None:
        self._printer, spec = printer, printer.model.spec
        sums = PathSums(spec, printer.model.substitutions)
        self._at_leaf: Callable[[Leaf], Shares] = cache(
            sums.leaf_patterns if spec.patterns else sums.leaf_shares
        )
        self._restricted = cache(self._restrict)
        trees = {n: self._restricted(tree) for n, tree in worked_trees(spec, printer.order).items()}
        owners = {
            o: (trees[t], label) for t, own in spec.categories().items() for label, o in own.items()
        }
        self._sources = owners or {name: (trees[""], name) for name in printer.model.outputs}
        self._counter, self._share = cache(self._new_counter), cache(self._sum_below)
        self._effort = effort_for(4 * self._checked_size())

    def __call__(self, output: str) -> tuple[str, Statement]:
        """A sentence on what is summed, and the chain of equal forms."""
        tree, label = self._sources[output]
        paths = list(list_paths(tree, self._counter(label)))
        result = self._printer.arrange(self._printer.model.outputs[output])
        factors = [(*weights, self._at_leaf(leaf)[label]) for weights, leaf in paths]
        lines = [_kept_apart([product([*map(self._printer.arrange, own)]) for own in factors])]
        if len(paths) > 1:
            depth = max(len(weights) for weights, _ in paths)
            levels = range(depth, 0, -(1 + (depth - 1) // _MOST_STEPS))
            lines += [self._nested(tree, label, level) for level in levels]
        count = {0: "No path leads", 1: "One path leads"}.get(
            len(paths), f"{len(paths)} paths lead"
        )
        return f"{count} to {output}.", _chain(self._printer.output(output), lines, result)

    def _checked_size(self) -> int:
        spec, so_far = self._printer.model.spec, 0
        for output, (tree, label) in self._sources.items():
            so_far += (count := self._counter(label)(tree))
            if count > MOST_PER_OUTPUT or so_far > MOST_IN_ALL:
                cause = (
                    f"{count:,} paths lead to {output}; a derivation lists up to the limit of "
                    f"{MOST_PER_OUTPUT:,} for one output and {MOST_IN_ALL:,} in all."
                )
                raise refusal(spec.place, cause, "Leave out --derivation to print the equations.")
        return so_far

    def _restrict(self, tree: Tree) -> Tree:
        if isinstance(tree, Leaf):
            return tree
        edges = [(w.xreplace(self._printer.model.substitutions), child) for w, child in tree.edges]
        return Fork(tuple((w, self._restricted(child)) for w, child in edges if w != 0))

    def _new_counter(self, label: str) -> Callable[[Tree], int]:
        return path_counter(lambda leaf: self._at_leaf(leaf).get(label, 0) != 0)

    def _sum_below(self, tree: Tree, label: str) -> Expr:
        if isinstance(tree, Leaf):
            return self._at_leaf(tree)[label]
        terms = [
            w * self._share(child, label) for w, child in tree.edges if self._counter(label)(child)
        ]
        below = sympy.Add(*terms)
        if size(below) > _LONGEST_SIMPLIFIED:
            return below
        return simplify(below, self._printer.order, self._effort)

    def _nested(self, tree: Tree, label: str, levels: int) -> Form:
        """The tree's first `levels` as they stand, and all that is below them simplified."""
        if isinstance(tree, Leaf) or not levels:
            return self._printer.arrange(self._share(tree, label))
        terms = [
            product([self._printer.arrange(weight), self._nested(child, label, levels - 1)])
            for weight, child in tree.edges
            if self._counter(label)(child)
        ]
        return _kept_apart(terms)


class WorldDerivations:
    """The formula, the worlds that each P(...) selects, their probabilities and the result."""

    def __init__(self, printer: Printer) -> None:
        self._printer, self._spec = printer, printer.model.spec
        worlds = self._spec.worlds
        listed = len(worlds) * sum(len(queries(f)) for f in self._spec.predict.values())
        if listed > MOST_IN_ALL:
            cause = f"a derivation would weigh {listed:,} worlds; the limit is {MOST_IN_ALL:,}."
            raise refusal(self._spec.place, cause, "Leave out --derivation to print the equations.")
        self._symbols = {id(world): self._symbol(world, n) for n, world in enumerate(worlds, 1)}
        self._cells = {
            self._symbols[id(world)]: printer.arrange(
                translate(world.probability, printer.model.substitutions)
            )
            for world in worlds
        }

    def table(self) -> list[Statement]:
        return [
            _chain(symbol, [self._printer.world(world.truth)], cell)
            for world, (symbol, cell) in zip(self._spec.worlds, self._cells.items(), strict=True)
        ]

    def __call__(self, output: str) -> Statement:
        printer, formula = self._printer, self._spec.predict[output]
        labels = {query: printer.probability(*query.arguments) for query in queries(formula)}

        asked = printer.formula(formula)
        selected = replaced(
            asked, {label: self._ratio(query, {}) for query, label in labels.items()}
        )
        filled = replaced(
            asked, {label: self._ratio(q, self._cells) for q, label in labels.items()}
        )
        lines = [asked, selected, filled]
        result = printer.arrange(printer.model.outputs[output])
        return _chain(printer.output(output), lines, result)

    def _symbol(self, world: World, number: int) -> Symbol:
        if len(world.truth) <= _MOST_SPELLED_OUT:
            return self._printer.world(world.truth)
        return self._printer.label(f"world_{number}", default_name(f"world_{number}"))

    def _ratio(self, query: Operation, cells: Mapping[Symbol, Form]) -> Form:
        def mass(*events: Term) -> Form:
            symbols = [self._symbols[id(w)] for w in select_worlds(self._spec.worlds, *events)]
            return _kept_apart([cells.get(symbol, symbol) for symbol in symbols])

        both, given = mass(*query.arguments), query.arguments[1:]
        return Quotient(both, mass(*given)) if given else both


def _kept_apart(terms: list[Form]) -> Form:
    """A sum in which a term that is itself a sum keeps its brackets: e + (1 - e)."""
    return total([Product((t,)) if isinstance(t, Sum) and terms[1:] else t for t in terms])


def _chain(left: Form, steps: list[Form], result: Form) -> Statement:
    """The steps in turn, without any that only repeats another or changes its order."""
    seen, kept = {unordered(left), unordered(result)}, []
    for step in steps:
        if (key := unordered(step)) not in seen:
            seen.add(key)
            kept.append(step)
    return Statement(left, (*kept, result))
