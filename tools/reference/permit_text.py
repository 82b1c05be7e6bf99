"""Cleans the words of the permits file. Its typos stay, since they are OSS's own."""

import html
import re
from collections.abc import Iterable

from tools.reference.permits import UNREADABLE

# The script that copied OSS left such references in place of long texts.
_REFERENCE = re.compile(r"\$[0-9a-f]+")
_LIST_ITEM = re.compile(r"(?i)<li\b[^<>]*>")
_TAG = re.compile(r"</?[A-Za-z][A-Za-z0-9]*(?:\s+[\w:-]+=[^<>]*)?\s*/?>")
_PUNCTUATION = re.compile(r"\s|[.,;:()/-](?![0-9])")
_NAMES_A_POSITION = re.compile(
    r"(?i)\b(?:pada|dalam|dimaksud) (?:nomor|no\.|angka|butir|poin) \d\d?\b"
)
HEADING = re.compile(r"(?:^|(?<=\s))[A-H]\. ?[^:.]{3,120}:$")
"""An item of its own, or glued to the end of the one before it."""


def cleaned(text: str | None) -> str:
    """On one line, without markup; empty when there are no words."""
    if not text or _REFERENCE.fullmatch(text.strip()):
        return ""
    if "<" in text:
        text = _TAG.sub(" ", _LIST_ITEM.sub(" • ", text))
    return " ".join(html.unescape(text).replace("\0", "").split())


def items(texts: Iterable[tuple[str | None, str | None]]) -> tuple[str, ...]:
    """From each item's text and HTML, in order. A repeat stays only under another heading."""
    read = [(cleaned(text) or cleaned(markup), text or markup or "") for text, markup in texts]
    read = [(words, raw) for words, raw in read if words or _REFERENCE.fullmatch(raw.strip())]
    kept: list[str] = []
    seen: set[str] = set()
    headings: set[str] = set()
    for words, raw in read:
        key = _PUNCTUATION.sub("", words.lower()) or raw
        if key not in seen:
            kept.append(words or UNREADABLE)
        if words.endswith(":") and key not in headings and HEADING.search(words):
            headings.add(key)
            seen = set(headings)
        seen.add(key)
    if len(kept) < len(read) and any(map(_NAMES_A_POSITION.search, kept)):
        return tuple(words or UNREADABLE for words, _ in read)
    return tuple(kept)
