"""Count models against MPTinR, or against a scipy loop where MPTinR is not installed.

The data are simulated unless files in the same design are given.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

from timing import HERE, MPTGEN, report, run, seconds  # isort: skip

import numpy as np
import two_high_threshold as design
from scipy.optimize import minimize

from mptgen.api._changes import changes_of
from mptgen.api._inputs import model_and_data
from mptgen.datasets.roles import Roles
from mptgen.fitting.fit import fit_dataset
from mptgen.fitting.problem import problem_of
from mptgen.stats.count_measures import g_squared
from mptgen.stats.fia import fia, log_volume
from mptgen.stats.pooling import pooled
from mptgen.stats.resampling import bootstrap_estimates
from mptgen.stats.uncertainty import Settings, Uncertainty


def mptinr(job, model, data):
    elapsed, *g2 = map(float, run("Rscript", HERE / "mptinr.R", job, model, data).split())
    return elapsed, np.array(g2)


def has_mptinr():
    try:
        run("Rscript", "-e", "library(MPTinR)")
    except (OSError, subprocess.CalledProcessError):
        return False
    return True


def scipy_loop(rows):
    """L-BFGS-B with an exact gradient, from five starts. It stops 1e-6 short of a boundary."""
    starts, bounds = np.random.default_rng(0).uniform(0.1, 0.9, (5, 7)), [(1e-6, 1 - 1e-6)] * 7
    return np.array(
        [
            min(
                minimize(design.g_squared, x, (row,), "L-BFGS-B", True, bounds=bounds).fun
                for x in starts
            )
            for row in rows
        ]
    )


def cold(job):
    """Nothing is kept between calls but the loaded module and the data."""

    def run_cold():
        problem_of.cache_clear()
        log_volume.cache_clear()
        return job()

    return seconds(run_cold, 5)


def like_mptinr(model, data):
    """What MPTinR's default gives: G², estimates and standard errors, each and pooled."""
    fits = [fit_dataset(model, data), fit_dataset(model, pooled(data))]
    assert all(len(Uncertainty(fit, Settings()).errors) for fit in fits)
    return g_squared(fits[0])


def main(folder, many, few):
    spec = folder / "two_high_threshold.model"
    spec.write_text(design.EQUATIONS)
    many = many or design.write_simulated(folder / "many.csv", 1000)
    few = few or design.write_simulated(folder / "few.csv", 40)
    model, data = model_and_data(spec, many, changes_of(), Roles())
    installed = has_mptinr()

    job = f"{len(data):,} people, in process"
    fast, ours = cold(lambda: like_mptinr(model, data))
    peers = {"scipy loop": seconds(lambda: scipy_loop(data.values))}
    peers |= {"MPTinR": mptinr("fit", spec, many)} if installed else {}
    for peer, (slow, theirs) in peers.items():
        report(job, fast, peer, slow)
        worse, better = np.sum(theirs > ours + 1e-5), np.sum(theirs < ours - 1e-5)
        print(f"  its G² is worse by over 1e-5 for {worse} people, and better for {better}")
    whole = seconds(lambda: run(*MPTGEN, "fit", spec, many, "--json"), 3)[0]
    report("  whole process, with intervals and FIA as well", whole, peer, slow)
    if not installed:
        return

    together = pooled(model_and_data(spec, few, changes_of(), Roles())[1])
    rng = np.random.default_rng(0)
    fast, _ = cold(lambda: bootstrap_estimates(fit_dataset(model, together), 1000, True, 0.95, rng))
    report("1,000 bootstrap refits", fast, "MPTinR", mptinr("bootstrap", spec, few)[0])
    for job, restriction in [("fia", None), ("fia_order", "G1 < G2 < G3 < G4 < G5")]:
        restricted, _ = model_and_data(spec, few, changes_of(restriction), Roles())
        fit = fit_dataset(restricted, together)
        fast, _ = cold(lambda fit=fit: fia(fit, 200_000))
        report(
            f"FIA, 200,000 draws, {restriction or 'plain'}",
            fast,
            "MPTinR",
            mptinr(job, spec, few)[0],
        )
    fast, _ = seconds(lambda: run(*MPTGEN, "fit", spec, few), 5)
    slow, _ = seconds(lambda: mptinr("fit", spec, few), 3)
    report("mptgen fit on 40 people, whole process", fast, "Rscript", slow)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--many", type=Path, help="a CSV file of about 1,000 people")
    parser.add_argument("--few", type=Path, help="a CSV file of 40 people")
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), **vars(parser.parse_args()))
