"""A review in words."""

from typing import Any, NamedTuple

from ..agents.advisor.review import PARTS, Graded, Part, Review, Throw
from ..rules import Side
from ..rules.systems import words_for
from .columns import columns
from .story import turn_words
from .words import assumed, basis_text, counted, hp_text, labelled, listed, paragraphs, said, with_sign

_LUCKIEST = 3
_EVEN_LUCK, _SLIGHT = 0.2, 0.5  # of a stake; and in HP
_LABELS: dict[Part, str] = {
    "expected": "Expected before any dice",
    "luck": "Luck of the dice",
    "own_decisions": "Own decisions",
    "other_sides_decisions": "The other side's decisions",
    "overrules": "The GM's overrules",
    "rest": "Other causes",
    "outcome": "Outcome",
}
_BY = {"skipped": "skipped", "ai": "AI", "ai-contest": "AI, one contest", "ai-thumb": "AI, rule of thumb"}
_UNITS = "These HP count the stake that a side may win, as well as its wounds."


class Row(NamedTuple):
    """One graded decision, as the cells of a table's row."""

    round: str
    side: str
    played: str
    better: str | None
    given_away: str


def _name(review: Review, side: Side) -> str:
    return words_for(review.scenario.setup).side(side).replace("the grapplers", "The grapplers")


def _signed(review: Review, hp: float) -> str:
    return with_sign(hp, 2 if review.exact else 1)


def _hp(review: Review, hp: float) -> str:
    return hp_text(hp, review.exact).removesuffix(" HP")


def _noticeable(review: Review, worth: dict[Side, float]) -> bool:
    return any(_signed(review, hp) != _signed(review, 0) for hp in worth.values())


def _turns(decision: Graded) -> tuple[str, str | None]:
    played, better = (
        moves and said(decision.moment.setup, turn_words(decision.moment, moves)).removesuffix(".")
        for moves in (decision.played, decision.better)
    )
    return played or "", better or None


def _result(review: Review) -> str:
    """One who is down counts as held, but is not called so."""
    if review.ending is None:
        return "The fight is not over yet."
    reason = review.ending.reason
    down = reason == f"{review.scenario.setup.target.name} is down"
    return f"Result: {reason}." if down else f"Result: {review.result} ({reason})."


def _dice(review: Review) -> str:
    """Luck is compared as a share of each side's stake, since the stakes may differ widely."""
    luck = {side: review.account["luck"][side] / max(1, review.scenario.motives[side].stake) for side in Side}
    lucky = max(Side, key=luck.__getitem__)
    if luck[lucky] - luck[lucky.other] < _EVEN_LUCK:
        return "The dice favoured neither side."
    return f"The dice favoured {words_for(review.scenario.setup).side(lucky)}."


def _worst_choice(review: Review) -> str:
    worst = max(review.decisions, key=lambda decision: decision.given_away, default=None)
    if worst is None or worst.given_away < _SLIGHT:
        return "Nobody made a mistake that mattered."
    played, better = _turns(worst)
    when = f", in round {worst.moment.round}," * bool(worst.moment.round)
    return f'The costliest choice{when} was "{played}", where the advice was "{better}".'


def headline(review: Review) -> list[str]:
    """Three sentences to say aloud. Then each side's skill and luck in figures, and whether they are estimates."""
    lines = [_result(review), _dice(review), _worst_choice(review)]
    for side in Side:
        own = [decision for decision in review.decisions if decision.side is side]
        sound, lost = sum(not decision.given_away for decision in own), hp_text(review.given_away(side), review.exact)
        skill = f"matched the advice in {sound} of {counted(len(own), 'decision')}, and gave away {lost}"
        luck = f"Luck: {_signed(review, review.account['luck'][side])} HP"
        lines.append(f"{_name(review, side)} {skill if own else 'had no real decision'}. {luck}.")
    cut_off = ["The log's last line was cut off, and is left out."] * review.cut_off
    return [*lines, _UNITS, basis_text(review.basis, "the whole fight"), *cut_off]


def decision_rows(review: Review) -> list[Row]:
    """A row for each decision in a review: what was played, and anything better."""
    rows = []
    for decision in review.decisions:
        played, better = _turns(decision)
        advised = decision.advised and not decision.by.startswith("ai")  # the AI's own moves always are
        notes = ", ".join(filter(None, [_BY.get(decision.by), "as advised" * advised]))
        place = str(decision.moment.round or ""), _name(review, decision.side)
        rows.append(Row(*place, played + f" ({notes})" * bool(notes), better, _hp(review, decision.given_away)))
    return rows


def account_rows(review: Review) -> list[tuple[str, str, str]]:
    """A label, then HP for the target and for the grapplers. The last row is the sum of the others."""
    labels = _LABELS if review.ending else _LABELS | {"outcome": "Expected from here"}
    return [
        (labels[part], _signed(review, worth[Side.TARGET]), _signed(review, worth[Side.GRAPPLERS]))
        for part in PARTS
        if _noticeable(review, worth := review.account[part]) or part not in ("overrules", "rest")
    ]


def other_causes(review: Review) -> list[str]:
    """A sentence on what the account's row of other causes holds, if it has that row."""
    bets = any(decision.given_away != decision.against_best_play for decision in review.decisions)
    causes = {
        "bets on how the other side would bid": bets,
        "HP paid past a floor": True,
        "the estimate's errors": not review.exact,
    }
    named = listed([cause for cause, applies in causes.items() if applies])
    return [f"The other causes are {named}."] * _noticeable(review, review.account["rest"])


def _throw_line(review: Review, throw: Throw) -> str:
    moment, dice = throw.beats[0].before, [beat.what for beat in throw.beats if isinstance(beat.what, int)]
    roll, *others = moment.rolls
    whose = f"{moment.setup.fighters[roll.who].name}'s " if roll.who is not None and not others else ""
    shown = roll.echo(dice[0]) if roll.faces else " ".join(map(str, dice))
    luck = ", ".join(f"{moment.words.side(side)} {_signed(review, throw.luck[side])}" for side in Side)
    return f"  {f'Round {moment.round}, ' * bool(moment.round)}{whose}{roll.name} ({shown}): {luck}"


def _decision_lines(review: Review, best_play: bool) -> list[str]:
    table = [("Round", "Given away", *["Against best play"] * best_play, "Decision")]
    for row, decision in zip(decision_rows(review), review.decisions, strict=True):
        perfect = [_hp(review, decision.against_best_play) if decision.against_best_play else "-"] * best_play
        table.append((row.round, row.given_away if row.better else "-", *perfect, row.played))
        table += [("", "", *[""] * best_play, f"Better: {row.better}")] * bool(row.better)
    return columns(table, ">" * (2 + best_play) + "<", indent=0)


def review_text(review: Review, best_play: bool = False) -> str:
    """All of it, for a terminal. `best_play` adds what each decision would cost against a perfect opponent."""
    swings = [throw for throw in review.throws if _noticeable(review, throw.luck)]
    swings.sort(key=lambda throw: -sum(map(abs, throw.luck.values())))
    header = ("What the fight was worth, in HP", *(_name(review, side) for side in Side))
    blocks = [
        [*filter(None, [review.scenario.title]), *headline(review)],
        _decision_lines(review, best_play) if review.decisions else [],
        [*columns([header, *account_rows(review)], indent=0), *other_causes(review)],
        ["The dice that mattered most", *(_throw_line(review, each) for each in swings[:_LUCKIEST])] if swings else [],
        labelled(assumed(review.scenario)),
    ]
    return paragraphs(*blocks)


def review_json(review: Review) -> dict[str, Any]:
    """`Review.to_json`, with each decision also in words."""
    answer = review.to_json()
    for table, decision in zip(answer["decisions"], review.decisions, strict=True):
        table["played_words"], table["better_words"] = _turns(decision)
    return answer
