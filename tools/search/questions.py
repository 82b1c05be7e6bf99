"""Matches a question to the topic that answers it, or to none.

Two learners vote. A ridge regression finds the words and pairs of concepts that tell a topic from
its neighbours. Naive Bayes notices when the concept that a topic is always asked with is missing.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tools.search.postings import Postings, Vector, rarities
from tools.search.questions_concepts import Gist, Roles, load_concepts
from tools.search.weights import Signs

TERM, FRAMING, SETTING, WORD, PAIR = 1.3, 0.8, 0.7, 0.3, 0.6
MOST_PAIRED = 24
SMOOTHING_OF_ASKS, SMOOTHING_OF_ANSWERS = 0.3, 1.0
STRAY_CONCEPTS = 0.2
"""The share of a question's concepts that have nothing to do with its topic."""
BAYES = 0.06
GATE_FILE = Path(__file__).parent / "data" / "questions_gate.toml"


class Topic(NamedTuple):
    asks: tuple[str, ...]
    answers: tuple[str, ...]


class Topics:
    def __init__(self, topics: Sequence[Topic]) -> None:
        lexicon = load_concepts()
        self._roles = lexicon.roles
        # The last class is for messages that no topic answers.
        classes = [*topics, Topic(tuple(lexicon.unrelated), ())]
        asks = [[lexicon.read(text) for text in topic.asks] for topic in classes]
        answers = [
            [lexicon.read(part) for text in topic.answers for part in re.split(r"\. ", text)]
            for topic in classes
        ]
        self._asked_with = [frozenset().union(*(g.concepts for g in gists)) for gists in asks]
        self._ridge = _Ridge(asks, answers, self._roles)
        self._bayes = _Bayes(asks[:-1], self._roles)

    def rank(self, gist: Gist, limit: int, lenient: bool) -> list[tuple[int, float]]:
        """Topics by their position, with a score that is near 1 for a known phrasing."""
        ranked, signs = self.weigh(gist, limit)
        return ranked if lenient or (signs and _odds(signs) > 0) else []

    def weigh(self, gist: Gist, limit: int) -> tuple[list[tuple[int, float]], Signs]:
        """Also what tells a question on the best topic from a business that shares its words.

        There are no signs when no topic can apply.
        """
        *fits, unrelated = self._ridge.scores(gist).tolist()
        likelihoods = self._bayes.scores(gist)
        votes = fits + BAYES * likelihoods
        roles = self._roles
        subjects = gist.concepts - roles.framing
        order = [
            at
            for at in np.argsort(-votes, kind="stable")[:limit].tolist()
            if votes[at] > 0 and not subjects.isdisjoint(self._asked_with[at])
        ]
        if not order:
            return [], {}
        best = order[0]
        ranked = [(at, fits[best] * votes[at] / votes[best]) for at in order]
        shared = gist.concepts & self._asked_with[best]
        if not gist.concepts & roles.foreign <= shared:
            return ranked, {}
        asks = bool(gist.concepts & roles.asking)
        unknown = len(gist.others) / (len(gist.others) + len(gist.words))
        return ranked, {
            "fit": fits[best],
            "fit_of_unrelated": unrelated,
            "likelihood": float(likelihoods[best]),
            "term_of_our_field": bool(shared & roles.terms),
            "asks": asks,
            "subjects": min(3, len(shared - roles.framing - roles.setting)),
            "wants_a_code": "which_code" in gist.concepts,
            "only_names_a_trade": not asks and bool(gist.concepts & roles.trades),
            "unknown_words": unknown,
            "unknown_words_in_a_statement": 0 if asks else unknown,
        }


class _Ridge:
    """Solved in its dual form, as there are fewer examples than features."""

    def __init__(
        self, asks: Sequence[Sequence[Gist]], answers: Sequence[Sequence[Gist]], roles: Roles
    ) -> None:
        self._roles = roles
        examples: list[dict[str, float]] = []
        labels, smoothing = [], []
        for classes, amount in ((asks, SMOOTHING_OF_ASKS), (answers, SMOOTHING_OF_ANSWERS)):
            for label, gists in enumerate(classes):
                examples += map(self._features, gists)
                labels += [label] * len(gists)
                smoothing += [amount] * len(gists)
        spread = Counter(feature for example in examples for feature in example)
        self._columns = {feature: column for column, feature in enumerate(spread)}
        self._rarity = rarities(np.fromiter(spread.values(), float), len(examples))
        vectors = dict(enumerate(map(self._vector, examples)))
        shape = len(vectors), len(spread)
        self._examples = no_postings().changed(np.empty(0, np.int32), vectors, shape)
        kernel = np.array([self._examples.total(v).astype(np.float32) for v in vectors.values()])
        kernel[np.diag_indices_from(kernel)] += smoothing
        self._weights = np.linalg.solve(kernel, np.eye(len(asks), dtype=np.float32)[labels])

    def scores(self, gist: Gist) -> Vector:
        likeness = self._examples.total(self._vector(self._features(gist)))
        return (likeness.astype(np.float32) @ self._weights).astype(float)

    def _features(self, gist: Gist) -> dict[str, float]:
        concepts = {name: _weight(name, self._roles) for name in sorted(gist.concepts)}
        pairs = combinations(list(concepts)[:MOST_PAIRED], 2)
        return {
            **concepts,
            **{f"{a}+{b}": PAIR * concepts[a] * concepts[b] for a, b in pairs},
            **{f"={word}": WORD for word in sorted(gist.words | gist.others)},
        }

    def _vector(self, features: Mapping[str, float]) -> dict[int, float]:
        known = {self._columns[name]: features[name] for name in features if name in self._columns}
        values = np.fromiter(known.values(), float) * self._rarity[list(known)]
        return dict(zip(known, (values / (np.linalg.norm(values) or 1)).tolist(), strict=True))


class _Bayes:
    def __init__(self, asks: Sequence[Sequence[Gist]], roles: Roles) -> None:
        counters = [Counter(name for gist in gists for name in gist.concepts) for gists in asks]
        names = sorted(set().union(*counters))
        counts = np.array([[counter[name] for counter in counters] for name in names])
        sizes = np.array([len(gists) for gists in asks])
        anywhere = counts.sum(axis=1, keepdims=True) / (sizes.sum() + 1)
        here = (1 - STRAY_CONCEPTS) * (counts + anywhere) / (sizes + 1) + STRAY_CONCEPTS * anywhere
        trust = np.array([[0.4 if _weight(name, roles) < 1 else 1] for name in names])
        absent = trust * np.log((1 - here) / (1 - anywhere))
        self._with_none: Vector = absent.sum(axis=0) + np.log(sizes / sizes.mean())
        self._present = dict(zip(names, trust * np.log(here / anywhere) - absent, strict=True))

    def scores(self, gist: Gist) -> Vector:
        """For each topic, the log of how much likelier it makes these concepts."""
        return self._with_none + sum(self._present.get(name, 0) for name in sorted(gist.concepts))


@cache
def _gate() -> Signs:
    return tomllib.loads(GATE_FILE.read_text(encoding="utf-8"))


def _odds(signs: Signs) -> float:
    return _gate()["base"] + sum(_gate()[sign] * value for sign, value in signs.items())


def _weight(concept: str, roles: Roles) -> float:
    if concept in roles.terms:
        return TERM
    return FRAMING if concept in roles.framing else SETTING if concept in roles.setting else 1.0


def no_postings() -> Postings:
    return Postings(0, np.zeros(1, np.int32), np.empty(0, np.int32), np.empty(0, np.float32))
