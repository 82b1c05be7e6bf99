"""Which of the remaining five-digit numbers are codes."""

import re
from collections.abc import Iterator
from typing import cast

from tools.reading.recognisers.gazetteer import gazetteer
from tools.reading.recognisers.places import is_postcode_of, mentions
from tools.reading.spans import (
    FAR,
    NEAR,
    Kind,
    Span,
    line_before,
    verbose_pattern,
    word_after,
    word_before,
    word_set,
)
from tools.reading.vocabulary import DOING, FILLER, GRAMMAR, PAPERS

FIVE_DIGITS = re.compile(r"(?<![0-9])[0-9]{5}(?![0-9])")
_SHORT = re.compile(r"\b(?<!\d[.,:])[0-9]{2,4}\b(?![.,:]\d{1,3}\b)")
_ONLY_SEPARATORS = re.compile(r"(?:^|[,;] ?| |\t)$")
_CALLED_A_CODE = verbose_pattern(
    r"(?<![a-z]) (kbli|kode|(?<!post\ )(?<!postal\ )(?<!zip\ )code)s? \W{0,3}"
    r"(20\d\d\W{1,3})? ((no|nomor)\W{0,3})? $"
)
# In these two, a group's name is the kind of number that it betrays.
_BEFORE = verbose_pattern(
    r"""(?: \b(?: (?P<amount>sebesar|senilai|omzet|omset|revenue|harga|price|gaji|salary)
                | (?P<quantity>seluas|sebanyak|sejumlah|(?:ber)?kapasitas|capacity(?:\ of)?)
                | (?P<phone>telp?|telepon|phone|hp|wa|fax|faks|ext)
                | (?P<postcode>(?:kode)?(?<!aktivitas\ )(?<!jasa\ )pos
                  |post(?:al)?\ ?code|zip(?:\ code)?)
                | npwp|nik|nomor|po\ box|rekening|invoice|tersebut\ dalam|s\.d
                | (?:akta|deed|sk|decree|regulation|order|ticket|ref)\ (?:no|number) )
          [\s.:#]{0,4}
        | \bno\ ?[.:]\ ? | \+(?<![\d ]\+)\ ? | [a-z] | \b(?:order|ticket|tiket|ref)\ ?\#
        | (?-i:\b[A-Z]{1,4})[-/.] | [/?&][\w.]+[/=] (?<!\d{5}/)         # AHU-12345, a path
        | (?<!\d)\d{3,4}[-./] | \d[-./]\d{1,2}[-./] | \d{6}[-./]          # part of a longer number
    )$"""
)
_AFTER = verbose_pattern(
    r"""(?P<amount> [.,]\d{1,3}(?!\d|[.)]\ ?\d{5}) | ,- | \ ?(?:ribu|juta|miliar|million)\b
                  | \ ?\((?:sepuluh|sebelas|\w+\ (?:puluh|belas))\b )
      | (?P<quantity> \ ?% | \ ?(?:m2|m3|sqm|sq\ ?ft|meters?|metres?|ha|hektare?|hectares?|kg|km
           |tons?|tonnes?|liters?|litres?|kwh?|mw|watts?|pcs|(?-i:units?)(?!\ [su])|orang|people
           |employees|karyawan|saham|lembar|shares|(?-i:ekor|butir|pieces|square)
           |per\ (?:day|night|week|month|year|hari|malam|minggu|bulan|tahun|kg|unit|pcs|m2|person
             |orang))\b
         | (?-i:\ (?!(?:for|is|in|and|or|untuk|dan|di)\b)[a-z]+)
           (?:\ (?:a|per|every|each|tiap|setiap)\ |\ ?/\ ?|\ se|\ per)
           (?:day|week|month|year|hari|minggu|bulan|tahun)\b )
      | [-/.](?!\d{5}\b|20(?:17|2[05])\b(?![-/.]\d))\d | [/.](?-i:[A-Z]{1,5})[/.]\w
      | [a-z]{1,2}\b | [a-z]+\d
    """
)
_ROUGHLY = verbose_pattern(
    r"""(\b(around|roughly|approx\w*|over|nearly|up\ to|than|sekitar|hingga|kurang\ lebih
        |(?<!pasar\ )modal|capital(\ of)?|produces?|produksi|budget|costs?|biaya)[ :]+|[~±]\ ?)$"""
)
_INTRODUCES_A_CODE = DOING - {
    "sell",
    "sells",
    "makes",
    "make",
    "jual",
    "menjual",
    "export",
    "ekspor",
}
_NOT_COUNTED = (
    GRAMMAR
    | FILLER
    | DOING
    | PAPERS
    | word_set("pma pmdn means covers fits aktivitas industri jasa perdagangan activities services")
)
# "Jalan" alone is no sign of an address: it is in the titles of road transport and building.
ADDRESS = verbose_pattern(
    r"""\b(jln?\b | (kel|kec|kab|gg)\. | kelurahan|kecamatan|kabupaten(?!/)|alamat|address
          | r[tw]\W{0,2}\d | (jalan|street|road)\b.{0,40}\bno\W{0,2}\d)"""
)
_STREET = verbose_pattern(r"\b(jln?|jalan|street|road|alamat|address|r[tw]|kel|kec|gg)\b")
_PLACE_TO_POSTCODE = re.compile(r"(?i)(,? indonesia)?[ ,(–-]{1,3}")
_DESCRIBES_A_COMPANY = re.compile(r"(?i)\b(pma|pmdn|audit|cek|periksa)\b")
_ANOTHER_FOLLOWS = re.compile(r"(?:[,;]? |,| and | dan )\d{5}\b")


def recognise(text: str) -> Iterator[Span]:
    previous_end = 0
    for number in FIVE_DIGITS.finditer(text):
        start, end = number.span()
        before = line_before(text, start, min(FAR, start - previous_end))
        near = line_before(text, start, min(NEAR, start - previous_end + 6))
        previous_end = end
        yield Span(_kind(text, number, before, near), start, end, number[0])


def short_numbers(text: str) -> Iterator[Span]:
    return (Span("number", *number.span(), number[0]) for number in _SHORT.finditer(text))


def _kind(text: str, number: re.Match[str], before: str, near: str) -> Kind:
    in_a_list = bool(_ONLY_SEPARATORS.match(before))
    if not in_a_list and _CALLED_A_CODE.search(near):
        return "code"
    other = _AFTER.match(text, number.end(), number.end() + NEAR)
    if other := other or (None if in_a_list else _BEFORE.search(near)):
        return cast(Kind, other.lastgroup or "identifier")
    if number[0].endswith(("000", "500")) and _counts(text, number, near):
        return "quantity"
    return "postcode" if not in_a_list and _is_postcode(text, number, before) else "code"


def _counts(text: str, number: re.Match[str], near: str) -> bool:
    """A few codes are round numbers too, so the words around must agree."""
    if _ROUGHLY.search(near):
        return True
    counted, verb = word_after(text, number.end()), word_before(text, number.start())
    is_noun = (
        counted not in _NOT_COUNTED and text[number.end() : number.end() + 2].strip().islower()
    )
    is_plural = number[0].endswith("000") and counted.endswith("s")
    return bool(
        is_noun and (verb or is_plural) and verb not in _INTRODUCES_A_CODE | {"is", "apakah"}
    )


def _is_postcode(text: str, number: re.Match[str], before: str) -> bool:
    """After a place, the first digits decide: "Bali 80361" is an address, "Bali 56101" is not."""
    in_address = bool(ADDRESS.search(before)) and not before.rstrip().endswith(":")
    # Streets are named after other places, so only the last place named counts.
    *_, last = None, *mentions(before[-NEAR:])
    if (
        not last
        or last.name in gazetteer().need_a_title
        or not _PLACE_TO_POSTCODE.fullmatch(before[-NEAR:], last.end)
    ):
        return in_address
    is_listed = _DESCRIBES_A_COMPANY.search(before) or _ANOTHER_FOLLOWS.match(text, number.end())
    if is_listed and not _STREET.search(before):
        return False
    return is_postcode_of(number[0], last.place.province)
