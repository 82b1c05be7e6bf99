"""Keeps codes that no tool returned out of the model's prose."""

import re
import unicodedata

from tools.kbli.catalogue import Catalogue
from tools.menu.tool import Context
from tools.reading.codes import find_codes

_FIVE_DIGITS = re.compile(r"(?<!\d)\d{5}(?!\d)")
# A code spelt "62.199" or "621 99", or a class. An amount or a year looks the same.
_CODE_LIKE = re.compile(
    r"(?i)(\b(?:kbli|kode|codes?|class|kelompok|subgolongan)\W{1,3}|(?<!rp)(?<!rp )(?<![\d.,$]))"
    r"(\d{2}[. -]\d{3}|\d{3}[. -]\d{2}|\d{4}[.-]\d|(?!202[05])\d{4})(?![\d.,]?\d)"
)
_YEAR_OR_ROUND = re.compile(r"(?:19\d|20[0-3])\d|\d+000")
_COUNTED = re.compile(
    r"(?i)(?<=\w )(?<!\bis )(?<!code )(?<!kode )(?<!kbli )(?<!apakah )(\d{3}00) "
    r"(?!(?:is|for|or|and|in|to|itu|untuk|atau|dan|di|apa)\b)[a-z]"
)


def quantities(message: str, catalogue: Catalogue) -> set[str]:
    """Five-digit numbers that are no codes and were not meant as codes: "25000 bags a month"."""
    meant = {given.code for given in find_codes(message)} - set(_COUNTED.findall(message))
    return {n for n in _FIVE_DIGITS.findall(message) if n not in meant and not catalogue.find(n)}


def ungrounded_codes(prose: str, context: Context) -> list[str]:
    # Invisible and full-width characters must not smuggle a number past the check.
    plain = "".join(
        character
        for character in unicodedata.normalize("NFKC", prose)
        if unicodedata.category(character) != "Cf"
    )
    exists = context.knowledge.catalogue.find
    mentioned = _FIVE_DIGITS.findall(plain)
    for called_a_code, number in _CODE_LIKE.findall(plain):
        code = re.sub(r"\D", "", number)
        if called_a_code or (exists(code) and not _YEAR_OR_ROUND.fullmatch(code)):
            mentioned.append(code)
    allowed = {code[:length] for code, _ in context.returned for length in (4, 5)}
    allowed |= quantities(context.message, context.knowledge.catalogue)
    allowed |= {number for number in context.typed if len(number) < 5}
    return [code for code in dict.fromkeys(mentioned) if code not in allowed]
