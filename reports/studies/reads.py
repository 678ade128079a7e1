"""What reading the player gains and costs: never, exact and adaptive against each kind of opponent."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np
from matplotlib.figure import FigureBase
from numpy.typing import NDArray

from ...agents.registry import make_policy
from ...files.scenario import load_scenario
from ...rules import BadInput, Side
from ...rules.bhakashal.bidding import Bidding
from ...rules.game import draw
from ...solver.answer import Basis
from ...solver.outlook import Z95
from ...solver.play.bout import Bout
from ...solver.reads import TYPICAL, Read
from ...solver.scenario import AnyScenario
from ..charts import PALETTE, Chart
from ..document import Document, Exhibit, Section
from ..words import listed, percent, with_sign
from . import _bidders
from ._bidders import Bidder, Contests, answers_by_contest
from ._publish import publish

_log = logging.getLogger(__name__)
_FIGHTS = Path(__file__).parents[2] / "tests" / "data" / "fights"
_AGENTS = ("never", "exact", "adaptive")
_HABITS = {name: weight / sum(TYPICAL.weights) for name, weight in TYPICAL.habits.items()}
_CONTESTS_SEEN, _MOST_ANSWERS = 20, 4
_DUELS = {
    "12 HP, +11 against 12 HP, +11, determined": ((12, 11), (12, 11), "determined"),
}
_OUTSIDERS = (
    f"Three players are outside the model. One makes jump bids: {_bidders.JUMP} HP more than the cheapest lead, up to "
    f"{_bidders.JUMP_LIMIT} in all. One matches for a tie wherever that saves 1 HP, up to {_bidders.TIE_LIMIT}. One "
    f"digs in: his limit is {_bidders.FIRST_LIMIT} until he has paid, and then {_bidders.LATER_LIMIT}."
)


class Sizes(NamedTuple):
    """How much the study samples."""

    rolls: int = 20  # of each fight's contest
    runs: int = 5  # of learning, for each habit
    fights: int = 1000  # with adaptive as the grapplers, the AI's usual seat
    other_fights: int = 200


class Seat(NamedTuple):
    """One side of one fight. `gains[opponent][agent]` is the agent's value less `never`'s, by roll."""

    fight: str
    side: Side
    chances: NDArray[np.float64]
    gains: dict[str, dict[str, NDArray[np.float64]]]
    every_roll: bool
    solved: bool

    def gain(self, opponent: str, agent: str) -> float:
        """The agent's mean gain over `never` against this opponent."""
        return float(self.chances @ self.gains[opponent][agent])

    def shown(self, opponent: str, agent: str) -> str:
        """That gain in words, with its margin if the rolls are a sample."""
        by_roll = self.gains[opponent][agent]
        margin = "" if self.every_roll else f" ± {Z95 * by_roll.std(ddof=1) / len(by_roll) ** 0.5:.2f}"
        return with_sign(self.gain(opponent, agent)) + margin


class Learning(NamedTuple):
    """The grappler's gain over `never` against a player with one of the `typical` habits, by their weights."""

    duel: str
    exact: float
    typical: float
    learned: float
    margin: float
    knowing: float

    @property
    def closed(self) -> float:
        return (self.learned - self.typical) / (self.knowing - self.typical)


def build(folder: Path) -> None:
    """Play every fight's contests, and write the study to `folder`."""
    if not _FIGHTS.is_dir():
        raise BadInput("this study is of the fights in tests/data/fights, so it needs a checkout")
    fights = {path.stem: load_scenario(path) for path in sorted(_FIGHTS.glob("*.toml"))}
    publish(folder, "reads", study({"alley": load_scenario("alley"), **fights}, fights["watch"], Sizes()))


def seats(name: str, scenario: AnyScenario, rolls: int | None) -> list[Seat]:
    """Every agent and opponent meets the same rolls, and each roll is played to its end."""
    _log.info("Playing the contests of %s", name)
    contests = Contests(Bout.contest(scenario))
    rolled = contests.rolls(rolls)
    fixed = {**{habit: contests.habit(habit) for habit in _HABITS}, **contests.outsiders()}
    values = np.stack([_roll_values(contests, root, [*fixed.values()]) for root, _ in rolled], axis=-1)
    found = []
    for side, own in zip(Side, values - values[:, :, :1], strict=True):
        against = dict(zip((*fixed, "best play"), own, strict=True))
        against["typical"] = sum(weight * against[habit] for habit, weight in _HABITS.items())
        gains = {opponent: dict(zip(_AGENTS, each, strict=True)) for opponent, each in against.items()}
        found.append(Seat(name, side, np.array([p for _, p in rolled]), gains, rolls is None, contests.exact))
    return found


def _roll_values(contests: Contests, root: Bidding, opponents: Sequence[Bidder]) -> list[list[list[float]]]:
    """By side, opponent and agent. Best play is the last opponent."""
    best, never = contests.best_play(root), contests.habit("never")
    return [
        [
            [contests.value(root, side, agent, other) for agent in (never, best, contests.reading())]
            for other in (*opponents, best)
        ]
        for side in Side
    ]


def duel(target: tuple[int, int], grappler: tuple[int, int], motive: str) -> AnyScenario:
    """Each fighter is his HP and his bonus."""
    one, other = ({"name": name, "hp": hp, "level": bonus} for name, (hp, bonus) in (("A", target), ("B", grappler)))
    return load_scenario(
        {"target": one, "grapplers": [other], "motives": {"target": "determined", "grapplers": motive}}
    )


def learning(name: str, scenario: AnyScenario, runs: int) -> Learning:
    """Only the contests that it learns from are sampled. Each read that comes of them is valued over every roll."""
    _log.info("Learning in the duel %s", name)
    contests, side = Contests(Bout.contest(scenario)), Side.GRAPPLERS
    rolled = contests.rolls()

    def against(habit: str, read: Read) -> float:
        other = contests.habit(habit)
        return sum(p * contests.value(root, side, contests.reading(read), other) for root, p in rolled)

    def read_after(habit: str, rng: Random) -> Read:
        agent = contests.reading()
        for _ in range(_CONTESTS_SEEN):
            contests.value(draw(rolled, rng), side, agent, contests.habit(habit))
        return agent.reader.reads[side.other]

    total, variance = Counter[str](), 0.0
    for habit, weight in _HABITS.items():
        other, rng = contests.habit(habit), Random(habit)
        learnt = [against(habit, read_after(habit, rng)) for _ in range(runs)]
        own = {
            "never": sum(p * contests.value(root, side, contests.habit("never"), other) for root, p in rolled),
            "exact": sum(p * contests.value(root, side, contests.best_play(root), other) for root, p in rolled),
            "typical": against(habit, TYPICAL),
            "learned": fmean(learnt),
            "knowing": against(habit, Read.of(habit)),
        }
        total.update({key: weight * value for key, value in own.items()})
        variance += (weight * stdev(learnt)) ** 2 / runs
    exact, typical, learned, knowing = (
        total[key] - total["never"] for key in ("exact", "typical", "learned", "knowing")
    )
    return Learning(name, exact, typical, learned, Z95 * variance**0.5, knowing)


def study(fights: Mapping[str, AnyScenario], watch: AnyScenario, sizes: Sizes) -> Document:
    """The study of these `fights`. Whole fights against a player who won't quit are of `watch`."""
    played = [seat for name, scenario in fights.items() for seat in seats(name, scenario, sizes.rolls)]
    learnt = [learning(name, duel(*numbers), sizes.runs) for name, numbers in _DUELS.items()]
    return written(played, learnt, chasing(watch, sizes), sizes)


def chasing(scenario: AnyScenario, sizes: Sizes) -> dict[tuple[str, Side], Counter[int]]:
    """For each agent and side: how many contests against `all-in` had each number of answers."""
    _log.info("Playing whole fights against all-in")
    bout = Bout.encounter(scenario, rules="full")
    fights = {(name, side): sizes.other_fights for name in ("adaptive", "exact") for side in Side}
    fights["adaptive", Side.GRAPPLERS] = sizes.fights
    return {
        (name, side): answers_by_contest(bout, side, make_policy(name, bout), count)
        for (name, side), count in fights.items()
    }


def _mean(played: Sequence[Seat], opponent: str, agent: str) -> float:
    return fmean(seat.gain(opponent, agent) for seat in played)


def written(
    played: Sequence[Seat], learnt: Sequence[Learning], chased: Mapping[tuple[str, Side], Counter[int]], sizes: Sizes
) -> Document:
    """The study's figures as a document."""
    behind = [
        f"{seat.fight} as the {seat.side}"
        for seat in played
        if seat.gain("typical", "adaptive") < max(0, seat.gain("typical", "exact")) - 1e-9
    ]
    verdict = f"behind in {listed(behind)}" if behind else f"behind neither of them in any of the {len(played)} seats"
    costs = [seat.gain("best play", "exact") - seat.gain("best play", "adaptive") for seat in played]
    worst = played[costs.index(max(costs))]
    adaptive, exact = (with_sign(_mean(played, "typical", agent)) for agent in ("adaptive", "exact"))
    lead = (
        f"Against a typical player, adaptive gets {adaptive} HP a contest more than never spending does, and exact "
        f"{exact}. Adaptive is {verdict}. Against best play it gives up {fmean(costs):.2f} HP a contest that exact "
        f"would have had, and at worst {max(costs):.2f} ({worst.fight}, as the {worst.side}). The typical player is "
        "our guess, not data: nobody's table was measured."
    )
    sections = [_by_opponent(played, sizes), _learning_section(learnt, sizes), _chasing_section(chased, sizes)]
    return Document("Reading the player", lead, sections)


def _by_opponent(played: Sequence[Seat], sizes: Sizes) -> Section:
    opponents = ["typical", *(name for name in played[0].gains if name != "typical")]
    cut = [*dict.fromkeys(seat.fight for seat in played if not seat.solved)]
    how = f"{sizes.rolls} rolls of each fight, the same for every agent, each played to its end (± is 95%)"
    basis = Basis(False, how + f". Best play is estimated for some rolls of {listed(cut)}" * bool(cut))
    means = [[name, *(with_sign(_mean(played, name, agent)) for agent in _AGENTS[1:])] for name in opponents]
    ends = [(name, agent) for name in ("typical", "best play") for agent in _AGENTS[1:]]
    others = [name for name in opponents if name not in ("typical", "best play")]

    def by_seat(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[list[str]]:
        return [
            ["Fight", "Side", *header],
            *([seat.fight, seat.side, *row] for seat, row in zip(played, rows, strict=True)),
        ]

    pairs = [
        [" / ".join(with_sign(seat.gain(name, agent)) for agent in _AGENTS[1:]) for name in others] for seat in played
    ]
    about = (
        "Figures are HP a contest, gained over an agent that never spends. Each is for a fight's first contest, "
        "weighed alone by the fight's own motives. Adaptive starts from the typical read, and learns only within it."
    )
    exhibits = [
        Exhibit("All seats", "The mean.", basis, [["Opponent", *_AGENTS[1:]], *means], _chart(played, opponents)),
        Exhibit(
            "Against typical and best play",
            "",
            basis,
            by_seat(
                [f"{agent} against {name}" for name, agent in ends], [[s.shown(*end) for end in ends] for s in played]
            ),
        ),
        Exhibit("Against each habit and outsider", "Each cell is exact / adaptive.", basis, by_seat(others, pairs)),
    ]
    return Section("One contest", [about, _OUTSIDERS], exhibits)


def _chart(played: Sequence[Seat], opponents: Sequence[str]) -> Chart:
    def draw_bars(figure: FigureBase) -> None:
        axes, rows = figure.subplots(), np.arange(len(opponents))
        for shift, agent, colour in zip((-0.2, 0.2), _AGENTS[1:], PALETTE[1::-1], strict=True):
            bars = axes.barh(
                rows + shift, [_mean(played, name, agent) for name in opponents], 0.38, color=colour, label=agent
            )
            axes.bar_label(bars, fmt=with_sign, padding=3, fontsize=8)
        axes.set_yticks(rows, opponents)
        axes.set(xlabel="HP a contest, gained over never spending", ylabel="Opponent", xmargin=0.15)
        axes.invert_yaxis()
        axes.legend()

    return Chart(draw_bars, 0.8 + 0.4 * len(opponents), 6)


def _learning_section(learnt: Sequence[Learning], sizes: Sizes) -> Section:
    header = [
        "Target against grappler",
        "exact",
        "Typical read",
        f"After {_CONTESTS_SEEN} contests",
        "Knowing him",
        "Gap closed",
    ]
    rows = [
        [
            each.duel,
            *(with_sign(gain, 3) for gain in (each.exact, each.typical)),
            f"{with_sign(each.learned, 3)} ± {each.margin:.3f}",
            with_sign(each.knowing, 3),
            percent(each.closed, False),
        ]
        for each in learnt
    ]
    caption = (
        "The grappler's gain over never spending, in HP a contest, against a target who keeps one habit. The habits "
        "are averaged by their typical weights. The gap is between the typical read and knowing the habit."
    )
    basis = Basis(False, f"every read is valued over every roll, and {sizes.runs} runs of learning a habit are sampled")
    return Section("Learning one player", [], [Exhibit("One on one", caption, basis, [header, *rows])])


def _chasing_section(chased: Mapping[tuple[str, Side], Counter[int]], sizes: Sizes) -> Section:
    rows = [["Agent", "Side", "Contests", f"With more than {_MOST_ANSWERS} answers", "Most answers"]]
    for (agent, side), counts in chased.items():
        long = sum(count for answers, count in counts.items() if answers > _MOST_ANSWERS)
        share = f"{long} ({percent(long / counts.total())})"
        rows.append([agent, side, f"{counts.total():,}", share, str(max(counts))])
    caption = (
        "An answer is a turn after the opening in which the agent spends. Each fight starts from the typical read."
    )
    basis = Basis(
        False,
        f"{sizes.fights:,} whole fights of watch for adaptive as the grapplers, "
        f"and {sizes.other_fights} for each other row",
    )
    return Section("A player who won't quit", [], [Exhibit("Against all-in", caption, basis, rows)])
