"""An entry being put together: what the table asked for, the decisions that it skipped, and the AI's replies."""

from collections.abc import Callable, Sequence
from random import Random

from ...agents.advisor.live import Basis, Counsel
from ...agents.advisor.live.turns import closed
from ...bouts.replay import BY_POINTS, History, Moment
from ...bouts.replay.history import beats
from ...files.log.acts import MOST_POINTS, Act, Chooser, Moved, Overrule, Rolled, spelt
from ...rules import CHANCE, PASS, BadInput, Move
from ...rules.bhakashal.bidding import BIDS, NO_ROLL, side_of
from ...rules.bhakashal.fight import Roll, Step
from ...rules.errors import quote
from ...rules.game import draw
from .requests import Dice, Play, Skip, Total, ahead, idle_move

_MOST_DICE = 40
_HASTY: dict[Basis, Chooser] = {Basis.THUMB: "ai-thumb", Basis.CONTEST: "ai-contest"}


class Interrupted(Exception):
    """The AI acted at a decision that was being skipped, so what was entered no longer follows."""


def rng_at(history: History, beats_since: int = 0) -> Random:
    """From the seed and the place in the fight, so that neither an undo nor a restart changes the dice to come."""
    return Random(f"{history.settings.seed}:{sum(map(len, history.played)) + beats_since}")


class Draft:
    """Nothing here is saved. `think` gives the AI's turn; without it, the AI's sides are treated like the others."""

    def __init__(self, history: History, think: Callable[[Moment, Random], Counsel] | None = None) -> None:
        self.history, self.moment = history, history.now
        self.acts: list[Act] = []
        self._think = think
        self._beats = 0

    def add(self, request: Dice | Play | Skip | Overrule) -> None:
        if isinstance(request, Dice | Play | Skip) and self.moment.state.step is Step.OVER:
            raise BadInput("the fight is over")
        match request:
            case Dice(dice):
                self._dice(dice)
            case Play(moves, done):
                self._play(moves, done)
            case Skip():
                if len(way := [*ahead(self.moment, bidding=True)]) == 1:
                    raise BadInput(f"this can't be skipped. {self._prompt}")
                self._skip_to(way[-1])
            case _:
                self._do(request)

    def go_on(self) -> bool:
        """Make one turn or roll that needs nobody at the table, if there is one."""
        if self._ais_turn:
            self._ai_plays()
        elif self._rolls and self.history.settings.dice == "rolled":
            self._roll()
        else:
            return False
        return True

    @property
    def _prompt(self) -> str:
        return self.moment.fight.prompt(self.moment.state).text

    @property
    def _rolls(self) -> Sequence[Roll]:
        return self.moment.fight.prompt(self.moment.state).rolls

    @property
    def _ais_turn(self) -> bool:
        side = self.moment.side
        return self._think is not None and side is not None and self.history.settings.runs(side)

    def _do(self, act: Act) -> None:
        done = list(beats(self.moment, act))
        self.moment, self._beats = done[-1].after, self._beats + len(done)
        self.acts.append(act)

    def _ai_plays(self) -> None:
        assert self._think is not None
        counsel = self._think(self.moment, rng_at(self.history, self._beats))
        self._do(Moved(self.moment.state.step, tuple(map(spelt, counsel.moves)), _HASTY.get(counsel.basis, "ai")))

    def _skip_to(self, goal: Moment) -> None:
        while self.moment != goal:
            idle = idle_move(self.moment, bidding=True)
            assert idle is not None
            if not self._ais_turn:
                self._do(Moved(self.moment.state.step, (spelt(idle),), "skipped"))
                continue
            expected = self.moment.after(idle)
            self._ai_plays()
            if self.moment != expected:
                raise Interrupted

    def _play(self, moves: tuple[Move, ...], done: bool) -> None:
        if not 0 < len(moves) <= MOST_POINTS - 1:
            raise BadInput(f"a turn has from 1 to {MOST_POINTS - 1} points")
        way = (each for each in ahead(self.moment, bidding=True) if each.side)
        self._skip_to(next((each for each in way if moves[0] in each.fight.moves(each.state)), self.moment))
        start = later = self.moment
        for count, move in enumerate(moves):
            turn_open = not count or (moves[count - 1] != PASS and start.same_turn(later))
            if not (turn_open and later.side and move in later.fight.moves(later.state)):
                raise BadInput(_refusal(start, later, move, moves[:count].count(move)))
            later = later.after(move)
        self._do(Moved(start.state.step, tuple(map(spelt, closed(start, moves) if done else moves))))

    def _dice(self, dice: Sequence[int | Total]) -> None:
        if len(dice) > _MOST_DICE:
            raise BadInput(f"there are {len(dice)} dice, and at most {_MOST_DICE} can be entered at once")
        self._skip_to_dice()
        if not dice:
            self._roll()
        elif self._skips_initiative(dice):
            while self.moment.state.step is not Step.CONTEST:
                self._roll()
                self._skip_to_dice()
        spare = self._one_group(dice) if dice else ()
        while spare:
            # Dice run on only to a whole group of rolls, so that one too many is never taken for the next roll.
            self._skip_to_dice(spare)
            if self.moment.state.step is Step.TIE or len(spare) < len(self._rolls):
                raise BadInput(f"{_too_many(spare)}. Next would be: {self._prompt}")
            spare = self._one_group(spare)

    def _one_group(self, dice: Sequence[int | Total]) -> Sequence[int | Total]:
        """Use dice for the rolls of this step, and give back the rest."""
        rolls = self._rolls
        if rolls[0].count > 1 and len(dice) > 1:
            dice = [_summed(rolls[0], dice)]
        self._do(Rolled(self.moment.state.step, tuple(map(_die, rolls, dice))))
        return dice[len(rolls) :]

    def _skip_to_dice(self, spare: Sequence[int | Total] = ()) -> None:
        *_, last = ahead(self.moment)
        if last.fight.mover(last.state) is not CHANCE:
            cause = _too_many(spare) if spare else "no dice are wanted yet"
            raise BadInput(f"{cause}. {'Next would be' if spare else 'First'}: {last.fight.prompt(last.state).text}")
        self._skip_to(last)

    def _skips_initiative(self, dice: Sequence[int | Total]) -> bool:
        """Whether these can only be the contest's dice: one each, and not all of them fit for initiative."""
        state, rolls = self.moment.state, self._rolls
        if state.step not in (Step.INITIATIVE, Step.TIE) or state.now.scores or len(dice) != 1 + len(state.standing):
            return False
        return any(isinstance(die, Total) or die > rolls[0].sides for die in dice) and (
            len(dice) > len(rolls) or any(_face(roll, die) > roll.sides for roll, die in zip(rolls, dice, strict=False))
        )

    def _roll(self) -> None:
        later, dice = self.moment, []
        for count, _ in enumerate(self._rolls):
            dice.append(draw(later.fight.chances(later.state), rng_at(self.history, self._beats + count)))
            later = later.after(dice[-1])
        self._do(Rolled(self.moment.state.step, tuple(dice), "seed"))


def _too_many(spare: Sequence[int | Total]) -> str:
    return "there is 1 die too many" if len(spare) == 1 else f"there are {len(spare)} dice too many"


def _summed(roll: Roll, dice: Sequence[int | Total]) -> int:
    faces = [die for die in dice if isinstance(die, int) and 1 <= die <= roll.sides]
    if not len(faces) == len(dice) == roll.count:
        raise BadInput(f"for {roll.dice}, give the {roll.count} dice, each from 1 to {roll.sides}, or only their sum")
    return sum(faces)


def _face(roll: Roll, given: int | Total) -> int:
    return given if isinstance(given, int) else given.total - roll.bonus


def _die(roll: Roll, given: int | Total) -> int:
    if isinstance(given, int):
        return given
    if roll.faces:
        raise BadInput(f"{roll.name} has no total. Give what the die showed")
    return roll.die(given.total)


def _refusal(start: Moment, later: Moment, move: Move, made: int) -> str:
    """Why a move can't be made at `later`, after `made` like it in the turn that began at `start`."""
    fight, state, _ = start
    verb, by, at, _ = move
    known = move in BIDS and all(who is None or who < len(state.hp) for who in (by, at))
    if by is None or not (known and state.step in BY_POINTS and side_of(by) is start.side):
        return f"{quote(verb)} is not a legal move here. {fight.prompt(state).text}"
    name, bidding, amount = fight.setup.fighters[by].name, state.now.bidding, f"only {made}" if made else "no"
    if bidding and NO_ROLL in (bidding.scores[by], bidding.scores[at or 0]):
        return "only those who rolled in this contest can spend, or be lowered"
    if verb == "lower":
        return f"{name} has {amount} excess to spend here: excess is a score's points above a critical"
    return f"{name} can pay {amount} HP here" + (": he must keep 1 HP" if later.state.hp[by] == 1 else "")
