"""The fight behind the game interface."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import cast

from ...errors import BadInput
from ...game import CHANCE, Ending, Health, Move, Mover, Result, Side
from ..bidding import MOST_ROLLING, NO_ROLL, Bidding, Stage
from ..setup import Setup
from . import allies, narration, prompts, sheet  # noqa: F401 (importing a step's module registers its rule)
from .actions import ACTIONS, general_actions
from .features import Features
from .flight import face_charge
from .grapple import all_rolled
from .rounds import begin_round
from .state import State, Step, Task, Timed
from .steps import RULES, Choice, Throw, settle
from .words import Status, ending, move_words, result_of, status

_CONTEST = Step.CONTEST  # Python 3.11 is slow to look up an enum's member
_CHOICES = cast(Mapping[Step, Choice], RULES)
_THROWS = cast(Mapping[Step, Throw], RULES)
_FIXED_MOVERS = {Step.OVER: None} | {step: CHANCE for step, rule in RULES.items() if isinstance(rule, Throw)}


class Fight:
    """A whole encounter. Every HP spent is one `pay` move, and every roll of the dice is one chance event.

    A decision with one legal move is made by itself, except in a contest's bidding. Its `actions` and `features`
    are the `general` ones if it has any `extensions`, or if those are asked for.
    """

    def __init__(self, setup: Setup, general: bool = False) -> None:
        self.setup = setup
        self.general = general or bool(setup.extensions)
        self.actions = general_actions(len(setup.grapplers), len(setup.allies)) if self.general else ACTIONS
        self._start = self.start(setup.hp)

    @cached_property
    def _features(self) -> Features:
        return Features(self.setup, self.general)

    def start(self, hp: Sequence[int] | None = None) -> State:
        """The first position, with the fighters' own HP or with these."""
        if hp is None:
            return self._start
        standing = [who for who in self.setup.gang if hp[who]]
        held = self.setup.encounter.start == "held"
        return self.at_round(1, hp, self.setup.first_to_roll(standing, standing) if held else ())

    def mover(self, state: State) -> Mover:
        mover = _FIXED_MOVERS.get(step := state.now.step, False)
        return RULES[step].mover(state) if mover is False else mover  # type: ignore[return-value]

    def moves(self, state: State) -> Sequence[Move]:
        return _CHOICES[state.now.step].legal(self.setup, state)

    def chances(self, state: State) -> Sequence[tuple[int, float]]:
        return _THROWS[state.now.step].chances(self.setup, state)

    def after(self, state: State, move: Move) -> State:
        return settle(self.setup, _CHOICES[state.now.step].made(self.setup, state, move))

    def after_roll(self, state: State, roll: int) -> State:
        return settle(self.setup, _THROWS[state.now.step].after(self.setup, state, roll))

    def after_d20s(self, state: State, roll: Callable[[], int]) -> State:
        """`after_roll` for a d20 from `roll`, and in a contest for each d20 that is still to fall."""
        if state.now.step is _CONTEST:
            return settle(self.setup, all_rolled(self.setup, state, roll))
        return self.after_roll(state, roll())

    def ending(self, state: State) -> Ending:
        return ending(self.setup, state)

    def result(self, state: State) -> Result:
        """An ending without its reason."""
        return result_of(state)

    def health(self, state: State, side: Side) -> Health:
        return self.setup.health(state.hp, side)

    def bidding(self, state: State) -> Bidding | None:
        """The contest's bidding, if a side is to move in it."""
        return state.now.bidding

    def features(self, state: State) -> Sequence[float]:
        return self._features.of(state).tolist()

    def packed_features(self, state: State) -> bytes:
        """`features` as float32."""
        return self._features.of(state).tobytes()

    def describe(self, state: State) -> str:
        lines = [str(self.status(state, who)) for who in range(len(state.hp))]
        return "\n".join([f"Round {state.round} of {self.setup.encounter.rounds}", *lines, self.prompt(state).text])

    def prompt(self, state: State) -> prompts.Prompt:
        """What the fight is waiting for."""
        return prompts.prompt(self.setup, state)

    def words(self, state: State, move: Move) -> str:
        """A legal move, as a clause."""
        return move_words(self.setup, state, move)

    def narrate(self, before: State, entry: Move | int, after: State) -> list[str]:
        """What a move or a roll did, in sentences."""
        return narration.narrate(self.setup, before, entry, after)

    def status(self, state: State, who: int) -> Status:
        return status(self.setup, state, who)

    def at_round(
        self,
        number: int,
        hp: Sequence[int] | None = None,
        holders: Sequence[int] = (),
        boosts: int = 0,
        pursuits: int | None = None,
        first: Side | None = None,
    ) -> State:
        """The start of a round: held if there are `holders`. `boosts` are tries used, and `pursuits` are those left."""
        state = self._position(number, hp, holders, boosts, pursuits)._replace(first=first)
        if sheet.surprised(self.setup, state):
            state = state._replace(first=first or Side.GRAPPLERS)
        elif number == 1 and not holders:
            state = face_charge(self.setup, state, rounds=1)
        return settle(self.setup, begin_round(state))

    def in_bidding(
        self,
        number: int,
        bidding: Bidding,
        holders: Sequence[int] | None = None,
        boosts: int = 0,
        pursuits: int | None = None,
        first: Side | None = None,
    ) -> State:
        """A round's contest, with the dice down. `first` is who opened it, which `held_initiative = "keep"` needs."""
        if holders is None:
            rolled = [who for who, score in enumerate(bidding.scores) if who and score != NO_ROLL]
            holders = rolled if bidding.held else ()
        if bool(holders) != bidding.held:
            raise BadInput("the target is held exactly when somebody holds him")
        hp = bidding.hp + self.setup.hp[len(bidding.hp) :]
        state = self._position(number, hp, holders, boosts, pursuits)._replace(met=self.setup.encounter.melee)
        if self.setup.house_rules.held_initiative == "keep":
            opener = bidding.turn if bidding.stage is Stage.SPENDING else bidding.turn.other
            state = state._replace(first=first or opener)
        return settle(self.setup, state.doing(Task(Step.BIDDING, bidding=bidding)))

    def _position(
        self, number: int, hp: Sequence[int] | None, holders: Sequence[int], boosts: int, pursuits: int | None
    ) -> State:
        setup, encounter = self.setup, self.setup.encounter
        hp = setup.hp if hp is None else tuple(hp)
        pursuits = encounter.pursuits if pursuits is None else pursuits
        if len(hp) != len(setup.fighters):
            raise BadInput(f"there are {len(setup.fighters)} fighters, and HP for {len(hp)}")
        for what, given, least, most in (
            ("the round", number, 1, encounter.rounds),
            ("boosts used", boosts, 0, sheet.boost_tries(setup)),
            ("pursuits left", pursuits, 0, encounter.pursuits),
            *((f"{one.name}'s HP", left, 0, one.max_hp) for one, left in zip(setup.fighters, hp, strict=True)),
        ):
            if not least <= given <= most:
                raise BadInput(f"{what} must be from {least} to {most}, not {given}")
        if not all(who in setup.gang and hp[who] for who in holders) or len(set(holders)) > MOST_ROLLING:
            raise BadInput(f"only grapplers who are standing can hold the target, and at most {MOST_ROLLING}")
        timed = (Timed.READY,) * len(encounter.timed_actions) if sheet.full(setup) else ()
        state = State(hp, number, tuple(sorted(set(holders))), boosts, pursuits, Task(Step.GIVE_UP), timed=timed)
        held_for, met = int(bool(holders and encounter.secure)), encounter.melee and (number > 1 or bool(holders))
        return state._replace(allies=len(setup.allies), held_for=held_for, met=met)
