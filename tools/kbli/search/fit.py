"""Compares a list of codes with the business that it is meant to describe."""

from collections.abc import Sequence
from dataclasses import dataclass

from tools.kbli.catalogue import Entry
from tools.kbli.search.engine import Activity, Search


@dataclass(frozen=True)
class Fit:
    unsupported: Sequence[Entry]
    uncovered: Sequence[Activity]


def check_fit(search: Search, business: str, held: Sequence[Entry]) -> Fit:
    supported = {hit.entry for hit in search.rank(business, held)}
    return Fit(
        [entry for entry in held if entry not in supported],
        [a for a in search.activities(business) if not any(hit.entry in held for hit in a.hits)],
    )
