"""Company names in running text, known by their legal form."""

import re
from collections.abc import Iterator

from tools.reading.recognisers.places import mentions
from tools.reading.spans import Span, line_before, verbose_pattern, word_before, word_set
from tools.reading.vocabulary import DOING, GRAMMAR

FORM = r"(?:PT|CV|UD|PD|Fa|Firma|Koperasi|Yayasan|Perum)"
_OPENING = verbose_pattern(
    rf"""(?<![\w/-]) (?P<form>{FORM}|P\.T|C\.V|U\.D|Perumda|Perkumpulan|BUMDes) (?:\.\ ?|\ )
    (?P<foreign>PMA\ )?"""
)
_NAME_WORD = re.compile(
    r" ?((?!\S{0,20}?\d{4}|\d+(?:[.,]\d+)?(?:[.)]| ?%))[^\W_][\w'&-]{0,40}(?<!-)|&)"
)
_CLOSING = re.compile(
    r"(?<![\w'&-])(?:[A-Z][\w'&-]{0,30},? ){1,5}?(?:Pte\.? |Pty\.? )?(?:Ltd|LLC|Inc|Tbk|GmbH)\b"
    r"|(?<![\w'&-])(?:[A-Z][\w'&-]{0,30} ){0,4}[A-Z][\w'&-]{0,30}, (?:PT|CV|UD)(?=\.? ?:)"
)
_NEVER = word_set(
    """kbli kode nib npwp pma pmdn pt cv ud jl jln pasal rp idr usd iso sni skala existing
    foreign asing perorangan"""
)
_NOT_A_NAME = GRAMMAR | DOING | word_set(
    "lokal local biasa baru new lama company code codes client klien minimum modal capital"
)  # fmt: skip
_LINKS = word_set("to of the and dan &")
_OPENS_A_LIST = re.compile(r"\.? ?(?:\([^()\n]{0,40}\) ?)?[:=]")
_CODES_FOLLOW = re.compile(r"[\s,–-]{1,4}\d{5}")
_CODES_ADJOIN = re.compile(r" \d{5}")
_AFTER_A_CODE = re.compile(r"\d{5}[ \t:(–—-]{1,4}$")
_MOST_WORDS = 8


def recognise(text: str) -> Iterator[Span]:
    taken = 0
    for opening in _OPENING.finditer(text):
        if opening.start() >= taken and (end := _end_of_name(text, opening)):
            taken = end
            yield Span("company", opening.start(), end, text[opening.start() : end])


def with_form_last(text: str) -> Iterator[Span]:
    if re.search(r"Ltd|LLC|Inc|Tbk|GmbH|, (?:PT|CV|UD)", text):
        for found in _CLOSING.finditer(text):
            command, _, rest = found[0].partition(" ")
            name = rest if command.lower() in DOING and " " in rest else found[0]
            yield Span("company", found.end() - len(name), found.end(), name)


def _end_of_name(text: str, opening: re.Match[str]) -> int | None:
    words = _name_words(text, opening.end())
    if not words:
        return None
    end, is_capitalised = words[-1].end(), not words[0][1].islower()
    name = text[opening.end() : end]
    if _OPENS_A_LIST.match(text, end) and not opening["foreign"]:
        return end
    if opening["foreign"] and any(each.start == 0 for each in mentions(name)):
        return None  # "PT PMA Bali"
    if name == "Lokal" and word_before(text, opening.start()) in ("a", "adalah", "ini", "itu"):
        return None
    is_short_form = opening["form"].lower().replace(".", "") in ("pt", "cv", "ud")
    if is_short_form and not opening["foreign"]:
        return end
    # The other forms are also plain words, with which several official titles begin.
    if word_before(text, opening.start()) in ("oleh", "by"):
        return None
    follows_a_code = _AFTER_A_CODE.search(line_before(text, opening.start(), 10))
    if follows_a_code and not _CODES_ADJOIN.match(text, end):
        return None
    return end if is_capitalised or _CODES_FOLLOW.match(text, end) else None


def _name_words(text: str, position: int) -> list[re.Match[str]]:
    """A capitalised name ends with its capitals, and any other at the first word of grammar."""
    words: list[re.Match[str]] = []
    while len(words) < _MOST_WORDS and (word := _NAME_WORD.match(text, position)):
        written, lower = word[1], word[1].lower()
        is_capitalised = not (words[0][1] if words else written).islower()
        may_open_a_name = not words and written in ("Asing", "Foreign", "Skala", "Kode")
        if (lower in _NEVER and not may_open_a_name) or (
            words and _OPENING.match(text, word.start(1))
        ):
            break
        if is_capitalised and written.islower() and lower not in _LINKS:
            break
        if not is_capitalised and lower in _NOT_A_NAME and not _is_initial(text, word, words):
            break
        words.append(word)
        position = word.end()
    while words and words[-1][1] in _LINKS | {"AND", "DAN"}:
        words.pop()
    return words


def _is_initial(text: str, word: re.Match[str], earlier: list[re.Match[str]]) -> bool:
    """The "a" of "pt a: 46511"."""
    return not earlier and bool(
        _OPENS_A_LIST.match(text, word.end())
        or (word[1] == "a" and _CODES_FOLLOW.match(text, word.end()))
    )
