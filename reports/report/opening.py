"""The three sentences that open a report, for a GM to say aloud."""

from ...rules import Result, Side
from ..bidding import losing_text
from ..designer.findings import Findings
from ..words import gives_up_text, listed, said

_ENDINGS = {Result.ESCAPED: "gets away", Result.HELD: "is caught", Result.STANDOFF: "fights to a stand-off"}
_NEARLY_ALWAYS = 0.95


def lead(found: Findings) -> str:
    """Who wins, what it costs, and when to pay. If the grapplers give up, that replaces the first two."""
    if found.fight.gives_up:
        return f"{gives_up_text('the whole fight', flag=False)} {_when_to_pay(found)}"
    return f"{_who_wins(found)} {_cost(found)} {_when_to_pay(found)}"


def _who_wins(found: Findings) -> str:
    fight, name = found.fight, found.scenario.setup.target.name
    likeliest, *others = sorted(_ENDINGS, key=lambda result: -fight.p[result])
    if fight.p[likeliest] >= _NEARLY_ALWAYS:
        endings = [f"{_ENDINGS[likeliest]} {'nearly ' * (fight.p[likeliest] < 1 or not fight.exact)}every time"]
    else:
        tenths = {result: round(10 * fight.p[result]) for result in (likeliest, *others)}
        endings = [f"{_ENDINGS[result]} about {_in_ten(count)}" for result, count in tenths.items() if count]
    return f"If both sides play well, {'we estimate that ' * (not fight.exact)}{name} {listed(endings)}."


def _in_ten(count: int) -> str:
    return f"{'once' if count == 1 else f'{count} times'} in 10"


def _cost(found: Findings) -> str:
    setup, lost = found.scenario.setup, found.fight.hp_lost
    amounts = {side: f"about {round(lost[side])} HP" if round(lost[side]) > 0 else "hardly any HP" for side in Side}
    return said(setup, f"in an average fight {listed([losing_text(setup, side, amounts[side]) for side in Side])}")


def _when_to_pay(found: Findings) -> str:
    """For the target and the best grappler, on their starting HP and at their own stakes."""
    scenario, advice, exact = found.contest.scenario, [], True
    for side in Side:
        own = next(each for each in found.stakes[side] if each.stake == scenario.motives[side].stake)
        who, gap = next((each.who, gap) for each, gap in own.gaps.items() if each.kind == "alone")
        what = f"pay {'up to ' * (gap > 1)}{gap} HP for one" if gap else "not pay for one"
        advice.append(f"{scenario.setup.fighters[who].name} should {what}")
        exact &= own.gaps_exact
    estimate = "we estimate that " * (not exact)
    return f"If it comes down to one roll and nobody else can reach a critical, {estimate}{', and '.join(advice)}."
