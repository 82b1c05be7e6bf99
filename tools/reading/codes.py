"""KBLI codes in free text, told apart from postcodes, amounts and other five-digit numbers."""

import re
import unicodedata
from collections.abc import Iterator

from tools.kbli.catalogue import Edition
from tools.kbli.company import GivenCode
from tools.reading.places import PLACE, is_postcode_of, provinces_in

EDITIONS: dict[str, Edition] = {"2020": 2020, "2025": 2025}
# A number is judged by this many characters on each side, which keeps the search linear.
NEAR, FAR = 40, 200


def verbose_pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.VERBOSE)


_FIVE_DIGITS = re.compile(r"(?<![0-9])[0-9]{5}(?![0-9])")
_CALLED_A_CODE = verbose_pattern(
    r"(?<![a-z]) (kbli|kode|(?<!post\ )(?<!postal\ )(?<!zip\ )code)s? \W{0,3}"
    r"(20\d\d\W{1,3})? ((no|nomor)\W{0,3})? $"
)
_OTHER_NUMBER_BEFORE = verbose_pattern(
    r"""( \b(rp|idr|usd|sgd|eur|aud|nib|npwp|nik|telp?|telepon|phone|hp|wa|fax|faks|ext|nomor
            |(kode)?pos|post(al)?\ ?code|zip(\ code)?|po\ box|rekening|invoice|sebesar|senilai
            |seluas|(?<!pasar\ )modal|capital|omzet|revenue|harga|price|tersebut\ dalam|s\.d
            |(akta|deed|sk|decree)\ (no|number))
          [\s.:#]{0,4}
        | \bno\ ?[.:]\ ? | [$€£¥+] (?<![\d ]\+)\ ? | [a-z]
        | (?-i:\b[A-Z]{1,4})[-/.] | [/?&][\w.]+[/=] (?<!\d{5}/)         # AHU-12345, a link
        | (?<!\d)\d{3,4}[-./] | \d[-./]\d{1,2}[-./] | \d{6}[-./]          # part of a longer number
        | (\+\d\d|(?<!\d)0\d{2,3}\)?) ([ -]\d{2,4}){0,2} [ -]             # a phone number
    )$"""
)
_OTHER_NUMBER_AFTER = verbose_pattern(
    r"""[.,]\d{1,3}(?!\d|[.)]\ ?\d{5}) | ,- | [-/.](?!\d{5}\b|202[05]\b(?![-/.]\d))\d
      | [/.](?-i:[A-Z]{1,5})[/.]\w | [a-z]{1,2}\b | [a-z]+\d | \ ?%
      | \ ?(m2|m3|sqm|meters?|metres?|ha|hektare?|hectares?|kg|km|tons?|tonnes?|liters?|litres?
           |pcs|(?-i:units?)(?!\ [su])|orang|people|employees|karyawan|rupiah|idr|usd|dollars?|dolar
           |ribu|juta|miliar|million|saham|lembar|shares|per\ \w+)\b
      | \ ?\((sepuluh|sebelas|\w+\ (puluh|belas))\b                       # an amount spelled out
    """
)
# "Jalan" alone is no sign of an address: it is in the titles of road transport and building.
ADDRESS = verbose_pattern(
    r"""\b(jln?\b | (kel|kec|kab|gg)\. | kelurahan|kecamatan|kabupaten(?!/)|alamat|address
          | r[tw]\W{0,2}\d | (jalan|street|road)\b.{0,40}\bno\W{0,2}\d)"""
)
_ENDS_IN_PLACE = re.compile(
    rf"{PLACE.pattern}( (pusat|selatan|barat|timur|utara))?(,? indonesia)?[ ,(–-]{{1,3}}$",
    PLACE.flags,
)

_EDITION_AFTER = verbose_pattern(
    r"\ ?(?:/|[(\[](?:kbli|edisi|versi)?\ ?) (202[05]) \b(?!\ \w)[)\]]?"
)
_EDITION_BEFORE = verbose_pattern(r"kbli\W?(202[05])[ :]{1,3}$")
_LABEL = verbose_pattern(r"\b((kode\ )?kbli|kode|code)\W{0,3}(20\d\d\W{0,3})?((no|nomor)\W{0,3})?$")
_LIST_MARK = verbose_pattern(
    r"^\W*((\d{1,3}|[a-z])[.)]|\d{1,3}\s)?\W*((and|dan|or|atau|serta)\b\W*)?"
)
_TITLE_FOLLOWS = re.compile(r"[*_`]?(\s*[-–—:=(|\t]|\.?\s+[A-Z])")
_TITLE_PRECEDES = re.compile(r"[-–—(\[|\t]\s*$")
_SENTENCE_GOES_ON = verbose_pattern(
    r"(and|dan|or|atau|vs|for|untuk|with|dengan|in|di|to|ke|is|are|itu|apa|please|tolong)\b"
)
_TITLE_END = re.compile(r"[;|\t?!]|\.\s")
_LOOSE_END = verbose_pattern(r"\s(and|dan|or|atau|serta|vs|\d{1,3}[.)]?|[a-z][.)])$")
_PUNCTUATION = " \t-–—:=,.;/|*_`\"'([&+"

_EDITION_MENTION = verbose_pattern(
    r"""(?<![a-z])(?:kbli|edisi|edition|versi|version|kode)\W{0,3}(?:tahun\ )?(202[05])\b
      | \b(202[05])\ (?:kbli|codes?|edition|version|numbering)\b
      | \b(202[05])\ ?(?:to|into|ke|menjadi|->|→)\ ?(?:kbli\ )?202[05]\b
      | \b(?:(?:kode|kbli)\ lama|old\ (?:kbli|codes?))\b"""
)
_NOT_THE_SOURCE = verbose_pattern(
    r"(\b((?<!according\ )to|into|ke|(men)?jadi|not|bukan)|->|→)\ ?(the\ )?$"
)
_CONVERSION = verbose_pattern(
    r"""conver|konversi|migra|transi[ts]i|equivalent|padanan|become|\b(still|masih|now|sekarang)\b
      | sesuaikan|yesuai|selaras|adjust|\balign|\bupdat|mutakhir|pembah?aruan|perbah?arui|peralihan
      | \bmapping|pemetaan|persiapan|readiness|\b(perubahan|changes?|impact|dampak)\W+(kode\ )?kbli
      | \b(untuk|for|menuju|terhadap|against|sebelum|before|pre|pra|belum(\ sesuai)?|target)
        \W+(kbli\W*)?2025"""
)


def find_codes(text: str) -> list[GivenCode]:
    """Every five-digit code, known or not, in order and with repeats."""
    lines = unicodedata.normalize("NFKC", text).splitlines()
    return [code for line in lines for code in _codes_in_line(line)]


def stated_edition(text: str) -> Edition | None:
    """The edition that the text says its codes are in, not the one to convert them to."""
    text = " ".join(unicodedata.normalize("NFKC", text).replace("_", " ").split())
    if re.search(r"2020 ?(or|atau|and|dan|vs|/|&) ?2025", text):
        return None
    converting = speaks_of_conversion(text)
    stated = set()
    for mention in _EDITION_MENTION.finditer(text):
        edition = EDITIONS[mention[1] or mention[2] or mention[3] or "2020"]
        before = text[max(0, mention.start() - NEAR) : mention.start()]
        if not _NOT_THE_SOURCE.search(before) and not (
            converting and edition == 2025 and not before.lower().endswith(("from ", "dari "))
        ):
            stated.add(edition)
    return stated.pop() if len(stated) == 1 else None


def speaks_of_conversion(text: str) -> bool:
    """In such a text, KBLI 2025 is where the codes are going and not where they are."""
    return bool(_CONVERSION.search(text))


def normalise_code(text: str) -> str | None:
    """One typed code at any level. Never padded: four digits typed in a message are a class."""
    bare = re.sub(r"[\s.:`*]", "", unicodedata.normalize("NFKC", text)).upper()
    bare = bare.removeprefix("KODE").removeprefix("KBLI")
    return bare if re.fullmatch(r"[A-V]|[0-9]{2,5}", bare) else None


def _codes_in_line(line: str) -> Iterator[GivenCode]:
    numbers = list(_FIVE_DIGITS.finditer(line))
    starts = [number.start() for number in numbers[1:]] + [len(line)]
    previous_end, gap_is_taken = 0, False
    for number, next_start in zip(numbers, starts, strict=False):
        start, end = number.span()
        before = line[max(previous_end, start - FAR) : start]
        after = line[end : min(next_start, end + FAR)]
        previous_end = end
        if not _is_code(line, start, end, before):
            gap_is_taken = False
            continue
        edition = _EDITION_AFTER.match(after)
        title = _title_after(before, after[edition.end() :] if edition else after)
        title_before = "" if title or gap_is_taken else _title_before(before)
        gap_is_taken = bool(title)
        if not edition and stated_edition(before):
            edition = _EDITION_BEFORE.search(before)
        yield GivenCode(number[0], title or title_before, EDITIONS[edition[1]] if edition else None)


def _is_code(line: str, start: int, end: int, before: str) -> bool:
    near = line[max(0, start - NEAR) : start]
    if _CALLED_A_CODE.search(near):
        return True
    if _OTHER_NUMBER_BEFORE.search(near) or _OTHER_NUMBER_AFTER.match(line[end : end + NEAR]):
        return False
    return not _is_postcode(line[start:end], before)


def _is_postcode(number: str, before: str) -> bool:
    """After a place, the first digits decide: "Bali 80361" is an address, "Bali 56101" is not."""
    in_address = ADDRESS.search(before) and not before.rstrip().endswith(":")
    if not in_address and not _ENDS_IN_PLACE.search(before[-NEAR:]):
        return False
    provinces = provinces_in(before)
    # Streets are named after other places, so only the last place named counts.
    if provinces and _ENDS_IN_PLACE.search(before[-NEAR:]):
        return is_postcode_of(number, provinces[-1])
    return True


def _title_after(before: str, after: str) -> str:
    opens_an_item = not _LIST_MARK.sub("", _LABEL.sub("", before)) or before.endswith((", ", "; "))
    if not _TITLE_FOLLOWS.match(after) and not (opens_an_item and after.startswith(" ")):
        return ""
    words = after.lstrip(" \t-–—:=.|*_`")
    if words.startswith("(") and ")" in words:
        return _tidy(words[: words.rindex(")")])
    return "" if _SENTENCE_GOES_ON.match(words) else _tidy(_TITLE_END.split(words)[0])


def _title_before(before: str) -> str:
    before = _LABEL.sub("", before)
    if not _TITLE_PRECEDES.search(before):
        return ""
    words = re.split(r"[;:|\t]", before.rstrip(_PUNCTUATION))[-1]
    return _tidy(_LIST_MARK.sub("", words))


def _tidy(words: str) -> str:
    words = _LABEL.sub("", words).strip(_PUNCTUATION)
    words = " ".join(_LOOSE_END.sub("", words).strip(_PUNCTUATION).split())
    return words if re.search(r"[^\W\d]{2}", words) else ""
