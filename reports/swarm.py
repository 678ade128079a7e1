"""A swarm's answer in words."""

from ..agents.advisor.swarm import LIKELY, PLAIN_DEFENCE, Plan, SwarmAnswer
from . import game_answer
from .columns import columns
from .words import counted, listed, percent

_APPROACHES = {"hold back": "holding back", "force through": "forcing through"}


def solve_text(answer: SwarmAnswer) -> str:
    """What `solve` found for a swarm, for a terminal."""
    lasts, killed = counted(answer.expected_rounds or 0, "round"), counted(answer.casualties, "attacker")
    facts = [f"On average it lasts {lasts}, with {killed} killed."]
    if answer.forcing_never_pays:
        facts.append("The swarm holds back in every round: forcing through costs more than a pin is worth to them.")
    return game_answer.solve_text(answer, facts, _plans(answer))


def _plans(answer: SwarmAnswer) -> list[str]:
    if not answer.plans:
        return ["How many attackers a pin takes: too large to work out."]
    setup = answer.scenario.setup
    names = [_APPROACHES[plan.approach] if setup.target.fends_off else "piling on" for plan in answer.plans]
    most = max(len(plan.pinned_by_attackers) for plan in answer.plans)
    header = ["attackers", *(str(count + 1) for count in range(most))]
    rows = [[name, *map(percent, plan.pinned_by_attackers)] for name, plan in zip(names, answer.plans, strict=True)]
    lines = [f"How many attackers a pin takes: its chance within {counted(answer.rounds, 'round')}."]
    lines += columns([header, *rows])
    lines += [f"  Always {name}: {_plan(plan)}" for name, plan in zip(names, answer.plans, strict=True)]
    if setup.target.fends_off and len(answer.plans) == 1:
        lines.append("  Always forcing through: too large to work out.")
    if answer.p["pinned"] >= LIKELY and not any(plan.attackers_needed for plan in answer.plans):
        can = {"replace its dead": len(setup.grapplers) > most, "change its approach": setup.target.fends_off}
        why = listed([what for what, able in can.items() if able]) or "count on the defender's side to play otherwise"
        lines.append(f"  This swarm of {len(setup.grapplers)} does reach {LIKELY:.0%}, as it can {why}.")
    if setup.target.fends_off or setup.target.attacks or setup.allies:
        lines.append(f"  Here {PLAIN_DEFENCE}.")
    return lines


def _plan(plan: Plan) -> str:
    none = f"no number up to {len(plan.pinned_by_attackers)} reaches"
    needed = f"it takes {plan.attackers_needed} to reach" if plan.attackers_needed else none
    text = f"{needed} {LIKELY:.0%}."
    if plan.pinned_in_the_end is None:
        return text
    text += f" With no round limit this swarm pins the defender {percent(plan.pinned_in_the_end)} of the time"
    if plan.rounds_to_the_end is None:
        return f"{text}."
    return f"{text}, and the fight lasts {counted(plan.rounds_to_the_end, 'round')} on average."
