"""Stat lines, as GMs and modules write them."""

import json

import pytest
from support import DATA

from grapplewise.files.roster import parse_roster
from grapplewise.reports.roster import roster_json
from grapplewise.rules import BadInput
from grapplewise.rules.bhakashal import Fighter, HouseRules

CASES = json.loads((DATA / "lines.json").read_text(encoding="utf-8"))
CLASSIC = HouseRules(ability_scores="classic")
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
    [
        ("dagger, club", ("dagger", "1d4")),
        ("armed with a short sword", ("short sword", "1d6")),
        ("battle axe +1, chain mail +1", ("battle axe", "1d8+1")),
        ("rusty sword (1d6)", ("sword", "1d6")),
        ("claws 2-8", ("claws", "2d4")),
        ("weapon: bec de corbin", ("bec de corbin", "1d6")),
        ("D 1-8 (long sword)", ("long sword", "1d8")),
        *((words, None) for words in ("AC 5 (chain)", "no sword", "treasure: a dagger", "D 1-6")),
    ],
)
def test_the_first_weapon_is_in_hand(words, weapon):
    (reading,) = parse_roster(f"Oska, hp 5, {words}").readings
    found = reading.fighter.weapon
    assert (found and (found.name, found.damage)) == weapon
    assert weapon or reading.ignored


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"][:40])
def test_ordinary_lines(case):
    if "refused" in case:
        with pytest.raises(BadInput, match=case["refused"]):
            parse_roster(case["text"])
        return
    read = [each["fighter"] for each in roster_json(parse_roster(case["text"]), HouseRules())["readings"]]
    wanted = case["fighters"]
    assert [{key: found[key] for key in keys} for found, keys in zip(read, wanted, strict=True)] == wanted
    assert read[0].get("weapon", {}).get("name") == case.get("armed_with")


@pytest.mark.parametrize(
    ("text", "fighters"),
    [
        ("ogre", [("Ogre", 26, 5)]),
        ("ogre, hp 30, STR +7", [("Ogre", 30, 7)]),
        ("an ogre and two bears", [("Ogre", 26, 5), ("Bear 1", 30, 5), ("Bear 2", 30, 5)]),
        ("troll, 2x giant spider", [("Troll", 36, 4), ("Giant spider 1", 25, 3), ("Giant spider 2", 25, 3)]),
        ("Grok the ogre\nUrk, ogre hp 9", [("Grok the ogre", 26, 5), ("Urk", 9, 5)]),
        ("Name,HP\nOgre,\nBear,12", [("Ogre", 26, 5), ("Bear", 12, 5)]),
    ],
)
def test_stock_monsters(text, fighters):
    roster = parse_roster(text)
    assert [(each.name, each.hp, each.str_mod) for each in roster.fighters] == fighters
    assert all(each.fighter.proficient and "stock" in each.notes[-1] for each in roster.readings)


@pytest.mark.parametrize("text", ["Ogre, HD 4, hp 26", "Bear, Merc 2, hp 9", '"Bear", hp 9', "Ogres\nGrok, hp 9"])
def test_a_monsters_name_is_not_always_the_stock_monster(text):
    assert [each.str_mod for each in parse_roster(text).fighters] == [0]


@pytest.mark.parametrize(
    ("words", "strength", "note"),
    [("SZ L (9' tall)", 4, "assumed from the size"), ("huge", 7, "assumed"), ("", 0, "with no STR or size")],
)
def test_a_monster_with_no_str_gets_a_note(words, strength, note):
    (read,) = roster_json(parse_roster(f"Brute, HD 4, hp 26, {words}"), HouseRules())["readings"]
    assert read["fighter"]["str"] == strength
    assert note in read["notes"][-1]


@pytest.mark.parametrize(
    "words", ["hold damage 2d4", "SA constriction (2-8)", "SA hug for 2-8 per round", "coils: 2d4"]
)
def test_hold_damage(words):
    assert parse_roster(f"Python, hp 30, {words}").fighters[0].hold_damage == "2d4"


@pytest.mark.parametrize(
    ("words", "read"),
    [
        ("R4", "Slayer"),
        ("Paladin 4", "Justiciar"),
        ("level 4 monk", "Spartan"),
        ("MU4", "Magic-User"),
        ("C4", "Cleric"),
    ],
)
def test_classes_of_other_games_are_read_with_a_note(words, read):
    (found,) = roster_json(parse_roster(f"Elmo, {words}, hp 9, Save F1"), HouseRules())["readings"]
    assert (found["fighter"]["class"], found["fighter"]["level"], len(found["notes"])) == (read, 4, 1)


@pytest.mark.parametrize(
    ("words", "modifiers"),
    [
        ("S 18/50, I 3, W 18, D 17, C 13, Ch 18", (3, 2, 1, -3)),
        ("STR 5 DEX 8 CON 12", (-2, -1, 0, 0)),
        ("STR 17 (+1), DEX 16 (-2), CON +3", (1, 2, 3, 0)),
    ],
)
def test_scores_are_read_under_the_switch(words, modifiers):
    (found,) = parse_roster(f"Rufus, hp 9, {words}", CLASSIC).fighters
    assert (found.str_mod, found.dex_mod, found.con_mod, found.int_mod) == modifiers


def test_a_score_beyond_the_classic_table_is_refused():
    with pytest.raises(BadInput, match="STR 19 is no score from 3 to 18"):
        parse_roster("Rufus, hp 9, STR 19", CLASSIC)


@pytest.mark.parametrize("name", ["old-module", "modern"])
def test_stat_blocks_as_printed(name):
    found = parse_roster((DATA / "blocks" / f"{name}.txt").read_text(encoding="utf-8")).fighters
    shown = [(each.name, each.level, each.hp, each.str_mod, each.dex_mod, each.con_mod, each.ac) for each in found]
    assert (
        shown
        == {
            "old-module": [
                ("smuggler 1", 1, 6, 0, 0, 0, 7),
                ("smuggler 2", 1, 4, 0, 0, 0, 7),
                ("bosun", 3, 17, 0, 0, 0, 4),
                ("Cave bear", 6, 33, 4, 0, 0, 6),
                ("Marsh brute", 4, 19, 0, 0, 0, 5),
            ],
            "modern": [("Dock Bruiser", 4, 26, 2, 1, 2, 7), ("Troll", 7, 66, 4, -1, 4, 6)],
        }[name]
    )


def test_an_error_in_a_block_names_its_own_line():
    with pytest.raises(BadInput, match=r"^line 3, STR: "):
        parse_roster("Oska\nHP 11\nSTR 14\nAC 6")


def test_a_player_is_kept_beside_his_character():
    for text in (
        "Korr, hp 45, Player: Jo Park, AC 4",
        "Korr hp 45 player Jo Park AC 4",
        "Player,Name,HP\nJo Park,Korr,45",
    ):
        assert [(each.fighter.name, each.player) for each in parse_roster(text).readings] == [("Korr", "Jo Park")]


@pytest.mark.parametrize(
    "words", ["hates Spartans", "robs Spartans", "carries 3 keys and 12 gp", "notes: has 3 kids", "TT C + 1,000gp"]
)
def test_what_is_of_no_use_is_listed(words):
    (reading,) = parse_roster(f"Oska, {words}, hp 5").readings
    assert (reading.fighter, reading.ignored) == (Fighter("Oska", 5), (words,))


def test_house_rules_add_classes():
    rules = HouseRules(multipliers=(("Wrestler", 2.0),))
    assert parse_roster("Oska, wrestler 2, hp 5", rules).fighters[0].class_name == "Wrestler"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Oska, Gladiator 2, hp 11", "unknown class 'Gladiator'"),
        ("Oska, Gladiator, level 2, hp 11", "unknown class 'Gladiator'"),
        ("Oska, 2nd level gladiator, hp 11", "unknown class 'gladiator'"),
        ("Oska Vell Mercenery 2 hp 11", "Did you mean 'Mercenary'"),
        ("Oska, Chitn Mercenary 2, hp 11", "Did you mean 'Chitin'"),
        ("Oska, Mercenary 2/Spider 3, hp 5", "is two classes"),
        ("Oska, hp 11, Dexx +2", "Did you mean 'DEX'"),
        ("Oska, hp 11, STR 18/50", "is a score"),
        ("Oska, hp 11, S 14 D 13", "is a score"),
        ("Oska, hp 11, D 2", "could be several things"),
        ("Oska, hp 11, STR - 1", "STR has no number"),
        ("Oska, 11 HP - 1 DEX", "DEX has no number"),
        ("Oska, hp 11, +1 STR and DEX", "DEX has no number"),
        ("Oska, Spider 7 HP 6 AC", "HP has no number"),
        ("Oska, hp 11, AC 14", "looks ascending"),
        ("Oska, hp 11, AC 6/4", "two armour classes"),
        ("Oska, hp 7 (9)", "which is the maximum"),
        ("Oska, hp 9 (2 damage taken)", "which is the maximum"),
        ("Oska, hp 9, wounded 2", "can't tell what 'wounded 2' leaves him"),
        ("Oska, hp 11 → 7", "no labels"),
        ("Oska, hp 2d8", "is a roll"),
        ("Oska, hp 9-Jul", "into a date"),
        ("Oska, hp 0", "outside the range"),
        ("Troll, HD 6, regenerates 3 hp per round", "no HP is given"),
        ("Tirrit, Spider", "no HP is given"),
        ("Tirrit 7", "no HP is given"),
        ("Thug, hp 4, 3", "2 HP values for one fighter"),
        ("Thug ×3, hp 4, 3", "2 HP values for 3 fighters"),
        ("Thug ×2, hp 3/4", "may be one value each"),
        ("Thug ×9999, hp 4", "outside the range"),
        ("Two Toes, hp 5", "a count?"),
        ("Myk hp 8, Bambel hp 8", "HP is given twice"),
        ("Myk (8 HP), Bambel (+1 DEX)", "no HP is given for 'Bambel'"),
        ("hp 12, STR +2", "no name"),
        ("Olo, hp", "Olo: hp has no number"),
        ("Olo, hp, AC", "Olo: hp has no number"),
        ("Olo, club", "no HP is given for 'Olo'"),
        ("Olo", "no HP is given for 'Olo'"),
        ("Olo, hp l5", "hp has no number"),
        ("Sergeant (hp 9) and two guards", "can't tell what 'two guards' is"),
        ("Sergeant, hp 9, 3 friends", "can't tell what '3 friends' is"),
        ("Bandits: AC 7; hp 4 each", "how many Bandits"),
        ("Bandits (2-8): AC 7; hp 4", "2-8 is a roll"),
        ("Oska, hp 11, poor at martial arts", "whether he is proficient"),
        ("Oska, hp 11, swrod 1d8", "Did you mean 'sword'"),
        ("Mira MU5 hp 14 dager", "Did you mean 'dagger'"),
        ("Guard, hp 4, speaars", "Did you mean 'spears'"),
        ("Python, hp 34; SA constrction 2-8", "Did you mean 'constriction'"),
        ("Python, hp 34; SA hugs, hug fr 2-8", "hug has no number"),
        ("Python, hp 34, laarge", "Did you mean 'large'"),
        ("Oska, hp 11, martial arts: nno", "martial arts"),
        ("Oska, hp 11, nor trained in martial arts", "whether he is proficient"),
        ("3 Sparxans, level 2, hp 9", "Did you mean 'Spartan'"),
        ("3x Mrc 1, hp 5", "a stat, or part of the name"),
        ("oggre, hp 30", "Did you mean 'ogre'"),
        ("giant spidder", "Did you mean 'giant spider'"),
        ("wolf, 2x bear", "no HP is given for 'wolf'"),
        ("Levl 2 Spider, hp 4", "Did you mean 'level'"),
        ("Oska, hp 11, SZ Q", "unknown size"),
        ("Oska, hp 11, STR 16", "house_rules.ability_scores=classic"),
        ("Os\x07ka, hp 3", "control character"),
    ],
)
def test_refused_with_the_line_and_the_cause(line, cause):
    with pytest.raises(BadInput, match=r"^line 2\b") as refused:
        parse_roster(f"Bob, hp 3\n{line}")
    assert cause in str(refused.value)
