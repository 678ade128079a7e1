"""A contest's odds in the players' words."""

from ..agents.advisor.contest_odds import Odds
from ..rules import Result, Side
from .bidding import result_text, side_does, side_name, worth_text
from .columns import columns
from .words import assumed, basis_text, hp_text, labelled, listed, paragraphs, percent, read_text, said


def odds_text(odds: Odds) -> str:
    """One contest's odds, for a terminal."""
    scenario, setup = odds.scenario, odds.scenario.setup
    bonuses = ", ".join(f"{each.name} {bonus:+d}" for each, bonus in zip(setup.fighters, odds.bonuses, strict=True))
    if odds.target_opens in (0, 1):
        opens = side_does(setup, Side.TARGET if odds.target_opens else Side.GRAPPLERS, "open")
    else:
        opens = f"{setup.target.name} wins initiative {percent(odds.target_opens)} of the time, with no HP spent on it"
    play = "Against the read" if odds.read else "Best play"
    rows = [["", play if odds.exact else "Estimate", "If nobody spends"]]
    if stubborn := odds.wont_quit:
        rows[0].append(f"If {side_name(setup, odds.side.other)} won't quit" + " (an estimate)" * (not stubborn.exact))
    for result in Result:
        name = said(setup, result_text(setup, result, odds.held)).rstrip(".")
        rows.append([name, percent(odds.p[result], odds.exact), percent(odds.p_no_spend[result])])
        rows[-1] += [percent(stubborn.p[result], stubborn.exact)] if stubborn else []
    paid = listed([side_does(setup, side, "pay", hp_text(odds.hp_spent[side], odds.exact)) for side in Side])
    against = f", with best play by {side_name(setup, odds.side)} against {read_text(odds.read)}" if odds.read else ""
    closing = [*assumed(scenario, whole_fight=False), ("Basis", basis_text(odds.basis, f"this one contest{against}"))]
    return paragraphs(
        [
            *([scenario.title] if scenario.title else []),
            "One contest, as if it decided the fight.",
            f"Bonuses: {bonuses}. {said(setup, opens)}",
            *([f"Not rolling in this contest: {listed(odds.waiting)}."] if odds.waiting else []),
        ],
        columns(rows, indent=0),
        [f"On average {paid}.", worth_text(setup, "contest", odds.value, odds.exact)],
        labelled(closing),
    )
