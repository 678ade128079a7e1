"""What holds in every fight, tried on seeded random ones with random overrules."""

from random import Random

import pytest
from playthroughs import random_entry, random_scenario, step
from support import scenario

from grapplewise.rules import CHANCE, PASS, BadInput, Move, Side
from grapplewise.rules.bhakashal import Contest, Fighter
from grapplewise.rules.bhakashal.bidding import NO_ROLL
from grapplewise.rules.bhakashal.fight import Step, overrules
from grapplewise.rules.bhakashal.fight.criticals import EFFECTS, KEYS
from grapplewise.rules.bhakashal.weapons import Weapon
from grapplewise.rules.compiled import load
from grapplewise.solver.motives import Motives
from grapplewise.solver.search import Search
from grapplewise.solver.solved import SolvedGame

LONGEST = 3000


@pytest.fixture(autouse=True, scope="module")
def compiled():
    load()


def random_fight(rng, effects):
    return random_scenario(rng, effects=effects).setup.fight()


def check(fight, state):
    fighters = fight.setup.fighters
    assert all(0 <= hp <= fighter.max_hp for hp, fighter in zip(state.hp, fighters, strict=True))
    assert all(state.hp[who] for who in state.holders)
    assert len(fight.features(state)) == len(fight.features(fight.start()))
    prompt = fight.prompt(state)
    assert prompt.mover is fight.mover(state)
    if prompt.mover is CHANCE:
        outcomes, roll = dict(fight.chances(state)), prompt.rolls[0]
        assert sum(outcomes.values()) == pytest.approx(1) and min(outcomes.values()) > 0
        assert list(outcomes) == (list(dict(roll.faces)) or list(range(roll.count, roll.count * roll.sides + 1)))
    elif prompt.mover:
        moves = fight.moves(state)
        assert set(moves) <= set(fight.actions) and (PASS not in moves[1:] or state.step is Step.ESCAPE)
        assert len(set(moves)) == len({fight.words(state, move) for move in moves}) == len(moves)
        assert len(moves) > 1 or state.step is Step.BIDDING
        assert all(state.hp[move.by] > 1 for move in moves if move.verb == "pay")
        assert all(state.hp[who] for move in moves for who in (move.by, move.at) if who is not None)
    if bidding := fight.bidding(state):
        assert (bidding.hp, bidding.held) == (state.hp[: fight.setup.gang.stop], state.held)
        assert sum(score != NO_ROLL for score in bidding.scores) <= 5
    assert len(state.holders) <= 4


@pytest.mark.parametrize(("effects", "fights"), [("simple", 100), ("full", 350)])
def test_every_fight_is_sound_and_ends(effects, fights):
    rng, steps, chosen = Random(effects), set(), set()
    for _ in range(fights):
        fight = random_fight(rng, effects)
        state, seen = fight.start(), {}
        while fight.mover(state) is not None:
            check(fight, state)
            assert len(seen) < LONGEST
            assert seen.setdefault(tuple(fight.features(state)), state) is state
            offered = fight.moves(state) if state.step is Step.EFFECT else ()
            untried = [move for move in offered if KEYS.index(move.detail) not in {0, *chosen}]
            entry = untried[0] if untried else random_entry(fight, state, rng)
            after = step(fight, state, entry)
            assert all(line.endswith(".") and "{" not in line for line in fight.narrate(state, entry))
            if effects == "simple" and isinstance(entry, Move):
                assert sum(state.hp) - sum(after.hp) == (entry.verb == "pay")
                assert not after.timed and {mark.name for mark in after.marks} <= {"hauled", "freed"}
            steps.add(state.step)
            chosen.add(state.blow.effect)
            state = after
        assert fight.ending(state).reason in fight.describe(state)
    if effects == "full":
        assert steps == set(Step) - {Step.NONE, Step.ALLIES, Step.END_OF_ROUND, Step.NEXT_ROUND, Step.OVER}
        assert len(chosen & {*map(KEYS.index, EFFECTS)}) > 25


def test_features_tell_apart_all_that_can_follow_one_state():
    rng = Random(2)
    for _ in range(40):
        fight = random_fight(rng, "full")
        state = fight.start()
        while (mover := fight.mover(state)) is not None:
            entries = dict(fight.chances(state)) if mover is CHANCE else fight.moves(state)
            later = {step(fight, state, entry) for entry in entries}
            assert len({tuple(fight.features(one)) for one in later}) == len(later)
            state = step(fight, state, random_entry(fight, state, rng))


def random_overrule(fight, state, rng):
    who = rng.randrange(len(state.hp))
    match rng.randrange(6):
        case 0:
            return fight, overrules.set_hp(fight, state, who, rng.choice([0, 1, 5]) if who else rng.randint(1, 9))
        case 1:
            return fight, overrules.set_bonus(fight, state, who, rng.choice(overrules.ROLLS), rng.randint(-3, 3))
        case 2:
            return fight, overrules.set_score(fight, state, who, rng.randint(0, 30))
        case 3:
            return fight, overrules.set_first(fight, state, rng.choice(list(Side)))
        case 4:
            return fight, overrules.remove_fighter(fight, state, who)
    weapon = rng.choice([None, Weapon("1d6")])
    return overrules.add_fighter(
        fight, state, Fighter(f"Late {rng.random()}", 9, level=5, weapon=weapon), rng.random() < 0.3
    )


def test_any_overrule_at_any_time_leaves_a_sound_fight():
    rng, made = Random(3), 0
    for _ in range(250):
        fight = random_fight(rng, rng.choice(["simple", "full", "full"]))
        state = fight.start()
        for _ in range(LONGEST):
            check(fight, state)
            if fight.mover(state) is None:
                break
            if rng.random() > 0.2:
                entry = random_entry(fight, state, rng)
                before, state = state, step(fight, state, entry)
                assert fight.narrate(before, entry)
                continue
            try:
                fight, state = random_overrule(fight, state, rng)
                made += 1
            except BadInput:
                pass
        assert fight.mover(state) is None
    assert made > 600


def searched(game):
    search = Search(SolvedGame(game, Motives()), Motives())
    return search.outlook(game.start()), len(search.solved)


def duel(hp, rounds):
    rules = {"effects": "simple", "hp_on_initiative": False}
    fighters = {"hp": hp, "level": 9}, [{"hp": hp, "level": 10, "dex": 1}]
    return scenario(*fighters, house_rules=rules, encounter={"rounds": rounds}).setup


def test_a_fight_of_one_round_is_the_contest():
    setup = duel(hp=2, rounds=1)
    (fight, _), (contest, _) = searched(setup.fight()), searched(Contest(setup))
    assert tuple(fight) == pytest.approx(tuple(contest))


def test_positions_merge_so_that_each_round_adds_the_same_number():
    two, three, four = (searched(duel(hp=1, rounds=rounds).fight())[1] for rounds in (2, 3, 4))
    assert 0 < three - two == four - three
