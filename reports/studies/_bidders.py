"""Contests played to their end between an agent and players with known habits, for the study of reads."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import product
from random import Random
from typing import Any

from ...agents.adaptive import Adaptive
from ...agents.advisor.learning import Reader, lead_in_reach
from ...agents.advisor.position import AdvisedPosition
from ...rules import PASS, Policy, Side
from ...rules.bhakashal.bidding import PAY, Bidding, Stage, paid_by, resolve
from ...rules.dice import D20
from ...rules.game import WIN, draw, policy_steps
from ...solver.bidding.opponents import fixed_opponent
from ...solver.bidding.turn import Turn
from ...solver.budget import ADVICE_BUDGET
from ...solver.play.bout import Bout
from ...solver.play.policies import Remembering
from ...solver.reads import Read

Bidder = Callable[[Bidding], Turn]
JUMP, JUMP_LIMIT, TIE_LIMIT, FIRST_LIMIT, LATER_LIMIT = 2, 6, 8, 2, 10


class Contests:
    """A scenario's first contest. `exact` stays true while no position has needed an estimate."""

    def __init__(self, bout: Bout) -> None:
        self.bout, self.scenario, self.exact = bout, bout.scenario, True
        self.game: Any = bout.solved
        self.adaptive = Adaptive(bout)
        self._solved = lru_cache(1)(self._solve)

    def rolls(self, count: int | None = None) -> list[tuple[Bidding, float]]:
        """Every roll with its chance, or a sample of `count`. In each 20 of a sample, everyone rolls each face once."""
        contest: Any = self.bout.engine
        chances = zip(Side, (contest.target_opens, 1 - contest.target_opens), strict=True)
        openers = [(side, p) for side, p in chances if p]
        hp, faces, rng = contest.setup.hp, [die for die, _ in D20], Random(0)
        if count is None:
            share = len(faces) ** -len(hp)
            rolled = [(dice, side, p * share) for dice in product(faces, repeat=len(hp)) for side, p in openers]
        else:
            rolled = []
            while len(rolled) < count:
                columns = [rng.sample(faces, len(faces)) for _ in hp]
                rolled += [(dice, draw(openers, rng), 1 / count) for dice in zip(*columns, strict=True)]
        unspent = Bidding((), hp, (0,) * len(hp), Side.TARGET, Stage.SPENDING, False)
        return [
            (unspent._replace(scores=tuple(map(int.__add__, dice, contest.bonuses)), turn=side), p)
            for dice, side, p in rolled[:count]
        ]

    def _solve(self, root: Bidding) -> AdvisedPosition:
        solved = AdvisedPosition(self.game, root, ADVICE_BUDGET)
        self.exact &= solved.exact
        return solved

    def best_play(self, root: Bidding) -> Bidder:
        if len(root.hp) > 2:
            return self._solved(root).turn
        solution: Any = self.bout.solution  # one on one, its tables serve every roll
        return lambda state: solution.table(state).turn(state)

    def habit(self, name: str) -> Bidder:
        opponent = fixed_opponent(name)
        return lambda state: opponent.turn(self.game, state)

    def outsiders(self) -> Mapping[str, Bidder]:
        """Players whom no read describes."""
        return {"jump bids": self._jumps, "matches for a tie": self._matches, "digs in": self._digs_in}

    def _lead_within(self, state: Bidding, limit: int) -> Turn:
        lead = lead_in_reach(self.scenario, state)
        return lead if lead and paid_by(state, state.turn) + lead.hp <= limit else Turn.of(state)

    def _jumps(self, state: Bidding) -> Turn:
        lead, budgets = self._lead_within(state, JUMP_LIMIT), self.game.budgets(state)
        who = lead.pay.index(max(lead.pay))
        more = min(JUMP, budgets[who] - lead.pay[who], JUMP_LIMIT - paid_by(state, state.turn) - lead.hp)
        return Turn.of(state, lead.moves + [PAY[who]] * more) if lead.hp else lead

    def _matches(self, state: Bidding) -> Turn:
        """The cheapest lead, less its last HP where that is enough not to lose."""
        rules, lead = self.game.rules, self._lead_within(state, TIE_LIMIT + 1)
        tie = Turn.of(state, lead.moves[1:]) if lead.hp else lead
        short = tie.scores(state.scores)
        legal = all(score >= rules.critical for who, score in enumerate(short) if _spends_excess(tie, who))
        if legal and resolve(short, state.held, rules).result is not WIN[state.turn.other]:
            return tie
        return self._lead_within(state, TIE_LIMIT)

    def _digs_in(self, state: Bidding) -> Turn:
        return self._lead_within(state, LATER_LIMIT if paid_by(state, state.turn) else FIRST_LIMIT)

    def reading(self, read: Read | None = None) -> Adaptive:
        """`adaptive` before its first contest, with the scenario's read or this one."""
        agent = self.adaptive.new_game()
        if read:
            agent.reader = Reader(dict.fromkeys(Side, read))
        return agent

    def value(self, root: Bidding, side: Side, agent: Bidder | Adaptive, other: Bidder) -> float:
        """What one roll is worth to `side`, played to its end."""
        state = root
        while state.stage is not Stage.OVER:
            if state.turn is side and isinstance(agent, Adaptive):
                moves = [agent.choices(state)[0][0]]
            else:
                moves = [*(agent if state.turn is side and callable(agent) else other)(state).moves, PASS]
            for move in moves:
                if isinstance(agent, Adaptive):
                    agent.see(state, move)
                state = self.game.after(state, move)
        return self.bout.gain(state, side, self.game.ending(state).result)


def _spends_excess(turn: Turn, who: int) -> bool:
    return any(move.by == who and move.at is not None for move in turn.moves)


def answers_by_contest(bout: Bout, side: Side, agent: Policy[Any], fights: int) -> Counter[int]:
    """In whole fights against `all-in`: how many contests had each number of answers by the agent."""
    counts: Counter[int] = Counter()
    stubborn = fixed_opponent("all-in").policy(bout.solved)
    for seed in range(fights):
        player = agent.new_game() if isinstance(agent, Remembering) else agent
        counts.update(_answers(bout, side, {side: player, side.other: stubborn}, Random(seed)))
    return counts


def _answers(bout: Bout, side: Side, policies: Mapping[Side, Policy[Any]], rng: Random) -> Iterator[int]:
    agent, answers = policies[side], 0
    for state, move, _ in policy_steps(bout.game, bout.start, policies, rng):
        if move and isinstance(agent, Remembering):
            agent.see(state, move)
        if state.bidding and state.bidding.stage is Stage.ANSWERING:
            answers += state.bidding.turn is side and move != PASS
            if move == PASS:
                yield answers
                answers = 0
