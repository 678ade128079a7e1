"""The default card: its time, how often it bids as the advisor does, and how far it is behind `adaptive`."""

import time
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

from grapplewise.agents.advisor.advisor import Advisor
from grapplewise.agents.advisor.decide import decide
from grapplewise.agents.advisor.decision import Question
from grapplewise.agents.advisor.learning import Reader, lead_in_reach, stated_reads
from grapplewise.agents.arena.matches import play_match
from grapplewise.agents.card import Card, CardPolicy, make_card
from grapplewise.agents.cards.maker import CardMaker
from grapplewise.agents.cards.policy import Bidder
from grapplewise.agents.cards.spending import MATTERS
from grapplewise.agents.registry import make_policy
from grapplewise.rules import PASS, Side
from grapplewise.rules.bhakashal.fight import Position
from grapplewise.solver.bidding.matchup import matchup
from grapplewise.solver.play.bout import Bout
from grapplewise.solver.play.tasks import get_task

from ._measure import with_interval

FIGHTS = sorted((Path(__file__).parents[1] / "tests" / "data" / "fights").glob("*.toml"))
GAMES = 200


def exploitability() -> None:
    given_away = []
    for side in Side:
        maker = CardMaker(get_task("alley-bid-v0").bouts[0].scenario, side)
        judge = maker.judge
        exploited = matchup(judge.contest, {side: Bidder(judge.game, side, maker.contest_rules())})
        given_away.append(judge.worth(judge.contest.odds()) - judge.worth(exploited))
    print(f"Exploitability on alley-bid-v0: {fmean(given_away):.3f} HP")


def agreements(card: Card, policy: CardPolicy, states: Iterable[Position]) -> Iterator[bool]:
    """For each turn that could pay: whether the card and the advisor both do or both don't, if that matters."""
    scenario, game, advisors = card.scenario, policy.game, cache(Advisor)
    for state in states:
        if not (lead := lead_in_reach(scenario, state.bidding)) or not lead.hp:
            continue
        decision = decide(Question(scenario, state, Reader(stated_reads(scenario)), advisors))
        pays = any(move.verb == "pay" for move in decision.best)
        otherwise = decision.option((PASS,) if pays else (*lead.moves, PASS))
        if decision.value(decision.outlook(decision.best)) - otherwise.value > MATTERS * game.motives[lead.side].stake:
            yield pays == (policy.choices(state)[0][0] != PASS)


def against_typical(card: Card, games: int) -> tuple[list[float], list[bool]]:
    """By set of dice, what the card gets less than `adaptive`, in percent of the stake; and its `agreements`."""
    bout, side, turns, movers = Bout.for_npcs(card.scenario), card.tactics.side, [], [None]

    def watch(mover: Side, state: Position, choices: Any) -> None:
        if mover is side and state.bidding and movers[-1] is not side:
            turns.append(state)
        movers.append(mover if state.bidding and choices[0][0] != PASS else None)

    own, adaptive = CardPolicy(card.scenario, bout.bidding_game, card.tactics), make_policy("adaptive", bout)
    typical, behind = {side.other: make_policy("typical", bout)}, []
    for luck in map(str, range(games)):
        ours, theirs = (
            play_match(bout, typical | {side: own}, luck, watch),
            play_match(bout, typical | {side: adaptive}, luck),
        )
        behind.append(100 * (bout.worth(theirs, side) - bout.worth(ours, side)) / bout.motives[side].stake)
    return behind, [*agreements(card, own, turns)]


def measure(paths: Iterable[Path], side: Side, games: int = GAMES) -> None:
    make_card("spartan")  # loads the compiled code
    gaps, agreed = [], []
    for path in paths:
        start = time.process_time()
        card = make_card(path, side)
        seconds, (behind, agrees) = time.process_time() - start, against_typical(card, games)
        gaps, agreed = gaps + behind, agreed + agrees
        print(
            f"{side:10}{path.stem:12}{seconds:5.1f} s; agrees in {sum(agrees)} of {len(agrees)}; "
            f"behind adaptive {with_interval(behind)}",
            flush=True,
        )
    print(f"Agrees in {fmean(agreed):.1%} of {len(agreed)}. Behind adaptive: {with_interval(gaps)}")


def run() -> None:
    exploitability()
    for side in Side:
        measure(FIGHTS, side)
