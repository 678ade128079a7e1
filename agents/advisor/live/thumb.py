"""Rules of thumb, for decisions outside the bidding while the whole fight is not solved."""

from ....bouts.replay import Moment
from ....rules import PASS
from ....rules.bhakashal.bidding import PAY
from ....rules.bhakashal.fight import EXTRA_DAMAGE, Step
from ....solver.motives import Motives
from ....solver.solved import floors
from .turns import Moves, closed

_MOST_TOP_UP = 1
_FIRST_MOVE = {
    Step.GIVE_UP: "press on, since giving up is a sure loss",
    Step.RACE: "keep HP for the contest",
    Step.ESCAPE: "leave when the way is open",
    Step.OUTSIDER: "every hand helps the hold",
    Step.HOLDER: "every hand helps the hold",
    Step.OVERBEAR: "it changes no roll",
    Step.BREAK_OFF: "never turn your back on them",
}


def rule_of_thumb(moment: Moment, motives: Motives) -> tuple[Moves, str]:
    """A turn, and the rule that gives it."""
    fight, state, _ = moment
    moves = fight.moves(state)
    if state.step in _FIRST_MOVE:
        return (moves[0],), _FIRST_MOVE[state.step]
    if state.step in (Step.SAVE_TOP_UP, Step.ATTACK_TOP_UP):
        return _top_up(moment, motives), f"pay up to {_MOST_TOP_UP} HP for a better result, but never to below half"
    if state.step is Step.EFFECT:
        return (EXTRA_DAMAGE,), "extra damage is never wasted"
    if state.step in (Step.BOOST, Step.RECOVER):
        return (moves[1],), "a boost costs nothing to try" if state.step is Step.BOOST else "be rid of a condition"
    if blows := [move for move in moves if move.at is not None]:
        return (min(blows, key=lambda blow: state.hp[blow.at or 0]),), "take a free blow, at the weakest"
    return (PASS,), "a timed action may be interrupted"


def _top_up(moment: Moment, motives: Motives) -> Moves:
    fight, state, _ = moment
    who, prompt = state.now.who, fight.prompt(state)
    spare = state.hp[who] - max(fight.setup.fighters[who].half, floors(fight.setup, motives)[who])
    short = min(need - state.now.total for need, _ in prompt.needs if need > state.now.total)
    return closed(moment, (PAY[who],) * short) if short <= min(spare, _MOST_TOP_UP) else (PASS,)
