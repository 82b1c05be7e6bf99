"""Codes in a sheet's cells, where spreadsheets drop zeros and add separators."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from tools.base.remarks import Remark
from tools.base.text import shorten
from tools.documents.titles import Titles
from tools.kbli.catalogue import Catalogue
from tools.kbli.company import GivenCode
from tools.reading.codes import EDITIONS, find_codes
from tools.reading.spans import words_of

LIKE_A_CODE = re.compile(r"(?!(?:19|20)\d\d$)\d{4,6}")
"""For `fullmatch`: a code, or one with a digit too few or too many, but not a year."""
_FORMATTED_NUMBER = re.compile(r"(\d{1,2})[., ]?(\d{3})(?:[.,]0{1,2})?")
_FOUR_DIGITS = re.compile(
    r"(?:^|(?<=[,;/|(\n])|(?<=[,;&] )|(?<=\d{4} )|(?<=KBLI )|(?<= dan )|(?<= and ))"
    r"(?!202[05])[1-9]\d{3}(?!\d|[-/.]\d{1,2}\b)"
)
_HIGHER_LEVELS = re.compile(r"(?:^|[,;\n] ?)(\d{2,4})(?=$|[,;\n]| - )")


@dataclass(frozen=True, slots=True)
class Reading:
    codes: tuple[GivenCode, ...]
    doubt: Remark | None = None


class CellReader:
    def __init__(self, catalogue: Catalogue) -> None:
        self.titles = Titles(catalogue)
        self._catalogue = catalogue
        self._classes = {code[:4] for code in self.titles}
        self._readings: dict[str, Reading] = {}

    def read(self, cell: str) -> Reading:
        if cell not in self._readings:
            self._readings[cell] = self._read(cell)
        return self._readings[cell]

    def has_known_code(self, cell: str) -> bool:
        return any(given.code in self.titles for given in self.read(cell).codes)

    def references(self, codes: Iterable[str]) -> dict[str, str]:
        """The numbers in these codes' official descriptions, which people quote, by `lead_up`."""
        entries = (self._catalogue.get(code, year) for code in codes for year in (2020, 2025))
        numbers = (
            n for entry in entries if entry for n in re.finditer(r"\d{5}", entry.description)
        )
        return {lead_up(number): number[0] for number in numbers}

    def _read(self, cell: str) -> Reading:
        if cell in self.titles:
            return Reading((GivenCode(cell),))
        text = unicodedata.normalize("NFKC", cell).strip("='’\"")
        if number := _FORMATTED_NUMBER.fullmatch(text):
            text = number[1] + number[2]
        text = re.sub(r"(?<=\d{4}),(?=\d{3})", ", ", text)
        both = [n for n in _FOUR_DIGITS.findall(text) if n in self._classes and self._lost_zero(n)]
        text = _FOUR_DIGITS.sub(lambda n: n[0].zfill(5) if self._lost_zero(n[0]) else n[0], text)
        codes = find_codes(text)
        if not re.fullmatch(r"\d{1,3}[.,]\d+.*", text):
            higher = _HIGHER_LEVELS.findall(text)
            codes += [GivenCode(code) for code in higher if code not in EDITIONS]
        left_out = set(re.findall(r"\w*\d{4}\w*", text.replace("KBLI", " "))) - EDITIONS.keys()
        left_out -= {given.code for given in codes}
        doubt = None
        if both:
            doubt = Remark("files.lost_zero", number=both[0])
        elif left_out or (not codes and words_of(text)):
            shown = shorten(", ".join(sorted(left_out)) if codes else " ".join(cell.split()), 40)
            doubt = Remark("files.not_a_code", text=shown)
        return Reading(tuple(codes), doubt)

    def _lost_zero(self, number: str) -> bool:
        return f"0{number}" in self.titles or number not in self._classes


def lead_up(number: re.Match[str]) -> str:
    """A number with the last letters before it, however they are spaced or wrapped."""
    return "".join(words_of(number.string[max(0, number.start() - 150) : number.end()]))[-45:]
