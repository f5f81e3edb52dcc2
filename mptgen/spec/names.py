"""Checks that every name is declared, and that every declared name is used."""

import difflib
import itertools
import re
from collections.abc import Iterable

from mptgen.errors import Problems, refusal, suggest
from mptgen.spec.expressions import NAME, UNREADABLE, Formula
from mptgen.spec.records import Leaf, Spec, nodes
from mptgen.yaml_source import MOST_REPORTED

MOST_PARAMETERS = 2_000
MOST_OUTPUTS = 5_000
MOST_PATTERN_OUTPUTS = 8
MOST_NODES_SUMMED = 50_000
MOST_WORLDS_SUMMED = 200_000
_PROBABILITY = re.compile(r"\bP\s*\(")


def check_names(spec: Spec, problems: Problems) -> None:
    _check_sizes(spec, problems)
    _check_parameters(spec, problems)
    _check_outputs(spec, problems)


def used_names(spec: Spec) -> set[str]:
    """The names that take part in a prediction, a restriction or a range."""
    return {
        name
        for formula in [*spec.formulas(), *_confining(spec)]
        for name in (NAME.findall(formula.text) if formula.term == UNREADABLE else formula.names())
    }


def _confining(spec: Spec) -> list[Formula]:
    ends = [end for parameter in spec.parameters for end in parameter.range or () if end]
    return [*(side for restriction in spec.restrictions for side in restriction.sides), *ends]


def _stop_if_many(problems: Problems) -> None:
    """Each nearest match takes a search, and nobody reads hundreds of them."""
    if len(problems) > MOST_REPORTED:
        problems.raise_if_any()


def _check_sizes(spec: Spec, problems: Problems) -> None:
    totals = itertools.accumulate(len(nodes(root)) for root in spec.roots)
    if any(total > MOST_NODES_SUMMED for total in totals):
        cause = f"tree by tree, the model has more than the limit of {MOST_NODES_SUMMED:,} nodes."
        raise refusal(spec.place, cause, "Make it smaller; `per:` saves copying trees.")
    asked = [*spec.predict.values(), *spec.expect.values(), *spec.derived.values()]
    sums = sum(len(_PROBABILITY.findall(formula.text)) for formula in asked)
    outputs = len(spec.predict) + len(spec.outputs if spec.tree else ())
    outputs += sum(map(len, spec.categories().values()))
    for count, most, what in [
        (len(spec.parameters), MOST_PARAMETERS, "parameters"),
        (outputs, MOST_OUTPUTS, "outputs"),
        (sums * len(spec.worlds), MOST_WORLDS_SUMMED, "worlds to sum over in all its P(...)"),
        (len(spec.derived), MOST_PARAMETERS, "derived quantities"),
        (outputs if spec.patterns else 0, MOST_PATTERN_OUTPUTS, "outputs for yes/no patterns"),
    ]:
        if count > most:
            cause = f"the model has {count:,} {what}; the limit is {most:,}."
            problems.add(spec.place, cause, "Make it smaller; `per:` saves copying trees.")
            problems.raise_if_any()


def _check_parameters(spec: Spec, problems: Problems) -> None:
    declared = [parameter.name for parameter in spec.parameters]
    propositions = list(spec.worlds[0].truth) if spec.worlds else []

    def check(formulas: Iterable[Formula], known: list[str], worlds: bool) -> None:
        lookup = set(known)
        for formula in formulas:
            if formula.term == UNREADABLE:
                continue
            for name in [name for name in formula.names() if name not in lookup]:
                _stop_if_many(problems)
                remedy = suggest(name, known, "Parameters are declared under `parameters:`.")
                problems.add(formula.place, f"{name!r} is an unknown parameter.", remedy)
            for name in formula.propositions():
                if not (worlds and propositions):
                    remedy = "Use it under `predict:`, `expect:` or `derived:`, with `worlds:`."
                    problems.add(formula.place, "P(...) has no meaning here.", remedy)
                elif name not in propositions:
                    cause = f"{name!r} is an unknown proposition."
                    problems.add(formula.place, cause, suggest(name, propositions))

    predicting = list(spec.formulas())
    check(predicting[: len(predicting) - len(spec.predict)], declared, False)
    check(spec.predict.values(), declared, True)
    check(_confining(spec), declared, False)
    check(spec.expect.values(), declared, True)
    for index, (name, formula) in enumerate(spec.derived.items()):
        check([formula], [*declared, *list(spec.derived)[:index]], True)
        if name in declared:
            problems.add(formula.place, f"{name!r} is a parameter already.", "Rename one.")

    used = used_names(spec)
    strays = sorted(used.difference(declared, propositions))
    for parameter in spec.parameters:
        _stop_if_many(problems)
        if not NAME.fullmatch(parameter.name):
            remedy = "Use a letter, then letters, digits, _ or dots; `latex:` sets how it prints."
            problems.add(parameter.place, f"{parameter.name!r} cannot name a parameter.", remedy)
        elif parameter.name not in used:
            near = difflib.get_close_matches(parameter.name[:100], strays, n=1, cutoff=0.5)
            remedy = f"Is {near[0]!r} a typo for it?" if near else "Use or remove it."
            cause = f"the parameter {parameter.name!r} is declared but unused."
            problems.add(parameter.place, cause, remedy)


def _check_outputs(spec: Spec, problems: Problems) -> None:
    leaves = [node for node in nodes(*spec.roots) if isinstance(node, Leaf)]
    found = {label: leaf.place for leaf in reversed(leaves) for label in leaf.labels}
    found |= {name: formula.place for name, formula in spec.predict.items()}
    if spec.tree and not spec.outputs:
        problems.add(spec.place, "the tree accepts nothing.", "List outputs in its leaves.")
    listed = set(spec.outputs)
    for label in [label for label in found if listed and label not in listed]:
        _stop_if_many(problems)
        remedy = suggest(label, spec.outputs, "Or add it to `outputs:`.")
        problems.add(found[label], f"{label!r} is an unknown output.", remedy)
    if not any(leaf.guess for leaf in leaves):
        for label in [label for label in spec.outputs if label not in found]:
            cause = f"the output {label!r} is declared but unused."
            problems.add(
                spec.outputs_place or spec.place, cause, "Use it, or remove it from `outputs:`."
            )
    names = [name for own in spec.categories().values() for name in own.values()]
    if len(set(names)) < len(names):
        cause = "two categories come to the same name, tree:label."
        problems.add(spec.place, cause, "Rename the category that has a colon.")
    known = names or list(spec.outputs or found)
    for name, formula in spec.expect.items():
        if name not in known:
            _stop_if_many(problems)
            problems.add(formula.place, f"{name!r} is an unknown output.", suggest(name, known))
