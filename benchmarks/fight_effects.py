"""The alley's exact odds beside fights played in the engine, under simple effects and under full. It takes minutes."""

from collections.abc import Callable
from functools import lru_cache

from grapplewise.agents.advisor.fight_advisor import FightAdvisor
from grapplewise.agents.advisor.fight_answer import simply
from grapplewise.files.scenario import change_scenario, load_scenario
from grapplewise.rules import Move, Side
from grapplewise.rules.bhakashal.bidding import NO_ROLL
from grapplewise.rules.bhakashal.fight import Fight, State, Step
from grapplewise.rules.bhakashal.fight.state import Task
from grapplewise.solver.fight.lookahead import usual_move
from grapplewise.solver.outlook import Outlook
from grapplewise.solver.playouts import WholeTurns, sample_outlook

FIGHTS = 100_000
Turns = Callable[[State], list[Move]]


def simple_policy(simple: FightAdvisor, full: FightAdvisor) -> Turns:
    """The exact policy, blind to conditions. It takes Extra Damage, and never breaks off."""
    remembered = lru_cache(maxsize=500_000)(simple.turn)

    def turn(state: State) -> list[Move]:
        if bidding := state.now.bidding:
            # Scores that are out of the bidding make no difference, so most positions have been met before.
            reaches = simple.game.reaches(bidding)
            scores = [
                score if reach or score == NO_ROLL else 0 for score, reach in zip(bidding.scores, reaches, strict=True)
            ]
            state = state.doing(Task(Step.BIDDING, bidding=bidding._replace(scores=tuple(scores))))
        elif move := usual_move(full.game, state):
            return [move]
        return remembered(state._replace(marks=()))

    return turn


def _row(label: str, fight: Fight, outlook: Outlook, margin: float = 0.0) -> None:
    since = Outlook.at(fight, fight.start())
    chances = "".join(f"{p:10.2%}" for p in outlook.p.values())
    lost = "".join(f"{outlook.hp_lost(side, since):10.3f}" for side in Side)
    print(f"{label:40}{chances}{lost}" + (f"{margin:10.2%}" if margin else ""), flush=True)


def _played(label: str, fight: Fight, turn: Turns, count: int) -> None:
    outlook, interval = sample_outlook(fight, WholeTurns(fight, turn), count)
    _row(f"{count:,} fights, {label}", fight, outlook, max(high - low for low, high in interval.values()) / 2)


def run() -> None:
    alley = change_scenario(load_scenario("alley"), {"encounter.pursuits": 1})
    simple, full = FightAdvisor(simply(alley)), FightAdvisor(alley)
    exact_policy = simple_policy(simple, full)
    print(f"{'The alley, 4 rounds, 1 pursuit':40}   escaped  standoff      held  his HP  their HP   ± (95%)")
    _row("exact", simple.fight, simple.outlook(simple.fight.start()))
    _played("simple", simple.fight, exact_policy, FIGHTS)
    _played("full, the same policy", full.fight, exact_policy, FIGHTS)
