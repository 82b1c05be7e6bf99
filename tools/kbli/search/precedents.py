"""Lets the team's past decisions vote on descriptions like the ones that they were made for."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse

from tools.kbli.search.index import Index
from tools.kbli.search.postings import (
    Postings,
    Vector,
    best_first,
    rarities,
    scale_columns,
    unit_rows,
)
from tools.kbli.search.query import WEIGHTS, in_context
from tools.kbli.search.vocabulary import Vocabulary
from tools.kbli.search.words import NEGATED, Token, pair, tokenize

NEIGHBOURS = 50
SHARPNESS = 4
"""A neighbour's vote is its similarity to this power."""
VOTE = 3.0
"""What a unanimous vote adds, in best scores, before it is cut by the closest similarity cubed."""
PAIR = 0.5
REPEAT = 0.3
IDENTICAL = 0.999
RESTS_ON = 0.6


@dataclass(frozen=True)
class Precedent:
    id: int
    description: str
    code: str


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

    def weigh_in(
        self, tokens: Sequence[Token], scores: Vector
    ) -> tuple[Vector, Mapping[int, Precedent]]:
        """The scores with the votes added, and the precedent that each position rests on."""
        if not self._precedents:
            return scores, {}
        similarity = self._similarity(tokens)
        near = best_first(similarity, NEIGHBOURS)
        if not near:
            return scores, {}
        votes = np.bincount(self._codes[near], similarity[near] ** SHARPNESS, len(scores))
        closest = similarity[near[0]]
        votes = VOTE * closest**3 * np.sqrt(votes / votes.sum())
        if closest > IDENTICAL:
            votes[self._codes[near[0]]] += 1 + VOTE
        rests_on = {
            int(self._codes[at]): self._precedents[at]
            for at in reversed(near)
            if similarity[at] >= RESTS_ON
        }
        if not scores.any() and not rests_on:
            return scores, {}
        return scores + votes * (scores.max() or 1), rests_on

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
    last, last_weight = "", 0.0
    for token, negated, _, follows in in_context(tokens):
        key = NEGATED * negated + root(token.text)
        weight = WEIGHTS["vague"] if token.role == "vague" else 1
        bag[key] = bag[key] + REPEAT * weight if key in bag else weight
        if follows and key != last:
            bag[pair(last, key)] = PAIR * min(weight, last_weight)
        last, last_weight = key, weight
    return bag
