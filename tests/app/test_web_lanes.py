"""Slow work is bounded, and holds nothing else up."""

import pytest
from fastapi.testclient import TestClient
from web_jobs import wait_for
from web_support import DUEL, until

from grapplewise.agents.jobs import Job
from grapplewise.app.web import lanes, routes
from grapplewise.app.web.guard import Refused
from grapplewise.app.web.lanes import MOST_WAITING, Lane
from grapplewise.app.web.library import Library


@pytest.fixture
def lane():
    yield (made := Lane())
    made.close()


def ask(lane, gate, answer):
    return lane.ask(str(answer), Job(wait_for, {"path": str(gate), "answer": answer}))


def outcome(lane, gate, answer):
    return until(lambda: (found := ask(lane, gate, answer)).state in ("done", "failed") and found)


def test_the_queue_is_short_and_one_job_is_asked_for_once(lane, tmp_path, monkeypatch):
    monkeypatch.setattr(lanes, "_FORGOTTEN_SECONDS", 1000)
    gate = tmp_path / "gate"
    for _ in range(3):
        states = [ask(lane, gate, answer).state for answer in range(1, MOST_WAITING + 2)]
        assert states == ["working"] + ["waiting"] * MOST_WAITING
    with pytest.raises(Refused, match="busy"):
        ask(lane, gate, 99)
    gate.touch()
    assert outcome(lane, gate, 4).result == 0.25
    gate.unlink()
    assert ask(lane, gate, 2) == ("done", 0.5, None)


def test_what_nobody_waits_for_any_more_is_dropped(lane, tmp_path, monkeypatch):
    monkeypatch.setattr(lanes, "_FORGOTTEN_SECONDS", 0)
    gate = tmp_path / "gate"
    for answer in range(1, 20):
        ask(lane, gate, answer)
    gate.touch()
    assert outcome(lane, gate, 20).result == 0.05
    assert [answer for answer in range(1, 19) if lane.result(str(answer))] == [1]


def test_a_failure_is_told_and_then_tried_again(lane, tmp_path):
    assert "division by zero" in outcome(lane, tmp_path, 0).error
    assert ask(lane, tmp_path, 0).state == "working"


def test_a_job_that_runs_too_long_is_stopped_and_the_lane_goes_on(lane, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(lanes, "_MOST_SECONDS", 0.2)
        assert "stopped after 0.2 s" in outcome(lane, tmp_path / "never", 1).error
    assert outcome(lane, tmp_path, 2).result == 0.5


def test_an_endless_report_holds_up_neither_the_card_nor_the_fight(tmp_path, monkeypatch):
    def job(_, kind, __):
        return Job(wait_for, {"path": str(tmp_path / "never" if kind == "report" else tmp_path), "answer": 1})

    monkeypatch.setattr(routes, "_job", job)
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path))
    with TestClient(routes.make_app(Library()), base_url="http://localhost") as page:
        assert page.post("/api/papers/report", json={}).json()["state"] == "working"
        fight = page.post("/api/fights", json={"line_up": DUEL, "settings": {"ai": "none"}}).json()["id"]
        assert page.get(f"/api/fights/{fight}/advice").json()["line"]
        assert until(lambda: page.post("/api/papers/card", json={}).json()["result"])["url"].startswith("/papers/card/")
        assert page.post("/api/papers/report", json={}).json()["state"] == "working"
