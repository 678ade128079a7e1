"""The default card: how exploitable it is, how much of the best play against `typical` it wins back, and its time."""

import time
from pathlib import Path
from statistics import fmean

from grapplewise.agents.card import make_card
from grapplewise.agents.cards.maker import CardMaker
from grapplewise.agents.cards.policy import Bidder
from grapplewise.bouts.tasks import get_task
from grapplewise.rules import Side
from grapplewise.solver.bidding.matchup import matchup

FIGHTS = sorted((Path(__file__).parents[1] / "tests" / "data" / "fights").glob("*.toml"))
WORTH_BIDDING = 0.05


def exploitability() -> None:
    given_away = []
    for side in Side:
        maker = CardMaker(get_task("alley-bid-v0").bouts[0].scenario, side)
        judge = maker.judge
        exploited = matchup(judge.contest, {side: Bidder(judge.game, side, maker.rules())})
        given_away.append(judge.worth(judge.contest.odds()) - judge.worth(exploited))
    print(f"Exploitability on alley-bid-v0: {fmean(given_away):.3f} HP (target: at most 0.30)")


def ten_fights() -> None:
    make_card("spartan")  # loads the compiled code
    shares = []
    for path in FIGHTS:
        start = time.process_time()
        card = make_card(path)
        seconds, gap = time.process_time() - start, card.gain.hp + card.short_of_best.given_away
        shares += [card.gain.hp / gap] * (gap > WORTH_BIDDING)
        print(
            f"{path.stem:12}{seconds:5.1f} s; gains {card.gain.hp:.3f} of {gap:.3f} HP; worst {card.worst_case.hp:+.3f}"
        )
    print(f"Won back, over {len(shares)} fights: {fmean(shares):.0%} (target: 80%)")


def run() -> None:
    exploitability()
    ten_fights()
