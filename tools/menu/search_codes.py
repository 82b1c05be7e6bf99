"""Candidates for a described activity, each with the official sentence that matched."""

import asyncio
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import Field

from tools.base.remarks import Problem, Remark
from tools.kbli.catalogue import Edition, Entry
from tools.kbli.company import GivenCode, Profile
from tools.menu.shortlist import rule_for_model, shortlist
from tools.menu.tool import Arguments, Result, Tool
from tools.menu.turn_input import Given, TurnInput
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit, offered
from tools.search.engine import Activity, Hit, Precedent

CANDIDATES = 15
# A hit that scores this share of the best one is a real rival to it.
_RIVAL = 0.85
LEADERS, _SHOWN_ALONE = 3, 5


class SearchArguments(Arguments):
    query: str = Field(min_length=1, max_length=8_000)
    edition: Literal[2020, 2025] = 2025
    in_rulebook: bool = False


@dataclass(frozen=True)
class Candidate:
    entry: Entry
    evidence: str
    precedent: Precedent | None


@dataclass(frozen=True)
class Group:
    activity: str
    candidates: Sequence[Candidate]
    leaders: int = 1
    """How many are shown in full, with a verdict: the best, and its real rivals."""


@dataclass(frozen=True)
class Candidates(Result):
    """What search alone offers to people."""

    groups: Sequence[Group]
    question: Remark | None = None
    verdicts: Audit | None = None
    """On the leading candidates."""

    def entries(self) -> list[Entry]:
        return [candidate.entry for group in self.groups for candidate in group.candidates]

    def assumed(self) -> Profile | None:
        return self.verdicts.profile if self.verdicts else None

    def asks_back(self) -> bool:
        return bool(self.question)

    def recap(self) -> dict[str, Any]:
        return super().recap() | {"question": self.question}


@dataclass(frozen=True)
class Searched(Result):
    """What a search returns to the model."""

    activities: Sequence[Activity]
    described: dict[str, Any]
    named: Sequence[Entry]

    def entries(self) -> Sequence[Entry]:
        return self.named

    def for_model(self) -> dict[str, Any]:
        return self.described


def search(query: str, edition: Edition, knowledge: Knowledge) -> Candidates:
    return candidates(_hits(query, edition, knowledge), knowledge)


def search_message(message: str, knowledge: Knowledge) -> Candidates:
    """Each activity in the message gets candidates of its own."""
    return candidates(knowledge.search.activities(message, CANDIDATES), knowledge)


def with_cautions(found: Candidates, turn: TurnInput) -> Candidates:
    """With the verdict on those that are shown in full."""
    best = dict.fromkeys(each.entry for g in found.groups for each in g.candidates[: g.leaders])
    codes = [GivenCode(entry.code, edition=entry.edition) for entry in best]
    rivals = len(found.groups) == 1
    described = " ".join(group.activity for group in found.groups)
    verdicts = offered(codes, turn.profile, turn.knowledge, rivals, described) if codes else None
    return replace(found, verdicts=verdicts)


def deciding_question(entries: Sequence[Entry], knowledge: Knowledge) -> Remark | None:
    """The one question that chooses among these codes, when their kinds of activity differ."""
    glossary = knowledge.catalogue.glossary
    kinds = {glossary[e.code].kind for e in entries if e.edition == 2025 and e.code in glossary}
    sells = kinds & {"wholesales", "retails"}
    if sells and kinds & {"makes", "grows", "extracts"}:
        return Remark("general.makes_or_sells")
    if len(sells) == 2:
        return Remark("general.wholesale_or_retail")
    if sells and kinds & {"rents", "repairs"}:
        return Remark("general.sells_or_serves")
    if "brokers" in kinds and len(kinds) > 1:
        return Remark("general.does_or_brokers")
    return None


def candidates(activities: Sequence[Activity], knowledge: Knowledge) -> Candidates:
    def candidate(hit: Hit, query: str) -> Candidate:
        return Candidate(hit.entry, knowledge.search.evidence(hit.entry, query), hit.precedent)

    rivals = [
        [hit.entry for hit in a.hits[:LEADERS] if hit.score >= _RIVAL * a.hits[0].score]
        for a in activities
    ]
    alone = len(activities) == 1
    groups = [
        Group(
            each.text,
            [candidate(hit, each.text) for hit in each.hits[: _SHOWN_ALONE if alone else LEADERS]],
            len(close) if alone else 1,
        )
        for each, close in zip(activities, rivals, strict=True)
    ]
    questions = (deciding_question(entries, knowledge) for entries in rivals)
    return Candidates(groups, next(filter(None, questions), None))


def _hits(query: str, edition: Edition, knowledge: Knowledge) -> list[Activity]:
    if edition != 2025 and not knowledge.catalogue.official:
        raise Problem("general.no_2020")
    hits = knowledge.search.find(query, CANDIDATES, 2025 if edition == 2025 else 2020)
    return [Activity(query, hits)] if hits else []


def _searched(arguments: SearchArguments, turn: TurnInput) -> Searched:
    # What it adds to `given` counts once the toolbox has returned it.
    unread = replace(turn, given=Given(quoted=turn.given.quoted))
    if arguments.in_rulebook:
        rules = turn.knowledge.rulebook.find(arguments.query, 5, lenient=True)
        described = {"rules": [rule_for_model(rule, unread) for rule in rules]}
        return Searched([], described, [])
    # The query can become a heading, where a number from the model's memory must not appear.
    words = re.sub(r"\d[\d. -]{2,}\d", " ", unicodedata.normalize("NFKC", arguments.query)).strip()
    activities = _hits(words, arguments.edition, turn.knowledge)
    described = shortlist(activities, unread)
    named = [unread.grounded(code, edition) for code, edition in sorted(unread.given.codes)]
    return Searched(activities, described, named)


async def _run(arguments: SearchArguments, turn: TurnInput) -> Searched:
    return await asyncio.to_thread(_searched, arguments, turn)


SEARCH_CODES = Tool(
    "search_codes",
    "Candidates for one activity. Say what is done, to what, and for whom. Or rules.",
    SearchArguments,
    _run,
    result_limit=6_000,
)
