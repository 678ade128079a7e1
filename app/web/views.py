"""A running fight as the page is sent it."""

from ...files.log.acts import spelt
from ...files.tables import Table, to_table
from ...reports.bidding import said, standing_text
from ...reports.story import turn_words
from ...rules.bhakashal.fight import Roll
from ..running import Choice, Tip, View


def view_json(name: str, view: View) -> Table:
    setup, ending, bidding = view.scenario.setup, view.ending, view.state.now.bidding
    return {
        "id": name,
        "number": view.number,
        "title": view.scenario.title,
        "settings": to_table(view.settings),
        "round": view.round,
        "rounds": view.rounds,
        "step": view.step,
        "side": view.side,
        "prompt": view.prompt,
        "standing": bidding and said(setup, standing_text(setup, bidding)),
        "ending": ending and {"result": ending.result, "reason": said(setup, ending.reason)},
        "can_undo": view.can_undo,
        "can_redo": view.can_redo,
        "critical": setup.house_rules.critical,
        "fighters": [row._asdict() for row in view.fighters],
        "rolls": [_roll_json(view, roll) for roll in view.rolls],
        "choices": [_choice_json(choice) for choice in view.choices],
        "by_points": view.by_points,
        "said": view.said,
        "story": view.story,
    }


def _roll_json(view: View, roll: Roll) -> Table:
    """A key for each thing that the dice can show, with the best of the roll's needs that it meets."""
    shown = range(roll.count, roll.count * roll.sides + 1)
    keys = [{"die": die, "words": words} for die, words in roll.faces] or [
        {"die": die, "total": roll.total(die), "meets": sum(roll.total(die) >= need for need, _ in roll.needs)}
        for die in shown
    ]
    return {
        "who": roll.who,
        "whose": "The grapplers" if roll.who is None else view.fighters[roll.who].name,
        "name": roll.name,
        "sum": str(roll),
        "sides": roll.sides,
        "needs": roll.needs,
        "keys": keys,
    }


def _choice_json(choice: Choice) -> Table:
    move = choice.move
    return {"move": spelt(move), "words": choice.words, "verb": move.verb, "by": move.by, "at": move.at}


def tip_json(tip: Tip, why: bool) -> Table:
    """`line` is `instruction`, and in a contest `outcome`: where that leaves it."""
    line, cut = tip.line, len(turn_words(tip.counsel.moment, tip.moves, tip.mid_turn))
    return {
        "number": tip.number,
        "side": tip.side,
        "moves": [spelt(move) for move in tip.moves],
        "line": line,
        "instruction": line[:cut],
        "outcome": line[cut:].lstrip(":. "),
        "basis": tip.basis,
        "depends": tip.depends,
        "provisional": tip.provisional,
        "why": tip.why() if why else None,
    }
