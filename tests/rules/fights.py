"""A fight played entry by entry, as at the table."""

from support import scenario

from grapplewise.rules import CHANCE, PASS, Move
from grapplewise.rules.bhakashal.fight import Step

GIVE_UP, FLEE, BOOST = Move("give_up"), Move("flee", 0), Move("boost", 0)


def pay(who, hp=1):
    return [Move("pay", who)] * hp


def lower(by, at, points=1):
    return [Move("lower", by, at)] * points


def strike(by, at):
    return Move("strike", by, at)


def effect(key):
    return Move("effect", detail=key)


class Table:
    def __init__(self, fight, state=None):
        self.fight, self.state = fight, state or fight.start()
        self.said = []

    def play(self, *entries):
        """Each entry is a legal move, a possible roll, or a list of them."""
        for entry in entries:
            if isinstance(entry, list):
                self.play(*entry)
                continue
            fight, before = self.fight, self.state
            if isinstance(entry, Move):
                assert fight.mover(before) not in (CHANCE, None), fight.describe(before)
                assert entry in fight.moves(before), fight.describe(before)
                self.state = fight.after(before, entry)
            else:
                assert fight.mover(before) is CHANCE, fight.describe(before)
                assert entry in dict(fight.chances(before)), fight.describe(before)
                self.state = fight.after_roll(before, entry)
            self.said += fight.narrate(before, entry)
        return self

    def overrule(self, overrule, *arguments):
        self.state = overrule(self.fight, self.state, *arguments)
        return self

    def until(self, step, die=2):
        """Pass, and roll `die`, up to the next `step`."""
        while self.step is not step:
            if self.step is Step.TIE:
                self.play(0)
            else:
                self.play(die if self.fight.mover(self.state) is CHANCE else self.moves[0])
        return self

    def contest(self, *dice):
        """Play on to the next contest, roll it, and let the scores stand."""
        return self.until(Step.CONTEST).play(*dice, PASS, PASS)

    def conditions(self, who):
        return {mark.name for mark in self.state.marks if mark.who == who}

    @property
    def step(self):
        return self.state.step

    @property
    def hp(self):
        return self.state.hp

    @property
    def moves(self):
        return list(self.fight.moves(self.state))

    @property
    def roll(self):
        return self.fight.prompt(self.state).rolls[0]

    @property
    def bonuses(self):
        return {roll.who: roll.bonus for roll in self.fight.prompt(self.state).rolls}

    @property
    def scores(self):
        return self.fight.bidding(self.state).scores

    @property
    def ending(self):
        assert self.fight.mover(self.state) is None, self.fight.describe(self.state)
        return self.fight.ending(self.state)


def table(target=(), grapplers=((), ()), holders=(), encounter=(), allies=(), **rules):
    """Everyone has 40 HP and rolls at +10 in a contest, less the group bonus, but has no other bonus."""
    plain = {"hp": 40, "level": 10, "attack_bonus": 0}
    setup = scenario(
        {**plain, **dict(target)},
        [{**plain, **dict(keys)} for keys in grapplers],
        [{**plain, **dict(keys)} for keys in allies],
        house_rules=rules,
        encounter=dict(encounter),
    ).setup
    fight = setup.fight()
    return Table(fight, fight.at_round(1, holders=holders))
