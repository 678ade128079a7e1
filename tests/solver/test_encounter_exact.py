"""The whole-fight solver against plain backward induction over the engine."""

from collections import defaultdict
from random import Random

import pytest
from support import scenario

from grapplewise.rules import PASS, Move, Result, Side
from grapplewise.rules.bhakashal.fight import Step, overrules, sheet
from grapplewise.solver import Outlook, Search, solved_game
from grapplewise.solver.bidding import endings
from grapplewise.solver.fight.exact.solved import SolvedFight
from grapplewise.solver.playouts import follow

KEEN = {"target": {"stake": 12, "wound": 1, "spite": 0.5}, "grapplers": {"stake": 20, "spite": 1.5}}
DUEL = {"hp": 3, "max_hp": 4, "level": 5, "dex": 1, "con": 7}, [{"hp": 3, "level": 6, "con": 7}]
ARMED_DUEL = DUEL[0] | {"weapon": "dagger", "ac": 4}, [DUEL[1][0] | {"weapon": "knife", "ac": 3}]
PAIR = {"hp": 2, "level": 4, "str": 1, "ac": 5}, [{"hp": 2, "level": 2, "con": 9}, {"hp": 1, "level": 3, "con": 9}]
POLE_ARMS = (
    PAIR[0] | {"weapon": "dagger"},
    [PAIR[1][0] | {"weapon": "pole arm", "second_rank": True}, PAIR[1][1] | {"weapon": "knife"}],
)
TRIO = {"hp": 2, "level": 4, "dex": 1, "ac": 2}, [{"hp": 1, "level": 2, "con": 9}, {"hp": 1, "level": 3}, {"hp": 2}]

CASES = {
    "defaults": (DUEL, {}),
    "armed": (ARMED_DUEL, {"attack_critical": "natural", "boost": "stacked"}),
    "capped": (ARMED_DUEL, {"hp_cap": 1, "tie": "target"}),
    "single": (DUEL, {"bidding": "single", "held_initiative": "keep", "critical": 24}),
    "lenient": (DUEL, {"no_critical_while_held": "release", "one_critical_each": "held_target", "boost": "example"}),
    "pair": (PAIR, {"hp_on_initiative": False, "tie": "grapplers"}),
    "leaver": (POLE_ARMS, {"leaver_rolls": True, "held_initiative": "keep", "second_rank_grapples": True}),
    "trio": (TRIO, {}),
}


class HopelessRollsAlike(Search):
    """Plain search, but with one face standing for all those that no HP could make a critical. It is much smaller."""

    def _branches(self, state):
        if state.step is not Step.CONTEST:
            return super()._branches(state)
        setup, who = self.game.setup, len(state.scores)
        least = (
            setup.house_rules.critical
            - sheet.contest_bonus(self.game.engine.facts, state.state, who)
            - (state.hp[who] - 1)
        )
        return [
            (self.game.after_roll(state, die if die >= least else 1), p, None) for die, p in self.game.chances(state)
        ]


def small(fighters, rules=(), motives=KEEN, rounds=3, pursuits=1, **keys):
    encounter = {"rounds": rounds, "pursuits": pursuits, **keys}
    return scenario(*fighters, house_rules={"effects": "simple", **dict(rules)}, motives=motives, encounter=encounter)


def both(case, plain=HopelessRollsAlike):
    fight = case.setup.fight()
    return SolvedFight(fight, case.motives), plain(solved_game(fight, case.motives), case.motives)


def figures(outlook, case):
    since = Outlook(0, 0, 0, 0, 0, 0, 0)
    return [*outlook[:5], *(outlook.value(side, case.motives[side], since) for side in Side)]


def assert_same(fast, plain, case):
    assert figures(fast, case) == pytest.approx(figures(plain, case), abs=1e-9)


@pytest.mark.parametrize(
    ("name", "staying", "hurt"),
    [("armed", "grapplers", 0), ("armed", "grapplers", 1), ("armed", "target", 2), ("pair", "target", 0.4)],
)
def test_it_equals_the_generic_search_when_a_side_never_retreats(name, staying, hurt):
    motives = {side: motive | {"wound": 1, "hurt": hurt, "retreats": side != staying} for side, motive in KEEN.items()}
    case = small(*CASES[name], motives=motives, rounds=2)
    solved, search = both(case)
    start, rng = solved.fight.start(), Random(0)
    search.outlook(start)
    assert any(any(search.outlook(state)[-2:]) for state in list(search.solved)) == (hurt != 1)
    for state in (start, *rng.sample(list(search.solved), 60)):
        assert_same(solved.outlook(state), search.outlook(state), case)
    offered = {
        move.verb
        for state in search.solved
        if state.step in (Step.GIVE_UP, Step.ESCAPE)
        for move in search.game.moves(state)
    }
    assert offered & {"flee", "give_up"} == {"give_up" if staying == "target" else "flee"}


def test_it_equals_the_generic_search_with_no_shortcut():
    case = small(({"hp": 2, "level": 6, "str": 1}, [{"hp": 1, "level": 7}]), rounds=2)
    solved, search = both(case, Search)
    start = solved.fight.start()
    assert min(search.outlook(start).p.values()) > 0.01
    assert_same(solved.outlook(start), search.outlook(start), case)


@pytest.mark.parametrize("name", CASES)
def test_it_equals_the_generic_search_from_every_kind_of_state(name):
    case = small(*CASES[name], rounds=3 if name in ("defaults", "pair", "leaver") else 2)
    solved, search = both(case)
    search.outlook(solved.fight.start())
    by_step, rng = defaultdict(list), Random(0)
    for state in search.solved:
        by_step[state.step].append(state)
    assert {Step.GIVE_UP, Step.BIDDING, Step.ESCAPE, Step.BOOST, Step.CONTEST, Step.DAMAGE} <= set(by_step)
    for state in (solved.fight.start(), *(each for alike in by_step.values() for each in rng.choices(alike, k=12))):
        assert_same(solved.outlook(state), search.outlook(state), case)
        if isinstance(solved.game.mover(state), Side):
            for (move, fast), (same, plain) in zip(solved.options(state), search.options(state), strict=True):
                assert move == same
                assert_same(fast, plain, case)
            after = state
            for move in solved.turn(state):
                assert move in solved.game.moves(after)
                after = solved.game.after(after, move)
            assert_same(search.outlook(after), search.outlook(state), case)
            if state.step is not Step.BIDDING:  # there, the shortest of equal turns is taken rather than the first
                assert solved.choices(state) == search.choices(state)


def test_it_is_the_same_with_the_long_keys_that_large_grids_need(monkeypatch):
    monkeypatch.setattr(endings, "_SHORT_KEYS", 0)
    case = small(PAIR, {"hp_cap": 9}, rounds=2)
    solved, search = both(case)
    assert_same(solved.outlook(solved.fight.start()), search.outlook(solved.fight.start()), case)


def test_floors_bind_every_kind_of_spending():
    fighters = DUEL[0] | {"hp": 4}, [DUEL[1][0] | {"hp": 4}]
    motives = {"target": {"stake": 12, "floor": 3}, "grapplers": {"stake": 20, "spite": 2, "floor": "half"}}
    case = small(fighters, motives=motives, rounds=2)
    solved, search = both(case)
    for hp in ((4, 4), (2, 3), (4, 1)):
        state = solved.fight.at_round(1, hp)
        assert_same(solved.outlook(state), search.outlook(state), case)


def test_it_stays_exact_after_overrules_and_foolish_moves():
    case = small(DUEL)
    solved, search = both(case)
    fight = solved.fight
    bidding = fight.after_roll(fight.after_roll(fight.at_round(2, holders=[1], boosts=1), 20), 1)
    assert Move("pay", 1) not in solved.game.moves(bidding)
    for state in (
        overrules.set_first(fight, fight.start(), Side.GRAPPLERS),
        overrules.set_first(fight, fight.at_round(2, holders=[1]), Side.TARGET),
        overrules.set_first(fight, fight.at_step(fight.start(), Step.ESCAPE), Side.TARGET),
        overrules.set_score(fight, bidding, 1, 31),
        fight.after(bidding, Move("pay", 1)),
        fight.after(fight.after(bidding, PASS), Move("lower", 0, 1)),
    ):
        assert_same(solved.outlook(state), search.outlook(state), case)


def test_it_does_not_claim_a_state_with_a_changed_bonus():
    solved, _ = both(small(PAIR, rounds=2))
    start = solved.fight.start()
    assert solved.covers(start)
    assert not solved.covers(overrules.set_bonus(solved.fight, start, 0, "grapple", -1))


def test_100_000_fights_in_the_engine_agree_with_its_odds():
    case, count = small(ARMED_DUEL, rounds=2), 100_000
    solved, _ = both(case)
    fight = solved.fight
    (last,), _ = follow(fight, solved, case.motives, count, 1)
    assert sum(share for _, share in last.ends) == pytest.approx(1)
    played = Outlook.mixed((Outlook.at(fight, end, fight.ending(end).result), share) for end, share in last.ends)
    exact = solved.outlook(fight.start())
    for result in Result:
        p = exact.p[result]
        assert p > 0.01
        assert played.p[result] == pytest.approx(p, abs=4 * (p * (1 - p) / count) ** 0.5)
    assert played[3:5] == pytest.approx(exact[3:5], abs=4 * 1.5 / count**0.5)  # HP of 0 to 3 vary by at most 1.5


@pytest.mark.parametrize(
    ("fighters", "rules", "encounter"),
    [
        (DUEL, {}, {"secure": 0, "rounds": 2}),
        (DUEL, {"held_initiative": "keep"}, {"secure": 1, "rounds": 3}),
        (DUEL, {}, {"secure": 2, "rounds": 3, "start": "held"}),
        (DUEL, {"held_initiative": "keep"}, {"secure": 0, "rounds": 2, "start": "held"}),
        (ARMED_DUEL, {}, {"secure": 1, "rounds": 2, "start": "surprised"}),
        (PAIR, {"group_bonus": "others"}, {"secure": 1, "rounds": 3, "start": "held"}),
        (DUEL, {"held_initiative": "keep"}, {"rounds": 2, "start": "surprised"}),
    ],
    ids=lambda each: "" if isinstance(each, tuple) else ",".join(map(str, each.values())),
)
def test_it_equals_the_generic_search_with_binding_and_any_start(fighters, rules, encounter):
    case = small(fighters, rules, **encounter)
    solved, search = both(case)
    start = solved.fight.start()
    assert 0.01 < search.outlook(start).held < 0.99
    for state in (start, *Random(0).sample(list(search.solved), 80)):
        assert_same(solved.outlook(state), search.outlook(state), case)
