"""Whole-process time and peak memory on large simulated inputs, reading and writing included."""

import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

from timing import MPTGEN, run  # isort: skip

import numpy as np
import two_high_threshold as design


def measure(job, *arguments):
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([*MPTGEN, *map(str, arguments)], stdout=quiet, stderr=quiet)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0, arguments
    print(
        f"{job:<58} {time.perf_counter() - start:8.1f} s {usage.ru_maxrss / 1024:8.0f} MB",
        flush=True,
    )


def write_ratings(path, tasks):
    """Ten tasks a person. A third of the answers are 0 or 100, and the rest uniform."""
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        file.write("id,content,inference,response\n")
        for task in range(tasks):
            for name, rating in zip(
                ("MP", "AC", "DA", "MT"), rng.integers(-25, 126, 4).tolist(), strict=True
            ):
                file.write(f"{task // 10},C{task % 10},{name},{min(max(rating, 0), 100)}\n")
    return path


def write_large_model(path):
    """64 trees of 24 paths into 10 categories each, on 236 parameters that the trees share."""
    rng = random.Random(1)

    def paths(names, leaves):
        if leaves == 1:
            return [[]]
        halves = {names[0]: leaves // 2, f"(1-{names[0]})": leaves - leaves // 2}
        return [
            [edge, *rest]
            for edge, share in halves.items()
            for rest in paths(rng.sample(names[1:], len(names) - 1), share)
        ]

    lines = []
    for tree in range(64):
        numbers = [(3 * tree + k) % 192 for k in (0, 1, 2, 5, 100)]
        numbers += [192 + (tree + 7 * k) % 44 for k in range(4)]
        for index, edges in enumerate(paths([f"p{n}" for n in numbers], 24)):
            lines.append(f"t{tree} c{tree}_{index % 10} {'*'.join(edges)}")
    path.write_text("\n".join([str(len(lines)), *lines]))
    return path


def main(folder):
    os.environ["MPTGEN_CACHE"] = str(folder / "cache")
    large, counts = write_large_model(folder / "large.eqn"), folder / "large.csv"
    measure("build the 236-parameter model", "build", large, "--out", folder)
    run(*MPTGEN, "simulate", large, "--participants", 1, "--trials", 200, "--out", counts)
    measure("fit it, with intervals and p", "fit", large, counts)
    for tasks in (100_000, 1_000_000):
        data = write_ratings(folder / "ratings.csv", tasks)
        options = "--task", "content", "--scale", 100, "--out", folder / "out"
        measure(f"eps_mmt on {tasks:,} tasks", "fit", "eps_mmt", data, *options)
    spec = folder / "two_high_threshold.model"
    spec.write_text(design.EQUATIONS)
    for people in (10_000, 100_000):
        data = design.write_simulated(folder / "counts.csv", people)
        measure(
            f"two-high-threshold on {people:,} people", "fit", spec, data, "--out", folder / "out"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
