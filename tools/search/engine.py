"""Finds codes for a description of a business, in English or Indonesian."""

import copy
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import takewhile

import numpy as np

from tools.base.language import Language
from tools.kbli.catalogue import Catalogue, Edition, Entry
from tools.kbli.notes import Exclusion
from tools.search.dictionary import Dictionary
from tools.search.evidence import best_quotation, named_quotation
from tools.search.excerpt import Mark
from tools.search.index import Index
from tools.search.language import language_of
from tools.search.postings import Vector, best_first
from tools.search.precedents import Precedent, PrecedentIndex
from tools.search.query import Query, read_query
from tools.search.rivals import contrast, rivals
from tools.search.splitting import Judge, Splitter
from tools.search.statements import Statement
from tools.search.talk import signs
from tools.search.weights import Signs, odds
from tools.search.words import Token, tokenize, with_senses

__all__ = ["Activity", "Hit", "Precedent", "Reading", "Search"]

MOST_ACTIVITIES = 8
FEWEST_HITS = 4
WHOLE_MESSAGE_HITS = 3
LONGEST_QUOTATION = 180


@dataclass(frozen=True)
class Hit:
    entry: Entry
    score: float
    """Comparable only with the other hits of the same query."""
    precedent: Precedent | None = None


@dataclass(frozen=True)
class Activity:
    text: str
    hits: Sequence[Hit]


@dataclass(frozen=True)
class Reading:
    """A stretch of text, scored against every code of an edition."""

    text: str
    query: Query
    index: Index
    scores: Vector
    precedents: Mapping[int, Precedent]
    settled: bool = False
    apart: tuple[float, float] = (math.inf, math.inf)
    """As a statement's."""

    def hits(self, limit: int) -> list[Hit]:
        return [self.hit(at) for at in best_first(self.scores, limit)]

    def hit(self, at: int) -> Hit:
        return Hit(self.index.entries[at], float(self.scores[at]), self.precedents.get(at))

    def shares(self) -> Vector:
        """Each code's score over the best one's; zero where only a cue or a sibling matched."""
        return self._shares.copy()

    @cached_property
    def _shares(self) -> Vector:
        roots = self.query.telling_roots or [word.root for word in self.query.words]
        matched = self.index.mentions(roots) > 0
        matched[list(self.precedents)] = True
        return self.scores * matched / (self.scores.max() or 1)


class Search:
    def __init__(self, catalogue: Catalogue) -> None:
        # Imported here because SciPy is slow to import, and a pickled index does not need it.
        from tools.search.indexing import build

        self._catalogue = catalogue
        self._vocabulary, self._formalities, self._indexes = build(catalogue)
        self._dictionary = Dictionary(self._vocabulary, self._indexes[2025])
        self._precedents = PrecedentIndex(self._indexes[2025], self._vocabulary)

    def with_precedents(self, precedents: Sequence[Precedent]) -> "Search":
        """Replaces the precedents, and shares everything else. Only the new ones are read."""
        search = copy.copy(self)
        search._precedents = self._precedents.replaced_by(precedents)
        return search

    def find(self, query: str, limit: int = 15, edition: Edition = 2025) -> list[Hit]:
        """Five-digit codes, best first; none when the query describes no business."""
        if edition not in self._indexes:
            return []
        return self._read(query, self._tokens(query), edition).hits(limit)

    def rank(self, query: str, entries: Sequence[Entry]) -> list[Hit]:
        """The 2025 entries that match any of the query's activities, best first."""
        whole, parts = self.read(query)
        # Each activity's best code comes level with the others', and the whole breaks the tie.
        shares = np.max([part.shares() for part in parts or [whole]], axis=0) + whole.shares() / 2
        rests_on = {at: p for reading in (*parts, whole) for at, p in reading.precedents.items()}
        places = {entry: whole.index.positions.get(entry.code) for entry in entries}
        hits = [
            Hit(entry, float(shares[at]), rests_on.get(at))
            for entry, at in places.items()
            if at is not None and shares[at] > 0
        ]
        return sorted(hits, key=lambda hit: -hit.score)

    def evidence(self, entry: Entry, query: str, limit: int = LONGEST_QUOTATION) -> str:
        """The official clause that supports the match, or else the opening one, cut to `limit`."""
        read = self._query(query)
        return best_quotation(entry, read, limit, self._catalogue, self._dictionary)

    def quotation(
        self, entry: Entry, words: str, query: str, limit: int = LONGEST_QUOTATION
    ) -> str | None:
        """The covering clause that holds these copied words, cut around them; None if none does."""
        read = self._query(query)
        return named_quotation(entry, words, read, limit, self._catalogue, self._dictionary)

    def rivals(self, entry: Entry, query: str) -> list[Entry]:
        """Up to three near siblings and targets of its exclusions, whether or not they are hits."""
        read, index = self._query(query), self._indexes[entry.edition]
        return rivals(entry, read, index.scores(read), index, self._catalogue, self._dictionary)

    def contrast(self, entry: Entry, others: Sequence[Entry], query: str) -> list[Exclusion]:
        """Up to three of its exclusions, cut short, that bear on the query or point at `others`."""
        read = self._query(query)
        return contrast(entry, others, read, self._catalogue, self._dictionary)

    def marks(self, query: str, texts: Sequence[str]) -> list[list[Mark]]:
        """For each Indonesian text, where it speaks of what the query does."""
        return self._dictionary.marks(self._query(query), texts)

    def describes_business(self, text: str) -> bool:
        """False for chat, and for a question on rules, procedure, tax or visas."""
        found = self.signs_of_a_business(text)
        return bool(self._is_decided(text) or (found and odds("describes_business", found) > 0))

    def signs_of_a_business(self, text: str) -> Signs:
        return signs(text, self._formalities, self._indexes[2025], self._vocabulary)

    def activities(self, message: str, limit: int = 15) -> list[Activity]:
        """`limit` counts distinct codes over all the activities, though each gets a few."""
        whole, parts = self.read(message)
        if len(parts) < 2:
            return [Activity(message, hits)] if (hits := whole.hits(limit)) else []
        parts = _strongest(parts)
        chosen = [set(best_first(part.scores, FEWEST_HITS)) for part in parts]
        # If the split was wrong, the right code is among the whole message's best.
        overall = [
            (int(np.argmax([part.scores[at] for part in parts])), at)
            for at in best_first(whole.scores, limit)
        ]
        queues = [
            [(number, at) for at in best_first(part.scores, limit)[FEWEST_HITS:]]
            for number, part in enumerate(parts)
        ]
        queues.append(overall[WHOLE_MESSAGE_HITS:])
        in_turn = [pick for depth in range(limit) for queue in queues for pick in queue[depth:][:1]]
        taken = set().union(*chosen)
        for number, at in overall[:WHOLE_MESSAGE_HITS] + in_turn:
            if at not in taken and (len(taken) < limit or (number, at) == overall[0]):
                chosen[number].add(at)
                taken.add(at)
        return [
            Activity(part.text, sorted(map(part.hit, sorted(places)), key=lambda hit: -hit.score))
            for part, places in zip(parts, chosen, strict=True)
        ]

    def names_a_trade(self, text: str) -> bool:
        """False for what only says how or to whom: "wholesale", "to consumers", "yes, online"."""
        tokens = takewhile(lambda token: token.role != "aside", tokenize(text))
        return bool(read_query(list(tokens), self._vocabulary).telling_roots and self.find(text, 1))

    def language(self, text: str) -> Language | None:
        return language_of(text, self._vocabulary, self._formalities)

    # An audit reads its description for each code with several heirs.
    @lru_cache(maxsize=4)  # noqa: B019
    def read(self, message: str, least_odds: float = 0) -> tuple[Reading, list[Reading]]:
        """The message scored as a whole, and by activity: no parts when nothing matches."""
        tokens, whole, splitter = self._whole(message)
        found = [] if whole.settled else splitter.split(least_odds)
        if len(found) < 2:
            return whole, [whole] if whole.scores.any() else []
        return whole, [self._read_part(message, tokens, part) for part in found]

    # An audit splits its description twice, at different odds.
    @lru_cache(maxsize=2)  # noqa: B019
    def _whole(self, message: str) -> tuple[list[Token], Reading, Splitter]:
        tokens = self._tokens(message)
        whole = self._read(message, tokens)
        return tokens, whole, Splitter(tokens, whole.index, self._vocabulary)

    def judge_splits(self, message: str, judge: Judge) -> None:
        """Shows each possible cut to `judge`, for fitting the weights."""
        Splitter(self._tokens(message), self._indexes[2025], self._vocabulary).split(judge=judge)

    def _read_part(self, message: str, tokens: Sequence[Token], part: Statement) -> Reading:
        own = tokens[part.start : part.end]
        first = next(
            (token for token in own if token.role in ("word", "negation") or token.text.isdigit()),
            own[0],
        )
        words = [
            message[first.start : own[-1].end],
            *(message[t.start : t.end] for t in part.goods),
        ]
        own = [*own, *part.goods]
        query = Query(read_query(own, self._vocabulary).words, part.query.cues)
        return replace(self._read(" ".join(words), own, query=query), apart=part.apart)

    def _is_decided(self, text: str) -> bool:
        return self._read(text, self._tokens(text)).settled

    def _tokens(self, text: str) -> list[Token]:
        """Formalities are searched for only when there is nothing else: `search visa`."""
        tokens = with_senses(tokenize(text))
        marked = self._formalities.marked(tokens, text)
        return marked if any(token.role == "word" for token in marked) else tokens

    # Evidence is asked for each of a query's hits in turn.
    @lru_cache(maxsize=16)  # noqa: B019
    def _query(self, text: str) -> Query:
        return read_query(self._tokens(text), self._vocabulary)

    def _read(
        self,
        text: str,
        tokens: Sequence[Token],
        edition: Edition = 2025,
        query: Query | None = None,
    ) -> Reading:
        index = self._indexes[edition]
        query = query or read_query(tokens, self._vocabulary)
        scores = index.scores(query)
        if edition == 2020:
            return Reading(text, query, index, scores, {})
        ruling = self._precedents.weigh_in(tokens, scores)
        return Reading(text, query, index, ruling.scores, ruling.rests_on, ruling.settled)


def _strongest(parts: Sequence[Reading]) -> list[Reading]:
    """In the order written. Of a long message's parts, those that repeat another go first."""
    by_strength = sorted(range(len(parts)), key=lambda number: -parts[number].scores.max())
    leaders = {int(parts[number].scores.argmax()): number for number in reversed(by_strength)}
    kept = [number for number in by_strength if number in leaders.values()][:MOST_ACTIVITIES]
    return [parts[number] for number in sorted(kept)]
