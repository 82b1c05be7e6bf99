"""Mends the evident typing errors of the official descriptions, for display and for search."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

ERRATA_FILE = Path(__file__).parent / "data" / "errata.toml"

_WORD = re.compile(r"[A-Za-z]{5,}")
_TYPED_TWICE = re.compile(
    r"\b(untuk|yang|dalam|pada|dan|serta|termasuk|melakukan|pembuatan|kegiatan|aktivitas"
    r"|Kelompok ini mencakup|\w{6,},) \1(?![\w-])"
)
# Any other word that is said twice is a plural that lost its hyphen: "buah- buahan".
_PLURAL = re.compile(r"\b([a-z]{4,})(?:- | )(?=\1(?:an|nya)?\b(?!-))")
_STRAY_SPACE = re.compile(r" (?=[,;:] )|(?<=\w/) ")


@cache
def _right_spellings() -> Mapping[str, str]:
    errata = tomllib.loads(ERRATA_FILE.read_text(encoding="utf-8"))
    right = {typed: word for word, errors in errata.items() for typed in errors.split()}
    return right | {typed.capitalize(): word.capitalize() for typed, word in right.items()}


def mended(text: str) -> str:
    right = _right_spellings()
    text = _WORD.sub(lambda word: right.get(word[0], word[0]), text)
    return _STRAY_SPACE.sub("", _PLURAL.sub(r"\1-", _TYPED_TWICE.sub(r"\1", text)))
