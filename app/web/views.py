"""A running fight as the page is sent it."""

from contextlib import suppress

from ...files.log.acts import HpRange, Overrule, Remove, SetBonus, SetHp, SetScore, spelt
from ...files.tables import Table, to_table
from ...reports.words import sentence
from ...rules import BadInput
from ...rules.bhakashal.fight import Roll
from ..running import Choice, Row, Scene, View
from .documents import documents_of
from .fights import OpenFight


def view_json(fight: OpenFight, view: View) -> Table:
    ending = view.ending
    return {
        "id": fight.name,
        "number": view.number,
        "title": view.title,
        "settings": to_table(view.settings),
        "round": view.round,
        "rounds": view.rounds,
        "step": view.step,
        "side": view.side,
        "prompt": view.prompt,
        "standing": view.standing,
        "ending": ending and {"result": ending.result, "name": view.result, "reason": _reason(view)},
        "can_undo": view.can_undo,
        "can_redo": view.can_redo,
        "critical": view.critical,
        "overrules": view.overrules,
        "documents": documents_of(view.scenario),
        "fighters": [_row_json(view, row) for row in view.fighters],
        "board": view.board,
        "rolls": [_roll_json(view, roll) for roll in view.rolls],
        "dice_skip": view.dice_skip,
        "skips": view.skips,
        "choices": [_choice_json(choice) for choice in view.choices],
        "by_points": view.by_points,
        "mid_turn": view.mid_turn,
        "said": view.said,
        "lines": [[line._asdict() for line in entry] for entry in view.lines],
        "left_out": view.left_out,
        "can_replay": view.can_replay,
        "notes": view.notes,
        "scene": fight.scene and _scene_json(fight.scene, fight.place),
    }


def _reason(view: View) -> str:
    """A name keeps its own first letter."""
    reason = view.ending.reason if view.ending else ""
    return f"{reason}." if reason.startswith(tuple(row.name for row in view.fighters)) else sentence(reason)


def _row_json(view: View, row: Row) -> Table:
    """With the overrules that the engine would take for him now, so that the page offers no other."""
    who, taken = row.who, []
    trials: dict[str, Overrule] = {
        "hp": SetHp(who, row.max_hp),
        "score": SetScore(who, 1),
        "bonus": SetBonus(who, "grapple", 0),
        "range": HpRange(who, 1, 1),
        "remove": Remove(who),
    }
    for name in filter(trials.__contains__, view.overrules):
        with suppress(BadInput):
            view.moment.after(trials[name])
            taken.append(name)
    return row._asdict() | {"player": row.player or "", "overrules": taken}


def _roll_json(view: View, roll: Roll) -> Table:
    """A key for each thing that the dice can show, with the best of the roll's needs that it meets."""
    shown = range(roll.count, roll.count * roll.sides + 1)
    keys = [{"die": die, "words": words} for die, words in roll.faces] or [
        {"die": die, "total": roll.total(die), "meets": sum(roll.total(die) >= need for need, _ in roll.needs)}
        for die in shown
    ]
    whose = "The grapplers" if roll.who is None else view.fighters[roll.who].name
    return {
        "who": roll.who,
        "whose": whose,
        "name": roll.name,
        "title": roll.name.capitalize() if roll.faces and roll.who is None else f"{whose}: {roll.name}",
        "sum": str(roll),
        "sides": roll.sides,
        "needs": roll.needs,
        "keys": keys,
    }


def _choice_json(choice: Choice) -> Table:
    move, words, help = choice
    return {"move": spelt(move), "words": words, "help": help, "verb": move.verb, "by": move.by, "at": move.at}


def _scene_json(scene: Scene, index: int) -> Table:
    grapples = []
    for place, running in enumerate(scene.fights):
        view = running.view()
        state = view.result or ("waits" if scene.waiting(place) else view.fighters[0].place)
        grapples.append(
            {"id": running.path.stem, "name": view.fighters[0].name, "standing": state, "open": not view.ending}
        )
    following = scene.next_fight(index)
    return {
        "round": scene.round,
        "waiting": scene.waiting(index),
        "grapples": grapples,
        "next": None if following == index else grapples[following],
        "movable": [row.who for row in scene.movable(index)],
    }
