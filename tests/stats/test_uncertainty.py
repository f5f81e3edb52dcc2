"""Coverage and type-I error by seeded simulation. The margins are three standard errors."""

import numpy as np
import pytest

from mptgen.api._changes import changes_of
from mptgen.api._compiled import compiled_model
from mptgen.fitting.fit import fit_dataset
from mptgen.stats import uncertainty
from mptgen.stats.resampling import draw_counts
from mptgen.stats.uncertainty import Settings, Uncertainty, chi2_p
from tests.fitting.arrays import dataset

SETS = 1500
MARGIN = 3 * np.sqrt(0.05 * 0.95 / SETS)
COINS = (
    "parameters: [p, q]\ntrees: {a: {p: a1, else: a0}, b: {q: b1, else: b0}, c: {q: c1, else: c0}}"
)


def simulated(model, truth, trials):
    totals = np.full((SETS, len(model.outputs)), trials)
    counts = draw_counts(model, model.predict(truth), totals, np.random.default_rng(0))
    return Uncertainty(fit_dataset(model, dataset(model, counts)), Settings())


@pytest.mark.parametrize(("truth", "most"), [([0.4, 0.5, 0.3], 0.95), ([0.4, 1, 0.3], 1)])
def test_profile_intervals_cover(truth, most):
    ends = simulated(compiled_model("pair_clustering"), truth, 200).intervals
    covered = np.mean((ends["lower"] <= truth) & (truth <= ends["upper"]), axis=0)
    assert ((covered > 0.95 - MARGIN) & (covered < most + MARGIN)).all()
    assert ((ends["lower"] >= 0) & (ends["upper"] <= 1)).all()


@pytest.mark.parametrize(("budget", "method"), [(10**9, "bootstrap"), (0, "conditional chi2")])
def test_the_level_holds_on_the_edge_of_an_order(write, monkeypatch, budget, method):
    monkeypatch.setattr(uncertainty, "_MOST_WORK", budget)
    found = simulated(compiled_model(write("m.yaml", COINS), changes_of("p < q")), [0.4, 0.4], 150)
    p, methods = found.p_values
    assert method in methods.tolist()
    assert np.mean(p <= 0.05) == pytest.approx(0.05, abs=MARGIN)
    nominal = chi2_p(found.measures.columns["g2"], found.measures.columns["df"])
    assert np.mean(nominal <= 0.05) > 0.05 + MARGIN
