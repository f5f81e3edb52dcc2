"""The thesis's method: one SLSQP run per participant, minimising RMSE with numerical gradients.

It uses nothing from mptgen. Each objective is vectorised over a participant's tasks, which
favours it. Run as a script, it prints each model's mean RMSE in Experiments 5 and 6.
"""

import csv
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

DATA = Path(__file__).parents[1] / "data"
INFERENCES = ("MP", "AC", "DA", "MT")


def mental_models(r, f, a, e=0.0, d=1.0):
    return r * (1 - e), r * (1 - a) * d, r * f * (1 - a), r * f * (1 - e) * d


def sequential(b, c, i, s, s_star):
    both = c * i
    return b, b * c, b * (c * s_star * (1 - i) + i), b * ((1 - s) * both * (2 - both) + s)


def exclusive(b, m, c, i, s):
    return b, b * m * c, b * m * i, b * (m * c * i * (2 - c * i) + (1 - m) * s)


def worlds(p1, p2, p3, p4):
    return p4 / (p3 + p4), p4 / (p2 + p4), p1 / (p1 + p2), p1 / (p1 + p3)


def oaksford_chater(a, b, epsilon):
    neither = 1 - b - a * epsilon
    return 1 - epsilon, a * (1 - epsilon) / b, neither / (1 - a), neither / (1 - b)


def logistic(b0, b1, b0_star):
    return [1 / (1 + np.exp(x)) for x in (-b0 - b1, -b0_star - b1, b0, b0_star)]


UNIT, OPEN, FREE = (0, 1), (1e-9, 1 - 1e-9), (None, None)
MODELS = {  # equations, parameters per task, their bounds and their start
    "mmt": (mental_models, 4, UNIT, 0.5),
    "mmt_deductive": (mental_models, 3, UNIT, 0.5),
    "mmt_directionality": (mental_models, 5, UNIT, 0.5),
    "suppositional_sequential": (sequential, 5, UNIT, 0.5),
    "suppositional_exclusive": (exclusive, 5, UNIT, 0.5),
    "eps_mmt": (worlds, 4, OPEN, 0.25),
    "oaksford_chater": (oaksford_chater, 3, OPEN, 0.5),
    "logistic": (logistic, 3, FREE, 0.0),
}


def read(study):
    """Each participant's ratings, as (inferences, tasks)."""
    people = {}
    with (DATA / f"{study}.csv").open() as file:
        for row in csv.DictReader(file):
            task = people.setdefault(row["id"], {}).setdefault(row["content"], {})
            task[row["inference"]] = float(row["response"]) / 100
    return [
        np.array([[task[name] for task in tasks.values()] for name in INFERENCES])
        for tasks in people.values()
    ]


@np.errstate(all="ignore")
def fit_participant(model, ratings):
    equations, count, bounds, start = MODELS[model]

    def rmse(x):
        return np.sqrt(np.mean((np.array(equations(*x.reshape(count, -1))) - ratings) ** 2))

    simplex = {"type": "eq", "fun": lambda x: x.reshape(count, -1).sum(axis=0) - 1}
    x = np.full(count * ratings.shape[1], start)
    constraints = [simplex] if model == "eps_mmt" else []
    return minimize(rmse, x, method="SLSQP", bounds=[bounds] * len(x), constraints=constraints).fun


def fit_all(studies):
    return {
        (study, model): np.array([fit_participant(model, ratings) for ratings in people])
        for study, people in studies.items()
        for model in MODELS
    }


if __name__ == "__main__":
    for (study, model), errors in fit_all({name: read(name) for name in ("exp5", "exp6")}).items():
        print(study, model, f"{errors.mean():.4f}")
