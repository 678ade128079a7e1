"""A running fight as the page is sent it."""

from contextlib import suppress

from ...files.log.acts import (
    HpRange,
    Mended,
    Overrule,
    Remove,
    Rename,
    Rolled,
    SetBonus,
    SetHp,
    SetScore,
    Undo,
    spelt,
)
from ...files.tables import Table, to_table
from ...reports.words import sentence
from ...rules import BadInput, Side
from ...rules.bhakashal.fight import Roll, Step
from ..running import Choice, Row, Scene, View
from ..running.scene import movable
from ..running.transfers import last_transfers
from .documents import documents_of
from .fights import OpenFight
from .headline import headline_json
from .offers import offers_json, throws_of


def view_json(fight: OpenFight, view: View) -> Table:
    """All that the page shows of a running fight, as JSON."""
    ending = view.ending
    return {
        "id": fight.name,
        "number": view.number,
        "title": view.title,
        "settings": to_table(view.settings),
        "round": view.round,
        "rounds": view.rounds,
        "step": str(view.step),
        "side": view.side,
        "prompt": view.prompt,
        "standing": view.standing,
        "ending": ending
        and {"result": ending.result, "name": view.result, "heading": _heading(view), "reason": _reason(view)},
        "can_undo": view.can_undo,
        "can_redo": view.can_redo,
        "critical": view.critical,
        "overrules": view.overrules,
        "documents": documents_of(view.scenario),
        "fighters": [_row_json(view, row) for row in view.fighters],
        "board": view.board,
        "rolls": [_roll_json(view, roll) for roll in view.rolls],
        "throws": (throws := throws_of(view.moment)) and [throw._asdict() for throw in throws.each],
        "dice_skip": _dice_skip(view),
        "npcs_turn": view.side is not None and _is_npcs(view, view.side),
        "free": _free(fight),
        "offers": offers_json(view.moment),
        "headline": headline_json(view.history),
        "interrupted": view.interrupted,
        "notice": _notice(view),
        "choices": [_choice_json(choice) for choice in view.choices],
        "by_points": view.by_points,
        "said": view.said,
        "lines": _lines_json(view),
        "left_out": view.left_out,
        "can_replay": view.can_replay,
        "notes": view.notes,
        "scene": fight.scene and _scene_json(fight.scene, fight.place),
    }


def _heading(view: View) -> str | None:
    """One word for how it ended."""
    return "down" if view.ending and not view.fighters[0].hp else view.result and view.result.replace("ndoff", "nd-off")


def _is_npcs(view: View, side: Side) -> bool:
    """Where the AI only advises, the NPCs are the side with no named player, and by default the grapplers."""
    if view.settings.ai != "none":
        return view.settings.runs(side)
    played = {row.side for row in view.fighters if row.player} or {Side.TARGET}
    return side not in played


def _free(fight: OpenFight) -> list[str]:
    """Those who could be in another fight, now that this one is over."""
    now = fight.running.history.now
    rows = fight.scene.movable(fight.place) if fight.scene else movable(now)
    return [row.name for row in rows if now.over]


def _dice_skip(view: View) -> bool:
    """Whether the next dice can stand for not acting: the AI has no move to make first, and seldom buys initiative."""
    *skipped, roll = view.way_to_dice
    by_ai = [each for each in skipped if each.side and view.settings.runs(each.side) and each.step != Step.RACE]
    return bool(skipped and view.rolls) and roll.round == view.round and not by_ai and view.settings.dice == "typed"


def _lines_json(view: View) -> list[list[Table]]:
    acts = [beat.act for beat in view.history.beats]
    rolled = {at for at, act in enumerate(acts) if isinstance(act, Rolled) and act.by == "seed"}
    return [[line._asdict() | {"rolled": line.at in rolled} for line in entry] for entry in view.lines]


def _notice(view: View) -> str:
    """What the last entry did, where the story can't show it."""
    history = view.history
    if isinstance(history.last, Mended) and not last_transfers(history.changes):
        return "Corrected. The story is as it now stands."
    return view.said[0] if isinstance(history.last, Undo | Rename) else ""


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
        state = _heading(view) or ("waits" if scene.waiting(place) else view.fighters[0].place)
        grapples.append(
            {"id": running.path.stem, "name": view.fighters[0].name, "standing": state, "open": not view.ending}
            | {"free": _free(OpenFight(running.path.stem, running, scene))}
        )
    following = scene.next_fight(index)
    return {
        "round": scene.round,
        "waiting": scene.waiting(index),
        "grapples": grapples,
        "next": None if following == index else grapples[following],
        "movable": [row.who for row in scene.movable(index)],
    }
