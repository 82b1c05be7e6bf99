"""The KBLI codes of a text, with their titles and editions."""

import re
import unicodedata
from dataclasses import replace
from itertools import pairwise

from tools.kbli.catalogue import Edition
from tools.kbli.company import GivenCode
from tools.reading.recognisers.codes import ADDRESS, FIVE_DIGITS
from tools.reading.recognisers.editions import EDITIONS, speaks_of_conversion
from tools.reading.scanner import scan, spans_of
from tools.reading.spans import FAR, line_before, plain, verbose_pattern
from tools.reading.titles import title_after, title_before

__all__ = [
    "ADDRESS", "EDITIONS", "codes_in", "find_codes", "normalise_code", "speaks_of_conversion",
    "stated_edition", "typed_codes", "verbose_pattern",
]  # fmt: skip

_LETTER = re.compile(r"[^\W\d]")


def find_codes(text: str) -> list[GivenCode]:
    """Every five-digit code, known or not, in order and with repeats."""
    text = plain(text)
    starts = [number.start() for number in FIVE_DIGITS.finditer(text)]
    if not starts:
        return []
    if len(text) == 5:
        return [GivenCode(text)]
    spans = scan(text)
    own_editions = {span.start: span for span in spans if span.kind == "code_edition"}
    headings = {span.end: span.value for span in spans if span.kind == "edition"}
    codes = {span.start for span in spans if span.kind == "code"}
    found, previous_end, gap_is_taken = [], 0, False
    for start, next_start in pairwise([*starts, len(text)]):
        before = line_before(text, start, min(FAR, start - previous_end))
        end = previous_end = start + 5
        if start not in codes:
            gap_is_taken = False
            continue
        own = own_editions.get(end)
        after = text[own.end if own else end : min(next_start, end + FAR)].partition("\n")[0]
        title = title_after(before, after) if _LETTER.search(after) else ""
        is_free = not title and not (gap_is_taken and text[start - len(before) - 1] != "\n")
        gap_is_taken = bool(title)
        if is_free and _LETTER.search(before):
            title = title_before(before)
        heading = headings.get(start - len(before) + len(before.rstrip(" :")))
        found.append(GivenCode(text[start:end], title, own.value if own else heading))
    return found


def codes_in(text: str) -> tuple[GivenCode, ...]:
    """As `find_codes`, each with the edition that the text states."""
    with_edition = typed_codes(text)
    return tuple(with_edition.get(given.code, given) for given in find_codes(text))


def typed_codes(text: str) -> dict[str, GivenCode]:
    """Higher levels count too, so that the model can ask about "4651"."""
    edition = stated_edition(text)
    groups = [GivenCode(span.value) for span in spans_of(text, "number")]
    return {
        given.code: replace(given, edition=given.edition or edition)
        for given in (*groups, *find_codes(text))
    }


def stated_edition(text: str) -> Edition | None:
    """The edition that the text says its codes are in, not the one to convert them to."""
    if not re.search(r"(?i)20|lama|old", plain(text)):
        return None
    spans = scan(" ".join(text.split()))
    stated: set[Edition] = {span.value for span in spans if span.kind == "edition"}
    own: list[Edition] = [span.value for span in spans if span.kind == "code_edition"]
    if len(own) == sum(span.kind == "code" for span in spans):
        stated.update(own)
    return stated.pop() if len(stated) == 1 else None


def normalise_code(text: str) -> str | None:
    """One typed code at any level. Never padded: four digits typed in a message are a class."""
    bare = re.sub(r"[\s.:`*]", "", unicodedata.normalize("NFKC", text)).upper()
    bare = bare.removeprefix("KODE").removeprefix("KBLI")
    return bare if re.fullmatch(r"[A-V]|[0-9]{2,5}", bare) else None
