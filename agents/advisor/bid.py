"""Advice on one turn of bidding: the best turn, the alternatives, and how far it rests on guesses."""

from collections.abc import Iterator
from dataclasses import replace

from ...rules import PASS
from ...rules.bhakashal.bidding import Bidding, members
from ...solver.answer import Option
from ...solver.bidding.batch import Rival
from ...solver.bidding.endings import Endings
from ...solver.bidding.leads import cheapest_lead, sure_win
from ...solver.bidding.opponents import ALL_IN
from ...solver.bidding.position import ADVICE_BUDGET, Against
from ...solver.bidding.turn import Turn
from ...solver.budget import Work
from ...solver.kernels.compiled import Stopwatch
from ...solver.motives import MOTIVES
from ...solver.outlook import Outlook
from ...solver.reads import TYPICAL
from ...solver.scenario import BhakashalScenario
from .advice import Advice, Moves, Reasons, WhatIf
from .typed_position import Position
from .weighing import Weighing

_RUNNERS_UP = 3
_WHAT_IF_BUDGET = ADVICE_BUDGET.part(0.2)
_OTHER_MOTIVES = ("timid", "desperate")


def weigh(
    scenario: BhakashalScenario,
    position: Position | Bidding,
    against: Against = None,
    endings: Endings | None = None,
    budget: Work = ADVICE_BUDGET,
    since: Outlook | None = None,
    soonest: bool = False,
) -> Advice:
    """The best turn for the side to move, in this contest alone or, with `endings`, in the whole fight."""
    position = position if isinstance(position, Position) else Position(position)
    stopwatch = Stopwatch()
    found = Weighing(scenario, position.bidding, budget, against, endings, since, soonest)
    side, options = position.bidding.turn, [_as_moves(found.best)]
    return Advice.of(
        scenario, side, options, found.since, found.basis, stopwatch.seconds, weighing=found, position=position
    )


def explain(advice: Advice, what_ifs: bool = False) -> Advice:
    """With the runners-up and the reasons. Each of the `what_ifs` solves the position again."""
    found = advice.bid
    root, rules, budgets = found.root, found.game.rules, found.game.budgets(found.root)
    lead = (turn := cheapest_lead(root, budgets, rules)) and found.option(turn)
    reasons = Reasons(_runners_up(found, lead), lead, sure_win(root, budgets, rules))
    if found.against is None:
        reasons = reasons._replace(typical=_what_if(advice, "typical", TYPICAL))
    if what_ifs:
        stubborn = None if found.against == ALL_IN else _what_if(advice, "all-in", against=ALL_IN)
        # In a whole fight, each of the others would have to solve the fight again.
        reasons = reasons._replace(fights_on=stubborn, what_ifs=[*_guesses(advice)] if found.endings is None else [])
    return replace(advice, options=(advice.options[0], *map(_as_moves, reasons.runners_up)), reasons=reasons)


def _as_moves(option: Option[Turn]) -> Option[Moves]:
    return Option((*option.move.moves, PASS), option.outlook, option.value, option.gap)


def _runners_up(found: Weighing, lead: Option[Turn] | None) -> list[Option[Turn]]:
    plain = [Turn.of(found.root), *([lead.move] if lead else [])]
    # An estimate would judge each of the rest with different HP left out, and their order would be noise.
    firsts = found.game.moves(found.root)[1:] if found.basis.exact else ()
    turns = dict.fromkeys(plain + [found.solved.turn_starting(found.root, move) for move in firsts])
    kept = [found.best]
    for option in sorted(map(found.option, turns), key=lambda option: (option.gap, option.move.points)):
        if option.move != found.best.move and (option.move in plain or not any(_pads(option, each) for each in kept)):
            kept.append(option)
    return kept[1 : 1 + _RUNNERS_UP]


def _pads(option: Option[Turn], other: Option[Turn]) -> bool:
    """Whether `option` is only `other` with points added that change no result."""
    pairs = zip(option.move.pay + option.move.lower, other.move.pay + other.move.lower, strict=True)
    return option.outlook.likeliest is other.outlook.likeliest and all(more >= less for more, less in pairs)


def _guesses(advice: Advice) -> Iterator[WhatIf]:
    scenario, found, other = advice.scenario, advice.bid, advice.side.other
    if isinstance(found.against, Rival):  # it was made for this scenario, and has its own way to play
        return
    for name in _OTHER_MOTIVES:
        if scenario.motives[other] != MOTIVES[name]:
            changed = replace(scenario, motives=scenario.motives.changed(other, MOTIVES[name]))
            yield _what_if(advice, name, found.against, changed)
    root, reaches = found.root, found.game.reaches(found.root)
    who = max(members(other, len(root.hp)), key=lambda who: (reaches[who], root.scores[who]))
    for change in (1, -1):
        hp = tuple(left + change * (each == who) for each, left in enumerate(root.hp))
        if hp[who]:
            yield _what_if(advice, "hp", found.against, root=root._replace(hp=hp))._replace(fighter=who, hp=change)


def _what_if(
    advice: Advice,
    change: str,
    against: Against,
    scenario: BhakashalScenario | None = None,
    root: Bidding | None = None,
) -> WhatIf:
    found = advice.bid
    since = None if root else found.since
    other = Weighing(scenario or advice.scenario, root or found.root, _WHAT_IF_BUDGET, against, found.endings, since)
    return WhatIf(change, other.option(advice.turn), other.best, other.basis.exact)
