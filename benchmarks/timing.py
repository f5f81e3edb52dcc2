"""Times things on one core. Import it before numpy."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

for _threads in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[_threads] = "1"
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

HERE = Path(__file__).parent
MPTGEN = [sys.executable, "-m", "mptgen"]


def seconds(job, repeats=1):
    """The median wall time of `job`, and its last result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def run(*command):
    """A whole process's output."""
    return subprocess.run(
        list(map(str, command)), check=True, capture_output=True, text=True
    ).stdout


def report(job, ours, peer, theirs):
    print(
        f"{job:<58} {ours:8.3f} s   {peer:<10} {theirs:8.2f} s   {theirs / ours:6.1f}x", flush=True
    )
