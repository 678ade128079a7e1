"""A swarm's answer in words."""

from ..agents.advisor.swarm import LIKELY, Plan, SwarmAnswer
from . import best_play
from .best_play import columns, paragraphs
from .words import counted, percent

_THUMB = "the defender keeps the biggest at bay and hurts the weakest, and any allies dive in when they can"
_APPROACHES = {"hold back": "holding back", "force through": "forcing through"}


def solve_text(answer: SwarmAnswer) -> str:
    name = answer.scenario.setup.target.name
    how = "with best play" if answer.exact else "as an estimate"
    headline = [
        f"After {counted(answer.rounds, 'round')}, {how}, {name} is {best_play.chances(answer)}.",
        f"On average it lasts {counted(answer.expected_rounds, 'round')}, "
        f"with {counted(answer.casualties, 'attacker')} killed.",
        best_play.worth(answer),
    ]
    never = ["The swarm: hold back, in every round. Forcing through costs more than a pin is worth to them."]
    method = "Exact." if answer.exact else f"An estimate: this is too large to solve exactly, so {_THUMB}."
    return paragraphs(
        [answer.scenario.title] if answer.scenario.title else [],
        headline,
        never if answer.forcing_never_pays else [],
        *best_play.opening(answer),
        best_play.by_round(answer),
        best_play.choices(answer),
        _plans(answer),
        [method, *best_play.assumptions(answer)],
    )


def _plans(answer: SwarmAnswer) -> list[str]:
    if not answer.plans:
        return ["How many attackers a pin takes: too large to work out."]
    setup = answer.scenario.setup
    names = [_APPROACHES[plan.approach] if setup.target.fends_off else "piling on" for plan in answer.plans]
    header = ["attackers", *(str(count + 1) for count in range(setup.house_rules.most_grappling))]
    rows = [[name, *map(percent, plan.pinned_by_attackers)] for name, plan in zip(names, answer.plans, strict=True)]
    lines = [f"How many attackers a pin takes: its chance within {counted(answer.rounds, 'round')}."]
    lines += columns([header, *rows])
    lines += [f"  Always {name}: {_plan(plan)}" for name, plan in zip(names, answer.plans, strict=True)]
    if setup.target.fends_off and len(answer.plans) == 1:
        lines.append("  Always forcing through: too large to work out.")
    if setup.target.fends_off or setup.target.attacks or setup.allies:
        lines.append(f"  Here {_THUMB}.")
    return lines


def _plan(plan: Plan) -> str:
    needed = f"it takes {plan.attackers_needed} to reach" if plan.attackers_needed else "no number reaches"
    text = f"{needed} {LIKELY:.0%}."
    if plan.pinned_in_the_end is None:
        return text
    text += f" With no round limit this swarm pins him {percent(plan.pinned_in_the_end)} of the time"
    if plan.rounds_to_the_end is None:
        return f"{text}."
    return f"{text}, and the fight lasts {counted(plan.rounds_to_the_end, 'round')} on average."
