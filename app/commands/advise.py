"""`grapplewise advise`."""

import re
from typing import Annotated

import typer

from ...rules.errors import BadInput, quote
from ...solver.scenario import AnyScenario
from ..options import Json, print_json, takes_scenario

_WHAT_IFS = "Also say what changes if the other side never quits, or has another motive, or 1 HP more or less."


def _numbers(text: str | None, flag: str) -> list[int | None] | None:
    if text is None:
        return None
    words = re.split(r"\s*[,;]\s*|\s+", text.strip().replace("−", "-"))
    for word in words:
        if word != "-" and not re.fullmatch(r"[+-]?[0-9]{1,9}", word):
            raise BadInput(f"{flag}: {quote(word)} is not a whole number. Write the list like 19,19,18,5")
    return [None if word == "-" else int(word) for word in words]


def _list(help_text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar="LIST", help=help_text)
    return option


@takes_scenario
def command(
    scenario: AnyScenario,
    rolls: Annotated[str | None, _list("The d20s, target first: 19,19,18,5. Put - for one who doesn't roll.")] = None,
    scores: Annotated[str | None, _list("Or the scores as they stand now, with everything added.")] = None,
    opens: Annotated[str | None, typer.Option(metavar="SIDE", help="Who spends first: target or grapplers.")] = None,
    answers: Annotated[str | None, typer.Option(metavar="SIDE", help="Or who answers a turn just played.")] = None,
    held: Annotated[bool, typer.Option("--held", help="The target is already held.")] = False,
    hp: Annotated[str | None, _list("Everyone's HP now, if not the scenario's.")] = None,
    spent: Annotated[str | None, _list("HP already paid on this roll, for hp_cap.")] = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Not best play, but: read (the scenario's, or typical), never, cheapest-lead:N, all-in or an agent.",
        ),
    ] = None,
    round_: Annotated[
        int | None,
        typer.Option("--round", metavar="N", help="Weigh the whole fight from round N, not this contest alone."),
    ] = None,
    boosts: Annotated[int | None, typer.Option(metavar="N", help="With --round: boosts tried so far.")] = None,
    pursuits: Annotated[int | None, typer.Option(metavar="N", help="With --round: pursuits left.")] = None,
    exact: Annotated[bool, typer.Option("--exact", help="Solve exactly or refuse; never estimate.")] = False,
    what_ifs: Annotated[bool, typer.Option("--what-ifs", help=_WHAT_IFS)] = False,
    as_json: Json = False,
) -> None:
    """Say what to spend on the dice that were just rolled."""
    from ...agents.advisor.questions import advise
    from ...reports.advice import advice_text, instruction

    advice = advise(
        scenario,
        rolls=_numbers(rolls, "--rolls"),
        scores=_numbers(scores, "--scores"),
        opens=opens,
        answers=answers,
        held=held,
        hp=_numbers(hp, "--hp"),
        spent=_numbers(spent, "--spent"),
        against=against,
        exact=exact,
        round=round_,
        boosts=boosts,
        pursuits=pursuits,
        what_ifs=what_ifs or as_json,
    )
    if as_json:
        print_json({"instruction": instruction(advice), **advice.to_json()})
    else:
        print(advice_text(advice, what_ifs))
