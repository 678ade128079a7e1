"""What advice rests on: the story, the opponent, HP that are only guessed, and whether it is exact."""

from itertools import groupby

from ...agents.advisor.advice import Advice, Guess
from ...rules import Side
from ...rules.bhakashal.bidding import NO_ROLL
from ...solver.scenario import AnyScenario
from ..bidding import is_many, side_name
from ..words import basis_text, encounter_text, house_rules_text, hp_text, listed, read_text, with_own_motive
from .clauses import moves_text, situation_of


def assumptions_line(advice: Advice) -> str:
    """The story, the round, the scores that the dice make, the opponent, the house rules, and whether it is exact."""
    scenario, position = advice.scenario, advice.bidding.position
    setup, story = scenario.setup, scenario.story
    first, *rest = (str(score) for score in position.bidding.scores if score != NO_ROLL)
    this_round = f"round {advice.round}" + f" of {setup.encounter.rounds}" * (not story)
    parts = (
        story and f"the story is {story}" + f" ({encounter_text(setup.encounter)})" * bool(advice.round),
        *(_motive(scenario, side) for side in with_own_motive(scenario)),
        this_round if advice.round else "this contest decides the fight",
        f"scores of {first} against {listed(rest)}" if position.dice else None,
        _against(advice),
        house_rules_text(setup.house_rules),
    )
    left_out = f" It leaves out {listed(advice.basis.left_out)}." if advice.basis.left_out else ""
    rough = f"A rough estimate: the evaluator was not trained on {listed(advice.basis.untrained, 'or')}"
    basis = "Exact" if advice.exact else rough if advice.basis.untrained else "An estimate"
    return f"{'; '.join(filter(None, parts))}. {basis}.{left_out}"


def _motive(scenario: AnyScenario, side: Side) -> str:
    motive, name, many = scenario.motives[side], side_name(scenario.setup, side), is_many(scenario.setup, side)
    if motive.preset:
        return f"{name} {'are' if many else 'is'} {motive.preset}"
    return f"a win is worth {hp_text(motive.stake)} to {name}"


def _against(advice: Advice) -> str:
    against = read_text(advice.read) if advice.read else advice.against
    return f"against {against}" if against else "best play on both sides"


def bid_basis(advice: Advice) -> str:
    """How advice on a typed bidding was worked out, and against whom."""
    weighs, play = "this one contest", "with " * (not advice.against) + _against(advice)
    if advice.round:
        weighs = f"the whole fight from round {advice.round} of {advice.scenario.setup.encounter.rounds}"
        play += " in this bidding, with best play after it" * bool(advice.against)
    return basis_text(advice.basis, f"{weighs}, {play}")


def basis_line(advice: Advice) -> str:
    """One sentence on whether the advice is exact, an estimate or an agent's move."""
    situation = situation_of(advice)
    if situation.agent:
        return f"What the agent {situation.agent} would do. {situation.caution}".rstrip()
    return f"{'Exact' if advice.exact else 'An estimate'} for {weighed_text(advice)}."


def weighed_text(advice: Advice) -> str:
    """What advice in a running fight has weighed."""
    situation = situation_of(advice)
    against = f", against a read of {situation.moment.words.side(advice.side.other)}" if advice.read else ""
    return f"the whole fight{against}"


def depends_line(advice: Advice) -> str | None:
    """Whether the advice depends on HP that are known only within a range."""
    if (ranges := advice.ranges) is None or advice.moves != advice.best:
        return None
    whose = listed([f"{advice.scenario.setup.fighters[who].name}'s" for who in ranges.fighters])
    tried = "" if ranges.whole else f" (tried at {len(ranges.guesses)} values)"
    instead = [
        f"At {_hp_words(list(alike))}: {moves_text(advice, better)}."
        for better, alike in groupby(ranges.guesses, key=lambda guess: guess.better)
        if better
    ]
    if not instead:
        return f"It does not depend on {whose} HP, at {_hp_words(list(ranges.guesses))}{tried}."
    return f"It depends on {whose} HP, and is the best on average{tried}. {' '.join(instead)}"


def _hp_words(guesses: list[Guess]) -> str:
    each = zip(*(guess.hp for guess in guesses), strict=True)
    return listed([f"{min(hp)} to {max(hp)}" if min(hp) < max(hp) else str(hp[0]) for hp in each])
