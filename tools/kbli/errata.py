"""Mends the evident typing errors of the official descriptions, for display and for search."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

ERRATA_FILE = Path(__file__).parent / "data" / "errata.toml"

_NO_SPACE = re.compile(r"(?<=[a-z]),(?=[a-z]{2})")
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
    right = {t.replace("_", " "): word for word, typed in errata.items() for t in typed.split()}
    return right | {typed.capitalize(): word.capitalize() for typed, word in right.items()}


@cache
def _mendable() -> re.Pattern[str]:
    phrases = (typed for typed in _right_spellings() if " " in typed)
    return re.compile("|".join([*phrases, "[A-Za-z]{4,}"]))


def mended(text: str) -> str:
    right = _right_spellings()
    text = _mendable().sub(lambda word: right.get(word[0], word[0]), _NO_SPACE.sub(", ", text))
    return _STRAY_SPACE.sub("", _PLURAL.sub(r"\1-", _TYPED_TWICE.sub(r"\1", text)))
