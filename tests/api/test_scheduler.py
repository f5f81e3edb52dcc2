"""Commands give the same numbers on a Dask cluster as they do here."""

import distributed
import pytest

POWER = ("power", "one_high_threshold", "--values", "Do=.1, g=.5", "--null", "Do = 0")
COMPARE = ("compare", "counts.csv", "pair_clustering", "--restrict", "r < u")
RECOVER = ("recover", "mmt", "mmt_deductive", "--participants", 20)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path_factory.mktemp("dask"),
        silence_logs=50,
    ) as started:
        yield started


@pytest.mark.parametrize(
    "command",
    [(*POWER, "--draws", 200), (*COMPARE, "--bootstrap", 20), RECOVER],
    ids=lambda command: command[0],
)
def test_a_cluster_does_the_work_and_changes_nothing(cli, cluster, write, monkeypatch, command):
    monkeypatch.chdir(write("counts.csv", "E1,E2,E3,E4,F1,F2\n90,14,84,212,102,298").parent)
    before = cluster.scheduler.n_tasks
    remote = cli(*command, "--json", "--scheduler", cluster.scheduler_address).json
    assert cluster.scheduler.n_tasks > before
    assert remote == cli(*command, "--json").json
