"""Running an arena: which jobs it takes, and what their results come to."""

import logging
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, permutations
from os import PathLike
from pathlib import Path
from statistics import fmean
from typing import Any, cast

import numpy as np

from ...files.scenario import ScenarioSource, load_scenario, scenario_table
from ...rules import BadInput, Side
from ...rules.errors import quote
from ...solver.answer import tidy
from ...solver.bidding.contest import SolvedContest
from ...solver.bidding.matchup import matchup_work
from ...solver.play.policies import NamedAgent
from ...solver.play.tasks import TASKS, get_task
from ..jobs import Job, Outcome, run_jobs
from ..jobs.job import code_version
from ..networks.files import versions
from ..registry import EXACT, AgentSource, load_agent
from ..user_agents import AgentFailed, time_limited
from . import fight_response, work
from .figures import Figure, figure, known, scored
from .ratings import Seated, pairing, ratings
from .sources import agent_source, bout_contents, given_name
from .standings import Standing, Standings

GAMES = 1000
MOST_GAMES = 1_000_000
TIME_LIMIT = 30
_GAMES_A_JOB = 100
_SECONDS_A_PART = 3
# Where an answer can't be interrupted, as in compiled code, the job's process is ended after this many time limits.
_LIMITS_A_TRIAL, _LIMITS_A_JOB = 20, 200

_log = logging.getLogger(__name__)

# By what they find out: ("optimum",); "trial", "score", "response" or "trained", and an agent; or "seated", and two.
Batches = dict[tuple[str, ...], list[Job]]
Results = dict[tuple[str, ...], list[Any]]


def arena(
    task: str | None = None,
    agents: Sequence[AgentSource] | Mapping[str, AgentSource] = (),
    *,
    rival: AgentSource | None = None,
    exploitability: bool = True,
    sample: bool = False,
    games: int = GAMES,
    seed: int = 0,
    workers: int | None = None,
    cluster: str | None = None,
    fresh: bool = False,
    scenario: ScenarioSource | None = None,
    game: str | None = None,
    unmasked: bool = False,
    time_limit: float = TIME_LIMIT,
    train_response: int = 0,
) -> Standings:
    """Score `agents` against best play on a task or a scenario, and play them against each other or against `rival`.

    An agent is a name, a function or a model; a dict gives each a name of your own. Figures are exact where the game
    allows. Otherwise, or with `sample`, they come from `games` games from each seat. Where exploitability isn't exact,
    a response trained for `train_response` steps gives a lower bound.
    """
    if isinstance(agents, str) or not isinstance(agents, Sequence | Mapping) or not agents:
        raise BadInput('`agents` is a list of names, functions or models, such as ["never", "exact", act]')
    if not (isinstance(games, int) and 2 <= games <= MOST_GAMES):
        raise BadInput(f"`games` must be from 2 to {MOST_GAMES:,}, not {quote(games)}")
    if not 0 < time_limit < math.inf:
        raise BadInput(f"`time_limit` must be a number of seconds above 0, not {quote(time_limit)}")
    if not (isinstance(train_response, int) and train_response >= 0):
        raise BadInput(f"`train_response` must be a whole number of steps, not {quote(train_response)}")
    if (task is None) == (scenario is None):
        raise BadInput("give a `task` or a `scenario`, and not both")
    if task is not None and game is not None:
        raise BadInput("a task is frozen: `game` goes with `scenario`")
    played: str | dict[str, Any] = (
        get_task(str(task)).name
        if scenario is None
        else {"scenario": scenario_table(load_scenario(scenario), fixed=True), "game": game}
    )
    run = partial(run_jobs, workers=workers, cluster=cluster, fresh=fresh)
    setting = work.Setting(task=played, folder="", unmasked=unmasked, time_limit=time_limit)
    field = _Field(setting, run, sample, games, seed)
    try:
        entries = agents.items() if isinstance(agents, Mapping) else [(None, agent) for agent in agents]
        names = [field.enter(agent, name) for name, agent in entries]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise BadInput(f"{quote(twice)} is listed twice")
        listed = [given_name(agent) for _, agent in entries]
        arguments = ({"task": played} if isinstance(played, str) else played) | {
            "agents": dict(zip(names, listed, strict=True)) if isinstance(agents, Mapping) else listed,
            "rival": given_name(rival),
            "exploitability": exploitability,
            "sample": sample,
            "games": games,
            "seed": seed,
            "unmasked": unmasked,
            "time_limit": time_limit,
            "train_response": train_response,
        }
        rival = None if rival is None else field.enter(rival, again=True)
        field.prepare()
        if not field.optimum and len(names) == 1 and rival is None and not train_response:
            raise BadInput(
                f"{field.task.name} has no known optimum to score against. List two agents, or give a `rival`"
            )
        if train_response and not (field.optimum or field.task.bouts[0].motives.constant_sum):
            raise BadInput(
                "`train_response` needs a known optimum, or constant-sum motives such as both sides ruthless"
            )
        made_by = {"version": versions().get("grapplewise"), "code": code_version(), "libraries": versions()}
        contents = [bout_contents(bout) for bout in field.task.bouts]
        standings = field.play(names, rival, exploitability, train_response)
        return replace(
            standings, origin=made_by | {"arguments": arguments, "contents": contents}, sources=field.sources
        )
    finally:
        work.LIVE.clear()
        work.TOO_SLOW.clear()


class _Field:
    """The agents in one arena, and what is known of them so far."""

    def __init__(
        self, setting: work.Setting, run: Callable[..., list[Outcome]], sample: bool, games: int, seed: int
    ) -> None:
        self.setting, self.run, self.games, self.seed = setting, run, games, seed
        self.task = work.task_of(setting)
        self.loaded: dict[str, NamedAgent] = {EXACT: load_agent(EXACT)}
        self.errors: dict[str, str] = {}
        self.sources: dict[str, dict[str, Any]] = {}
        self._objects: dict[str, AgentSource] = {}  # as they were given
        self.trials: dict[str, Any] = {}
        self.unsteady: dict[str, str] = {}  # why an agent has to be sampled
        self.optimum: dict[Side, float] = {}
        first = self.task.bouts[0]
        # A fight with bidding has millions of positions to ask an agent about, even one on one.
        self.fight = first.has_bidding and not first.is_contest
        self.responds_exactly = self.fight and not sample and fight_response.fits(first)
        self.sample = sample or self.fight

    def enter(self, source: AgentSource, called: str | None = None, again: bool = False) -> str:
        """The agent's name: its own, unless it is `called` something. With `again` it may be in already."""
        if again and (same := [name for name, each in self._objects.items() if each is source]):
            return same[0]
        try:
            with time_limited(self.setting["time_limit"]):
                agent = load_agent(source, unmasked=self.setting["unmasked"], name=called)
        except AgentFailed as error:
            own = given_name(source) or str(getattr(source, "__name__", type(source).__name__))
            name = called or (
                own if given_name(source) or own not in self.sources else f"{own} {len(self._objects) + 1}"
            )
            self.errors[name] = str(error).removeprefix(f"{called or own}: ").removeprefix(f"{own}: ")
            self.sources[name] = agent_source(source, None)
            if given_name(source) is None:
                self._objects[name] = source
            return name
        if not isinstance(source, str | PathLike) or called not in (None, source):
            if agent.name in self.loaded and called:
                raise BadInput(f"{quote(called)} is another agent's name")
            if agent.name in self.loaded or agent.name in self.errors:  # such as two models of one class
                agent = load_agent(
                    source, unmasked=self.setting["unmasked"], name=f"{agent.name} {len(self._objects) + 1}"
                )
            work.LIVE[agent.name] = agent
        if given_name(source) is None:
            self._objects[agent.name] = source
        self.loaded[agent.name], self.sources[agent.name] = agent, agent_source(source, agent)
        if self.task.name not in TASKS:
            agent.warn(self.task.bouts[0].scenario)
        if not (agent.own_code or agent.name == EXACT):
            try:
                agent.policy(self.task.bouts[0])
            except BadInput as error:
                self.errors[agent.name] = str(error).removeprefix(f"{agent.name}: ")
        return agent.name

    def prepare(self) -> None:
        """Try out users' agents. Solve the game first, and once, for every worker to find in the cache."""
        batches: Batches = {
            ("trial", name): [self._job(work.trial, [name], agent=name)]
            for name, each in self.loaded.items()
            if each.own_code
        }
        if not self.task.bouts[0].full:
            batches["optimum",] = [self._job(work.optimum, [])]
        for (kind, *names), (found,) in self._results(batches, "Preparing").items():
            if kind == "optimum":
                self.optimum = {Side(side): value for side, value in found.items()}
                continue
            self.trials[names[0]] = found
            if found["sampled"]:
                self.unsteady[names[0]] = found["sampled"]
        self.sample |= not self.optimum

    def play(self, names: list[str], rival: str | None, exploit: bool, train_response: int) -> Standings:
        results: Results = {}
        unsteady = None
        while unsteady != self.unsteady:  # an agent may first draw in the middle of its exact figures
            unsteady = dict(self.unsteady)
            batches = self._batches(names, rival, exploit, train_response)
            results = {key: found for key, found in results.items() if unsteady.keys().isdisjoint(key[1:])}
            results |= self._results({key: jobs for key, jobs in batches.items() if key not in results}, "Arena")
        for name, error in self.errors.items():
            _log.warning("The agent %s failed: %s", name, error)
        return self._standings(names, rival, results, exploit)

    def _batches(self, names: list[str], rival: str | None, exploit: bool, train_response: int) -> Batches:
        fit = [name for name in names if name not in self.errors]
        seatings: list[Seated] = list(permutations(fit, 2)) if rival is None else []
        if rival is not None and rival not in self.errors:
            seatings = [seated for name in fit for seated in ((name, rival), (rival, name))]
        batches: Batches = {}
        for name in fit:
            if not self._sampled(name):
                batches["score", name] = self._score_jobs(name, exploit)
                continue
            if self.optimum:
                seatings += [(name, EXACT), (EXACT, name)]
            if exploit and self._responds_exactly(name):
                sides = () if name == EXACT else Side  # its best response is best play
                batches["response", name] = [
                    self._job(work.respond_exactly, [name], agent=name, side=side) for side in sides
                ]
            elif train_response:
                asked = {"agent": name, "steps": train_response, "seed": self.seed, "games": self.games}
                batches["trained", name] = [self._job(work.respond_by_training, [name], **asked)]
        return batches | {("seated", *seated): self._seating_jobs(seated, scored=fit) for seated in seatings}

    def _unweighable(self, name: str) -> bool:
        return name in self.unsteady or self.loaded[name].only_sampled

    def _sampled(self, *names: str) -> bool:
        return self.sample or any(map(self._unweighable, names))

    def _responds_exactly(self, name: str) -> bool:
        return self.responds_exactly and bool(self.optimum) and not self._unweighable(name)

    def _job(self, function: Callable[..., Any], names: Sequence[str], **arguments: Any) -> Job:
        agents = [self.loaded[name] for name in names]
        depends = [(each.fingerprint, self.trials.get(each.name)) for each in agents]
        own_code = any(each.own_code for each in agents)
        folder = str(Path.cwd()) if own_code or any(each.files for each in agents) else ""
        limits = {work.trial: _LIMITS_A_TRIAL, work.respond_by_training: 0}.get(function, _LIMITS_A_JOB)
        return Job(
            function,
            arguments | {"setting": self.setting | {"folder": folder}},
            " against ".join(names),
            repr(depends),
            # A user's code may read files that we know nothing of, so its results serve only to resume a run.
            keep=not own_code and work.LIVE.keys().isdisjoint(names),
            seconds=own_code * limits * self.setting["time_limit"] or None,
        )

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
            job = partial(self._job, work.play_games, seated, seated=seated, seed=self.seed, judge=bool(self.optimum))
            return [job(first=first, count=count) for first, count in blocks]
        if EXACT in seated and _facing_exact(seated)[0] in scored and self.task.bouts[0].motives.constant_sum:
            return []  # its score has the answer
        return [self._job(work.pair_values, seated, seated=seated)]

    def _results(self, batches: Batches, title: str) -> Results:
        """The results of each batch that has no failure. A failure is put down to an agent."""
        live = {key: jobs for key, jobs in batches.items() if not work.LIVE.keys().isdisjoint(key[1:])}
        named = {key: jobs for key, jobs in batches.items() if key not in live}
        results = {}
        for own, run in ((named, self.run), (live, partial(run_jobs, workers=0, fresh=True))):
            jobs = [job for batch in own.values() for job in batch]
            outcomes = iter(run(jobs, title=title) if jobs else ())
            for key, batch in own.items():
                found = [next(outcomes) for _ in batch]
                if (error := next((each.error for each in found if each.error), None)) is None:
                    results[key] = [each.result for each in found]
                elif key == ("optimum",):
                    raise BadInput(f"{self.task.name} could not be solved: {error}")
                else:
                    self._blame(key[1:], error)
        return results

    def _blame(self, names: Sequence[str], error: str) -> None:
        own = [name for name in names if self.loaded[name].own_code]
        if own and (error == work.DRAWS or "answers one position in different ways" in error):
            if self.unsteady.keys().isdisjoint(own):
                self.unsteady |= dict.fromkeys(own, work.DRAWS if error == work.DRAWS else work.UNSTEADY)
            return
        named = [name for name in names if error.startswith(f"{name}: ") or name in self.errors]
        for name in named or own or names:
            self.errors.setdefault(name, error.removeprefix(f"{name}: "))

    def _standings(self, names: list[str], rival: str | None, results: Results, exploit: bool) -> Standings:
        fit = [name for name in names if name not in self.errors]
        optimum = {side: tidy(value) for side, value in self.optimum.items()} or None
        records = {name: self._records(name, results) for name in fit if optimum}
        seatings = [
            (key[1], key[2]) for key in results if key[0] == "seated" and self.errors.keys().isdisjoint(key[1:])
        ]
        values = {seated: self._values(seated, results, records) for seated in seatings}
        figures = {name: self._exploitability(name, results) for name in fit}
        for name, record in records.items():
            figures[name] |= scored(self.optimum, record, exploit and not self._sampled(name))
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
        task, bout = self.task, None if isinstance(self.setting["task"], str) else self.task.bout
        return Standings(task.name, optimum, standings, tuple(pairings), rival, self.games, self.seed, task.about, bout)

    def _exploitability(self, name: str, results: Results) -> dict[str, Figure]:
        """Of an agent whose other figures are sampled. Over both seats, a constant-sum game is worth half its stake."""
        if ("response", name) in results:
            fair = fmean(self.optimum.values())
            return known({"exploitability": figure(fair - fmean(results["response", name] or [fair]))})
        if ("trained", name) in results:
            got, half_stakes = np.array(results["trained", name][0]).T
            fairs = fmean(self.optimum.values()) if self.optimum else half_stakes
            return known({"exploitability_at_least": figure(fairs - got)})
        return {}

    def _records(self, name: str, results: Results) -> dict[Side, Any]:
        if not self._sampled(name):
            parts = results["score", name]
            return {side: np.sum([part[side] for part in parts], axis=0) / len(self.task.bouts) for side in Side}
        records = {}
        for seat, (side, seated) in enumerate(zip(Side, [(name, EXACT), (EXACT, name)], strict=True)):
            records[side] = np.array([game[seat][1:] for block in results["seated", *seated] for game in block]).T
            records[side][0] += self.optimum[side]
        return records

    def _values(self, seated: Seated, results: Results, records: dict[str, Any]) -> Any:
        found = results["seated", *seated]
        if self._sampled(*seated):
            return np.array([[game[0][0], game[1][0]] for block in found for game in block]).T
        if found:
            return found[0]
        name, seat = _facing_exact(seated)
        value, total = records[name][seat][0], sum(self.optimum.values())
        return [value if side is seat else total - value for side in Side]

    def _note(self, name: str) -> str | None:
        if name == EXACT and not self.optimum:
            return "this game has no exact solution, so this is the advisor's estimate of best play"
        return None if name in self.errors else self.unsteady.get(name)


def _facing_exact(seated: Seated) -> tuple[str, Side]:
    """The agent that plays `exact`, and its seat."""
    return (seated[0], Side.TARGET) if seated[1] == EXACT else (seated[1], Side.GRAPPLERS)
