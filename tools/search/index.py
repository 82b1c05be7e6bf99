"""Scores every five-digit code of one edition against a query: BM25F, then what BM25F misses."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from tools.kbli.catalogue import Catalogue, Edition
from tools.kbli.glossary import Gloss
from tools.search import fields
from tools.search.corpus import Corpus
from tools.search.kinds import Kinds
from tools.search.postings import Postings, Vector, rarities, scale_columns, scale_rows
from tools.search.query import Query
from tools.search.words import exact, pair

# BM25's k1 and b.
SATURATION = 1.3
LENGTH = 0.3
PASSING = 0.3
"""A mention weaker than this makes a word less common than a term does."""

# What a word counts as written, by its root, and with its neighbour; and each time it is repeated.
EXACT = 0.4
ROOT = 0.6
PAIR = 0.3
REPEAT = 0.35

WHOLE_NAME = 0.4
COMMON_IN_NAME = 0.4
SIBLING = 0.3
"""How far a code is drawn up towards the best one in its three-digit group."""
POPULARITY = 0.2
FEW_TERMS, USUAL_TERMS, MANY_TERMS = 8, 30, 60


class Index:
    def __init__(self, catalogue: Catalogue, edition: Edition, corpus: Corpus) -> None:
        self.entries = entries = catalogue.leaves(edition)
        self.positions = {entry.code: at for at, entry in enumerate(entries)}
        self._features = corpus.features
        glosses = [[gloss for gloss, _ in fields.glossed(entry, catalogue)] for entry in entries]
        kinds = [_usual_kind(own) for own in glosses]

        names = fields.as_matrix(fields.names(entries, catalogue), len(entries), corpus)
        prose = fields.as_matrix(fields.prose(entries, catalogue, corpus), len(entries), corpus)
        # "bakso" says more as a whole term than inside "mesin giling bakso".
        lengths = np.maximum(corpus.matrix @ corpus.is_telling.astype(float), 1)
        named = scale_columns(names, lengths**-0.5) @ corpus.matrix
        described = prose @ corpus.matrix
        described.data = np.minimum(described.data, np.sqrt(described.data * fields.COVERS))
        counts = named + described
        sizes = counts @ corpus.is_root.astype(float)
        counts = scale_rows(counts, 1 / (1 - LENGTH + LENGTH * sizes / sizes.mean()))
        spread = np.bincount(counts.indices, np.minimum(counts.data / PASSING, 1), counts.shape[1])
        self._rarity: Vector = rarities(spread, len(entries))
        goods = scale_columns(named, corpus.is_telling)
        counts = counts.maximum(fields.borrowed_goods(goods, kinds, self._rarity))
        counts.data *= (1 + SATURATION) / (counts.data + SATURATION)
        self._codes = Postings(scale_columns(counts, self._rarity))

        self._name_codes, rows = names.nonzero()
        emphasis = np.where(corpus.is_telling, 1, COMMON_IN_NAME * corpus.is_root)
        words = scale_columns(corpus.matrix[rows], self._rarity * emphasis)
        self._names, self._name_sizes = Postings(words), words.sum(axis=1)

        self._kinds = Kinds(kinds, entries)
        # The glossary is longest where firms really register.
        terms = [max(map(_term_count, own), default=0) for own in glosses]
        self._prior = (np.clip(terms, FEW_TERMS, MANY_TERMS) / USUAL_TERMS) ** POPULARITY
        self._groups = np.unique([e.code[:3] for e in entries], return_inverse=True)[1]

    def scores(self, query: Query) -> Vector:
        """Zero throughout when the query names nothing that a business could do."""
        if not self._columns({word.root: 1 for word in query.words if word.role != "vague"}):
            return np.zeros(len(self.entries))
        scores = self._codes.total(self._weights(query)) + WHOLE_NAME * self._whole_names(query)
        best_in_group = np.zeros(len(scores))
        np.maximum.at(best_in_group, self._groups, scores)
        scores += SIBLING * (best_in_group[self._groups] - scores)
        weighed: Vector = scores * self._prior * self._kinds.factors(query.cues)
        return weighed

    def mentions(self, roots: Sequence[str]) -> Vector:
        """How strongly each code's own text holds these words."""
        return self._codes.total(self._columns(dict.fromkeys(roots, 1.0)))

    def rarity(self, feature: str) -> float:
        column = self._features.column(feature)
        return 1.0 if column is None else float(self._rarity[column])

    def _columns(self, weights: Mapping[str, float]) -> dict[int, float]:
        columns = ((self._features.column(key), weight) for key, weight in weights.items())
        return {column: weight for column, weight in columns if column is not None}

    def _weights(self, query: Query) -> dict[int, float]:
        found = [(exact(word.text), EXACT * word.weight) for word in query.words]
        found += [(word.root, ROOT * word.weight) for word in query.words]
        for first, second in pairwise(query.words):
            if second.follows and first.root != second.root:
                weight = (first.weight + second.weight) / 2
                found.append((pair(first.root, second.root), PAIR * weight))
                found.append((exact(first.text + second.text), weight))  # "skin care"
        weights: dict[str, float] = {}
        seen: Counter[str] = Counter()
        for key, weight in sorted(found, key=lambda feature: -feature[1]):
            weights[key] = weights.get(key, 0) + weight * REPEAT ** seen[key]
            seen[key] += 1
        return self._columns(weights)

    def _whole_names(self, query: Query) -> Vector:
        """Credits each code for the one name or term of its that the query most nearly holds."""
        roots = {word.root: word.weight for word in sorted(query.words, key=lambda w: w.weight)}
        names, values, weights = self._names.gather(self._columns(roots))
        touched, which = np.unique(names, return_inverse=True)
        share = np.bincount(which, values) / self._name_sizes[touched]
        best = np.zeros(len(self.entries))
        credit = np.bincount(which, values * weights) * share**2
        np.maximum.at(best, self._name_codes[touched], credit)
        return best


def _usual_kind(glosses: Sequence[Gloss]) -> str:
    kinds = Counter(gloss.kind for gloss in glosses)
    return kinds.most_common(1)[0][0] if kinds else "serves"


def _term_count(gloss: Gloss) -> int:
    return len(gloss.english_terms) + len(gloss.indonesian_terms)
