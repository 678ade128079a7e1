"""What an arena played and where its agents came from, as plain data, so that a result can be cited and run again."""

import hashlib
import inspect
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ...files.scenario import scenario_table
from ...rules import bhakashal
from ...solver.play.bout import Bout
from ...solver.play.policies import NamedAgent
from ..networks.network import Network
from ..networks.sb3_agent import SB3Agent


def given_name(source: Any) -> str | None:
    """What finds an agent again: None for an object."""
    return os.fspath(source).strip() if isinstance(source, str | os.PathLike) else None


def bout_contents(bout: Bout) -> dict[str, Any]:
    """The scenario with every default filled in, and how it was played."""
    game = "contest" if bout.is_contest else "general" if bout.general else "full" if bout.full else "encounter"
    contents = {"game": game, "observation": bout.encoder.version, "actions": bout.actions.version}
    start = bout.engine
    deal = {"held": start.held, "target_opens": start.target_opens} if isinstance(start, bhakashal.Contest) else {}
    return {**contents, **deal, "scenario": scenario_table(bout.scenario, fixed=True)}


def agent_source(given: Any, agent: NamedAgent | None) -> dict[str, Any]:
    """Where an agent came from, for the record of a run.

    Its `kind` and the `name` that it was given by, with SHA-256 hashes of its `files` and its `weights`.

    `agent` is None if it failed to load. A file is named without its folders, which are the user's own business.
    """
    name, found, files = given_name(given), agent and agent.source, list(agent.files if agent else ())
    if name is None:
        kind, found = "object", given if found is None else found
    else:
        kind = "module" if not agent or agent.own_code else "file" if files else "built-in"
    source: dict[str, Any] = {"kind": kind, "name": name}
    if found is not None:
        own = found.model if isinstance(found, SB3Agent) else found
        defined = own if inspect.isroutine(own) else type(own)
        source["type"] = f"{defined.__module__}.{defined.__qualname__}"
        with suppress(TypeError, OSError):  # it was compiled, or typed at a prompt
            files.append(Path(inspect.getfile(defined)))
    source["files"] = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in files if path.is_file()}
    if isinstance(found, Network):
        source["weights"] = _hash([*(array for layer in found.layers for array in layer), *(found.scaling or ())])
    elif isinstance(found, SB3Agent):
        policy, scaling = getattr(found.model, "policy", found.model), found.scaling
        tensors = policy.state_dict().values() if hasattr(policy, "state_dict") else ()
        source["weights"] = _hash([*(each.float().cpu() for each in tensors), *(scaling or ())]) if tensors else None
        steps = getattr(found.model, "num_timesteps", None)
        source |= {"steps": steps and int(steps), "normalized": bool(scaling), "frames": found.frames}
    return source


def _hash(arrays: Iterable[Any]) -> str:
    return hashlib.sha256(b"".join(np.asarray(array).tobytes() for array in arrays)).hexdigest()
