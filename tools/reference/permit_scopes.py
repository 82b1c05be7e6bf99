"""Picks the scope of a code that fits a described business."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, utils

from tools.kbli.catalogue import Entry
from tools.reference.permits import Scope
from tools.search.engine import Search

_WHOLE = re.compile(r"(?i)(?:seluruh(?:nya)?|semua)\W*")
_EXCEPT = re.compile(r"(?i)\b(?:kecuali|selain|tidak termasuk|di ?luar)\b")
_LIKE_THE_TITLE = 70


@dataclass(frozen=True, slots=True)
class Fit:
    at: int
    described: bool
    """The description points to it, and it is not just the usual one."""


def fitting_scope(
    scopes: Sequence[Scope], entry: Entry, description: str, scale: str | None, search: Search
) -> Fit:
    """It may have no row at the scale: a day spa is no medical spa for being large."""
    if len(scopes) < 2:
        return Fit(0, False)
    covered = [_EXCEPT.split(scope.name)[0] for scope in scopes]
    texts = [entry.title, *(scope.name for scope in scopes)]
    title, *marks = search.marks(description, texts)
    asked = [
        {mark.asked: mark.weight for mark in own if mark.start < len(text)}
        for own, text in zip(marks, covered, strict=True)
    ]
    # A word of the code's title describes the code, and so no one scope of it.
    general = {mark.asked for mark in title}
    worths = [sum(w for word, w in own.items() if word not in general) for own in asked]

    def fit(at: int) -> tuple[float, bool, bool, float]:
        the_rest = not covered[at].strip() or bool(_WHOLE.fullmatch(covered[at]))
        like = fuzz.token_set_ratio(covered[at], entry.title, processor=utils.default_process)
        has_row = bool(scopes[at].at(scale))
        usual = the_rest and bool(scopes[at].name)
        return worths[at], usual, has_row, like if like >= _LIKE_THE_TITLE else 0

    best = max(range(len(scopes)), key=fit)
    return Fit(best, worths[best] > 0 and worths.count(worths[best]) == 1)


def is_whole(scope: Scope) -> bool:
    return bool(_WHOLE.fullmatch(scope.name))
