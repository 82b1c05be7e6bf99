"""What people's words say about a company's ownership, scale and location.

Each reader takes a whole cell ("Kecil") or a sentence, and gives None when in doubt.
"""

import re
from typing import TypeVar

from tools.kbli.company import Place, Profile, Scale
from tools.reading.places import PLACE, places_in

T = TypeVar("T")

_SCALES: dict[str, Scale] = {
    "mikro": "micro", "micro": "micro", "kecil": "small", "small": "small",
    "menengah": "medium", "medium": "medium", "besar": "large", "large": "large",
}  # fmt: skip
_SIZE = "|".join(_SCALES)
_SIZES = rf"(?:{_SIZE})(?:(?: dan| and| atau| or| to)? (?:{_SIZE})){{0,3}}"
_SCALE = re.compile(
    rf"^{_SIZES}$|\b(?:skala|berskala|scale(?: is)?|usaha) {_SIZES}\b"
    rf"|\b{_SIZES} (?:scale|enterprise)\b"
)
_FOREIGN = re.compile(
    r"\b(?:pma|(?:penanaman )?modal asing|milik asing|foreign (?:owned|investment company))\b"
    r"|^(?:asing|foreign)$"
)
_DOMESTIC = re.compile(
    r"\b(?:pmdn|modal dalam negeri|(?:locally|domestically|indonesian) owned|pt lokal|local pt)\b"
    r"|^(?:lokal|local|domestic|domestik|dalam negeri|nasional)(?: company)?$"
    r"|\b(?:are|is|re) an? (?:local|domestic) company\b"
)
_DENIED = re.compile(r"\b(?:not|non|no|bukan|tidak|tanpa|isn t|aren t)(?: an?)?(?: pt)? $")
# Whom a company serves, or where it sells and buys, says nothing of the company itself.
_OF_OTHERS = re.compile(
    r"\b(?:customers?|clients|suppliers?|farmers|buyers|tourists|pelanggan|pemasok|petani|pembeli"
    r"|made|grown|sourced|serving|serves?|melayani|kepada|lending to|loans to)"
    r"(?: are| for| to| untuk)? $"
)
_LOCATED = re.compile(
    r"\b(?:in|di|provinsi|province|lokasi|location|domisili)"
    r"(?: (?:kota|kabupaten|kab|pulau|daerah|south|north|west|east|central))? "
    rf"{PLACE.pattern}(?:(?: and| dan| or| atau)?(?: di| in)? {PLACE.pattern})*"
    rf"|{PLACE.pattern} based\b"
)
_AROUND_A_PLACE = re.compile(
    r"\b(?:kota|kabupaten|kab|provinsi|prov|d i|indonesia|pusat|selatan|barat|timur|utara"
    r"|south|north|west|east|central|and|dan)\b"
)


def read_profile(text: str) -> Profile:
    return Profile(read_foreign_owned(text), read_scale(text), read_locations(text))


def read_scale(text: str) -> Scale | None:
    phrases = _affirmed(_SCALE, _plain(text))
    return _only({_SCALES[word] for word in " ".join(phrases).split() if word in _SCALES})


def read_foreign_owned(text: str) -> bool | None:
    words = _plain(text)
    answers = {
        not _DENIED.search(_before(found))
        for found in _FOREIGN.finditer(words)
        if not _OF_OTHERS.search(_before(found))
    }
    return _only(answers | {False} if _affirmed(_DOMESTIC, words) else answers)


def read_locations(text: str) -> tuple[Place, ...]:
    """A company can be in several, and a regional rule binds it in each: "Bali, DKI Jakarta"."""
    words = _plain(text)
    only_places = not _AROUND_A_PLACE.sub("", PLACE.sub("", words)).strip()
    phrases = [words] if only_places else _affirmed(_LOCATED, words)
    return places_in(", ".join(phrases))


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.lower()))


def _before(found: re.Match[str]) -> str:
    return found.string[max(0, found.start() - 30) : found.start()]


def _affirmed(pattern: re.Pattern[str], words: str) -> list[str]:
    return [
        found[0]
        for found in pattern.finditer(words)
        if not _DENIED.search(_before(found)) and not _OF_OTHERS.search(_before(found))
    ]


def _only(answers: set[T]) -> T | None:
    return answers.pop() if len(answers) == 1 else None
