"""The fight that the terminal shows, and the scene that it is in."""

from collections.abc import Callable

from ...rules import BadInput
from ...solver.scenario import AnyScenario
from ..running import Request, RunningFight, Scene, View
from ..running.scene import apart
from .words import Words, is_number, plain


class Table:
    """A fight is in no scene until another is opened beside it."""

    def __init__(self, fight: RunningFight, scene: Scene | None = None) -> None:
        self.fight, self.scene = fight, scene

    @property
    def fights(self) -> list[RunningFight]:
        return self.scene.fights if self.scene else [self.fight]

    @property
    def index(self) -> int:
        return self.fights.index(self.fight)

    def begin(self, progress: Callable[[float], None] | None = None) -> None:
        """Let the AI move wherever it is to."""
        if self.scene is None:
            self.scene = Scene.of(self.fight.path, [self.fight])
        if self.scene is None:
            self.fight.begun(progress)

    def enter(self, *requests: Request, number: int) -> View:
        if self.scene:
            return self.scene.enter(self.index, *requests, number=number)
        return self.fight.enter(*requests, number=number)

    def open(self, scenario: AnyScenario) -> int:
        """Another fight, with this one's settings. Give its number in the scene."""
        apart(scenario, self.fights)  # refused before there is a scene
        self.scene = self.scene or Scene.start("", [self.fight])
        return self.scene.add(scenario, *self.fight.alike(len(self.fights)))

    def the_scene(self) -> Scene:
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
        here = [(index, row) for index, row in rows if row.place != "gone"]
        source, row = here[words.name([row.name for _, row in here])]
        words.skip("to")
        others = [index for index in range(len(scene.fights)) if index != source]
        to = others[0] if len(others) == 1 and plain(words.next) in ("", "as") else self.fight_named(words)
        words.skip("as", "a", "an")
        ally = words.name(["grappler", "ally"], "side") == 1 if words.left else None
        words.end()
        scene.move(source, row.who, to, ally)
        return to
