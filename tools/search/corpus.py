"""Every phrase of the catalogue and the glossary, read once for both editions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from scipy import sparse

from tools.kbli.catalogue import Catalogue, Entry
from tools.kbli.notes import parse_notes
from tools.search.features import Features
from tools.search.vocabulary import Vocabulary
from tools.search.words import NEGATED, PhraseReader, load_lexicon


class Corpus:
    """A phrase's features are its words as written, their roots, and neighbouring roots."""

    def __init__(self, catalogue: Catalogue) -> None:
        glosses = catalogue.glossary.values()
        leaves = catalogue.leaves(2025) + catalogue.leaves(2020)
        parents = {(p.code, p.edition): p for leaf in leaves for p in catalogue.parents(leaf)[-2:]}
        self.entries = [*leaves, *parents.values()]
        english = [text for gloss in glosses for text in (gloss.english, *gloss.english_terms)]
        indonesian = [text for g in glosses for text in (g.indonesian, *g.indonesian_terms)]
        glossed = english + indonesian
        indonesian += [text for entry in self.entries for text in _official_phrases(entry)]

        read = PhraseReader()
        phrases = {text: read(text) for text in dict.fromkeys(english + indonesian)}
        self.vocabulary = Vocabulary(
            _count(phrases[text] for text in english), _count(phrases[text] for text in indonesian)
        )
        self.names = [phrases[text] for text in glossed]
        self.rows = {text: row for row, text in enumerate(phrases)}
        self._number(list(phrases.values()))

        lexicon = load_lexicon()
        common = (self.vocabulary.root(word) for word in (*lexicon.cues, *lexicon.roles))
        self.is_telling = self.is_root.copy()
        self.is_telling[[c for c in map(self.features.column, common) if c is not None]] = False

    def _number(self, phrases: Sequence[Sequence[str]]) -> None:
        text = list(chain.from_iterable(phrases))
        words = {word: number for number, word in enumerate(dict.fromkeys(text))}
        roots, root_of = np.unique(list(map(self.vocabulary.root, words)), return_inverse=True)
        word_at = np.array([words[word] for word in text])
        root_at = root_of[word_at]
        phrase_at = np.repeat(np.arange(len(phrases)), [len(phrase) for phrase in phrases])

        together = phrase_at[:-1] == phrase_at[1:]
        low, high = np.sort([root_at[:-1][together], root_at[1:][together]], axis=0)
        pairs, pair_at = np.unique(low * len(roots) + high, return_inverse=True)
        self.features = Features(roots.tolist(), words, pairs)
        self.is_root = np.arange(len(self.features)) < len(roots)

        rows = np.concatenate([phrase_at, phrase_at, phrase_at[1:][together]])
        columns = np.concatenate([root_at, len(roots) + word_at, len(roots) + len(words) + pair_at])
        shape = len(phrases), len(self.features)
        self.matrix = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)
        self.matrix.data[:] = 1


def _official_phrases(entry: Entry) -> list[str]:
    notes = parse_notes(entry.description)
    return [entry.title, *notes.covers, *(exclusion.text for exclusion in notes.exclusions)]


def _count(phrases: Iterable[Sequence[str]]) -> Counter[str]:
    counts = Counter(chain.from_iterable(phrases))
    for word in [word for word in counts if word.startswith(NEGATED)]:
        counts[word[1:]] += counts.pop(word)
    return counts
