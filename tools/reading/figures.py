"""The figures in the model's prose, to be checked against what it was given."""

import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

from tools.reading.recognisers.codes import FIVE_DIGITS
from tools.reading.recognisers.numerals import DIGITS, value_of
from tools.reading.scanner import scan, spans_of
from tools.reading.spans import Kind, masked, plain, verbose_pattern

Key = tuple[Hashable, ...]

_FIGURES: tuple[Kind, ...] = ("amount", "percentage", "period", "date", "article", "regulation")
_YEAR = re.compile(r"19[5-9]\d|20[0-4]\d")
_EDITION_YEARS = ("2017", "2020", "2025")
_ONE_PERIOD = re.compile(r"(?i)\b(?:an? |se)(year|month|week|day|tahun|bulan|minggu|hari)\b")
_LARGE_NUMBER = re.compile(rf"(?<![\d.,])(?=[\d.,]{{7}})(?!\d{{5}}[.,]){DIGITS}")
_NAMED_PERCENTAGE = re.compile(r"(?i)(?:pct|percent|share)\W{1,4}(\d{1,3}(?:\.\d\d?)?)\b")
# A code spelt "62.199" or "621 99", or a class. An amount or a year looks the same.
_CODE_LIKE = verbose_pattern(
    r"""(\b(?:kbli|kode|codes?|class|kelompok|subgolongan)\W{1,3}|(?<![\d.,]))
    (\d{2}[. -]\d{3}|\d{3}[. -]\d{2}|\d{4}[.-]\d|(?!2017|202[05])\d{4})(?![\d.,]?\d)"""
)


@dataclass(frozen=True, slots=True)
class Figure:
    text: str
    key: Key
    """Equal however the figure is written. A vaguer figure's key begins a more exact one's."""


def figures_in(text: str) -> list[Figure]:
    """A range or a list, "Pasal 26(1)-(2)", gives a figure for each member."""
    text, figures = plain(text), []
    for span in scan(text):
        written = text[span.start : span.end]
        if span.kind in _FIGURES:
            figures += [Figure(written, key) for key in span.value]
        elif span.kind == "foreign_share" and span.value is not None:
            percent = re.findall(r"(([\d.,]+) ?(?:%|\w+))", written)[0]
            figures.append(Figure(percent[0], ("percentage", value_of(percent[1]))))
        elif span.kind == "number" and _YEAR.fullmatch(written) and written not in _EDITION_YEARS:
            figures.append(Figure(written, ("date", int(written))))
    return figures


def unsupported_figures(prose: str, given: str) -> list[str]:
    """As written in the prose, once each."""
    if not (figures := figures_in(prose)):
        return []
    held = {key[:length] for key in _held(given) for length in range(2, len(key) + 1)}
    return list(dict.fromkeys(figure.text for figure in figures if figure.key not in held))


def numbers_like_codes(prose: str, exists: Callable[[str], object]) -> list[str]:
    """Every number that a reader could take for a code or a class, however it is spelt."""
    prose = plain(prose)
    codes = {span.start for span in spans_of(prose, "code")}
    rest = masked(prose, spans_of(prose, *_FIGURES, "standard"))
    found = [
        number[0]
        for number in FIVE_DIGITS.finditer(rest)
        if number.start() in codes or (exists(number[0]) and not number[0].endswith("000"))
    ]
    for called_a_code, number in _CODE_LIKE.findall(rest):
        code = re.sub(r"\D", "", number)
        if called_a_code or (exists(code) and not _YEAR.fullmatch(code) and code[-3:] != "000"):
            found.append(code)
    return list(dict.fromkeys(found))


def _held(given: str) -> Iterator[Key]:
    """Tool results are JSON, where an amount or a share is a bare number."""
    given = given.replace("\\n", "\n").replace("\\u2013", "-")
    for figure in figures_in(_ONE_PERIOD.sub(r"1 \1", given)):
        yield (key := figure.key)
        if key[0] == "date":
            yield ("date", 0, *key[2:])
        elif key[0] == "regulation" and len(key) > 2:
            yield ("date", key[2])
    yield from (("IDR", value_of(number)) for number in _LARGE_NUMBER.findall(given))
    yield from (("percentage", value_of(number)) for number in _NAMED_PERCENTAGE.findall(given))
