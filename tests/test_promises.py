"""What was released keeps working, and the docs tell the truth about it."""

import inspect
import json
import re
import shlex
from importlib import import_module

import pytest
import typer
from support import DATA, ROOT

from grapplewise.app import cli

PUBLIC = json.loads((DATA / "public.json").read_text())
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("reports/published/*.md"))]


def flags_by_command():
    commands = typer.main.get_command(cli._app([])).commands
    return {
        name: [flag for each in command.params for flag in each.opts if flag[0] == "-"]
        for name, command in commands.items()
    }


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


def test_every_flag_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert [flag for flags in flags_by_command().values() for flag in flags if flag not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text(encoding="utf-8")):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], link


def test_the_examples_in_the_api_page_run(capsys):
    for example in re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(encoding="utf-8"), re.S):
        exec(example, {})
    assert "escaped" in capsys.readouterr().out


def test_the_readme_starts_with_what_the_command_really_prints(cli):
    example = re.search(r"```console\n\$ (.*?)```", PAGES[0].read_text(encoding="utf-8"), re.S)[1]
    command, *shown = example.replace("\\\n", "").splitlines()
    printed = cli(*shlex.split(command)[2:]).out.splitlines()
    assert [line for line in shown if line != "…" and line not in printed] == []
