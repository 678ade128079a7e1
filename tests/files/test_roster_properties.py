"""Any text gives a roster or a clear error, and no way of writing a fighter gives another fighter."""

from hypothesis import given, settings
from hypothesis import strategies as st

from grapplewise.files.roster import parse_roster
from grapplewise.reports.roster import roster_text
from grapplewise.rules import BadInput
from grapplewise.rules.bhakashal import Fighter, HouseRules
from grapplewise.rules.bhakashal.bonus import CLASSES

PIECES = [
    *["Oska", "Thugs", "Name", "HP", "hp", "Class", "Level", "AC", "STR", "D", "S/D/C", "HD", "Max", "Count", "#"],
    *["Spider", "Merc", "Chitin", "MV", "SV", "two", "and", "of", "dagger"],
    *["2", "11", "0", "+1", "-1", "7/9", "1d6", "x2", "2x", "2nd level", "(2)", "9-Jul", "½", "٣", "²", "9" * 30],
    *",;:|()[]/-–\"'=.*\t\n\x1b\0",
    *[" "] * 10,
    *[", ", "\n", "Name,HP,Class,STR\n", "Oska, hp 4", "|--|--|\n"] * 3,
]


@settings(max_examples=600)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_a_roster_or_a_clear_error(text):
    try:
        shown = roster_text(parse_roster(text), HouseRules())
    except BadInput as error:
        shown = str(error)
    assert shown
    assert not set(shown) & set("\x1b\0\r\x07")


@st.composite
def written_fighters(draw):
    modifier = st.integers(-3, 4)
    hp = draw(st.integers(1, 40))
    fighter = Fighter(
        draw(st.sampled_from(["Oska Vell", "Loga “Big Claw”", "Max", "Zoë"])),
        hp,
        hp + draw(st.integers(0, 5)),
        class_name=draw(st.sampled_from(sorted(CLASSES))),
        level=draw(st.integers(0, 12)),
        str_mod=draw(modifier),
        dex_mod=draw(modifier),
        ac=draw(st.integers(-2, 10)),
    )
    forms = [
        ["{0.class_name} {0.level}", "level {0.level} {0.class_name}", "{0.level}th level {0.class_name}"],
        ["hp {0.hp}/{0.max_hp}", "{0.hp} of {0.max_hp} HP", "HP: {0.hp} (max {0.max_hp})"],
        ["STR {0.str_mod:+}", "{0.str_mod:+} STR", "S{0.str_mod:+}"],
        ["DEX {0.dex_mod:+}", "{0.dex_mod:+} Dex", "D{0.dex_mod:+}"],
        ["AC {0.ac}", "AC:{0.ac}"],
        ["MV 12", "D 1-6", "ML 8", "#AT 1"],
    ]
    stats = [draw(st.sampled_from(choices)).format(fighter) for choices in draw(st.permutations(forms))]
    separator = draw(st.sampled_from([", ", "; ", " "]))
    line = draw(st.sampled_from(["{} ({})", "{}, {}", "{}: {}"])).format(fighter.name, separator.join(stats))
    return fighter, line, separator


@settings(max_examples=400)
@given(written_fighters())
def test_a_line_is_read_rightly_in_any_order(case):
    fighter, line, separator = case
    try:
        assert parse_roster(line).fighters == (fighter,)
    except BadInput:
        assert separator == " "  # only then may it be ambiguous
