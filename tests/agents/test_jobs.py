import json
import logging
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import job_samples
import pytest
from support import DATA

from grapplewise.agents.jobs import Job, run_jobs
from grapplewise.agents.jobs.store import read_saved
from grapplewise.rules import BadInput
from grapplewise.solver.budget import cores


@pytest.fixture(autouse=True)
def saved(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path))
    return tmp_path / "jobs"


@pytest.fixture
def diary(tmp_path):
    return tmp_path / "diary"


def squares(numbers, diary, **keys):
    return [Job(job_samples.square, {"number": number, "diary": str(diary)}, **keys) for number in numbers]


def test_processes_keep_the_order_and_survive_failing_jobs(diary, capfd):
    failing = [Job(job_samples.fail, {"how": how}) for how in ("raise", "exit", "set")]
    jobs = [*squares([3], diary), *failing, *squares([4, 3], diary), Job(job_samples.threads)]
    *outcomes, threads = run_jobs(jobs, workers=2)
    assert [each.result for each in outcomes] == [{"square": 9}, None, None, None, {"square": 16}, {"square": 9}]
    assert [each.error for each in outcomes[1:4]] == [
        "ZeroDivisionError: division by zero",
        "its process died, with exit status 7",
        "TypeError: Object of type set is not JSON serializable",
    ]
    assert sorted(diary.read_text().split()) == ["3", "4"]
    assert threads.result == [max(1, cores() // 2), str(max(1, cores() // 2))]
    assert capfd.readouterr().out == ""


def test_a_job_past_its_time_limit_is_stopped_and_the_next_one_runs(diary, tmp_path):
    hanging = Job(job_samples.wait_for, {"mark": str(tmp_path / "pid")}, seconds=0.5)
    stopped, square = run_jobs([hanging, *squares([3], diary)], workers=1)
    assert (stopped.error, square.result) == ("it was stopped after 0.5 s", {"square": 9})


def test_an_interrupted_run_goes_on_from_its_finished_jobs(diary, caplog):
    jobs = squares(range(4), diary, keep=False)
    with pytest.raises(KeyboardInterrupt):
        run_jobs([*jobs[:2], Job(job_samples.fail, {"how": "interrupt"}), *jobs[2:]], workers=0)
    with caplog.at_level(logging.INFO, "grapplewise"):
        assert [each.result["square"] for each in run_jobs(jobs, workers=0)] == [0, 1, 4, 9]
    assert diary.read_text().split() == ["0", "1", "2", "3"]
    assert "2 of 4 jobs were saved" in caplog.text
    assert "4 of 4 jobs done" in caplog.text


def test_a_result_is_reused_only_while_nothing_has_changed(diary, monkeypatch):
    def done(jobs, **keys):
        diary.write_text("")
        run_jobs(jobs, workers=0, **keys)
        return bool(diary.read_text())

    assert [done(squares([2], diary)), done(squares([2], diary))] == [True, False]
    assert done(squares([2], diary), fresh=True)
    assert done(squares([2], diary, depends="other weights"))
    assert [done(squares([5], diary, keep=False)) for _ in range(2)] == [True, True]
    monkeypatch.setattr("grapplewise.agents.jobs.job.code_version", lambda: "edited")
    assert done(squares([2], diary))


@pytest.mark.parametrize(
    "damage", [b"", b'{"format": 1, "resu', b"[]", b"\xff\x00", b'{"format": 1}', b'{"format": "1"}']
)
def test_a_damaged_result_is_worked_out_again(damage, diary, saved):
    (job,) = squares([6], diary)
    saved.mkdir()
    (saved / f"{job.key}.json").write_bytes(damage)
    assert run_jobs([job], workers=0)[0].result == {"square": 36}


@pytest.mark.parametrize("result", [{"square": 37}, {}, None, "36"])
def test_a_result_that_was_changed_is_worked_out_again(result, diary, saved):
    (job,) = squares([6], diary)
    run_jobs([job], workers=0)
    path = saved / f"{job.key}.json"
    for damaged in (json.loads(path.read_text()), {"format": 1}):
        path.write_text(json.dumps(damaged | {"result": result}))
        assert run_jobs([job], workers=0)[0].result == {"square": 36}


def test_another_jobs_file_is_not_reused(diary, saved):
    five, six = squares([5, 6], diary)
    run_jobs([five], workers=0)
    shutil.copy(saved / f"{five.key}.json", saved / f"{six.key}.json")
    assert run_jobs([six], workers=0)[0].result == {"square": 36}


def test_the_first_format_opens_and_a_later_one_is_refused_untouched(diary, saved):
    sample = DATA / "formats" / "job-1.json"
    assert read_saved(sample) == {"result": {"square": 36}}
    (job,) = squares([6], diary)
    saved.mkdir()
    later = Path(shutil.copy(sample, saved / f"{job.key}.json"))
    later.write_text(text := json.dumps(json.loads(sample.read_text()) | {"format": 2}))
    with pytest.raises(BadInput, match="format 2 is from a later"):
        run_jobs([job], workers=0, fresh=True)
    assert later.read_text() == text


def test_a_folder_that_cannot_be_written_costs_no_results(diary, saved, caplog):
    saved.write_text("in the way")
    assert run_jobs(squares([2], diary), workers=0)[0].result == {"square": 4}
    assert "can't be saved" in caplog.text


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_its_run(stop, tmp_path):
    mark = tmp_path / "pid"
    script = (
        "import signal, sys, job_samples; from grapplewise.agents.jobs import *;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "run_jobs([Job(job_samples.wait_for, {'mark': sys.argv[1]})])"
    )
    command = [sys.executable, "-B", "-c", script, str(mark)]
    with subprocess.Popen(command, cwd=DATA.parent, stderr=subprocess.PIPE, text=True) as run:
        while not (mark.exists() and mark.read_text()):
            assert run.poll() is None
            time.sleep(0.05)
        run.send_signal(stop)
        # The worker shares this pipe, which ends only when both are gone.
        said = run.communicate(timeout=30)[1]
    assert ("Run the same command again" in said) == (stop == signal.SIGINT)


def test_what_cannot_be_sent_is_refused():
    with pytest.raises(BadInput, match="top of a module"):
        run_jobs([Job(lambda: 1)])
    with pytest.raises(BadInput, match="must be JSON data"):
        run_jobs([Job(job_samples.square, {"number": {1}})])
    with pytest.raises(BadInput, match="either a number of workers or a cluster"):
        run_jobs([], workers=2, cluster="127.0.0.1:1")


@pytest.mark.parametrize("address", ["", "nonsense", "tcp://127.0.0.1", "http://127.0.0.1:1", "127.0.0.1:99999", "[:1"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(BadInput, match="Write it as tcp://HOST:PORT"):
        run_jobs([], cluster=address)


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))  # ours, and never listened on
        yield f"127.0.0.1:{held.getsockname()[1]}"


def test_an_unreachable_cluster_is_named(closed_port, monkeypatch):
    monkeypatch.setattr("grapplewise.agents.jobs.cluster._CONNECT_SECONDS", 0.3)
    with pytest.raises(BadInput, match=f"no Dask scheduler answers at tcp://{closed_port}"):
        run_jobs([], cluster=closed_port)


def test_without_dask_the_extra_is_named(closed_port, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(BadInput, match=r"pip install '\.\[cluster\]'"):
        run_jobs([], cluster=closed_port)
