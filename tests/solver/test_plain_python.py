"""With `NUMBA_DISABLE_JIT=1` everything runs as plain Python, and gives the same answers."""

import json
import os
import subprocess
import sys

TINY = """
target = { name = "Ansa", hp = 3, level = 7, str = 1, weapon = "dagger" }
grapplers = [{ name = "Brel", hp = 2, level = 8 }, { name = "Corm", hp = 1, level = 6 }]
motives = { target = "ruthless", grapplers = { stake = 9, retreats = false } }
encounter = { rounds = 2 }
"""
SIMPLE = "--set house_rules.effects=simple"
COMMANDS = [
    "advise tiny.toml --scores 26,25,26 --opens target --contest",
    "advise tiny.toml --scores 26,25,24 --opens grapplers --against random --contest",
    "advise tiny.toml --scores 24,25,24 --opens target --round 2",
    "odds tiny.toml --against typical --side grapplers",
    f"solve tiny.toml {SIMPLE} --exact",
    "play tiny.toml --ai both --seed 1 --log LOG",
    "review LOG",
    f"card duel.toml {SIMPLE} --set encounter.rounds=1",
]
PROGRAM = """
import sys, warnings
from grapplewise.app.cli import main

warnings.simplefilter("error", RuntimeWarning)
for command in sys.argv[1:]:
    try:
        main(command.split())
    except SystemExit as stopped:
        assert not stopped.code, command
    print(end="\\f")
assert "grapplewise.rules.compiled.to_numba" not in sys.modules
"""


def typed(command, log):
    return command.replace("LOG", log) + " --json" * (not command.startswith("play"))


def nearly(answer):
    """The evaluator's sums are rounded differently, and `seconds` is a time."""
    if isinstance(answer, dict):
        return {key: nearly(each) for key, each in answer.items() if key not in ("seconds", "log")}
    return [*map(nearly, answer)] if isinstance(answer, list) else round(answer, 2) if type(answer) is float else answer


def test_every_kind_of_command_gives_the_same_answer_without_compiling(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tiny.toml").write_text(TINY)
    (tmp_path / "duel.toml").write_text(TINY.replace(', { name = "Corm", hp = 1, level = 6 }', ""))
    plain = subprocess.run(
        [sys.executable, "-c", PROGRAM, *(typed(command, "plain.jsonl") for command in COMMANDS)],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1", "NUMBA_CACHE_DIR": "", "GRAPPLEWISE_CACHE": "cache"},
        capture_output=True,
        encoding="utf-8",
    )
    assert plain.returncode == 0, plain.stderr
    assert not list(tmp_path.rglob("*.nbc"))
    for command, out in zip(COMMANDS, plain.stdout.split("\f")[:-1], strict=True):
        compiled = cli(*typed(command, "compiled.jsonl").split())
        if command.startswith("play"):
            assert out.replace("plain.jsonl", "compiled.jsonl") == compiled.out
        else:
            assert nearly(json.loads(out)) == nearly(compiled.json), command
