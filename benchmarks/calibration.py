"""Coverage of 95% intervals and type-I error of the test of fit at 0.05, by simulation."""

import tempfile
from pathlib import Path

import numpy as np
import two_high_threshold as design
from optima import fitted

from mptgen.api._changes import changes_of
from mptgen.api._compiled import compiled_model
from mptgen.stats.resampling import draw_counts
from mptgen.stats.uncertainty import Settings, Uncertainty, chi2_p

SETS, AT_ONCE, TRIALS = 2000, 100, 100
RISING = [0.15, 0.3, 0.5, 0.7, 0.85]
CASES = {  # the restriction, then Do, Dn and the five biases
    "inside": (None, 0.5, 0.4, RISING),
    "Dn = 0": (None, 0.5, 0.0, RISING),
    "order, with ties": ("G1 < G2 < G3 < G4 < G5", 0.5, 0.4, [0.2, 0.2, 0.5, 0.8, 0.8]),
}


def main(spec):
    rng = np.random.default_rng(0)
    print("truth              profile  Wald   Wald outside | default p  conditional  nominal χ²")
    for case, (restriction, old, new, biases) in CASES.items():
        model = compiled_model(spec, changes_of(restriction))
        values = {"Do": old, "Dn": new, **{f"G{i}": g for i, g in enumerate(biases, 1)}}
        truth = np.array([values[name] for name in model.parameters])
        counts = draw_counts(model, model.predict(truth), np.full((SETS, 20), TRIALS), rng)

        whole = Uncertainty(fitted(model, counts), Settings())
        ends, estimates = whole.intervals, whole.fit.estimates.values
        profile = np.mean((ends["lower"] <= truth) & (truth <= ends["upper"]), axis=0)
        wald = np.mean(
            np.abs(estimates - truth) <= 1.96 * np.nan_to_num(whole.errors) + 1e-9, axis=0
        )
        outside = np.mean(np.abs(estimates - 0.5) + 1.96 * whole.errors > 0.5, axis=0).max()
        # In studies of this size p is bootstrapped; among all 2,000 it is the conditional χ².
        studies = (fitted(model, part) for part in np.split(counts, SETS // AT_ONCE))
        each = [Uncertainty(fit, Settings(seed=i)) for i, fit in enumerate(studies)]
        default = np.concatenate([study.p_values[0] for study in each])
        nominal = chi2_p(whole.measures.columns["g2"], whole.measures.columns["df"])
        errors = "  ".join(
            f"{np.mean(p <= 0.05):9.3f}" for p in (default, whole.p_values[0], nominal)
        )
        ranges = "  ".join(f"{c.min():.3f}-{c.max():.3f}" for c in (profile, wald))
        print(f"{case:<17}  {ranges}  {outside:.3f} | {errors}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch) / "biases.model").write_text(design.EQUATIONS)
        main(path)
