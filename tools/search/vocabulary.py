"""The words that the index knows, their roots, and the nearest known word to any other."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

import Stemmer
from rapidfuzz import process
from rapidfuzz.distance import OSA

from tools.base.language import Language
from tools.search.words import NEGATED

SHORTEST_ROOT = 4
SHORTEST_TYPO = 5
SHORTEST_DOUBLE_TYPO = 9

# A nasal prefix swallows the root's first letter: tanam, menanam. Chat drops the "me": nanam.
_PREFIXES = [
    (re.compile(prefix), swallowed)
    for prefix, swallowed in [
        ("", ""),
        ("di|ber|ter|per|memper|diper|pe(?=[lrwmnktd])|me(?=[lrwmn])|be(?=r)", ""),
        ("ke(?=.*an$)", ""),
        ("[mp]em(?=[bpf])|[mp]en(?=[cdjst])|([mp]e)?ng(?=[aeioughk])|([mp]e)?nge", ""),
        ("([mp]e)?nge", ""),
        ("([mp]e)?ny", "s"),
        ("([mp]e)?ng(?=[aeiou])", "k"),
        ("([mp]e)?n(?=[aeiou])", "t"),
        ("[mp]em(?=[aeiou])", "p"),
    ]
]
_SUFFIXES = ("", "nya", "an", "kan", "annya", "in", "i")


class Vocabulary:
    def __init__(self, english: Counter[str], indonesian: Counter[str]) -> None:
        self._counts = dict(english + indonesian)
        self._indonesian = frozenset(w for w in indonesian if indonesian[w] > english[w])
        stem = Stemmer.Stemmer("english", 0).stemWord
        self.roots: Mapping[str, str] = {
            word: self._indonesian_root(word) if word in self._indonesian else stem(word)
            for word in self._counts
        }
        self._by_root = {
            self.roots[w]: w for w in sorted(self._counts, key=self._counts.__getitem__)
        }
        self._shared = frozenset(
            word
            for word in english
            if 4 * min(english[word], indonesian[word]) >= max(english[word], indonesian[word])
        )
        self._similar: dict[tuple[str, int], list[str]] = defaultdict(list)
        for word in sorted(self._counts, key=lambda word: -self._counts[word]):
            self._similar[word[0], len(word)].append(word)

    def root(self, word: str) -> str:
        if word.startswith(NEGATED):
            return NEGATED + self.root(word[1:])
        if known := self.roots.get(word) or self.roots.get(word.removesuffix("s")):
            return known
        # A stemmer must not be shared between threads, and cannot be pickled.
        english: str = Stemmer.Stemmer("english", 0).stemWord(word)
        if english not in self._by_root and (indonesian := self._indonesian_root(word)) != word:
            return indonesian
        return english

    def knows(self, word: str) -> bool:
        return self.root(word) in self._by_root

    def language(self, word: str) -> Language | None:
        if word not in self.roots or word in self._shared:
            return None
        return Language.ID if word in self._indonesian else Language.EN

    def mend(self, word: str) -> list[str]:
        """What an unknown word was meant to be: a word with a typo, or two run together."""
        if not SHORTEST_TYPO <= len(word) <= 24:
            return []
        edits = 2 if len(word) >= SHORTEST_DOUBLE_TYPO else 1
        lengths = sorted(range(len(word) - edits, len(word) + edits + 1), reverse=True)
        choices = [known for n in lengths for known in self._similar.get((word[0], n), ())]
        near = process.extract(word, choices, scorer=OSA.distance, score_cutoff=edits)
        if near:
            return [min(near, key=lambda match: (match[1], -self._counts[match[0]]))[0]]
        halves = ([word[:cut], word[cut:]] for cut in range(4, len(word) - 3))
        return next((pair for pair in halves if all(half in self.roots for half in pair)), [])

    def _indonesian_root(self, word: str) -> str:
        """Affixes come off only when a known word is left: "beras" is not "ber-as"."""
        roots = (root for root in _without_affixes(word) if root in self._indonesian)
        root = max(roots, key=len, default=None)
        return self._indonesian_root(root) if root else word


def _without_affixes(word: str) -> Iterator[str]:
    endings = [suffix for suffix in _SUFFIXES if word.endswith(suffix)]
    for prefix, swallowed in _PREFIXES:
        if match := prefix.match(word):
            for suffix in endings:
                root = swallowed + word[match.end() : len(word) - len(suffix)]
                shortest = SHORTEST_ROOT - match[0].endswith("nge")  # mengelas, ngecat
                # Too many plain words end in -i or -in for it to come off alone.
                if shortest <= len(root) < len(word) and (match[0] or suffix not in ("i", "in")):
                    yield root
