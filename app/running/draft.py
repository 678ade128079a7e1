"""An entry being put together: what the table asked for, the decisions that it skipped, and the AI's replies."""

from collections.abc import Callable, Sequence
from random import Random

from ...files.log.acts import MOST_POINTS, Act, Chooser, Moved, Rolled, spelt
from ...files.replay import History, Moment
from ...rules import PASS, BadInput, Move
from ...rules.bhakashal.bidding import NO_ROLL
from ...rules.bhakashal.fight import Roll, Step
from ...rules.errors import quote
from ...rules.game import draw
from .requests import Action, Dice, Play, Skip, Total

_MOST_DICE = 40
Think = Callable[[History], Sequence[Move]]


class Interrupted(Exception):
    """The AI acted at a decision that was being skipped, so what was entered no longer follows."""


class Unclear(BadInput):
    """Dice that could be for `move`, which was not named, or for a later roll."""

    def __init__(self, text: str, moment: Moment, move: Move) -> None:
        super().__init__(text)
        self.moment, self.move = moment, move


def rng_at(history: History, beats_since: int = 0) -> Random:
    """Random numbers from the seed and the place in the fight, so that no undo or restart changes the dice to come."""
    return Random(f"{history.settings.seed}:{sum(map(len, history.played)) + beats_since}")


def rival_roll(history: History) -> tuple[Moment, Move] | None:
    """A move of the table's that dice would skip here, and that has a roll of its own for them to be mistaken for."""
    *skipped, rolling = history.now.ahead()
    for moment in skipped:
        if moment.side and not moment.by_points and not history.settings.runs(moment.side):
            for move in moment.moves:
                later = moment.after(move)
                if later.rolls and later.step != rolling.step:
                    return moment, move
    return None


class Draft:
    """A log entry that is being put together.

    Nothing here is saved. `think` gives the AI's turn; without it, the AI's sides are treated like the others.

    Nothing is played after `last_round`, which is how a fight in a scene waits for the others.
    """

    def __init__(self, history: History, think: Think | None = None, last_round: int | None = None) -> None:
        self.history = history
        self.acts: list[Act] = []
        self._think, self._last_round = think, last_round

    @property
    def moment(self) -> Moment:
        return self.history.now

    @property
    def ais_turn(self) -> bool:
        side = self.moment.side
        return self._think is not None and side is not None and self.history.settings.runs(side)

    def _waits(self, moment: Moment) -> bool:
        return self._last_round is not None and (moment.round or 0) > self._last_round

    def add(self, request: Action) -> None:
        """Do what the table asked, skipping any decisions that come before it."""
        if isinstance(request, Dice | Play | Skip) and self.moment.over:
            raise BadInput("the fight is over")
        match request:
            case Dice(dice):
                self._dice(dice)
            case Play(moves, done):
                if not 0 < len(moves) <= MOST_POINTS - 1:
                    raise BadInput(f"a turn has from 1 to {MOST_POINTS - 1} points")
                way = self.moment.ahead(on_purpose=True)
                self.skip_to(next((each for each in way if moves[0] in each.moves), self.moment))
                self.play(moves, done)
            case Skip():
                *skipped, last = self.moment.ahead(on_purpose=True)
                if not skipped:
                    raise BadInput(f"this can't be skipped. {self.moment.prompt}")
                self.skip_to(next((each for each in skipped[1:] if self._waits(each)), last))
            case _:
                self.do(request)

    def go_on(self) -> bool:
        """Make one turn or roll that needs nobody at the table, if there is one."""
        if self._waits(self.moment):
            return False
        if self.ais_turn:
            self._ai_plays()
        elif self.moment.rolls and self.history.settings.dice == "rolled":
            self._roll()
        else:
            return False
        return True

    def do(self, act: Act) -> None:
        """Add one act, exactly as it is."""
        if self._waits(self.moment) and isinstance(act, Moved | Rolled):
            raise BadInput("the round is shared, and another fight of the scene has not finished it")
        self.history = self.history.then((act,))
        self.acts.append(act)

    def play(self, moves: tuple[Move, ...], done: bool, by: Chooser = "table") -> None:
        """A turn, or a part of one, at the decision that is being asked now."""
        start = later = self.moment
        for count, move in enumerate(moves):
            turn_open = not count or (moves[count - 1] != PASS and start.same_turn(later))
            if not (turn_open and move in later.moves):
                raise BadInput(_refusal(start, later, move, moves[:count].count(move)))
            later = later.after(move)
        self.do(Moved(str(start.step), tuple(map(spelt, start.closed(moves) if done else moves)), by))

    def skip_to(self, goal: Moment) -> None:
        """Have nobody act until `goal`. `Interrupted` if the AI acts on the way."""
        while self.moment != goal:
            idle = self.moment.idle(on_purpose=True)
            assert idle is not None
            if not self.ais_turn:
                self.play((idle,), True, "skipped")
                continue
            expected = self.moment.after(idle)
            self._ai_plays()
            if self.moment != expected:
                raise Interrupted

    def _ai_plays(self) -> None:
        assert self._think is not None
        self.do(Moved(str(self.moment.step), tuple(map(spelt, self._think(self.history))), "ai"))

    def _dice(self, dice: Sequence[int | Total]) -> None:
        if len(dice) > _MOST_DICE:
            raise BadInput(f"there are {len(dice)} dice, and at most {_MOST_DICE} can be entered at once")
        self._skip_to_dice(dice)
        if not dice:
            self._roll()
        elif self._skips_initiative(dice):
            while self.moment.step is not Step.CONTEST:
                self._roll()
                self._skip_to_dice(())
        spare = self._one_group(dice) if dice else ()
        while spare:
            # Dice run on only to a whole group of rolls, so that one too many is never taken for the next roll.
            self._skip_to_dice(spare, spare=True)
            if self.moment.rolls[0].faces or len(spare) < len(self.moment.rolls):
                raise BadInput(f"{_too_many(spare)}. Next would be: {self.moment.prompt}")
            spare = self._one_group(spare)

    def _one_group(self, dice: Sequence[int | Total]) -> Sequence[int | Total]:
        """Use dice for the rolls of this step, and give back the rest."""
        rolls = self.moment.rolls
        if rolls[0].count > 1 and len(dice) > 1:
            dice = [_summed(rolls[0], dice)]
        self.do(Rolled(str(self.moment.step), tuple(map(_die, rolls, dice))))
        return dice[len(rolls) :]

    def _skip_to_dice(self, dice: Sequence[int | Total], spare: bool = False) -> None:
        *_, last = self.moment.ahead()
        if not last.rolls:
            cause = _too_many(dice) if spare else "no dice are wanted yet"
            raise BadInput(f"{cause}. {'Next would be' if spare else 'First'}: {last.prompt}")
        if 0 < len(dice) < max(2, len(last.rolls)) and (rival := rival_roll(self.history)):
            first, second = (_whose_roll(moment) for moment in (rival[0].after(rival[1]), last))
            raise Unclear(f"that could be {first} or {second}. First: {rival[0].prompt}", *rival)
        self.skip_to(last)

    def _skips_initiative(self, dice: Sequence[int | Total]) -> bool:
        """Whether these can only be the contest's dice: one each, and not all of them fit for initiative."""
        moment, rolls = self.moment, self.moment.rolls
        if moment.step not in (Step.INITIATIVE, Step.TIE) or len(dice) != moment.contest_dice:
            return False
        return any(isinstance(die, Total) or die > rolls[0].sides for die in dice) and (
            len(dice) > len(rolls) or any(_face(roll, die) > roll.sides for roll, die in zip(rolls, dice, strict=False))
        )

    def _roll(self) -> None:
        later, dice = self.moment, []
        for count, _ in enumerate(self.moment.rolls):
            dice.append(draw(later.fight.chances(later.state), rng_at(self.history, count)))
            later = later.after(dice[-1])
        self.do(Rolled(str(self.moment.step), tuple(dice), "seed"))


def _whose_roll(moment: Moment) -> str:
    roll = moment.rolls[0]
    whose = "the" if roll.who is None else f"{moment.setup.fighters[roll.who].name}'s"
    return f"{whose} {roll.name}{' roll' * (' ' not in roll.name)}"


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
        raise BadInput(f"the {roll.name} has no total. Give the number without =")
    return roll.die(given.total)


def _refusal(start: Moment, later: Moment, move: Move, made: int) -> str:
    """Why a move can't be made at `later`, after `made` like it in the turn that began at `start`."""
    verb, by, at, _ = move
    point = start.by_points and verb in ("pay", "lower") and 0 <= (at or 0) < len(start.hp)
    if by is None or not (point and by in start.setup.members(start.side)):
        return f"{quote(verb)} is not a legal move here. {start.prompt}"
    name, bidding, amount = start.setup.fighters[by].name, start.bidding, f"only {made}" if made else "no"
    if bidding and any(who >= len(bidding.scores) or bidding.scores[who] == NO_ROLL for who in (by, at or 0)):
        return "only those who rolled in this contest can spend, or be lowered"
    if verb == "lower":
        return f"{name} has {amount} excess to spend here: excess is a score's points above a critical"
    return f"{name} can pay {amount} HP here" + (", and must keep 1" if later.hp[by] == 1 else "")
