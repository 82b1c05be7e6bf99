"""Which clients a query finds, and which it might if their records said more."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from tools.clients.records import Client
from tools.kbli.catalogue import Edition
from tools.kbli.company import Place, Profile
from tools.reading.register import ClientQuery, Concern
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit, audit
from tools.rules.findings import Finding
from tools.rules.licensing import Risk
from tools.rules.restrictions import Restricted
from tools.rules.verdict import effective, is_gap, verdict

_CLASHES = ("wholesale_retail", "single_purpose", "limited_purpose", "producer_retail")
_ON_FOREIGN_OWNERS: tuple[Concern, ...] = (
    "regional", "closed", "capped", "over_cap", "reserved", "restricted", "partnership",
    "joint_venture",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Match:
    client: Client
    findings: Sequence[Finding] = ()
    """Those that were asked about."""
    is_sure: bool = True
    """False when it depends on an ownership, a share or a place that is not on record."""


class Sieve:
    """By everything but codes and editions, which the database has an index for."""

    def __init__(self, query: ClientQuery, knowledge: Knowledge) -> None:
        self._query = query
        self._knowledge = knowledge
        self._could_raise = cache(self._ask_every_heir)

    def match(self, client: Client) -> Match | None:
        profile, query = effective(client.profile), self._query
        wanted = query.foreign_owned
        if wanted is not None and profile.foreign_owned not in (None, wanted):
            return None
        is_there = _is_in(profile.locations, query.places)
        if is_there is False:
            return None
        is_sure = bool(is_there) and (wanted is None or profile.foreign_owned is not None)
        if query.concern is None:
            return Match(client, (), is_sure)
        profile = replace(profile, locations=profile.locations or query.places)
        stated = profile if wanted is None else replace(profile, foreign_owned=wanted)
        if found := self._as(client, stated):
            return replace(found, is_sure=found.is_sure and is_sure)
        if stated.foreign_owned is None and query.concern in _ON_FOREIGN_OWNERS:
            found = self._as(client, replace(profile, foreign_owned=True))
        return found and replace(found, is_sure=False)

    def _as(self, client: Client, profile: Profile) -> Match | None:
        """An audit is slow, so a limit on one code is first sought among the client's codes."""
        if self._query.concern in _ON_FOREIGN_OWNERS:
            kind = Profile(profile.foreign_owned, profile.scale)
            if not any(self._could_raise(held.code, held.edition, kind) for held in client.codes):
                return None
        checked = audit(replace(client.as_company(), profile=profile), self._knowledge)
        return _by_concern(client, checked, self._query)

    def _ask_every_heir(self, code: str, edition: Edition, profile: Profile) -> bool:
        assert self._query.concern
        if (entry := self._knowledge.catalogue.get(code, edition)) is None:
            return False
        own = verdict(entry, profile, self._knowledge)
        heirs = (verdict(heir, profile, self._knowledge) for heir in own.line.successors)
        return any(_TESTS[self._query.concern](f) for each in (own, *heirs) for f in each.findings)


def _is_in(locations: Sequence[Place], places: Sequence[Place]) -> bool | None:
    """None when the record does not say: it has no place, or only the province."""
    if not places or any(p in (at, Place(at.province)) for p in places for at in locations):
        return True
    vague = any(Place(place.province) in locations for place in places)
    return None if vague or not locations else False


def _by_concern(client: Client, checked: Audit, query: ClientQuery) -> Match | None:
    assert query.concern
    if query.concern == "clear":
        return Match(client) if checked.lines and checked.outcome == "clear" else None
    if query.concern == "amend_deed":
        return Match(client) if checked.deed and checked.deed.answer != "no" else None
    findings = list(filter(_TESTS[query.concern], checked.findings))
    certain = [f for f in findings if not _lacks_a_fact(f, query.concern)]
    return Match(client, certain or findings, bool(certain)) if findings else None


def _lacks_a_fact(finding: Finding, concern: Concern) -> bool:
    limit = finding.detail
    if not isinstance(limit, Restricted) or concern == "unknown":
        return False
    return limit.unlocated or (concern == "over_cap" and bool(limit.cap) and limit.share is None)


def _of_kind(*kinds: str) -> Callable[[Finding], bool]:
    return lambda finding: finding.kind in kinds


def _shuts(finding: Finding) -> bool:
    no_share = isinstance(finding.detail, Restricted) and finding.detail.cap == 0
    return no_share or finding.kind in ("closed", "regional")


def _over_cap(finding: Finding) -> bool:
    within = isinstance(finding.detail, Restricted) and finding.detail.within_cap
    return finding.kind == "foreign_cap" and not within


_TESTS: dict[Concern, Callable[[Finding], bool]] = {
    "regional": _of_kind("regional"),
    "closed": _shuts,
    "capped": _of_kind("foreign_cap"),
    "over_cap": _over_cap,
    "reserved": _of_kind("reserved_for_msme"),
    "restricted": lambda f: isinstance(f.detail, Restricted) and f.kind != "sector_unknown",
    "partnership": _of_kind("partnership"),
    "joint_venture": _of_kind("joint_venture"),
    "clash": _of_kind(*_CLASHES),
    "split": lambda f: f.kind == "split" and f.severity != "note",
    "high_risk": lambda f: isinstance(f.detail, Risk) and "T" in f.detail.licence.levels,
    "blocked": lambda f: f.severity == "blocks",
    "review": lambda f: f.severity != "note",
    "unknown": is_gap,
}
