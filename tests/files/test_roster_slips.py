"""Change, drop or double any one character of a good line: nothing is then misread.

The result must be the same fighters, a refusal, or a difference that the new text plainly says. What it plainly says is
found here with a few strict patterns, which share nothing with the reader.
"""

import re
from dataclasses import asdict

import pytest

from grapplewise.files.roster import parse_roster
from grapplewise.rules import BadInput

GOOD = [
    "Ansa, Mercenary 3, hp 14, STR +1, DEX +2, AC 6, dagger",
    "Oska Vell (Merc 2; AC 6; hp 11; D 1-6; S+1 C-1; ML 8)",
    "Tirrit, 3rd level Spider (7 of 9 HP, +2 DEX, martial arts)",
    "Thugs (2): HD 2; hp 9, 7; SZ L; hold damage 1d6",
    "Korr Spartan 7 hp 45 STR +2 AC 4",
    "Grub, hp 5\nOlo, hp 6",
]
KEYS = "alxOS09 ,.:+-("
NEXT = r"(?!(?!str)[^\s,;.:()/]|[./]\d)"  # nothing sticks to the value
SAYS = {
    "hp": r"hp[ :.(]*(?:[\d ]+[,;] ?)*0?{0}(?:" + NEXT + r"|/\d)|(?<![\w/]){0}(?: of \d+)? ?hp",
    "max_hp": r"hp[ :.(]*(?:[\d ]+[,;] ?|\d+/)*0?{0}" + NEXT + r"|(?<![\w/]){0} ?hp",
    "level": r"(?:merc|mercenary|spartan|hd)[ :.-]*0?{0}(?:" + NEXT + r"|[d+-]\d)|\b{0}rd level",
    "ac": r"ac[ :.]*0?{0}" + NEXT,
    "str_mod": r"\b(?:str|s)[ :.]*\+? ?0?{0}" + NEXT,
    "dex_mod": r"\b(?:dex|d)[ :.]*\+? ?0?{0}" + NEXT + r"|{0} ?dex",
    "con_mod": r"\bco?[ :.]*[+-]? ?0?{0}" + NEXT,
    "int_mod": r"\bi[+-]1",
    "size": r"sz {0[0]}\b",
    "hold_damage": r"damage[ :.]*{0}$",
}
# For a stat to go, its label must have become another that is plainly there, or its value must have gone.
GONE = {
    "level": r"(?:merc|mercenary|spartan) *[ ,;.:/()-] *(?:[,;]|hp)|\bsd 2",
    "ac": r"\b(?:al|dc|at) \d|\bac -",
    "str_mod": r"\b[di]\+1|sz s|str -\W",
    "con_mod": r"\b[sdi]-1",
    "size": r"\bs[ad] l",
}


def slips(line):
    for place, letter in enumerate(line):
        for new in ("", letter * 2, *KEYS):
            yield line[:place] + new + line[place + 1 :]


def unexplained(text, fighters, before):
    """The keys in which the fighters differ from `before`, and which `text` does not plainly give."""
    if len(fighters) != len(before):
        return [] if re.search(rf"\b{len(fighters)}\)|x ?{len(fighters)}\b|{len(fighters)} ?x", text) else ["count"]
    wrong = []
    for now, then in zip(map(asdict, fighters), map(asdict, before), strict=True):
        for key in (key for key in now if now[key] != then[key] and key != "str_assumed"):
            value = now[key]
            if key == "name":
                is_plain = re.sub(r" \d$", "", value) in " ".join(text.split())
            elif key == "str_mod" and then["size"]:
                is_plain = now["size"] != then["size"]
            else:
                says = value is not None and key in SAYS and re.search(SAYS[key].format(value), text, re.I)
                is_plain = says or (key in GONE and value in (0, 10, None) and re.search(GONE[key], text, re.I))
            wrong += [] if is_plain else [key]
    return wrong


@pytest.mark.parametrize("line", GOOD)
def test_one_wrong_character_is_never_misread(line):
    before, misread, refused = parse_roster(line).fighters, {}, 0
    for text in sorted(set(slips(line))):
        try:
            misread[text] = unexplained(text, parse_roster(text).fighters, before)
        except BadInput:
            refused += 1
    assert {text: keys for text, keys in misread.items() if keys} == {}
    assert 0 < refused < len(misread) * 4


@pytest.mark.parametrize(
    ("text", "meant"),
    [("Sae F3", "save"), ("wapon: cleaver", "weapon"), ("nno sword", "no"), ("withot sword", "without")],
)
def test_a_slip_in_a_word_that_changes_the_next_is_refused(text, meant):
    with pytest.raises(BadInput, match=f"Did you mean '{meant}"):
        parse_roster(f"Olo, hp 9, {text}")
