"""What was released keeps working."""

import inspect
import json
import re
from importlib import import_module

import pytest
from support import DATA, ROOT, flags_by_command

PUBLIC = json.loads((DATA / "public.json").read_text())


@pytest.mark.parametrize(("name", "recorded"), PUBLIC["python"].items(), ids=list(PUBLIC["python"]))
def test_a_public_name_keeps_its_arguments(name, recorded):
    module, _, attribute = name.rpartition(".")
    found = getattr(import_module(f"grapplewise.{module}"), attribute)
    assert re.search(rf"`{attribute}`", (ROOT / "docs/api.md").read_text(encoding="utf-8"))
    if recorded is not None:
        parameters = list(inspect.signature(found).parameters.values())
        assert [each.name for each in parameters[: len(recorded)]] == recorded
        assert all(each.default is not each.empty for each in parameters[len(recorded) :])


def test_every_command_keeps_its_flags():
    now = flags_by_command()
    assert {name: [flag for flag in flags if flag in now[name]] for name, flags in PUBLIC["flags"].items()} == PUBLIC[
        "flags"
    ]
