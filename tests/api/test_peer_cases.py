"""Agreement with MPTinR and mpt on their own examples. Skipped where those are not at hand."""

import json

import numpy as np
import pandas as pd
import pytest

import mptgen
from mptgen.api._changes import changes_of
from mptgen.api._inputs import model_and_data
from mptgen.datasets.roles import Roles
from mptgen.fitting.fit import fit_dataset
from mptgen.fitting.newton import minimise

IDENTIFIED = ["broeder_2htm", "broeder_equal", "broeder_order", "arnold_2htsm"]
IDENTIFIED += ["pairclust_full", "pairclust_r_equal", "rb_fig1_saturated"]


def agrees(ours, estimates, peer, errors_apply):
    """Compares what the peer found away from the boundary. Returns how many values that was."""
    if abs(ours["g2"] - peer["G2"]) > 1e-7 or (estimates["status"] != "ok").any():
        return 0
    names = estimates["parameter"]
    np.testing.assert_allclose(estimates["value"], [peer["estimate"][n] for n in names], atol=1e-4)
    if errors_apply:
        np.testing.assert_allclose(estimates["se"], [peer["se"][n] for n in names], rtol=0.01)
    assert (ours["df"], ours["k"]) == (peer["df"], peer["k"])
    measures = [ours["aic"], ours["bic"], ours["log_likelihood"]]
    assert measures == pytest.approx([peer["AIC"], peer["BIC"], peer["loglik"]], abs=1e-5)
    return len(names)


@pytest.mark.parametrize("case", [*IDENTIFIED, "nonident_rank", "nonident_overparam"])
def test_case(peer_cases, case):
    folder = peer_cases / case
    restrict = list(folder.glob("*.restr"))
    fit = mptgen.fit(next(folder.glob("model.*")), folder / "data.csv", restrict=restrict)
    best = pd.read_csv(folder / "best_known.csv", dtype={"id": str}).set_index("id")["G2_best"]
    assert fit.pooled["g2"] <= best["aggregated"] + 1e-5
    people = fit.participants.set_index("id")
    assert (people["g2"][best.index[1:]] <= best[1:] + 1e-5).all()
    if case not in IDENTIFIED:
        assert fit.pooled["df"] == {"nonident_rank": 8, "nonident_overparam": 0}[case]
        assert (fit.estimates["status"] == "undetermined").any()
        return

    peer = json.loads((folder / "expected.json").read_text())["MPTinR"]
    # Under an order restriction MPTinR gives a bound, not a standard error.
    errors_apply = case != "broeder_order"
    assert agrees(fit.pooled, fit.pooled["estimates"], peer["aggregated"], errors_apply)
    for row in peer.get("individual") or ():
        who = str(row["id"])
        agrees(people.loc[who], fit.estimates[fit.estimates["id"] == who], row, errors_apply)
    if detail := peer.get("fia_detail_aggregated"):
        # Theirs also has an error from the share of draws that obey an order.
        theirs = np.hypot(
            (detail["CI.lnint.u"] - detail["lnInt"]) / 1.96, 0.003 * bool(detail["lnconst"])
        )
        error = np.hypot(theirs, fit.pooled["fia_error"])
        assert fit.pooled["fia"] == pytest.approx(peer["aggregated"]["FIA"], abs=3.5 * error)


def test_no_random_start_beats_the_default_on_a_thousand_people(peer_cases):
    folder = peer_cases / "broeder_2htm"
    inputs = folder / "model.model", folder / "simulated_1000.csv", changes_of(), Roles()
    (group,) = fit_dataset(*model_and_data(*inputs)).groups
    problem, found = group.problem, group.state["loss"]
    for start in np.random.default_rng(0).uniform(0.01, 0.99, (10, 7, len(found))):
        _, loss = minimise(problem.objective, start, [problem.pack(group.values)], 1e-8)
        assert (found <= loss + 1e-5).all()
