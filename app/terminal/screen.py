"""What the terminal shows."""

from collections.abc import Iterator, Sequence

from ...files.log.acts import Moved
from ...reports.columns import columns
from ...reports.story import StoryLine
from ...rules.bhakashal.fight import Step
from ...rules.bhakashal.fight.actions import GIVE_UP
from ...rules.errors import quote
from ...rules.systems import system_of
from ..running import Row, Scene, View
from .moves import typed

_MOST_FORMS = 8
_MOST_REPEATED = 5
_MOVES = """\
Enter            take the advice, or roll the dice that are wanted
19 19 18 5       the dice as they fell. Optional choices before them are skipped
=30              a total, with the bonus already added
pay 2            spend HP. For grapplers: myk pay 1, loga pay 2
lower loga 3     spend excess on an opponent's score
pass             spend nothing, or don't act
moves            every legal move: strike, flee, boost, haul, melee, ...
skip             nobody acts or bids until the next roll"""
_NUMBERED_MOVES = """\
Enter            take the advice, or roll the dice that are wanted
14 9             the numbers that a roll asks for
2                a move by its number
grapple          a move by any of its words
moves            every legal move"""
_STORY = """\
why              the reason for the advice, and the runners-up
status           the fighters, and what was assumed
story            the fight so far, in numbered lines
why ai, why 7    the reason for the AI's last move, or for line 7 of the story
mend 7 14        correct line 7, to a die or a move: mend 9 pay 2
replay           put back what a mend left out, once it fits again
undo 2, redo     take entries back, or put them back"""
_OVERRULES = """\
hp byam 7        overrule HP; +2 or -2 changes it
bonus myk +1     change Myk's grapple rolls from now on; 0 ends it
                 (or: bonus myk attack +1; damage; save; initiative)
score loga 28    overrule a score that is on the table
first byam       who opens the bidding, in place of initiative
add ogre         a grappler joins. Or: add Tor, Spider 2, hp 7, DEX +1
add ally ...     a friend of the target's joins
remove myk       a grappler or an ally leaves
range byam 6-10  hide Byam's HP: the other side knows only this. off ends it
player byam Sam  who plays Byam; or cautious, typical, stubborn or none"""
_REST = """\
open gate.toml   start another fight in the same scene
fight, fight 2   list the scene's fights, or go to one
send korr to 2   move a fighter to another fight, with the same HP

ai SIDE          who the AI runs: target, grapplers, both or none
strength NAME    how the AI plays: adaptive, exact, all-in, never, ...
dice rolled      have every die rolled for you; dice typed ends it
rename TITLE     give the fight another title
review           grade the decisions so far
quit             leave. Every entry is saved already

Tab completes, and any word or name can be shortened. One line can hold
several moves and dice."""


def has_verbs(view: View) -> bool:
    """Whether moves are typed by Bhakashal's verbs, and not picked from a list."""
    return system_of(view.scenario.setup).bidding


def help_text(view: View) -> str:
    """The list of what can be typed in this fight."""
    return "\n\n".join([_MOVES, _STORY, _OVERRULES, _REST] if has_verbs(view) else [_NUMBERED_MOVES, _STORY, _REST])


def _fighter(row: Row, whole: bool = False) -> str:
    notes = [
        *["Jack"] * row.jack,
        *[row.place] * (row.place != "free"),
        *row.conditions,
        *([f"thought to have {row.believed[0]}-{row.believed[1]}"] if row.believed else []),
        *[f"score {row.score}"] * (whole and row.score is not None),
        *[f"player: {row.player}"] * (whole and row.player is not None),
    ]
    return f"{row.name} {row.hp}/{row.max_hp}" + (f" ({', '.join(notes)})" if notes else "")


def _round(view: View) -> list[str]:
    return [f"Round {view.round} of {view.rounds}"] if view.round else []


def standing(view: View, shown: View | None = None) -> str:
    """The round and the fighters, or nothing if they are as `shown`. A crowd is given whole only once a round."""
    parts, known = (_standing(each) if each else [] for each in (view, shown))
    if len(view.fighters) > _MOST_REPEATED and parts[:1] == known[:1]:
        return " | ".join(part for part in parts if part not in known)
    return " | ".join(parts) if parts != known else ""


def _standing(view: View) -> list[str]:
    return [*_round(view), *(view.board or map(_fighter, view.fighters))]


def status(view: View) -> list[str]:
    """The round, and a line for each fighter."""
    rows = view.board or [_fighter(row, whole=True) for row in view.fighters]
    return [*_round(view), *(f"  {row}" for row in rows)]


def _forms(view: View) -> list[str]:
    """How to type each legal move."""
    moment = view.moment
    if has_verbs(view):
        return [typed(moment, move) for move in moment.moves]
    return [f"{number} {moment.words.deed(moment.state, move)}" for number, move in enumerate(moment.moves, start=1)]


def moves(view: View) -> list[str]:
    """A line for each legal move: what to type, and what it does."""
    words = [f"{choice.words}. {choice.help}" if has_verbs(view) else choice.help for choice in view.choices]
    listed = columns(list(zip(_forms(view), words, strict=True)), align="<") if words else []
    return listed or ["Nobody has a decision to make just now."]


def numbered(view: View) -> list[StoryLine]:
    """The story's lines. `mend` and `why` count them from 1."""
    return [line for entry in view.lines for line in entry]


def story(lines: Sequence[StoryLine], first: int = 0) -> list[str]:
    """The story's lines from `first` on, each with its number."""
    return [f"{number:3}  {line.text}" for number, line in enumerate(lines[first:], start=first + 1)]


def question(view: View) -> str:
    """What the fight is waiting for. Dice that are rolled together are asked for in one line."""
    if view.side or len(view.rolls) < 2:
        return view.prompt
    owners = ("grapplers" if roll.who is None else view.fighters[roll.who].name for roll in view.rolls)
    dice = ", ".join(f"{owner} {roll}" for owner, roll in zip(owners, view.rolls, strict=True))
    return f"Roll {view.rolls[0].name}: {dice}."


def after_the_end(view: View) -> Iterator[str]:
    """Hints to print if the fight ended because the AI gave up."""
    last = view.history.played[-1][-1] if view.history.played else None
    if last and last.what == GIVE_UP and isinstance(last.act, Moved) and last.act.by == "ai":
        yield "They give up when the prize is not worth the HP. To have them attack, name a story: --story arrest"
        if not view.settings.unattended:
            yield "To overrule them now: undo, then pass"


def other_entries(view: View) -> str:
    """What can be typed in place of taking the advice."""
    forms = [form.removeprefix("effect ") if view.step is Step.EFFECT else form for form in _forms(view)]
    if len(forms) > _MOST_FORMS and view.step is not Step.EFFECT and has_verbs(view):
        forms[_MOST_FORMS - 1 :] = ["moves, for the rest"]
    if view.rolls and not view.rolls[0].faces and (view.dice_skip or len(view.rolls) > 1):
        forms.append(f"{view.rolls[0].name}: {' '.join(roll.dice for roll in view.rolls)}")
    return " | ".join(forms)


def fights(scene: Scene, here: int) -> list[str]:
    """A table of a scene's fights, with the one at `here` marked."""
    rows = []
    for index, fight in enumerate(scene.fights):
        view = fight.view()
        state = view.ending.reason if view.ending else "waiting for the others" if scene.waiting(index) else "to play"
        rows.append((f"{'>' if index == here else ' '} {index + 1}", view.title, state))
    return [f"The scene {quote(scene.title)} is in round {scene.round}.", *columns(rows, align="<")]
