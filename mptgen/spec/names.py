"""Checks that every name is declared, and that every declared name is used."""

from collections.abc import Iterable

from mptgen.errors import Problems, suggest
from mptgen.spec.expressions import NAME, Formula
from mptgen.spec.records import Leaf, Spec, nodes
from mptgen.spec.trees import UNREADABLE

MOST_PARAMETERS = 2_000
MOST_OUTPUTS = 5_000
MOST_PATTERN_OUTPUTS = 8


def check_names(spec: Spec, problems: Problems) -> None:
    _check_sizes(spec, problems)
    _check_parameters(spec, problems)
    _check_outputs(spec, problems)


def _check_sizes(spec: Spec, problems: Problems) -> None:
    outputs = len(spec.predict) + len(spec.outputs if spec.tree else ())
    outputs += sum(map(len, spec.categories().values()))
    for count, most, what in [
        (len(spec.parameters), MOST_PARAMETERS, "parameters"),
        (outputs, MOST_OUTPUTS, "outputs"),
        (outputs if spec.patterns else 0, MOST_PATTERN_OUTPUTS, "outputs for yes/no patterns"),
    ]:
        if count > most:
            cause = f"the model has {count:,} {what}; the limit is {most:,}."
            problems.add(spec.place, cause, "Make it smaller; `per:` saves copying trees.")
            problems.raise_if_any()


def _check_parameters(spec: Spec, problems: Problems) -> None:
    declared = [parameter.name for parameter in spec.parameters]
    propositions = list(spec.worlds[0].truth) if spec.worlds else []

    def check(formulas: Iterable[Formula], known: list[str], worlds: bool) -> set[str]:
        used, lookup = set(), set(known)
        for formula in formulas:
            used.update(formula.names())
            for name in [name for name in formula.names() if name not in lookup]:
                remedy = suggest(name, known, "Parameters are declared under `parameters:`.")
                problems.add(formula.place, f"{name!r} is an unknown parameter.", remedy)
            for name in formula.propositions():
                if not (worlds and propositions):
                    remedy = "Use it under `predict:`, `expect:` or `derived:`, with `worlds:`."
                    problems.add(formula.place, "P(...) has no meaning here.", remedy)
                elif name not in propositions:
                    cause = f"{name!r} is an unknown proposition."
                    problems.add(formula.place, cause, suggest(name, propositions))
        return used

    predicting = list(spec.formulas())
    used = check(predicting[: len(predicting) - len(spec.predict)], declared, False)
    used |= check(spec.predict.values(), declared, True)
    used |= check([side for r in spec.restrictions for side in r.sides], declared, False)
    ends = [end for parameter in spec.parameters for end in parameter.range or () if end]
    used |= check(ends, declared, False)
    check(spec.expect.values(), declared, True)
    for index, (name, formula) in enumerate(spec.derived.items()):
        check([formula], [*declared, *list(spec.derived)[:index]], True)
        if name in declared:
            problems.add(formula.place, f"{name!r} is a parameter already.", "Rename one.")

    for parameter in spec.parameters:
        if not NAME.fullmatch(parameter.name):
            remedy = "Use a letter, then letters, digits, _ or dots; `latex:` sets how it prints."
            problems.add(parameter.place, f"{parameter.name!r} cannot name a parameter.", remedy)
        elif parameter.name not in used and UNREADABLE not in predicting:
            strays = used.difference(declared)
            remedy = suggest(parameter.name, sorted(strays)) if strays else "Use or remove it."
            cause = f"the parameter {parameter.name!r} is declared but unused."
            problems.add(parameter.place, cause, remedy)


def _check_outputs(spec: Spec, problems: Problems) -> None:
    leaves = [node for node in nodes(*spec.roots) if isinstance(node, Leaf)]
    found = {label: leaf.place for leaf in reversed(leaves) for label in leaf.labels}
    found |= {name: formula.place for name, formula in spec.predict.items()}
    if len(set(spec.outputs)) < len(spec.outputs):
        problems.add(spec.place, "`outputs` lists a name twice.", "Remove the duplicate.")
    if spec.tree and not spec.outputs:
        problems.add(spec.place, "the tree accepts nothing.", "List outputs in its leaves.")
    for label in [label for label in found if spec.outputs and label not in spec.outputs]:
        remedy = suggest(label, spec.outputs, "Or add it to `outputs:`.")
        problems.add(found[label], f"{label!r} is an unknown output.", remedy)
    if not any(leaf.guess for leaf in leaves):
        for label in [label for label in spec.outputs if label not in found]:
            cause = f"the output {label!r} is declared but unused."
            problems.add(spec.place, cause, "Use it, or remove it from `outputs:`.")
    names = [name for own in spec.categories().values() for name in own.values()]
    if len(set(names)) < len(names):
        cause = "two categories come to the same name, tree:label."
        problems.add(spec.place, cause, "Rename the category that has a colon.")
    known = names or list(spec.outputs or found)
    for name, formula in spec.expect.items():
        if name not in known:
            problems.add(formula.place, f"{name!r} is an unknown output.", suggest(name, known))
