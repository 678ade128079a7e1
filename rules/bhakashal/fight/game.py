"""The fight behind the interfaces that every system has: its `Game` and its `Words`."""

from array import array
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any

from ...dice import dice
from ...errors import BadInput
from ...game import Ending, Health, Move, Mover, Result, Side
from ...words import Words
from ..bidding import MOST_ROLLING, NO_ROLL, RESULTS, Bidding, Stage
from ..groups import group_of, listed
from ..setup import Setup
from . import narration, prompts, sheet
from .actions import ACTIONS, general_actions
from .engine import advance, settle
from .facts import Facts, facts_of
from .features import Features
from .flight import face_charge
from .grapple import end_contest
from .moves import code_of, move_of
from .position import MOVERS, Position, player_of
from .rounds import begin_round
from .state import Player, State, Step, Timed, go, result_of
from .words import Status, ending, move_words, status


class Fight:
    """A whole encounter. Every HP spent is one `pay` move, and every roll of the dice is one chance event.

    A decision with one legal move is made by itself, except in a contest's bidding. Its `actions` and `features` are
    the `general` ones if it has any `extensions`, or if those are asked for.
    """

    def __init__(self, setup: Setup, general: bool = False) -> None:
        self.setup, self.facts = setup, facts_of(setup)
        self.general = general or bool(setup.extensions)
        self.actions = general_actions(len(setup.grapplers), len(setup.allies)) if self.general else ACTIONS
        self._start = self.start(setup.hp)

    def __reduce__(self) -> tuple[Any, ...]:
        return Fight, (self.setup, self.general)

    @cached_property
    def layout(self) -> Features:
        """How its states become `features`."""
        return Features(self.setup, self.general)

    def start(self, hp: Sequence[int] | None = None) -> Position:
        """The first position, with the fighters' own HP or with these."""
        if hp is None:
            return self._start
        standing = [who for who in self.setup.gang if hp[who]]
        held = self.setup.encounter.start == "held"
        return self.at_round(1, hp, self.setup.first_to_roll(standing) if held else ())

    def mover(self, position: Position) -> Mover:
        return MOVERS[position.state.waiting.mover]

    def moves(self, position: Position) -> Sequence[Move]:
        waiting = position.state.waiting
        return [*map(move_of, waiting.moves[: waiting.count])]

    def chances(self, position: Position) -> Sequence[tuple[int, float]]:
        waiting = position.state.waiting
        if position.step is Step.TIE:
            wins = waiting.target_ways / waiting.sides
            return [(roll, p) for roll, p in enumerate((wins, 1 - wins)) if p]
        return _even(waiting.faces) if waiting.faces else dice(waiting.count, waiting.sides)

    def after(self, position: Position, move: Move) -> Position:
        return self.after_roll(position, code_of(move))

    def after_roll(self, position: Position, roll: int) -> Position:
        state = State.from_buffer_copy(position.state)
        advance(self.facts, state, roll)
        return Position(state)

    def ending(self, position: Position) -> Ending:
        return ending(self.setup, position)

    def result(self, position: Position) -> Result:
        """An ending without its reason."""
        return RESULTS[result_of(position.state)]

    def health(self, position: Position, side: Side) -> Health:
        return self.setup.health(position.hp, side)

    def bidding(self, position: Position) -> Bidding | None:
        """The contest's bidding, if a side is to move in it."""
        return position.bidding

    def features(self, position: Position) -> Sequence[float]:
        return array("f", self.layout.packed(position.state)).tolist()

    def describe(self, position: Position) -> str:
        lines = [str(self.status(position, who)) for who in range(len(position.hp))]
        rounds = f"Round {position.round} of {self.setup.encounter.rounds}"
        return "\n".join([rounds, *lines, self.prompt(position).text])

    def prompt(self, position: Position) -> prompts.Prompt:
        """What the fight is waiting for."""
        return prompts.prompt(self.setup, self.facts, position)

    def words(self, position: Position, move: Move) -> str:
        """A legal move, as a clause."""
        return move_words(self.setup, self.facts, position, move)

    def narrate(self, before: Position, entry: Move | int) -> list[str]:
        """What a move or a roll does, in sentences."""
        return narration.narrate(self.setup, self.facts, before, entry)

    def status(self, position: Position, who: int) -> Status:
        return status(self.setup, position, who)

    def changed(self, position: Position, change: Callable[[Facts, State], object]) -> Position:
        """The position that the fight comes to once `change` has been made to a copy of the state."""
        state = position.state.copied()
        change(self.facts, state)
        settle(self.facts, state)
        return Position(state)

    def at_step(self, position: Position, step: Step, first: Side | None = None) -> Position:
        """The same round, from another of its steps. `first` is who has the initiative, if that is to be changed."""

        def change(_: Facts, state: State) -> None:
            go(state, step, 0)
            state.first = player_of(first) or state.first

        return self.changed(position, change)

    def after_result(self, position: Position, result: Result) -> Position:
        """Where a bidding leads if it ends now, with `result`."""
        return self.changed(position, lambda facts, state: end_contest(facts, state, RESULTS.index(result)))

    def at_round(
        self,
        number: int,
        hp: Sequence[int] | None = None,
        holders: Sequence[int] = (),
        boosts: int = 0,
        pursuits: int | None = None,
        first: Side | None = None,
        held_for: int = 1,
    ) -> Position:
        """The start of a round: held if there are `holders`, who have held him to the end of `held_for` rounds.

        `boosts` are tries used, and `pursuits` are those left.
        """
        state = self._state(number, hp, holders, boosts, pursuits, held_for)
        state.first = player_of(first)
        if sheet.surprised(self.facts, state):
            state.first = state.first or Player.GRAPPLERS
        elif number == 1 and not holders:
            face_charge(self.facts, state, 1)
        begin_round(state)
        settle(self.facts, state)
        return Position(state)

    def in_bidding(
        self,
        number: int,
        bidding: Bidding,
        holders: Sequence[int] | None = None,
        boosts: int = 0,
        pursuits: int | None = None,
        first: Side | None = None,
        allies_hp: Sequence[int] = (),
        held_for: int = 1,
    ) -> Position:
        """A round's contest, with the dice down. `first` is who opened it, which `held_initiative = "keep"` needs."""
        if holders is None:
            rolled = [who for who, score in enumerate(bidding.scores) if who and score != NO_ROLL]
            holders = rolled if bidding.held else ()
        if bool(holders) != bidding.held:
            raise BadInput("the target is held exactly when somebody holds him")
        hp = (*bidding.hp, *allies_hp)
        state = self._state(number, hp + self.setup.hp[len(hp) :], holders, boosts, pursuits, held_for)
        state.met = self.setup.encounter.melee
        if self.setup.house_rules.held_initiative == "keep":
            state.first = player_of(first or (bidding.turn if bidding.stage is Stage.SPENDING else bidding.turn.other))
        return self.with_bidding(Position(state), bidding)

    def with_bidding(self, position: Position, bidding: Bidding) -> Position:
        """The same round, with its contest at this point of the bidding."""

        def change(_: Facts, state: State) -> None:
            go(state, Step.BIDDING, 0)
            now, rolled = state.now, len(bidding.scores)
            now.scores[:rolled], now.spent[:rolled], state.hp[:rolled] = bidding.scores, bidding.spent, bidding.hp
            now.rolled, now.answering = rolled, bidding.stage is not Stage.SPENDING
            now.turn = Player.NOBODY if bidding.stage is Stage.OVER else player_of(bidding.turn)

        return self.changed(position, change)

    def _state(
        self,
        number: int,
        hp: Sequence[int] | None,
        holders: Sequence[int],
        boosts: int,
        pursuits: int | None,
        held_for: int,
    ) -> State:
        setup, encounter = self.setup, self.setup.encounter
        hp = setup.hp if hp is None else tuple(hp)
        pursuits = encounter.pursuits if pursuits is None else pursuits
        if len(hp) != len(setup.fighters):
            raise BadInput(f"there are {len(setup.fighters)} fighters, and HP for {len(hp)}")
        for what, given, least, most in (
            ("the round", number, 1, encounter.rounds),
            ("boosts used", boosts, 0, setup.target.boost_tries),
            ("pursuits left", pursuits, 0, encounter.pursuits),
            *((f"{one.name}'s HP", left, 0, one.max_hp) for one, left in zip(setup.fighters, hp, strict=True)),
        ):
            if not least <= given <= most:
                raise BadInput(f"{what} must be from {least} to {most}, not {given}")
        if not all(who in setup.gang and hp[who] for who in holders) or len(set(holders)) > MOST_ROLLING:
            raise BadInput(f"only grapplers who are standing can hold the target, and at most {MOST_ROLLING}")
        return State(
            hp=hp,
            fighters=len(hp),
            first_ally=setup.gang.stop,
            standing=group_of(who for who in setup.gang if hp[who]),
            round=number,
            holders=group_of(holders),
            held_for=min(held_for, encounter.secure or 0) if holders else 0,
            boosts=boosts,
            pursuits=pursuits,
            timed=(Timed.READY,) * len(encounter.timed_actions) * self.facts.rules.full_effects,
            met=encounter.melee and (number > 1 or bool(holders)),
        )


@cache
def _even(faces: int) -> Sequence[tuple[int, float]]:
    return [(face, 1 / faces.bit_count()) for face in listed(faces)]


class FightWords(Words[Position]):
    """A Bhakashal fight's words, behind the interface that every system's words have."""

    game: Fight

    def round(self, state: Position) -> int:
        return state.round

    def deed(self, state: Position, move: Move) -> str:
        return self.game.words(state, move)

    move = deed  # its clauses say who acts

    def dice(self, state: Position) -> str:
        return self.game.prompt(state).text

    asks = dice

    def narrate(self, before: Position, entry: Move | int, after: Position) -> list[str]:
        return self.game.narrate(before, entry)
