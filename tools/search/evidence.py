"""Picks the official clause that best supports a match."""

from collections.abc import Mapping, Sequence

import numpy as np
from rapidfuzz import fuzz, process

from tools.base.language import Language
from tools.kbli.catalogue import Catalogue, Entry
from tools.kbli.notes import parse_notes
from tools.search.index import Index
from tools.search.query import Query
from tools.search.vocabulary import Vocabulary
from tools.search.words import PhraseReader

MOST_WORDS = 30
COGNATE = 0.65
"""How alike in spelling an English word and its loan must be: "biscuit", "biskuit"."""
TRANSLATION = 0.2
"""How alike in the codes that they appear under."""


def best_clause(
    entry: Entry, query: Query, catalogue: Catalogue, index: Index, vocabulary: Vocabulary
) -> str:
    own = parse_notes(entry.description).covers
    parents = catalogue.parents(entry)[::-1]
    above = [parse_notes(parent.description).covers for parent in parents]
    # A parent's clauses are about its other children too, unless it has no other.
    only_child = bool(parents) and len(catalogue.children(parents[0])) == 1
    clauses = [*own, *above[0]] if only_child else own
    clauses = clauses or next(filter(None, above), ())
    if len(clauses) < 2:
        return clauses[0] if clauses else ""
    read = PhraseReader()
    words = [set(read(clause)) for clause in clauses]
    every = sorted(set().union(*words))
    support = _support(query, every, entry, index, vocabulary)
    totals = [
        sum(max((match[word] for word in clause & match.keys()), default=0) for match in support)
        for clause in words
    ]
    return clauses[totals.index(max(totals))]


def _support(
    query: Query, words: Sequence[str], entry: Entry, index: Index, vocabulary: Vocabulary
) -> list[Mapping[str, float]]:
    """For each telling word of the query, the official words that stand for it, with weights."""
    roots = [vocabulary.root(word) for word in words]
    place = index.positions.get(entry.code)
    asked = {word.root: word for word in query.words if word.role == "telling"}
    cosines = None
    support: list[Mapping[str, float]] = []
    for root, word in list(asked.items())[:MOST_WORDS]:
        likeness = np.array([root == other for other in roots], float)
        if not likeness.any() and vocabulary.language(word.text) is not Language.ID:
            # The official text is Indonesian, and the glossary is the only dictionary at hand.
            cosines = cosines or index.likeness(roots, place)
            alike = cosines(root)
            spelled = process.cdist([word.text], words, scorer=fuzz.ratio)[0] / 100
            likeness = np.maximum(alike * (alike >= TRANSLATION), spelled * (spelled >= COGNATE))
        weight = word.weight * index.rarity(root)
        support.append(
            {words[at]: weight * likeness[at] for at in np.flatnonzero(likeness).tolist()}
        )
    return support
