"""Whether each story's grapplers bid as the rule book's do, and whether fights come out as a GM would believe."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from grapplewise.agents import make_policy, solve
from grapplewise.agents.adaptive import Typical
from grapplewise.agents.advisor.learning import is_leading, lead_in_reach
from grapplewise.agents.arena.matches import play_match
from grapplewise.files import change_scenario, load_scenario
from grapplewise.rules import PASS, Move, Side
from grapplewise.rules.bhakashal.bidding import after_bid
from grapplewise.solver.play.bout import Bout
from grapplewise.solver.scenario import AnyScenario
from grapplewise.solver.stories import STORIES

FIGHTS = Path(__file__).parents[1] / "tests" / "data" / "fights"
BUILT_IN = ("byam", "mercenaries", "spiders", "spartan", "zero-levels")
MONSTERS = ("ape", "crocodile", "giant spider", "troll")
HERO = {"name": "Korr", "class": "Mercenary", "level": 7, "hp": 45, "str": 2, "dex": 1, "ac": 4, "weapon": "sword"}
GAMES = 40
CHEAP = 2  # HP
FOREGONE = 0.05  # a fight is, if he escapes less often than this or fails to


class Player(Typical):
    """He bids by the typical habits, and otherwise plays as `scripted` does."""

    def __init__(self, bout: Bout) -> None:
        super().__init__(bout)
        self.scripted = make_policy("scripted", bout)

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        return super().choices(state) if self.bout.bidding_game.bidding(state) else self.scripted.choices(state)


class Game:
    """One fight of `adaptive` grapplers. `leads` has each cheap lead within their floor, and whether they took it."""

    def __init__(self, bout: Bout, policies: dict[Side, Any], luck: str) -> None:
        self.bout, self.leads, self.paid = bout, list[bool](), 0
        self._cheap: bool | None = None  # between their turns it is None
        self.escaped = play_match(bout, policies, luck, self._watch).escaped
        self.share_paid = self.paid / sum(each.hp for each in bout.scenario.setup.grapplers)

    def _watch(self, side: Side, state: Any, choices: Sequence[tuple[Move, float]]) -> None:
        if side is Side.TARGET:
            return
        game, scenario, ((move, _),) = self.bout.bidding_game, self.bout.scenario, choices
        self.paid += move.verb == "pay"
        if (bidding := game.bidding(state)) is None:
            return
        if self._cheap is None:
            lead = lead_in_reach(scenario, bidding)
            self._cheap = lead is not None and 0 < lead.hp <= CHEAP
        later = game.bidding(game.after(state, move))
        if move == PASS or later is None or later.turn is not side:
            ended = bidding if move == PASS else after_bid(bidding, move, game.rules)
            self.leads += [is_leading(scenario, ended, side)] * self._cheap
            self._cheap = None


def fights() -> Iterator[AnyScenario]:
    yield from map(load_scenario, [*sorted(FIGHTS.glob("*.toml")), *BUILT_IN])
    yield from (load_scenario({"target": HERO, "grapplers": [{"template": name}]}) for name in MONSTERS)


def played(scenario: AnyScenario) -> list[Game]:
    bout = Bout.for_npcs(scenario)
    policies = {Side.GRAPPLERS: make_policy("adaptive", bout), Side.TARGET: Player(bout)}
    return [Game(bout, policies, str(number)) for number in range(GAMES)]


def bidding_by_story() -> None:
    print(f"Adaptive grapplers against a typical bidder, {GAMES} games a fight, in the fights that are not foregone:")
    print(f"{'story':8}{'fights':>10}{'cheap leads':>13}{'taken':>7}{'HP paid':>9}{'over a third':>14}")
    for story in STORIES:
        every = [played(change_scenario(fight, {"story": story})) for fight in fights()]
        open_ = [games for games in every if FOREGONE <= fmean(game.escaped for game in games) <= 1 - FOREGONE]
        games = [game for each in open_ for game in each]
        leads = [taken for game in games for taken in game.leads]
        paid, heavy = fmean(game.paid for game in games), fmean(game.share_paid > 1 / 3 for game in games)
        counted = f"{len(open_)} of {len(every)}"
        print(f"{story:8}{counted:>10}{len(leads):13}{fmean(leads):7.0%}{paid:9.1f}{heavy:14.0%}", flush=True)


def believed() -> None:
    print("His chance to escape by `solve`, and the range that a GM would believe:")
    for name, (least, most) in json.loads((FIGHTS / "expected.json").read_text())["escaped"].items():
        answer = solve(FIGHTS / f"{name}.toml")
        chance, basis = answer.p["escaped"], "exact" if answer.exact else "an estimate"
        verdict = "within" if least <= chance <= most else "OUTSIDE"
        print(
            f"{name:12}{answer.scenario.story:8}{chance:5.0%} {verdict} {least:.0%} to {most:.0%} ({basis})", flush=True
        )


def run() -> None:
    believed()
    bidding_by_story()
