"""Amounts, percentages, periods and dates, each with keys that are equal however it is written."""

import re
from collections.abc import Iterator

from tools.reading.recognisers.numerals import DIGITS, SPELT, value_of
from tools.reading.spans import Span, verbose_pattern

_CURRENCIES = {
    "rp": "IDR", "idr": "IDR", "rupiah": "IDR", "usd": "USD", "us$": "USD", "$": "USD",
    "dollar": "USD", "dollars": "USD", "dolar": "USD", "sgd": "SGD", "aud": "AUD", "eur": "EUR",
    "€": "EUR", "euro": "EUR", "euros": "EUR", "£": "GBP", "¥": "JPY",
}  # fmt: skip
_POWERS = {
    word: power
    for power, words in {
        3: "thousand ribu rb k",
        6: "million millions mio mn juta jt",
        9: "billion billions bn bio b miliar milyar milliar m",
        12: "trillion tn triliun trilyun t",
    }.items()
    for word in words.split()
}
_PERIODS = {
    word: unit
    for unit, words in {
        ("hours", 1): "hour hours jam",
        ("days", 1): "day days hari",
        ("days", 7): "week weeks minggu pekan",
        ("months", 1): "month months bulan bln",
        ("months", 12): "year years tahun thn",
    }.items()
    for word in words.split()
}
_NUMBER = rf"(?:{DIGITS}|{SPELT})"
_MEASURE = verbose_pattern(
    rf"""(?<![^\W_]) (?<!\d[.,])
    (?: (?P<currency>rp|idr|usd|us\$|sgd|aud|eur|[$€£¥]) \.?\ ? )?
    (?: (?P<low>(?!\d{{4}}){_NUMBER})
        (?:(?<=\d)\ ?[-–]\ ?|\ (?:to|or|sampai|hingga|atau|s/d)\ ) )?
    (?P<number>{_NUMBER}) (?:\ \([a-z ]{{3,40}}\))?
    (?: \ ?(?P<percent>%|per\ ?cent\b|persen\b)
      | [ -]?(?:(?:working|business|calendar)[ -])? (?P<period>{"|".join(_PERIODS)})\b
        (?:\ (?:kerja|kalender)\b)?
      | (?:(?:\ |-(?=[a-z]{{4}}))?(?P<power>{"|".join(_POWERS)})\b(?![-/&]\w))?
        (?:\ ?(?P<unit>rupiah|idr|usd|dollars?|dolar|euros?)\b(?!\ ?\d))? )"""
)

_MONTHS = (
    "jan(?:uar[iy])?", "[fp]eb(?:ruar[iy])?", "mar(?:ch|et)?", "apr(?:il)?", "mei|(?-i:May|MAY)",
    "jun[ei]?", "jul[iy]?", "aug(?:ust)?|agu(?:stus)?", "sep(?:t|tember)?", "o[ck]t(?:ober)?",
    "nov(?:ember)?", "de[cs](?:ember)?",
)  # fmt: skip
_MONTH = rf"(?:{'|'.join(_MONTHS)})\b"
_YEAR = r"(?:19|20)\d\d"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_DATES = [
    verbose_pattern(rf"\b(?<!\d[-./]) {form} (?!\d)")
    for form in (
        rf"(?P<year>{_YEAR})-(?P<month>[01]\d)-(?P<day>[0-3]\d)",
        rf"(?P<day>{_DAY})[-./](?P<month>1[0-2]|0?[1-9])[-./](?P<year>{_YEAR})",
        rf"(?P<day>{_DAY})(?:st|nd|rd|th)?\ (?:of\ )?(?P<month>{_MONTH})(?:,?\ (?P<year>{_YEAR}))?",
        rf"(?P<month>{_MONTH})\ (?P<day>{_DAY})(?:st|nd|rd|th)?\b(?:,?\ (?P<year>{_YEAR}))?",
        rf"(?P<month>{_MONTH})\ (?:of\ )?(?P<year>{_YEAR})(?P<day>)",
    )
]
_ANY_DATE = verbose_pattern(rf"\b{_MONTH} | \d[-./]\d\d?[-./]\d")


def dates(text: str) -> Iterator[Span]:
    if not _ANY_DATE.search(text):
        return
    taken = 0
    every = (date for form in _DATES for date in form.finditer(text))
    for date in sorted(every, key=lambda date: date.start()):
        if date.start() >= taken:
            taken = date.end()
            parts = (int(date["year"] or 0), _month(date["month"]), int(date["day"] or 0))
            yield Span("date", *date.span(), (("date", *(parts if parts[2] else parts[:2])),))


def measures(text: str) -> Iterator[Span]:
    for found in _MEASURE.finditer(text):
        currency, power = found["currency"] or found["unit"], (found["power"] or "").lower()
        if not (currency or power or found["percent"] or found["period"]):
            continue
        # Beside a code, such a word begins its title.
        if not currency and re.fullmatch(r"\d{5}|20\d\d", found["number"]):
            continue
        values = [value_of(number) for number in found.group("low", "number") if number]
        if found["percent"]:
            yield Span("percentage", *found.span(), tuple(("percentage", v) for v in values))
        elif found["period"]:
            unit, size = _PERIODS.get(found["period"].lower(), ("", 1))
            yield Span("period", *found.span(), tuple((unit, v * size) for v in values))
        elif currency or len(power) > 1 or found["power"] == "M":
            code = _CURRENCIES.get((currency or "").lower(), "IDR")
            # "M" is miliar for rupiah, and million for other money.
            exponent = 6 if power == "m" and code != "IDR" else _POWERS.get(power, 0)
            yield Span("amount", *found.span(), tuple((code, v * 10**exponent) for v in values))


def _month(month: str) -> int:
    if month.isdigit():
        return int(month)
    return next(n for n, name in enumerate(_MONTHS, 1) if re.fullmatch(name, month, re.IGNORECASE))
