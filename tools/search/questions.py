"""Matches a question to the topic that answers it, or to none."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from tools.search.postings import Postings, Vector, best_first, rarities
from tools.search.questions_concepts import Gist, load_concepts

FRAMING = 0.6
WORD = 0.35
OTHER = 0.3
PAIR = 0.35
SMOOTHING = 0.4
MOST_PAIRED = 24
SURE = 0.15
RUNNER_UP = 0.03
FOREIGN = 0.3


class Topics:
    """A ridge regression from concepts, words and pairs of concepts to topics.

    It learns from each topic's phrasings which features tell it from its neighbours, and from
    the lexicon's unrelated messages what belongs to none.
    """

    def __init__(self, phrasings: Sequence[Sequence[str]]) -> None:
        self._lexicon = load_concepts()
        classes = [*phrasings, self._lexicon.unrelated]
        labels = [number for number, texts in enumerate(classes) for _ in texts]
        gists = [self._lexicon.read(text) for texts in classes for text in texts]
        self._subjects: list[set[str]] = [set() for _ in classes]
        for label, gist in zip(labels, gists, strict=True):
            self._subjects[label] |= gist.concepts - self._lexicon.framing
        examples = [self._features(gist) for gist in gists]
        spread = Counter(feature for example in examples for feature in example)
        self._columns = {feature: column for column, feature in enumerate(spread)}
        self._rarity = rarities(np.fromiter(spread.values(), float), len(examples))
        vectors = dict(enumerate(map(self._vector, examples)))
        self._examples = no_postings().changed(
            np.empty(0, np.int32), vectors, (len(vectors), len(spread))
        )
        kernel = np.array([self._examples.total(vector) for vector in vectors.values()])
        kernel += SMOOTHING * np.eye(len(vectors))
        self._weights = np.linalg.solve(kernel, np.eye(len(classes))[labels])

    def scores(self, gist: Gist) -> Vector:
        scores: Vector = self._examples.total(self._vector(self._features(gist))) @ self._weights
        foreign = gist.concepts & self._lexicon.foreign
        for number, subjects in enumerate(self._subjects[:-1]):
            if subjects.isdisjoint(gist.concepts):
                scores[number] = 0
            elif not foreign <= subjects:
                scores[number] *= FOREIGN
        return scores

    def rank(self, gist: Gist, limit: int, lenient: bool) -> list[tuple[int, float]]:
        """Topics by their position, with a score that is near 1 for a known phrasing."""
        scores = self.scores(gist)
        scores, unrelated = scores[:-1], scores[-1]
        if not lenient and scores.max(initial=0) < max(SURE, unrelated):
            return []
        return [(at, scores[at]) for at in best_first(scores, limit) if scores[at] >= RUNNER_UP]

    def _features(self, gist: Gist) -> dict[str, float]:
        framing = self._lexicon.framing
        concepts = {name: FRAMING if name in framing else 1.0 for name in sorted(gist.concepts)}
        pairs = combinations(list(concepts)[:MOST_PAIRED], 2)
        return {
            **concepts,
            **{f"{a}+{b}": PAIR * concepts[a] * concepts[b] for a, b in pairs},
            **{f"={word}": WORD for word in gist.words},
            **{f"={word}": OTHER for word in gist.others},
        }

    def _vector(self, features: Mapping[str, float]) -> dict[int, float]:
        known = {self._columns[name]: features[name] for name in features if name in self._columns}
        values = np.fromiter(known.values(), float) * self._rarity[list(known)]
        return dict(zip(known, (values / (np.linalg.norm(values) or 1)).tolist(), strict=True))


def no_postings() -> Postings:
    return Postings(0, np.zeros(1, np.int32), np.empty(0, np.int32), np.empty(0, np.float32))
