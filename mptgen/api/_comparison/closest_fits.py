"""The predictions of a model that come closest to given ones."""

from collections.abc import Mapping, Sequence

import numpy as np

from mptgen.datasets.dataset import Dataset
from mptgen.fitting.fit import fit_dataset
from mptgen.fitting.layout import Shape
from mptgen.fitting.losses import Squared
from mptgen.fitting.newton import minimise
from mptgen.fitting.problem import Problem, problem_of
from mptgen.labels import Floats, Labels
from mptgen.runtime.model import CompiledModel


def closest_fits(
    model: CompiledModel, outputs: Sequence[str], targets: Floats, matched: float, starts: int
) -> Floats:
    """Least squares for each row. The largest miss is within `matched`, or withstood more `starts`.

    A verdict rests on the worst of hundreds of fits, so one local optimum would overturn it.
    """
    fits = _searched(model, outputs, targets)
    shape = Shape.single(model, tuple(map(model.outputs.index, outputs)))
    problem, confirmed = problem_of(model, shape, "ratings"), set()
    while True:
        gaps = np.nan_to_num(np.abs(fits - targets).max(axis=1))
        if (worst := int(gaps.argmax())) in confirmed or gaps[worst] <= matched:
            return fits
        confirmed.add(worst)
        again, loss = _restarted(problem, targets[worst], starts)
        if loss < np.sum((fits[worst] - targets[worst]) ** 2):
            fits[worst] = again


def _searched(model: CompiledModel, outputs: Sequence[str], targets: Floats) -> Floats:
    """The usual search, with each row as a participant who has one task."""
    # The fitter refuses data in which a `fixed:` applies nowhere, so each gets a spare row.
    levels: list[Mapping[str, str]] = [{}] * len(targets)
    levels += [when for _, when in model.fixed.values()]
    dataset = Dataset(
        kind="ratings",
        source="predictions",
        outputs=tuple(outputs),
        values=np.resize(targets, (len(levels), len(outputs))),
        participant=Labels.of(map(str, range(len(levels)))),
        task={
            column: Labels.of(row.get(column, "any level") for row in levels)
            for column in model.signature.columns
        },
        simulated=True,
    )
    return fit_dataset(model, dataset).predictions[: len(targets)]


def _restarted(problem: Problem, target: Floats, starts: int) -> tuple[Floats, float]:
    points = problem.cloud.points[:, :starts]
    data = Squared.pack(np.tile(target[:, None], points.shape[1]))
    ends, losses = minimise(problem.objective, points, [data], problem.loss.tolerance)
    best = int(losses.argmin())
    return problem.outputs.values(ends[:, [best]])[:, 0], float(losses[best])
