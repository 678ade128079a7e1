"""A job, and how it is carried out. Only JSON passes between processes."""

import json
import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from ...cache import digest, source_digest
from ...rules import BadInput

Reply = dict[str, Any]  # {"result": ...} or {"error": "..."}
_PACKAGE = Path(__file__).parents[2]
_DECIDING = ("rules", "solver", "files", "envs", "agents", "reports")
_LONGEST_ERROR = 600


@dataclass(frozen=True)
class Job:
    """A call to be made in a worker.

    `function(**arguments)`. The function is defined at the top of a module, and takes and returns JSON data.

    `depends` is anything else that the result depends on, such as a file's hash. Without `keep`, the result is saved
    only until its run is complete. A job that takes more than `seconds` is stopped, if it is in a process of its own.
    """

    function: Callable[..., Any]
    arguments: Mapping[str, Any] = field(default_factory=dict)
    name: str = ""
    depends: str = ""
    keep: bool = True
    seconds: float | None = None

    @cached_property
    def request(self) -> str:
        """What a worker is sent: one line."""
        module, name = self.function.__module__, getattr(self.function, "__qualname__", "")
        if module == "__main__" or getattr(sys.modules.get(module), name, None) is not self.function:
            raise BadInput(f"workers can't import {name or self.function}: define it at the top of a module of its own")
        try:
            return json.dumps({"function": f"{module}:{name}", "arguments": dict(self.arguments)})
        except (TypeError, ValueError) as error:
            raise BadInput(f"a job's arguments must be JSON data: {error}") from None

    @cached_property
    def key(self) -> str:
        """A name for the result that changes with all that could change the result."""
        return digest(self.request, self.depends, code_version(), _module_digest(self.function.__module__))


class Outcome(NamedTuple):
    """A job's result, or else why it failed."""

    job: Job
    result: Any
    error: str | None


@cache
def _module_digest(module: str) -> str:
    source = getattr(sys.modules[module], "__file__", None)
    return source_digest([Path(source)]) if source and Path(source).is_file() else ""


@cache
def code_version() -> str:
    """A hash of the code and data that results come from. A version number would miss an edited checkout."""
    paths = [
        path
        for folder in _DECIDING
        for path in (_PACKAGE / folder).rglob("*")
        if path.suffix in (".py", ".toml", ".json", ".safetensors")
    ]
    return source_digest(paths)


def error_text(error: BaseException) -> str:
    """One printable line."""
    text = str(error) if isinstance(error, BadInput) else f"{type(error).__name__}: {error}".removesuffix(": ")
    return "".join(each if each.isprintable() else " " for each in text[:_LONGEST_ERROR])


def perform(request: str) -> str:
    """Carry out a request here, and give the `Reply` as one line."""
    asked = json.loads(request)
    module, _, name = asked["function"].partition(":")
    try:
        with redirect_stdout(sys.stderr):
            return json.dumps({"result": getattr(import_module(module), name)(**asked["arguments"])})
    except (Exception, SystemExit) as error:
        return json.dumps({"error": error_text(error)})
