"""The manual tells the truth."""

import io
import re
import shlex
from itertools import pairwise

import pytest
from support import ROOT, commands, flags_by_command

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("reports/published/*.md"))]
MANUAL = [
    page for page in PAGES if page.name != "leaderboard.md" and "\ngrapplewise " in page.read_text(encoding="utf-8")
]
# A later flag replaces an earlier one.
SMALLER = {
    "train": ["--steps", 1000, "--checkpoints", 1, "--width", 8],
    "serve": ["--port", 0, "--address", "127.0.0.1"],
}
IN_THIS_PROCESS = dict.fromkeys(["arena", "compare", "sweep"], ("--workers", 0))


def text(name):
    return (ROOT / f"docs/{name}.md").read_text(encoding="utf-8")


def shown_commands(page):
    lines = re.findall(r"(?m)^(?:\$ )?grapplewise (.*)", page.replace("\\\n", ""))
    return [shlex.split(line, comments=True) for line in lines]


def test_each_command_is_listed_with_its_own_flags_and_no_others():
    groups = dict(re.findall(r"(?m)^- \*\*(\w+)\*\*.*`(.*)`", text("commands").replace("\n  ", " ")))
    rows = re.findall(r"(?m)^\| \[`(\w+)`\]\S* \| (.*) \|", text("commands"))
    spelt = {name: [groups.get(word, word) for word in re.findall(r"[a-z-]+", row)] for name, row in rows}
    assert {name: sorted(" ".join(flags).split()) for name, flags in spelt.items()} == {
        name: sorted(flags) for name, flags in flags_by_command().items()
    }


def test_every_flag_is_explained_by_its_own_commands_help():
    assert [(name, each.name) for name, command in commands().items() for each in command.params if not each.help] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_shown_is_one_that_the_program_takes(page):
    for name, *arguments in shown_commands(page.read_text(encoding="utf-8")):
        assert commands()[name].make_context(name, arguments).args == []


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_a_pages_commands_run_in_order(page, cli, tmp_path, monkeypatch):
    """Long work is cut short: this tests that they run, and other tests what they give."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"\n" * 6)))
    monkeypatch.setattr("grapplewise.app.web.server.run", lambda app, listener: None)
    monkeypatch.setattr("grapplewise.solver.fight.estimated.fight._MOST_FIGHTS", 4)
    monkeypatch.setattr("grapplewise.agents.cards.decisions._MOST_FIGHTS", 10)
    monkeypatch.setattr("grapplewise.reports.designer.findings.FIGHTS", 10)
    monkeypatch.setattr("grapplewise.reports.designer.findings._STAKES", (1,))
    for name, *arguments in shown_commands(page.read_text(encoding="utf-8")):
        ran = cli(name, *arguments, *SMALLER.get(name, ()), *IN_THIS_PROCESS.get(name, ()))
        assert ran.status == 0, ran.err
        written = [path for flag, path in pairwise(arguments) if flag == "--out"]
        assert all((tmp_path / path).exists() for path in written)
        assert written or ran.out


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
    assert "held" in capsys.readouterr().out


def test_the_readme_starts_with_what_the_command_really_prints(cli):
    example = re.search(r"```console\n\$ (.*?)```", PAGES[0].read_text(encoding="utf-8"), re.S)[1]
    command, *shown = example.replace("\\\n", "").splitlines()
    printed = cli(*shlex.split(command)[2:]).out.splitlines()
    assert [line for line in shown if line != "…" and line not in printed] == []
