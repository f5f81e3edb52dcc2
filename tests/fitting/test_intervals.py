import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import mptgen
from mptgen.api._compiled import compiled_model

TWO_BASINS = """
    parameters: [a, b]
    trees:
      same: {a: {b: match, else: differ}, else: {b: differ, else: match}}
      both: {a: {a: twice, else: other}, else: {a: other, else: twice}}
      first: {a: heads, else: tails}
"""


@pytest.mark.parametrize("first", [(3, 2), (5, 1), (9, 1)])
def test_an_interval_spans_every_basin_under_the_critical_height(write, first):
    """Only the few tosses of `first` tell (a, b) from (1 - a, 1 - b)."""
    spec = write("basins.yaml", TWO_BASINS)
    model, counts = compiled_model(spec), np.array([140, 60, 136, 64, *first])
    found = mptgen.fit(spec, pd.DataFrame([counts], columns=model.outputs)).estimates

    steps = np.linspace(0, 1, 801)
    grid = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    deviance = -2 * special.xlogy(counts, model.predict(grid)).sum(axis=1)
    inside = grid[deviance < deviance.min() + stats.chi2.ppf(0.95, 1)]
    np.testing.assert_allclose(found["lower"], inside.min(axis=0), atol=0.002)
    np.testing.assert_allclose(found["upper"], inside.max(axis=0), atol=0.002)
    assert (found["lower"] < 0.5).all() == (first == (3, 2))


def test_a_shared_parameter_is_at_a_boundary_if_a_constraint_binds_in_any_task(write):
    spec = """
        parameters: {a: {per: []}, b: {}}
        trees: {A: {a: a1, else: a0}, B: {b: b1, else: b0}}
    """
    data = pd.DataFrame({"id": 1, "task": ["x", "y"], "a1": 50, "a0": 50, "b1": [80, 20]})
    data["b0"] = 100 - data["b1"]
    found = mptgen.fit(write("m.yaml", spec), data, task="task", restrict="a < b").estimates
    (shared,) = found.query("parameter == 'a'").to_dict("records")
    assert (shared["value"], shared["status"]) == (pytest.approx(120 / 300), "boundary")
