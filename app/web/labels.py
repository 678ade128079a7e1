"""A plain label and a line of help for each thing that the page lets a GM set."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ...files.tables import Table


class Label(NamedTuple):
    """`values` has words for each value. A number has none, but for `none` where it may be left empty."""

    words: str
    help: str = ""
    values: Mapping[str, str] = {}


_SWITCHES = {
    "encounter.rounds": Label("Rounds", "Then help arrives, and the fight ends as it stands."),
    "encounter.pursuits": Label("Pursuits", "How often the grapplers catch a target who flees."),
    "encounter.morale": Label(
        "Morale", "What the grapplers need on a d20 to stay when one of them goes down.", {"none": "Never checked"}
    ),
    "encounter.melee": Label(
        "Weapons out",
        "Whether the grapplers may attack instead.",
        {"false": "They only grapple", "true": "They may attack"},
    ),
    "encounter.secure": Label(
        "Rounds to bind", "A hold kept for this many more rounds ends the fight.", {"none": "They have no rope"}
    ),
    "encounter.start": Label(
        "The start",
        "A surprised target has no free attack in the first round, and the grapplers spend first.",
        {"free": "Free", "surprised": "Surprised", "held": "Held"},
    ),
    "encounter.pin_total": Label("Pin Total at the start", "For a swarm that already has a hold."),
    "house_rules.bidding": Label(
        "Spending HP",
        "How long the sides may outbid each other in a contest.",
        {"open": "In turns, until one stops", "single": "One turn each"},
    ),
    "house_rules.tie": Label(
        "An exact tie",
        "Who wins with one critical each and equal scores.",
        {"standoff": "Nothing changes", "target": "The target wins", "grapplers": "The grapplers win"},
    ),
    "house_rules.no_critical_while_held": Label(
        "Held, and nobody has a critical",
        "Slipping out this way earns no free action.",
        {"hold": "The target stays held", "release": "The target slips out"},
    ),
    "house_rules.one_critical_each": Label(
        "One critical each",
        "One line of the book's example frees a held target whatever the scores.",
        {"higher": "The higher score wins", "held_target": "A held target breaks free"},
    ),
    "house_rules.held_initiative": Label(
        "Who spends first in a hold",
        "The book's text and its example differ.",
        {"grapplers": "The grapplers", "keep": "Whoever did before the hold"},
    ),
    "house_rules.boost": Label(
        "A held target's boost",
        "What a made save does to the bonus. Byam's +11 becomes +14, +17 or +22.",
        {"step": "The next multiplier", "example": "Half as much again", "stacked": "Multiplied a second time"},
    ),
    "house_rules.leaver_rolls": Label(
        "A holder who steps out to strike",
        "The book's example lets that holder roll, and its text does not.",
        {"false": "Misses that contest", "true": "Still rolls in it"},
    ),
    "house_rules.hp_on_initiative": Label(
        "HP on initiative", "Each HP lowers the side's roll by 1.", {"true": "Allowed", "false": "Not allowed"}
    ),
    "house_rules.hp_cap": Label("Most HP on one roll", "For each fighter.", {"none": "No limit"}),
    "house_rules.critical": Label("Score of a critical", "In a contest. Attacks keep 25."),
    "house_rules.effects": Label(
        "Critical blows",
        "Extra damage only also leaves out morale, potions and blows at someone who flees.",
        {"full": "The whole table of effects", "simple": "Extra damage only"},
    ),
    "house_rules.attack_critical": Label(
        "A critical attack",
        "Whether STR and the situation count towards it.",
        {"modified": "25 with every modifier", "natural": "25 from die, AC and attack bonus"},
    ),
    "house_rules.group_bonus": Label(
        "The bonus for numbers",
        "What each grappler adds when two or more roll.",
        {"count": "The number who roll", "others": "One less than that", "none": "Nothing"},
    ),
    "house_rules.numbing_blow": Label(
        "Numbing Blow",
        "The book's text numbs one limb.",
        {"limb": "Costs two attacks", "actions": "Costs two whole actions"},
    ),
    "house_rules.size_matters": Label(
        "Size against criticals",
        "A larger victim saves against an effect. One who is two sizes larger can't be knocked about.",
        {"true": "It counts", "false": "It doesn't count"},
    ),
    "house_rules.ability_scores": Label(
        "Ability scores",
        "By the classic table, 13 to 15 is +1, 16 or 17 is +2, and 18 is +3.",
        {"refused": "Refused: give modifiers", "classic": "Read by the classic table"},
    ),
    "house_rules.normal_attackers": Label("Attackers who can reach the defender", "Twice this many may grapple."),
    "house_rules.to_hit": Label(
        "The swarm's to-hit bonus",
        "Which of the trained attackers' bonuses their one roll adds.",
        {"average": "The average", "highest": "The highest", "lowest": "The lowest"},
    ),
    "house_rules.struggle": Label(
        "The defender struggles",
        "Allies may dive in from the same round.",
        {"once_grappled": "Once a round starts grappled", "first_round": "From the first round"},
    ),
    "house_rules.die": Label("Sides of the die", "For every roll."),
    "house_rules.armour_modifier": Label(
        "The armour modifier",
        "The formula as written gives it to each side.",
        {"both": "Each side adds its own", "once": "Only the holder adds it"},
    ),
    "house_rules.limbs_to_hold": Label("Limbs for a hold", "How many restrained limbs count as holding the target."),
}

_STRENGTHS = {
    "adaptive": Label("Reads the player", "Learns how far each player will go, and bids against that."),
    "exact": Label("Best play", "Takes the other side to play perfectly too."),
    "estimate": Label("Best play, estimated", "As best play, but never by the exact solver."),
    "scripted": Label("By fixed rules", "Strikes, boosts and flees sensibly, without looking ahead."),
    "mcts:100": Label("By trial games", "Tries 100 random games for each move. It needs OpenSpiel."),
    "typical": Label("Like a typical player", "Picks a limit for each contest, as people do."),
    "card": Label("By the card", "Follows the few rules on the printed card."),
    "taught": Label("Taught by the solver", "A small network that copies best play."),
    "ppo": Label("Trained by play", "A small network that copied the advisor, and then learned by playing."),
    "cheapest-lead:2": Label("Cautious", "Pays for the lead, up to 2 HP a contest."),
    "all-in": Label("Stubborn", "Pays for the lead for as long as it can."),
    "never": Label("Never spends", "Takes the dice as they fall."),
    "random": Label("Random", "Makes any legal move."),
}

_FIELDS = {
    "count": "How many",
    "hp": "HP",
    "ac": "AC, ascending",
    "bab": "Base attack bonus",
    "str_score": "STR score",
    "str": "STR modifier",
    "fixed_damage": "Fixed grapple damage",
    "attacks": "Attacks while free",
    "to_hit": "To-hit bonus",
    "punch": "Damage of a punch",
    "gear": "Restraining gear",
    "close_distance": "Roll needed to close in",
    "grappling": "Grappling at the start",
}

_STORIES = {"brawl": "A brawl", "arrest": "An arrest", "subdue": "A capture", "prey": "A hunt", "death": "To the death"}


def _switch(place: str) -> Label:
    """One without a label, as in a system that someone has added, is shown by its key."""
    return _SWITCHES.get(place) or Label(_spaced(place.rpartition(".")[2]))


def switch_words(place: str) -> str:
    """The page's label for the house rule or encounter setting at `place`."""
    return _switch(place).words


def switch_json(place: str, values: list[str]) -> Table:
    """One setting's control on the page: its label, its help, and its values with theirs."""
    label = _switch(place)
    return {
        "place": place,
        "words": label.words,
        "help": label.help,
        "values": [[value, label.values.get(value, _spaced(value))] for value in values],
        "empty": label.values.get("none", ""),
    }


def plain(message: str) -> str:
    """A message that names a switch in backticks, with the page's own label for it."""

    def label(found: re.Match[str]) -> str:
        place, _, value = found[1].partition("=")
        if place not in _SWITCHES:
            return found[1]
        return f"“{': '.join(filter(None, [switch_words(place), _switch(place).values.get(value, value)]))}”"

    return re.sub(r"`([^`]+)`", label, message)


def offers_scores(message: str) -> bool:
    """Whether a refusal says that the classic table would read the line."""
    return "ability_scores=classic" in message


def field_words(key: str) -> str:
    """The label for a key of a fighter who has no stat line."""
    return _FIELDS.get(key) or _spaced(key)


def strengths_json(names: list[str]) -> list[Table]:
    """The AI's strengths with their labels and help, the built-in ones first."""
    ordered = [*(name for name in _STRENGTHS if name in names), *(name for name in names if name not in _STRENGTHS)]
    labels = ((name, _STRENGTHS.get(name) or Label(name)) for name in ordered)
    return [{"name": name, "words": label.words, "help": label.help} for name, label in labels]


def story_words(name: str) -> str:
    """The page's label for a story."""
    return _STORIES.get(name, _spaced(name))


def _spaced(key: str) -> str:
    return key.replace("_", " ").capitalize()
