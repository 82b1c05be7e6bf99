"""Finds the words of an official clause that stand for the words of a query."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from rapidfuzz import fuzz, process

from tools.base.language import Language
from tools.search.excerpt import Mark
from tools.search.index import Index
from tools.search.query import Query, Word
from tools.search.vocabulary import Vocabulary
from tools.search.words import NEGATED, Token, tokenize

DICTIONARY_FILE = Path(__file__).parent / "data" / "dictionary.toml"
MOST_WORDS = 30
COGNATE = 80
"""How alike in spelling, of 100, a word and its loan must be."""
# What a match counts, beside 1 for the word as written.
SAME_ROOT = 0.9
TRANSLATED = 0.9
BORROWED = 0.7
_LOANS = [
    (re.compile(english), indonesian)
    for english, indonesian in [
        ("(?<=[^s])s$", ""), ("ph", "f"), ("th", "t"), ("x", "ks"), ("qu", "ku"), ("tion", "si"),
        ("ity$", "itas"), ("ive$", "if"), ("ical$", "is"), ("c(?=[eiy])", "s"), ("ch?", "k"),
        ("y", "i"), (r"(.)\1", r"\1"),
    ]
]  # fmt: skip

Phrase = tuple[str, ...]
Sense = tuple[str, Phrase, float]
"""A word of the query, official roots that stand for it, and its weight."""


class Dictionary:
    def __init__(self, vocabulary: Vocabulary, index: Index) -> None:
        self._vocabulary, self._index = vocabulary, index
        meanings: dict[str, list[str]] = defaultdict(list)
        self._compounds: dict[str, str] = {}
        rows = tomllib.loads(DICTIONARY_FILE.read_text(encoding="utf-8"))
        for official, everyday in rows.items():
            # A word that the lexicon drops as padding can match nothing.
            if meaning := " ".join(self._roots(official)):
                if " " in meaning:
                    self._compounds[meaning] = " ".join(self._roots(everyday))
                for phrase in everyday.split(";"):
                    meanings[" ".join(self._roots(phrase))].append(meaning)
        self._meanings = {phrase: ";".join(found) for phrase, found in meanings.items()}

    def marks(self, query: Query, texts: Sequence[str]) -> list[list[Mark]]:
        """For each text, where it speaks of what the query does."""
        clauses = [self._words(text) for text in texts]
        places: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for number, words in enumerate(clauses):
            for at, (_, root) in enumerate(words):
                places[root].append((number, at))
        written = {word.text for word in query.words}
        found: list[list[Mark]] = [[] for _ in texts]
        for asked, phrase, weight in self._senses(query, places):
            for number, at in places[phrase[0]]:
                words = clauses[number][at : at + len(phrase)]
                # A "rumah makan" is no house.
                compound = self._compounds.get(" ".join(r for _, r in clauses[number][at : at + 2]))
                if (
                    compound
                    and len(phrase) == 1
                    and phrase != (asked,)
                    and asked not in compound.split()
                ):
                    continue
                if tuple(root for _, root in words) == phrase:
                    first, last = words[0][0], words[-1][0]
                    exactness = 1 if first.text in written else SAME_ROOT
                    found[number].append(Mark(first.start, last.end, asked, weight * exactness))
        return found

    def _senses(self, query: Query, official: Collection[str]) -> Iterator[Sense]:
        """Those that start with one of the official roots."""
        roots = list(official)
        for word, weight, meanings, may_be_borrowed in self._translated(query):
            if word.root in official:
                yield word.root, (word.root,), weight
            for meaning in meanings:
                if meaning[0] in official:
                    yield word.root, meaning, weight * TRANSLATED
            if may_be_borrowed:
                loans = process.extract(
                    _as_loan(word.text), roots, scorer=fuzz.ratio, score_cutoff=COGNATE
                )
                for loan, _, _ in loans:
                    yield word.root, (loan,), weight * BORROWED

    # One query is laid against every candidate's clauses in turn.
    @lru_cache(maxsize=16)  # noqa: B019
    def _translated(self, query: Query) -> list[tuple[Word, float, list[Phrase], bool]]:
        words = [word for word in query.words if not word.root.startswith(NEGATED)][:MOST_WORDS]
        roots, translated = [word.root for word in words], []
        for at, word in enumerate(words):
            meanings = list(self._meanings_at(roots, at))
            foreign = self._vocabulary.language(word.text) is not Language.ID
            translated.append(
                (word, word.weight * self._index.rarity(word.root), meanings, foreign)
            )
        return translated

    def _meanings_at(self, roots: Sequence[str], at: int) -> Iterator[Phrase]:
        """Of the word alone, and of the phrases that it is part of."""
        for start in range(max(at - 2, 0), at + 1):
            for end in range(at + 1, min(start + 3, len(roots)) + 1):
                if found := self._meanings.get(" ".join(roots[start:end])):
                    yield from (tuple(meaning.split()) for meaning in found.split(";"))

    def _roots(self, text: str) -> list[str]:
        return [self._vocabulary.root(token.text) for token in _content(text)]

    @lru_cache(maxsize=16_384)  # noqa: B019
    def _words(self, text: str) -> list[tuple[Token, str]]:
        return [(token, self._vocabulary.root(token.text)) for token in _content(text)]


@lru_cache(maxsize=1024)
def _as_loan(word: str) -> str:
    """As Indonesian would borrow it: "physiotherapy" becomes "fisioterapi"."""
    for english, indonesian in _LOANS:
        word = english.sub(indonesian, word)
    return word


def _content(text: str) -> list[Token]:
    return [token for token in tokenize(text) if token.is_content]
