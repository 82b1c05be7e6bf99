"""Decides where one activity ends and the next begins."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

import numpy as np

from tools.search.index import Index
from tools.search.postings import Vector
from tools.search.query import Query
from tools.search.statements import Statement, are_apart, opening, statements
from tools.search.vocabulary import Vocabulary
from tools.search.weights import Signs, odds
from tools.search.words import Token, load_lexicon

INHERITED_CUE = 0.7
MOST_WORDS_RESCORED = 30
"""A longer group adds its statements' scores up, so that a long message takes linear time."""

_LISTINGS = ("customers", "details")
_AND = frozenset({"and", "dan", "&"})

Judge = Callable[[Signs, Token, Token], float]
"""The log odds that a new activity begins, given the signs and a word on each side."""


@dataclass(frozen=True, slots=True)
class _Group:
    statement: Statement
    scores: Vector
    named: float
    """How nearly it holds what some trade is called."""
    listing: str | None = None
    """It goes on with a list of "customers" or "details" that began before it."""


def _fitted(signs: Signs, _before: Token, _after: Token) -> float:
    return odds("new_activity", signs)


class Splitter:
    def __init__(self, tokens: Sequence[Token], index: Index, vocabulary: Vocabulary) -> None:
        self._tokens, self._index, self._vocabulary = tokens, index, vocabulary

    def split(self, least_odds: float = 0, judge: Judge = _fitted) -> list[Statement]:
        """Joins the likeliest neighbours first. A label, as "Healthcare group:", is left out."""
        groups = list(self._groups)
        is_pair = len(groups) == 2

        def apart(at: int) -> float:
            before, after = groups[at], groups[at + 1]
            sides = (self._words(before.statement)[-1], self._words(after.statement)[0])
            return judge(self._signs(before, after, is_pair), *sides)

        cuts = [apart(at) for at in range(len(groups) - 1)]
        while cuts and min(cuts) <= least_odds:
            at = cuts.index(min(cuts))
            groups[at : at + 2] = [self._joined(groups[at], groups[at + 1])]
            del cuts[at]
            for beside in range(max(at - 1, 0), min(at + 1, len(cuts))):
                cuts[beside] = apart(beside)
        if len(groups) > 2 and self._is_label(groups[0].statement, "firms"):
            del groups[0], cuts[0]
        edges = [math.inf, *cuts, math.inf]
        return [
            replace(group.statement, apart=(edges[at], edges[at + 1]))
            for at, group in enumerate(groups)
        ]

    @cached_property
    def _groups(self) -> list[_Group]:
        groups: list[_Group] = []
        found = statements(self._tokens, self._vocabulary)
        for statement in found if len(found) > 1 else ():
            if statement is not found[-1] and self._is_label(statement, "groups"):
                continue
            if groups and not (self._is_announced(statement) or statement.query.cues):
                # "wholesale of rice and cement"
                cues = groups[-1].statement.query.cues
                cues = {kind: min(cue, INHERITED_CUE) for kind, cue in cues.items()}
                statement = replace(statement, query=replace(statement.query, cues=cues))
            if (scores := self._index.scores(statement.query)).any():
                named = float(self._index.whole_names(statement.query, headwords=True).max())
                listing = self._listing(groups[-1], statement) if groups else None
                groups.append(_Group(statement, scores, named, listing))
        return groups

    def _listing(self, before: _Group, statement: Statement) -> str | None:
        phrases = load_lexicon().phrases
        since = self._tokens[before.statement.start : statement.start + 1]
        is_item = len(self._words(statement)) < 3 and not self._is_announced(statement)
        between = self._tokens[before.statement.end : statement.start + 1]
        if not any(token.text in phrases["details"] for token in between) and (
            not is_item or any(map(_is_firm_cut, between))
        ):
            return None
        begun = (name for t in reversed(since) for name in _LISTINGS if t.text in phrases[name])
        return next(begun, before.listing)

    def _joined(self, before: _Group, after: _Group) -> _Group:
        statement, named = before.statement.joined(after.statement), max(before.named, after.named)
        if len(statement.query.words) > MOST_WORDS_RESCORED:
            words = statement.query.words[:MOST_WORDS_RESCORED]
            statement = replace(statement, query=replace(statement.query, words=words))
            return _Group(statement, before.scores + after.scores, named, before.listing)
        return _Group(statement, self._index.scores(statement.query), named, before.listing)

    def _signs(self, before: _Group, after: _Group, is_pair: bool) -> Signs:
        earlier, later = before.statement, after.statement
        between = self._tokens[earlier.end : later.start]
        cut = {token.text for token in between}
        first, second = before.scores / before.scores.max(), after.scores / after.scores.max()
        agreement = float(np.minimum(first, second).max())
        codes = [self._index.entries[int(scores.argmax())].code for scores in (first, second)]
        kinds = {_kind(earlier.query), _kind(later.query)}
        announced = self._is_announced(later)
        rest = takewhile(
            lambda token: token.text not in ".\n", self._tokens[earlier.end : later.end + 30]
        )
        remarks = load_lexicon().phrases["remarks"]
        return {
            "one_code_answers_both": agreement,
            "some_code_touches_both": min(agreement, 0.3),
            "same_code": codes[0] == codes[1],
            "score": min(float(after.scores.max()), 2.5),
            "score_before": min(float(before.scores.max()), 2.5),
            "named": min(after.named, 0.6),
            "one_word": len(self._words(later)) == 1 and not announced,
            "words": min(len(self._words(later)), 4) / 4,
            "only_goods": not announced and self._index.kinds.is_of_goods(int(second.argmax())),
            "announced": announced,
            "cued": announced and _kind(later.query) is not None,
            "both_announced": announced and self._is_announced(earlier),
            "another_kind": len(kinds - {None, "sells"}) == 2,
            "needs_another_code": announced and are_apart(earlier, later),
            "passive": self._is_passive(later),
            "one_more_customer": after.listing == "customers",
            "one_more_detail": after.listing == "details",
            "remark": after.named < 0.2
            and any(token.text in remarks for token in self._own(later)),
            "in_no_list": cut == {","} and not any(token.role == "join" for token in rest),
            "opens_with_an_aside": not any(t.is_content for t in opening(self._own(later))),
            "after_and": not cut.isdisjoint(_AND),
            "one_of_two": is_pair and not cut.isdisjoint(_AND),
            "closes_a_list": not cut.isdisjoint(_AND)
            and announced
            and self._tokens[earlier.start - 1].text == ",",
            "after_also": any(t.role == "join" and t.text not in _AND for t in between),
            "after_a_semicolon_or_line": not cut.isdisjoint(";\n"),
            "after_a_bracket_or_colon": not cut.isdisjoint("(:"),
            "after_a_label": self._is_label(earlier, "firms"),
        }

    def _own(self, statement: Statement) -> Sequence[Token]:
        return self._tokens[statement.start : statement.end]

    def _words(self, statement: Statement) -> list[Token]:
        return [token for token in self._own(statement) if token.is_content]

    def _is_announced(self, statement: Statement) -> bool:
        """A verb or an article opens a new activity: "and a bar", but "laptops and printers"."""
        own, lexicon = self._own(statement), load_lexicon()
        first, words = own[0], [token.text for token in opening(own) if token.is_content]
        is_verb = first.text in lexicon.phrases["verbs"] or first.text in lexicon.hints
        return (
            first.role == "filler"
            or any(word in lexicon.cues for word in words)
            or (len(words) > 1 and (is_verb or first.text.endswith("ing")))
        )

    def _is_passive(self, statement: Statement) -> bool:
        """A remark on what is done with the goods: "sold in cans", "dikemas"."""
        first, *rest = self._own(statement)
        if first.text.startswith("di"):
            return first.text[2:].startswith(self._vocabulary.root(first.text))
        is_participle = first.text.endswith("ed") or first.text in (
            "made",
            "sold",
            "kept",
            "bought",
        )
        return is_participle and all(token.role != "word" for token in rest[:1])

    def _is_label(self, statement: Statement, umbrellas: str) -> bool:
        """It has the form of a heading, with a word from this list at either end."""
        words = [token.text for token in opening(self._own(statement)) if token.is_content]
        after = self._tokens[statement.end].text
        if after in _AND or after == "+" or (after == "," and umbrellas == "firms"):
            return False
        is_heading = umbrellas == "firms" and after == ":"
        return is_heading or not load_lexicon().phrases[umbrellas].isdisjoint(
            words[:1] + words[-1:]
        )


def _is_firm_cut(token: Token) -> bool:
    return token.text in ".;\n" or (token.role == "join" and token.text not in _AND)


def _kind(query: Query) -> str | None:
    """The kind of activity that it names most plainly."""
    named = {kind: cue - (kind == "sells") / 10 for kind, cue in query.cues.items() if cue > 0.5}
    return max(named, key=named.__getitem__, default=None)
