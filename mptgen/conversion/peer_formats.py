"""A model as an EQN or easy-format file, with a restriction file for what those cannot hold."""

import itertools
from dataclasses import dataclass

import sympy
from sympy import Expr, Symbol

from mptgen.conversion.branches import Product, list_branches
from mptgen.conversion.safe_names import safe_names
from mptgen.errors import refusal
from mptgen.notation.forms import Arranger, is_decimal
from mptgen.notation.styles import Text
from mptgen.spec.records import label_numbers
from mptgen.symbolic.confinement.extremes import Extremes
from mptgen.symbolic.model import Model
from mptgen.symbolic.sums import tree_order
from mptgen.symbolic.terms import size, translate

MOST_OPERATIONS = 10_000


@dataclass(frozen=True)
class Export:
    text: str
    restrictions: str = ""
    notes: tuple[str, ...] = ()


def as_eqn(model: Model) -> Export:
    """With a count line, no blanks or powers, and unique labels that start with a letter."""
    writer = _Writer(model)
    branches = list_branches(model)
    trees, labels = safe_names(model.trees), safe_names(model.outputs)
    if not model.spec.named:
        trees, labels = _numbered("tree", list(trees)), _numbered("category", list(labels))
    lines = [
        f"{trees[tree]} {labels[name]} {writer.product(product)}"
        for tree, names in model.trees.items()
        for name in names
        for product in branches[name]
    ]
    notes = _renamed("Trees", trees) + _renamed("Categories", labels) if model.spec.named else []
    if notes or not model.spec.named:
        notes.append("EQN names its categories: the data's headings must match the names in it.")
    if any(list(own.values()) != sorted(own.values()) for own in (trees, labels)):
        notes.append("MPTinR ignores headings, and takes columns sorted by tree, then category.")
    if any("/" in line for line in lines):
        notes.append("A constant has no exact decimal form and stands as a fraction, like (1/3).")
    used = {factor for products in branches.values() for p in products for factor in p.factors}
    return writer.export([str(len(lines)), *lines], used, notes)


def as_easy_format(model: Model) -> Export:
    writer = _Writer(model)
    numbers = label_numbers(list(model.outputs))
    if numbers != sorted(numbers) and not model.spec.outputs:
        cause = "the categories' numbers run across trees, and this format pairs data by position."
        raise refusal(model.spec.place, cause, "Number them tree by tree, or use EQN or YAML.")
    whole: dict[Symbol, Expr] = {}
    for symbol, expression in (*model.steps, *model.outputs.items()):
        whole[symbol] = expression.xreplace(whole)
        if size(whole[symbol]) > MOST_OPERATIONS:
            cause = f"an equation would pass the limit of {MOST_OPERATIONS:,} operations."
            raise refusal(model.spec.place, cause, "Keep it as YAML, where subtrees are shared.")
    lines = []
    for names in model.trees.values():
        lines += ["", " ".join(f"# {', '.join(names)}".split())]
        lines += [writer.expression(whole[name]) for name in names]
    order = f"This format has no category names. Data pair by position: {', '.join(model.outputs)}."
    return writer.export(lines[1:], {whole[name] for name in model.outputs}, [order])


class _Writer(Text):
    def __init__(self, model: Model) -> None:
        _require_expressible(model)
        self._model, self._arrange = model, Arranger(tree_order(model.spec))
        self._names = safe_names(symbol.name for symbol in model.parameters)

    def name(self, symbol: Symbol) -> str:
        return self._names[symbol.name]

    def expression(self, expression: Expr) -> str:
        return self(self._arrange(expression))

    def product(self, product: Product) -> str:
        constant = product.constant
        parts = [self(f) if f.is_Symbol else f"(1-{self(1 - f)})" for f in product.factors]
        if constant != 1 or not parts:
            parts.insert(0, self.number(constant) if is_decimal(constant) else f"({constant})")
        return "*".join(parts)

    def export(self, lines: list[str], written: set[Expr], notes: list[str]) -> Export:
        model, chains = self._model, _chains(self._model)
        sides = [side for chain in chains for side in chain]
        present = set().union(*(expression.free_symbols for expression in written))
        if lost := sorted({s.name for side in sides for s in side.free_symbols - present}):
            cause = f"{', '.join(lost)} confines other parameters but stands in no equation."
            raise refusal(model.spec.place, cause, "Keep the model as YAML.")
        notes = [*notes, *_renamed("Parameters", self._names)]
        if model.substitutions:
            values = (f"{s} = {self.expression(v)}" for s, v in model.substitutions.items())
            notes.append(f"These equalities are substituted in the equations: {', '.join(values)}.")
        if model.derived:
            notes.append(f"Derived quantities are left out: {', '.join(model.derived)}.")
        if not all(side.is_Symbol for side in sides):
            notes.append("Other programs may read only orders between parameters, like a < b.")
        orders = "".join(" < ".join(map(self.expression, chain)) + "\n" for chain in chains)
        return Export("\n".join(lines) + "\n", orders, tuple(notes))


def _require_expressible(model: Model) -> None:
    if model.kind == "ratings":
        cause = f"{model.name} predicts ratings, but this format holds only trees of categories."
        remedy = (
            "Add --patterns for the tree's yes/no patterns." if model.spec.tree else "Use YAML."
        )
        raise refusal(model.spec.place, cause, remedy)
    inside = Extremes.within(model.chart)
    for symbol, parameter in model.parameters.items():
        if parameter.per is not None or parameter.fixed:
            cause = f"this format cannot hold the `per:` or `fixed:` of {symbol}."
            raise refusal(parameter.place, cause, "Remove it, or keep the model as YAML.")
        if inside.can_be_negative(symbol) or inside.can_be_negative(1 - symbol):
            cause = f"this format holds only parameters in [0, 1], and {symbol} can leave that."
            raise refusal(parameter.place, cause, "Keep the model as YAML.")


def _chains(model: Model) -> list[tuple[Expr, ...]]:
    """Rising chains that mark out the allowed region. The user's own stay whole for MPTinR."""
    chains = []
    for restriction in model.spec.restrictions:
        sides = [translate(side, model.substitutions) for side in restriction.sides]
        sides = [side for side, _ in itertools.groupby(sides)]
        signs = {relation[0] for relation in restriction.relations} - {"="}
        if len(signs) == 1 and sides[1:] and any(side.free_symbols for side in sides):
            chains.append(tuple(sides if "<" in signs else sides[::-1]))
    covered = {high - low for chain in chains for low, high in itertools.pairwise(chain)}
    for slack in [slack for slack in model.constraints if slack not in covered]:
        terms = sympy.Add.make_args(slack)
        low = -sympy.Add(*(term for term in terms if term.as_coeff_Mul()[0] < 0))
        chains.append((low, slack + low))
    for symbol, (low, high) in model.ranges.items():
        chains.append((*[low] * bool(low > 0), symbol, *[high] * bool(high < 1)))
    return [chain for chain in dict.fromkeys(chains) if chain[1:]]


def _numbered(stem: str, names: list[str]) -> dict[str, str]:
    """Padded, because MPTinR pairs data with the labels in sorted order."""
    return {name: f"{stem}{n:0{len(str(len(names)))}}" for n, name in enumerate(names, 1)}


def _renamed(what: str, names: dict[str, str]) -> list[str]:
    changes = [f"{old} as {new}" for old, new in names.items() if old != new]
    return [f"{what} are written {', '.join(changes)}."] if changes else []
