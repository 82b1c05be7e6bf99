"""Splits an official description into what it covers and what it excludes."""

import re
from dataclasses import dataclass
from functools import lru_cache

# The source misspells "Subgolongan" and "tidak", and sometimes drops or moves the "ini".
_LEVEL = r"Kelompok|Su[bgd]{2}olongan|Golongan(?: pokok)?|Kategori"
_SUBJECT = rf"(?:(?:{_LEVEL}|Kegiatan) ini|(?-i:{_LEVEL}))"
_OPENING = re.compile(
    r"(?=[ksgt][euoai][lbtgd])"  # Adds nothing to the meaning, but makes the scan faster.
    rf"(?:{_SUBJECT} (?:juga )?(?P<negated>ti?dak (?:ini )?)?(?:juga )?"
    r"(?:mencakup|meliputi|termasuk(?=:| ?-))(?: juga)?:?"
    r"|(?<=\. )(?P<bare>Tidak (?:termasuk|mencakup)))",
    re.IGNORECASE,
)
_BULLET = re.compile(r"(?:^|[\s:;])-\s|-\s(?=[A-Z])")
_SENTENCE_END = re.compile(r"(?<!s\.d)(?<!dsb)(?<!dll)\.(?:\s+(?=[A-Z])|(?=[A-Z][a-z]{4}))")
# A word or two before a list, which say nothing as a clause of their own.
_LEAD_IN = re.compile(r"^\s*(\w+(?: \w+)?):? -\s")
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


@lru_cache(maxsize=8192)
def parse_notes(description: str) -> Notes:
    covers: list[str] = []
    exclusions: list[Exclusion] = []
    for negated, passage in _passages(description):
        for clause in _clauses(passage):
            if negated or _places_elsewhere(clause):
                exclusions.append(Exclusion(_SEE.sub("", clause), _pointed_codes(clause)))
            elif not clause.startswith("Lihat "):
                covers.append(clause)
    return Notes(tuple(covers), tuple(exclusions))


def _passages(description: str) -> list[tuple[bool, str]]:
    passages = []
    start, negated = 0, False
    for opening in _OPENING.finditer(description):
        passages.append((negated, description[start : opening.start()]))
        start, negated = opening.end(), bool(opening["negated"] or opening["bare"])
    return [*passages, (negated, description[start:])]


def _clauses(passage: str) -> list[str]:
    items = _BULLET.split(_LEAD_IN.sub(r"\1 ", passage))
    pieces = (piece for item in items for piece in _SENTENCE_END.split(item))
    return [clause for piece in pieces if len(clause := piece.strip(" .;:,-")) > 2]


def _places_elsewhere(clause: str) -> bool:
    placed = _PLACED_ELSEWHERE.search(clause)
    return placed is not None and not _NOT_ELSEWHERE.search(clause[: placed.start()])


def _pointed_codes(clause: str) -> tuple[str, ...]:
    pointer = _POINTER.search(clause)
    found = re.findall(r"\b\d{2,5}\b", clause[pointer.end() :]) if pointer else []
    return tuple(dict.fromkeys(found))
