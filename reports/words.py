"""Small things that every answer words alike."""

import math
import re
from collections.abc import Iterable, Sequence

from ..files.tables import to_table
from ..rules import Result, Side
from ..rules.bhakashal.setup import Encounter
from ..rules.systems import Setup
from ..solver.answer import Basis
from ..solver.motives import Motive, Motives
from ..solver.reads import READS, Read
from ..solver.scenario import AnyScenario
from ..solver.stories import STORIES

LabelledLine = tuple[str, str]  # a label, and its sentences


def percent(chance: float, exact: bool = True) -> str:
    """An estimate is in whole points. Never 0% or 100% for what is only nearly so."""
    if not exact:
        return "<1%" if 1e-12 < chance < 0.005 else ">99%" if 0.995 <= chance < 1 - 1e-12 else f"{abs(chance):.0%}"
    if 1e-12 < chance < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= chance < 1 - 1e-12 else f"{abs(chance):.1%}"


def points(margin: float) -> int:
    """A margin on a chance, in whole points, and never understated."""
    return max(1, math.ceil(100 * margin - 1e-9))


def decimals(value: float, places: int, sign: str = "") -> str:
    """A number to so many decimal places, and never -0."""
    return f"{round(value, places) + 0.0:{sign}.{int(places)}f}"


def with_sign(value: float, places: int = 2) -> str:
    """A gain or a loss, as in +1.50 or −0.25. What rounds to 0 has no sign."""
    return decimals(value, places, "+" if round(value, places) else "").replace("-", "−")


def number(value: float, exact: bool = True) -> str:
    """Up to two decimals, or one for an estimate, and none for a whole number."""
    return decimals(value, 1 + exact).rstrip("0").rstrip(".")


def counted(count: float, noun: str) -> str:
    """A number with its noun, as in "1 round" or "2.5 rounds"."""
    return f"{number(count)} {noun}{'' if number(count) == '1' else 's'}"


def listed(words: Sequence[str], last: str = "and") -> str:
    """Words as a list in a sentence, as in "a, b and c"."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def motive_text(motive: Motive, whole_fight: bool = True, stake: str = "", named: bool = True) -> str:
    """A motive in words.

    For example: hired (a win is worth 3 HP, dropping below half costs 2). `stake` has words for one that varies.
    Unless it is `named`, the preset that it equals is not mentioned.
    """
    parts = [f"a win is worth {stake or f'{number(motive.stake)} HP'}"]
    if motive.standoff != Motive().standoff:
        standoff = f"{number(motive.standoff)} of that" if stake else number(motive.stake * motive.standoff)
        parts.append(f"a stand-off {standoff}")
    if motive.wound:
        parts.append(f"dropping below half costs {motive.wound:g}")
    if motive.spite:
        parts.append(f"each enemy HP is worth {motive.spite:g}")
    if motive.floor != 1:
        parts.append("never spends below " + ("half" if motive.floor == "half" else f"{motive.floor} HP"))
    if whole_fight and not motive.retreats:  # leaving and blows play no part in one contest
        parts.append("never retreats")
    if whole_fight and motive.hurt != 1:
        parts.append(f"each HP lost to a blow costs {motive.hurt:g}" if motive.hurt else "doesn't mind blows")
    return f"{motive.preset} " * bool(named and motive.preset and not stake) + f"({', '.join(parts)})"


def motives_text(motives: Motives, whole_fight: bool = True, named: Sequence[Side] = tuple(Side)) -> str:
    """Both sides' motives, as one clause. Only those of the `named` sides are called by a preset's name."""
    return "; ".join(f"{side} {motive_text(motives[side], whole_fight, named=side in named)}" for side in Side)


def house_rules_text(house_rules: object) -> str:
    """The switches of any system that are not at their defaults, or nothing."""
    usual, used = to_table(type(house_rules)()), to_table(house_rules)
    changed = {key: used.get(key, "none") for key in {**usual, **used} if usual.get(key) != used.get(key)}
    flat = {
        f"{key}.{name}" if name else key: entry
        for key, value in changed.items()
        for name, entry in (value if isinstance(value, dict) else {"": value}).items()
    }
    return ", ".join(f"{key}={str(value).lower()}" for key, value in flat.items())


def basis_text(basis: Basis, of: str = "") -> str:
    """How an answer was worked out, as in: Exact for the whole fight. `of` is what was weighed."""
    text = ("Exact" if basis.exact else "An ESTIMATE") + (f" for {of}" if of else "")
    said = [f"{text}: {basis.method}" if basis.method else text]
    if basis.margin is not None:
        said.append(f"each chance has a margin of {counted(points(basis.margin), 'point')} (95%)")
    if basis.left_out:
        said.append(f"it leaves out {listed(basis.left_out)}")
    return " ".join(map(sentence, said))


def assumed(scenario: AnyScenario, whole_fight: bool = True) -> list[LabelledLine]:
    """What every answer rests on: the story, the motives, the house rules, and how the scenario was read."""
    lines = [("Story", story_text(scenario, whole_fight))] if scenario.story else []
    # A story's motive may happen to equal a preset, which nobody chose.
    lines.append(("Motives", f"{motives_text(scenario.motives, whole_fight, with_own_motive(scenario))}."))
    if changed := house_rules_text(scenario.setup.house_rules):
        lines.append(("House rules", f"{changed}."))
    return [*lines, *(("Note", note) for note in scenario.notes)]


def labelled(lines: Iterable[LabelledLine]) -> list[str]:
    """Each label and its text as one line, with a colon between them."""
    return [f"{label}: {text}" for label, text in lines]


def with_own_motive(scenario: AnyScenario) -> list[Side]:
    """The sides whose motive is not the story's. With no story, that is both."""
    story = STORIES.get(str(scenario.story))
    return [
        side for side in Side if not story or story.motive(side).sized(scenario.max_hp(side)) != scenario.motives[side]
    ]


def story_text(scenario: AnyScenario, whole_fight: bool = True) -> str:
    """A scenario's story in words.

    For example: arrest (if held, Korr is taken prisoner): 6 rounds, 2 rounds to bind, 1 pursuit.
    """
    story, setup = STORIES[str(scenario.story)], scenario.setup
    own = [f"the {side}" for side in with_own_motive(scenario)]
    text = f"{scenario.story} ({if_held_text(scenario)})"
    if whole_fight and story.encounter(setup):
        text += f": {encounter_text(setup.encounter)}, {'dead' if story.deadly else 'knocked out'} at 0 HP"
    return text + (f"; the motive of {listed(own)} is not the story's." if own else ".")


def encounter_text(encounter: Encounter) -> str:
    """An encounter in words, as in: 6 rounds, 2 rounds to bind, 1 pursuit, morale 11."""
    binding = f"{counted(encounter.secure, 'round')} to bind" if encounter.secure else "bound as soon as held"
    parts = (
        encounter.start != "free" and f"starts {encounter.start}",
        counted(encounter.rounds, "round"),
        encounter.secure is not None and binding,
        counted(encounter.pursuits, "pursuit") if encounter.pursuits else "no pursuit",
        encounter.morale and f"morale {encounter.morale}",
        encounter.melee and "melee allowed",
    )
    return ", ".join(part for part in parts if isinstance(part, str))


def if_held_text(scenario: AnyScenario) -> str:
    """What the scenario's story has at stake, as a clause."""
    return f"if held, {STORIES[str(scenario.story)].if_held.format(name=scenario.setup.target.name)}"


def gives_up_text(what: str = "this answer", flag: bool = True) -> str:
    """The warning that heads any answer which is decided by the grapplers' leaving before any die.

    A card or a report is read away from the command line, so it names no `flag`.
    """
    how = "name a story with --story" if flag else "choose a story"
    return (
        f"The grapplers give up before any die is rolled, and that decides {what}: by their motive, the fight costs "
        f"more than it is worth. To have them attack, {how} ({listed(list(STORIES), 'or')})."
    )


def read_text(read: Read) -> str:
    """A read in words, as in: a typical player (our guess at people's habits)."""
    if name := next((name for name, known in READS.items() if known == read), None):
        return f"a {name} player (our guess at people's habits)"
    shares = [f"{name} {percent(weight / sum(read.weights), False)}" for name, weight in read.habits.items()]
    return f"the read ({', '.join(shares)})" if shares[1:] else "".join(read.habits)


def hp_text(hp: float, exact: bool = True) -> str:
    """An amount of HP in words. It never says 0 HP for what is only nearly so."""
    return f"{number(hp, exact)} HP" if not hp or float(number(hp, exact)) else f"under {0.01 if exact else 0.1} HP"


def gap_text(gap: float, exact: bool = True) -> str:
    """What an option costs against the best. The stake counts too, so it may be more HP than anyone has."""
    return f"is {hp_text(gap, exact)} worse" if gap else "is just as good"


def result_words(setup: Setup, result: Result) -> str:
    """How a whole fight of any system ended, as a clause."""
    name, word = setup.target.name, setup.RESULT_NAMES[result]
    return {"escaped": f"{name} escapes", "standoff": "it is a stand-off"}.get(word, f"{name} is {word}")


def paragraphs(*parts: Sequence[str]) -> str:
    """Groups of lines as one text, with a blank line between groups. Empty groups are left out."""
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def sentence(text: str) -> str:
    """The text with a capital and a full stop."""
    return text[:1].upper() + text[1:] + ("" if text.endswith(".") else ".")


def said(setup: Setup, clause: str) -> str:
    """The clause as a sentence, but a fighter's name that starts it stays as it was typed."""
    fighters = (setup.target, *setup.grapplers, *getattr(setup, "allies", ()))
    named = any(re.match(rf"{re.escape(fighter.name)}(?!\w)", clause) for fighter in fighters)
    return clause[:1] + sentence(clause)[1:] if named else sentence(clause)
