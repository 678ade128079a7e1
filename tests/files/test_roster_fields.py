"""Lines that could be misread: a field's text belongs to that field, and what may mean two things is refused."""

import pytest

from grapplewise.files.roster import parse_roster
from grapplewise.rules import BadInput
from grapplewise.rules.bhakashal import Fighter, HouseRules

CLASSIC = HouseRules(ability_scores="classic")
KING = Fighter("Barrow King", 50, level=8, ac=2)
FIELDS = [
    "Spells: 1st level: sleep; 2nd level: web, invisibility; 3rd level: fly",
    "Spells: level 1 sleep, level 2 web",
    "Spells: level 1: sleep, level 2: web",
    "Spells: First level - sleep; Second level - web",
    "Spells (1st level): sleep",
    "Spells: sleep (level 1), web (level 2)",
    "Spells: 1st: sleep; 2nd: web",
    "Spells: sleep x2, web (x3)",
    "Spells: sleep, spider climb, spiritual hammer",
    "Spells: sleep (4 HD), cure wounds (8 hp)",
    "casts as a 3rd level cleric",
    "casts spells as MU 5",
    "turns undead as a 5th level cleric",
    "fights as F3",
    "Save as 3rd level fighter",
    "attacks as a 6 HD monster",
    "SA blood drain, 12 hp max",
    "SA blood drain, max 12 hp",
    "SA blood drain, max 12",
    "SA blood drain (12 hp max)",
    "SA bite, -2 STR for a day",
    "SA summon imp (AC 7, HD 2, hp 9)",
    "SA summon 2x bear",
    "SA: swallow (AC 9 inside; 20 hp to cut free)",
    "SD immune to 1st level spells",
    "Special: raises 2 HD zombies",
    "summon imp (level 3)",
    "summons an imp (hp 5)",
    "raise dead (level 5)",
    "raises 2 HD zombies",
    "breath 24 hp",
    "notes: was a level 3 Spider with STR +2",
    "treasure: scroll (level 2), sword +1 (x2)",
    "Languages: Common, Dwarf, Orc",
    "Dmg 1d4 x2",
    "Dmg 1d4 ×2, 1d8",
    "Dmg 1d4*2",
    "Dmg 2 hp",
    "Dmg 1d6 (x2)",
    "#AT 2 x2",
    "D 1-4 (x2), 1-8",
    "D 1-3, 1-3, 1-6",
    "D 1-4 x2/1-8",
    "DG 1d8",
    "DA 2-8",
    "#AT 1; D 1",
    "#AT 1; D 4",
    "#AT 3; D 1/1/1-4",
    "#AT 1; D 1-4 + poison",
    "D 2",
    "D special",
    "Level/XP 3/95+5/hp",
    "Level/X.P. Value: VII/1,275 + 10/hp",
    "XP 650 (level 6)",
    "2nd level spells: hold person",
    "Spell-like abilities: fly, cone of cold (5th level)",
    "caster level 5",
    "D 1-8, then 2-16 to any metal it meets",
]


@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize(
    "form",
    [
        "Barrow King: AC 2; HD 8; hp 50; {}",
        "Barrow King (AC 2; HD 8; {}; hp 50)",
        "Barrow King, AC 2, HD 8, {}, hp 50",
    ],
)
def test_a_fields_text_is_no_stat(form, field):
    (reading,) = parse_roster(form.format(field)).readings
    assert reading.fighter == KING
    assert reading.ignored


@pytest.mark.parametrize(
    "lines",
    [
        "Spells:\n1st level: sleep\n2nd level: web",
        "Spells\n- Level 1: sleep\n- Level 2: web",
        "Spells: 1st level: sleep; 2nd level: web",
        "Special: blood drain, 12 hp max",
        "Special attacks: summons an imp (HD 2, hp 9)",
    ],
)
def test_a_field_on_lines_of_its_own(lines):
    assert parse_roster(f"Barrow King\nAC 2\nHD 8\nHP 50\n{lines}").fighters == (KING,)


@pytest.mark.parametrize(
    "text",
    [
        "Oska, SA backstab, Spider 3, hp 7, STR +1",
        "Oska Spider 3 SA backstab hp 7 STR +1",
        "Oska, notes: has 3 kids, 3rd level Spider, 7 HP, +1 STR",
        "Oska; Spells: sleep; 3rd level Spider; 7 HP; +1 STR",
        "Oska, Spells: sleep, level 3, Spider, hp 7, STR +1",
        "Oska, the cook (Spider 3, hp 7, STR +1)",
        "Oska, hp 7, wiry 3rd level Spider, strong (STR +1)",
        "Oska, Spider 3, HD 3d6, hp 7, STR +1",
        "Name,Class,Level,HD,HP,STR\nOska,Spider,3,d6,7,1",
        "Oska, Spider 3, hp *7*, STR _1_",
        "Oska, Spider 3, *hp*7, **STR**+1",
        "**Oska**, Spider 3, hp **7**, STR ***1***",
        "Oska, hp 7, STR +1, a 3rd level Spider from the docks",
    ],
)
def test_his_own_stats_still_count(text):
    assert parse_roster(text).fighters == (Fighter("Oska", 7, class_name="Spider", level=3, str_mod=1),)


def test_a_field_swallows_no_fighter():
    assert [each.name for each in parse_roster("Mira, hp 14, SA sleep and Korr (F3, hp 20)").fighters] == [
        "Mira",
        "Korr",
    ]


@pytest.mark.parametrize("name", ["Special Agent", "Spell Thief", "Gaze"])
def test_a_name_may_start_like_a_field(name):
    assert [each.name for each in parse_roster(f"Olo, hp 4\n{name}, Spider 3, hp 9").fighters] == ["Olo", name]


@pytest.mark.parametrize(
    ("words", "weapon"),
    [
        ("sword +1, +3 vs. trolls", "sword"),
        ("sword +1 (+3 vs. ogres)", "sword"),
        ("sword +1/+2 vs. undead", "sword"),
        ("axe 1d8/x3", "axe"),
        ("Att 2 × claw (1d3), 1 × bite (1d8)", "claw"),
        ("2 x claws 1d4, 1 x bite 1d6", "claws"),
        ("SA backstab, dagger", "dagger"),
        ("spells 4/2/1, dagger", "dagger"),
    ],
)
def test_a_weapons_numbers_count_no_fighters(words, weapon):
    assert [each.weapon.name for each in parse_roster(f"Veteran, F3, hp 17, {words}").fighters] == [weapon]


@pytest.mark.parametrize("dice", ["8+1-2", "8 + 1-4", "8+1d4", "8-1", "8**"])
def test_only_whole_hit_dice_count(dice):
    assert parse_roster(f"Barrow King: AC 2; HD {dice}; hp 50").fighters == (KING,)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("King: AC 2; HD 8; hp 50; level 3", "level 3 and 8 hit dice"),
        ("Name,Level,HD,HP\nKing,3,8,50", "level 3 and 8 hit dice"),
        ("King: AC 2; hp 50; raise dead (level 5)", "his own level or belongs to 'raise dead'"),
        ("Stirge: AC 8; HD 1; sucks 12 hp of blood", "his own HP"),
        ("Stirge, AC 8, HD 1, SA blood drain, 12 hp", "his own HP or belongs to 'SA blood drain'"),
        ("Stirge: AC 8; hp 5; sucks 12 hp of blood", "HP is given twice"),
        ("Worm: AC 6; hp 50; swallow (20 hp)", "HP is given twice"),
        ("Myk, hp 8, Loga (12 HP)", "HP is given twice"),
        ("Stirge: AC 8; HD 1; Dmg 2 hp", "no HP is given"),
        ("Shadow: HD 3; hp 14; SA chill, -1 STR", "his own STR"),
        ("Harpy: HD 3; hp 14; Dmg 1d4, x2", "his own count or belongs to 'Dmg 1d4'"),
        ("Hydra: HD 5-12; hp 40", "HD 5-12 is a range"),
        *((f"Wolf: Int {score}; HD 3; hp 14", "may be a score") for score in (1, 2, 3)),
        ("Wolf, hp 14, STR +1, INT 2", "may be a score"),
        ("Name,HP,Int\nWolf,14,2", "may be a score"),
        ("Imp, hp 4, STR 3, INT 12", "STR 3 may be a score"),
        *((f"Ansa, hp 14, STR {slip}1, DEX {slip}2", "STR") for slip in ("_", "_ ", "*", "`", "~", "±")),
        ("Name,HP,STR\nAnsa,14,_1", "STR"),
        ("Ansa, hp 1*2", "2 HP values"),
        *(
            (f"Ansa, {classes}, hp 14", "is two classes.*as in Fighter 3")
            for classes in ("F3/T4", "F3/MU4", "C2/F2/M2", "F/T 3/4", "Fighter 3/Thief 4", "Fighter/Thief 3")
        ),
        ("Ansa F3/T4 hp 14", "is two classes"),
        ("Name,Class,HP\nAnsa,F3/T4,14", "is two classes"),
        ("Name,Class,Level,HP\nAnsa,Fighter/Thief,3/4,14", "is two classes"),
        *(
            (text, "outside the range 1 to 500")
            for name in ("1000000000x Guard", "Guard x1000000000", "Guard (1000000000)", "1000 Guards", "0x Guard")
            for text in (f"{name}, hp 4", f"Name,HP\n{name},4")
        ),
        ("1,000 Guards, hp 4", "outside the range 1 to 500"),
        ("9" * 400 + "x Guard, hp 4", "count"),
        *((f"Name,HP\n{count}x Guard,4", "count") for count in ("-2", "2.5", "1e9", "1d6")),
    ],
)
def test_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse_roster(text)


@pytest.mark.parametrize(
    ("text", "rules", "modifiers"),
    [
        ("Oska, hp 9, STR 2, INT 1", HouseRules(), [1]),
        ("Oska, hp 9, INT +3", HouseRules(), [3]),
        ("Wolf, hp 9, Int 3", CLASSIC, [-3]),
        ("Wolf, hp 9, STR 13, INT 2", CLASSIC, [0]),
        ("Name,HP,STR,INT\nOska,9,,1\nNix,4,1,", HouseRules(), [1, 0]),
        ("Name,HP,STR,INT\nOska,9.0,1.0,2.0", HouseRules(), [2]),
        ("Name,HP,STR,INT\nWolf,9,1,2\nNix,4,1,12", HouseRules(), [0, 0]),
    ],
)
def test_a_small_int_is_a_modifier_only_among_modifiers(text, rules, modifiers):
    assert [each.int_mod for each in parse_roster(text, rules).fighters] == modifiers


@pytest.mark.parametrize("name", ["Sum", "Total Recall", "Average", "Avg", "Totally Bob"])
@pytest.mark.parametrize("form", ["Name,HP\nOska,9\nNix,4\n{},3", "Name,Oska,Nix,{}\nHP,9,4,3"])
def test_a_fighter_may_be_named_like_a_total(form, name):
    assert [each.name for each in parse_roster(form.format(name)).fighters] == ["Oska", "Nix", name]


def test_a_row_with_a_class_is_no_total():
    assert len(parse_roster("Name,Class,HP\nOska,,9\nNix,,4\nSum,Spider,13").fighters) == 3


@pytest.mark.parametrize(
    "text",
    [
        *(f"Name,HP\nOska,9\nNix,4/5\n{row}" for row in ("Sum,13", "Sum,9", "Total,99", "Total party,13", "Avg,6.5")),
        "Name,HP\nSum,13\nOska,9\nNix,4\nAverage,7",
        "Oska, hp 9\nNix, hp 4\nTotal HP: 13",
    ],
)
def test_totals_are_skipped(text):
    roster = parse_roster(text)
    assert [(each.name, each.hp) for each in roster.fighters] == [("Oska", 9), ("Nix", 4)]
    assert roster.skipped


HEAD = "Ilse Marn - 3rd level Saan - Slayer\nMV:12” - AC: 6 (armor) - HP: {}\n"
SCORES = ["S - 9 [+1]", "I - 16 [+3]", "W - 12 [+1]", "D - 13 [+2]", "C - 9 [0]", "C - 15 [+2]/+10%"]
ILSE = Fighter("Ilse Marn", 15, class_name="Slayer", people="Saan", level=3, str_mod=1, dex_mod=2, int_mod=3, ac=6)


@pytest.mark.parametrize("hp", ["15/8 [6/4/5]", "15/7 [6/4/3]", "15/8", "15 [6/4/5]", "15/8 (6/4/5)"])
@pytest.mark.parametrize(
    "scores",
    [
        *(between.join(SCORES) for between in ("\n", "\n\n", " ", ", ", " / ", "\t")),
        *("\n".join(SCORES).replace(" - ", dash) for dash in (" – ", "-", ": ", " ")),
        "\n".join([*SCORES, "Saving Throws", "Paralyzation STR and CON [+5]", "Breath Weapon [+7]"]),
    ],
)
def test_a_bhakashal_sheet(hp, scores):
    assert parse_roster(HEAD.format(hp) + scores).fighters == (ILSE,)


def test_sheets_follow_each_other():
    sheet = HEAD.format("15/8 [6/4/5]") + "\n".join(SCORES)
    both = parse_roster(f"{sheet}\n\n{sheet.replace('Ilse', 'Odo').replace('15/8', '9/15')}").fighters
    assert [(each.name, each.hp, each.max_hp, each.con_mod) for each in both] == [
        ("Ilse Marn", 15, 15, 0),
        ("Odo Marn", 9, 15, 0),
    ]


def test_a_sheets_bare_scores_need_the_switch():
    text = HEAD.format("15/8") + "S10 / I15 / W12 / D13 / C16 / C4"
    with pytest.raises(BadInput, match="STR 10 is a score"):
        parse_roster(text)
    assert [(each.dex_mod, each.con_mod) for each in parse_roster(text, CLASSIC).fighters] == [(1, 2)]


@pytest.mark.parametrize("hp", ["15/8", "15/11 [6/4/5]"])
def test_hp_over_the_maximum_is_otherwise_refused(hp):
    with pytest.raises(BadInput, match="maximum"):
        parse_roster(f"Ilse, hp {hp}")


@pytest.mark.parametrize(
    ("text", "pronoun"),
    [
        ("Oska (she/her), hp 9", "she"),
        ("Oska (she), hp 9", "she"),
        ("Oska she/they hp 9", "she"),
        ("Oska, they, hp 9", "they"),
        ("Oska (hp 9; He/Him/His)", "he"),
        ("Oska, hp 9, it", "it"),
        ("Oska, hp 9, SA bite, pronoun: it", "it"),
        ("Oska\nPronouns: they/them\nHP 9", "they"),
        ("Oska (she/her)\nHP 9", "she"),
        ("Name,Pronouns,HP\nOska,She / Her,9", "she"),
        ("Name,HP\nOska (he),9", "he"),
        ("Name,Oska\nHP,9\nPronoun,it", "it"),
        ("Name,Pronoun,HP\nOska,,9", None),
        ("Oska, hp 9, notes: lost it", None),
        ("Oska, AC 10. She has 9 HP", None),
    ],
)
def test_a_pronoun(text, pronoun):
    assert parse_roster(text).fighters == (Fighter("Oska", 9, pronoun=pronoun),)


def test_a_pronoun_in_a_name_is_only_a_name():
    found = parse_roster("Cousin It, hp 9\nIt, hp 4\nShe, hp 3").fighters
    assert [(each.name, each.pronoun) for each in found] == [("Cousin It", None), ("It", None), ("She", None)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Oska, hp 9, pronoun: xe", "unknown pronoun"),
        ("Name,Pronoun,HP\nOska,F,9", "Use one of: he, she, they, it"),
        ("Name,Pronon,HP\nOska,she,9", "Did you mean 'pronoun'"),
        ("Oska (she), hp 9, he/him", "given twice"),
    ],
)
def test_a_pronoun_that_is_not_known_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse_roster(text)
