"""A real Dask cluster on loopback, whose workers are processes of their own."""

import logging
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import job_samples
import pytest
from distributed import LocalCluster
from support import DATA

from grapplewise.agents.arena import arena
from grapplewise.agents.jobs import Job, run_jobs
from grapplewise.agents.jobs.job import code_version
from grapplewise.rules import BadInput

# It stalls once, well after its trial, and says which Dask worker it is on.
STALLING = """
import os, pathlib, time
calls = 0
def act(observation, mask):
    global calls
    calls += 1
    mark = pathlib.Path(__file__).with_name("stalled")
    if calls > 2500 and not mark.exists():
        mark.write_text(str(os.getppid()))
        time.sleep(600)
    return mask.nonzero()[0][-1]
"""

QUIET = {"dashboard_address": None, "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    with LocalCluster(n_workers=0, host="127.0.0.1", scheduler_port=0, protocol="tcp", **QUIET) as scheduler:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address]
        command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--local-directory", str(folder)]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(DATA.parent), os.environ.get("PYTHONPATH", "")])}
        workers = [subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            scheduler.wait_for_workers(2, timeout=120)
            yield scheduler.scheduler_address, {worker.pid: worker for worker in workers}
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


@pytest.fixture(autouse=True)
def code_as_it_is_now():
    """The checkout may have been edited since the suite began, and workers would then refuse it."""
    code_version.cache_clear()


def test_an_arena_is_the_same_on_a_cluster_even_when_a_worker_is_killed(cluster, tmp_path, monkeypatch):
    address, workers = cluster
    (tmp_path / "stalling.py").write_text(STALLING)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")  # so that the path is put back afterwards
    names, mark = ["never", "stalling:act", "own_agents:drawn", "own_agents:cheats"], Path("stalled")
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(arena, "pair-bid-v0", names, games=40, cluster=address, fresh=True)
        while not (mark.exists() and mark.read_text()):
            assert not running.done(), running.result()
            time.sleep(0.05)
        workers[int(mark.read_text())].kill()
        on_cluster = running.result()
    assert [name for name, each in on_cluster.agents.items() if each.error] == ["own_agents:cheats"]
    assert on_cluster == arena("pair-bid-v0", names, games=40, workers=0, fresh=True)


def test_a_job_that_crashes_takes_no_dask_worker_with_it(cluster):
    jobs = [Job(job_samples.fail, {"how": "exit"}), Job(job_samples.square, {"number": 5}), Job(job_samples.threads)]
    crashed, square, threads = run_jobs(jobs, cluster=cluster[0], fresh=True)
    assert (crashed.error, square.result) == ("its process died, with exit status 7", {"square": 25})
    assert threads.result == [1, "1"]


def test_workers_with_other_code_are_refused(cluster, monkeypatch):
    monkeypatch.setattr("grapplewise.agents.jobs.cluster.code_version", lambda: "older")
    with pytest.raises(BadInput, match="another version of Grapplewise"):
        run_jobs([Job(job_samples.square, {"number": 1})], cluster=cluster[0], fresh=True)


def test_a_lost_scheduler_is_one_clear_error(caplog):
    with ThreadPoolExecutor(1) as thread, caplog.at_level(logging.INFO, "grapplewise"):
        with LocalCluster(n_workers=0, host="127.0.0.1", scheduler_port=0, protocol="tcp", **QUIET) as scheduler:
            jobs = [Job(job_samples.square, {"number": 1})]
            running = thread.submit(run_jobs, jobs, cluster=scheduler.scheduler_address, fresh=True)
            while not scheduler.scheduler.tasks:
                assert not running.done(), running.result()
                time.sleep(0.05)
            logging.getLogger("distributed.client").addHandler(caplog.handler)
        with pytest.raises(BadInput, match=r"the scheduler at .* was lost\. Finished jobs are saved"):
            running.result()
    logging.getLogger("distributed.client").removeHandler(caplog.handler)
    assert "Traceback" not in caplog.text
