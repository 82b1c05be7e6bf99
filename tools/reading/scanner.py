"""Text to typed spans. Every reader of messages and files asks here what a number or a name is.

The recognisers run in order, and each sees only what the earlier ones left: the 14001 of
"ISO 14001" is gone before codes are sought, and the Bali of "PT Bali Jaya" before places are.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from tools.reading.recognisers import (
    citations,
    codes,
    companies,
    editions,
    measures,
    places,
    qualifiers,
)
from tools.reading.spans import Kind, Span, masked, plain

Recogniser = Callable[[str], Iterator[Span]]

_DIGIT = re.compile(r"\d")
_ORDER: tuple[Recogniser, ...] = (
    citations.contacts,
    companies.recognise,
    companies.with_form_last,
    citations.standards,
    editions.on_codes,
    measures.dates,
    citations.regulations,
    citations.articles,
    qualifiers.shares,
    qualifiers.splits,
    measures.measures,
    qualifiers.location_counts,
    codes.recognise,
    editions.recognise,
    codes.short_numbers,
    qualifiers.ages,
    qualifiers.ownerships,
    qualifiers.scales,
    places.recognise,
    qualifiers.bare_words,
)
_NEED_A_DIGIT = {
    citations.standards, editions.on_codes, measures.dates, citations.regulations,
    citations.articles, qualifiers.shares, qualifiers.splits, codes.recognise,
    codes.short_numbers,
}  # fmt: skip
# Later recognisers judge their words by the numbers beside them.
_LEFT_IN_VIEW = ("code", "number")
_LONGEST_REMEMBERED = 10_000


def scan(text: str) -> list[Span]:
    """In order and without overlap. Positions are in `plain(text)`."""
    return list(_scan(text) if len(text) <= _LONGEST_REMEMBERED else _scan.__wrapped__(text))


def spans_of(text: str, *kinds: Kind) -> list[Span]:
    return [span for span in scan(text) if span.kind in kinds]


@lru_cache(maxsize=256)
def _scan(text: str) -> tuple[Span, ...]:
    """Remembered, since several readers ask about each message, and a sheet repeats its cells."""
    rest = plain(text).replace("_", " ")
    has_digit = _DIGIT.search(rest)
    spans: list[Span] = []
    for recognise in _ORDER:
        if (has_digit or recognise not in _NEED_A_DIGIT) and (found := list(recognise(rest))):
            spans += found
            rest = masked(rest, (span for span in found if span.kind not in _LEFT_IN_VIEW))
    return tuple(sorted(spans, key=lambda span: span.start))
