"""A card's lines on the fight outside the bidding."""

from collections.abc import Callable, Mapping

from ...agents.cards.habits import Topic
from ...agents.cards.tactics import ANY, Habit, Habits
from ...rules import Side, bhakashal
from ...rules.bhakashal.fight import attacks
from ...rules.bhakashal.fight.actions import EXTRA_DAMAGE
from ...rules.bhakashal.fight.criticals import effect_of
from ..bidding import is_many
from ..words import counted, listed, said
from .wording import Voice

# What is said of a topic on which the card is to do nothing.
NEVER: Mapping[Topic, str] = {
    Topic.INITIATIVE: "Don’t pay for initiative.",
    Topic.BOOSTS: "Don’t try a boost.",
    Topic.STEPPING_OUT: "Don’t try it: just hold on.",
    Topic.BLOWS: "Pay nothing on an attack.",
    Topic.SAVES: "Pay nothing to resist an effect.",
    Topic.RUNNING: "Strike, and don’t run.",
    Topic.BREAKING_OFF: "Don’t run.",
    Topic.GIVING_UP: "Never give up.",
    Topic.ACTION: "Don’t begin it.",
    Topic.MELEE: "Always grapple.",
    Topic.HAULING: "Allies strike, and don’t haul.",
    Topic.RECOVERING: "Don’t spend an action to get up or get a weapon back.",
}


def _pay(most: int) -> str:
    return f"pay {'up to ' * (most > 1)}{most} HP"


class HabitWords(Voice):
    """Words for a side's habits."""

    def __init__(self, setup: bhakashal.Setup, side: Side, habits: Habits) -> None:
        super().__init__(setup, side)
        self.habits = habits

    def order(self, topic: Topic) -> str:
        """What the card's side does about it, in sentences."""
        words: Callable[[], list[str]] = getattr(self, f"_{topic.name.lower()}")
        return " ".join(said(self.setup, each) for each in words() if each) or NEVER[topic]

    def _initiative(self) -> list[str]:
        plain, timed = self.habits.initiative, self.habits.action_initiative
        usual = f"{_pay(plain)} if that puts you first" * bool(plain)
        if plain == timed or not self.setup.encounter.timed_actions:
            return [usual]
        begun = f"if {self._target('have', 'has')} begun a timed action"
        return [usual, f"{begun}, {_pay(timed)} to go first" if timed else f"{begun}, pay nothing"]

    def _boosts(self) -> list[str]:
        if not (habit := self.habits.boost):
            return []
        return [f"try it{self._when(habit) or ' whenever you can'}", self._save(self.habits.target_saves)]

    def _save(self, most: int) -> str:
        return f"{_pay(most)} to make that save" if most else "pay nothing on that save"

    def _stepping_out(self) -> list[str]:
        if not (habit := self.habits.step_out):
            return []
        armed = ", of those with a small weapon," * habit.one_handed
        who = self._name(habit.who or 1) if habit.who or not self.many else f"the holder with the fewest HP{armed}"
        how = "strike one-handed" if habit.one_handed else "step out and strike"
        crowd = [f"{habit.least_holders} or more are holding"] * bool(habit.least_holders)
        tries = f"{who} tries to {how}{self._when(habit, *crowd)}"
        return [tries, self._save(self.habits.grapplers_saves)]

    def _outsiders(self) -> list[str]:
        return ["stay out and strike" if self.habits.stay_out else "join the hold if there is room, and else strike"]

    def _victim(self) -> list[str]:
        victim, weakest = self.habits.victim, "whoever has the fewest HP"
        if isinstance(victim, int):
            return [f"strike {self._name(victim)} if you can, and else {weakest}"]
        whom = {"weakest": weakest, "healthiest": "whoever has the most HP"}
        return [f"strike {whom.get(victim, f'{weakest}, a holder if there is one')}"]

    def _effects(self) -> list[str]:
        def named(key: str) -> str:
            effect = effect_of(key, self.setup.encounter.criticals, self.setup.house_rules)
            does = effect.does[:1].lower() + effect.does[1:-1].replace("(", "[").replace(")", "]")
            return f"{effect.words} ({does})" if does else effect.words

        keys = (*self.habits.effects, EXTRA_DAMAGE.detail)
        again = " or is still in force" * self.habits.fresh_effects
        first, *others = map(named, keys[: keys.index(EXTRA_DAMAGE.detail) + 1])
        return [
            f"choose {first}",
            f"if it can’t apply{again}, choose {', then '.join(others)}" * bool(others),
            *(f"at a fleeing back, choose {named(key)}" for key in self.habits.effects_at_back),
            *(
                f"while {self._target('are', 'is')} held, first choose {named(key)}"
                for key in self.habits.effects_in_hold
            ),
        ]

    def _blows(self) -> list[str]:
        hits, criticals = self.habits.hits, self.habits.criticals
        lines = [f"{attacks.HALF_HIT} (a half hit)", f"{attacks.FULL_HIT} (a hit)"] * bool(hits)
        keeps = f"never go below {self.habits.keeps} HP for that" * bool(self.habits.keeps and hits + criticals)
        if hits and hits == criticals:
            return [f"{_pay(hits)} to raise an attack to {listed([*lines, 'a critical'], 'or')}", keeps]
        return [
            f"{_pay(criticals)} to raise an attack to a critical" * bool(criticals),
            f"{_pay(hits)} to raise {'it' if criticals else 'an attack'} to {listed(lines, 'or')}" if hits else "",
            keeps,
        ]

    def _saves(self) -> list[str]:
        return [f"{_pay(most)} to resist an effect"] if (most := self.habits.resists) else []

    def _running(self) -> list[str]:
        if not (stay := self.habits.stay):
            return ["run"]
        return [f"run, but strike instead{self._when(stay)}"] * bool(self._when(stay))

    def _breaking_off(self) -> list[str]:
        habit, free = self.habits.break_off, "if nobody could strike your back" * self.habits.slips_away
        if not habit:
            return [free and f"run only {free}"]
        when = self._when(habit)
        return [f"run{when}", f"also run {free}" * bool(when and free)]

    def _giving_up(self) -> list[str]:
        if not (habit := self.habits.give_up):
            return []
        return [f"give up{self._when(habit, whose='you have', in_all=' in all' * self.many) or ' at the first chance'}"]

    def _action(self) -> list[str]:
        if not (habit := self.habits.action):
            return []
        name = self.setup.encounter.timed_actions[habit.who].name
        return [f"begin {name} whenever you are free and don’t run{self._when(habit, lead=', but only')}"]

    def _melee(self) -> list[str]:
        if not (habit := self.habits.melee):
            return []
        return [f"attack, and don’t grapple{self._when(habit, lead=',')}"]

    def _hauling(self) -> list[str]:
        if not (holders := self.habits.haul_holders):
            return []
        few = "if one holds you" if holders == 1 else f"if at most {counted(holders, 'grappler')} hold you"
        return [
            f"{few}, each hauls at the holder with the most HP, and otherwise strikes",
            f"{_pay(most)} to make a haul" if (most := self.habits.hauls) else "pay nothing on a haul",
        ]

    def _recovering(self) -> list[str]:
        return ["spend an action to get up, get a weapon back or pull one out"] * self.habits.recovers

    def _name(self, who: int) -> str:
        return self.setup.fighters[who].name

    def _when(self, habit: Habit, *more: str, whose: str = "", in_all: str = "", lead: str = "") -> str:
        """Its rounds and conditions, to follow a verb. Empty if it has none."""
        first, last = habit.first_round, habit.last_round
        rounds = (
            f" from round {first}" if first else " in round 1" if last == 1 else f" up to round {last}" * (last < ANY)
        )
        conditions, gang = [*more], "you have" if self.side is Side.GRAPPLERS else self._other("has", "have")
        for who, low, high, total in (
            (whose or self._target("have", "has"), habit.least_hp, habit.most_hp, in_all),
            (gang, habit.least_gang_hp, habit.most_gang_hp, " in all" * is_many(self.setup, Side.GRAPPLERS)),
        ):
            if low or high < ANY:
                conditions.append(f"{who} {f'at least {low}' if low else f'at most {high}'} HP{total}")
        conditions += [] if habit.chased is None else [self._chased(habit.chased)]
        words = rounds + f" if {' and '.join(conditions)}" * bool(conditions)
        return words and lead + words
