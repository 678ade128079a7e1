"""What is typed for allies, mobs, melee, coils and spells, for other systems, and for mending and scenes."""

import pytest
from fight_support import started
from support import DATA

from grapplewise.app.terminal.session import Session
from grapplewise.app.terminal.table import Table
from grapplewise.files import change_scenario, load_scenario
from grapplewise.rules import BadInput

FIGHTS = DATA / "fights"
BREN_HELD = "first grapplers; skip; 1 20 20 20 20; pass; pass; pass"


@pytest.fixture
def typing(tmp_path, capsys, monkeypatch):
    """Type lines, apart by semicolons, into a fight with no AI. Nothing asks for advice, so nothing is solved."""
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path / "data"))

    def run(name, lines):
        name, _, story = name.partition(" ")
        fight = load_scenario(FIGHTS / f"{name}.toml" if (FIGHTS / f"{name}.toml").exists() else name)
        fight = change_scenario(fight, {"story": story}) if story else fight
        run.session = Session(Table(started(fight, tmp_path / "log", strength="never")))
        for line in lines.split("; "):
            run.session.take(line.replace("FIGHTS", str(FIGHTS)))
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("fight", "lines", "echo"),
    [
        ("rescue", "tam strike bosun 14", "Tam, attack on Bosun: 14"),
        ("rescue", "ilsa hits s2", "Skipped: Tam holds back.\n  Ilsa strikes Sailor 2"),
        ("rescue", "sailor 4 strike ilsa", "Sailor 4 strikes Ilsa"),
        ("rescue", f"{BREN_HELD}; haul off bosun 15; pay 2", "Tam pays 2 HP (32 → 30) to raise the haul from 23 to 25"),
        ("rescue", f"{BREN_HELD}; tam pulls s1 15 tam pay 2", "Sailor 1 is outside the hold"),
        ("rescue", f"{BREN_HELD}; pass; pass; strike bren", "Sailor 4 strikes Bren"),
        ("rescue", "tam strike bosun 3; tam pay 1", "Tam pays 1 HP (32 → 31) to raise the attack"),
        ("mob", "19 19 18 5 7; v4 pay 1", "Villager 4 pays 1 HP"),
        ("mob", "add 4x Villager, hp 5; hp #12 2; hp v11 3", "Villager 12 has 2 HP"),
        ("mob death", "melee; 1 2 3 4 5 6 1 2 3; skip", "Villager 8, initiative: 3"),
        ("dagger death", "pass; attack", "The grapplers attack, and don't grapple"),
        ("dagger death", "pass; grab", "The grapplers try to grab"),
        ("spell", "cast sleep 1 6 6; skip", "The fight is over: Sleep takes effect"),
        ("snake", "first grapplers; skip; 1 20; skip; 3 4", "crushing damage"),
        ("alley", "add ogre; add ogre; add ally bear", "Ogre 2 joins the grapplers, with 26/26 HP"),
        ("alley", "add ally Korr, Mercenary 7, hp 45, shiny; korr strike myk", "Note: Korr: ignored 'shiny'"),
        ("alley", "add ally Korr, hp 9; range korr 5-9; add ape; status", "Korr 9/9 (ally, thought to have 5-9)"),
        ("alley", "player byam Sam Vimes; player myk stubborn; player myk none", "Players: Byam (Sam Vimes).\n"),
        ("alley", "rename  Tuesday's  fight", 'now called "Tuesday\'s fight"'),
        ("alley", "1 6 19 19 18 5; mend 5 9; story", "  5  Myk, grapple: 9 + 7 = 16."),
        ("alley", "1 6 1 20 20 20; skip; 3 4 5 6; mend 12 boost 19", "Byam makes the save"),
        ("alley", "open FIGHTS/mob.toml; send myk; fight byam; fight", "[2] GM: Myk joins the grapplers from fight 1"),
        ("alley", "open FIGHTS/mob.toml; send loga to bren as ally; undo", "[1] The move between fights is undone."),
        ("alley", "open FIGHTS/mob.toml; fight 1; 1 6 1 1 1 1; skip", "Fight 2: A mob of eight"),
        ("swarm", "force; wound ogre; 1", "Orc loses 1 HP"),
        ("swarm", "hold back keep ogre; 7", "The Pin Total is 7"),
        ("mecha", "restrain left arm yes", "Ox restrains the left arm"),
        ("mecha", "restrain left arm 9 11", "Ox restrains the left arm"),
        ("mecha", "restrain left arm; 9 12", "Ox misses"),
        ("swarm", "force; wound ogre; 6", "Orc loses 5 HP and dies"),
        ("mecha", "2; no; mend 2 yes", "Ox closes in"),
    ],
)
def test_what_can_be_typed(typing, fight, lines, echo):
    assert echo in typing(fight, lines)


@pytest.mark.parametrize(
    ("fight", "lines", "cause"),
    [
        ("rescue", "3 4", "no dice are wanted yet. First: What does Tam do"),
        ("rescue", "haul bosun", "haul is not possible"),
        ("rescue", f"{BREN_HELD}; haul", "which one\\? haul Bosun or haul Sailor 1"),
        ("mob", "19 19 18 5 7; v6 pay 1", "only those who rolled"),
        ("mob", "add 5x Villager, hp 5", "at most 12 grapplers"),
        ("alley", "add ally", "stat line is missing"),
        ("alley", "add Myk, hp 3", "two fighters are named 'Myk'"),
        ("alley", "1 6; mend 9 3", "no line 9"),
        ("alley", "1 6; mend 1", "what should line 1 have been\\? Byam: initiative"),
        ("alley", "hp myk 3; mend 1 4", "neither a die nor a move"),
        ("alley", "1 6; why 1", "no decision"),
        ("alley", "send myk", "the only fight"),
        ("alley", "open alley", "Byam is in fight 1 already"),
        ("swarm", "9", "numbered from 1 to 2"),
        ("swarm", "hold back keep", "which one"),
        ("swarm", "hp aldous 3", "no overrules"),
        ("mecha", "fly", "'fly' is no move here"),
    ],
)
def test_a_slip_is_named(typing, fight, lines, cause):
    with pytest.raises(BadInput, match=cause):
        typing(fight, lines)


ALLEY_HELD = "1 6 1 20 20 20; pass; pass; pass"


@pytest.mark.parametrize(
    ("fight", "lines", "cause"),
    [
        ("alley", f"{ALLEY_HELD}; pass; 13", "Byam's save for the boost or Byam's grapple roll.*Type boost or pass"),
        ("alley", f"{ALLEY_HELD}; pass; 13 5", "Byam's save for the boost"),
        ("alley", f"{ALLEY_HELD}; 13", "Myk's save to step out"),
        ("dagger", "3", "attack on Guard 1 or .* initiative roll"),
    ],
)
def test_a_die_that_could_be_for_a_skipped_move_is_refused(typing, fight, lines, cause):
    with pytest.raises(BadInput, match=cause):
        typing(fight, lines)
    assert not typing.session.view.dice_skip


def test_a_whole_set_of_dice_skips_a_decision_and_says_so(typing):
    assert "Skipped: Byam tries no boost.\n  Byam, grapple: 13" in typing("alley", f"{ALLEY_HELD}; pass; 13 5 5 5")
