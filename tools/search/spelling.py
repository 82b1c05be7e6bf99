"""Finds the known word behind a spoken spelling or a slip of the finger.

Most unknown words are neither: they are regional words, one letter from an unrelated known one.
"""

import math
import re
from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA, Levenshtein

SHORTEST = 5
ANY_SLIP = 8
"""From this length on, few words are one letter apart by chance."""
TWO_SLIPS = 10

# How Indonesians respell a word: by ear, in the old spelling, or as in Javanese or English.
_SOUNDS = [
    (re.compile(written), heard)
    for written, heard in [
        ("oe|oo", "u"),
        ("dj", "j"),
        ("tj", "c"),
        ("ph", "f"),
        ("x", "ks"),
        ("ck|kh|q|c(?=[aoulrk]|$)", "k"),
        ("(?<=s)y|(?<=[bdgst])h|h$", ""),
        ("(?<=[bdfgkpst])e(?=[lr][aeiou])|(?<=^s)e(?=[kpt][aeiou])", ""),
        ("ai$", "e"),
        ("au$", "o"),
        (r"(.)\1", r"\1"),
    ]
]
_SAME_SOUND = str.maketrans("yvfzoe", "ippsui")
_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (y, x + y / 2) for y, row in enumerate(_ROWS) for x, key in enumerate(row)}


class Speller:
    def __init__(self, words: Sequence[str]) -> None:
        """`words` come commonest first."""
        groups: dict[tuple[str, int], list[str]] = defaultdict(list)
        for word in words:
            groups[word[0], len(word)].append(word)
        self._groups = {key: " ".join(group) for key, group in groups.items()}
        self._by_sound = {_sound(w): w for w in reversed(words) if len(w) >= SHORTEST}

    def meant(self, word: str) -> str | None:
        if len(word) < SHORTEST:
            return None
        if (same := self._by_sound.get(_sound(word))) and OSA.distance(word, same) <= 2:
            return same
        slips = 2 if len(word) >= TWO_SLIPS else 1
        lengths = range(len(word) + slips, len(word) - slips - 1, -1)
        choices = " ".join(self._groups.get((word[0], length), "") for length in lengths).split()
        near = process.extract(word, choices, scorer=OSA.distance, score_cutoff=slips)
        likely = (known for known, _, _ in near if len(word) >= ANY_SLIP or _is_slip(known, word))
        return next(likely, None)


def _sound(word: str) -> str:
    for written, heard in _SOUNDS:
        word = written.sub(heard, word)
    return word.translate(_SAME_SOUND)


def _is_slip(known: str, typed: str) -> bool:
    """A letter missed, two swapped, or a neighbouring key hit."""
    edit, *others = Levenshtein.editops(known, typed)
    if others or edit.tag == "delete":
        return True
    at = edit.dest_pos
    aimed_at = known[at] if edit.tag == "replace" else typed[at - 1] + typed[at + 1 : at + 2]
    keys = [_KEYS[key] for key in aimed_at if key in _KEYS and typed[at] in _KEYS]
    return any(math.dist(key, _KEYS[typed[at]]) < 1.2 for key in keys)
