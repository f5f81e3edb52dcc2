from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mptgen
from mptgen.api._compiled import compiled_model
from mptgen.datasets.study import load_study
from mptgen.fitting.fit import fit_dataset
from mptgen.stats.nearest import nearest_allowed, predict_or_keep
from mptgen.stats.task_pairs import TaskPairs
from mptgen.stats.transfer import predict_tasks

STUDY = """
    data: made.csv
    factors: {within: {content: any, form: any}, between: {group: any}}
"""


def study_of(write, name, theta, trials=1):
    """Noise-free data from parameters (participants, contents, forms, P), in two groups."""
    model = compiled_model(name)
    outputs = list(model.outputs[:4])
    index = pd.MultiIndex.from_product(map(range, theta.shape[:3]), names=["id", "content", "form"])
    values = trials * model.predict(theta)[..., :4].reshape(-1, 4)
    frame = pd.DataFrame(values, index, outputs).reset_index()
    write("made.csv", frame.assign(group=frame.id % 2).to_csv(index=False))
    return write("study.yaml", STUDY)


def shifts(seed, *shape):
    found = np.random.default_rng(seed).uniform(-0.04, 0.04, (*shape, 4))
    return found - found.mean(axis=-1, keepdims=True)


def errors(result):
    return result.results.groupby("method").rmse.max()


def test_constants_of_the_participants_own_group_predict_exactly(write):
    theta = 0.25 + shifts(0, 6, 1, 1) + np.tile(shifts(1, 2, 3, 2), (3, 1, 1, 1))
    result = mptgen.transfer(study_of(write, "eps_mmt", theta), model="eps_mmt")
    assert errors(result).constant < 1e-5
    assert errors(result).individual > 0.01
    assert (result.results[["rmse_others", "rmse_own"]] > 0.01).all(axis=None)


def test_individual_differences_predict_additive_effects_exactly(write):
    theta = 0.25 + shifts(0, 6, 3, 1) + shifts(1, 6, 1, 2)
    result = mptgen.transfer(study_of(write, "eps_mmt", theta), model="eps_mmt")
    assert errors(result).individual < 1e-5
    assert errors(result).constant > 0.01
    assert result.results.query("method == 'individual'").predictions.tolist() == [72, 72]


def test_errors_match_a_plain_loop(write):
    theta = 0.25 + shifts(0, 6, 2, 1)
    answers = compiled_model("eps_mmt").predict(theta)[:, :, 0, :4]
    expected = []
    for i in range(6):
        peers = [j for j in range(i % 2, 6, 2) if j != i]
        shifted = theta[i, ::-1, 0] + (theta[peers, :, 0] - theta[peers, ::-1, 0]).mean(axis=0)
        model = compiled_model("eps_mmt").predict(shifted)[:, :4]
        guesses = np.array([model, answers[peers].mean(axis=0), answers[i, ::-1]])
        expected.append(np.sqrt(((guesses - answers[i]) ** 2).mean(axis=(1, 2))))
    result = mptgen.transfer(study_of(write, "eps_mmt", theta), model="eps_mmt")
    found = result.results[["rmse", "rmse_others", "rmse_own"]].to_numpy()[0]
    assert found == pytest.approx(np.mean(expected, axis=0), abs=1e-6)
    assert result.participants.rmse.tolist() == pytest.approx(np.array(expected)[:, 0], abs=1e-6)
    assert len(result.sources) == 2


def test_counts_are_predicted_as_proportions(write):
    theta = np.array([0.3, 0.2]) + np.arange(4)[:, None, None, None] / 10
    theta = theta + np.array([0, 0.2])[:, None, None]
    study = study_of(write, "one_high_threshold", theta, trials=1000)
    result = mptgen.transfer(study, model="one_high_threshold").results.iloc[0]
    assert result.rmse < 1e-4 < 0.1 < result.rmse_own < 1


@pytest.mark.parametrize("name", ["eps_mmt", "dual_source"])
def test_no_prediction_has_seen_its_target(name):
    model, rng = compiled_model(name), np.random.default_rng(0)
    data = load_study("exp1").skeleton(model.signature, 3)
    data = data.take((data.factors["content"].codes < 2) & (data.factors["form"].codes < 2))
    values = rng.uniform(0.3, 0.9, data.values.shape)

    def predictions():
        own = replace(data, values=values.copy())
        found = list(
            predict_tasks(fit_dataset(model, own), TaskPairs(own, ["content", "form"], []))
        )
        rows = np.vstack([np.hstack([each.predicted, each.others]) for each in found])
        return rows, np.concatenate([each.target for each in found])

    before, target = predictions()
    values[1] = [0.05, 0.95, 0.1, 0.2]
    after, _ = predictions()
    assert (target == 1).sum() == 5
    np.testing.assert_allclose(after[target == 1], before[target == 1], atol=1e-9)
    assert np.abs(after - before).max() > 0.05


def test_a_simplex_is_reached_by_the_euclidean_projection():
    theta = np.random.default_rng(0).normal(0.25, 0.4, (500, 4))
    thresholds = (np.cumsum(-np.sort(-theta), axis=1) - 1) / np.arange(1, 5)
    expected = np.maximum(theta - thresholds.max(axis=1, keepdims=True), 0)
    found = nearest_allowed(compiled_model("eps_mmt"), theta)
    np.testing.assert_allclose(found, expected, atol=2e-5)


def test_constraints_between_parameters_are_kept():
    theta = np.random.default_rng(0).uniform(-0.2, 1.2, (500, 3))
    a, b, epsilon = nearest_allowed(compiled_model("oaksford_chater"), theta).T
    assert (a * (1 - epsilon) - 3e-5 <= b).all()
    assert (b <= 1 - a * epsilon + 3e-5).all()


def test_a_ratio_of_zeros_keeps_the_sources_prediction():
    model = compiled_model("eps_mmt")
    theta = nearest_allowed(model, np.array([[0.8, 0.4, -0.1, -0.1]]))
    found = predict_or_keep(model, theta, [0, 1, 2, 3], np.full((1, 4), 0.9))
    assert found[0] == pytest.approx([0.9, 0, 0.7, 1])


def test_what_does_not_apply_is_explained(cli, write):
    assert "crossed" in cli("transfer", "exp5", "--json").json["left_out"][0]["reason"]
    assert "one task" in cli("transfer", "source_monitoring").err
    alone = study_of(write, "eps_mmt", 0.25 + shifts(0, 2, 2, 2))
    run = cli("transfer", alone, "--model", "eps_mmt")
    assert run.status == 2
    assert "no other participant" in run.err


def test_a_model_that_cannot_produce_the_answers_is_left_out(cli, write):
    study = write("study.yaml", "{data: made.csv, factors: {within: {c: [u, v]}}}")
    made = ["--patterns", "--task", "c=u,v", "--participants", 3, "--values", "r=.9,a=.5,e=.5"]
    assert cli("simulate", "mmt", *made, "--out", study.with_name("made.csv")).status == 0
    result = mptgen.transfer(study, model=["mmt", "mmt_deductive"])
    assert result.results.model.tolist() == ["mmt"]
    assert "mmt_deductive fits too few participants" in result.left_out.reason.iloc[-1]
