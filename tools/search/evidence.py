"""Picks the official clause that supports a code, and cuts it around the deciding words."""

import re
from collections.abc import Sequence

from tools.kbli.catalogue import Catalogue, Entry
from tools.kbli.errata import mended
from tools.kbli.notes import parse_notes
from tools.search.dictionary import Dictionary
from tools.search.excerpt import CUT, Mark, excerpt, worth
from tools.search.query import Query
from tools.search.words import tokenize

STANDS_OUT = 0.15
"""How much more of the query a clause must answer to be quoted in place of an earlier one."""
GENERAL = 0.5
"""What a word counts that the title has too."""
NAMED = 100.0
"""The weight of the words by which the model names a clause, above any of the query's."""
LONGEST_NAME = 600

_REFERS_BACK = re.compile(r"[A-Z]\w+ (?:\w+ ){0,2}(?:ini|tersebut)\b")


def best_quotation(
    entry: Entry, query: Query, limit: int, catalogue: Catalogue, dictionary: Dictionary
) -> str:
    clauses = covering_clauses(entry, catalogue)
    if not clauses:
        return ""
    if len(clauses) == 1 and len(clauses[0]) <= limit:
        return excerpt(clauses[0], (), limit)
    title, *marks = dictionary.marks(query, [entry.title, *clauses])
    # "Bar" is all over the bar code, and says nothing for its aside on bars in trains.
    general = {mark.asked for mark in title} | {w.root for w in query.words if w.role != "telling"}
    asides = parse_notes(entry.description).asides

    def support(clause: str, own: Sequence[Mark]) -> float:
        particular = worth([mark for mark in own if mark.asked not in general])
        if _REFERS_BACK.match(clause):  # "This party acts for…" proves little on its own
            return particular / 2
        return particular + (0 if clause in asides else GENERAL * (worth(own) - particular))

    scores = list(map(support, clauses, marks))
    best = next(at for at, score in enumerate(scores) if score >= max(scores) - STANDS_OUT)
    return excerpt(clauses[best], marks[best], limit)


def named_quotation(
    entry: Entry, words: str, query: Query, limit: int, catalogue: Catalogue, dictionary: Dictionary
) -> str | None:
    """The words may be copied with their cuts, or across a list, but each piece must be there."""
    if len(words) > LONGEST_NAME or not any(token.role == "word" for token in tokenize(words)):
        return None
    clauses = covering_clauses(entry, catalogue)
    pieces = [re.findall(r"\w+", piece) for piece in re.split(rf"{CUT}|\.\.\.|;", mended(words))]
    patterns = [re.compile(r"(?i)\b" + r"\W+".join(piece) + r"\b") for piece in pieces if piece]
    named = [
        [Mark(*found.span(), p.pattern, NAMED) for p in patterns if (found := p.search(clause))]
        for clause in clauses
    ]
    if {mark.asked for own in named for mark in own} != {pattern.pattern for pattern in patterns}:
        return None
    marks = [a + b for a, b in zip(named, dictionary.marks(query, clauses), strict=True)]

    def fit(at: int) -> tuple[bool, float]:
        return any(m.end - m.start == len(clauses[at]) for m in named[at]), worth(marks[at])

    best = max(range(len(clauses)), key=fit)
    return excerpt(clauses[best], marks[best], limit)


def covering_clauses(entry: Entry, catalogue: Catalogue) -> Sequence[str]:
    own = parse_notes(entry.description).covers
    parents = catalogue.parents(entry)[::-1]
    above = (parse_notes(parent.description).covers for parent in parents)
    # A parent's clauses are about its other children too, unless it has no other.
    if own and parents and len(catalogue.children(parents[0])) == 1:
        return [*own, *next(above)]
    return own or next(filter(None, above), ())
