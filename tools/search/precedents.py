"""Lets the team's past decisions vote on descriptions like the ones that they were made for."""

import copy
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from tools.search.index import Index
from tools.search.postings import Postings, Vector, best_first, rarities
from tools.search.query import in_context
from tools.search.vocabulary import Vocabulary
from tools.search.words import NEGATED, Token, pair, tokenize

# What parts of a description count, beside 1 for a word.
PAIR = 0.5
REPEAT = 0.3
VAGUE = 0.2

NEIGHBOURS = 100
SHARPNESS = 4
"""A neighbour's vote is its similarity to this power."""
LIFT = 4
"""How fast votes draw a code up towards the best hit."""
LEAD = 3
"""What a lone, equal precedent adds to its code, in best scores."""
CROWD = 10
"""The neighbour whose similarity is taken as that of any description in the sector."""
RESTS_ON = 0.6
IDENTICAL = 0.95


@dataclass(frozen=True)
class Precedent:
    id: int
    description: str
    code: str


@dataclass(frozen=True, slots=True)
class Ruling:
    scores: Vector
    rests_on: Mapping[int, Precedent] = field(default_factory=dict)
    """By the code's position."""
    settled: bool = False
    """The team has decided this very description."""


class PrecedentIndex:
    """Only near neighbours vote, so a crowd of precedents is silent outside its own sector."""

    def __init__(self, index: Index, vocabulary: Vocabulary) -> None:
        self._index, self._vocabulary = index, vocabulary
        self._precedents: list[Precedent] = []
        self._features: dict[str, int] = {}
        self._in_catalogue = self._rarity = self._norms = np.zeros(0)
        none = np.zeros(0, np.int32)
        self._postings = Postings(0, np.zeros(1, np.int32), none, none.astype(np.float32))

    def replaced_by(self, precedents: Sequence[Precedent]) -> "PrecedentIndex":
        """As if built afresh, but only the descriptions that are new here are read."""
        new = copy.copy(self)
        # Oldest first, so that a new precedent leaves the others where they are.
        known = (precedent for precedent in precedents if precedent.code in self._index.positions)
        new._precedents = sorted(known, key=attrgetter("id"))
        moved, added = _changes(self._precedents, new._precedents)
        root = cache(self._vocabulary.root)
        bags = [_bag(tokenize(new._precedents[at].description), root) for at in added]
        unseen = dict.fromkeys(key for bag in bags for key in bag if key not in self._features)
        new._features = self._features | {k: n for n, k in enumerate(unseen, len(self._features))}
        new._in_catalogue = np.append(self._in_catalogue, list(map(self._index.rarity, unseen)))
        new._postings = postings = self._postings.changed(
            moved,
            {
                at: {new._features[k]: bag[k] for k in bag}
                for at, bag in zip(added, bags, strict=True)
            },
            (len(new._precedents), len(new._features)),
        )
        # A word is as common as it is in the catalogue or among the precedents, whichever is more.
        spread = np.diff(postings.starts)
        crowd = max(postings.size, len(self._index.entries))
        own = np.where(spread > 0, rarities(spread, crowd), 1)
        new._rarity = np.minimum(own, new._in_catalogue)
        squares = (postings.values * np.repeat(new._rarity, spread)) ** 2
        new._norms = np.sqrt(np.bincount(postings.documents, squares, postings.size) + 1e-9)
        return new

    def weigh_in(self, tokens: Sequence[Token], scores: Vector) -> Ruling:
        """Adds the votes to the catalogue's scores."""
        if not self._precedents:
            return Ruling(scores)
        similarity = self._similarity(tokens)
        # From the newest back, so that the later of two equal precedents overrules the earlier.
        near = [len(similarity) - 1 - at for at in best_first(similarity[::-1], NEIGHBOURS)]
        if not near:
            return Ruling(scores)
        codes = {at: self._index.positions[self._precedents[at].code] for at in near}
        rests_on = {
            codes[at]: self._precedents[at] for at in reversed(near) if similarity[at] >= RESTS_ON
        }
        if not (rests_on or scores.any()):
            return Ruling(scores)
        votes = np.bincount(list(codes.values()), similarity[near] ** SHARPNESS, len(scores))
        support = np.sqrt(votes / votes.sum())
        closest = float(similarity[near[0]])
        crowd = float(similarity[near[CROWD]]) if len(near) > CROWD else 0
        # Imported precedents are noisy. Any of them can bring a code into view, but it overtakes
        # the best hit only as far as its precedent is closer than the crowd.
        lift = np.tanh(LIFT * closest**2 * support)
        lead = LEAD * ((closest - crowd) / max(1 - crowd, 1e-6)) ** 3 * support
        if settled := closest > IDENTICAL:
            lead[codes[near[0]]] = 1 + LEAD
        best = scores.max() or 1
        return Ruling(scores + np.maximum(lift * (best - scores), lead * best), rests_on, settled)

    def _similarity(self, tokens: Sequence[Token]) -> Vector:
        shared, size = {}, 0.0
        for key, weight in _bag(tokens, self._vocabulary.root).items():
            if (column := self._features.get(key)) is None:
                weight *= self._index.rarity(key)
            else:
                weight *= self._rarity[column]
                shared[column] = weight * self._rarity[column]
            size += weight**2
        return self._postings.total(shared) / (self._norms * (math.sqrt(size) or 1))


def _changes(
    old: Sequence[Precedent], new: Sequence[Precedent]
) -> tuple[NDArray[np.int32], list[int]]:
    """Where each old precedent is now, or -1, and where those that were not there before are."""
    moved, added = np.full(len(old), -1, np.int32), []
    was = 0
    for at, precedent in enumerate(new):
        while was < len(old) and old[was].id < precedent.id:
            was += 1
        if was < len(old) and (old[was] is precedent or old[was] == precedent):
            moved[was] = at
            was += 1
        else:
            added.append(at)
    return moved, added


def _bag(tokens: Sequence[Token], root: Callable[[str], str]) -> dict[str, float]:
    """Words are left unmended: a precedent may be about a word that the catalogue lacks."""
    bag: dict[str, float] = {}
    last = ""
    for token, negated, _, follows in in_context(_unmarked(tokens)):
        key = NEGATED * negated + root(token.text)
        last = last if follows else ""
        # A number may be all that tells two precedents apart: "hotel bintang 3".
        if token.role == "vague" and not token.text.isdigit():
            bag.setdefault(key, VAGUE)
            continue
        bag[key] = bag[key] + REPEAT if key in bag else 1
        if last and key != last:
            bag[pair(last, key)] = PAIR
        last = key
    return bag


def _unmarked(tokens: Sequence[Token]) -> list[Token]:
    """As written. Formalities count here, since the team may have decided by them."""
    return [
        token._replace(role="word") if token.role == "formality" else token
        for token in tokens
        if token.end > token.start
    ]
