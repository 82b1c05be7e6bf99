"""Cuts a clause down to the words that decide, marking every cut."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

CUT = "…"
HEAD = 0.45
"""The share of the room that a clause's first words keep, since they say what is done."""

# A quotation that stops at one of these promises something and withholds it.
_DANGLING = re.compile(
    r"(?i)(?:[\s,;:(/-]|\b(?:seperti|termasuk|meliputi|mencakup|misalnya|contohnya|antara lain"
    r"|yaitu|berupa|dan|atau|serta|maupun|baik|yang|untuk|dari|dengan|dalam|di|ke|pada|oleh|atas"
    r"|sebagai|tidak|bukan|tanpa|kecuali|selain|juga|dalamnya|berbagai|macam|jenis|adalah))+$"
)
_COMMA = re.compile("[,;] ")
_BREAK = re.compile(r"[,;] | (?=\()")
_EXAMPLES = re.compile(r",? (?:seperti|misalnya|antara lain|meliputi|termasuk|kecuali|selain)\b")


class Mark(NamedTuple):
    """Characters `start` to `end` stand for one of the things asked about."""

    start: int
    end: int
    asked: str
    weight: float


def worth(marks: Sequence[Mark]) -> float:
    """Each thing asked about counts once."""
    best: Mapping[str, float] = {m.asked: m.weight for m in sorted(marks, key=lambda m: m.weight)}
    return sum(best.values())


def excerpt(clause: str, marks: Sequence[Mark], limit: int) -> str:
    """The clause's start and, where they come later, the marked words."""
    if not marks or len(clause) <= limit:
        end = _end(clause, 0, limit)
        return clause[:end].lstrip() + CUT * (end < len(clause))
    head = _end(clause, 0, int(HEAD * limit))
    # With the word that leads to it, a later piece reads as the example or exception that it is.
    if (examples := _EXAMPLES.search(clause)) and examples.end() <= HEAD * limit:
        head = examples.end()
    room = limit - head - len(f" {CUT} {CUT}")
    choices = [[(0, _end(clause, 0, limit))]]
    for mark in sorted(marks):
        if (start := _start(clause, mark, room)) > head + 2:
            choices.append([(0, head), (start, _end(clause, start, room + 1, mark.end))])

    def shown(pieces: Sequence[tuple[int, int]]) -> float:
        return worth([m for m in marks if any(a <= m.start and m.end <= b for a, b in pieces)])

    pieces = max(choices, key=shown)
    text = f" {CUT} ".join(clause[start:end] for start, end in pieces).lstrip()
    return text + CUT * (pieces[-1][1] < len(clause))


def _start(clause: str, mark: Mark, room: int) -> int:
    """Where the phrase that holds the mark begins, or else a few words before it."""
    spare = max(room - (mark.end - mark.start), 0)
    earliest = max(mark.start - spare * 2 // 3, 0)
    breaks = [found.end() for found in _COMMA.finditer(clause, earliest, mark.start)]
    return breaks[-1] if breaks else clause.find(" ", earliest, mark.start) + 1 or mark.start


def _end(clause: str, start: int, room: int, keep: int = 0) -> int:
    """Where to stop within `room` characters, one of which is for the mark of a cut."""
    end = len(clause)
    if end - start > room:
        last = start + max(room - 1, 0)
        earliest = max(start + room * 3 // 4, keep)
        breaks = [found.start() for found in _BREAK.finditer(clause, earliest, last + 2)]
        space = clause.rfind(" ", start + 1, last + 1)
        end = breaks[-1] if breaks else space if space > 0 else last
    dangling = _DANGLING.search(clause, max(start + 1, end - 60), end)
    return dangling.start() if dangling else end
