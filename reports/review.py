"""A review in words."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..agents.advisor.review import PARTS, Decision, Part, Review, Throw
from ..rules import Side
from ..rules.bhakashal.fight import Step
from .bidding import said, side_name
from .story import turn_words
from .words import house_rules_text, motives_text, number

_NOTICEABLE = 0.005
_LUCKIEST = 3
_LABELS: dict[Part, str] = {
    "expected": "Expected before any dice",
    "luck": "Luck of the dice",
    "own_decisions": "Own decisions",
    "other_sides_decisions": "The other side's decisions",
    "overrules": "The GM's overrules",
    "rest": "Spending past a floor",
    "outcome": "Outcome",
}
_BY = {"skipped": " (skipped)", "ai": " (AI)", "ai-contest": " (AI, one contest)", "ai-thumb": " (AI, rule of thumb)"}


class Row(NamedTuple):
    round: str
    side: str
    played: str
    better: str | None
    given_away: str


def _name(review: Review, side: Side) -> str:
    return said(review.scenario.setup, f"{side_name(review.scenario.setup, side)} ").rstrip(" .")


def _signed(hp: float) -> str:
    return f"{round(hp, 2) + 0.0:+.2f}".replace("-", "−").replace("+0.00", "0.00")


def _hp(hp: float) -> str:
    return "under 0.01" if 0 < hp < _NOTICEABLE else number(hp)


def _turns(decision: Decision) -> tuple[str, str | None]:
    moment = decision.moment
    played, better = (
        moves and said(moment.fight.setup, turn_words(moment, moves)).removesuffix(".")
        for moves in (decision.played, decision.better)
    )
    return played or "", better or None


def headline(review: Review) -> list[str]:
    """The result, each side's skill and luck, and whether it is an estimate."""
    ending = review.ending
    lines = [f"Result: {ending.result} ({ending.reason})." if ending else "The fight is not over yet."]
    for side in Side:
        own = [decision for decision in review.decisions if decision.side is side]
        best = sum(not decision.given_away for decision in own)
        skill = f"{_hp(review.given_away(side))} HP given away, with {best} of {len(own)} real decisions best"
        luck = f"luck {_signed(review.account['luck'][side])} HP"
        lines.append(f"{_name(review, side)}: {skill if own else 'no real decision'}; {luck}.")
    basis = "Exact for the whole fight." if review.exact else f"All of it is an ESTIMATE: {review.method}."
    return [*lines, basis, *["The log's last line was cut off, and is left out."] * review.cut_off]


def decision_rows(review: Review) -> list[Row]:
    rows = []
    for decision in review.decisions:
        played, better = _turns(decision)
        place = str(decision.moment.state.round), _name(review, decision.side)
        rows.append(Row(*place, played + _BY.get(decision.by, ""), better, _hp(decision.given_away)))
    return rows


def account_rows(review: Review) -> list[tuple[str, str, str]]:
    """A label, then HP for the target and for the grapplers. The last row is the sum of the others."""
    labels = dict(_LABELS)
    if not review.exact:
        labels["rest"] = "The estimate's drift; spending past a floor"
    if not review.ending:
        labels["outcome"] = "Expected from here"
    optional = ("overrules", "rest")
    return [
        (labels[part], _signed(worth[Side.TARGET]), _signed(worth[Side.GRAPPLERS]))
        for part in PARTS
        if max(map(abs, (worth := review.account[part]).values())) >= _NOTICEABLE or part not in optional
    ]


def _throw_line(review: Review, throw: Throw) -> str:
    fight, state, _ = throw.beats[0].before
    roll = fight.prompt(state).rolls[0]
    dice = [beat.what for beat in throw.beats if isinstance(beat.what, int)]
    alone = roll.who is not None and state.step not in (Step.INITIATIVE, Step.CONTEST)
    what = f"{fight.setup.fighters[roll.who or 0].name}'s {roll.name}" if alone else roll.name
    shown = roll.echo(dice[0]) if roll.faces else " ".join(map(str, dice))
    luck = ", ".join(f"{side_name(review.scenario.setup, side)} {_signed(throw.luck[side])}" for side in Side)
    return f"  Round {state.round}, {what} ({shown}): {luck}"


def _decision_lines(review: Review) -> Iterator[str]:
    rows = decision_rows(review)
    width = max(len("Given away"), *(len(row.given_away) for row in rows))
    yield f"Round  {'Given away':>{width}}  Decision"
    for row in rows:
        yield f"{row.round:>5}  {row.given_away if row.better else '-':>{width}}  {row.played}"
        if row.better:
            yield f"{'':{width + 9}}Better: {row.better}"


def _account_lines(review: Review) -> Iterator[str]:
    rows = [("What the fight was worth, in HP", *(_name(review, side) for side in Side)), *account_rows(review)]
    first, second, third = (max(map(len, column)) for column in zip(*rows, strict=True))
    for label, target, grapplers in rows:
        yield f"{label:{first}}  {target:>{second}}  {grapplers:>{third}}"


def review_text(review: Review) -> str:
    """All of it, for a terminal."""
    scenario = review.scenario
    swings = [throw for throw in review.throws if max(map(abs, throw.luck.values())) >= _NOTICEABLE]
    swings.sort(key=lambda throw: -sum(map(abs, throw.luck.values())))
    changed = house_rules_text(scenario.setup.house_rules)
    blocks = [
        [*filter(None, [scenario.title]), *headline(review)],
        [*_decision_lines(review)] if review.decisions else [],
        [*_account_lines(review)],
        ["The dice that mattered most", *(_throw_line(review, each) for each in swings[:_LUCKIEST])] if swings else [],
        [f"Motives: {motives_text(scenario.motives)}.", *[f"House rules: {changed}."] * bool(changed)],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def review_json(review: Review) -> dict[str, Any]:
    """`Review.to_json`, with each decision also in words."""
    answer = review.to_json()
    for table, decision in zip(answer["decisions"], review.decisions, strict=True):
        table["played_words"], table["better_words"] = _turns(decision)
    return answer
