"""The library's messages name arguments, in backticks. The command line names its flags."""

import re
from collections.abc import Collection

_ARGUMENT = re.compile(r"`([a-z_]+(?:\.[\w.]+)?)(?:=([^`\s]+))?`")


def with_flags(message: str, flags: Collection[str]) -> str:
    """`message` for a command that has these flags. What it has no flag for stays as it is.

    >>> with_flags("Try `rounds=1`, `exact=True` or `house_rules.hp_cap=9`", ["--rounds", "--exact", "--rule"])
    'Try --rounds 1, --exact or --rule hp_cap=9'
    """

    def typed(found: re.Match[str]) -> str:
        name, value = found.groups()
        if "." in name:  # a place in a scenario, as `change_scenario` takes it
            flag = "--rule" if name.startswith("house_rules.") else "--set"
            words = [flag, found[0].strip("`").removeprefix("house_rules.")]
        else:
            words = [
                f"--{name.strip('_').replace('_', '-')}",
                *([] if value in (None, "True") else [value.strip("'\"")]),
            ]
        return " ".join(words) if words[0] in flags else found[0]

    return _ARGUMENT.sub(typed, message)
