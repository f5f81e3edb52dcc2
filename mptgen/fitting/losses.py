"""The losses: how far predictions are from one problem's data. Each is 0 at a perfect fit.

A loss takes predictions `(rows, problems)` and the data that its `pack` made.
"""

from typing import Protocol

import numpy as np

from mptgen.labels import Flags, Floats

_LEAST_PROBABILITY = 1e-100


class Loss(Protocol):
    tolerance: float
    """Differences in the loss below this do not matter."""

    def terms(self, predicted: Floats, data: Floats) -> tuple[Floats, Floats, Floats]:
        """The loss per row, and its first and second derivative by the prediction."""

    def adjust(self, weight: Floats, predicted: Floats, data: Floats, far: Flags) -> Floats:
        """The second derivative, changed to one that gives better steps where a run is `far`."""

    def against(self, cloud: Floats, data: Floats) -> Floats:
        """Each problem's loss at each of many predictions, up to a constant per problem."""

    def scale(self, data: Floats) -> Floats:
        """Each problem's loss at a middling misfit, to an order of magnitude."""


class Squared:
    """A weighted sum of squares."""

    tolerance = 1e-9

    @staticmethod
    def pack(targets: Floats, weights: Floats | float = 1.0) -> Floats:
        """A target that is NaN does not count."""
        missing = np.isnan(targets)
        return np.stack([np.where(missing, 0, targets), np.where(missing, 0, 2 * weights)])

    def terms(self, predicted: Floats, data: Floats) -> tuple[Floats, Floats, Floats]:
        residual = predicted - data[0]
        slope = residual * data[1]
        residual *= slope
        residual *= 0.5
        return residual, slope, data[1]

    def adjust(self, weight: Floats, predicted: Floats, data: Floats, far: Flags) -> Floats:
        return weight

    def against(self, cloud: Floats, data: Floats) -> Floats:
        features = np.concatenate([cloud * cloud / 2, -cloud], dtype=np.float32)
        return np.matmul(np.concatenate([data[1], data[1] * data[0]], dtype=np.float32).T, features)

    def scale(self, data: Floats) -> Floats:
        return np.ones(data.shape[-1])


class Multinomial:
    """G², twice the log-likelihood ratio against the observed proportions."""

    tolerance = 1e-8

    @staticmethod
    def pack(counts: Floats, totals: Floats) -> Floats:
        """`totals` holds, for each count, the total of its tree."""
        inverse = np.divide(totals, counts, out=np.ones_like(counts), where=counts > 0)
        return np.stack([-2 * counts, inverse, counts == 0])

    def terms(self, predicted: Floats, data: Floats) -> tuple[Floats, Floats, Floats]:
        # An empty category counts as certain, and adds 0. Any other is infinitely bad at 0.
        probability = np.maximum(predicted, data[2])
        slope = data[0] / probability
        weight = slope / probability
        probability *= data[1]
        loss = np.log(probability, out=probability)
        loss *= data[0]
        return loss, slope, np.negative(weight, out=weight)

    def adjust(self, weight: Floats, predicted: Floats, data: Floats, far: Flags) -> Floats:
        """Half-way to Fisher's scoring. Newton's steps only double a probability that is low."""
        ratio = np.abs(predicted)
        ratio *= data[1]
        ratio[:, ~far] = 1
        return np.multiply(np.sqrt(ratio, out=ratio), weight, out=ratio)

    def against(self, cloud: Floats, data: Floats) -> Floats:
        logs = np.log(np.maximum(cloud, _LEAST_PROBABILITY)).astype(np.float32)
        return data[0].T.astype(np.float32) @ logs

    def scale(self, data: Floats) -> Floats:
        return np.maximum(-data[0].sum(axis=0) / 8, 1)
