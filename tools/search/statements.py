"""Cuts a message into its smallest stretches that could each name an activity."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from tools.search.query import Query, read_query
from tools.search.vocabulary import Vocabulary
from tools.search.words import NEGATED, Token, load_lexicon

_WITH = ("with", "dengan")
# Selling goes with making, growing and importing. These need a code of their own.
_KINDS_APART = frozenset({"repairs", "rents"})


@dataclass(frozen=True, slots=True)
class Statement:
    """Tokens `start` to `end` of a message."""

    start: int
    end: int
    query: Query
    goods: Sequence[Token] = ()
    """What its verb is about, where a neighbour says it: "sell" in "sell and repair laptops"."""
    apart: tuple[float, float] = (math.inf, math.inf)
    """The log odds that it is an activity apart from the one before, and from the one after."""

    def joined(self, later: "Statement") -> "Statement":
        cues = {**later.query.cues, **self.query.cues}
        query = Query([*self.query.words, *later.query.words], cues)
        return Statement(self.start, later.end, query, later.goods or self.goods)


def statements(tokens: Sequence[Token], vocabulary: Vocabulary) -> list[Statement]:
    """Clauses with a subject of their own, each joined by its neighbours that have none."""
    found: list[Statement] = []
    waiting: Statement | None = None
    for clause in _clauses(tokens, vocabulary):
        own = tokens[clause.start : clause.end]
        # "import and sell laptops" looks ahead; "buy beans and export them" looks back.
        goes_on = clause.end < len(tokens) and tokens[clause.end].text not in ".?!\n"
        verbs = load_lexicon().phrases["verbs"]
        is_bare_verb = own[-1].is_content and all(
            word.role != "telling" or word.text in verbs for word in clause.query.words
        )
        if waiting and not is_bare_verb and are_apart(waiting, clause):
            found.append(_about(waiting, clause, tokens, vocabulary))
        elif waiting:
            clause = waiting.joined(clause)
        waiting = None
        if is_bare_verb and goes_on:
            waiting = clause
        elif not (found and _looks_back(own, clause.query)):
            found.append(clause)
        else:
            found[-1:] = _continued(found[-1], clause, tokens, vocabulary)
    if waiting:
        found[-1:] = _continued(found[-1], waiting, tokens, vocabulary) if found else [waiting]
    return found


def opening(tokens: Sequence[Token]) -> list[Token]:
    """The words before any customer, place or source."""
    return list(takewhile(lambda token: token.role != "aside", tokens))


def _clauses(tokens: Sequence[Token], vocabulary: Vocabulary) -> Iterator[Statement]:
    cuts = [at for at, t in enumerate(tokens) if t.role in ("pause", "join") or t.text in _WITH]
    for before, after in zip([-1, *cuts], [*cuts, len(tokens)], strict=True):
        # The cut itself may begin a cue: "and service".
        query = read_query(tokens[max(before, 0) : after], vocabulary)
        if query.cues or query.telling_roots:
            yield Statement(before + 1, after, query)


def _looks_back(tokens: Sequence[Token], query: Query) -> bool:
    """It is about the goods just named: "roast them", "resell to hotels", "no driver"."""
    lexicon = load_lexicon()
    first = opening(tokens)
    words = [at for at, token in enumerate(first) if token.is_content]
    after_verb = first[words[0] + 1 : words[0] + 2] if words else []
    has_object = any(t.role == "word" and t.text not in lexicon.cues for t in first)
    return (
        all(root.startswith(NEGATED) for root in query.telling_roots)
        or any(token.text in lexicon.pronouns for token in after_verb)
        or (bool(words) and not has_object and first[words[-1]].text in lexicon.passing_on)
    )


def _continued(
    earlier: Statement, later: Statement, tokens: Sequence[Token], vocabulary: Vocabulary
) -> list[Statement]:
    if opening(tokens[later.start : later.end]) and are_apart(earlier, later):
        return [earlier, _about(later, earlier, tokens, vocabulary)]
    return [earlier.joined(later)]


def are_apart(one: Statement, other: Statement) -> bool:
    kinds, others = ({k for k, cue in s.query.cues.items() if cue >= 1} for s in (one, other))
    differing = kinds ^ others if kinds and others else set()
    return bool(differing & _KINDS_APART) or differing >= {"wholesales", "retails"}


def _about(
    verb: Statement, other: Statement, tokens: Sequence[Token], vocabulary: Vocabulary
) -> Statement:
    cues = load_lexicon().cues
    named = opening(tokens[other.start : other.end])
    goods = other.goods or [t for t in named if t.role == "word" and t.text not in cues]
    words = [*read_query(goods, vocabulary).words, *verb.query.words]
    return replace(verb, query=Query(words, verb.query.cues), goods=goods)
