"""The report's first and last sections: who fights, the odds, and what is assumed."""

from collections.abc import Mapping, Sequence

from ...rules import Result, Side, bhakashal
from ...solver.answer import Basis
from ..bidding import side_does
from ..charts import Chart, draw_shares, shares_height, short
from ..designer.findings import Findings
from ..document import Exhibit, Section
from ..words import assumed, encounter_text, labelled, listed, number, percent, said, sentence


def line_up(setup: bhakashal.Setup) -> str:
    """Who fights whom, as a title."""
    return f"{setup.target.name} against {listed([each.name for each in setup.grapplers])}"


def odds_exhibit(
    setup: bhakashal.Setup, title: str, caption: str, basis: Basis, rows: Sequence[tuple[str, Mapping[str, float]]]
) -> Exhibit:
    """A bar for each row's chances."""
    names = dict(zip(Result, [f"{short(setup.target.name, 14)} escapes", "Stand-off", "Held"], strict=True))
    bars = [(name, {result: p[result] for result in Result}) for name, p in rows]
    table = [["", "Escapes", "Stand-off", "Held"]]
    table += [[name, *(percent(chance, basis.exact) for chance in p.values())] for name, p in bars]
    chart = Chart(lambda figure: draw_shares(figure.subplots(), bars, names, "Chance"), shares_height(len(rows)))
    return Exhibit(title, caption, basis, table, chart)


def section(found: Findings) -> Section:
    """The section with the odds of one contest and of the whole fight."""
    setup, contest = found.scenario.setup, found.contest
    paid = [side_does(setup, side, "pay", f"{number(contest.hp_spent[side], contest.exact)} HP") for side in Side]
    rows = [("If nobody spends", contest.p_no_spend), ("With best play", contest.p)]
    one = odds_exhibit(setup, "One contest", said(setup, f"{listed(paid)}, on average"), contest.basis, rows)
    return Section("The odds", labelled(assumed(found.scenario)), [one, _whole_fight(found), _fighters(found)])


def _whole_fight(found: Findings) -> Exhibit:
    setup, fight = found.scenario.setup, found.fight
    caption = f"{sentence(encounter_text(setup.encounter))} If the grapplers give up or run, that is an escape."
    rows = [("With best play" if fight.exact else "With good play", fight.p)]
    return odds_exhibit(setup, "The whole fight", caption, fight.basis, rows)


def _fighters(found: Findings) -> Exhibit:
    setup, table = found.contest.scenario.setup, [["Fighter", "HP", "Bonus", "Needs"]]
    for fighter, bonus in zip(setup.fighters, found.contest.bonuses, strict=True):
        kind = f"{fighter.class_name or 'level'} {fighter.level}"
        hp = str(fighter.hp) if fighter.hp == fighter.max_hp else f"{fighter.hp}/{fighter.max_hp}"
        table.append([f"{fighter.name}, {kind}", hp, f"{bonus:+d}", str(max(1, setup.house_rules.critical - bonus))])
    caption = "The target comes first. Needs is what the d20 and any HP paid must add up to, for a critical."
    caption += f" Not in the first contest: {listed(found.contest.waiting)}." * bool(found.contest.waiting)
    return Exhibit("Who fights", caption, Basis(True, "by the rules, with everyone rolling"), table)


def assumptions() -> Section:
    """The last section, on what every figure rests on."""
    text = (
        "The rules give no goal and no price for a hit point, so every figure rests on the motives above. Both sides "
        "see everything, and each plays its best knowing that the other will."
    )
    return Section("What is assumed", [text])
