from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq, least_squares, minimize
from scipy.special import expit, logit, rel_entr

from mptgen.api._compiled import compiled_model
from mptgen.datasets.study import load_study
from mptgen.fitting.fit import Fit, fit_dataset, search_together
from mptgen.fitting.workers import Workers
from tests.fitting.arrays import dataset, edgy_ratings

TREES = [
    "mmt",
    "mmt_deductive",
    "mmt_directionality",
    "suppositional_sequential",
    "suppositional_exclusive",
]
PROBABILISTIC = ["eps_mmt", "oaksford_chater", "logistic"]


@pytest.mark.parametrize("study", ["exp5", "exp6"])
@pytest.mark.parametrize("name", TREES + PROBABILISTIC)
def test_every_real_task_is_at_its_best_known_sum_of_squares(study, name):
    best = pd.read_csv(Path(__file__).with_name(f"{study}_best_sse.csv"), dtype={"id": str})
    model = compiled_model(name)
    data = load_study(study).read(model.signature)
    tasks = list(zip(data.participant.tolist(), data.task["content"].tolist(), strict=True))
    expected = best.set_index(["id", "content"]).loc[tasks, name]
    np.testing.assert_allclose(fit_dataset(model, data).loss, expected, rtol=0, atol=1e-6)


@pytest.mark.parametrize("name", TREES)
def test_no_grid_point_nor_scipy_beats_a_tree_on_made_up_ratings(name):
    model, ratings = compiled_model(name), edgy_ratings(300, seed=11)
    loss = fit_dataset(model, dataset(model, ratings)).loss
    steps = [np.linspace(0, 1, 9)] * len(model.parameters)
    grid = np.stack(np.meshgrid(*steps), axis=-1).reshape(-1, len(steps))
    predicted = model.predict(grid)
    for row, (answers, found) in enumerate(zip(ratings, loss, strict=True)):
        on_grid = np.sum((predicted - answers) ** 2, axis=1)
        assert found <= on_grid.min() + 1e-6
        if row < 40:
            start = grid[on_grid.argmin()].clip(0.01, 0.99)
            polished = least_squares(
                lambda x, y=answers: model.predict(x) - y, start, model.jacobian, (0, 1)
            )
            assert found <= 2 * polished.cost + 1e-6


def test_the_probabilistic_models_tie_and_reach_their_limits():
    ratings = edgy_ratings(1500, seed=12)
    models = list(map(compiled_model, PROBABILISTIC))
    losses = np.array([fit_dataset(model, dataset(model, ratings)).loss for model in models])
    assert np.ptp(losses, axis=0).max() < 1e-6
    # They say logit MP + logit DA = logit AC + logit MT. In the limit that holds whenever two
    # answers go to ends that pull in opposite directions, whatever the other two are.
    up = np.where([True, False, True, False], 1 - ratings, ratings) ** 2
    down = np.where([True, False, True, False], ratings, 1 - ratings) ** 2
    limits = np.min([up[:, i] + down[:, j] for i in range(4) for j in range(4) if i != j], axis=0)
    assert (losses <= limits + 1e-6).all()


def test_a_symmetric_case_has_its_closed_form():
    model = compiled_model("eps_mmt")
    answer = brentq(lambda p: logit(p) + logit(0.8) - logit(0.6) - logit(0.7), 0.01, 0.99)
    fit = fit_dataset(model, dataset(model, [[answer, 0.6, 0.8, 0.7], [0.9, 0.7, 0.9, 0.7]]))
    assert fit.loss[0] < 1e-9
    np.testing.assert_allclose(fit.predictions[1], expit(logit(0.8)), atol=1e-4)


def test_a_narrow_basin_that_most_starts_overlook():
    model, answers = compiled_model("suppositional_exclusive"), np.array([0.74, 0.63, 0.67, 0.26])
    starts = np.random.default_rng(0).beta(0.3, 0.3, (60, len(model.parameters))).clip(0.01, 0.99)
    found = [
        2 * least_squares(lambda x: model.predict(x) - answers, start, model.jacobian, (0, 1)).cost
        for start in starts
    ]
    assert min(found) < np.median(found) - 0.003
    assert fit_dataset(model, dataset(model, [answers])).loss[0] <= min(found) + 1e-6


def test_a_rare_category_among_thousands_is_never_given_probability_zero(write):
    """A step to c = 1 gains more on the large counts than any finite penalty on the 2 costs."""
    spec = """
        parameters: [a, b, c]
        trees:
          S: {c: {b: {a: S0, else: S1}, else: {a: S1, else: S0}}, else: {a: S0, else: S1}}
          T: {b: T0, else: {a: {c: T1, else: T2}, else: {c: T3, else: T2}}}
          U:
            c: {a: {b: U0, else: U1}, else: {b: U2, else: U0}}
            else: {a: {b: U0, else: U2}, else: {b: U1, else: U0}}
          V: {c: {b: V0, else: {a: V1, else: V2}}, else: {a: {b: V1, else: V2}, else: V1}}
    """
    model = compiled_model(write("rare.yaml", spec))
    trees = [[4736, 264], [0, 270, 2, 4728], [4709, 291, 0], [0, 270, 4730]]
    counts = np.concatenate(trees)

    def g_squared(logits):
        return 2 * rel_entr(counts, 5000 * model.predict(expit(logits))).sum()

    best = minimize(g_squared, [-3, -9, 7], method="Nelder-Mead")
    assert best.fun < 3
    assert fit_dataset(model, dataset(model, [counts])).loss[0] <= best.fun + 1e-5


def test_a_better_minimum_in_a_corner_beyond_a_flat_one(write):
    trees = [
        f"Do + (1-Do)*G{i}\n(1-Do)*(1-G{i})\n\n(1-Dn)*G{i}\nDn + (1-Dn)*(1-G{i})\n" for i in "12345"
    ]
    model = compiled_model(write("biases.model", "\n".join(trees)))
    counts = np.array([4, 2, 1, 53, 11, 4, 4, 41, 21, 9, 4, 26, 36, 9, 2, 13, 43, 11, 0, 6.0])
    totals = counts.reshape(-1, 2).sum(axis=1).repeat(2)

    def g_squared(theta):
        return 2 * rel_entr(counts, totals * model.predict(theta)).sum()

    inside, corner = (
        minimize(g_squared, start, bounds=[(1e-9, 0.99)] * 7).fun
        for start in ([0.6, 0.1, 0.7, 0.4, 0.4, 0.5, 0.5], [0.75, 0.02, 0, 0.1, 0.1, 0.1, 0])
    )
    assert corner < inside - 0.1
    assert fit_dataset(model, dataset(model, [counts])).loss[0] <= corner + 1e-5


def test_a_best_fit_on_the_kink_of_a_minimum(write):
    """On either side of p = q the model is linear, and on that line too."""
    spec = "parameters: [p, q]\npredict:\n  P: p\n  Q: q\n  both: min(p, q)"
    model = compiled_model(write("fuzzy.yaml", spec))
    ratings = np.random.default_rng(14).random((300, 3))
    p, q, both = ratings.T
    tied = [ratings.mean(axis=1)] * 2
    candidates = np.array([tied, [(p + both) / 2, q], [p, (q + both) / 2]]).swapaxes(1, 2)
    losses = np.sum((model.predict(candidates) - ratings) ** 2, axis=2)
    assert np.sum(losses.argmin(axis=0) == 0) > 30
    found = fit_dataset(model, dataset(model, ratings)).loss
    np.testing.assert_allclose(found, losses.min(axis=0), rtol=0, atol=1e-6)


def test_a_task_is_fitted_alike_whatever_else_is_in_the_data():
    model, ratings = compiled_model("suppositional_sequential"), edgy_ratings(200, seed=13)
    whole, again = (fit_dataset(model, dataset(model, ratings)) for _ in range(2))
    assert np.array_equal(whole.estimates.values, again.estimates.values)
    part = fit_dataset(model, dataset(model, ratings[60:20:-1]))
    np.testing.assert_allclose(part.estimates.values, whole.estimates.values[60:20:-1], atol=1e-4)


def test_data_sets_searched_together_keep_their_own_results():
    models = [compiled_model(name) for name in ("mmt", "eps_mmt", "mmt")]
    data = [dataset(model, edgy_ratings(20 + 9 * i, seed=i)) for i, model in enumerate(models)]
    fits = [Fit(*job, Workers()) for job in zip(models, data, strict=True)]
    search_together(fits)
    for fit in fits:
        np.testing.assert_allclose(fit.loss, fit_dataset(fit.model, fit.data).loss, atol=1e-8)


def test_a_missing_answer_does_not_count():
    model = compiled_model("mmt_deductive")
    fit = fit_dataset(model, dataset(model, [[0.8, np.nan, 0.1, 0.4], [np.nan] * 4]))
    np.testing.assert_allclose(fit.estimates.values[0], [0.8, 0.5, 0.75], atol=1e-6)
    assert fit.failures == {1: "no answers"}


def test_unbounded_parameters_far_from_the_start(write):
    spec = """
        parameters: {a: {range: [-inf, inf]}, b: {range: [0, inf]}}
        predict: {A: a/1000 + 1, B: b/(b + 50)}
    """
    model = compiled_model(write("far.yaml", spec))
    fit = fit_dataset(model, dataset(model, [[0.25, 0.9]]))
    np.testing.assert_allclose(fit.estimates.values[0], [-750, 450], rtol=1e-4)
    assert fit.estimates.status.tolist() == [[0, 0]]


def test_a_model_without_free_parameters(write):
    model = compiled_model(write("fixed.yaml", "extends: mmt\nrestrict: r = f = 1, a = e = 0.5"))
    fit = fit_dataset(model, dataset(model, [[0.5, 0.5, 0.5, 1]]))
    assert (fit.loss.tolist(), fit.estimates.values.shape) == ([0.25], (1, 0))
