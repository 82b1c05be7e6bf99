"""Compares a list of codes with the business that it is meant to describe."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tools.kbli.catalogue import Entry
from tools.search.engine import FEWEST_HITS, MOST_ACTIVITIES, Activity, Search

# Each is a held code's score as a share of the best code's, for one activity.
SUPPORTS = 0.2
COVERS = 0.5
CLEAR = 1.3
"""A part of a description that scores less may be only a remark."""


@dataclass(frozen=True)
class Fit:
    unsupported: Sequence[Entry]
    """Held codes that nothing in the description supports."""
    uncovered: Sequence[Activity]
    """Activities that no held code covers."""
    understood: bool = True


def check_fit(
    search: Search, business: str, held: Sequence[Entry], chosen: Sequence[Entry] = ()
) -> Fit:
    """`chosen` are a model's codes for the business. They count as held, and are not doubted."""
    whole, parts = search.read(business)
    if not parts:
        return Fit([], [], understood=False)
    positions = whole.index.positions
    leaves = [entry for entry in dict.fromkeys([*held, *chosen]) if entry.code in positions]
    places = [positions[entry.code] for entry in leaves]
    shares = [part.shares()[places] for part in parts]
    support = np.max([whole.shares()[places], *shares], axis=0)
    uncovered = [
        part
        for part, share in zip(parts, shares, strict=True)
        if not (share >= (SUPPORTS if chosen else COVERS)).any()
        and (part is whole or part.scores.max() >= CLEAR)
    ]
    return Fit(
        [
            entry
            for entry, share in zip(leaves, support, strict=True)
            if share < SUPPORTS and entry not in chosen
        ],
        [Activity(part.text, part.hits(FEWEST_HITS)) for part in uncovered[:MOST_ACTIVITIES]],
    )
