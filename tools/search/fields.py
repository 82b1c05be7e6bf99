"""Which phrases speak for each code, and how loudly."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz import fuzz
from scipy import sparse

from tools.kbli.catalogue import Catalogue, Entry
from tools.kbli.glossary import Gloss
from tools.kbli.notes import parse_notes
from tools.search.corpus import Corpus
from tools.search.matrices import scale_columns, unit_rows
from tools.search.postings import Vector

NAME = 1.5
TITLE = 1.0
TERM = 1.0
COVERS = 0.3
POINTED_AT = 0.3
PARENT = 0.1
BORROWED = 0.4
SAME_GOODS = 0.1
"""The least similarity at which a trade code is taken to sell another code's goods."""

_TRADES = ("wholesales", "retails")
_WITH_GOODS = ("grows", "extracts", "makes", *_TRADES)

Cell = tuple[int, str, float]
"""A code's position, a phrase and its weight."""


def glossed(entry: Entry, catalogue: Catalogue) -> list[tuple[Gloss, float]]:
    """A 2020 code has no gloss, so it takes a share of each heir's, by how alike the titles are."""
    heirs = catalogue.heirs(entry.code) if entry.edition == 2020 else [entry]
    heirs = [heir for heir in heirs if not heir.is_brokerage] or heirs
    return [
        (gloss, (1 + fuzz.ratio(entry.title, heir.title) / 100) / 2 / len(heirs) ** 0.5)
        for heir in heirs
        if (gloss := catalogue.glossary.get(heir.code))
    ]


def names(entries: Sequence[Entry], catalogue: Catalogue) -> Iterator[Cell]:
    """Phrases that each name the whole activity, or one of its products."""
    for at, entry in enumerate(entries):
        yield at, entry.title, TITLE
        for gloss, share in glossed(entry, catalogue):
            yield at, gloss.english, NAME * share
            yield at, gloss.indonesian, NAME * share
            for term in gloss.english_terms + gloss.indonesian_terms:
                yield at, term, TERM * share


def prose(entries: Sequence[Entry], catalogue: Catalogue, corpus: Corpus) -> Iterator[Cell]:
    """Official text. An exclusion speaks for the code that it points to, never for its own."""
    under: dict[tuple[str, int], list[int]] = defaultdict(list)
    for at, entry in enumerate(entries):
        for digits in (3, 4, 5):
            under[entry.code[:digits], entry.edition].append(at)
        yield from ((at, clause, COVERS) for clause in parse_notes(entry.description).covers)
        parents = catalogue.parents(entry)
        yield from ((at, parent.title, PARENT) for parent in parents[-2:])
        for parent in parents[-1:]:
            yield from ((at, clause, PARENT) for clause in parse_notes(parent.description).covers)
    for entry in corpus.entries:
        for exclusion in parse_notes(entry.description).exclusions:
            targets = [at for code in exclusion.see for at in under.get((code, entry.edition), ())]
            yield from ((at, exclusion.text, POINTED_AT / len(targets)) for at in targets)


def as_matrix(cells: Iterator[Cell], codes: int, corpus: Corpus) -> sparse.csr_array:
    listed = list(cells)
    places = [at for at, _, _ in listed], [corpus.rows[phrase] for _, phrase, _ in listed]
    weights = np.array([weight for _, _, weight in listed], float)
    return sparse.csr_array((weights, places), shape=(codes, len(corpus.rows)))


def borrowed_goods(
    goods: sparse.csr_array, kinds: Sequence[str], rarity: Vector
) -> sparse.csr_array:
    """Lends each code's products to its nearest wholesale, retail, repair and rental codes.

    So "importer of tofu" finds a wholesale code although only the maker's terms name tofu.
    """
    profiles = goods.copy()
    profiles.data /= profiles.data + 1
    profiles = unit_rows(scale_columns(profiles, rarity))
    links = sparse.lil_array((len(kinds), len(kinds)))
    for trade in (*_TRADES, "repairs", "rents"):
        sellers = np.flatnonzero([kind == trade for kind in kinds])
        lenders = np.flatnonzero([kind in _WITH_GOODS and kind != trade for kind in kinds])
        if len(sellers) and len(lenders):
            similarity = (profiles[lenders] @ profiles[sellers].T).toarray()
            near = similarity.max(axis=1) > SAME_GOODS
            links[sellers[similarity.argmax(axis=1)[near]], lenders[near]] = BORROWED
    borrowed = links.tocsr() @ goods
    borrowed.data = np.minimum(borrowed.data, BORROWED)
    return borrowed
