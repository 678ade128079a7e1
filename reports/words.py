"""Small things that every answer words alike."""

from collections.abc import Sequence

from ..files.tables import to_table
from ..rules import Side
from ..solver.motives import Motive, Motives


def percent(chance: float) -> str:
    """Never 0% or 100% for what is only nearly so."""
    if 1e-12 < chance < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= chance < 1 - 1e-12 else f"{abs(chance):.1%}"


def number(value: float) -> str:
    """Up to two decimals, and none for a whole number."""
    return f"{round(value, 2) + 0.0:.2f}".rstrip("0").rstrip(".")


def counted(count: float, noun: str) -> str:
    return f"{number(count)} {noun}{'' if number(count) == '1' else 's'}"


def listed(words: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def motive_text(motive: Motive) -> str:
    """For example: hired (a win is worth 3 HP, dropping below half costs 2, never spends below half)."""
    parts = [f"a win is worth {motive.stake:g} HP"]
    if motive.standoff != Motive().standoff:
        parts.append(f"a stand-off {motive.stake * motive.standoff:g}")
    if motive.wound:
        parts.append(f"dropping below half costs {motive.wound:g}")
    if motive.spite:
        parts.append(f"each enemy HP is worth {motive.spite:g}")
    if motive.floor != 1:
        parts.append("never spends below " + ("half" if motive.floor == "half" else f"{motive.floor} HP"))
    return f"{motive.preset} ({', '.join(parts)})" if motive.preset else f"({', '.join(parts)})"


def motives_text(motives: Motives) -> str:
    return "; ".join(f"{side} {motive_text(motives[side])}" for side in Side)


def house_rules_text(house_rules: object) -> str:
    """The switches of any system that are not at their defaults, or nothing."""
    usual, used = to_table(type(house_rules)()), to_table(house_rules)
    changed = {key: used.get(key, "none") for key in {**usual, **used} if usual.get(key) != used.get(key)}
    flat = {
        f"{key}.{name}" if name else key: entry
        for key, value in changed.items()
        for name, entry in (value if isinstance(value, dict) else {"": value}).items()
    }
    return ", ".join(f"{key}={str(value).lower()}" for key, value in flat.items())


def sentence(text: str) -> str:
    """With a capital and a full stop."""
    return text[:1].upper() + text[1:] + ("" if text.endswith(".") else ".")
