"""The words written beside a code as its title."""

import re

from tools.reading.spans import verbose_pattern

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


def title_after(before: str, after: str) -> str:
    opens_an_item = not _LIST_MARK.sub("", _LABEL.sub("", before)) or before.endswith((", ", "; "))
    if not _TITLE_FOLLOWS.match(after) and not (opens_an_item and after.startswith(" ")):
        return ""
    words = after.lstrip(" \t-–—:=.|*_`")
    if words.startswith("(") and ")" in words:
        return _tidy(words[: words.rindex(")")])
    return "" if _SENTENCE_GOES_ON.match(words) else _tidy(_TITLE_END.split(words)[0])


def title_before(before: str) -> str:
    before = _LABEL.sub("", before)
    if not _TITLE_PRECEDES.search(before):
        return ""
    words = re.split(r"[;:|\t]", before.rstrip(_PUNCTUATION))[-1]
    return _tidy(_LIST_MARK.sub("", words))


def _tidy(words: str) -> str:
    words = _LABEL.sub("", words).strip(_PUNCTUATION)
    words = " ".join(_LOOSE_END.sub("", words).strip(_PUNCTUATION).split())
    return words if re.search(r"[^\W\d]{2}", words) else ""
