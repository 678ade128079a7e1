"""What the terminal shows."""

from collections.abc import Iterator

from ...files.log.acts import Moved
from ...rules.bhakashal.fight import Step
from ...rules.bhakashal.fight.rounds import GIVE_UP
from ..running import Row, Tip, View
from .moves import typed

HELP = """\
Enter            take the advice, or roll the dice that are wanted
19 19 18 5       dice, skipping any optional decision; =30 is a total
pay 2            spend HP. For grapplers: myk pay 1, loga pay 2
lower loga 3     spend excess on an opponent's score
pass             spend nothing, or don't act
moves            every legal move: strike, flee, boost, step, rejoin, ...
skip             nobody acts or bids until the next roll
why              the reason for the advice, and the runners-up
advice           ask again, as the whole fight may now be solved
undo 2, redo     take entries back, or put them back
status, story    the fighters; the fight so far

hp byam 7        overrule HP; +2 or -2 changes it
bonus myk +1     change his grapple rolls from now on; 0 ends it
                 (or: bonus myk attack +1; damage; save; initiative)
score loga 28    overrule a score that is on the table
first byam       who opens the bidding, in place of initiative
add STAT LINE    a grappler joins: add Tor, Spider 2, hp 7, DEX +1
remove myk       a grappler leaves
range byam 6-10  all that the other side knows of his HP; off ends it

ai SIDE          who the AI runs: target, grapplers, both or none
strength NAME    exact, all-in, cheapest-lead:2, never, random, ...
dice rolled      roll all dice from the seed; dice typed ends it
review           grade the decisions so far
quit             every entry is saved already

Tab completes, and any word or name can be shortened. One line can hold
several moves and dice: step loga 13 pay 3"""


def _fighter(row: Row, score: bool = False) -> str:
    notes = [
        *["Jack"] * row.jack,
        *[row.place] * (row.place != "free"),
        *row.conditions,
        *([f"thought to have {row.believed[0]}-{row.believed[1]}"] if row.believed else []),
        *[f"score {row.score}"] * (score and row.score is not None),
    ]
    return f"{row.name} {row.hp}/{row.max_hp}" + (f" ({', '.join(notes)})" if notes else "")


def standing(view: View) -> str:
    return " | ".join([f"Round {view.round} of {view.rounds}", *map(_fighter, view.fighters)])


def status(view: View) -> list[str]:
    return [f"Round {view.round} of {view.rounds}", *(f"  {_fighter(row, score=True)}" for row in view.fighters)]


def moves(view: View) -> list[str]:
    forms = [typed(view.moment, choice.move) for choice in view.choices]
    width = max(map(len, forms), default=0)
    listed = [f"  {form:{width}}  {choice.words}" for form, choice in zip(forms, view.choices, strict=True)]
    return listed or ["Nobody has a decision to make just now."]


def question(view: View) -> str:
    if view.side or len(view.rolls) < 2:
        return view.prompt
    owners = ("grapplers" if roll.who is None else view.fighters[roll.who].name for roll in view.rolls)
    dice = ", ".join(f"{owner} {roll}" for owner, roll in zip(owners, view.rolls, strict=True))
    return f"Roll {view.rolls[0].name}: {dice}."


def after_the_end(view: View) -> Iterator[str]:
    last = view.history.played[-1][-1] if view.history.played else None
    if last and last.what == GIVE_UP and isinstance(last.act, Moved) and last.act.by == "ai":
        yield "They give up when the prize is not worth the HP. For more of a fight: --grapplers-motive desperate"
        if not view.settings.unattended:
            yield "To overrule them now: undo, then pass"


def under_advice(view: View, tip: Tip) -> Iterator[str]:
    yield tip.basis
    if tip.depends:
        yield tip.depends
    forms = [typed(view.moment, choice.move) for choice in view.choices]
    if view.step is Step.EFFECT:
        forms = [form.removeprefix("effect ") for form in forms]
    if view.rolls and not view.rolls[0].faces:
        forms.append(f"{view.rolls[0].name}: {' '.join(roll.dice for roll in view.rolls)}")
    yield f"Enter takes it. Or: {' | '.join(forms)}"
