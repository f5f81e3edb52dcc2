"""How often 30 random starts beat the default search, or widen an interval, on made-up data."""

import tempfile
from pathlib import Path

import numpy as np
import random_trees
import thesis_method
import two_high_threshold as design

from mptgen.api._changes import changes_of
from mptgen.api._compiled import compiled_model
from mptgen.datasets.dataset import Dataset
from mptgen.errors import InputError
from mptgen.fitting.fit import fit_dataset
from mptgen.fitting.newton import minimise
from mptgen.fitting.profile import Ends, Profile
from mptgen.labels import Labels
from mptgen.stats.resampling import draw_counts
from mptgen.stats.uncertainty import Settings, Uncertainty

RNG = np.random.default_rng(2027)
STARTS = 30
BEYOND = 0.01


def fitted(model, values):
    ids = Labels.of(map(str, range(len(values))))
    outputs = model.outputs[: values.shape[1]]
    return fit_dataset(model, Dataset(model.signature.kind, "made up", outputs, values, ids))


def starts(problem, count):
    unit = RNG.beta(0.5, 0.5, (STARTS, problem.unknowns.count, count)).clip(1e-3, 1 - 1e-3)
    return map(problem.model.spread, unit)


def missed_optima(model, values):
    """For each distinct problem, by how much the search falls short. Less than the margin is 0."""
    (group,) = fitted(model, values).groups
    problem, data = group.problem, [group.problem.pack(group.values)]
    losses = [
        minimise(problem.objective, x, data, 1e-10)[1]
        for x in starts(problem, len(group.state["loss"]))
    ]
    gaps = group.state["loss"] - np.min(losses, axis=0)
    return gaps * (gaps > (1e-6 if problem.kind == "ratings" else 1e-5))


def narrow_ends(model, values):
    """For each end inside the range, whether a value just beyond it belongs to the interval."""
    fit = fitted(model, values)
    assert Uncertainty(fit, Settings()).intervals
    (group,) = fit.groups
    beyond = np.stack([group.state["lower"] - BEYOND, group.state["upper"] + BEYOND])
    side, row, own = np.nonzero((beyond > 0) & (beyond < 1))
    problem, target = group.problem, beyond[side, row, own]
    ends = Ends(row, 2 * side - 1, problem.pack(group.values)[..., own], group.state["loss"][own])
    profile, narrow = Profile(problem, range(len(model.parameters)), 1.96), np.zeros(len(row), bool)
    for start in starts(problem, len(row)) if len(row) else ():
        x, height = profile.pull(ends, start, target, np.full(len(row), 1e6))
        narrow |= (height < 1.95) & (np.abs(profile.value(ends, x) - target) < BEYOND / 2)
    return narrow


def report(name, cases):
    gaps = np.concatenate([missed_optima(*case) for case in cases])
    line = (
        f"{name:<38} missed {np.sum(gaps > 0):2} of {len(gaps):6,}, by at most {gaps.max():<8.2g}"
    )
    if cases[0][0].signature.kind == "counts":
        narrow = np.concatenate([narrow_ends(model, v[: len(v) // 10]) for model, v in cases])
        line += f" narrow ends {narrow.sum():2} of {len(narrow):6,}"
    print(line, flush=True)


def edgy_ratings(count):
    """Half of them are 0, 1, 99 or 100."""
    edges = RNG.choice([0, 0, 0, 1, 99, 100, 100, 100], (count, 4))
    return np.where(RNG.random((count, 4)) < 0.5, edges, RNG.integers(0, 101, (count, 4))) / 100


def noisy_ratings(model, count):
    truth = model.predict(model.sample(count, RNG))
    return RNG.normal(truth, RNG.choice([0, 0.01, 0.05, 0.3], (count, 1))).clip(0, 1)


def noisy_counts(model, count):
    """For half of the people the model is true. For the rest it is mixed with noise."""
    truth = model.predict(model.sample(count, RNG))
    mixed = truth + RNG.uniform(-1, 1, (count, 1)).clip(0) ** 3 * RNG.random(truth.shape)
    trials = RNG.choice([8, 30, 200, 5000], (count, 1)) * np.ones_like(truth)
    return draw_counts(model, mixed, trials, RNG)


def random_models(folder, make, count):
    while count:
        (spec := folder / "random.yaml").write_text(make(RNG))
        try:
            model = compiled_model(spec)
        except InputError:
            continue
        count -= 1
        yield model


def main(folder):
    ratings = edgy_ratings(40_000)
    for name in thesis_method.MODELS:
        report(name, [(compiled_model(name), ratings)])
    models = random_models(folder, random_trees.endorsement_tree, 100)
    report("100 random endorsement trees", [(m, noisy_ratings(m, 300)) for m in models])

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
        report(name, [(model, noisy_counts(model, 3000))])
    models = random_models(folder, random_trees.category_trees, 100)
    report("100 random category trees", [(m, noisy_counts(m, 300)) for m in models])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
