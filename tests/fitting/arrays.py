"""Data sets straight from arrays, a participant per row."""

import numpy as np

from mptgen.datasets.dataset import Dataset
from mptgen.labels import Labels


def dataset(model, values):
    values = np.array(values, float)
    ids = Labels.of(map(str, range(len(values))))
    return Dataset(model.signature.kind, "test", model.outputs[: values.shape[1]], values, ids)


def edgy_ratings(count, seed):
    """Made-up ratings, over half of them 0, 1 or next to those."""
    rng = np.random.default_rng(seed)
    edges = rng.choice([0, 0, 0, 0.01, 0.99, 1, 1, 1], (count, 4))
    return np.where(rng.random((count, 4)) < 0.55, edges, rng.integers(0, 101, (count, 4)) / 100)
