"""Reads text that is only a list of codes, perhaps with titles, an edition and a profile."""

import re
import unicodedata
from dataclasses import replace

from tools.base.language import UserError
from tools.kbli.company import Company, GivenCode, Profile
from tools.reading.codes import EDITIONS, find_codes, stated_edition
from tools.reading.places import PLACE, places_in
from tools.reading.profile_words import read_foreign_owned, read_scale

_NUMBER = re.compile(r"(?<!\d)(\d{2,6})(?!\d)(?: ?[(/](?:kbli ?)?(202[05])\b\)?)?")
_LIST_MARK = re.compile(r"(?m)^\s*\d{1,3}[.)]\s+(?=\D*\d{4})")
_TARGET_EDITION = re.compile(r"\b(?:to|into|ke|menjadi) (?:kbli ?)?2025\b")
_YEAR = re.compile(r"(?<![\d(/])(?<!\(kbli )202[05](?!\d)")
_PROFILE_WORDS = re.compile(
    r"\b(?:pma|pmdn|foreign[ -]owned|(?:skala |scale )?(?:mikro|micro|kecil|small|menengah|medium"
    rf"|besar|large)(?: scale)?)\b|{PLACE.pattern}"
)
_FILLER = re.compile(
    r"\b(?:kbli|kode|codes?|edisi|edition|from|dari|and|dan|vs|versus|with|dengan|or|atau|in|di"
    r"|for|untuk|as|sebagai|an?|pt|company|perusahaan|please|tolong|lama|old)\b|[\W_]"
)
_MOST_COMPANIES = 10
_COMPANY = re.compile(
    r"(?<![^\s;,(])((?:PT|CV|UD)\b\.?(?:(?: |(?<=\.))(?!PMA|PMDN|KBLI)[A-Z&][\w'&-]*)+)"
)


def by_company(text: str) -> list[tuple[str, str]]:
    """Each name with the text under it, when two or more companies have codes of their own."""
    intro, *pieces = _COMPANY.split(text)
    named = [
        (name, f"{intro} {rest}")
        for name, rest in zip(pieces[::2], pieces[1::2], strict=True)
        if find_codes(rest)
    ]
    if len(named) > _MOST_COMPANIES:
        raise UserError(
            f"Type at most {_MOST_COMPANIES} companies at once, or attach them as a file.",
            f"Ketik paling banyak {_MOST_COMPANIES} perusahaan, atau lampirkan sebagai berkas.",
        )
    return named if len({name for name, _ in named}) > 1 and not find_codes(intro) else []


def read_list(text: str) -> Company | None:
    """None when the text says more than that, and so needs the model."""
    text = unicodedata.normalize("NFKC", text)
    titled = _titled_codes(text)
    bare = text
    for given in titled.values():
        bare = re.sub(r"\s+".join(map(re.escape, given.title.split())), " ", bare)
    bare = _TARGET_EDITION.sub(" ", _LIST_MARK.sub(" ", bare.lower()))
    # Alone, 2020 and 2025 are classes; beside a code they are editions.
    years = set(_YEAR.findall(bare)) if _NUMBER.search(_YEAR.sub(" ", bare)) else set()
    numbers = _NUMBER.findall(_YEAR.sub(" ", bare) if years else bare)
    words = _NUMBER.sub(" ", bare)
    if not numbers or len(years) > 1 or _FILLER.sub("", _PROFILE_WORDS.sub(" ", words)):
        return None
    edition = EDITIONS[years.pop()] if years else stated_edition(text)
    codes = tuple(
        replace(titled.get(code, GivenCode(code)), edition=EDITIONS.get(year) or edition)
        for code, year in numbers
    )
    return Company(codes, _profile(words))


def _titled_codes(text: str) -> dict[str, GivenCode]:
    """Words beside a code are its title in a list of lines, or after a dash or in brackets."""
    codes = [
        given
        for given in find_codes(text)
        if given.title
        and _FILLER.sub("", _PROFILE_WORDS.sub("", given.title.lower())).strip("0123456789")
    ]
    is_list = len(codes) > 1 and "\n" in text.strip()
    return {
        given.code: given
        for given in codes
        if "?" not in text
        and (is_list or re.search(rf"{given.code}\s*[-–—(]|\({given.code}\)", text))
    }


def _profile(words: str) -> Profile:
    phrases = [match[0] for match in _PROFILE_WORDS.finditer(words)]
    return Profile(
        read_foreign_owned(words),
        next(filter(None, map(read_scale, phrases)), None),
        places_in(words),
    )
