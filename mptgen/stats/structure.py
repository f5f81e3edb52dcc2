"""Which quantities no answers in a design could determine, with shared parameters counted in."""

import numpy as np

from mptgen.fitting.estimates import Status
from mptgen.fitting.fit import Fit, Group
from mptgen.labels import Flags, group_rows

_MOST_DESIGNS = 20
_POINTS = 3


def unidentified(fit: Fit) -> tuple[str, ...]:
    """Those that a flat direction moves in every task, at almost all parameter values."""
    known = ~(fit.estimates.status == Status.UNDETERMINED).any(axis=0)
    for group in fit.groups:
        if not known.all():
            known |= _determined_somewhere(group)
    return tuple(name for name, flag in zip(fit.model.quantities, known, strict=True) if not flag)


def _determined_somewhere(group: Group) -> Flags:
    """Whether a quantity's gradient is a combination of those of the outputs that were asked."""
    problem, model = group.problem, group.problem.model
    counted = problem.kind == "counts"
    asked = model.tree_totals(group.values) > 0 if counted else np.isfinite(group.values)
    asked = asked.reshape(-1, asked.shape[-1])
    examples = group_rows(list(np.packbits(asked, axis=0).astype(np.intp)), asked.shape[1])[1]
    fullest = examples[np.argsort(-asked[:, examples].sum(axis=0), kind="stable")[:_MOST_DESIGNS]]

    unit = np.random.default_rng(0).uniform(0.3, 0.7, (problem.unknowns.count, _POINTS))
    points = model.spread(unit, problem.unknowns.coordinate)
    outputs, wanted = (
        rows / np.maximum(np.linalg.norm(rows, axis=2, keepdims=True), 1e-300)
        for rows in (problem.outputs.jacobian(points), problem.quantities.jacobian(points))
    )
    known = np.zeros(wanted.shape[1], bool)
    for example in fullest:
        jacobian = outputs * asked[:, example, None]
        _, strengths, directions = np.linalg.svd(jacobian, full_matrices=False)
        seen = directions * (strengths > 1e-10)[:, :, None]
        unseen = wanted - wanted @ seen.swapaxes(1, 2) @ seen
        known |= (np.linalg.norm(unseen, axis=2) < 1e-6).all(axis=0)
    return (known & wanted.any(axis=(0, 2))).reshape(len(model.quantities), -1).any(axis=1)
