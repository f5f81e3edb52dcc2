import os
import signal
import socket
import threading
import time

import distributed
import numpy as np
import pytest

from mptgen import InputError
from mptgen.api._compiled import compiled_model
from mptgen.fitting.fit import fit_dataset
from mptgen.fitting.workers import Workers
from tests.fitting.arrays import dataset, edgy_ratings


@pytest.fixture
def job(write):
    """A user's own model, whose file is gone, on enough tasks for several chunks."""
    spec = write("mine.yaml", "extends: suppositional_exclusive\nrestrict: s < m")
    model = compiled_model(spec)
    spec.unlink()
    return model, dataset(model, edgy_ratings(8000, seed=5))


def test_cores_do_not_change_results(job):
    alone, together = fit_dataset(*job), fit_dataset(*job, Workers(jobs=2))
    assert np.array_equal(alone.loss, together.loss)
    assert np.array_equal(alone.estimates.values, together.estimates.values)


def test_a_cluster_gives_the_same_even_if_a_worker_is_killed(job, tmp_path):
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path,
        silence_logs=50,
    ) as cluster:
        killed = []

        def kill_a_busy_worker():
            deadline = time.monotonic() + 60
            while not killed and time.monotonic() < deadline:
                for nanny in cluster.workers.values():
                    worker = cluster.scheduler.workers.get(nanny.worker_address)
                    if not killed and worker and worker.processing:
                        os.kill(nanny.pid, signal.SIGKILL)
                        killed.append(nanny.pid)
                time.sleep(0.01)

        killer = threading.Thread(target=kill_a_busy_worker)
        killer.start()
        remote = fit_dataset(*job, Workers(scheduler=cluster.scheduler_address))
        killer.join()
    assert killed
    assert np.array_equal(remote.loss, fit_dataset(*job).loss)


def test_a_scheduler_that_is_not_there(monkeypatch):
    monkeypatch.setattr("mptgen.fitting.workers.CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        workers = Workers(scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}")
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            workers.map(abs, [(1,)], "")
