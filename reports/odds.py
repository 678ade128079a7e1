"""A contest's odds in the players' words."""

from ..agents.advisor.contest_odds import Odds
from ..rules import Result, Side
from .bidding import result_text, said, side_does, side_name
from .words import house_rules_text, motives_text, number, percent


def odds_text(odds: Odds) -> str:
    scenario, setup = odds.scenario, odds.scenario.setup
    bonuses = ", ".join(f"{each.name} {bonus:+d}" for each, bonus in zip(setup.fighters, odds.bonuses, strict=True))
    if odds.target_opens in (0, 1):
        opens = side_does(setup, Side.TARGET if odds.target_opens else Side.GRAPPLERS, "open")
    else:
        opens = f"{setup.target.name} wins initiative {percent(odds.target_opens)} of the time, with no HP spent on it"
    results = {said(setup, result_text(setup, result, odds.held)).rstrip("."): result for result in Result}
    width = max(map(len, results))
    lines = [
        *([scenario.title] if scenario.title else []),
        f"Bonuses: {bonuses}. {said(setup, opens)}",
        "",
        f"{'':{width}}  {'Best play' if odds.exact else 'Estimate':>9}  If nobody spends",
        *(
            f"{words:{width}}  {percent(odds.p[result]):>9}  {percent(odds.p_no_spend[result]):>16}"
            for words, result in results.items()
        ),
        "",
        *(
            said(setup, side_does(setup, side, "pay", f"{number(odds.hp_spent[side])} HP on average"))
            + f" The contest is worth {number(odds.value[side])} HP to {side_name(setup, side)}."
            for side in Side
        ),
        f"Motives: {motives_text(scenario.motives)}.",
    ]
    if changed := house_rules_text(setup.house_rules):
        lines.append(f"House rules: {changed}.")
    if odds.margin is None:
        return "\n".join([*lines, "Basis: Exact for this one contest, over every roll."])
    within = f"The sampling alone leaves each chance within {odds.margin * 100:.1f} points (95%)"
    return "\n".join([*lines, f"Basis: An ESTIMATE for this one contest: {odds.method}. {within}."])
