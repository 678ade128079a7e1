"""What the estimate gives away on 200 seeded positions, beside the fixed opponents.

The budget is cut to a hundredth, and each position needs from 5 to 30 times that to solve exactly.
"""

from collections.abc import Iterator
from itertools import islice
from random import Random
from statistics import fmean

from grapplewise.agents.advisor.position import AdvisedPosition
from grapplewise.files import load_scenario
from grapplewise.rules import PASS, Side
from grapplewise.rules.bhakashal import Contest
from grapplewise.rules.bhakashal.bidding import Bidding, Stage
from grapplewise.solver import Outlook
from grapplewise.solver.bidding.opponents import fixed_opponent
from grapplewise.solver.bidding.table import Table, table_work
from grapplewise.solver.bidding.turn import Turn
from grapplewise.solver.budget import BUDGET
from grapplewise.solver.motives import MOTIVES
from grapplewise.solver.solved import SolvedGame

SMALL = BUDGET.part(0.01)
FIXED = ("never", "cheapest-lead:1", "cheapest-lead:2", "cheapest-lead:3", "cheapest-lead:5", "all-in")


def positions(seed: int) -> Iterator[Table]:
    """Solved positions with more than one legal move."""
    rng = Random(seed)

    def fighter(name: str, most_hp: int) -> dict[str, object]:
        max_hp = rng.randint(4, most_hp)
        return {"name": name, "hp": rng.randint(max_hp // 2, max_hp), "max_hp": max_hp}

    while True:
        count = rng.randint(2, 4)
        scenario = load_scenario(
            {
                "target": fighter("Target", 60),
                "grapplers": [fighter(f"Grappler {number}", 30) for number in range(count)],
                "motives": {side.value: rng.choice(list(MOTIVES)) for side in Side},
            }
        )
        game = SolvedGame(Contest(scenario.setup), scenario.motives)
        scores = (rng.randint(20, 34), *(rng.randint(14, 29) for _ in range(count)))
        stage = rng.choice([Stage.SPENDING, Stage.ANSWERING])
        root = Bidding(scores, scenario.setup.hp, (0,) * len(scores), rng.choice(list(Side)), stage, rng.random() < 0.3)
        if 5 <= table_work(game, root).seconds / SMALL.seconds <= 30 and len(game.moves(root)) > 1:
            yield Table(game, root)


def random_turn(table: Table, rng: Random) -> Turn:
    state, moves = table.root, []
    while (move := rng.choice(table.game.moves(state))) != PASS:
        state = table.game.after(state, move)
        moves.append(move)
    return Turn.of(table.root, moves)


def regrets(table: Table) -> dict[str, float]:
    """What each way of choosing this turn gives away, in HP, with best play afterwards."""
    game, root = table.game, table.root

    def worth(outlook: Outlook) -> float:
        return outlook.value(root.turn, game.motives[root.turn], Outlook.at(game, root))

    turns = {"estimate": AdvisedPosition(game, root, SMALL).turn(root)}
    turns |= {name: fixed_opponent(name).turn(game, root) for name in FIXED}
    turns["random"] = random_turn(table, Random(sum(root.scores)))
    best = worth(table.outlook(root))
    return {name: best - worth(table.outlook(turn.after(root, game.rules))) for name, turn in turns.items()}


def run() -> None:
    rows = [regrets(table) for table in islice(positions(seed=2), 200)]
    means = {name: fmean(row[name] for row in rows) for name in rows[0]}
    for name, mean in means.items():
        best = fmean(row[name] < 1e-9 for row in rows)
        print(f"{name:16} mean regret {mean:.3f} HP; a best turn in {best:.1%}")
    estimate = means.pop("estimate")
    print(f"estimate / best fixed opponent: {estimate / min(means.values()):.2f} (target: at most 0.25)")
