"""Data that a model produces in a design."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mptgen.datasets.dataset import Dataset
from mptgen.errors import refusal
from mptgen.labels import Floats
from mptgen.runtime.model import CompiledModel
from mptgen.stats.population import Value, draw_parameters
from mptgen.stats.resampling import draw_counts


@dataclass(frozen=True, eq=False)
class Plan:
    """A study that has not been run, and the model that is true in it."""

    model: CompiledModel
    design: Dataset
    """Its values are NaN where nothing is asked; for counts, the trials in the category's tree."""
    values: Sequence[Value]
    noise: float
    """For ratings, the standard deviation of the normal error on the scale from 0 to 1."""

    def parameters(self, rng: np.random.Generator) -> Floats:
        return draw_parameters(self.model, self.design, self.values, rng)

    def predictions(self, theta: Floats) -> Floats:
        """The ratings without noise, or the categories' probabilities."""
        columns = list(map(self.model.outputs.index, self.design.outputs))
        asked = np.isfinite(self.design.values)
        predicted = self.model.predict(theta)[:, columns]
        for column in np.flatnonzero((asked & ~np.isfinite(predicted)).any(axis=0))[:1]:
            cause = f"{self.model.name} leaves {self.design.outputs[column]} undefined here."
            raise refusal("--values", cause, "Move the values away from the edge of their range.")
        return np.where(asked, predicted, np.nan)

    def answers(self, theta: Floats, rng: np.random.Generator) -> Dataset:
        """Ratings stop at the ends of the scale. Unfitted answers are uniform noise."""
        predicted = self.predictions(theta)
        if self.design.kind == "counts":
            values = draw_counts(self.model, predicted, self.design.values, rng)
        else:
            values = np.clip(predicted + rng.normal(0, self.noise, predicted.shape), 0, 1)
        unfitted = {name: rng.random(len(theta)) for name in self.design.unfitted}
        return replace(self.design, values=values, unfitted=unfitted)

    def quantities(self, theta: Floats) -> Floats:
        """The parameters and what is derived from them, laid out like a fit's estimates."""
        derived = self.model.expand_quantities.values(self.model.locate(theta))[theta.shape[1] :]
        return np.column_stack([theta, derived.T])
