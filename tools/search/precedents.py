"""Lets the team's past decisions vote on descriptions like the ones that they were made for."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np
from scipy import sparse

from tools.search.index import Index
from tools.search.postings import (
    Postings,
    Vector,
    best_first,
    rarities,
    scale_columns,
    unit_rows,
)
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

    def __init__(
        self, precedents: Sequence[Precedent], index: Index, vocabulary: Vocabulary
    ) -> None:
        self._index, self._vocabulary = index, vocabulary
        # Newest first, so that the later of two equal precedents overrules the earlier.
        known = (precedent for precedent in precedents if precedent.code in index.positions)
        self._precedents = sorted(known, key=lambda precedent: -precedent.id)
        self._codes = np.array([index.positions[p.code] for p in self._precedents], np.intp)
        self._features: dict[str, int] = {}
        root = cache(vocabulary.root)
        columns: list[int] = []
        weights: list[float] = []
        starts = [0]
        for precedent in self._precedents:
            bag = _bag(tokenize(precedent.description), root)
            columns += [self._features.setdefault(key, len(self._features)) for key in bag]
            weights += bag.values()
            starts.append(len(columns))
        shape = len(self._precedents), len(self._features)
        bags = sparse.csr_array((np.array(weights), np.array(columns, int), starts), shape=shape)
        # A word is as common as it is in the catalogue or among the precedents, whichever is more.
        crowd = max(len(self._precedents), len(index.entries))
        own = rarities(np.bincount(bags.indices), crowd)
        self._rarity: Vector = np.minimum(own, [index.rarity(key) for key in self._features])
        self._postings = Postings(unit_rows(scale_columns(bags, self._rarity)))

    def weigh_in(self, tokens: Sequence[Token], scores: Vector) -> Ruling:
        """Adds the votes to the catalogue's scores."""
        if not self._precedents:
            return Ruling(scores)
        similarity = self._similarity(tokens)
        near = best_first(similarity, NEIGHBOURS)
        if not near:
            return Ruling(scores)
        rests_on = {
            int(self._codes[at]): self._precedents[at]
            for at in reversed(near)
            if similarity[at] >= RESTS_ON
        }
        if not (rests_on or scores.any()):
            return Ruling(scores)
        votes = np.bincount(self._codes[near], similarity[near] ** SHARPNESS, len(scores))
        support = np.sqrt(votes / votes.sum())
        closest = float(similarity[near[0]])
        crowd = float(similarity[near[CROWD]]) if len(near) > CROWD else 0
        # Imported precedents are noisy. Any of them can bring a code into view, but it overtakes
        # the best hit only as far as its precedent is closer than the crowd.
        lift = np.tanh(LIFT * closest**2 * support)
        lead = LEAD * ((closest - crowd) / max(1 - crowd, 1e-6)) ** 3 * support
        if settled := closest > IDENTICAL:
            lead[self._codes[near[0]]] = 1 + LEAD
        best = scores.max() or 1
        return Ruling(scores + np.maximum(lift * (best - scores), lead * best), rests_on, settled)

    def _similarity(self, tokens: Sequence[Token]) -> Vector:
        shared, size = {}, 0.0
        for key, weight in _bag(tokens, self._vocabulary.root).items():
            if (column := self._features.get(key)) is None:
                weight *= self._index.rarity(key)
            else:
                weight = shared[column] = weight * self._rarity[column]
            size += weight**2
        return self._postings.total(shared) / (math.sqrt(size) or 1)


def _bag(tokens: Sequence[Token], root: Callable[[str], str]) -> dict[str, float]:
    """Words are left unmended: a precedent may be about a word that the catalogue lacks."""
    bag: dict[str, float] = {}
    last = ""
    for token, negated, _, follows in in_context(tokens):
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
