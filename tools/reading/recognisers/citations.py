"""Regulations, their articles, standards, links and phone numbers."""

import re
from collections.abc import Iterator

from tools.reading.spans import Span, verbose_pattern

Key = tuple[str | int, ...]

_REGULATION = verbose_pattern(
    r"""\b(?: (?: (?P<uu>uu|undang[ -]undang|law|act)
              | (?P<pp>pp|gr|peraturan\ pemerintah|government\ regulation)
              | (?P<perpres>perpres|peraturan\ presiden|presidential\ regulation)
              | per(?:men|ka|da|gub|bup|wali|ppu|pu|ban)\w{0,12} | kep(?:men|pres)\w{0,12} | inpres
              | pojk|pmk|pbi|bkpm|bps|bpom|peraturan|keputusan|regulation|reg|decree|circular|edaran
            ) \.? (?:\ (?-i:(?!KBLI|No|NO)[A-Z][A-Za-z]{1,15})){0,4}?
        \ ?(?:(?:no|nomor|number)\.?\ ?)? (?P<number>\d{1,4}|(?<=[.r]\ )\d{5}|\d{5}(?=/))
        (?:\.[a-z]|/[a-z][\w.]{0,12})?
        (?:\ ?/\ ?|\ (?:tahun|thn?\.?|of|year)\ ) (?P<year>(?:19|20)\d\d)
      | (?<![\d/.-]) (?P<lone_number>[1-9]\d{0,2}) (?:/|\ tahun\ ) (?P<lone_year>(?:19|20)\d\d)
      | (?:uu|pp|perpres|permen\w{0,12}|kepmen\w{0,12}|perda|pojk|pmk)\ ?(?:(?:no|nomor)\.?\ ?)?
        (?P<yearless>\d{1,3})
    )\b"""
)
_PARAGRAPH = r"(?:,?\ (?:ayat|paragraphs?|para\.?)\ ?\(?\d{1,2}\b\)?|\ ?\(\d{1,2}\))"
_LETTER = r"(?:\([a-z]\)|,?\ (?:huruf|letter)\ \(?[a-z]\b\)?)"
_ITEM = r"\d{1,3}(?-i:[A-Z])?\b(?![.,/]\d|\ ?%)"
_THROUGH = r"(?:\ ?[-–]\ ?|\ (?:to|through|sampai(?:\ dengan)?|hingga|s\.?d\.?|s/d)\ )"
_NOT_COUNTING = r"""(?!\ (?:months?|days?|years?|working|bulan|hari|tahun|billion|million|miliar
    |juta|codes?|kode|percent|persen)\b)"""
_ARTICLE = verbose_pattern(
    rf"""\b(?:pasal|articles?|arts?\.|ps\.)\ ?{_ITEM}
    (?: {_PARAGRAPH} | {_LETTER}
      | (?:{_THROUGH}|,?\ (?:and|dan|&)\ |,\ ?)
        (?:{_ITEM}{_NOT_COUNTING}|(?:ayat\ )?\(\d{{1,2}}\)) ){{0,30}}"""
)
_ARTICLE_PART = verbose_pattern(
    rf"""(?P<through>{_THROUGH})? (?: (?P<word>ayat|para[a-z.]*)\ ?\(? | (?P<bracket>\() )?
    (?P<number>\d+[a-z]?) | (?:\(|huruf\ |letter\ )(?P<letter>[a-z])\b"""
)
_MOST_KEYS = 30

# Management standards, which are also named without their "ISO" in a list of them.
_WELL_KNOWN = r"(?:9001|(?:14|18|2[0278]|3[17]|45|5[05])00[01]|13485|15189|16949|1702[05]|22301)"
_STANDARD = verbose_pattern(
    rf"""\b(?: (?: iso|iec|sni|astm|ohsas|fssc|iatf|haccp|(?-i:EN|DIN|JIS|BS|SA|TS)
               | (?:hs|naics|nace|isic|ssic|anzsic)(?:\ codes?)? )
             (?:\ (?:no\.?|nomor|standard|certified))?
              [ :-]{{0,2}} \d{{2,10}}(?:[-.:]\d{{1,4}}\b){{0,3}}
           | (?:sertifika(?:t|si)|standar|standard
             |certified(?:\ to)?)\ (?<!t\ standar\ ){_WELL_KNOWN}
           | {_WELL_KNOWN}(?=[ -]certifi) )
        (?:(?:\ ?[,/&+]\ ?|,?\ (?:and|dan|or|atau)\ ){_WELL_KNOWN}(?::\d{{4}})?\b){{0,8}}"""
)
_CONTACT = verbose_pattern(
    r"""(?P<link>\b(?:https?://|www\.)[^\s|>]+)
      | (?<![\w+]) (?<!\d\ ) (?:\+\d{2}|\(0\d{2,3}\)|0\d{2,3}(?=-
        |\ [1-9]\d{2,7}\b(?![,;]?\ ?\d{5}))|08\d{2}(?!\ 0))
        (?:[ -]\d{2,4}\b){0,2} [ -]\d{3,8}\b"""
)


def contacts(text: str) -> Iterator[Span]:
    for found in _CONTACT.finditer(text):
        yield Span("identifier" if found["link"] else "phone", *found.span())


def standards(text: str) -> Iterator[Span]:
    return (Span("standard", *found.span()) for found in _STANDARD.finditer(text))


def regulations(text: str) -> Iterator[Span]:
    """A ministry goes by many names, so only the three highest kinds of law are in the key."""
    rank: list[str] = []
    for found in _REGULATION.finditer(text):
        numbers = found.group("number", "year", "lone_number", "lone_year", "yearless")
        if not text.endswith(("jo. ", "jo ", "juncto "), 0, found.start()):
            rank = [name for name in ("uu", "pp", "perpres") if found[name]]
        key = ("regulation", *(int(number) for number in numbers if number), *rank)
        yield Span("regulation", *found.span(), (key,))


def articles(text: str) -> Iterator[Span]:
    for found in _ARTICLE.finditer(text):
        yield Span("article", *found.span(), tuple(_article_keys(found[0].lower())))


def _article_keys(citation: str) -> list[Key]:
    """One key for each provision in "Pasal 16(1)-(3), (6), 17"."""
    keys: list[Key] = []
    in_paragraphs = False
    for part in _ARTICLE_PART.finditer(citation):
        if part["letter"]:
            keys[-1] += (part["letter"],)
            continue
        # After "ayat 2" a number is another paragraph, unless it has paragraphs of its own.
        has_paragraphs = re.match(r" ?(\(\d|ayat|para)", citation[part.end() : part.end() + 5])
        in_paragraphs = bool(part["word"]) or (in_paragraphs and not has_paragraphs)
        stem = keys[-1][:2] if in_paragraphs or part["bracket"] else ("article",)
        number, last = part["number"], keys[-1] if keys else ()
        previous = str(last[len(stem)]) if len(last) > len(stem) else ""
        if last == stem:
            keys.pop()
        if part["through"] and (previous + number).isdigit() and previous:
            between = range(int(previous) + 1, int(number))[: max(0, _MOST_KEYS - len(keys))]
            keys += [(*stem, str(each)) for each in between]
        keys.append((*stem, number))
    return keys
