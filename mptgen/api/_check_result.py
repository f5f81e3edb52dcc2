"""What `check` returns, and what a report says of each model."""

from collections.abc import Sequence

from sympy import Symbol

from mptgen.notation.determinacy import determinacy
from mptgen.notation.equations import equations
from mptgen.notation.expressions import as_text, assignments_text
from mptgen.output.result import Result
from mptgen.symbolic.generic.invariants import SECONDS, Invariants, find_invariants, output_symbol
from mptgen.symbolic.model import Model
from mptgen.symbolic.outputs import Outputs, chosen_outputs
from mptgen.symbolic.region import implied_ranges
from mptgen.symbolic.sums import tree_order

_MOST_EQUATIONS_SHOWN = 64
_MOST_EQUALITIES_SHOWN = 20


def check_result(derived: Model, outputs: Outputs, time_limit: float = SECONDS) -> Result:
    names = chosen_outputs(outputs, derived)
    left_out = set(derived.outputs).difference(names)
    known = determinacy(derived, names)
    invariants = find_invariants(derived, names, time_limit)
    ranges = _ranges(derived)
    order = [output_symbol(name) for name in names]
    equalities = [
        f"{as_text(equality.left, order)} = {as_text(equality.right, order)}"
        for equality in invariants.equalities
    ]

    def shown() -> list[str]:
        written = equations(derived, "text")
        lines = [f"{name} = {text}" for name, text in written.items() if name not in left_out]
        title = f"{derived.name}: {derived.spec.title}" if derived.spec.title else derived.name
        return [
            _section(title, lines, _MOST_EQUATIONS_SHOWN),
            *(
                [_section("The constraints imply:", ranges, _MOST_EQUATIONS_SHOWN)]
                if ranges
                else []
            ),
            *known.paragraphs(),
            _equalities_text(derived, invariants, equalities, time_limit),
        ]

    python = equations(derived, "python")
    steps = {symbol.name: python.pop(symbol.name) for symbol, _ in derived.steps}
    fields = {
        "model": derived.name,
        "parameters": [symbol.name for symbol in derived.parameters],
        "steps": steps,
        "equations": {name: python[name] for name in names},
        "ranges": ranges,
        "free_parameters": known.free_parameters,
        "rank": known.rank,
        "rank_is_exact": known.exact,
        "identifiable": known.identifiable,
        "determined": list(known.determined),
        "confounded": list(known.confounded),
        "combinations": list(known.combinations),
        "cure": known.cure,
        "cure_is_lossless": known.cure_is_lossless if known.cure else None,
        "single_task_only": known.shared,
        "equalities": equalities,
        "equalities_expected": invariants.expected,
        "equalities_complete": invariants.complete,
    }
    return Result(fields, shown)


def _ranges(model: Model) -> list[str]:
    order: Sequence[Symbol] = tree_order(model.spec)
    return [
        f"{as_text(low, order)} <= {symbol.name} <= {as_text(high, order)}"
        for symbol, (low, high) in implied_ranges(model).items()
    ] + ([assignments_text(model.closure, order)] if model.closure else [])


def _equalities_text(model: Model, invariants: Invariants, texts: list[str], seconds: float) -> str:
    beyond = ", beyond each tree's sum of 1" if model.trees else ""
    if not invariants.expected:
        return f"The model forces no equality on these predictions{beyond}."
    lines = [
        text if equality.proved else f"{text}   (true at random points; too long to prove)"
        for text, equality in zip(texts, invariants.equalities, strict=True)
    ]
    count = f"{invariants.expected} equalit{'y' if invariants.expected == 1 else 'ies'}"
    heading = f"The model forces {count} on its predictions{beyond}{':' if lines else '.'}"
    text = _section(heading, lines, _MOST_EQUALITIES_SHOWN)
    if invariants.complete:
        return text
    why = (
        f"the time limit of {seconds:g} s ran out; --time-limit raises it"
        if invariants.timed_out
        else "no short polynomial form was found"
    )
    return f"{text}\nGave up on {invariants.expected - len(lines)} of them: {why}."


def _section(heading: str, lines: list[str], most: int) -> str:
    rest = [f"... and {len(lines) - most:,} more; --json gives all."] if len(lines) > most else []
    return "\n  ".join([heading, *lines[:most], *rest])
