"""Eight models on Experiments 5 and 6, against the thesis's method."""

import sys

from timing import HERE, MPTGEN, report, run, seconds  # isort: skip

import numpy as np
import thesis_method

from mptgen.api._compiled import compiled_model
from mptgen.datasets.study import load_study
from mptgen.fitting.fit import Fit, search_together
from mptgen.fitting.problem import problem_of
from mptgen.fitting.workers import Workers
from mptgen.stats.rating_measures import rating_measures

STUDIES = ("exp5", "exp6")


def fit_all(jobs, statuses):
    """As in `mptgen bench`. Only the loaded modules and the data are kept between calls."""
    problem_of.cache_clear()
    fits = {key: Fit(*job, Workers()) for key, job in jobs.items()}
    search_together(list(fits.values()))
    if statuses:
        for fit in fits.values():
            assert fit.estimates
    return {key: rating_measures(fit).columns["rmse"] for key, fit in fits.items()}


def main():
    models = {name: compiled_model(name) for name in thesis_method.MODELS}
    jobs = {
        (study.name, name): (model, study.read(model.signature))
        for study in map(load_study, STUDIES)
        for name, model in models.items()
    }
    people = {name: thesis_method.read(name) for name in STUDIES}
    slow, theirs = seconds(lambda: thesis_method.fit_all(people))
    fast, ours = seconds(lambda: fit_all(jobs, statuses=False), 7)
    report("16 fits, in process", fast, "SLSQP", slow)
    report(
        "the same, with each estimate's status",
        seconds(lambda: fit_all(jobs, True), 5)[0],
        "SLSQP",
        slow,
    )
    script, _ = seconds(lambda: run(sys.executable, HERE / "thesis_method.py"))
    report(
        "mptgen bench, whole process", seconds(lambda: run(*MPTGEN, "bench"), 5)[0], "SLSQP", script
    )

    # Unconstrained Oaksford-Chater can predict outside [0, 1], so it is not the same model.
    gaps = np.concatenate([theirs[key] - ours[key] for key in ours if key[1] != "oaksford_chater"])
    print(f"Of {len(gaps)} RMSEs, SLSQP's is worse by over 1e-4 in {np.sum(gaps > 1e-4)}")
    print(f"and better by over 1e-4 in {np.sum(gaps < -1e-4)}.")


if __name__ == "__main__":
    main()
