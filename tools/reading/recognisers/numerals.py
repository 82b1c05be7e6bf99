"""Numbers in digits or words, as either language writes them."""

import re
from decimal import Decimal

from tools.reading.spans import words_of

_SMALL = {
    word: value
    for words in (
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
        "fifteen sixteen seventeen eighteen nineteen twenty",
        "nol satu dua tiga empat lima enam tujuh delapan sembilan sepuluh sebelas",
    )
    for value, word in enumerate(words.split())
} | {
    "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
    "seratus": 100,
}  # fmt: skip
_WORD = "|".join(sorted(_SMALL, key=len, reverse=True))
DIGITS = r"\d{1,15}(?:[.,]\d{3}(?!\d)){0,5}(?:[.,]\d{1,2}(?!\d))?(?!\d)"
SPELT = rf"""(?:{_WORD})(?:[ -](?:{_WORD}|belas|puluh|ratus|hundred)){{0,5}}\b
    (?:\ setengah|\ and\ a\ half)?"""


def value_of(number: str) -> Decimal:
    """A separator before three digits groups them, and any other starts the fraction."""
    if not number[0].isdigit():
        whole, *half = re.split(r"(?i) setengah| and a half", number)
        return _spelt(whole) + Decimal("0.5") * len(half)
    whole, *fraction = re.split(r"[.,](?=\d{1,2}$)|(?<=^0)[.,]", number, maxsplit=1)
    return Decimal(".".join(re.sub(r"\D", "", part) for part in (whole, *fraction)))


def _spelt(number: str) -> int:
    parts = [0]
    for word in words_of(number):
        if word == "belas":
            parts[-1] += 10
        elif word in _SMALL:
            parts.append(_SMALL[word])
        else:
            parts[-1] *= 10 if word == "puluh" else 100
    return sum(parts)
