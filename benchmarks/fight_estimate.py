"""The estimate for a fight that is too large, tried on fights that are not, beside their exact answers."""

from grapplewise.agents.advisor.fight_answer import FightAnswer
from grapplewise.agents.advisor.questions import solve
from grapplewise.files.scenario import change_scenario, load_scenario

VARIANTS = {
    "the alley": {"encounter.pursuits": 0},
    "one pursuit": {"encounter.pursuits": 1},
    "determined grapplers": {"motives.grapplers": {"preset": "determined"}},
    "ruthless, one pursuit": {"motives.grapplers": {"preset": "ruthless"}, "encounter.pursuits": 1},
}


def _row(label: str, answer: FightAnswer) -> None:
    chances = "".join(f"{p:10.1%}" for p in answer.p.values())
    print(f"{label:44}{chances}" + "".join(f"{hp:10.2f}" for hp in answer.hp_lost.values()), flush=True)


def run() -> None:
    print(f"{'':44}   escaped  standoff      held    his HP  their HP")
    for name, changes in VARIANTS.items():
        scenario = change_scenario(load_scenario("alley"), changes)
        _row(f"{name}: exact", solve(scenario, exact=True, progress=lambda _: None))
        _row(f"{name}: estimate", solve(scenario, estimate=True))
