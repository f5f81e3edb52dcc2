"""Proves a spec's `expect:`."""

from collections.abc import Mapping

from sympy import Expr

from mptgen.errors import CheckFailed, Problem
from mptgen.symbolic.algebra import vanishes
from mptgen.symbolic.model import Model
from mptgen.symbolic.terms import translate


def prove_expectations(model: Model, outputs: Mapping[str, Expr]) -> None:
    """`outputs` are the model's, or for yes/no patterns the endorsements that they add up to."""
    failures = []
    for name, formula in model.spec.expect.items():
        difference = outputs[name] - translate(formula, model.substitutions, model.spec.worlds)
        if vanishes(difference.xreplace(model.closure), model.steps) == "false":
            cause = f"{name} is {outputs[name]}, not {formula.text}."
            failures.append(Problem(formula.place, cause, "Correct the model or `expect:`."))
    if failures:
        raise CheckFailed(*failures)
