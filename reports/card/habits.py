"""A card's lines on the fight outside the bidding."""

from collections.abc import Callable, Mapping

from ...agents.cards.habits import Topic
from ...agents.cards.tactics import ANY, Habit, Habits
from ...rules import Side, bhakashal
from ...rules.bhakashal.fight import attacks
from ...rules.bhakashal.fight.actions import EXTRA_DAMAGE
from ...rules.bhakashal.fight.criticals import effect_of
from ..words import counted, listed, said
from .wording import Voice

# What is said of a topic on which the card is to do nothing.
NEVER: Mapping[Topic, str] = {
    Topic.INITIATIVE: "pay for initiative",
    Topic.BOOSTS: "try a boost",
    Topic.STEPPING_OUT: "strike while holding",
    Topic.BLOWS: "pay on a blow",
    Topic.SAVES: "pay on a save against a critical",
    Topic.RUNNING: "run",
    Topic.GIVING_UP: "give up",
    Topic.ACTION: "begin a timed action",
    Topic.MELEE: "attack in place of grappling",
    Topic.HAULING: "have an ally haul a holder off",
    Topic.RECOVERING: "spend an action to get up or get a weapon back",
}


def _pay(most: int) -> str:
    return f"pay {'up to ' * (most > 1)}{most} HP"


class HabitWords(Voice):
    def __init__(self, setup: bhakashal.Setup, side: Side, habits: Habits) -> None:
        super().__init__(setup, side)
        self.habits = habits

    def line(self, topic: Topic) -> str:
        """Empty if the card is to do nothing."""
        words: Callable[[], list[str]] = getattr(self, f"_{topic.name.lower()}")
        return " ".join(said(self.setup, each) for each in words() if each)

    def _initiative(self) -> list[str]:
        plain, timed = self.habits.initiative, self.habits.action_initiative
        usual = f"{_pay(plain)} if that puts you first" * bool(plain)
        if plain == timed or not self.setup.encounter.timed_actions:
            return [usual]
        begun = f"if {self._he('have', 'has')} begun a timed action"
        return [usual, f"{begun}, {_pay(timed)} to go first" if timed else f"{begun}, pay nothing"]

    def _boosts(self) -> list[str]:
        if not (habit := self.habits.boost):
            return []
        tries = self.setup.target.boost_tries
        return [f"when held, try one{self._when(habit)} ({tries} a day)", self._save(self.habits.target_saves)]

    def _save(self, most: int) -> str:
        return f"{_pay(most)} to make that save" if most else "pay nothing on that save"

    def _stepping_out(self) -> list[str]:
        outside = "one who is out of a hold strikes, and doesn’t join it" * self.habits.stay_out
        if not (habit := self.habits.step_out):
            return [outside]
        armed = ", of those with a small weapon," * habit.one_handed
        who = self._name(habit.who or 1) if habit.who or not self.many else f"the holder with the fewest HP{armed}"
        how = "strike one-handed" if habit.one_handed else "step out and strike"
        crowd = [f"{habit.least_holders} or more are holding"] * bool(habit.least_holders)
        tries = f"in a hold, {who} tries to {how}{self._when(habit, *crowd)}"
        return [
            tries,
            self._save(self.habits.grapplers_saves),
            outside or "that one rejoins next round" * (not habit.one_handed),
        ]

    def _victim(self) -> list[str]:
        victim, weakest = self.habits.victim, "whoever has the fewest HP"
        if isinstance(victim, int):
            return [f"{self._name(victim)} if you can, and else {weakest}"]
        return [
            {"weakest": weakest, "healthiest": "whoever has the most HP"}.get(
                victim, f"of the holders if there are any, {weakest}"
            )
        ]

    def _effects(self) -> list[str]:
        def named(keys: tuple[str, ...]) -> list[str]:
            return [effect_of(key, self.setup.encounter.criticals, self.setup.house_rules).words for key in keys]

        keys = (*self.habits.effects, EXTRA_DAMAGE.detail)
        first, *others = named(keys[: keys.index(EXTRA_DAMAGE.detail) + 1])
        fallback = f", or if it can’t apply, {', then '.join(others)}" * bool(others)
        return [
            f"choose {first}{fallback}",
            *(f"at a fleeing back, choose {each}" for each in named(self.habits.effects_at_back)),
        ]

    def _blows(self) -> list[str]:
        hits, criticals = self.habits.hits, self.habits.criticals
        lines = [f"{attacks.HALF_HIT} (a half hit)", f"{attacks.FULL_HIT} (a hit)"] * bool(hits)
        if hits and hits == criticals:
            return [f"{_pay(hits)} to raise an attack to {listed([*lines, 'a critical'], 'or')}"]
        return [
            f"{_pay(criticals)} to raise an attack to a critical" * bool(criticals),
            f"{_pay(hits)} to raise {'it' if criticals else 'an attack'} to {listed(lines, 'or')}" if hits else "",
        ]

    def _saves(self) -> list[str]:
        return [f"{_pay(most)} to make a save against a critical"] if (most := self.habits.resists) else []

    def _running(self) -> list[str]:
        stay, break_off = self.habits.stay, self.habits.break_off
        if stay and not self._when(stay):
            won = "when you win a contest, strike" * bool(break_off)
        else:
            won = "run when you win a contest" + (f", but strike instead{self._when(stay)}" if stay else "")
        if not break_off:
            return [won, "don’t run under their blows" * bool(won and self.setup.house_rules.effects == "full")]
        return [won, f"when free at the end of a round, run under their blows{self._when(break_off)}"]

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

    def _he(self, own: str, other: str) -> str:
        return f"you {own}" if self.side is Side.TARGET else f"{self.target} {other}"

    def _when(self, habit: Habit, *more: str, whose: str = "", in_all: str = "", lead: str = "") -> str:
        """Its rounds and conditions, to follow a verb. Empty if it has none."""
        first, last, least, most = habit.first_round, habit.last_round, habit.least_hp, habit.most_hp
        rounds = (
            f" from round {first}" if first else " in round 1" if last == 1 else f" up to round {last}" * (last < ANY)
        )
        hp = f"at least {least}" if least else f"at most {most}" * (most < ANY)
        conditions = [*[f"{whose or self._he('have', 'has')} {hp} HP{in_all}"] * bool(hp), *more]
        words = rounds + f" if {' and '.join(conditions)}" * bool(conditions)
        return words and lead + words
