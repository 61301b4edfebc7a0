import os
import signal
from contextlib import closing
from functools import partial

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import rarity_core as rl
from rarity_core.comparison.run import Run
from rarity_core.data import limits
from rarity_core.data.large import parts
from rarity_core.methods.choice import choices_of
from rarity_core.parallel import cluster as cluster_module
from rarity_core.parallel.jobs import workers_for
from tests.helpers import comes_true, compared, mixed, protocol_for

KEYS = ["smotenc", "random_under", "threshold_moving"]


def small_cluster(port=0):
    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None, "scheduler_port": port}
    return LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **options)


def check_counting_while_a_worker_dies(cluster, folder, monkeypatch):
    rng = np.random.default_rng(0)
    for place in range(8):
        y = rng.random(500) < 0.05
        rows = pd.DataFrame({"y": y, "s": rng.normal(y), "v": rng.uniform(1, 9, 500)})
        rows.to_parquet(folder / f"part-{place}.parquet")
    monkeypatch.setattr(limits, "MAX_ROWS", 1_000)
    monkeypatch.setattr(parts, "SHARE_ROWS", 500)
    keywords = {"label": "y", "scores": "s", "weight": "v", "threshold": 0.5}
    local = rl.evaluate(folder, **keywords).to_dict()
    with Client(cluster) as client:
        victims = list(client.run(os.getpid).values())[:1]
    submit = cluster_module.Cluster.submit

    def submit_and_kill(workers, calls):
        job = submit(workers, calls)
        if victims:
            os.kill(victims.pop(), signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
        return job

    monkeypatch.setattr(cluster_module.Cluster, "submit", submit_and_kill)
    assert rl.evaluate(folder, scheduler=cluster.scheduler_address, **keywords).to_dict() == local
    assert not victims


@pytest.mark.thorough
def test_a_cluster_gives_the_local_results_also_when_a_worker_is_killed(tmp_path, monkeypatch):
    frame = mixed()
    plan = {"learner": "tree", "repeats": 4}
    local = compared(frame, KEYS, **plan).to_dict()
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        address = cluster.scheduler_address
        with Client(cluster) as client, closing(workers_for(address)) as workers:
            victim = next(iter(client.run(os.getpid).values()))
            run = Run(protocol_for(frame, **plan), choices_of(KEYS), workers)
            while len(run.job.results) < 3:
                run.job.wait(0.005)
            os.kill(victim, signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
            assert not run.job.done and run.job.wait(180)
        assert run.comparison().to_dict() == local
        remote = rl.compare(frame, label="y", methods=KEYS, scheduler=address, **plan).to_dict()
        assert remote["methods"] == local["methods"]
        check_counting_while_a_worker_dies(cluster, tmp_path, monkeypatch)


def test_an_address_that_is_none_is_refused():
    with pytest.raises(rl.InputError, match="No Dask scheduler"):
        workers_for("nonsense://here")


def test_without_workers_a_run_says_so_once_and_goes_on_when_one_joins(caplog):
    with small_cluster() as cluster, closing(workers_for(cluster.scheduler_address, -1)) as workers:
        cluster.scale(0)
        assert comes_true(lambda: not cluster.scheduler.workers)
        job = workers.submit({"call": partial(abs, -2)})
        assert comes_true(lambda: "waiting for workers" in job.progress[1])
        cluster.scale(1)
        assert job.wait(60) and job.results == {"call": 2}
        assert job.progress[1] == "1 of 1 fits"
    assert caplog.text.count("the run is waiting for workers") == 1


def test_a_dead_scheduler_is_named_and_the_next_run_connects_again(monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 2)
    calls = dict.fromkeys(range(3), partial(abs, -2))
    with small_cluster() as cluster:
        address = cluster.scheduler_address
        workers = workers_for(address)
        cluster.scale(0)
        assert comes_true(lambda: not cluster.scheduler.workers)
        interrupted = workers.submit(calls)
        assert comes_true(lambda: cluster.scheduler.tasks)
    with closing(workers):
        assert interrupted.wait(60)
        while_dead = workers.submit(calls)
        assert while_dead.wait(60)
        for failure in [*interrupted.results.values(), *while_dead.results.values()]:
            assert f'scheduler at "{address}" stopped answering' in failure.reason
        with small_cluster(port=int(address.rpartition(":")[2])):
            again = workers.submit(calls)
            assert again.wait(60) and list(again.results.values()) == [2, 2, 2]
