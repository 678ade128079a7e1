"""Slow work is bounded, and holds nothing else up."""

import pytest
from fastapi.testclient import TestClient
from web_jobs import wait_for
from web_support import DUEL, until

from grapplewise.agents.jobs import Job
from grapplewise.app.web import routes, work_queue
from grapplewise.app.web.guard import Refused
from grapplewise.app.web.routes import documents
from grapplewise.app.web.work_queue import MOST_WAITING, WorkQueue


@pytest.fixture
def queue():
    yield (made := WorkQueue())
    made.close()


def ask(queue, gate, answer):
    return queue.ask(str(answer), Job(wait_for, {"path": str(gate), "answer": answer}))


def outcome(queue, gate, answer):
    return until(lambda: (found := ask(queue, gate, answer)).state in ("done", "failed") and found)


def test_the_queue_is_short_and_one_job_is_asked_for_once(queue, tmp_path, monkeypatch):
    monkeypatch.setattr(work_queue, "_FORGOTTEN_SECONDS", 1000)
    gate = tmp_path / "gate"
    for _ in range(3):
        states = [ask(queue, gate, answer).state for answer in range(1, MOST_WAITING + 2)]
        assert states == ["working"] + ["waiting"] * MOST_WAITING
    with pytest.raises(Refused, match="busy"):
        ask(queue, gate, 99)
    gate.touch()
    assert outcome(queue, gate, 4).result == 0.25
    gate.unlink()
    assert ask(queue, gate, 2) == ("done", 0.5, None, None)


def test_what_nobody_waits_for_any_more_is_dropped(queue, tmp_path, monkeypatch):
    monkeypatch.setattr(work_queue, "_FORGOTTEN_SECONDS", 0)
    gate = tmp_path / "gate"
    for answer in range(1, 20):
        ask(queue, gate, answer)
    gate.touch()
    assert outcome(queue, gate, 20).result == 0.05
    assert [answer for answer in range(1, 19) if queue.result(str(answer))] == [1]


def test_a_job_tells_how_far_it_has_got(queue, tmp_path):
    assert until(lambda: ask(queue, tmp_path / "gate", 4).progress) == 0.25
    (tmp_path / "gate").touch()
    assert outcome(queue, tmp_path / "gate", 4).result == 0.25


def test_a_failure_is_told_and_then_tried_again(queue, tmp_path):
    assert "division by zero" in outcome(queue, tmp_path, 0).error
    assert ask(queue, tmp_path, 0).state == "working"


def test_a_job_that_runs_too_long_is_stopped_and_the_queue_goes_on(queue, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(work_queue, "_MOST_SECONDS", 0.2)
        assert "stopped after 0.2 s" in outcome(queue, tmp_path / "never", 1).error
    assert outcome(queue, tmp_path, 2).result == 0.5


def test_an_endless_report_holds_up_neither_the_card_nor_the_fight(tmp_path, monkeypatch):
    def job(_stores, kind, _subject):
        return Job(wait_for, {"path": str(tmp_path / "never" if kind == "report" else tmp_path), "answer": 1}), False

    monkeypatch.setattr(documents, "_job", job)
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path))
    with TestClient(routes.make_app(), base_url="http://localhost") as page:
        assert page.post("/api/papers/report", json={}).json()["state"] == "working"
        fight = page.post("/api/fights", json={"line_up": DUEL, "settings": {"ai": "none"}}).json()["id"]
        assert page.get(f"/api/fights/{fight}/advice").json()["line"]
        assert until(lambda: page.post("/api/papers/card", json={}).json()["result"])["url"].startswith("/papers/card/")
        assert page.post("/api/papers/report", json={}).json()["state"] == "working"
