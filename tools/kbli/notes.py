"""Splits an official description into what it covers and what it excludes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from tools.kbli.errata import mended

# The source misspells "tidak", and sometimes drops or moves the "ini".
_LEVEL = r"Kelompok|Subgolongan|Golongan(?: pokok)?|Kategori"
_SUBJECT = rf"(?:(?:{_LEVEL}|Kegiatan) ini|(?-i:{_LEVEL}))"
_OPENING = re.compile(
    r"(?=[ksgt][euoai][lbtgd])"  # Adds nothing to the meaning, but makes the scan faster.
    rf"(?:{_SUBJECT} (?:juga )?(?P<negated>ti?dak (?:ini )?)?(?:juga )?"
    r"(?:mencakup|meliputi|termasuk(?=:| ?-))(?: juga)?:?"
    r"|(?<=\. )(?P<bare>Tidak (?:termasuk|mencakup)))",
    re.IGNORECASE,
)
_BULLET = re.compile(r"(?:^|[\s:;])-\s(?!\d+ tahun)|-\s(?=[A-Z])")
_SENTENCE_END = re.compile(r"(?<!s\.d)(?<!dsb)(?<!dll)\.(?:\s+(?=[A-Z])|(?=[A-Z][a-z]{4}))")
# A word or two before a list, which say nothing as a clause of their own.
_LEAD_IN = re.compile(r"^\s*(\w+(?: \w+)?):? -\s")
# So does a clause that breaks off to list its examples.
_BREAKS_OFF = re.compile(
    r"\b(seperti|termasuk|meliputi|mencakup|misalnya|antara lain|yaitu|berikut|untuk|dalam|dari)"
    r" ?:?(?: -)+\s"
)
# KBLI 2020 words most exclusions as "X is placed in group N".
_PLACED_ELSEWHERE = re.compile(
    r"\b(?:dimasukk?an|dicakup|tercakup|termasuk|diklasifikasikan|masuk|digolongkan)"
    r" (?:ke ?|di ?)?(?:dalam |pada )?(?:kelompok|subgolongan|golongan(?: pokok)?) \d{2,5}"
)
_NOT_ELSEWHERE = re.compile(r"\b(?:tidak|belum|selain|yang)\b(?: \w+){0,2} $")
_POINTER = re.compile(r"\b(?:lihat|kelompok|subgolongan|golongan|pokok)\s+(?=\d{2,5}\b)")
_SEE = re.compile(
    r"[\s,;]*\(lihat [^)]*\)|[\s,;]*\blihat (?:[a-z]+ ){0,2}(?:\d|[A-V]\b).*"
    r"|, subgolongan \d{4}$"
)


@dataclass(frozen=True, slots=True)
class Exclusion:
    text: str
    see: tuple[str, ...]
    """Codes as printed, at any level. Some exist in no edition, so look each one up."""


@dataclass(frozen=True, slots=True)
class Notes:
    covers: tuple[str, ...]
    exclusions: tuple[Exclusion, ...]
    asides: frozenset[str]
    """What it "also covers": borderline cases, which do not define the code."""


@lru_cache(maxsize=8192)
def parse_notes(description: str) -> Notes:
    covers: list[str] = []
    exclusions: list[Exclusion] = []
    asides: set[str] = set()
    for opening, passage in _passages(mended(description)):
        negated = opening and (opening["negated"] or opening["bare"])
        is_aside = opening and "juga" in opening[0] and bool(covers)
        for clause in _clauses(passage):
            if negated or _places_elsewhere(clause):
                exclusions.append(Exclusion(_SEE.sub("", clause), _pointed_codes(clause)))
            elif not clause.startswith("Lihat "):
                covers.append(clause)
                if is_aside:
                    asides.add(clause)
    return Notes(tuple(covers), tuple(exclusions), frozenset(asides))


def _passages(description: str) -> Iterator[tuple[re.Match[str] | None, str]]:
    """Each stretch of text, with the words that open it."""
    start, last = 0, None
    for opening in _OPENING.finditer(description):
        yield last, description[start : opening.start()]
        start, last = opening.end(), opening
    yield last, description[start:]


def _clauses(passage: str) -> list[str]:
    items = _BULLET.split(_BREAKS_OFF.sub(r"\1 ", _LEAD_IN.sub(r"\1 ", passage)))
    pieces = (piece for item in items for piece in _SENTENCE_END.split(item))
    return [clause for piece in pieces if len(clause := piece.strip(" .;:,-")) > 2]


def _places_elsewhere(clause: str) -> bool:
    placed = _PLACED_ELSEWHERE.search(clause)
    return placed is not None and not _NOT_ELSEWHERE.search(clause[: placed.start()])


def _pointed_codes(clause: str) -> tuple[str, ...]:
    pointer = _POINTER.search(clause)
    found = re.findall(r"\b\d{2,5}\b", clause[pointer.end() :]) if pointer else []
    return tuple(dict.fromkeys(found))
