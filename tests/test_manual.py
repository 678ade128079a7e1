"""The manual tells the truth."""

import io
import re
import shlex
from itertools import pairwise

import pytest
from support import DATA, ROOT, commands, flags_by_command

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("reports/published/*.md"))]
MANUAL = [
    page
    for page in PAGES
    if page.name != "leaderboard.md" and re.search(r"(?m)^(grapplewise |```console)", page.read_text(encoding="utf-8"))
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
    """Each command's words, with the lines under it if it is in a console block, and otherwise None."""
    for language, block in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.replace("\\\n", "")):
        if language == "console":
            before, *examples = re.split(r"(?m)^\$ ", block)
            assert examples and not before, block
            for command, *shown in map(str.splitlines, examples):
                found = re.fullmatch(r"(?:grapplewise|python3 run\.py) (.*)", command)
                assert found, command
                yield shlex.split(found[1], comments=True), shown
        else:
            yield from (
                (shlex.split(line, comments=True), None) for line in re.findall(r"(?m)^grapplewise (.*)", block)
            )


def is_shown(printed, shown):
    """Whether those are the lines printed, in order. "…" stands for any lines, or within a line for any text."""
    lines = ("(?:.*\n)*?" if line == "…" else ".*".join(map(re.escape, line.split("…"))) + " *\n" for line in shown)
    return re.fullmatch("".join(lines), printed) is not None


def cut_short(patch):
    patch.setattr("grapplewise.app.web.server.run", lambda app, listener: None)
    patch.setattr("grapplewise.solver.fight.estimated.fight._MOST_FIGHTS", 4)
    patch.setattr("grapplewise.agents.cards.decisions._MOST_FIGHTS", 10)
    patch.setattr("grapplewise.reports.designer.findings.FIGHTS", 10)
    patch.setattr("grapplewise.reports.designer.findings._STAKES", (1,))


@pytest.mark.parametrize(
    ("shown", "fits"),
    [
        ("a 1|b|c", True),
        ("…|b|…", True),
        ("a …|…|b|c", True),
        ("a 2|…", False),
        ("a 1|c", False),
        ("…|c|…|b", False),
        ("a…", False),
    ],
)
def test_shown_lines_must_be_whole_and_in_order(shown, fits):
    assert is_shown("a 1\nb\nc\n", shown.split("|")) is fits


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
    for (name, *arguments), _ in shown_commands(page.read_text(encoding="utf-8")):
        assert commands()[name].make_context(name, arguments).args == []


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_a_pages_commands_run_in_order(page, cli, tmp_path, monkeypatch):
    """A console block runs as it stands, and must print what it shows. The others need only run, and are cut short."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path))
    for (name, *arguments), shown in shown_commands(page.read_text(encoding="utf-8")):
        typed = [""] * 6 if shown is None else [line[2:] for line in shown if re.match("> |>$", line)]
        with monkeypatch.context() as patch:
            patch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("".join(f"{line}\n" for line in typed).encode())))
            if shown is None:
                cut_short(patch)
                arguments += SMALLER.get(name, [])[: 4 if "--start" in arguments else None]  # a start has its width
            ran = cli(name, *arguments, *IN_THIS_PROCESS.get(name, ()))
        refused = bool(shown) and shown[0].startswith("Error: ")
        assert ran.status == (2 if refused else 0), ran.err
        written = [path for flag, path in pairwise(arguments) if flag == "--out"]
        assert all((tmp_path / path).exists() for path in written)
        printed = ran.out or ran.err
        assert refused or written or ran.out
        assert shown is None or is_shown(printed, shown), f"{name} printed:\n{printed}"


def test_the_list_of_commands_cuts_no_summary_short(cli):
    listed = " ".join(cli("--help").out.split())
    assert [name for name, command in commands().items() if command.help.splitlines()[0] not in listed] == []


def test_the_guides_agent_gets_the_scores_shown():
    exec("".join(re.findall(r"```python\n(.*?)```", text("guide"), re.S)), made := {"__name__": "guide"})
    assert made["scores"]["thrifty"]["exploitability"] > 0


def test_the_stored_formats_are_listed_at_their_newest_samples():
    listed = re.findall(r"(?m)^\| (\w+)[^|]* \| (\d+) \|", text("api"))
    samples = sorted(re.match(r"([a-z]+)-(\d+)", path.name).groups() for path in (DATA / "formats").iterdir())
    assert {name.lower().replace("checkpoint", "run"): number for name, number in listed} == dict(samples)


def test_the_sample_log_is_what_play_writes(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"2 4\nundo\n")))
    cli("play", "alley", "--ai", "none", "--log", log := tmp_path / "fight.jsonl")
    assert is_shown(log.read_text(), re.search(r"```json\n(.*?)```", text("api"), re.S)[1].splitlines())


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
