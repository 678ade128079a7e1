"""An entry costs the same however long the fight is, and gives what a replay from the start gives."""

import random
from unittest.mock import Mock

import pytest
from support import scenario

from grapplewise.agents.advisor.learning import Reader
from grapplewise.agents.advisor.players import first_reads, reader_at
from grapplewise.app.running import Dice, Play, Redo, RunningFight, Settings, Undo
from grapplewise.app.terminal.session import Session
from grapplewise.app.terminal.table import Table
from grapplewise.files.log.acts import SetHp
from grapplewise.files.replay import Journal, journal
from grapplewise.reports import story as stories
from grapplewise.rules import Move


def started(path, seed=1):
    fight = scenario({"hp": 30, "level": 8}, [{"hp": 30, "level": 8}] * 2, encounter={"rounds": 20})
    return RunningFight.start(fight, path, Settings("none", "never", seed=seed))


def plain_reader(history):
    reader = Reader(first_reads(history))
    for beat in history.beats:
        if isinstance(beat.what, Move):
            reader.see(history.scenario_at(beat.before), beat.before.bidding, beat.what)
    return reader


@pytest.mark.parametrize("seed", range(4))
def test_going_on_from_the_last_entry_equals_starting_again(seed, tmp_path):
    rng, fight = random.Random(seed), started(tmp_path / "fight.jsonl", seed)
    follower, in_parts = Journal(fight.path), 0
    for _ in range(80):
        history = fight.history
        if history.now.over or (history.changes and rng.random() < 0.15):
            fight.enter(Undo())
        elif history.undone and rng.random() < 0.3:
            fight.enter(Redo())
        else:
            fight.enter(Play((rng.choice(history.now.moves),), done=False) if history.now.side else Dice())
        history = fight.history
        assert vars(reader_at(history)) == vars(plain_reader(history))
        whole, since = stories.story(history), rng.randint(0, len(history.played))
        assert stories.story(history, since) == whole[since:]
        for place, lines in enumerate(whole):
            if history.mid_turn(place) and lines:
                assert lines[0].at == history.turn_start(sum(map(len, history.played[:place])))
                in_parts += 1
        follower.refresh()
        assert stories.story(follower.history) == whole
    assert in_parts
    assert stories.story(Journal(fight.path).history) == whole


def test_an_entry_tells_and_replays_only_itself(tmp_path, monkeypatch):
    fight = started(tmp_path / "fight.jsonl")
    for number in range(60):
        fight.enter(SetHp(1, 10 + number % 2))
    session, other = Session(Table(fight)), Journal(fight.path)
    session.introduce()
    monkeypatch.setattr(stories, "tell", told := Mock(wraps=stories.tell))
    monkeypatch.setattr(journal, "read_entry", read := Mock(wraps=journal.read_entry))
    session.take("hp brel 20")
    other.refresh()
    assert other.history.now.hp[1] == 20
    assert told.call_count <= 1
    assert read.call_count == 2
