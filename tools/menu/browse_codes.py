"""Filters the whole catalogue by sector, foreign ownership and risk."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field

from tools.base.remarks import Problem
from tools.base.text import shorten
from tools.kbli.catalogue import Entry
from tools.kbli.company import Profile
from tools.kbli.sectors import sectors_in
from tools.menu.alternatives import instead_of
from tools.menu.tool import Arguments, Result, Tool, label
from tools.menu.turn_input import TurnInput
from tools.reading.browsing import JOINS, Risk, Standing, Wanted, read_subject
from tools.reading.codes import normalise_code
from tools.reference.facts import RiskLevel
from tools.reference.knowledge import Knowledge
from tools.rules.ownership import Status
from tools.rules.verdict import Verdict, effective, verdict

SHOWN = 15

_STATUSES: dict[Standing, tuple[Status, ...]] = {
    "open": ("open", "conditions"),
    "closed": ("closed", "reserved"),
    "reserved": ("reserved",),
    "capped": ("capped",),
    "restricted": ("closed", "reserved", "capped", "conditions"),
}
_LEVELS: dict[Risk, set[RiskLevel]] = {
    "low": {"R"},
    "medium-low": {"MR"},
    "medium": {"MR", "MT"},
    "medium-high": {"MT"},
    "high": {"T"},
}
# Of the best match's score. Below it, a code only mentions the words in passing.
_MATCHES = 0.4


class BrowseArguments(Arguments):
    sector: str | None = Field(default=None, max_length=200)
    pma: Standing | None = None
    risk: Risk | None = None
    instead_of: str | None = None


@dataclass(frozen=True)
class Browsed(Result):
    """It assumes no company: a question about PMAs does not make the thread's client one."""

    wanted: Wanted
    """With the profile that the verdicts are for."""
    searched: bool
    """The codes are a search's matches, and not a whole sector."""
    kept: Sequence[Verdict]
    left_out: Sequence[Verdict]

    def entries(self) -> list[Entry]:
        shown = self.kept if len(self.kept) <= SHOWN else ()
        return [each.line.entry for each in shown if each.line.entry]

    def recap(self) -> dict[str, Any]:
        codes = [label(entry) for entry in self.entries()]
        return {"browsed": self.wanted.subject, "count": len(self.kept), "codes": codes}


def browse(wanted: Wanted, known: Profile, knowledge: Knowledge) -> Browsed:
    """`known` fills what the request leaves out."""
    here = tuple(place for place in known.locations if place.province not in wanted.profile.outside)
    profile = wanted.profile.over(replace(known, business=None, locations=here))
    if wanted.standing:
        profile = Profile(foreign_owned=True).over(profile)
    profile = effective(profile)
    entries, searched = _within(wanted.subject, knowledge)
    statuses = wanted.standing and _STATUSES[wanted.standing]
    levels = wanted.risk and _LEVELS[wanted.risk]
    kept, left_out = list[Verdict](), list[Verdict]()
    for entry in entries:
        each = verdict(entry, profile, knowledge)
        fails = (levels and levels.isdisjoint(each.licence.levels)) or (
            statuses and each.ownership and each.ownership.status not in statuses
        )
        if wanted.cap and each.ownership and each.ownership.max_foreign_pct != wanted.cap:
            fails = True
        (left_out if fails else kept).append(each)
    return Browsed(replace(wanted, profile=profile), searched, kept, left_out)


def _within(subject: str, knowledge: Knowledge) -> tuple[list[Entry], bool]:
    """Words narrow each other, as in "food retail", unless "and" or "or" joins them."""
    catalogue, words = knowledge.catalogue, subject.split()
    sectors, others = sectors_in(words)
    leaves = catalogue.leaves()
    named = [word for word in others if word.isdigit()]
    if len(words) == 1 and (category := catalogue.get(subject.upper())) and not named:
        named, others = [division.code for division in catalogue.children(category)], []
    for prefix in named:
        if not any(entry.code.startswith(prefix) for entry in leaves):
            raise Problem("browse.no_prefix", prefix=shorten(prefix, 20))
    groups = [
        [entry for entry in leaves if entry.code.startswith(prefixes)]
        for prefixes in (*sectors, tuple(named))
        if prefixes
    ]
    query = " ".join(word for word in others if not word.isdigit())
    if searched := bool(set(query.split()) - JOINS):
        hits = knowledge.search.rank(query, leaves)
        if searched := bool(hits):
            groups.insert(0, [hit.entry for hit in hits if hit.score >= _MATCHES * hits[0].score])
        elif not groups:
            raise Problem("browse.no_match", words=shorten(query, 60))
    if len(groups) < 2:
        return groups[0] if groups else leaves, searched
    codes = [{entry.code for entry in group} for group in groups]
    shared = set() if set(others) & JOINS else set.intersection(*codes)
    chosen = shared or set.union(*codes)
    return [entry for entry in leaves if entry.code in chosen], searched


async def _run(arguments: BrowseArguments, turn: TurnInput) -> Result:
    if arguments.instead_of:
        code = normalise_code(arguments.instead_of) or arguments.instead_of
        turn.require_known([code])
        return await instead_of(turn.as_given(code, None), turn.profile, turn)
    said = read_subject(arguments.sector or "")
    wanted = replace(
        said, standing=arguments.pma or said.standing, risk=arguments.risk or said.risk
    )
    return await asyncio.to_thread(browse, wanted, turn.profile, turn.knowledge)


BROWSE_CODES = Tool(
    "browse_codes",
    "Final reply: all codes of a sector, filtered, or alternatives to a code.",
    BrowseArguments,
    _run,
    ends_turn=True,
    kind="browse",
)
