"""Proves a spec's `expect:`."""

from collections.abc import Mapping

from sympy import Expr

from mptgen.errors import CheckFailed, Problem
from mptgen.symbolic.algebra import Verdict
from mptgen.symbolic.identities import compare, values_text
from mptgen.symbolic.model import Model
from mptgen.symbolic.terms import translate

_LONGEST_QUOTED = 300


def prove_expectations(model: Model, outputs: Mapping[str, Expr]) -> dict[str, Verdict]:
    """`outputs` are the model's, or for yes/no patterns the endorsements that they add up to."""
    verdicts, failures = {}, []
    for name, formula in model.spec.expect.items():
        expected = translate(formula, model.substitutions, model.spec.worlds)
        identity = compare(outputs[name], expected, model)
        verdicts[name] = identity.verdict
        if example := identity.counter_example:
            actual, claimed = example.sides()
            cause = (
                f"{name} is {_quoted(outputs[name])}, not {_quoted(formula.text)}.\n"
                f"  The difference, model minus `expect:`, is {_quoted(identity.difference)}.\n"
                f"  At {values_text(example.parameters) or 'every point'}, "
                f"the model gives {actual} and `expect:` gives {claimed}."
            )
            failures.append(Problem(formula.place, cause, "Correct the model or `expect:`."))
    if failures:
        raise CheckFailed(*failures)
    return verdicts


def _quoted(expression: object) -> str:
    text = str(expression)
    return text if len(text) <= _LONGEST_QUOTED else f"{text[:_LONGEST_QUOTED]} ..."
