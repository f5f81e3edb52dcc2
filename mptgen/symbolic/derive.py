"""The compiler's front half, stage by stage: file, spec, constraints, sums, proofs."""

from collections.abc import Mapping
from pathlib import Path

import sympy
from sympy import Expr, Symbol

from mptgen.errors import InputError, Problems
from mptgen.runtime.changes import Changes
from mptgen.spec.load import load_spec
from mptgen.spec.records import Spec
from mptgen.symbolic.confinement.allowed import allowed_region
from mptgen.symbolic.confinement.constraints import check_sums
from mptgen.symbolic.confinement.sharing import remaining_parameters
from mptgen.symbolic.expectations import prove_expectations
from mptgen.symbolic.model import Model
from mptgen.symbolic.restrictions import substitutions
from mptgen.symbolic.simplify import simplify
from mptgen.symbolic.sums import PathSums, pattern_names
from mptgen.symbolic.terms import MOST_SIZE, edge_weights, require_size, size, translate

UNCHANGED = Changes()


def derive_model(path: Path, changes: Changes = UNCHANGED) -> Model:
    """Read, check and sum a model. Raises all of a bad file's problems together."""
    problems = Problems()
    try:
        spec = load_spec(path, changes, problems)
        values = substitutions(spec, problems)
        weights = edge_weights(values)
        check_sums(spec, values, weights, problems)
        parameters = remaining_parameters(spec, values, problems)
        region = allowed_region(spec, parameters, values, weights, problems)
    except InputError as error:
        problems.extend(error.problems)
    problems.raise_if_any()

    sums = PathSums(spec, values, weights)
    outputs, trees = _outputs(spec, values, sums)
    expected = _endorsements(spec, sums) if spec.patterns and spec.expect else outputs
    model = Model(
        spec=spec,
        parameters=parameters,
        ranges=region.ranges,
        substitutions=values,
        closure=region.closure,
        constraints=region.constraints,
        chart=region.chart,
        steps=sums.steps,
        outputs=outputs,
        trees=trees,
        derived=_derived(spec, values),
    )
    prove_expectations(model, expected)
    return model


def _outputs(
    spec: Spec, values: Mapping[Symbol, Expr], sums: PathSums
) -> tuple[dict[str, Expr], dict[str, tuple[str, ...]]]:
    if spec.tree and spec.patterns:
        shares, names = sums.categories(spec.tree), pattern_names(spec.outputs)
        return {name: shares.get(name, sympy.S.Zero) for name in names}, {"patterns": tuple(names)}
    if spec.tree:
        return _endorsements(spec, sums), {}
    outputs: dict[str, Expr] = {}
    trees = {}
    for tree, names_by_label in spec.categories().items():
        shares = sums.categories(spec.trees[tree])
        outputs |= {name: shares[label] for label, name in names_by_label.items()}
        trees[tree] = tuple(names_by_label.values())
    order = [Symbol(parameter.name) for parameter in spec.parameters]
    for name in (spec.outputs or spec.predict) if spec.predict else ():
        outputs[name] = simplify(translate(spec.predict[name], values, spec.worlds), order)
    return outputs, trees


def _endorsements(spec: Spec, sums: PathSums) -> dict[str, Expr]:
    shares = sums.endorsements(spec.roots[0])
    return {name: shares[name] for name in spec.outputs}


def _derived(spec: Spec, values: Mapping[Symbol, Expr]) -> dict[str, Expr]:
    known, total = dict(values), 0
    for name, formula in spec.derived.items():
        known[Symbol(name)] = translate(formula, known, spec.worlds)
        total += size(known[Symbol(name)])
        require_size(total, MOST_SIZE, formula.place)
    return {name: known[Symbol(name)] for name in spec.derived}
