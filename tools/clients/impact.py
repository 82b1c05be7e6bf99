"""What a change of the fact tables does to a client's findings."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress

from tools.clients.records import Client, HeldCode
from tools.kbli.company import Profile
from tools.reading.spans import plain
from tools.reference.facts import Facts, Rule
from tools.reference.knowledge import Knowledge
from tools.rules.combination import PURPOSES, combination_findings
from tools.rules.conversion import convert, convert_entry
from tools.rules.findings import Finding, Line, codes_of
from tools.rules.investment import Capital, capital
from tools.rules.licensing import Risk
from tools.rules.restrictions import Restricted
from tools.rules.verdict import Verdict, effective

_ON_WHOLE_LISTS = (*PURPOSES, "sector_capital")
_ON_PMAS_ONLY = {"investment_per_unit", "paid_up_capital"}


@dataclass(frozen=True, slots=True)
class Shift:
    """A finding that came, went, or says something else now."""

    was: Finding | None
    now: Finding | None


class Impact:
    """Two audits of each client would take minutes, so it runs only the rules that read the
    tables, and only where a row differs. A test holds it to the two audits."""

    def __init__(self, before: Facts, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._versions = before, knowledge.facts
        changes = {
            kind: table.since(before.tables[kind]) for kind, table in knowledge.facts.tables.items()
        }
        rows = [
            row
            for each in changes.values()
            for rows in (each.added, each.removed, *each.changed)
            for row in rows
        ]
        self._rules = {row.name for row in rows if isinstance(row, Rule)}
        self._reaches_whole_lists = bool(self._rules) or any(
            getattr(row, "rule", None) in _ON_WHOLE_LISTS for row in rows
        )
        self._named = {code for row in rows if (code := getattr(row, "code", None))}
        self._named_2020 = {old for row in rows for old in getattr(row, "code_2020", "").split()}
        self._touched: dict[str, bool] = {}

    def on(self, client: Client) -> list[Shift]:
        touched = [self._touches(held) for held in client.codes]
        profile, find = effective(client.profile), self._knowledge.catalogue.get
        rules = self._rules if profile.foreign_owned else self._rules - _ON_PMAS_ONLY
        if not (rules or any(touched)):
            return []
        if client.nib:
            profile = replace(profile, existing=True)
        given = [Line(held.as_given(), find(held.code, held.edition)) for held in client.codes]
        # The description only ranks the heirs of a split, and is slow to search.
        needs_ranking = self._reaches_whole_lists or any(
            convert_entry(line.entry, self._knowledge).successors[1:]
            for line in compress(given, touched)
            if line.entry
        )
        lines = convert(given, client.business if needs_ranking else None, self._knowledge)
        old, new = (self._findings(lines, touched, profile, facts) for facts in self._versions)
        return shifts(old, new)

    def _findings(
        self, lines: Sequence[Line], touched: Sequence[bool], profile: Profile, facts: Facts
    ) -> Iterator[Finding]:
        for line in compress(lines, touched):
            yield from Verdict(line, profile, facts, self._knowledge.catalogue).findings
        if self._reaches_whole_lists:
            yield from combination_findings(lines, facts)
            if needed := capital(lines, profile, facts):
                yield Finding("investment", "note", codes_of(lines), needed, needed.sources)

    def _touches(self, held: HeldCode) -> bool:
        if held.key not in self._touched:
            catalogue = self._knowledge.catalogue
            entry = catalogue.get(held.code, held.edition)
            line = entry and convert_entry(entry, self._knowledge)
            heirs = [heir.code for heir in (*line.options, *line.successors)] if line else []
            groups = {code[:digits] for code in heirs for digits in range(2, 6)}
            older = {held.code, *(old.code for h in heirs for old in catalogue.predecessors(h))}
            older |= {old.code for old in catalogue.in_2020(entry)} if entry else set()
            self._touched[held.key] = bool(groups & self._named or older & self._named_2020)
        return self._touched[held.key]


def shifts(before: Iterable[Finding], after: Iterable[Finding]) -> list[Shift]:
    old, new = _by_gist(before), _by_gist(after)
    gone = [finding for gist, finding in old.items() if gist not in new]
    found = []
    for now in (finding for gist, finding in new.items() if gist not in old):
        was = next((each for each in gone if _topic(each) == _topic(now)), None)
        gone = [each for each in gone if each is not was]
        found.append(Shift(was, now))
    return found + [Shift(was, None) for was in gone]


def _by_gist(findings: Iterable[Finding]) -> dict[Hashable, Finding]:
    return {(f.kind, f.severity, f.codes, _gist(f)): f for f in findings}


def _gist(finding: Finding) -> Hashable:
    """What it means for this company: not a label's wording, nor the level at another scale."""
    match finding.detail:
        case Restricted() as limit:
            named = frozenset(map(_wording, limit.activities if limit.reach == "part" else ()))
            conditions = frozenset(_wording(row.condition_en) for row in limit.rows)
            return limit.subjects, limit.reach, limit.cap, limit.region, named, conditions
        case Risk(subject, licence):
            levels = {_wording(row.scope): tuple(row.at(licence.scale)) for row in licence.rows}
            alike = frozenset(levels.values())
            return subject, frozenset(levels.items()) if len(alike) > 1 else alike
        case Capital():
            return finding.detail
    return None


@lru_cache(maxsize=4096)
def _wording(text: str) -> tuple[str, ...]:
    """A table that was only saved again may have "m2" for "m²"."""
    return tuple(plain(text).lower().rstrip(". ").split())


def _topic(finding: Finding) -> Hashable:
    if isinstance(finding.detail, Risk):
        return finding.detail.subject
    return finding.kind, finding.codes
