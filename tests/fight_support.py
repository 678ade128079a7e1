"""Small fights, and a table that enters anything at all."""

from contextlib import suppress
from random import Random

from support import scenario

from grapplewise.app import running
from grapplewise.app.running import Dice, Play, RunningFight, Settings
from grapplewise.rules import BadInput, Move, Side
from grapplewise.rules.bhakashal.fighter import Fighter

BRAWLER = {"class": "Myrmidon", "level": 4, "hp": 4}


def duel(effects="simple", rounds=2, grapplers=1, **tables):
    """Both sides are ruthless, so no move is below a floor. Each has +6 to grapple."""
    tables = {"motives": {"target": "ruthless", "grapplers": "ruthless"}, **tables}
    rules = {"effects": effects, **tables.pop("house_rules", {})}
    return scenario(BRAWLER, [BRAWLER] * grapplers, encounter={"rounds": rounds}, house_rules=rules, **tables)


def pay(who, points=1):
    return Play((Move("pay", who),) * points)


def started(fight, log, **settings):
    """Nothing is solved until advice is asked for, or an exact AI is to move."""
    fight = RunningFight.new(fight, log, Settings(**{"ai": "none", "seed": 1, **settings}))
    return fight if fight.view().settings.ai == "none" else fight.begun()


def any_request(view, rng):
    who, number = rng.randrange(len(view.fighters)), rng.randint(0, 5)
    overrules = [
        running.SetHp(who, number),
        running.SetBonus(who, rng.choice(["grapple", "attack", "save"]), number - 2),
        running.SetScore(who, 22 + number),
        running.SetFirst(rng.choice(list(Side))),
        running.Remove(who),
        running.Join(Fighter(f"Zoë {view.number}", 5)),
        running.HpRange(who, number, number * 2),
        running.Undo(),
        running.Redo(),
        running.Skip(),
    ]
    if view.ending or rng.random() < 0.25:
        return rng.choice(overrules)
    return Play((rng.choice(view.choices).move,), done=rng.random() < 0.5) if view.choices else Dice()


def play_at_random(fight, seed, entries):
    """The view after each entry that was accepted."""
    rng, views = Random(seed), [fight.view()]
    for _ in range(entries):
        with suppress(BadInput):
            views.append(fight.enter(any_request(views[-1], rng)))
    return views


def position(view):
    return view.state, view.scenario, view.fighters, view.story
