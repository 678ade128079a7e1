"""What a release shows to its users, collected through the public API alone. `public.json` records each."""

import json
import zlib
from random import Random

import gymnasium
import numpy as np
from support import DATA

from grapplewise.envs import get_task
from grapplewise.files import load_scenario
from grapplewise.files.migrations import as_played
from grapplewise.rules import CHANCE, Side

RELEASED = DATA / "released"
ANSWERS = {path.parent.name: json.loads(path.read_text()) for path in sorted(RELEASED.glob("*/answers.json"))}
PUBLIC = json.loads((DATA / "public.json").read_text())
_PLAYTHROUGHS = 30
_WEAPONS = ("dagger", "quarterstaff", "chain", "large net", "bow", "ranseur", "lance", "sword", "sai")


def arguments(command, folder=RELEASED / "0.1.0"):
    """In a command, `@name` is a file that the release stored."""
    return [folder / word[1:] if word.startswith("@") else word for word in command.split()]


def key_paths(value, path=""):
    """Every key as a dotted path. The entries of a list share one."""
    if isinstance(value, list):
        return {found for entry in value for found in key_paths(entry, path)}
    if not isinstance(value, dict):
        return set()
    return {found for key, entry in value.items() for found in {path + key} | key_paths(entry, f"{path}{key}.")}


def spaces(environment, **keywords):
    made = gymnasium.make(f"grapplewise/{environment}", **keywords)
    bout = made.unwrapped.bout if hasattr(made.unwrapped, "bout") else get_task(environment).bouts[0]
    return [list(made.observation_space.shape), int(made.action_space.n), bout.encoder.version, bout.actions.version]


def varied_scenario(seed):
    """A fight as a format-1 log holds it, with as many of that format's keys as chance gives it."""
    rng = Random(seed)

    def fighter(name):
        weapon = rng.choice([None, *_WEAPONS])
        keys = {"name": name, "hp": rng.randint(8, 40), "level": rng.randint(2, 10), "ac": rng.randint(4, 9)}
        keys |= {"class": rng.choice(["Spider", "Seer", "Mercenary"]), "str": rng.randint(0, 2), "dex": 1}
        keys |= {"mounted": rng.random() < 0.3, "speed": rng.choice([9, 12]), "weapon": weapon}
        keys |= {"second_weapon": "dagger" if weapon and rng.random() < 0.4 else None}
        return keys | {"second_rank": name != "Ansa" and weapon == "ranseur"}

    potion = {"name": "Draught", "delay": rng.randint(0, 3), "spell": rng.random() < 0.5, "str": 4, "heals": "1d6"}
    rules = {"effects": rng.choice(["full"] * 5 + ["simple"]), "leaver_rolls": rng.random() < 0.3}
    rules |= {"held_initiative": rng.choice(["keep", "grapplers"]), "hp_cap": rng.choice([None, 2])}
    return load_scenario(
        as_played(
            {
                "format": 1,
                "target": fighter("Ansa") | {"thrown": ["dagger"]},
                "grapplers": [fighter(name) for name in ["Brel", "Corm", "Dulo", "Ekka"][: rng.randint(1, 4)]],
                "encounter": {"rounds": 6, "pursuits": 2, "morale": rng.choice([None, 9]), "timed_actions": [potion]},
                "house_rules": rules,
            }
        )
    )


def playthroughs(scenario):
    """A checksum of random fights: every legal move, chance, observation and HP total on the way."""
    game, total = scenario.setup.fight(), 0
    for seed in range(_PLAYTHROUGHS):
        rng, state = Random(seed), game.start()
        while (mover := game.mover(state)) is not None:
            if mover is CHANCE:
                options = [(roll, round(chance, 12)) for roll, chance in game.chances(state)]
                state = game.after_roll(state, rng.choice(options)[0])
            else:
                options = [tuple(move) for move in game.moves(state)]
                # Giving up and running are rare, so that the fights reach their later rounds.
                weights = [0.1 if move[0] in ("give_up", "flee") else 1 for move in options]
                state = game.after(state, rng.choices(game.moves(state), weights)[0])
            health = [tuple(game.health(state, side)) for side in Side]
            seen = np.array(game.features(state), np.float32).tobytes()
            total = zlib.crc32(repr((str(mover), options, health)).encode() + seen, total)
        total = zlib.crc32(game.ending(state).result.encode(), total)
    return f"{total:08x}"


def route_keys(client):
    """The keys that each route answers with, from one short fight. It fails if a route is gone."""
    found = {}

    def ask(method, route, body=None, status=200, **places):
        reply = client.request(method, route.format(**places), json=body)
        assert reply.status_code == status, (route, reply.text)
        found[f"{method} {route}"] = set(reply.json())
        return reply.json()

    line_up = {"scenario": "alley", "target": "", "grapplers": "2x Thug, hp 4", "changes": {"encounter.rounds": "1"}}
    assert client.get("/").status_code == 200
    ask("GET", "/api/home")
    ask("POST", "/api/line-up", line_up)
    settings = {"ai": "none", "strength": "exact", "dice": "typed", "seed": 1}
    fight = ask("POST", "/api/fights", {"line_up": line_up, "settings": settings}, 201)
    name = fight["id"]
    for act in (
        {"act": "hp", "who": 0, "hp": 11},
        {"act": "bonus", "who": 1, "roll": "grapple", "change": 1},
        {"act": "range", "who": 0, "low": 10, "high": 12},
        {"act": "join", "line": "Grub, hp 3"},
        {"act": "remove", "who": 3},
        {"act": "first", "side": "target"},
        {"act": "undo"},
        {"act": "redo"},
        {"act": "settings", **settings, "seed": 2},
        {"act": "move", "moves": ["pass"]},
        {"act": "dice", "dice": [19, {"total": 20}, 3]},
        {"act": "score", "who": 1, "score": 31},
        {"act": "move", "moves": ["pay 0"], "done": False},
    ):
        fight = ask("POST", "/api/fights/{name}", {"number": fight["number"], "acts": [act]}, name=name)
    ask("GET", "/api/fights/{name}", name=name)
    ask("GET", "/api/fights/{name}/advice?why=true", name=name)
    ask("POST", "/api/papers/{kind}", {"line_up": line_up}, kind="odds")
    return found
