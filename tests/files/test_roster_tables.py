"""Tables and workbooks, as spreadsheets save them."""

import csv
import datetime
import io
import json
import zipfile

import pytest
from openpyxl import Workbook
from support import DATA

from grapplewise.files.roster import load_roster, parse_roster
from grapplewise.rules import BadInput
from grapplewise.rules.bhakashal import Fighter

ROSTERS = DATA / "rosters"
CLEAN = json.loads((ROSTERS / "expected.json").read_text())["read_as_these_fighters"]
ROWS = [
    ["Name", "Class", "Level", "HP", "STR", "DEX"],
    ["Zoë Vell", "Mercenary", "2", "11", "+1", "-1"],
    ["Tirrit", "Spider", "3", "7/9", "–", "+2"],
]
GANG = (
    Fighter("Zoë Vell", 11, class_name="Mercenary", level=2, str_mod=1, dex_mod=-1),
    Fighter("Tirrit", 7, 9, class_name="Spider", level=3, dex_mod=2),
)


def delimited(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue()


def workbook(path, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def coloured(text):
    return "".join(f"\x1b[32m{line}\x1b[0m\n" for line in text.splitlines())


LAYOUTS = {
    "plain": ROWS,
    "titled": [["Dock gang", *[""] * 5], [], *ROWS, [], ["Total", "", "5", "18", "", ""]],
    "reversed": [row[::-1] for row in ROWS],
    "indented": [["", *row] for row in ROWS],
    "capitals": [[cell.upper() for cell in ROWS[0]], *ROWS[1:]],
    "header again": [*ROWS[:2], [], ROWS[0], ROWS[2]],
    "numbered": [[number or "#", *row] for number, row in enumerate(ROWS)],
    "a fighter a column": [["Dock gang"], *zip(*ROWS, strict=True)],
    "blank corner": list(zip(["", *ROWS[0][1:]], *ROWS[1:], strict=True)),
    "class under another heading": [["Thug", "Type", *ROWS[0][2:]], *ROWS[1:]],
}


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, separator):
    assert parse_roster(delimited(LAYOUTS[layout], separator)).fighters == GANG


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_in_a_workbook(layout, tmp_path):
    workbook(tmp_path / "gang.xlsx", Gang=LAYOUTS[layout])
    assert load_roster(tmp_path / "gang.xlsx").fighters == GANG


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding, tmp_path):
    (tmp_path / "gang.csv").write_bytes(f"sep=;\r\n{delimited(ROWS, ';', quoting=csv.QUOTE_ALL)}".encode(encoding))
    assert load_roster(tmp_path / "gang.csv").fighters == GANG


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize("change", [str.upper, "```\n{}\n```".format, "Docks\n\n{}\n\n".format, coloured])
def test_samples_saved_again(name, change):
    text = (ROSTERS / name).read_text(encoding="utf-8-sig")
    stats = [[repr(each).casefold() for each in parse_roster(saved).fighters] for saved in (text, change(text))]
    assert stats[0] == stats[1]


@pytest.mark.parametrize(
    "text",
    [
        'Name;Class;Level;HP;STR;DEX\nZoë Vell;Merc;2,0;11,00;=+1;\'-1\nTirrit;spider;3rd;"=""7/9""";n/a;2.0',
        "Name,Class,HP,Current HP,STR,Mod,DEX mod\nZoë Vell,Merc/2,11,,13,1,-1\nTirrit,3rd level Spider,9,7,10,0,2",
        "Name,Class,HP,,Abilities,\n,,Now,Max,STR,DEX\nZoë Vell,Merc 2,11,11,1,-1\nTirrit,Spider (3),7,9,,2",
        'Name,Stats\nZoë Vell,"Merc 2, hp 11, STR +1, DEX -1"\nTirrit (Spider 3),"hp 7/9, D+2"',
        "Name      Class     HP   STR  DEX\nZoë Vell  Merc 2    11   +1   -1\nTirrit    Spider 3  7/9  -    +2",
        "|Who|Class|HP|S/D/C|\n|-|-|-|-|\n|[[npc\\|Zoë Vell]]|Merc 2|11|+1/−1/–|\n\nLoot, if any:\n\n"
        "|Item|Value|\n|--|--|\n|Ring|5|\n\nTirrit, Spider 3, hp 7/9, DEX +2",
    ],
)
def test_cells_and_headings(text):
    assert parse_roster(text).fighters == GANG


def test_labels_may_be_the_last_column():
    assert parse_roster(delimited(zip(*ROWS[::-1], strict=True))).fighters == GANG[::-1]


def test_fighters_named_like_labels_leave_the_table_the_right_way_up():
    for text in ("Name,HP\nMax,4\nDex,3\nCon,2", "Name,Max,Dex,Con\nHP,4,3,2"):
        assert [(each.name, each.hp) for each in parse_roster(text).fighters] == [("Max", 4), ("Dex", 3), ("Con", 2)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((f"Name;HP\nOska;{date}", "row 2, HP: a spreadsheet turned") for date in ("Jul-09", "09. Jul", "46212")),
        ("Name\tOska\tBob\nHP\t9\t7/9/2026", "column 3, row 2, HP: a spreadsheet turned"),
        ("Name;HP\nOska;0,777778", "row 2, HP: '0,777778' is a fraction"),
        ("Name;HP\nOska;7,5", "2 HP values for one fighter"),
        ("Name,HP,S/D/C\nOska,9,1/1/2001", "row 2, S/D/C: a spreadsheet turned"),
        ("Name,HP,S/D/C\nOska,9,1", "needs 3 values"),
        ("Name,HP,STR\nOska,9,#NAME?", "row 2, STR: the cell holds the spreadsheet error"),
        ("Name,HP,STR\nOska,9,14", "row 2, STR: STR 14 is a score"),
        ("Name,HP,Class\nOska,9,Gladiator", "row 2, Class: unknown class 'Gladiator'"),
        ("Name,HP,AC\nThug x2,4,3,10", "row 2: there are 4 cells under 3 headings"),
        ("Name,HP\nOska,9\nTirrit,\nBob,3", "row 3: no HP is given for 'Tirrit'"),
        ("Name,Level,HP\nOska,1,9\n,2,4", "row 3: no name"),
        ("Name,Level\nOska,1", "row 1: no HP is given"),
        ("Name,HP,Weapn\nOska,2,club", "Did you mean 'weapon'"),
        ("Name,Levle,HP\nOska,2,9", "Did you mean 'level'"),
        ("Name,HP,Hit points\nOska,2,9", "head the same stat"),
        ("Name,HP,AC value\nOska,9,2", "is 'AC value' the AC?"),
        ("Name,HP,Wounds\nOska,9,2", "whether HP already counts"),
        ("No.,Name,HP\n1,Oska,4\n3,Bob,5", "count fighters or number the rows"),
        ('Name,HP,Notes\nOska,9,"tall\nBob,3,x', "row 2: a quote opens a cell"),
        ("Name  Level  HP  AC\nBob          3   4", "line 2: there are 3 cells"),
        ("Name,HP", "no fighters were found"),
    ],
)
def test_refused_with_the_place_and_the_cause(text, cause):
    with pytest.raises(BadInput) as refused:
        parse_roster(text)
    assert cause in str(refused.value)


def test_merged_cells_and_formulas(tmp_path):
    path = tmp_path / "gang.xlsx"
    rows = [
        ["Gang"],
        ["Name", "Class", "HP", "STR"],
        ["A", "Spider", 4, "=+1"],
        ["Reserves"],
        ["B", "Vox", 5, 4],
        ["C", None, 6],
    ]
    book = workbook(path, Notes=[["Meet at dusk"]], Gang=rows)
    for cells in ("A1:D1", "A4:D4", "B5:B6"):
        book["Gang"].merge_cells(cells)
    book["Gang"]["D5"].number_format = "+0;-0"
    book.save(path)
    roster = load_roster(path)
    assert [(each.class_name, each.str_mod) for each in roster.fighters] == [("Spider", 1), ("Vox", 4), ("Vox", 0)]
    assert roster.skipped == ("row 1: 'Gang'", "row 4: 'Reserves'", "sheet 'Notes'")


@pytest.mark.parametrize(("hp", "cause"), [(datetime.date(2026, 7, 9), "into a date"), ("=C2+1", "no saved result")])
def test_workbook_cells_that_are_refused(hp, cause, tmp_path):
    workbook(tmp_path / "gang.xlsx", Gang=[["Name", "HP"], ["Oska", hp]])
    with pytest.raises(BadInput, match=f"row 2, HP: .*{cause}"):
        load_roster(tmp_path / "gang.xlsx")


def test_of_two_sheets_with_fighters_one_must_be_picked(tmp_path):
    path = tmp_path / "gang #1.xlsx"
    workbook(path, Docks=ROWS, Old=[["Bob, hp 3"]])
    with pytest.raises(BadInput, match="'Docks', 'Old' all have fighters"):
        load_roster(path)
    assert load_roster(f"{path}#old").fighters == (Fighter("Bob", 3),)
    assert load_roster(f"{path}#Docks#tirrit").fighters == GANG[1:]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("</sheetData>", "</sheetData>" + " " * 11_000_000, "too big"),
        ("</sheetData>", '</sheetData><mergeCells><mergeCell ref="A9:XFD1048576"/></mergeCells>', "too big"),
        ("<worksheet", '<!DOCTYPE w [<!ENTITY a "b">]><worksheet', "not an xlsx workbook"),
        ("</sheetData>", "", "not an xlsx workbook"),
    ],
    ids=["bomb", "merged", "entities", "damaged"],
)
def test_workbooks_that_would_hang_or_crash(old, new, cause, tmp_path):
    workbook(tmp_path / "good.xlsx", Gang=ROWS)
    with (
        zipfile.ZipFile(tmp_path / "good.xlsx") as good,
        zipfile.ZipFile(tmp_path / "bad.xlsx", "w", zipfile.ZIP_DEFLATED) as bad,
    ):
        for name in good.namelist():
            bad.writestr(name, good.read(name).replace(old.encode(), new.encode()))
    with pytest.raises(BadInput, match=cause):
        load_roster(tmp_path / "bad.xlsx")


@pytest.mark.parametrize("name", ["<b>Ann</b>", "[red]", "=1+1", "<script>alert(1)</script>", "<img src=x>Ann"])
@pytest.mark.parametrize(
    "form", ["{}, Spider 2, <b>hp</b> 8", "{} (Spider 2; hp 8)", "Name,Class,Level,HP\n{},Spider,2,8"]
)
def test_a_name_that_looks_like_markup_stays_as_typed(name, form):
    (fighter,) = parse_roster(form.format(name)).fighters
    assert (fighter.name, fighter.class_name, fighter.level, fighter.hp) == (name, "Spider", 2, 8)
