"""`grapplewise advise`."""

import re
from typing import Annotated

import typer

from ...rules.errors import BadInput, quote
from ...solver.scenario import AnyScenario
from ..options import Json, print_json, takes_scenario

_CONTEST = "Ask what to do if this one contest decided the fight, against best play."
_ANSWERS = "In place of --opens: the side that answers a turn just played."
_AGAINST = (
    "How the other side bids: typical, cautious, stubborn, best (for best play), or any agent that arena takes. "
    "By default it bids as the scenario says, or else like a typical player."
)
_HELD_FOR = "With --held: how many rounds have ended with the target in this hold. By default, 1."
_WHAT_IFS = "Also say what changes if the other side never quits, or has another motive, or 1 HP more or less."


def _words(text: str) -> list[str]:
    return re.split(r"\s*[,;]\s*|\s+", text.strip().replace("−", "-"))


def _number(word: str, flag: str) -> int | None:
    if word != "-" and not re.fullmatch(r"[+-]?[0-9]{1,9}", word):
        raise BadInput(f"{flag}: {quote(word)} is not a whole number. Write the list like 19,19,18,5")
    return None if word == "-" else int(word)


def _numbers(text: str | None, flag: str) -> list[int | None] | None:
    return None if text is None else [_number(word, flag) for word in _words(text)]


def _list(help_text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar="LIST", help=help_text)
    return option


@takes_scenario
def command(
    scenario: AnyScenario,
    rolls: Annotated[str | None, _list("The d20s, target first: 19,19,18,5. Put - for one who doesn't roll.")] = None,
    scores: Annotated[str | None, _list("In place of --rolls: the totals as they stand now.")] = None,
    opens: Annotated[str | None, typer.Option(metavar="SIDE", help="Who spends first: target or grapplers.")] = None,
    answers: Annotated[str | None, typer.Option(metavar="SIDE", help=_ANSWERS)] = None,
    held: Annotated[bool, typer.Option("--held", help="The target is already held, so the grapplers open.")] = False,
    hp: Annotated[str | None, _list("Everyone's HP now, if not the scenario's. A guess may be a range: 20-28.")] = None,
    spent: Annotated[str | None, _list("The HP that each fighter has already paid on this roll.")] = None,
    against: Annotated[str | None, typer.Option(metavar="NAME", help=_AGAINST)] = None,
    round_: Annotated[
        int | None,
        typer.Option("--round", metavar="N", help="The round that the fight is in. By default, the first."),
    ] = None,
    boosts: Annotated[int | None, typer.Option(metavar="N", help="How many boosts the target has tried.")] = None,
    pursuits: Annotated[
        int | None, typer.Option(metavar="N", help="How many pursuits the grapplers have left.")
    ] = None,
    held_for: Annotated[int | None, typer.Option(metavar="N", help=_HELD_FOR)] = None,
    contest: Annotated[bool, typer.Option("--contest", help=_CONTEST)] = False,
    why: Annotated[bool, typer.Option("--why", help="Also show the scores, the odds and the runners-up.")] = False,
    exact: Annotated[bool, typer.Option("--exact", help="Solve exactly or refuse; never estimate.")] = False,
    what_ifs: Annotated[bool, typer.Option("--what-ifs", help=_WHAT_IFS)] = False,
    as_json: Json = False,
) -> None:
    """Say what to spend on the dice that were just rolled.

    Example: grapplewise advise alley --rolls 19,19,18,5 --opens target
    """
    from ...agents.advisor.questions import advise
    from ...agents.advisor.typed_position import RANGE
    from ...reports.advice import advice_text, because_of_bid, instruction

    advice = advise(
        scenario,
        rolls=_numbers(rolls, "--rolls"),
        scores=_numbers(scores, "--scores"),
        opens=opens,
        answers=answers,
        held=held,
        hp=None if hp is None else [each if RANGE.fullmatch(each) else _number(each, "--hp") for each in _words(hp)],
        spent=_numbers(spent, "--spent"),
        against=against,
        exact=exact,
        round=round_,
        boosts=boosts,
        pursuits=pursuits,
        held_for=held_for,
        contest=contest,
        what_ifs=what_ifs or as_json,
        reasons=why or what_ifs or as_json,
    )
    if as_json:
        print_json({"instruction": instruction(advice), "why": because_of_bid(advice), **advice.to_json()})
    else:
        print(advice_text(advice, what_ifs, why))
