"""The arena's exact figures for one agent on the alley, as a whole command on every core, with nothing saved.

The memory is that of its largest process.
"""

import json

from ._measure import grapplewise

AGENTS = ("never", "cheapest-lead:2", "exact", "random", "benchmarks.arena:passes")


def passes(observation: object, mask: object) -> int:
    """`never`, as a user's plain function."""
    return 0


def run() -> None:
    grapplewise("arena", "--task", "duel-bid-v0", "--agents", "all-in", "--fresh")  # compiles
    print(f"{'Agent':24}  Exploitability  Seconds     MB  Seconds without exploitability")
    for agent in AGENTS:
        command = ("arena", "--task", "alley-bid-v0", "--agents", agent, "--fresh", "--json")
        whole, quick = grapplewise(*command), grapplewise(*command, "--no-exploitability")
        exploitability = json.loads(whole.out)["agents"][agent]["exploitability"]
        print(f"{agent:24}  {exploitability:14.3f}  {whole.seconds:7.1f}  {whole.megabytes:5.0f}  {quick.seconds:7.1f}")
