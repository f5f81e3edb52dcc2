"""How often the default search misses an optimum that 30 random starts find, on made-up data."""

import tempfile
from pathlib import Path

import numpy as np
import thesis_method
import two_high_threshold as design

from mptgen.api._changes import changes_of
from mptgen.api._compiled import compiled_model
from mptgen.datasets.dataset import Dataset
from mptgen.fitting.fit import fit_dataset
from mptgen.fitting.newton import minimise
from mptgen.labels import Labels
from mptgen.stats.resampling import draw_counts

RNG = np.random.default_rng(2027)


def dataset(model, values):
    ids = Labels.of(map(str, range(len(values))))
    return Dataset(model.signature.kind, "made up", model.outputs[: values.shape[1]], values, ids)


def report(name, model, values, margin):
    (group,) = fit_dataset(model, dataset(model, values)).groups
    problem, found = group.problem, group.state["loss"]
    missed = 0
    for some in np.array_split(np.arange(len(found)), 1 + len(found) // 3000):
        data = [problem.pack(group.values[..., some])]
        starts = RNG.beta(0.6, 0.6, (30, problem.unknowns.count, len(some))).clip(1e-3, 1 - 1e-3)
        losses = [minimise(problem.objective, model.spread(x), data, 1e-10)[1] for x in starts]
        missed += np.sum(found[some] > np.min(losses, axis=0) + margin)
    print(f"{name:<50} {missed:3} of {len(found):,}", flush=True)


def main(folder):
    """Half of the ratings are 0, 1, 99 or 100. The counts mix a model with random noise."""
    shape = 40_000, 4
    edges = RNG.choice([0, 0, 0, 1, 99, 100, 100, 100], shape)
    ratings = np.where(RNG.random(shape) < 0.5, edges, RNG.integers(0, 101, shape)) / 100
    for name in thesis_method.MODELS:
        report(name, compiled_model(name), ratings, 1e-6)

    (biases := folder / "biases.model").write_text(design.EQUATIONS)
    (guessing := folder / "guessing.yaml").write_text(
        "extends: suppositional_sequential\nparameters: [x, g]\nguessing: {rate: x, accept: g}"
    )
    for name, model in {
        "two-high-threshold, five biases": compiled_model(biases),
        "the same, biases in order": compiled_model(biases, changes_of("G1 < G2 < G3 < G4 < G5")),
        "source_monitoring_equal": compiled_model("source_monitoring_equal"),
        "pair_clustering": compiled_model("pair_clustering"),
        "suppositional patterns with guessing": compiled_model(guessing, changes_of(patterns=True)),
    }.items():
        truth = model.predict(model.sample(3000, RNG))
        mixed = truth + RNG.random((3000, 1)) ** 3 * RNG.random(truth.shape)
        trials = RNG.choice([8, 30, 200], (3000, 1)) * np.ones_like(truth)
        report(name, model, draw_counts(model, mixed, trials, RNG), 1e-5)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
