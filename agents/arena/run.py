"""Running an arena: which jobs it takes, and what their results come to."""

import logging
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import combinations, permutations
from pathlib import Path
from typing import Any, cast

import numpy as np

from ...bouts.tasks import Task, get_task
from ...rules import BadInput, Side
from ...rules.bhakashal.fight import Fight
from ...rules.errors import quote
from ...solver.answer import tidy
from ...solver.bidding.contest import SolvedContest
from ...solver.bidding.matchup import matchup_work
from ..jobs import Job, Outcome, run_jobs
from ..registry import EXACT, NamedAgent, load_agent
from ..user_agents import AgentFailed
from . import work
from .figures import Figure, scored
from .ratings import Seated, pairing, ratings
from .standings import Standing, Standings

GAMES = 1000
MOST_GAMES = 1_000_000
_GAMES_A_JOB = 100
_SECONDS_A_PART = 3
_UNSTEADY = "it answers one position in different ways, so it was sampled. Return probabilities for exact figures"

_OPTIMUM = object()  # among batches, which are otherwise an agent's or a seating's
_log = logging.getLogger(__name__)

Batches = Mapping[Any, list[Job]]


def arena(
    task: str,
    agents: Sequence[str],
    *,
    rival: str | None = None,
    exploitability: bool = True,
    sample: bool = False,
    games: int = GAMES,
    seed: int = 0,
    workers: int | None = None,
    cluster: str | None = None,
    fresh: bool = False,
) -> Standings:
    """Score `agents` against best play on a task, and play them against each other, or each against `rival`.

    Figures are exact where the task allows. Otherwise, or with `sample`, they come from `games` games from each seat.
    """
    if isinstance(agents, str) or not agents or not all(isinstance(name, str) for name in agents):
        raise BadInput('agents are a list of names, such as ["never", "exact", "my_module:act"]')
    if not 2 <= games <= MOST_GAMES:
        raise BadInput(f"`games` must be from 2 to {MOST_GAMES:,}, not {games}")
    run = partial(run_jobs, workers=workers, cluster=cluster, fresh=fresh)
    field = _Field(get_task(task), run, sample, games, seed)
    names = [field.enter(name) for name in agents]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise BadInput(f"{quote(twice)} is listed twice")
    rival = None if rival is None else field.enter(rival)
    if field.full and len(names) == 1 and rival is None:
        raise BadInput(f"{field.task.name} has no known optimum to score against. List two agents, or give a `rival`")
    field.prepare()
    return field.play(names, rival, exploitability)


class _Field:
    """The agents in one arena, and what is known of them so far."""

    def __init__(self, task: Task, run: Callable[..., list[Outcome]], sample: bool, games: int, seed: int) -> None:
        self.task, self.run, self.games, self.seed = task, run, games, seed
        self.full = task.bouts[0].full
        self.loaded: dict[str, NamedAgent] = {EXACT: load_agent(EXACT)}
        self.errors: dict[str, str] = {}
        self.trials: dict[str, Any] = {}
        self.optimum: dict[Side, float] = {}
        # A fight with bidding has millions of positions to ask an agent about, even one on one.
        self.fight = isinstance(task.bouts[0].engine, Fight)
        self.sample = sample or self.fight

    def enter(self, name: str) -> str:
        """The agent's own spelling of its name."""
        try:
            agent = load_agent(name)
        except AgentFailed as error:
            self.errors[name.strip()] = str(error).removeprefix(f"{name.strip()}: ")
            return name.strip()
        self.loaded[agent.name] = agent
        if not (agent.own_code or agent.name == EXACT):
            try:
                agent.policy(self.task.bouts[0])
            except BadInput as error:
                self.errors[agent.name] = str(error).removeprefix(f"{agent.name}: ")
        return agent.name

    def prepare(self) -> None:
        """Try out users' agents. Solve a fight first, and once, for every worker to find in the cache."""
        own = [name for name, each in self.loaded.items() if each.own_code]
        trials = self._results({name: [self._job(work.trial, [name], agent=name)] for name in own}, "Trying the agents")
        self.trials = {name: found[0] for name, found in trials.items()}
        if self.fight:
            self._results(self._optimum_batch(), "Solving the task")

    def play(self, names: list[str], rival: str | None, exploit: bool) -> Standings:
        fit = [name for name in names if name not in self.errors]
        seatings: list[Seated] = list(permutations(fit, 2)) if rival is None else []
        if rival is not None and rival not in self.errors:
            seatings = [seated for name in fit for seated in ((name, rival), (rival, name))]
        batches = self._optimum_batch()
        for name in () if self.full else fit:
            if self._sampled(name):
                seatings += [(name, EXACT), (EXACT, name)]
            else:
                batches[name] = self._score_jobs(name, exploit)
        batches |= {seated: self._seating_jobs(seated, scored=fit) for seated in seatings}
        results = self._results(batches, "Arena")
        for name, error in self.errors.items():
            _log.warning("The agent %s failed: %s", name, error)
        return self._standings(names, rival, results, exploit)

    def _sampled(self, *names: str) -> bool:
        return self.sample or not all(self.trials[name]["steady"] for name in names if name in self.trials)

    def _job(self, function: Callable[..., Any], names: Sequence[str], **arguments: Any) -> Job:
        agents = [self.loaded[name] for name in names]
        depends = [(each.fingerprint, self.trials.get(each.name)) for each in agents]
        own_code = any(each.own_code for each in agents)
        folder = str(Path.cwd()) if own_code or any(each.files for each in agents) else ""
        arguments |= {"task": self.task.name, "folder": folder}
        # A user's code may read files that we know nothing of, so its results serve only to resume a run.
        return Job(function, arguments, " against ".join(names), repr(depends), keep=not own_code)

    def _optimum_batch(self) -> dict[Any, list[Job]]:
        return {} if self.full or self.optimum else {_OPTIMUM: [Job(work.optimum, {"task": self.task.name})]}

    def _score_jobs(self, name: str, exploit: bool) -> list[Job]:
        jobs = []
        for number, bout in enumerate(self.task.bouts):
            seconds = matchup_work(cast(SolvedContest, bout.solution)).seconds if bout.is_contest else 0
            parts = 1 + int(seconds / _SECONDS_A_PART)
            for part in range(parts):
                jobs.append(
                    self._job(work.score_part, [name], agent=name, bout=number, part=[part, parts], exploit=exploit)
                )
        return jobs

    def _seating_jobs(self, seated: Seated, scored: list[str]) -> list[Job]:
        if self._sampled(*seated):
            blocks = [(first, min(_GAMES_A_JOB, self.games - first)) for first in range(0, self.games, _GAMES_A_JOB)]
            job = partial(self._job, work.play_games, seated, seated=seated, seed=self.seed)
            return [job(first=first, count=count) for first, count in blocks]
        if EXACT in seated and _facing_exact(seated)[0] in scored:
            return []  # its score has the answer
        return [self._job(work.pair_values, seated, seated=seated)]

    def _results(self, batches: Batches, title: str) -> dict[Any, list[Any]]:
        """The results of each batch that has no failure. A failure is put down to an agent."""
        jobs = [job for batch in batches.values() for job in batch]
        outcomes = iter(self.run(jobs, title=title) if jobs else ())
        results = {}
        for key, batch in batches.items():
            own = [next(outcomes) for _ in batch]
            if (error := next((each.error for each in own if each.error), None)) is None:
                results[key] = [each.result for each in own]
            elif key is _OPTIMUM:
                raise BadInput(f"{self.task.name} could not be solved: {error}")
            else:
                self._blame([key] if isinstance(key, str) else key, error)
        if _OPTIMUM in results:
            self.optimum = {Side(side): value for side, value in results.pop(_OPTIMUM)[0].items()}
        return results

    def _blame(self, names: Sequence[str], error: str) -> None:
        named = [name for name in names if error.startswith(f"{name}: ") or name in self.errors]
        for name in named or [name for name in names if self.loaded[name].own_code] or names:
            self.errors.setdefault(name, error.removeprefix(f"{name}: "))

    def _standings(
        self, names: list[str], rival: str | None, results: dict[Any, list[Any]], exploit: bool
    ) -> Standings:
        fit = [name for name in names if name not in self.errors]
        optimum = {side: tidy(value) for side, value in self.optimum.items()} or None
        records = {name: self._records(name, results) for name in fit if optimum}
        seatings = [key for key in results if isinstance(key, tuple) and self.errors.keys().isdisjoint(key)]
        values = {seated: self._values(seated, results, records) for seated in seatings}
        figures: dict[str, dict[str, Figure]] = {name: {} for name in fit}
        for name, record in records.items():
            figures[name] = scored(self.optimum, record, exploit and not self._sampled(name))
        if rival is None:
            pairings = [pairing(values, *pair) for pair in combinations(fit, 2)]
            for name, rating in ratings(values, fit).items():
                figures[name]["rating"] = rating
        else:
            pairings = [pairing(values, name, rival, fit[0]) for name in fit if rival not in self.errors]
        standings = {
            name: Standing(figures.get(name, {}), self.errors.get(name), self._note(name))
            for name in (*names, *self.errors)
        }
        return Standings(self.task.name, optimum, standings, tuple(pairings), rival, self.games, self.seed)

    def _records(self, name: str, results: dict[Any, list[Any]]) -> dict[Side, Any]:
        if not self._sampled(name):
            return {
                side: np.sum([part[side] for part in results[name]], axis=0) / len(self.task.bouts) for side in Side
            }
        records = {}
        for seat, (side, seated) in enumerate(zip(Side, [(name, EXACT), (EXACT, name)], strict=True)):
            records[side] = np.array([game[seat][1:] for block in results[seated] for game in block]).T
            records[side][0] += self.optimum[side]
        return records

    def _values(self, seated: Seated, results: dict[Any, list[Any]], records: dict[str, Any]) -> Any:
        if self._sampled(*seated):
            return np.array([[game[0][0], game[1][0]] for block in results[seated] for game in block]).T
        if results[seated]:
            return results[seated][0]
        name, seat = _facing_exact(seated)
        value, total = records[name][seat][0], sum(self.optimum.values())
        return [value if side is seat else total - value for side in Side]

    def _note(self, name: str) -> str | None:
        if name == EXACT and self.full:
            return "under the full rules this is an estimate of best play, solved for simple effects"
        return None if name in self.errors or self.trials.get(name, {"steady": True})["steady"] else _UNSTEADY


def _facing_exact(seated: Seated) -> tuple[str, Side]:
    """The agent that plays `exact`, and its seat."""
    return (seated[0], Side.TARGET) if seated[1] == EXACT else (seated[1], Side.GRAPPLERS)
