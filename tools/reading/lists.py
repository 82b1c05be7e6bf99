"""Reads text that is only a list of codes, perhaps with titles, an edition and a profile."""

import re
from dataclasses import replace
from itertools import pairwise

from tools.base.remarks import Problem
from tools.kbli.catalogue import Edition
from tools.kbli.company import Company, GivenCode, Profile
from tools.kbli.sectors import sectors_in
from tools.reading.changes import updated
from tools.reading.codes import EDITIONS, find_codes, stated_edition
from tools.reading.names import name_key
from tools.reading.profile_words import FACTS, read_cell
from tools.reading.scanner import scan, spans_of
from tools.reading.spans import Kind, Span, masked, plain, word_set, words_of
from tools.reading.vocabulary import DOING, FILLER, GRAMMAR, PAPERS

_NUMBER = re.compile(r"(?<!\d)\d{2,6}(?!\d)")
_LIST_MARK = re.compile(r"(?m)(?:^[ \t]*\d{1,3}|(?<= )\d)[.)]\s+(?=\D{0,200}\d{4})")
_TITLE_IS_SET_OFF = re.compile(r"(\d{5})\s{0,3}[-–—(]|\((\d{5})\)")
_EDITIONS: tuple[Kind, ...] = ("edition", "target_edition", "code_edition")
_BESIDE_A_LIST = FILLER | word_set("to into ke menjadi non not bukan tidak outside of luar")
_OWNED_BY = re.compile(r"(?i)(?:\b(?:for|untuk|utk|buat) |[(=–—-] ?)$")
_LABEL = re.compile(
    r"(?:^|[;,\n]|\b(?i:audit|check|periksa|cek):? ) ?(?!(?i:audit|check|periksa|cek)\b)"
    r"((?:[A-Z][a-z'&]{1,30} ){0,3}[A-Z][a-z'&]{1,30})(:? ?)(?=\d{5})"
)
# These head a part of one company's list.
_HEADINGS = GRAMMAR | FILLER | DOING | PAPERS | word_set(
    """main primary secondary supporting additional other others current existing proposed new
    before after option plus activity activities business wholesale retail trading trade import
    online offline shop store services utama pendukung penunjang tambahan lain lainnya usulan baru
    sebelum sesudah opsi kegiatan usaha grosir eceran ritel perdagangan impor jasa"""
)  # fmt: skip
_FOR_ALL = re.compile(r"(?i)\b(?:both|all|keduanya|semua(?:nya)?)(?: are)? (?!.{0,200}\d{5})")
_MOST_COMPANIES = 10
_NOBODY = Profile()


def by_company(text: str, fewest: int = 2) -> list[tuple[str, str]]:
    """Each name with the text under it, when so many companies have codes of their own."""
    text = plain(text)
    if len(names := _names(text)) < fewest:
        return []
    edges = [0, *(edge for name in names for edge in (name.start, name.end)), len(text)]
    intro, *pieces = (text[start:end] for start, end in list(pairwise(edges))[::2])
    if find_codes(intro):
        # "46511 for PT Alfa; 47401 for PT Beta"
        if not all(map(_OWNED_BY.search, (intro, *pieces[:-1]))) or find_codes(pieces[-1]):
            return []
        last, *for_all = _FOR_ALL.split(pieces[-1], maxsplit=1)
        before = [_OWNED_BY.sub("", piece) for piece in (intro, *pieces[:-1])]
        # What follows a name, up to the next code, is about that name.
        parts = [re.split(r"(?=\d{5})", piece, maxsplit=1) for piece in before[1:]]
        codes = [before[0], *("".join(part[1:]) for part in parts)]
        facts = [*(part[0] for part in parts), last]
        intro, pieces = " ".join(for_all), [*map(", ".join, zip(codes, facts, strict=True))]
    companies: dict[str, tuple[str, str]] = {}
    intro = re.sub(r"(?:^|\s)\d{1,2}[.)]\s?$", "", intro)
    pieces[-1], *for_all = _FOR_ALL.split(pieces[-1], maxsplit=1)
    intro = " ".join((intro, *for_all))
    for name, piece in zip(names, pieces, strict=True):
        if find_codes(piece):
            first_name, earlier = companies.get(name_key(name.value), (name.value, intro))
            own = re.sub(r"\s\d{1,2}[.)]\s?$", "", piece)
            companies[name_key(name.value)] = first_name, f"{earlier} {own}"
        if len(companies) > _MOST_COMPANIES:
            raise Problem("reading.too_many_companies", most=_MOST_COMPANIES)
    return list(companies.values()) if len(companies) >= fewest else []


def _names(text: str) -> list[Span]:
    """With no legal form, a name must head its codes, and not be the only one that does."""
    formal, spans = spans_of(text, "company"), scan(text)
    labels = [
        Span("company", *found.span(1), found[1])
        for found in _LABEL.finditer(masked(text, (s for s in spans if s.kind != "code")))
        if formal or ":" in found[2]
    ]
    is_a_name = (sectors_in(words_of(label.value))[1] for label in labels)
    if len(formal) + len(labels) < 2 or any(map(_HEADINGS.issuperset, is_a_name)):
        return formal
    names = sorted([*formal, *labels], key=lambda name: name.start)
    heads_codes = (find_codes(text[a.end : b.start]) for a, b in pairwise(names))
    return names if all(heads_codes) and not find_codes(text[: names[0].start]) else formal


def read_list(text: str, known: Profile = _NOBODY) -> Company | None:
    """None when the text says more than that, and so needs the model."""
    text = plain(text)
    titled = _titled_codes(text)
    bare = _LIST_MARK.sub(" ", _without_titles(text, titled))
    read = _read(bare)
    if read is None or not read[0]:
        return None
    numbers, edition, profile = read
    editions = {span.start: span.value for span in spans_of(bare, "code_edition")}
    headings = [span for span in spans_of(bare, "edition") if bare[span.end :][:1] == ":"]
    codes = []
    for number in numbers:
        while len(headings) > 1 and headings[1].start < number.start():
            headings.pop(0)
        heading = headings[0].value if headings and headings[0].start < number.start() else None
        own = editions.get(number.end()) or heading or edition
        codes.append(replace(titled.get(number[0], GivenCode(number[0])), edition=own))
    return Company(tuple(codes), updated(known, bare, profile))


def read_qualifiers(text: str) -> tuple[Edition | None, Profile] | None:
    """What may stand beside a list, without the list: "2020, PMA in Bali"."""
    read = _read(plain(text), has_codes=False)
    return read[1:] if read and not read[0] else None


def _read(
    text: str, has_codes: bool = True
) -> tuple[list[re.Match[str]], Edition | None, Profile] | None:
    spans = scan(text)
    if any(span.kind in ("percentage", "regulation", "date") for span in spans):
        return None
    rest = masked(text, (span for span in spans if span.kind in (*FACTS, *_EDITIONS)))
    words = words_of(_NUMBER.sub(" ", rest))
    if not _BESIDE_A_LIST.issuperset(words) or _negates_a_code(rest):
        return None
    numbers = list(_NUMBER.finditer(rest))
    # Alone, 2020 and 2025 are classes; beside a code they are editions.
    others = [number for number in numbers if number[0] not in EDITIONS]
    if has_codes and not others:
        return numbers, stated_edition(text), read_cell(text)
    years = {
        EDITIONS[number[0]]
        for number in numbers
        if number[0] in EDITIONS and not _is_target(text, number)
    }
    stated = years | {span.value for span in spans if span.kind == "edition"}
    if len(stated) > 1 and years:
        return None
    return others, stated.pop() if len(stated) == 1 else None, read_cell(text)


def _negates_a_code(rest: str) -> bool:
    """Or leads to one: "56101 not 56303" and "52291 to 52311" are no lists."""
    leads = "to|into|ke|menjadi|non|not|bukan|tidak|outside|luar"
    return bool(re.search(rf"(?i)\b(?:{leads})\b(?![ -](?:\w{{1,2}} )?\0)", rest))


def _is_target(text: str, year: re.Match[str]) -> bool:
    return year[0] == "2025" and text[: year.start()].lower().endswith(("for ", "untuk "))


def _titled_codes(text: str) -> dict[str, GivenCode]:
    """Words beside a code are its title in a list of lines, or after a dash or in brackets."""
    if "?" in text:
        return {}
    codes = [given for given in find_codes(text) if given.title]
    qualifying = _qualifying(text)
    codes = [
        given
        for given in codes
        if any(w not in qualifying and not w.isdigit() for w in words_of(given.title))
    ]
    is_list = len(codes) > 1 and "\n" in text.strip()
    set_off = {found[1] or found[2] for found in _TITLE_IS_SET_OFF.finditer(text)}
    return {given.code: given for given in codes if is_list or given.code in set_off}


def _qualifying(text: str) -> frozenset[str]:
    spans: list[Span] = spans_of(text, *FACTS, *_EDITIONS)
    return _BESIDE_A_LIST.union(*(words_of(text[span.start : span.end]) for span in spans))


def _without_titles(text: str, titled: dict[str, GivenCode]) -> str:
    text = re.sub(r"[^\S\n]+", " ", text)
    titles = sorted({given.title for given in titled.values()}, key=len, reverse=True)
    any_title = "|".join(map(re.escape, titles))
    return re.sub(rf"(?<![^\W_])(?:{any_title})(?![^\W_])", " ", text) if titles else text
