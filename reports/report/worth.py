"""What an HP, the initiative and a boost are worth."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import cycle

from matplotlib.figure import FigureBase

from ...rules import Side, bhakashal
from ...solver.answer import Answer
from ...solver.outlook import TOLERANCE
from ..bidding import side_name
from ..charts import GREY, PALETTE, SIDE_COLOURS, Chart, ChartLine, draw_lines, legend, short, whole_numbers
from ..designer.findings import Findings
from ..document import Exhibit, Section
from ..words import decimals, listed, number, percent
from .basis import of_all
from .odds import odds_exhibit

_ORDINALS = ("1st", "2nd", "3rd")


def hp_section(found: Findings) -> Section:
    """The section on what each HP is worth to each fighter."""
    meaning = (
        "Each figure is what the side would lose if that fighter started one HP lower. At face value that is 1, which "
        "is a chart's dashed line. It is more if it takes him below half, or leaves him less to bid with later."
    )
    return Section("What an HP is worth", [meaning], [_hp_exhibit(found, side) for side in Side])


def _hp_exhibit(found: Findings, side: Side) -> Exhibit:
    setup = found.scenario.setup
    # Alike fighters are worth the same, so the first stands for them all.
    kinds = {replace(setup.fighters[who], name=""): who for who in reversed(setup.members(side))}
    own, exact = {who: found.fight.hp_worth[who] for who in sorted(kinds.values())}, found.worths.exact
    totals = range(max(map(len, own.values())), 0, -1)
    table = [["HP", *(setup.fighters[who].name for who in own)]]
    table += [
        [str(hp), *(decimals(worth[hp], 1 + exact) if hp in worth else "" for worth in own.values())] for hp in totals
    ]
    who, hp = max(((who, hp) for who in own for hp in own[who]), key=lambda at: (round(own[at[0]][at[1]], 2), at[1]))
    name = setup.fighters[who].name
    caption = f"The dearest HP takes {name} from {hp} to {hp - 1}, and costs {number(own[who][hp], exact)}."
    if hp != setup.hp[who]:
        caption += f" The first HP lost costs {number(own[who][setup.hp[who]], exact)}."
    chart = Chart(partial(_draw_hp, setup, own))
    return Exhibit(f"To {side_name(setup, side)}", caption, found.worths, table, chart)


def _draw_hp(setup: bhakashal.Setup, worths: Mapping[int, Mapping[int, float]], figure: FigureBase) -> None:
    axes = figure.subplots()
    coloured = zip(worths.items(), cycle(PALETTE[0 not in worths :]))
    lines = [ChartLine(short(setup.fighters[who].name), [*own.values()], colour) for (who, own), colour in coloured]
    axes.axhline(1, color=GREY, linewidth=1, linestyle="--")
    draw_lines(axes, range(1, max(map(len, worths.values())) + 1), lines)
    axes.set(xlabel="HP left before losing one", ylabel="Cost of losing it (HP)")
    axes.set_ylim(bottom=min(0, axes.get_ylim()[0]))
    axes.invert_xaxis()
    whole_numbers(axes.xaxis)
    legend(axes)


def edges_section(found: Findings) -> Section:
    """The section on what initiative and each boost are worth."""
    name = found.scenario.setup.target.name
    exhibits = [
        _initiative(found, "one contest", found.contest_by_opener),
        _initiative(found, "the first round of the fight", found.fight_by_opener),
    ]
    chance = percent(found.contest.target_opens)
    paragraphs = [f"Whoever wins initiative spends first. Left to the dice, that is {name} {chance} of the time."]
    if found.boosts:
        exhibits.append(_boosts(found))
    elif found.scenario.setup.target.boost_tries:
        paragraphs.append(f"{name} gets no boost: a fight of one round has no hold to break.")
    else:
        paragraphs.append(f"{name} gets no boost, having no STR or DEX bonus.")
    return Section("Initiative and boosts", paragraphs, exhibits)


def _initiative(found: Findings, when: str, by_opener: Mapping[Side, Answer]) -> Exhibit:
    setup, basis = found.scenario.setup, of_all(by_opener.values())
    worth = {side: by_opener[side].value[side] - by_opener[side.other].value[side] for side in Side}
    worths = [f"{number(worth[side], basis.exact)} HP to {side_name(setup, side)}" for side in Side]
    same = by_opener[Side.TARGET].p == by_opener[Side.GRAPPLERS].p and max(map(abs, worth.values())) < TOLERANCE
    caption = "Here it makes no difference who opens." if same else f"Opening is worth {listed(worths)}."
    rows = [(f"Opened by {short(side_name(setup, side))}", by_opener[side].p) for side in Side]
    return odds_exhibit(setup, f"Initiative in {when}", caption, basis, rows)


def _boosts(found: Findings) -> Exhibit:
    name, worths = found.scenario.setup.target.name, found.boosts
    tries = [_ORDINALS[count] if count < len(_ORDINALS) else f"{count + 1}th" for count in range(len(worths))]

    def draw(figure: FigureBase) -> None:
        axes = figure.subplots()
        bars = axes.bar(tries, worths, 0.55, color=SIDE_COLOURS[Side.TARGET])
        axes.bar_label(bars, [*map(number, worths)], padding=2)
        axes.set(xlabel="Try that is left", ylabel="Worth of having it (HP)", xlim=(-0.8, len(tries) - 0.2))
        axes.set_ylim(1.2 * min(0, *worths), 1.2 * max(0.1, *worths))

    caption = f"What each try adds to the fight's worth for {name}, if all who can are holding on as round 2 starts."
    table = [
        ["Try", "Worth (HP)"],
        *([each, number(worth, found.worths.exact)] for each, worth in zip(tries, worths, strict=True)),
    ]
    return Exhibit("Each boost", caption, found.worths, table, Chart(draw, 2.1))
