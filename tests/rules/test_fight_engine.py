"""The engine beside everything else that states a part of it: stored playthroughs, plain Python and the bidding."""

import json
from collections import Counter
from contextlib import contextmanager
from random import Random

import pytest
from fights import pay, strike, table
from playthroughs import random_scenario, random_steps, replayed
from support import DATA

from grapplewise.files import load_scenario
from grapplewise.rules import PASS, Side
from grapplewise.rules.bhakashal import initiative
from grapplewise.rules.bhakashal.bidding import RESULTS, Stage, after_bid, bids, resolve
from grapplewise.rules.bhakashal.fight import Step, sheet
from grapplewise.rules.bhakashal.fight.engine import advance
from grapplewise.rules.bhakashal.fight.events import MOST_EVENTS, Event
from grapplewise.rules.bhakashal.fight.grapple import as_it_stands
from grapplewise.rules.bhakashal.fight.moves import code_of
from grapplewise.rules.compiled import load
from grapplewise.rules.compiled.functions import UNITS

# Played by the engine that this one replaced, which was plain Python over immutable states. They cover every step,
# and nearly every effect and house rule. The first few have every number at its limit.
STORED = [json.loads(line) for line in (DATA / "playthroughs.jsonl").read_text().splitlines()]


@contextmanager
def as_plain_python():
    with pytest.MonkeyPatch.context() as patch:
        for unit in UNITS:
            patch.setattr(unit, "run", unit.function)
        yield


def played(count, seed):
    """Each step of so many random fights."""
    load()
    rng = Random(seed)
    for _ in range(count):
        fight = random_scenario(rng).setup.fight()
        for before, entry, after in random_steps(fight, rng):
            yield fight, before, entry, after


def test_stored_playthroughs_go_as_they_went():
    load()
    found = [replayed(load_scenario(case["scenario"]).setup.fight(), case["entries"]) for case in STORED]
    assert found == [case["digest"] for case in STORED]


def test_compiled_code_makes_the_same_states_and_words_as_plain_python():
    steps = list(played(66, 0))
    told = [(fight.narrate(before, entry), fight.features(after)) for fight, before, entry, after in steps]
    with as_plain_python():
        for (fight, before, entry, after), (words, features) in zip(steps, told, strict=True):
            assert (fight.after_roll if isinstance(entry, int) else fight.after)(before, entry) == after
            assert fight.narrate(before, entry) == words
            assert max(abs(one - other) for one, other in zip(fight.features(after), features, strict=True)) < 1e-6
    assert len(steps) > 2000


def test_its_bidding_is_the_contests():
    seen = Counter()
    for fight, before, move, after in played(300, 1):
        if bidding := before.bidding:
            rules = fight.setup.house_rules
            result = resolve(bidding.scores, bidding.held, rules).result
            assert RESULTS[as_it_stands(fight.facts, before.state)] is result
            assert fight.moves(before) == bids(bidding, rules)
            later = after_bid(bidding, move, rules)
            assert after == fight.after_result(before, result) if later.stage is Stage.OVER else after.bidding == later
            seen.update([result, move.verb])
    assert len(seen) == 6 and min(seen.values()) > 20


def test_its_race_for_initiative_is_the_exact_solvers():
    seen = Counter()
    for fight, before, move, after in played(300, 2):
        rules, state = fight.setup.house_rules, before.state
        if race := before.race:
            assert fight.moves(before) == list(initiative.race_moves(race, rules))
            later = unforced(initiative.after_race_move(race, move), rules)
        elif before.step is Step.INITIATIVE and before.scores and not sheet.is_ordinary(state):
            gang = [(fight.setup.fighters[who], before.hp[who]) for who in before.standing]
            if before.marks:
                continue
            scores = before.scores[0], initiative.score(move, initiative.modifier(gang))
            later = unforced(initiative.start_race(*scores, before.hp[: state.first_ally], rules), rules)
        else:
            continue
        if later.turn:  # the engine keeps what was spent only under a cap
            assert after.race == (later._replace(spent=after.race.spent) if rules.hp_cap is None else later)
        elif not sheet.is_ordinary(state):
            assert after.first is later.leader and (after.step is Step.TIE) == (later.leader is None)
        seen[before.step, later.turn] += 1
    assert len(seen) == 2 * (1 + len(Side)) and min(seen.values()) > 5


def unforced(race, rules):
    while race.turn and len(initiative.race_moves(race, rules)) == 1:
        race = initiative.after_race_move(race, PASS)
    return race


def test_events_account_for_all_that_changes_and_recording_them_changes_nothing():
    kinds = set()
    for fight, before, entry, after in played(300, 3):
        facts, state, hp, number = fight.facts.copied(), before.state.copied(), list(before.hp), before.round
        facts.log.recording = True
        advance(facts, state, entry if isinstance(entry, int) else code_of(entry))
        assert bytes(state) == bytes(after.state) and facts.log.count < MOST_EVENTS
        events = facts.log.entries[: facts.log.count]
        for each in events:
            kinds.add(each.event)
            number = each.what if each.event == Event.ROUND else number
            if each.event == Event.HP:
                assert hp[each.who] == each.what
                hp[each.who] = each.more
        assert (tuple(hp), number) == (after.hp, after.round)
        assert sum(each.event == Event.OVER for each in events) == (after.step is Step.OVER)
    assert kinds == set(Event)


def test_a_step_is_told_in_the_order_of_its_events():
    fight = table({"weapon": "sword"}, [{"hp": 3}]).play(PASS, strike(0, 1), 9, pay(0), PASS, 4)
    assert fight.said[-4:] == [
        "Ansa, damage to Brel: 4.",
        "Brel takes 4.",
        "Brel is down.",
        f"The fight is over: {fight.ending.reason}.",
    ]
