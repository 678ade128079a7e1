"""The fight that the terminal shows, and the scene that it is in."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...agents.registry import NamedAgent
from ...files.log.places import SCENE_SUFFIX
from ...files.log.scenes import MOST_FIGHTS, SceneFile, scene_of
from ...files.replay import History, Journal, Moment
from ...rules import BadInput
from ...rules.errors import pick
from ...solver.progress import Progress
from ...solver.scenario import AnyScenario
from ..running import Request, RunningFight, Scene, Settings, View
from ..running.scene import apart
from .words import Words, is_number, plain

Players = tuple[tuple[str, str], ...]
_SEEDS_APART = 1_000_003


class Table:
    """A fight is in no scene until another is opened beside it."""

    def __init__(self, fight: RunningFight, scene: Scene | None = None) -> None:
        self.fight, self.scene = fight, scene

    @classmethod
    def start(
        cls, scenarios: Sequence[AnyScenario], log: Path | None, settings: Settings, agent: NamedAgent | None
    ) -> "Table":
        """New fights, of which `log` is for the first. The AI has not yet moved."""
        if len(scenarios) > MOST_FIGHTS:
            raise BadInput(f"a scene has at most {MOST_FIGHTS} fights")
        starts: list[History] = []
        for scenario in scenarios:
            starts.append(History.of(apart(scenario, [each.start for each in starts]), settings))
        players = _shared_out(settings.players, [each.start for each in starts])
        fights = [
            RunningFight.new(
                each.first, None if place else log, _reseeded(replace(settings, players=own), place), agent
            )
            for place, (each, own) in enumerate(zip(starts, players, strict=True))
        ]
        return cls(fights[0], Scene.start("", fights, begin=False) if fights[1:] else None)

    @classmethod
    def resume(cls, path: Path, agent: NamedAgent | None, changes: Mapping[str, Any], players: Players) -> "Table":
        """A log with the scene that it is in, or a scene. `changes` are to the settings of every fight."""
        scene = path if path.suffix == SCENE_SUFFIX else scene_of(path)
        logs = [member.log for member in SceneFile(scene).members] if scene else [path]
        fights = [RunningFight(Journal(log), agent) for log in logs]
        shared = _shared_out(players, [fight.history.now for fight in fights])
        for place, (fight, own) in enumerate(zip(fights, shared, strict=True)):
            old = fight.history.settings
            settings = replace(old, **changes, players=tuple(dict((*old.players, *own)).items()))
            fight.change(_reseeded(settings, place) if "seed" in changes else settings)
        named = next((fight for fight in fights if fight.path.resolve() == path.resolve()), None)
        table = cls(named or fights[0], Scene(scene, fights, begin=False) if scene else None)
        if table.scene and not named:
            table.fight = fights[table.scene.next_fight(0)]
        return table

    @property
    def fights(self) -> list[RunningFight]:
        return self.scene.fights if self.scene else [self.fight]

    @property
    def index(self) -> int:
        return self.fights.index(self.fight)

    def begin(self, progress: Progress | None = None) -> None:
        """Let the AI move wherever it is to."""
        if self.scene:
            self.scene.begin(progress)
        else:
            self.fight.begun(progress)

    def enter(self, *requests: Request, number: int) -> View:
        """Make an entry in the fight that is shown, through its scene if it has one."""
        if self.scene:
            return self.scene.enter(self.index, *requests, number=number)
        return self.fight.enter(*requests, number=number)

    def open(self, scenario: AnyScenario) -> int:
        """Another fight, with this one's settings. Give its number in the scene."""
        apart(scenario, [fight.history.now for fight in self.fights])  # refused before there is a scene
        settings = _reseeded(replace(self.fight.history.settings, players=()), len(self.fights))
        self.scene = self.scene or Scene.start("", [self.fight])
        return self.scene.add(scenario, settings, self.fight.agent)

    def the_scene(self) -> Scene:
        """The scene, or `BadInput` if this fight is in none."""
        if self.scene is None:
            raise BadInput("this is the only fight. Start another beside it with: open SCENARIO")
        return self.scene

    def fight_named(self, words: Words) -> int:
        """By its number, or by its target's name."""
        fights = self.the_scene().fights
        words.skip("fight")
        if not is_number(words.next):
            return words.name([fight.history.now.rows[0].name for fight in fights], "fight")
        if not 1 <= (number := words.number("the fight")) <= len(fights):
            raise BadInput(f"the scene has fights 1 to {len(fights)}, and no fight {number}")
        return number - 1

    def send(self, words: Words) -> int:
        """As in: korr to byam, or: guard 2 to 1 as ally. Give the fight that he goes to."""
        scene = self.the_scene()
        rows = [(index, row) for index, fight in enumerate(scene.fights) for row in fight.history.now.rows]
        here = [(index, row) for index, row in rows if row.place != "gone" and row.name not in scene.gone_on(index)]
        source, row = here[words.name([row.name for _, row in here])]
        words.skip("to")
        others = [index for index in range(len(scene.fights)) if index != source]
        to = others[0] if len(others) == 1 and plain(words.next) in ("", "as") else self.fight_named(words)
        words.skip("as", "a", "an")
        ally = words.name(["grappler", "ally"], "side") == 1 if words.left else None
        words.end()
        scene.move(source, row.who, to, ally)
        return to


def _reseeded(settings: Settings, place: int) -> Settings:
    """Two fights with one seed would roll the same dice."""
    return settings if settings.seed is None else replace(settings, seed=(settings.seed + place * _SEEDS_APART) % 2**63)


def _shared_out(players: Players, fights: Sequence[Moment]) -> list[Players]:
    """For each fight, the players of those who are in it."""
    names = [[row.name for row in fight.rows] for fight in fights]
    spelt = {pick(fighter, (name for own in names for name in own), "fighter"): player for fighter, player in players}
    return [tuple(pair for pair in spelt.items() if pair[0] in own) for own in names]
