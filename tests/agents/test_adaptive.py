"""The agents `adaptive` and `typical`, and what the table remembers of a player."""

import json

import pytest
from fight_support import pay, started
from support import bidding, scenario

from grapplewise.agents import make_policy, odds
from grapplewise.agents.advisor.learning import as_counts
from grapplewise.agents.advisor.live import default_strength
from grapplewise.agents.advisor.players import first_reads, known_players, reader_at
from grapplewise.agents.advisor.review import review
from grapplewise.app.running import Dice, Play, RunningFight, Undo
from grapplewise.envs import Bout
from grapplewise.reports.advice import basis_line, read_line
from grapplewise.reports.review import review_text
from grapplewise.rules import PASS, BadInput, Side
from grapplewise.solver import Search
from grapplewise.solver.reads import READS, TYPICAL

EVEN = {"hp": 12, "level": 11}
MOTIVES = {"target": "determined", "grapplers": "determined"}


def even(rounds=1, **tables):
    tables = {"motives": MOTIVES, "house_rules": {"effects": "simple", "hp_on_initiative": False}, **tables}
    return scenario(EVEN, [EVEN], encounter={"rounds": rounds}, **tables)


@pytest.fixture(autouse=True)
def own_logs(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path / "data"))


@pytest.mark.parametrize("rule", ["open", "single"])
def test_typical_is_its_habits_by_their_weights(rule):
    bout = Bout.contest(scenario({"hp": 12}, [{"hp": 12}], motives=MOTIVES, house_rules={"bidding": rule}))
    root, limited = bidding(bout.scenario.setup, (25, 25), "grapplers"), make_policy("cheapest-lead:6", bout)

    def value(name):
        search = Search(bout.game, bout.motives, {Side.TARGET: make_policy(name, bout), Side.GRAPPLERS: limited})
        return bout.worth(search.outlook(root), Side.TARGET)

    mixed = sum(weight * value(habit) for habit, weight in TYPICAL.habits.items()) / sum(TYPICAL.weights)
    assert value("typical") == pytest.approx(mixed)
    assert len({value(habit) for habit in TYPICAL.habits}) > 1


def test_typical_keeps_to_a_limit_that_it_has_shown():
    bout = Bout.contest(even())
    policy, state = make_policy("typical", bout), bidding(bout.scenario.setup, (24, 24), "target")
    assert dict(policy.choices(state))[PASS] == pytest.approx(3 / 20)
    for move in (PASS, *pay(1).moves, PASS):
        policy.see(state, move)
        state = bout.game.after(state, move)
    assert policy.choices(state) == [(PASS, 1.0)]


def test_adaptive_gets_the_value_of_best_play_against_the_read():
    fight = scenario({"hp": 5, "level": 11}, [{"hp": 5, "level": 11}], motives=MOTIVES)
    bout, got = Bout.contest(fight, opens="target"), 0.0
    agent = make_policy("adaptive", bout)
    for habit, weight in TYPICAL.habits.items():
        other = make_policy(habit, bout)
        for dice in ((one, two) for one in range(1, 21) for two in range(1, 21)):
            state, player = bidding(fight.setup, [die + 11 for die in dice], "target"), agent.new_game()
            while side := bout.game.mover(state):
                ((move, _),) = (player if side is Side.GRAPPLERS else other).choices(state)
                player.see(state, move)
                state = bout.game.after(state, move)
            got += weight / 20 / 400 * bout.gain(state, Side.GRAPPLERS, bout.game.ending(state).result)
    assert got == pytest.approx(odds(fight, opens="target", against="read").value["grapplers"], abs=1e-9)


def test_adaptive_is_the_default_against_a_person():
    assert [*map(default_strength, ("target", "grapplers", "none", "both"))] == [*["adaptive"] * 3, "exact"]


def outbidding(fight):
    """From a tie, the target takes the lead for as long as he is outbid. This gives what he paid."""
    hp = fight.enter(Dice((1, 6, 14, 14))).fighters[0].hp
    while state := fight.history.now.bidding:
        fight.enter(pay(0, state.scores[1] - state.scores[0] + 1))
    return hp - fight.view().fighters[0].hp


def against_ai(log=None, **settings):
    return started(even(), log, **{"ai": "grapplers", "strength": "adaptive", **settings})


def test_it_tests_a_stranger_stops_and_says_why():
    fight = against_ai()
    assert 1 < outbidding(fight) < 9
    beats = fight.history.beats
    stop = max(at for at, beat in enumerate(beats) if beat.before.bidding)
    assert beats[stop].what == PASS and beats[stop].before.side is Side.GRAPPLERS
    assert dict(fight.why(stop))["Read"].startswith("Stop: Ansa has outbid Brel ")


def test_it_stops_chasing_a_player_whom_it_has_met_before(cli):
    sam = {"players": (("Ansa", "Sam"),)}
    paid = [outbidding(against_ai(**sam)) for _ in range(4)]
    assert paid[-1] == 1 < paid[0] == outbidding(against_ai(players=(("Ansa", "Kim"),)))
    assert f"Sam: has paid up to {max(paid)} HP; has never declined a lead; 4 contests seen." in cli("players").out

    fight = against_ai(**sam)
    recorded = json.loads(fight.path.read_text().splitlines()[0])["settings"]["reads"]["target"]
    assert recorded == {player.name: player for player in known_players()}["Sam"].read.habits
    assert sum(recorded.values()) == pytest.approx(3 + 4)

    times = {path: path.stat().st_mtime_ns for path in fight.path.parent.iterdir()}
    assert "Did you mean 'Sam'" in cli("players", "--forget", "Samm").err
    assert [player["name"] for player in cli("players", "--forget", "sam", "--json").json["players"]] == ["Kim"]
    assert times == {path: path.stat().st_mtime_ns for path in fight.path.parent.iterdir()}
    assert first_reads(RunningFight.resume(fight.path).history)[Side.TARGET] == as_counts(TYPICAL)
    assert outbidding(against_ai(**sam)) == paid[0]


def test_undo_takes_back_what_was_learned():
    fight = against_ai(players=(("Ansa", "Sam"),))
    fight.enter(Dice((1, 6, 14, 14)))
    before = reader_at(fight.history).reads
    fight.enter(Play((PASS,)))
    fight.enter(Play((PASS,)))
    assert reader_at(fight.history).reads != before
    assert known_players()[0].stops == {1: 1}
    fight.enter(Undo())
    assert (reader_at(fight.history).reads, known_players()[0].contests) == (before, ())


def test_a_word_or_the_scenario_sets_the_read_and_names_nobody():
    def read(fight):
        return first_reads(fight.history)[Side.TARGET]

    assert read(against_ai(players=(("ansa", "Stubborn"),))) == as_counts(READS["stubborn"])
    assert read(started(even(reads={"target": {"all-in": 1}}), None)).habits == {"all-in": 3}
    assert known_players() == []
    with pytest.raises(BadInput, match="Did you mean 'Ansa'"):
        against_ai(players=(("Anso", "Sam"),))


def test_naming_a_player_part_way_counts_this_fight_once():
    fight = against_ai()
    outbidding(fight)
    learnt = reader_at(fight.history).reads
    fight.name_player(0, "Sam")
    assert reader_at(fight.history).reads == learnt
    assert known_players()[0].read == learnt[Side.TARGET]


def test_the_ais_bids_are_not_the_players_and_a_damaged_log_is_passed_over(cli):
    fight = against_ai(players=(("Brel", "Kim"),))
    outbidding(fight)
    fight.path.with_name("damaged.jsonl").write_text("no log\n")
    ran = cli("players")
    assert "Kim: not seen bidding yet" in ran.out
    assert "damaged.jsonl" in ran.err


def test_a_player_is_not_told_to_chase_an_all_in_and_is_not_marked_down():
    fight, told = started(even(), None, ai="grapplers", strength="all-in"), []
    fight.enter(Dice((1, 6, 14, 14)))
    while fight.history.now.bidding:
        told.append(advice := fight.advice())
        fight.enter(Play(advice.moves))
    assert len(told) <= 4
    assert basis_line(told[0]) == "Exact for the whole fight, against a read of Brel."
    assert read_line(told[-1]).startswith("Stop: Brel outbid Ansa ")

    found = review(fight.path)
    own = [each for each in found.decisions if each.side is Side.TARGET]
    assert all(each.advised and not each.better for each in own)
    assert found.given_away(Side.TARGET) == 0 < max(each.against_best_play for each in own)
    assert found.given_away(Side.GRAPPLERS) > 0  # all-in is no advisor
    assert "(as advised)" in review_text(found)
