"""What to train. A plan is stored with each checkpoint, and fixes the whole run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...rules import BadInput
from ...rules.errors import pick, quote
from ...solver.play.bout import Bout
from ...solver.play.episode import SEATS
from ...solver.play.tasks import GAMES, get_task, scenario_task

SELF_PLAY = "self"
METHODS = ("ppo", "taught")
EVALUATOR = "evaluator"  # a method of the command, with a schedule of its own in place of a plan
_LIMITS = {"width": (1, 1024), "steps": (1, 10**12), "seed": (0, 2**32 - 1), "checkpoints": (1, 10_000)}


@dataclass(frozen=True)
class Plan:
    """Train on `task`, or on one `game` of a `scenario`, given as its table."""

    task: str | None = None
    scenario: dict[str, Any] | None = None
    game: str = "contest"
    method: str = "ppo"
    opponent: str = SELF_PLAY
    side: str = "either"
    vary: bool = False
    width: int = 128  # of each hidden layer
    steps: int = 1_000_000
    seed: int = 0
    checkpoints: int = 10
    start: str | None = None  # the network that PPO goes on from: a shipped one's name, or a path

    def checked(self) -> "Plan":
        """The same plan with each word in its own spelling."""
        if (self.task is None) == (self.scenario is None):
            raise BadInput("give a task or a scenario to train on, and not both")
        for name, (least, most) in _LIMITS.items():
            number = getattr(self, name)
            if not isinstance(number, int) or not least <= number <= most:
                raise BadInput(f"{name} must be a whole number from {least} to {most:,}, not {quote(number)}")
        plan = replace(
            self,
            task=None if self.task is None else get_task(self.task).name,
            game=pick(self.game, GAMES, "game"),
            method=pick(self.method, METHODS, "method"),
            side=pick(self.side, SEATS, "side"),
        )
        if plan.method == "taught" and (plan.opponent, plan.side) != (Plan.opponent, Plan.side):
            raise BadInput("a network is taught both sides, with no opponent: leave out the opponent and the side")
        if plan.start is not None and not (isinstance(plan.start, str) and plan.start.strip()):
            raise BadInput(f"`start` must be a network's name or path, not {quote(plan.start)}")
        if plan.start is not None and (plan.method, plan.width) != (Plan.method, Plan.width):
            raise BadInput(
                "only ppo goes on from a `start`, with that network's layers: leave out the method and the width"
            )
        if plan.opponent == SELF_PLAY and plan.side != Plan.side:
            raise BadInput("self-play learns both sides: leave out the side, or name an opponent")
        return plan

    def bouts(self) -> tuple[Sequence[Bout], Sequence[Bout]]:
        """The bouts to train on, and those to score on."""
        task = get_task(str(self.task)) if self.scenario is None else scenario_task(self.scenario, self.game)
        return task.training, task.bouts
