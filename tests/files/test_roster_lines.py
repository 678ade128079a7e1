"""Stat lines, as GMs and modules write them."""

import pytest

from grapplewise.files.roster import parse_roster
from grapplewise.rules import BadInput
from grapplewise.rules.bhakashal import Fighter, HouseRules

OSKA = Fighter("Oska Vell", 11, class_name="Mercenary", level=2, str_mod=1, dex_mod=-1, ac=6)


def hit_points(text):
    return [(each.name, each.hp, each.max_hp) for each in parse_roster(text).fighters]


@pytest.mark.parametrize(
    "text",
    [
        "Oska Vell Mercenary 2 hp 11 str +1 dex -1 ac 6",
        "Oska Vell mercenary L2 11hp +1str -1dex ac6",
        "Oska Vell, Merc 2, hp 11 +1 STR −1 DEX AC 6",
        "Oska Vell — Mercenary 2 — 11 HP — AC 6 — STR +1 — DEX –1",
        "Oska Vell—Mercenary 2—11 HP—AC 6, STR +1, DEX -1",
        "Oska Vell / Mercenary 2 / 11 HP / AC 6 / +1STR/-1DEX",
        "Oska Vell | Merc. 2 | H.P. 11 | A.C. 6 | S+1 | D-1",
        "Oska Vell\tMercenary 2\tHP 11\tAC 6\tS/D/C +1/-1/–",
        "- **Oska Vell** (level-2 Mercenary): AC 6 [13], hp 11 (2d8+2), Str 13 (+1), Dex -1 (7)",
        "1. Oska Vell: Lvl 2 Mercenary; HP: 11/11; STR: +1; DEX: -1; CON: –; AC: 13 [6]",
        "Oska Vell, class=Mercenary, level=2, hp=11, str=1, dex=-1, ac=6",
        "Oska Vell is a second level Mercenary. She has 11 hit points, a STR bonus of +1, -1 to DEX and mail (AC:6).",
        "Oska Vell, Merc 2 AC 6 MV 9 hp 11 #AT 1 D 1-6 S+1 D-1 ML 8",
        "Oska Vell: AC 6, Merc 2 (11hp), MV 120’ (40’), SV D13 W14 P13 B16 S15 (Spider 1), STR +1, DEX -1, INT 12",
        "Oska Vell, Merc 2, hp 11, AC 6 (4 with shield), STR +1, STR +2 when raging, DEX -1, horse (AC 7, HD 3)",
        "Oska Vell, Merc 2, hp 11, AC 6, STR +1, DEX -1, 5 gp, dart (x2), rope x3, hates Spartans, chitin shield",
        "Oska\u00a0Vell, Merc \uff12, hp 11, AC 6, STR (+1) DEX (-1) CON ±0",
        "2nd level Mercenary Oska Vell (11 HP, +1 STR, -1 DEX, AC 6)",
        "Name: Oska Vell\nClass: Mercenary\nLevel: 2\nHP: 11\nSTR: +1\nDEX: -1\nAC: 6",
        "Encounter 3: the docks\n\n## Oska Vell\n\n- Class: Merc 2\n- HP 11, AC 6\n- STR +1, DEX -1\n\nShe waits.",
        "Oska Vell (Merc 2; AC 6; hp\n11; S+1 D-1)",
        '"Oska Vell, Merc 2, hp 11, AC 6, STR +1, DEX -1",,',
    ],
)
def test_ways_to_write_one_fighter(text):
    assert parse_roster(text).fighters == (OSKA,)


@pytest.mark.parametrize(
    "text",
    [
        "Thug ×2, hp 4, 3",
        "Thug x2, hp 4,3",
        "Thug (x2) hp 4, 3 AC 10",
        "Thugs (2): hp 4 and 3",
        "2x Thug 4, 3 HP",
        "2 × Thug, hp 4/3",
        "Thug ×2 (4 HP, 3 HP)",
        "2 Thugs (4 and 3 HP)",
        "Two Thugs, hp 4 & 3",
        "2 0-level Thugs (4, 3 hp)",
        "Thug, ×2, 4 and 3 HP",
        "Thug, hp 4\nTHUG, hp 3",
        "Thug 1, hp 4\nThug 2 hp 3",
        "Thug (4 HP) and Thug (3 HP)",
        "Thug, hp 4; Thug, hp 3",
    ],
)
def test_ways_to_count(text):
    assert hit_points(text) == [("Thug 1", 4, 4), ("Thug 2", 3, 3)]


def test_a_level_before_a_comma_starts_no_list_of_hp():
    assert {(each.level, each.hp) for each in parse_roster("2x Thug, Spider 3, 7 HP").fighters} == {(3, 7)}


def test_numbering_steps_round_a_name_that_is_taken():
    assert [name for name, *_ in hit_points("Thug 1, hp 2\n2x Thug, hp 4")] == ["Thug 1", "Thug 2", "Thug 3"]


@pytest.mark.parametrize("hp", ["hp 7/9", "7 / 9 hp", "7 of 9 HP", "hp 7 (max 9)", "hp 9 (now 7)", "HP 7, Max HP 9"])
def test_wounded(hp):
    assert hit_points(f"Tirrit, {hp}") == [("Tirrit", 7, 9)]


@pytest.mark.parametrize(
    "name", ["Max", "Dex", "Con Murphy", "Jinx", "Vox Populi", "Agent 47", "R2-D2", "Sgt. O'Brien", "Zoë Łódź", "倒雇"]
)
@pytest.mark.parametrize("form", ["{}, Spider 3, hp 7", "{} (7 HP, level 3 Spider)", "{}: 7 HP, Spider 3"])
def test_names_that_look_like_stats(name, form):
    text = "Oska, hp 2\n" + form.format(name)
    assert parse_roster(text).fighters[1:] == (Fighter(name, 7, class_name="Spider", level=3),)


def test_a_gang_in_one_sentence():
    text = (
        "three 2nd level Kutya Spiders, in leather: Myk (8HP, +2 DEX) , Bambel (5 HP), Loga “Big Claw” (12 HP,+2 STR)"
    )
    kutya = {"class_name": "Spider", "people": "Kutya", "level": 2}
    assert parse_roster(text).fighters == (
        Fighter("Myk", 8, dex_mod=2, **kutya),
        Fighter("Bambel", 5, **kutya),
        Fighter("Loga “Big Claw”", 12, str_mod=2, **kutya),
    )


def test_a_multiplier_in_a_name_counts_and_is_noted():
    guard, spider = parse_roster("Chitin guard, HD 2, hp 9\nGiant Spider, hp 9").readings
    assert (guard.fighter.people, guard.fighter.level, spider.fighter.class_name) == ("Chitin", 2, None)
    assert "the people Chitin is taken from the name" in guard.notes


@pytest.mark.parametrize(
    ("words", "proficient"),
    [("grappling proficiency", True), ("martial arts", True), ("not proficient", False), ("proficient in maps", False)],
)
def test_proficiency(words, proficient):
    assert parse_roster(f"Oska, hp 5, {words}").fighters[0].proficient is proficient


@pytest.mark.parametrize(
    ("words", "weapon"),
    [("dagger", "dagger"), ("armed with a short sword", "short sword"), ("AC 5 (chain)", None), ("dagger, club", None)],
)
def test_only_one_known_weapon_is_in_hand(words, weapon):
    (reading,) = parse_roster(f"Oska, hp 5, {words}").readings
    assert (reading.fighter.weapon and reading.fighter.weapon.name) == weapon
    assert bool(reading.ignored) == (weapon is None)


def test_house_rules_add_classes():
    rules = HouseRules(multipliers=(("Wrestler", 2.0),))
    assert parse_roster("Oska, wrestler 2, hp 5", rules).fighters[0].class_name == "Wrestler"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Oska, Fighter 2, hp 11", "Bhakashal's name for it is 'Mercenary'"),
        ("Oska, Gladiator 2, hp 11", "unknown class 'Gladiator'"),
        ("Oska, Gladiator, level 2, hp 11", "unknown class 'Gladiator'"),
        ("Oska, 2nd level gladiator, hp 11", "unknown class 'gladiator'"),
        ("Oska Vell Mercenery 2 hp 11", "Did you mean 'Mercenary'"),
        ("Oska, Chitn Mercenary 2, hp 11", "Did you mean 'Chitin'"),
        ("Oska, Mercenary 2/Spider 3, hp 5", "given twice"),
        ("Oska, hp 11, Dexx +2", "Did you mean 'dex'"),
        ("Oska, hp 11, STR 18/50", "is a score"),
        ("Oska, hp 11, S 14 D 13", "is a score"),
        ("Oska, hp 11, D 2", "could be several things"),
        ("Oska, hp 11, STR - 1", "no labels"),
        ("Oska, 11 HP - 1 DEX", "no labels"),
        ("Oska, hp 11, +1 STR and DEX", "DEX has no number"),
        ("Oska, sword 11 HP 5 gp", "which number goes with which label"),
        ("Oska, hp 11, AC 14", "looks ascending"),
        ("Oska, hp 11, AC 6/4", "two armour classes"),
        ("Oska, hp 7 (9)", "which is the maximum"),
        ("Oska, hp 9 (2 damage taken)", "can't tell"),
        ("Oska, hp 11 → 7", "no labels"),
        ("Oska, hp 2d8", "is a roll"),
        ("Oska, hp 9-Jul", "into a date"),
        ("Oska, hp 0", "outside the range"),
        ("Troll, HD 6, regenerates 3 hp per round", "no HP is given"),
        ("Tirrit, Spider", "no HP is given"),
        ("Tirrit 7", "no labels"),
        ("Thug, hp 4, 3", "2 HP values for one fighter"),
        ("Thug ×3, hp 4, 3", "2 HP values for 3 fighters"),
        ("Thug ×2, hp 3/4", "may be one value each"),
        ("Thug ×9999, hp 4", "outside the range"),
        ("Two Toes, hp 5", "a count?"),
        ("Myk hp 8, Bambel hp 8", "HP is given twice"),
        ("Myk (8 HP), Bambel (+1 DEX)", "no HP is given for 'Bambel'"),
        ("hp 12, STR +2", "no name"),
        ("Os\x07ka, hp 3", "control character"),
    ],
)
def test_refused_with_the_line_and_the_cause(line, cause):
    with pytest.raises(BadInput, match=r"^line 2\b") as refused:
        parse_roster(f"Bob, hp 3\n{line}")
    assert cause in str(refused.value)
