"""Everything on a card, as plain text that each format lays out."""

from dataclasses import dataclass, replace

from ...agents.cards.maker import BEST_PLAY, Card
from ...files.tables import seldom_keys
from ...rules import Side, bhakashal
from ...rules.bhakashal.bidding import MOST_ROLLING
from ...rules.bhakashal.fight import Fight, attacks, sheet
from ...rules.bhakashal.fight.facts import FISTS
from ...rules.bhakashal.fight.state import Arm
from ...rules.bhakashal.fighter import Fighter
from ...rules.bhakashal.weapons import read_dice
from ...solver.reads import TYPICAL
from ...solver.scenario import BhakashalScenario
from ...solver.stories import STORIES
from ..bidding import side_name
from ..words import gives_up_text, hp_text, if_held_text, listed, percent, said, sentence
from .round import Part, Round, short_names

_OPPONENTS = {BEST_PLAY: "best play", "all-in": "a player who never backs down", "never": "a player who never spends"}
_STARTS = {
    "surprised": "{} is surprised: in round 1 there is no free attack and no ally acts, and the grapplers open.",
    "held": "{} starts held.",
}


@dataclass(frozen=True)
class Face:
    """A card's words, from the top of the page to its foot."""

    title: str
    subtitle: str
    story: str
    warning: str
    header: list[str]
    rows: list[list[str]]  # the card's own side first
    key: str
    parts: list[Part]
    foot: str


def face(card: Card) -> Face:
    """The words for a card."""
    scenario, setup, side = card.scenario, card.scenario.setup, card.tactics.side
    made = f", made from {card.likeness.agent}" if card.likeness else ""
    header, *rows = _table(setup, side)
    return Face(
        title=scenario.title or f"{setup.target.name} against {short_names([each.name for each in setup.grapplers])}",
        subtitle=f"Card for {side_name(setup, side)}{made}",
        story=_story(scenario, side),
        warning=gives_up_text("this card", flag=False) if card.lines.gives_up else "",
        header=header,
        rows=rows,
        key=_key(scenario),
        parts=Round(card).parts(),
        foot=_foot(card),
    )


def _story(scenario: BhakashalScenario, side: Side) -> str:
    setup, motive = scenario.setup, scenario.motives[side]
    lines = [_STARTS.get(setup.encounter.start, "").format(setup.target.name)]
    if scenario.story:
        down = "dead" if STORIES[scenario.story].deadly else "knocked out"
        lines[:0] = [f"{scenario.story.capitalize()}: {if_held_text(scenario)}. At 0 HP a fighter is {down}."]
    worths = listed([f"{hp_text(scenario.motives[each].stake, False)} to {side_name(setup, each)}" for each in Side])
    lines += [f"Winning is worth {worths}.", "You also want to hurt the other side." * (motive.spite > 0)]
    return " ".join(filter(None, lines))


def _key(scenario: BhakashalScenario) -> str:
    setup, rules = scenario.setup, scenario.setup.house_rules
    armour = any(each.fists_against or (each.weapon and each.weapon.against) for each in setup.fighters)
    odd = [key for key in seldom_keys(type(rules)) if getattr(rules, key) != getattr(type(rules)(), key)]
    lines = [
        "Below half HP: −1 on every roll and on damage, and +1 on initiative.",
        f"A save is d20 + Save, and needs {sheet.SAVE}. HP can be added to a save or an attack after the die.",
        "Add each weapon’s modifier against armour." * armour,
        *(sentence(f"{key}: {getattr(rules, key)}".replace("_", " ").lower()) for key in odd),
        *setup.notes,
    ]
    return " ".join(filter(None, lines))


def _foot(card: Card) -> str:
    known = card.against or ("typical" if card.read == TYPICAL else "read")
    opponent = _OPPONENTS.get(known, "the scenario’s read" if known == "read" else f"a {known} player")
    if likeness := card.likeness:
        paying = likeness.agrees_when_paying
        when = "" if paying is None else f", and {percent(paying, False)} of those in which it pays"
        found = f"pay the same as {likeness.agent} in {percent(likeness.agrees, False)} of turns{when}"
    else:
        assert card.spending
        _, agrees, lost = card.spending
        same = "" if agrees is None else f"pay or pass as the advisor does in {percent(agrees, False)} of bids, and "
        found = f"{same}give away {hp_text(round(lost, 3), False)} a fight"
    return said(card.scenario.setup, f"estimated against {opponent}: the bidding lines {found}")


def _signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def _table(setup: bhakashal.Setup, side: Side) -> list[list[str]]:
    """The numbers are for a fighter who is not below half."""
    fight, rolling = Fight(setup), range(min(len(setup.grapplers), MOST_ROLLING), 0, -1)
    facts, state = fight.facts, fight.start([each.max_hp for each in setup.fighters]).state
    alike: dict[tuple[Fighter, bool, bool], list[int]] = {}
    for who in (*setup.members(side), *setup.members(side.other)):
        alike.setdefault((replace(setup.fighters[who], name="alike"), who in setup.gang, not who), []).append(who)
    by = f" ({'/'.join(map(str, rolling))} rolling)" * (len(rolling) > 1)
    rows = [["Fighter", "HP", "Half", "AC", "DEX", f"Grapple{by}", "Attack", "Damage", "Save", "Resist"]]
    for (fighter, in_gang, is_target), numbers in alike.items():
        who, form = numbers[0], facts.fighters[numbers[0]].form
        grapple = "/".join(_signed(form.grapple[count]) for count in (rolling if in_gang else [0]))
        grapple += f", Boosted {_signed(form.boosted)}" * (is_target and fighter.boost_tries > 0)
        weapon = fighter.weapon or FISTS
        count, sides, plus = read_dice(weapon.damage)
        plus += attacks.damage_modifiers(facts, state, who)
        foe = 0 if in_gang else 1
        rows.append(
            [
                short_names([setup.fighters[each].name for each in numbers]),
                f"{fighter.hp}{f' of {fighter.max_hp}' * (fighter.hp < fighter.max_hp)}",
                str(fighter.half),
                str(attacks.armour_class(facts, state.copied(holders=0), foe, who, Arm.IN_HAND, False)),
                _signed(fighter.dex_mod),
                grapple,
                _signed(fighter.to_hit + fighter.str_mod + fighter.situational),
                f"{count}d{sides}{_signed(plus) * bool(plus)} {weapon.name}",
                *(_signed(sheet.save_bonus(facts, state, who, breath)) for breath in (False, True)),
            ]
        )
    return rows
