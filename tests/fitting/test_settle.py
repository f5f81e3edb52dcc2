import numpy as np
import pytest

from mptgen.api._compiled import compiled_model
from mptgen.fitting.estimates import STATUS_NAMES, Status
from mptgen.fitting.fit import fit_dataset
from tests.fitting.arrays import dataset, edgy_ratings

OK, EDGE, OPEN = STATUS_NAMES[:3]


@pytest.mark.parametrize(
    ("name", "answers", "values", "statuses"),
    [
        ("eps_mmt", [1, 1, 1, 1], [0.5, 0, 0, 0.5], [OPEN, EDGE, EDGE, OPEN]),
        ("eps_mmt", [0, 0, 0, 0], [0, 0.5, 0.5, 0], [EDGE, OPEN, OPEN, EDGE]),
        ("eps_mmt", [1, 1, 0.7, 0.6], [0, 0, 0, 1], [EDGE] * 4),
        ("eps_mmt", [4 / 7, 2 / 3, 1 / 3, 1 / 4], [0.1, 0.2, 0.3, 0.4], [OK] * 4),
        ("oaksford_chater", [1, 1, 1, 1], [0.5, 0.5, 0], [OPEN, OPEN, EDGE]),
        ("mmt", [1, 0.5, 0.25, 0.5], [1, 0.5, 0.5, 0], [EDGE, OK, OK, EDGE]),
        ("mmt", [0.25, 0.25, 0.1, 0.1], [0.5, 0.4, 0.5, 0.5], [OPEN, OK, OPEN, OPEN]),
        ("mmt_deductive", [0, 0, 0, 0], [0, 0.5, 0.5], [EDGE, OPEN, OPEN]),
        ("mmt_deductive", [0.8, 0.4, np.nan, np.nan], [0.8, 0.5, 0.5], [OK, OPEN, OK]),
    ],
)
def test_values_and_statuses(name, answers, values, statuses):
    model = compiled_model(name)
    estimates = fit_dataset(model, dataset(model, [answers])).estimates
    np.testing.assert_allclose(estimates.values[0], values, atol=1e-4)
    assert [STATUS_NAMES[status] for status in estimates.status[0]] == statuses


def test_an_estimate_that_runs_off_to_infinity_is_at_the_boundary():
    model = compiled_model("logistic")
    estimates = fit_dataset(model, dataset(model, [[1, 1, 1, 1]])).estimates
    assert (estimates.status == Status.BOUNDARY).all()
    assert (estimates.values * [-1, 1, -1] > 12).all()


def test_mmt_follows_the_rule_and_its_algebra():
    model = compiled_model("mmt")
    estimates = fit_dataset(model, dataset(model, edgy_ratings(500, seed=21))).estimates
    mp, ac = model.predict(estimates.values).T[:2, :, None]
    # Only r(1 - e) and r(1 - a) are known, so r can be anything from the larger of them up to 1.
    least = np.maximum(mp, ac)
    assert np.array_equal(estimates.status[:, 0] == Status.UNDETERMINED, least[:, 0] < 0.998)
    r = np.maximum(least, 1e-9) + (1 - least) * np.linspace(0, 1, 2001)
    nearest = np.min((r - 0.5) ** 2 + (0.5 - mp / r) ** 2 + (0.5 - ac / r) ** 2, axis=1)
    assert (np.sum((estimates.values[:, [0, 2, 3]] - 0.5) ** 2, axis=1) <= nearest + 1e-5).all()


@pytest.mark.parametrize(
    "name", ["eps_mmt", "logistic", "mmt_deductive", "suppositional_exclusive"]
)
def test_the_reported_values_give_the_reported_fit(name):
    model, ratings = compiled_model(name), edgy_ratings(300, seed=22)
    fit = fit_dataset(model, dataset(model, ratings))
    predicted = model.predict(fit.estimates.values)[:, :4]
    np.testing.assert_allclose(fit.predictions, predicted, atol=1e-5)
    again = np.sum((predicted - ratings) ** 2, axis=1)
    np.testing.assert_allclose(again, fit.loss, atol=1e-5)


def test_two_separate_solutions_make_a_parameter_undetermined(write):
    model = compiled_model(
        write("m.yaml", "parameters: [a, b, c]\npredict: {A: a*b, B: (a + b)/2, C: c}")
    )
    estimates = fit_dataset(model, dataset(model, [[0.16, 0.5, 0.3], [0.18, 0.55, 0.7]])).estimates
    assert estimates.status.tolist() == [[Status.UNDETERMINED, Status.UNDETERMINED, Status.OK]] * 2
    np.testing.assert_allclose(
        np.sort(estimates.values[:, :2]), [[0.2, 0.8], [0.2, 0.9]], atol=1e-6
    )


def test_a_derived_combination_is_determined_where_its_parts_are_not(write):
    model = compiled_model(write("m.yaml", "extends: mmt\nderived: {valid: r*(1 - e), odd: r + e}"))
    estimates = fit_dataset(model, dataset(model, [[0.6, 0.3, 0.15, 0.3]])).estimates
    assert estimates.status[0, 4:].tolist() == [Status.OK, Status.UNDETERMINED]
    assert estimates.values[0, 4] == pytest.approx(0.6)
