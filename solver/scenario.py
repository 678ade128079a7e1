"""A question for the solver: a setup, and what each side wants."""

from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from ..rules import BadInput, bhakashal
from ..rules.systems import Setup
from .motives import Motives

SetupT = TypeVar("SetupT", bound=Setup, covariant=True)


@dataclass(frozen=True)
class Scenario(Generic[SetupT]):
    setup: SetupT
    motives: Motives = field(default_factory=Motives)
    title: str = ""

    @property
    def system(self) -> str:
        return self.setup.SYSTEM


AnyScenario = Scenario[Any]
BhakashalScenario = Scenario[bhakashal.Setup]


def bhakashal_only(scenario: AnyScenario, command: str) -> BhakashalScenario:
    if not isinstance(scenario.setup, bhakashal.Setup):
        raise BadInput(f"{command} serves only the bhakashal system, and this scenario is {scenario.system}. Try solve")
    return cast(BhakashalScenario, scenario)
