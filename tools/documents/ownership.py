"""Where a file says that a client is foreign-owned, told apart from a mere mention of PMA."""

import re
from functools import lru_cache

from tools.documents.headers import header_kind, is_label, label_and_value
from tools.reading.names import mentioned_name
from tools.reading.profile_words import read_cell, read_foreign_owned
from tools.reading.spans import words_of

MENTION = re.compile(r"\b(?:pma|modal asing|foreign.owned)\b", re.IGNORECASE)
TERM = re.compile(rf"{MENTION.pattern}|\b(?:pmdn|modal dalam negeri)\b", re.IGNORECASE)
_HEDGE = re.compile(
    r"\?|\b(?:eks|ex|bekas|mantan|dulu|former(?:ly)?|calon|rencana|akan|belum|proses|plan\w*"
    r"|(?:men)?jadi|induk|parent)\b",
    re.IGNORECASE,
)
_PLAIN_WORDS = re.compile(
    r"pma|pmdn|non|bukan|penanaman|modal|asing|dalam|negeri|foreign|owned|status|pt|kode|kbli|codes?"
    r"|daftar|data|rekap|list|of|semua|all|klien|clients?|perusahaan|company|companies|audit"
    r"|nama|name|tahun|[a-z]|\d{1,4}"
)
_AFTER_A_NAME = re.compile(r"[(\[][^()\[\]]*[)\]]|(?: [-–/|]|,) .*|[ -](?:non.)?pm(?:a|dn)$", re.I)
_SHARE = re.compile(r"(\d{1,3}(?:[.,]\d+)?) ?%?")
_YES = {"ya", "iya", "yes", "y", "true", "v", "x", "✓", "✔", "√"}
_NO = {"tidak", "tdk", "t", "bukan", "non", "no", "n", "false"}


def plain_status(text: str) -> bool | None:
    """From a text that says nothing else: "PMA", "Daftar Klien PMDN 2026"."""
    is_plain = TERM.search(text) and all(map(_PLAIN_WORDS.fullmatch, words_of(text)))
    return _status(text) if is_plain else None


@lru_cache(maxsize=1024)
def split_status(name: str) -> tuple[str, bool | None]:
    """The name and the status in "PT Maju (PMA)" or "PT Maju - PMDN"."""
    for part in _AFTER_A_NAME.finditer(name):
        if (status := _status(part[0])) is not None:
            return " ".join(name.replace(part[0], " ").split()), status
    return name, True if re.match(r"(?i)PT\W+PMA\b", name) else None


def status_in(text: str) -> bool | None:
    """From a line or cell: a plain status, "PMA: Tidak", or "PT Maju (PMA): 56101"."""
    label, value = label_and_value(text)
    if mentioned_name(text):
        found = (split_status(part.strip())[1] for part in (label, value))
        return next((status for status in found if status is not None), None)
    if value.strip() and (header_kind(label) == "ownership" or is_label(label)):
        return answered_status(label, value)
    return plain_status(text)


def answered_status(label: str, value: str) -> bool | None:
    """From "PMA" under any label, or from a yes, a tick or a share under one that asks."""
    asked = read_foreign_owned(label)
    if asked is None and re.search(r"(?i)\b(asing|foreign)\b", label) and "/" not in label:
        asked = True
    value = value.strip().lower()
    share = _SHARE.fullmatch(value)
    if asked and share:
        return float(share[1].replace(",", ".")) > 0
    if value in _YES:
        return asked
    return False if asked and value in _NO else _status(value)


def answered_share(label: str, value: str) -> float | None:
    """In percent. A spreadsheet stores 60% as 0.6, and any other bare number may count shares."""
    if not answered_status(label, value):
        return None
    if not (bare := _SHARE.fullmatch(value)):
        return read_cell(value).foreign_share
    number = float(bare[1].replace(",", "."))
    if "%" not in value and number <= 1:
        return round(100 * number, 4) if number < 1 else None
    return number if "%" in label + value and number <= 100 else None


def _status(text: str) -> bool | None:
    return None if _HEDGE.search(text) else read_foreign_owned(text)
