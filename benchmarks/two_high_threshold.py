"""The count benchmarks' model and simulated data: five response biases, 20 categories."""

import numpy as np

OLD_ITEMS = np.array([6, 15, 30, 45, 54])
NEW_ITEMS = 60 - OLD_ITEMS
EQUATIONS = "\n".join(
    f"Do + (1-Do)*G{i}\n(1-Do)*(1-G{i})\n\n(1-Dn)*G{i}\nDn + (1-Dn)*(1-G{i})\n" for i in range(1, 6)
)
HEADER = ["id", *(f"{name}{i}" for i in range(1, 6) for name in ("hit", "miss", "fa", "cr"))]


def write_simulated(path, people, seed=0):
    rng = np.random.default_rng(seed)
    old, new = rng.beta(2, 2, (2, people, 1))
    guess = np.sort(rng.beta(1.5, 2, (people, 5)), axis=1)
    hits = rng.binomial(OLD_ITEMS, old + (1 - old) * guess)
    alarms = rng.binomial(NEW_ITEMS, (1 - new) * guess)
    counts = np.stack([hits, OLD_ITEMS - hits, alarms, NEW_ITEMS - alarms], axis=2)
    table = np.column_stack([np.arange(1, people + 1), counts.reshape(people, -1)])
    np.savetxt(path, table, "%d", ",", header=",".join(HEADER), comments="")
    return path


def g_squared(theta, counts):
    """G² and its gradient, written by hand for the scipy loop. `theta` is Do, Dn, G1 to G5."""
    old, new, guess = theta[0], theta[1], theta[2:]
    hit, alarm = old + (1 - old) * guess, (1 - new) * guess
    n = counts.reshape(5, 4).T
    totals = np.array([n[0] + n[1]] * 2 + [n[2] + n[3]] * 2)
    p = np.array([hit, 1 - hit, alarm, 1 - alarm])
    by_hit, by_alarm = 2 * (n[1] / p[1] - n[0] / p[0]), 2 * (n[3] / p[3] - n[2] / p[2])
    gradient = [
        by_hit @ (1 - guess),
        -by_alarm @ guess,
        *(by_hit * (1 - old) + by_alarm * (1 - new)),
    ]
    return 2 * np.sum(n * np.log(np.maximum(n, 1e-300) / (totals * p))), np.array(gradient)
