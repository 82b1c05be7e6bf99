"""Builds each edition's index from the catalogue and the glossary."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

import numpy as np

from tools.kbli.catalogue import Catalogue, Edition
from tools.kbli.glossary import Gloss
from tools.reading.places import place_names
from tools.search import fields
from tools.search.corpus import Corpus
from tools.search.formalities import Formalities
from tools.search.index import Index
from tools.search.kinds import Kinds
from tools.search.matrices import as_postings, scale_columns, scale_rows
from tools.search.postings import rarities
from tools.search.vocabulary import Vocabulary

# BM25's k1 and b.
SATURATION = 1.7
LENGTH = 0.2
PASSING = 0.3
"""A mention weaker than this makes a word less common than a term does."""
DILUTION = 0.75
COMMON_IN_NAME = 0.4
HEADS = 4
"""A code's first terms name its trade."""
POPULARITY = 0.2
FEW_TERMS, USUAL_TERMS, MANY_TERMS = 8, 30, 60


def build(catalogue: Catalogue) -> tuple[Vocabulary, Formalities, dict[Edition, Index]]:
    corpus = Corpus(catalogue)
    editions = [edition for edition in get_args(Edition) if catalogue.leaves(edition)]
    indexes = {edition: _index(catalogue, edition, corpus) for edition in editions}
    return corpus.vocabulary, Formalities(corpus.names, place_names(), corpus.vocabulary), indexes


def _index(catalogue: Catalogue, edition: Edition, corpus: Corpus) -> Index:
    entries = catalogue.leaves(edition)
    glosses = [[gloss for gloss, _ in fields.glossed(entry, catalogue)] for entry in entries]
    kinds = [_usual_kind(own) for own in glosses]

    names = fields.as_matrix(fields.names(entries, catalogue), len(entries), corpus)
    prose = fields.as_matrix(fields.prose(entries, catalogue, corpus), len(entries), corpus)
    # "bakso" says more as a whole term than inside "mesin giling bakso".
    lengths = np.maximum(corpus.matrix @ corpus.is_telling.astype(float), 1)
    named = scale_columns(names, lengths**-DILUTION) @ corpus.matrix
    described = prose @ corpus.matrix
    described.data = np.minimum(described.data, np.sqrt(described.data * fields.COVERS))
    counts = named + described
    sizes = counts @ corpus.is_root.astype(float)
    counts = scale_rows(counts, 1 / (1 - LENGTH + LENGTH * sizes / sizes.mean()))
    spread = np.bincount(counts.indices, np.minimum(counts.data / PASSING, 1), counts.shape[1])
    rarity = rarities(spread, len(entries))
    goods = scale_columns(named, corpus.is_telling)
    counts = counts.maximum(fields.borrowed_goods(goods, kinds, rarity))
    counts.data *= (1 + SATURATION) / (counts.data + SATURATION)

    name_codes, rows = names.nonzero()
    emphasis = np.where(corpus.is_telling, 1, COMMON_IN_NAME * corpus.is_root)
    words = scale_columns(corpus.matrix[rows], rarity * emphasis)
    headwords = [
        at * len(corpus.rows) + corpus.rows[name]
        for at, own in enumerate(glosses)
        for g in own
        for name in (g.english, g.indonesian, *g.english_terms[:HEADS], *g.indonesian_terms[:HEADS])
    ]
    # The glossary is longest where firms really register.
    terms = [max(map(_term_count, own), default=0) for own in glosses]
    return Index(
        entries=entries,
        positions={entry.code: at for at, entry in enumerate(entries)},
        features=corpus.features,
        rarities=rarity,
        codes=as_postings(scale_columns(counts, rarity)),
        names=as_postings(words),
        name_codes=name_codes,
        name_sizes=words.sum(axis=1),
        is_headword=np.isin(name_codes.astype(int) * len(corpus.rows) + rows, headwords),
        kinds=Kinds(kinds, entries),
        prior=(np.clip(terms, FEW_TERMS, MANY_TERMS) / USUAL_TERMS) ** POPULARITY,
        groups=np.unique([entry.code[:3] for entry in entries], return_inverse=True)[1],
    )


def _usual_kind(glosses: Sequence[Gloss]) -> str:
    kinds = Counter(gloss.kind for gloss in glosses)
    return kinds.most_common(1)[0][0] if kinds else "serves"


def _term_count(gloss: Gloss) -> int:
    return len(gloss.english_terms) + len(gloss.indonesian_terms)
