"""The default card: how exploitable it is, what it is worth against `typical`, and its time."""

import time
from pathlib import Path
from statistics import fmean

from grapplewise.agents.arena.matches import play_match
from grapplewise.agents.card import Card, CardPolicy, make_card
from grapplewise.agents.cards.maker import CardMaker
from grapplewise.agents.cards.policy import Bidder
from grapplewise.agents.registry import make_policy
from grapplewise.bouts.bout import Bout
from grapplewise.bouts.tasks import get_task
from grapplewise.rules import Side
from grapplewise.solver.bidding.matchup import matchup

from ._measure import with_interval

FIGHTS = sorted((Path(__file__).parents[1] / "tests" / "data" / "fights").glob("*.toml"))
WORTH_BIDDING, GAMES = 0.05, 100


def exploitability() -> None:
    given_away = []
    for side in Side:
        maker = CardMaker(get_task("alley-bid-v0").bouts[0].scenario, side)
        judge = maker.judge
        exploited = matchup(judge.contest, {side: Bidder(judge.game, side, maker.rules())})
        given_away.append(judge.worth(judge.contest.odds()) - judge.worth(exploited))
    print(f"Exploitability on alley-bid-v0: {fmean(given_away):.3f} HP")


def behind_adaptive(card: Card) -> list[float]:
    """Against `typical`, by set of dice: what the card gets less than `adaptive`, in percent of the stake."""
    bout, side = Bout.for_npcs(card.scenario), card.tactics.side
    own = CardPolicy(card.scenario, bout.bidding_game, card.tactics), make_policy("adaptive", bout)
    seats = [{side: each, side.other: make_policy("typical", bout)} for each in own]
    worths = ([bout.worth(play_match(bout, each, str(game)), side) for each in seats] for game in range(GAMES))
    return [100 * (adaptive - followed) / bout.motives[side].stake for followed, adaptive in worths]


def real_fights() -> None:
    make_card("spartan")  # loads the compiled code
    for side in Side:
        shares, gaps = [], []
        for path in FIGHTS:
            start = time.process_time()
            card = make_card(path, side)
            seconds, gap = time.process_time() - start, card.gain.hp + card.short_of_best.given_away
            shares += [card.gain.hp / gap] * (gap > WORTH_BIDDING)
            gaps += (behind := behind_adaptive(card))
            print(
                f"{side:10}{path.stem:12}{seconds:5.1f} s; gains {card.gain.hp:.3f} of {gap:.3f} HP a contest; "
                f"worst {card.worst_case.hp:+.3f}; behind adaptive {with_interval(behind)}",
                flush=True,
            )
        print(f"Won back, over {len(shares)} fights: {fmean(shares):.0%}. Behind adaptive: {with_interval(gaps)}")


def run() -> None:
    exploitability()
    real_fights()
