"""Reads a question as concepts, so that its language, slang and word order stop mattering."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from rapidfuzz.distance import OSA

from tools.search.vocabulary import Vocabulary

LONGEST_TEXT = 2000
SHORTEST_MENDED = 6
SHORTEST_ABBREVIATION = 3
_FILLER = "filler"
_TOKEN = re.compile(r"f&b|\d+(?:[.,]\d+)*|[^\W\d_]+|[?%]")
_VOWEL = re.compile("[aeiou]")
_THOUSANDS = re.compile(r"[.,](?=\d{3})|,00$")


@dataclass(frozen=True, slots=True)
class Gist:
    concepts: frozenset[str]
    words: frozenset[str]
    """The roots of the words that express a concept."""
    others: frozenset[str]
    """The roots of the words that the lexicon does not know."""


@dataclass(frozen=True, slots=True)
class Roles:
    """The lexicon says what each one means."""

    framing: frozenset[str]
    asking: frozenset[str]
    terms: frozenset[str]
    common: frozenset[str]
    trades: frozenset[str]
    setting: frozenset[str]
    assorted: frozenset[str]
    foreign: frozenset[str]


class Concepts:
    def __init__(self, lists: dict[str, Any]) -> None:
        self.roles = Roles(**{role: frozenset(v.split()) for role, v in lists["roles"].items()})
        self.unrelated = [line for text in lists["unrelated"].values() for line in lines(text)]
        self._spellings = {
            form: word for word, forms in lists["spellings"].items() for form in forms.split()
        }
        listed = [
            (language, self._words(phrase), names.split())
            for language in ("en", "id")
            for names, phrases in lists[language].items()
            for phrase in phrases.split(";")
        ]
        english, indonesian = (
            Counter(word for language, words, _ in listed if language == wanted for word in words)
            for wanted in ("en", "id")
        )
        self._vocabulary = Vocabulary(english, indonesian)
        # Affixes change the meaning of these: "pendapatan" is revenue, and "dapat" is "may".
        self._as_written = frozenset(indonesian)
        self._exactly: dict[tuple[str, ...], set[str]] = {}
        for _, words, names in listed:
            self._exactly.setdefault(words, set()).update(names)
        # Chat drops the vowels: "mdl" is "modal". The commonest word wins.
        by_rarity = sorted(indonesian, key=indonesian.__getitem__)
        self._by_consonants = {_VOWEL.sub("", word): word for word in by_rarity}
        self._root = lru_cache(maxsize=50_000)(self._find_root)
        # Of phrases with the same roots the plainest stands for the rest: "lodge", not "lodging".
        plainest_last = sorted(self._exactly, key=lambda words: -len("".join(words)))
        self._phrases = {tuple(map(self._root, w)): self._exactly[w] for w in plainest_last}
        self._longest: dict[str, int] = {}
        for roots in sorted(self._phrases, key=len):
            self._longest[roots[0]] = len(roots)

    def read(self, text: str) -> Gist:
        typed: list[str] = []
        for word in self._words(text[:LONGEST_TEXT]):
            is_code = len(word) == 5 and word.isdigit() and word not in self._longest
            typed += [word[:2], "xxx"] if is_code else [word]
        roots = [self._root(word) for word in typed]
        concepts: set[str] = set()
        words: set[str] = set()
        others: set[str] = set()
        covered = 0
        for at, root in enumerate(roots):
            # Phrases may overlap, but one inside a longer one is not read.
            for end in range(
                min(at + self._longest.get(root, 0), len(roots)), max(at, covered), -1
            ):
                if names := self._phrases.get(tuple(roots[at:end])):
                    covered = end
                    if meant := self._exactly.get(tuple(typed[at:end]), names) - {_FILLER}:
                        concepts |= meant
                        words.add(" ".join(roots[at:end]))
                    break
            if at >= covered:
                others.add(root)
        return Gist(frozenset(concepts), frozenset(words), frozenset(others))

    def _words(self, text: str) -> tuple[str, ...]:
        return tuple(self._spellings.get(word, word) for word in _split(text))

    def _find_root(self, word: str) -> str:
        if (word,) not in self._exactly and len(word) > len("nya") + 1 and word.endswith("nya"):
            return self._root(self._words(word.removesuffix("nya"))[0])
        if word in self._as_written:
            return word
        is_cut = len(word) >= SHORTEST_ABBREVIATION and word in self._by_consonants
        if is_cut and not self._vocabulary.knows(word):
            return self._root(self._by_consonants[word])
        if len(word) >= SHORTEST_MENDED and not self._vocabulary.knows(word):
            mended = self._vocabulary.mend(word)
            if len(mended) == 1 and OSA.distance(word, mended[0]) == 1:
                return self._root(mended[0])
        return self._vocabulary.root(word)


@cache
def load_concepts() -> Concepts:
    path = Path(__file__).parent / "data" / "questions.toml"
    return Concepts(tomllib.loads(path.read_text(encoding="utf-8")))


def is_question(text: str) -> bool:
    """With or without a question mark."""
    lexicon = load_concepts()
    return not lexicon.read(text).concepts.isdisjoint(lexicon.roles.asking)


def turns_on_a_code(text: str) -> bool:
    """Whether it asks for a code, or for what only a code's verdict can say: who may do it."""
    concepts = load_concepts().read(text).concepts
    whose = {"foreign", "ownership", "restrict", "combine", "single_purpose"} & concepts
    return "which_code" in concepts or bool(whose and {"may", "open_to", "restrict"} & concepts)


def lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _split(text: str) -> list[str]:
    """Numbers come out in one spelling: "2,5" is "2.5", and "2.500.000" is "2500000"."""
    words = _TOKEN.findall(text.lower())
    return [_THOUSANDS.sub("", w).replace(",", ".") if w[0].isdigit() else w for w in words]
