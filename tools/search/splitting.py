"""Cuts a message where one activity ends and the next begins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from tools.search.index import Index
from tools.search.postings import Vector
from tools.search.query import Query, read_query
from tools.search.vocabulary import Vocabulary
from tools.search.words import NEGATED, Token, load_lexicon

# How well one code must answer both neighbours, as a share of each one's best, to join them.
JOINS_OTHER_KIND = 0.8
JOINS_CLAUSE = 0.7
JOINS_LIST_ITEM = 0.5
JOINS_REMARK = 0.2
# The least score at which words name an activity of their own.
CLAUSE_ALONE = 0.9
ITEM_ALONE = 1.2
IN_LIST = 1.5
"""Words count for this much more in a list, whose items are short."""
INHERITED_CUE = 0.7
SHORTEST_LIST = 3
"""So many statements are a list even with only commas between them."""


@dataclass(frozen=True, slots=True)
class Clause:
    """Tokens `start` to `end` of a message."""

    start: int
    end: int
    query: Query
    listed: bool
    """An item of a list, as opposed to a remark after a comma."""

    def joined(self, later: "Clause") -> "Clause":
        cues = {**later.query.cues, **self.query.cues}
        query = Query([*self.query.words, *later.query.words], cues)
        return Clause(self.start, later.end, query, self.listed)


def split(tokens: Sequence[Token], index: Index, vocabulary: Vocabulary) -> list[Clause]:
    """Neighbouring clauses stay together when one code answers both."""
    groups: list[Clause] = []
    before = np.zeros(0)
    statements = _statements(tokens, vocabulary)
    is_list = len(statements) >= SHORTEST_LIST and (
        statements[-1].listed or not statements[0].listed
    )
    for clause in statements:
        announced = _is_announced(tokens[clause.start : clause.end])
        if groups and not (announced or clause.query.cues):  # "wholesale of rice and cement"
            cues = {kind: INHERITED_CUE * cue for kind, cue in groups[-1].query.cues.items()}
            clause = replace(clause, query=replace(clause.query, cues=cues))
        scores = index.scores(clause.query)
        if not scores.any():
            continue
        if groups and _continues(groups[-1], before, clause, scores, announced, is_list):
            groups[-1], before = groups[-1].joined(clause), before + scores
        else:
            groups.append(clause)
            before = scores
    return groups


def _is_announced(tokens: Sequence[Token]) -> bool:
    """A verb or an article opens a new activity: "and a bar", but "laptops and printers"."""
    cues = load_lexicon().cues
    return tokens[0].role == "filler" or any(token.text in cues for token in _opening(tokens))


def _opening(tokens: Sequence[Token]) -> list[Token]:
    return list(takewhile(lambda token: token.role != "aside", tokens))


def _continues(
    group: Clause, before: Vector, clause: Clause, scores: Vector, announced: bool, is_list: bool
) -> bool:
    agreement = float(np.minimum(before / before.max(), scores / scores.max()).max())
    weakest = min(float(before.max()), float(scores.max()))
    kinds, earlier = set(clause.query.cues), set(group.query.cues)
    weakest *= IN_LIST if is_list else 1
    if not (clause.listed or is_list):
        return agreement >= JOINS_REMARK or weakest < ITEM_ALONE
    if not announced:
        return agreement >= JOINS_LIST_ITEM or weakest < ITEM_ALONE
    if kinds and earlier and kinds.isdisjoint(earlier):
        return agreement >= JOINS_OTHER_KIND
    return agreement >= JOINS_CLAUSE or weakest < CLAUSE_ALONE


def _statements(tokens: Sequence[Token], vocabulary: Vocabulary) -> list[Clause]:
    """Clauses with a subject of their own, each joined by its neighbours that have none."""
    statements: list[Clause] = []
    waiting: Clause | None = None
    for clause in _clauses(tokens, vocabulary):
        own = tokens[clause.start : clause.end]
        if not (clause.query.cues or clause.query.telling_roots):
            continue
        # "import and sell laptops" looks ahead; "buy beans and export them" looks back.
        goes_on = clause.end < len(tokens) and tokens[clause.end].text not in ".?!\n"
        is_bare_verb = not clause.query.telling_roots and own[-1].role in ("word", "vague")
        looks_back = _looks_back(own, clause.query) or _is_passive(own, vocabulary)
        if statements and not _is_announced(own):  # "to resellers and hotels"
            before = tokens[max(statements[-1].start, clause.start - 4) : clause.start]
            in_aside = any(token.role == "aside" for token in before)
            looks_back |= in_aside and len(own) <= 2 and before[-1].role == "join"
        clause, waiting = waiting.joined(clause) if waiting else clause, None
        if is_bare_verb and goes_on:
            waiting = clause
        elif statements and looks_back:
            statements[-1] = statements[-1].joined(clause)
        else:
            statements.append(clause)
    if waiting:
        statements[-1:] = [statements[-1].joined(waiting) if statements else waiting]
    return statements


def _looks_back(tokens: Sequence[Token], query: Query) -> bool:
    """It is about the goods just named: "roast them", "resell to hotels", "no driver"."""
    lexicon = load_lexicon()
    opening = _opening(tokens)
    words = [at for at, token in enumerate(opening) if token.role in ("word", "vague")]
    after_verb = opening[words[0] + 1 : words[0] + 2] if words else []
    has_object = any(t.role == "word" and t.text not in lexicon.cues for t in opening)
    return (
        all(root.startswith(NEGATED) for root in query.telling_roots)
        or any(token.text in lexicon.pronouns for token in after_verb)
        or (bool(words) and not has_object and opening[words[-1]].text in lexicon.passing_on)
    )


def _is_passive(tokens: Sequence[Token], vocabulary: Vocabulary) -> bool:
    """A remark on what is done with the goods: "sold in cans", "dikemas"."""
    first = tokens[0].text
    if first.startswith("di") and first[2:].startswith(vocabulary.root(first)):
        return True
    is_participle = first.endswith("ed") or first in ("made", "sold", "kept", "bought")
    return is_participle and (len(tokens) == 1 or tokens[1].role != "word")


def _clauses(tokens: Sequence[Token], vocabulary: Vocabulary) -> Iterator[Clause]:
    cuts = [at for at, token in enumerate(tokens) if token.role in ("pause", "join")]
    firm = (at for at in cuts if tokens[at].role == "join" or tokens[at].text in ";.\n")
    list_end = max((at for at in firm if at < len(tokens) - 1), default=-1)
    for before, after in zip([-1, *cuts], [*cuts, len(tokens)], strict=True):
        if after > before + 1:
            query = read_query(tokens[before + 1 : after], vocabulary)
            yield Clause(before + 1, after, query, before <= list_end)
