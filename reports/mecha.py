"""Answers about mecha in words."""

from ..agents.advisor.game_answer import GameAnswer
from ..agents.advisor.mecha import Hold, MechaOdds
from . import game_answer
from .columns import columns
from .words import number, paragraphs, percent

_LENGTHS = (2, 3, 5, 10)


def odds_text(answer: MechaOdds) -> str:
    """The odds of a mecha grab and its holds, for a terminal."""
    setup = answer.scenario.setup
    holder, target, die = setup.grapplers[0].name, setup.target.name, setup.house_rules.die
    resists, grabs = answer.bonuses
    headline = [
        f"{holder} grabs {target} {percent(answer.p['held'])} of the time, in one attempt from close range.",
        f"It rolls d{die}{grabs:+} against d{die}{resists:+}, and {target} wins a tie.",
    ]
    header = ["", "grab", "keep", "mean rounds", *(f"{rounds}+ rounds" for rounds in _LENGTHS)]
    holds = [
        "How long a hold lasts once it is made, counting the round of the grab, if neither machine is destroyed:",
        *columns([header, *map(_hold, answer.holds)]),
    ]
    return paragraphs(headline, holds, game_answer.closing(answer))


def solve_text(answer: GameAnswer) -> str:
    """What `solve` found for a mecha fight, for a terminal."""
    if any(machine.punch or machine.weapons for machine in answer.scenario.setup.machines):
        figures = "HP, Evasion, accuracy and damage are the scenario's: the rules give none."
    else:
        figures = "No machine has a punch or a weapon, so all that counts is a hold when the last round ends."
    return game_answer.solve_text(answer, None, [figures])


def _hold(hold: Hold) -> list[str]:
    mean = "for ever" if hold.mean_rounds is None else number(hold.mean_rounds)
    lasts = [percent(hold.lasts[rounds - 1]) for rounds in _LENGTHS]
    return [hold.name, percent(hold.grab), percent(hold.keep), mean, *lasts]
