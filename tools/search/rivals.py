"""The codes that compete with a candidate, and the exclusions that tell them apart."""

from collections.abc import Sequence

from tools.kbli.catalogue import Catalogue, Entry
from tools.kbli.notes import Exclusion, parse_notes
from tools.search.dictionary import Dictionary
from tools.search.evidence import covering_clauses
from tools.search.excerpt import excerpt, worth
from tools.search.index import Index
from tools.search.postings import Vector
from tools.search.query import Query

MOST_RIVALS = 3
MOST_EXCLUSIONS = 3
LONGEST_EXCLUSION = 140
BEARS = 0.25
"""How much of the query an exclusion must answer, beyond what the code itself does."""
POINTED_AT = 0.5
"""An exclusion's target is a rival if it scores this share of the candidate's score."""


def rivals(
    entry: Entry,
    query: Query,
    scores: Vector,
    index: Index,
    catalogue: Catalogue,
    dictionary: Dictionary,
) -> list[Entry]:
    def score(other: Entry) -> float:
        return float(scores[index.positions[other.code]])

    def best_under(code: str, count: int = 1) -> list[Entry]:
        others = _leaves(catalogue.get(code, entry.edition), catalogue)
        others = [other for other in others if other != entry and score(other) > 0]
        return sorted(others, key=score, reverse=True)[:count]

    if entry.code not in index.positions:
        return []
    exclusions = _exclusions(entry, catalogue)
    bearing, pointed_at = [], []
    for exclusion, (weight, _) in zip(
        exclusions, _bearings(entry, exclusions, query, catalogue, dictionary), strict=True
    ):
        targets = [target for code in exclusion.see for target in best_under(code)]
        bearing += sorted(targets, key=score)[-1:] if weight >= BEARS else []
        pointed_at += [target for target in targets if score(target) >= POINTED_AT * score(entry)]
    siblings = best_under(entry.code[:4], MOST_RIVALS) or best_under(entry.code[:3])
    near = sorted([*siblings, *pointed_at], key=score, reverse=True)
    return list(dict.fromkeys([*bearing[:1], *siblings[:1], *near]))[:MOST_RIVALS]


def contrast(
    entry: Entry,
    others: Sequence[Entry],
    query: Query,
    catalogue: Catalogue,
    dictionary: Dictionary,
) -> list[Exclusion]:
    """Those that the query speaks of come first."""
    exclusions = _exclusions(entry, catalogue)
    bearings = _bearings(entry, exclusions, query, catalogue, dictionary)
    found: dict[tuple[str, ...], Exclusion] = {}
    for exclusion, (weight, text) in sorted(
        zip(exclusions, bearings, strict=True), key=lambda pair: -pair[1][0]
    ):
        if weight >= BEARS or any(other.code.startswith(exclusion.see) for other in others):
            found.setdefault(exclusion.see or (text,), Exclusion(text, exclusion.see))
    return list(found.values())[:MOST_EXCLUSIONS]


def _exclusions(entry: Entry, catalogue: Catalogue) -> list[Exclusion]:
    """Its own and its class's, which bind it too."""
    return [
        exclusion
        for source in (entry, *catalogue.parents(entry)[-1:])
        for exclusion in parse_notes(source.description).exclusions
        if entry.code not in exclusion.see
    ]


def _bearings(
    entry: Entry,
    exclusions: Sequence[Exclusion],
    query: Query,
    catalogue: Catalogue,
    dictionary: Dictionary,
) -> list[tuple[float, str]]:
    """How much each speaks of the query where the covering text does not, and its words."""
    covering = [entry.title, *covering_clauses(entry, catalogue)]
    covered = {mark.asked for own in dictionary.marks(query, covering) for mark in own}
    texts = [exclusion.text for exclusion in exclusions]
    return [
        (worth([m for m in own if m.asked not in covered]), excerpt(text, own, LONGEST_EXCLUSION))
        for text, own in zip(texts, dictionary.marks(query, texts), strict=True)
    ]


def _leaves(entry: Entry | None, catalogue: Catalogue) -> list[Entry]:
    if entry is None or entry.is_leaf:
        return [entry] if entry else []
    return [leaf for child in catalogue.children(entry) for leaf in _leaves(child, catalogue)]
