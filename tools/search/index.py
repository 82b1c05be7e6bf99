"""Scores every five-digit code of one edition against a query: BM25F, then what BM25F misses."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tools.kbli.catalogue import Entry
from tools.search.features import Features
from tools.search.kinds import Kinds
from tools.search.postings import Postings, Vector
from tools.search.query import WEIGHTS, Query
from tools.search.words import exact, load_lexicon, pair

# What a word counts as written, by its root, and with its neighbour; and each time it is repeated.
EXACT = 0.5
ROOT = 0.5
PAIR = 0.4
REPEAT = 0.5

WHOLE_NAME = 0.8
PRESENT = 0.5
"""A code has a word in full from this strength on, about that of one short term."""
SIBLING = 0.15
"""How far a code is drawn up towards the best one in its three-digit group."""


@dataclass(frozen=True, eq=False)
class Index:
    entries: Sequence[Entry]
    positions: Mapping[str, int]
    features: Features
    rarities: Vector
    codes: Postings
    names: Postings
    """Each title, name and term is a document of its own."""
    name_codes: NDArray[np.integer]
    name_sizes: Vector
    is_headword: NDArray[np.bool_]
    """For each name: it is what the trade is called, and not one of its goods or tasks."""
    kinds: Kinds
    prior: Vector
    groups: NDArray[np.integer]

    def scores(self, query: Query) -> Vector:
        """Zero throughout when the query names nothing that a business could do."""
        return self._scores(query).copy()

    # Telling a business from other talk, searching and naming rivals all score the same message.
    @lru_cache(maxsize=32)  # noqa: B019
    def _scores(self, query: Query) -> Vector:
        # "Jual" beside a word that we do not know says nothing of what is sold.
        only_sells = query.telling_roots and set(query.cues) == {"sells"}
        roots = [word.root for word in query.words if word.role != "vague"]
        if not self._columns(dict.fromkeys(query.telling_roots if only_sells else roots, 1)):
            return np.zeros(len(self.entries))
        scores = self.codes.total(self._weights(query)) + WHOLE_NAME * self.whole_names(query)
        scores *= np.sqrt(self._coverage(query))
        best_in_group = np.zeros(len(scores))
        np.maximum.at(best_in_group, self.groups, scores)
        scores += SIBLING * (best_in_group[self.groups] - scores)
        weighed: Vector = scores * self.prior * self.kinds.factors(query.cues)
        return weighed

    def mentions(self, roots: Sequence[str]) -> Vector:
        """How strongly each code's own text holds these words."""
        return self.codes.total(self._columns(dict.fromkeys(roots, 1.0)))

    def rarity(self, feature: str) -> float:
        column = self.features.column(feature)
        return 1.0 if column is None else float(self.rarities[column])

    def _columns(self, weights: Mapping[str, float]) -> dict[int, float]:
        columns = ((self.features.column(key), weight) for key, weight in weights.items())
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

    def _coverage(self, query: Query) -> Vector:
        """The share of the words that each code has: "kursus" rules out a salon, though common."""
        cues = load_lexicon().cues
        held, total = np.zeros(len(self.entries)), 0.0
        for root, word in {word.root: word for word in query.words if word.role != "vague"}.items():
            if (column := self.features.column(root)) is None:
                continue
            codes, values = self.codes.of(column)
            present = np.zeros(len(held))
            present[codes] = np.minimum(values / (self.rarities[column] * PRESENT), 1)
            if word.text in cues:  # every rental code has "rent", however it words it
                present[self.kinds.of_kind(cues[word.text])] = 1
            weight = word.weight / WEIGHTS[word.role]
            held, total = held + weight * present, total + weight
        return (held / total + 0.1) / 1.1

    def whole_names(self, query: Query, headwords: bool = False) -> Vector:
        """Credits each code for the one name or term of its that is nearest to being the query."""
        touched, credit = self._name_credits(query)
        best = np.zeros(len(self.entries))
        credit = credit * self.is_headword[touched] if headwords else credit
        np.maximum.at(best, self.name_codes[touched], credit)
        return best

    @lru_cache(maxsize=32)  # noqa: B019
    def _name_credits(self, query: Query) -> tuple[NDArray[np.int32], Vector]:
        roots = {word.root: word.weight for word in sorted(query.words, key=lambda w: w.weight)}
        names, values, weights = self.names.gather(self._columns(roots))
        touched, which = np.unique(names, return_inverse=True)
        share = np.bincount(which, values) / self.name_sizes[touched]
        credit = np.bincount(which, values * weights) * share**2
        credit *= np.bincount(which, weights) / (sum(roots.values()) or 1)
        return touched, credit
