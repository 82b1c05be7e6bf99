"""Compares a list of codes with the business that it is meant to describe."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from tools.kbli.catalogue import Entry
from tools.search.engine import FEWEST_HITS, MOST_ACTIVITIES, Activity, Reading, Search
from tools.search.postings import Vector, best_first
from tools.search.weights import Signs, odds

POSSIBLY_APART = -3.0
"""The log odds from which words are checked on their own. A held code can still answer both."""
DEEPEST_RANK = 200
SUPPORTS = 0.1
"""A held code's score as a share of the best code's, for any one activity."""
AGAINST_A_MODEL = 2.2
"""The log odds from which search doubts a model that has read the description: 9 to 1."""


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
    whole, parts = search.read(business, POSSIBLY_APART)
    if not parts:
        return Fit([], [], understood=False)
    positions = whole.index.positions
    leaves = [entry for entry in dict.fromkeys([*held, *chosen]) if entry.code in positions]
    support = np.max([reading.shares() for reading in (whole, *parts)], axis=0)
    groups = {hit.entry.code[:3] for part in parts for hit in part.hits(1)}
    unsupported = [
        entry
        for entry in leaves
        if support[positions[entry.code]] < SUPPORTS
        and entry.code[:3] not in groups
        and entry not in chosen
    ]
    uncovered = [
        Activity(part.text, part.hits(FEWEST_HITS))
        for part, signs in zip(parts, signs_of_a_gap(whole, parts, leaves), strict=True)
        if not leaves or odds("uncovered", signs) > (AGAINST_A_MODEL if chosen else 0)
    ]
    return Fit(unsupported, uncovered[:MOST_ACTIVITIES])


def signs_of_a_gap(
    whole: Reading, parts: Sequence[Reading], held: Sequence[Entry]
) -> Iterator[Signs]:
    """For each activity, what speaks for and against its having no code among these."""
    index = whole.index
    places = [index.positions[entry.code] for entry in held]
    rankings = list(map(_shares_in_kind, parts))
    shares = np.array([ranking[places] for ranking in rankings])
    best = shares.max(axis=0, initial=0)
    # In a long account of one business, a stray clause is more often a detail than an activity.
    is_one_business = int((best >= 0.8).sum()) == 1 and whole.scores.argmax() in places
    detail = is_one_business * min(len(whole.query.words), 10) / 10
    for part, ranking, own in zip(parts, rankings, shares, strict=True):
        # A code that answers another activity better is that activity's.
        is_free = (own >= best) | (best < 0.3)
        share, free_share = float(own.max(initial=0)), float(own[is_free].max(initial=0))
        rank = int((ranking > free_share).sum()) + 1 if free_share else DEEPEST_RANK
        divisions = {index.entries[at].code[:2] for at in best_first(ranking, FEWEST_HITS)}
        yield {
            "held": share,
            "held_and_hardly_apart": share * (min(part.apart) < 1),
            "among_activities": int(((best >= 0.8) & ~is_free).sum()) > 1,
            "found": max(1 - math.log(rank) / math.log(DEEPEST_RANK), 0),
            "same_division": any(entry.code[:2] in divisions for entry in compress(held, is_free)),
            "detail_of_one_business": detail * (min(part.apart) < 2),
            "score": min(float(part.scores.max()), 3),
            "named": min(float(index.whole_names(part.query, headwords=True).max()), 0.6),
            "doubtful_start": max(2 - part.apart[0], 0),
            "doubtful_end": max(2 - part.apart[1], 0),
        }


def _shares_in_kind(part: Reading) -> Vector:
    """Selling tractors is a near miss in a search for renting them out, but covers none of it."""
    factors = part.index.kinds.factors(part.query.cues)
    shares: Vector = part.shares() * np.minimum(factors / factors[part.scores.argmax()], 1) ** 2
    return shares
