"""The words that the index knows, their roots, and the nearest known word to any other."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache

from tools.base.language import Language
from tools.search.spelling import Speller
from tools.search.words import NEGATED

SHORTEST_ROOT = 4
LONGEST_WORD = 24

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
        stem = _stemmer()
        self.roots: Mapping[str, str] = {
            word: self._indonesian_root(word) if word in self._indonesian else word
            for word in self._counts
        }
        # Indonesian terms borrow "hosting" and "website", which must still meet their other forms.
        self.roots = {
            word: stem(root) if root in english else root for word, root in self.roots.items()
        }
        self._by_root = {
            self.roots[w]: w for w in sorted(self._counts, key=self._counts.__getitem__)
        }
        # There is far more Indonesian text, and it borrows freely: "spa", "audit", "hotel".
        self._shared = frozenset(
            word
            for word, count in english.items()
            if count <= 4 * indonesian[word] and (count > 2 or indonesian[word] <= 8 * count)
        )
        self._speller = Speller(sorted(self._counts, key=lambda word: -self._counts[word]))

    def root(self, word: str) -> str:
        if word.startswith(NEGATED):
            return NEGATED + self.root(word[1:])
        if known := self.roots.get(word) or self.roots.get(word.removesuffix("s")):
            return known
        english = _stem(word)
        if english not in self._by_root and (indonesian := self._indonesian_root(word)) != word:
            return self.roots[indonesian]
        return english

    def knows(self, word: str) -> bool:
        return self.root(word) in self._by_root

    def language(self, word: str) -> Language | None:
        if word not in self.roots or word in self._shared:
            return None
        return Language.ID if word in self._indonesian else Language.EN

    def mend(self, word: str) -> list[str]:
        """What an unknown word was meant to be: another spelling, a typo, or two run together."""
        if len(word) > LONGEST_WORD:
            return []
        if meant := self._speller.meant(word):
            return [meant]
        # "pesulap" does sulap, but the known "pesawat" and "peserta" must keep their "pe".
        if word.startswith("pe") and len(word) > 6 and word[2:] in self._indonesian:
            return [word[2:]]
        halves = ([word[:cut], word[cut:]] for cut in range(4, len(word) - 3))
        return next((pair for pair in halves if all(half in self.roots for half in pair)), [])

    def _indonesian_root(self, word: str) -> str:
        """Affixes come off only when a known word is left: "beras" is not "ber-as"."""
        roots = (root for root in _without_affixes(word) if root in self._indonesian)
        root = max(roots, key=len, default=None)
        return self._indonesian_root(root) if root else word


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return _stemmer()(word)


def _stemmer() -> Callable[[str], str]:
    """One must not be shared between threads. It is slow to import, and known words need none."""
    from snowballstemmer.english_stemmer import EnglishStemmer

    stem: Callable[[str], str] = EnglishStemmer().stemWord
    return stem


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
