"""Measures search on labelled descriptions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tools.kbli.catalogue import Entry
from tools.search.engine import Search

_DEPTH = 100


@dataclass(frozen=True)
class Case:
    query: str
    codes: frozenset[str]
    """Any one of them is right."""
    group: str


@dataclass(frozen=True)
class Accuracy:
    """The share of `n` cases with a right code among the first 1, 5 and 15."""

    n: int
    top1: float
    top5: float
    top15: float

    @classmethod
    def of(cls, ranks: Sequence[int | None]) -> "Accuracy":
        def within(depth: int) -> float:
            return sum(rank is not None and rank <= depth for rank in ranks) / max(len(ranks), 1)

        return cls(len(ranks), within(1), within(5), within(15))


@dataclass(frozen=True)
class Miss:
    case: Case
    rank: int | None
    """Of the first right code, from 1. None when it is not among the first hundred."""
    first: Entry | None


@dataclass(frozen=True)
class Scores:
    groups: Mapping[str, Accuracy]
    overall: Accuracy
    misses: Sequence[Miss]
    """Every case whose first hit is wrong, the worst first."""


def score(search: Search, cases: Sequence[Case]) -> Scores:
    ranks: dict[str, list[int | None]] = defaultdict(list)
    misses = []
    for case in cases:
        found = [hit.entry for hit in search.find(case.query, _DEPTH)]
        rank = next((n for n, entry in enumerate(found, 1) if entry.code in case.codes), None)
        ranks[case.group].append(rank)
        if rank != 1:
            misses.append(Miss(case, rank, found[0] if found else None))
    return Scores(
        {group: Accuracy.of(ranks[group]) for group in sorted(ranks)},
        Accuracy.of([rank for group in ranks.values() for rank in group]),
        sorted(misses, key=lambda miss: -(miss.rank or _DEPTH + 1)),
    )
