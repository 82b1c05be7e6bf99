"""Candidates for a described activity, each with the official sentence that matched."""

import asyncio
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import starmap
from typing import Any

from pydantic import Field

from tools.base.remarks import Problem, Remark
from tools.base.text import shorten
from tools.kbli.catalogue import Edition, Entry
from tools.kbli.company import GivenCode, Profile
from tools.menu.tool import Arguments, Result, Tool
from tools.menu.turn_input import TurnInput
from tools.reference.knowledge import Knowledge
from tools.rules.audit import cautions
from tools.rules.findings import Finding
from tools.search.engine import Activity, Hit, Precedent

CANDIDATES = 15
# A hit that scores this share of the best one is a real rival to it.
_RIVAL = 0.85
_LEADERS, _LEADER_TEXT, _FOLLOWER_TEXT = 4, 280, 100


class SearchArguments(Arguments):
    query: str = Field(min_length=1, max_length=8_000)
    edition: Edition = 2025


@dataclass(frozen=True)
class Candidate:
    entry: Entry
    evidence: str
    precedent: Precedent | None

    def for_model(self) -> dict[str, Any]:
        described = {"code": self.entry.code, "title": self.entry.title, "text": self.evidence}
        if self.entry.edition == 2020:
            described["edition"] = "2020"
        if self.precedent:
            described["team_chose_it_for"] = self.precedent.description
        return described


@dataclass(frozen=True)
class Group:
    activity: str
    candidates: Sequence[Candidate]


@dataclass(frozen=True)
class Candidates(Result):
    groups: Sequence[Group]
    question: Remark | None = None
    findings: Sequence[Finding] = ()
    profile: Profile | None = None

    def assumed(self) -> Profile | None:
        return self.profile

    def asks_back(self) -> bool:
        return bool(self.question)

    def entries(self) -> list[Entry]:
        return [candidate.entry for group in self.groups for candidate in group.candidates]

    def for_model(self) -> dict[str, Any]:
        lists = [[candidate.for_model() for candidate in g.candidates] for g in self.groups]
        if len(lists) <= 1:
            return {"candidates": lists[0] if lists else []}
        return {
            "activities": [
                {"activity": shorten(group.activity, 80), "candidates": candidates}
                for group, candidates in zip(self.groups, lists, strict=True)
            ]
        }

    def tapered(self) -> "Candidates":
        """Spends the text on the leaders, where the right code nearly always is."""

        def clipped(rank: int, candidate: Candidate) -> Candidate:
            longest = _LEADER_TEXT if rank < _LEADERS else _FOLLOWER_TEXT
            return replace(candidate, evidence=shorten(candidate.evidence, longest))

        return Candidates(
            [Group(g.activity, [*starmap(clipped, enumerate(g.candidates))]) for g in self.groups]
        )

    def recap(self) -> dict[str, Any]:
        top = [Group(group.activity, group.candidates[:5]) for group in self.groups]
        return Result.recap(Candidates(top)) | {"question": self.question}


def search(query: str, edition: Edition, knowledge: Knowledge) -> Candidates:
    if edition == 2020 and not knowledge.catalogue.official:
        raise Problem("general.no_2020")
    hits = knowledge.search.find(query, CANDIDATES, edition)
    return _candidates([Activity(query, hits)] if hits else [], knowledge)


def search_message(message: str, knowledge: Knowledge) -> Candidates:
    """Each activity in the message gets candidates of its own."""
    return _candidates(knowledge.search.activities(message, CANDIDATES), knowledge)


def with_cautions(found: Candidates, turn: TurnInput) -> Candidates:
    """For showing to people: what the rules say about each activity's best candidate."""
    best = dict.fromkeys(group.candidates[0].entry for group in found.groups)
    codes = [GivenCode(entry.code, edition=entry.edition) for entry in best]
    findings = cautions(codes, turn.profile, turn.knowledge)
    return replace(found, findings=findings, profile=turn.profile if best else None)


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


def _candidates(activities: Sequence[Activity], knowledge: Knowledge) -> Candidates:
    def candidate(hit: Hit, query: str) -> Candidate:
        return Candidate(hit.entry, knowledge.search.evidence(hit.entry, query), hit.precedent)

    groups = [Group(a.text, [candidate(hit, a.text) for hit in a.hits]) for a in activities]
    rivals = (
        [hit.entry for hit in a.hits[:3] if hit.score >= _RIVAL * a.hits[0].score]
        for a in activities
    )
    questions = (deciding_question(entries, knowledge) for entries in rivals)
    return Candidates(groups, next(filter(None, questions), None))


async def _run(arguments: SearchArguments, turn: TurnInput) -> Candidates:
    # The query can become a heading, where a number from the model's memory must not appear.
    words = re.sub(r"\d[\d. -]{2,}\d", " ", unicodedata.normalize("NFKC", arguments.query)).strip()
    return await asyncio.to_thread(search, words, arguments.edition, turn.knowledge)


SEARCH_CODES = Tool(
    "search_codes",
    "Candidates for one activity. Say what is done, to what, and for whom.",
    SearchArguments,
    _run,
    result_limit=6_000,
)
