"""The manual tells the truth."""

import io
import re
import shlex

import pytest
from support import ROOT, commands, flags_by_command

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("reports/published/*.md"))]
# Where a reader looks for each command's flags.
DESCRIBED_IN = {
    "advise": "advise scenarios",
    "odds": "advise scenarios",
    "solve": "fight scenarios",
    "play": "play scenarios",
    "fights": "play",
    "players": "players",
    "review": "review",
    "serve": "serve",
    "card": "cards scenarios",
    "report": "designers scenarios",
    "compare": "designers scenarios",
    "sweep": "designers scenarios",
    "results": "designers",
    "study": "designers jobs",
    "roster": "rosters",
    "arena": "arena",
    "train": "training",
}


def text(name):
    return (ROOT / f"docs/{name}.md").read_text(encoding="utf-8")


def shown_commands(page):
    lines = re.findall(r"(?m)^(?:\$ )?grapplewise (.*)", page.replace("\\\n", ""))
    return [shlex.split(line, comments=True) for line in lines]


@pytest.mark.parametrize(("command", "flags"), flags_by_command().items(), ids=list(flags_by_command()))
def test_every_flag_is_on_its_own_commands_page(command, flags):
    documented = re.findall(r"--[a-z-]+", " ".join(map(text, DESCRIBED_IN[command].split())))
    assert [flag for flag in flags if flag not in documented] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_shown_is_one_that_the_program_takes(page):
    for name, *arguments in shown_commands(page.read_text(encoding="utf-8")):
        assert commands()[name].make_context(name, arguments).args == []


def test_the_guides_commands_run_in_order(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"\n" * 6)))
    ran = [cli(*command) for command in shown_commands(text("guide"))]
    assert [each.status for each in ran] == [0] * 5
    assert "Korr" in ran[2].out
    assert len((tmp_path / "cap.csv").read_text(encoding="utf-8").splitlines()) == 1 + 6


def test_the_guides_agent_gets_a_score(capsys):
    (example,) = re.findall(r"```python\n(.*?)```", text("guide"), re.S)
    exec(example, {"__name__": "guide"})
    assert float(capsys.readouterr().out) > 0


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
