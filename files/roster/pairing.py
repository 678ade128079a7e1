"""Which number goes with which label.

GMs write `HP 11` and `11 HP`, often in one line and with no commas. So every way of pairing neighbours is costed, and
the line is read only if one way is cheaper than all the others.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...rules.errors import BadInput, quote
from .tokens import Kind, Token
from .words import ABILITIES, HP_KEYS

_LISTED, _STRAY, _FAULT = 1, 2, 1000
_LONGEST_LIST = 100
_LIST_MARKS = (",", "&", "and")


class Step(NamedTuple):
    """Tokens that belong together: a label and its values, or one token alone."""

    tokens: Sequence[Token]
    cost: int = 0

    @property
    def head(self) -> Token:
        return self.tokens[-1] if self.tokens[0].kind is Kind.VALUE else self.tokens[0]

    @property
    def values(self) -> list[str]:
        return [token.text for token in self.tokens if token.kind is Kind.VALUE]


def clauses(tokens: Sequence[Token]) -> list[list[Token]]:
    """The tokens cut after each break."""
    found: list[list[Token]] = [[]]
    for token in tokens:
        found[-1].append(token)
        if token.kind is Kind.BREAK:
            found.append([])
    return found


def pair(tokens: Sequence[Token], line: str) -> list[Step]:
    worded: list[bool] = []
    for clause in clauses(tokens):
        worded += [any(_is_word(token) for token in clause)] * len(clause)
    costs = [0] * (len(tokens) + 1)
    best: list[list[Step]] = [[] for _ in tokens]
    for index in reversed(range(len(tokens))):
        steps = [(step.cost + costs[index + len(step.tokens)], step) for step in _steps(tokens, index, worded[index])]
        costs[index] = min(cost for cost, _ in steps)
        best[index] = [step for cost, step in steps if cost == costs[index]]
    chosen = _follow(best, 0)
    for step in chosen:
        if step.cost == _FAULT:
            raise _fault(step.head, _clause_text(tokens, step.head, line))
    for one, other in zip(_used(chosen), _used(_follow(best, -1)), strict=False):
        if one != other:
            text = _clause_text(tokens, one.head, line)
            raise BadInput(f"in {quote(text)}, which number goes with which label? Put commas between the stats")
    return chosen


def _is_word(token: Token) -> bool:
    return token.kind is Kind.OTHER or (token.kind is Kind.WORD and any(map(str.isalpha, token.text)))


def _follow(best: list[list[Step]], choice: int) -> list[Step]:
    steps, index = [], 0
    while index < len(best):
        steps.append(best[index][choice])
        index += len(steps[-1].tokens)
    return steps


def _used(steps: list[Step]) -> list[Step]:
    return [step for step in steps if step.head.kind in (Kind.LABEL, Kind.CLASS)]


def _steps(tokens: Sequence[Token], index: int, worded: bool) -> Iterator[Step]:
    token = tokens[index]
    after = [each.kind for each in tokens[index + 1 : index + 3]]
    if token.kind is Kind.VALUE:
        is_roll = re.search(r"d\d|\d-\d|['’\"”]", token.text, re.I)
        yield Step([token], _STRAY if worded or is_roll else _FAULT)
        if after[:1] in ([Kind.LABEL], [Kind.OTHER]) and not _may_be_negative(tokens, index):
            yield Step(tokens[index : index + 2])
        if not index or tokens[index - 1].kind is not Kind.WORD:
            for size, end in enumerate(_list_ends(tokens, index), start=1):
                if end < len(tokens) and tokens[end].key in HP_KEYS:
                    yield Step(tokens[index : end + 1], size * _LISTED)
        return
    yield Step([token], _FAULT if token.kind is Kind.LABEL else 0)
    # A class takes only a bare number, as its level.
    if after[:1] == [Kind.VALUE] and token.kind in (Kind.LABEL, Kind.OTHER, Kind.CLASS):
        if token.kind is not Kind.CLASS or tokens[index + 1].text.isdecimal():
            yield Step(tokens[index : index + 2])
        for size, end in enumerate(_list_ends(tokens, index + 1) if token.key in HP_KEYS else (), start=1):
            if end == len(tokens) or tokens[end].kind is not Kind.WORD:
                yield Step(tokens[index:end], size * _LISTED)
    if token.kind is Kind.LABEL and after and tokens[index + 1].text == "-":
        yield Step([token], _STRAY)  # a dash for none
    # A dash is a minus before anything that can be negative.
    if token.key in (*HP_KEYS, "level", "hd") and after == [Kind.BREAK, Kind.VALUE] and tokens[index + 1].text == "-":
        yield Step(tokens[index : index + 3], _LISTED)


def _may_be_negative(tokens: Sequence[Token], index: int) -> bool:
    """Whether this is the 1 of `- 1 DEX`, where the dash may be a minus or only a break."""
    is_dashed = index > 0 and tokens[index - 1].text == "-" and tokens[index].text.isdecimal()
    return is_dashed and tokens[index + 1].key.rstrip("+") in ABILITIES


def _list_ends(tokens: Sequence[Token], first: int) -> Iterator[int]:
    """Where a list such as `4, 3 and 5` could end, for each value after the first."""
    marked = False
    for index in range(first + 1, min(len(tokens), first + 2 * _LONGEST_LIST)):
        if tokens[index].text.casefold() in _LIST_MARKS:
            marked = True
        elif marked and re.fullmatch(r"\d+(?:(?: ?/ ?| of )\d+)?", tokens[index].text):
            marked = False
            yield index + 1
        else:
            return


def _clause_text(tokens: Sequence[Token], token: Token, line: str) -> str:
    clause = [each for each in next(each for each in clauses(tokens) if token in each) if each.kind is not Kind.BREAK]
    return line[clause[0].start : clause[-1].end]


def _fault(token: Token, clause: str) -> BadInput:
    if token.kind is Kind.LABEL:
        return BadInput(
            f"{token.value} has no number of its own in {quote(clause)}. Write it as in hp 11, STR +1, AC 6"
        )
    return unlabelled(clause)


def unlabelled(text: str) -> BadInput:
    return BadInput(f"the numbers have no labels in {quote(text)}. Label each one, as in level 2, hp 11, STR +1")
