"""What the scanner finds, and the small tools that its recognisers share."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

Kind = Literal[
    "code",  # the five digits
    "number",  # two to four digits that nothing explains, so perhaps a group of codes
    "amount",  # this and the next five: a tuple of keys, as a range or a list has several
    "percentage",
    "period",
    "date",
    "article",
    "regulation",
    "standard",
    "quantity",
    "postcode",
    "phone",
    "identifier",  # a link, or the number of a document or an account
    "edition",  # the Edition that the codes are said to be in
    "target_edition",  # one that they are to be brought to, or that is only asked about
    "code_edition",  # that of the one code before it
    "company",  # the name
    "place",  # the Place where something is
    "place_name",  # a Place that only names something: "kopi Toraja", "Jl. Bali"
    "location_count",  # "3 stores", "three regencies"
    "ownership",  # whether it is foreign
    "foreign_share",  # in percent
    "scale",
    "existing",  # whether the company is already there
]


class Span(NamedTuple):
    kind: Kind
    start: int
    end: int
    value: Any = None
    """Its type goes with the kind, as noted there."""


MASK = "\0"
"""Stands for each character that an earlier recogniser took. It is neither a letter nor a space."""
NEAR, FAR = 40, 200
"""A span is judged by this many characters on each side, which keeps the scan linear."""

_WORD = re.compile(r"[^\W_]+")
_NEXT_WORD = re.compile(r"[ -]{1,3}([^\W\d_]+)")


def verbose_pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.VERBOSE)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def plain(text: str) -> str:
    """Without invisible or full-width characters, and with one kind of line break."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("’", "'")
        text = "".join(each for each in text if unicodedata.category(each) != "Cf")
    return "\n".join(text.replace(MASK, " ").splitlines())


def masked(text: str, spans: Iterable[Span], mask: str = MASK) -> str:
    """The spans must be in order."""
    pieces, position = [], 0
    for span in spans:
        start = max(span.start, position)
        pieces += [text[position:start], mask * (span.end - start)]
        position = max(span.end, position)
    return "".join(pieces) + text[position:]


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def line_before(text: str, position: int, reach: int = NEAR) -> str:
    return text[max(0, position - reach) : position].rpartition("\n")[2]


def word_before(text: str, position: int) -> str:
    """In lower case; empty when punctuation, a number or another span is there instead."""
    found = _NEXT_WORD.match(text[max(0, position - NEAR) : position][::-1])
    return found[1][::-1].lower() if found else ""


def word_after(text: str, position: int) -> str:
    found = _NEXT_WORD.match(text, position, position + NEAR)
    return found[1].lower() if found else ""
