"""A card's lines on the fight outside the bidding."""

from ...agents.cards.habits import ANY_HP
from ...agents.cards.tactics import Habit, Habits
from ...rules import Side
from ...rules.bhakashal.fight import sheet
from ..bidding import said
from .wording import Voice


class HabitWords(Voice):
    def lines(self, habits: Habits) -> list[tuple[str, str]]:
        """One line each. The other side's habits are what to expect of it."""
        return [
            ("Saves", self._saves(habits)),
            ("Boosts", self._boosts(habits.boost)),
            ("Stepping out", self._stepping(habits.step_out, habits.stay_out)),
            ("Giving up", self._giving_up(habits.give_up)),
        ]

    def _saves(self, habits: Habits) -> str:
        most = habits.target_saves if self.side is Side.TARGET else habits.grapplers_saves
        return f"Pay up to {most} HP to make one." if most else "Never pay HP to make one."

    def _boosts(self, habit: Habit | None) -> str:
        tries, ours = sheet.boost_tries(self.setup), self.side is Side.TARGET
        if tries <= 0:
            return f"{'You have' if ours else f'{self.target} has'} none."
        if habit is None:
            return self._never_held() or ("Don’t try one." if ours else f"{self.target} has no reason to try one.")
        when = self._when(habit, 2, f"{'you have' if ours else f'{self.target} has'}")
        return f"{'Try one' if ours else f'Expect {self.target} to try one'} {when} ({tries} a day)."

    def _stepping(self, habit: Habit | None, stay_out: bool) -> str:
        ours = self.side is Side.GRAPPLERS
        if habit is None:
            if len(self.setup.grapplers) == 1:
                return "A lone holder can’t."
            return self._never_held() or ("Everyone keeps holding." if ours else "Expect everyone to keep holding.")
        name = self.setup.fighters[habit.who].name
        how = "strike one-handed" if habit.one_handed else "step out and strike"
        when = self._when(habit, 2, f"{self.target} has" if ours else "you have")
        tries = f"{name} tries to {how} {when}." if ours else f"Expect {name} to try to {how} {when}."
        if habit.one_handed or habit.first_round == self.setup.encounter.rounds:
            return tries
        return f"{tries} Once out, he {'stays out and strikes' if stay_out else 'rejoins next round'}."

    def _giving_up(self, habit: Habit | None) -> str:
        ours, gang = self.side is Side.GRAPPLERS, len(self.setup.grapplers) > 1
        if habit is None:
            return "Never." if ours else f"Don’t expect {self.other} to."
        when = self._when(habit, 1, "you have" if ours else self._other("has", "have"), " in all" * gang)
        return said(self.setup, when if ours else f"expect {self.other} to give up {when}")

    def _never_held(self) -> str:
        return "No chance in a fight of one round." if self.setup.encounter.rounds == 1 else ""

    def _when(self, habit: Habit, earliest: int, who_has: str, in_all: str = "") -> str:
        first, last, least, most = habit.first_round, habit.last_round, habit.least_hp, habit.most_hp
        if (first, last) == (earliest, self.setup.encounter.rounds):
            rounds = "in every round of a hold" if earliest > 1 else "at the first chance"
        else:
            rounds = f"in round {first}" if first == last else f"in rounds {first}–{last}"
        if most == ANY_HP:
            return f"{rounds}, if {who_has} {least}+ HP{in_all}" if least else rounds
        hp = f"{most} HP" if least == most else f"{least}–{most} HP" if least else f"at most {most} HP"
        return f"{rounds}, if {who_has} {hp}{in_all}"
