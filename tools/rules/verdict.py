"""Can this company run this code, and what does it need? Every view of a code asks here."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

from tools.kbli.catalogue import Catalogue, Entry
from tools.kbli.company import GivenCode, Place, Profile
from tools.reading.places import distinct
from tools.reading.profile_words import read_locations
from tools.reference.facts import Facts
from tools.reference.knowledge import Knowledge
from tools.rules.combination import PURPOSES
from tools.rules.conversion import convert_entry
from tools.rules.findings import Finding, Line
from tools.rules.investment import Capital, capital
from tools.rules.licensing import Licence, licensing_findings, line_licence
from tools.rules.ownership import OPEN, UNKNOWN, Ownership, ownership
from tools.rules.restrictions import (
    Limit,
    Restricted,
    limits,
    on_plausible_heirs,
    restriction_findings,
)
from tools.rules.scopes import with_scope

Outcome = Literal["blocked", "review", "unknown", "clear"]


@dataclass(eq=False)
class Verdict:
    """Each part is worked out when it is first read, so that a filter pays only for its own."""

    line: Line
    profile: Profile
    """As `effective` returns it."""
    facts: Facts
    catalogue: Catalogue

    @cached_property
    def ownership(self) -> Ownership | None:
        """None unless the company is foreign-owned."""
        if not self.profile.foreign_owned:
            return None
        refused = line_licence(self.line, self.profile.scale, self.facts).refused
        found = ownership(self.line, self._limits(), self.profile, refused)
        return UNKNOWN if found is OPEN and not self.catalogue.official else found

    @cached_property
    def licence(self) -> Licence:
        return line_licence(self.line, self.profile.scale, self.facts)

    @cached_property
    def capital(self) -> Capital | None:
        """If this were the company's only code. None unless it is foreign-owned."""
        return capital([self.line], self.profile, self.facts)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Those behind the ownership and the licence."""
        binding = on_plausible_heirs(self.line, self._limits())
        return (
            *restriction_findings(self.line, binding, self.profile, self.facts),
            *licensing_findings(self.line, self.profile.scale, self.facts),
        )

    @property
    def purpose_findings(self) -> list[Finding]:
        """Limits on what may go with the code, which an audit raises only if something does."""
        heir = self.line.sole_heir
        rows = self.facts.limits_on(heir.code) if heir else ()
        found = [Limit(heir.code, row, row.extent) for row in rows if heir and row.rule in PURPOSES]
        return list(restriction_findings(self.line, found, self.profile, self.facts))

    @property
    def outcome(self) -> Outcome:
        return outcome(self.findings) if self.line.options else "unknown"

    @property
    def barred(self) -> bool:
        """A new company like this one may not hold the code at all."""
        if self.ownership is None:
            closed = (f.row.rule == "closed" and f.reach == "whole" for f in self._limits())
            return len(self.line.options) == 1 and any(closed)
        cap = self.ownership.higher_cap_pct or self.ownership.max_foreign_pct
        share = self.profile.foreign_share
        over_cap = cap is not None and share is not None and share > cap
        return over_cap or self.ownership.status in ("closed", "reserved")

    @cached_property
    def if_foreign(self) -> "Verdict":
        """The same for a PMA, for when nobody has said who the owners are."""
        if self.profile.foreign_owned:
            return self
        as_pma = replace(self.profile, foreign_owned=True, foreign_share=None)
        return Verdict(self.line, effective(as_pma), self.facts, self.catalogue)

    def _limits(self) -> list[Limit]:
        return limits(self.line, self.profile, self.facts, self.catalogue)


def verdict(entry: Entry, profile: Profile, knowledge: Knowledge, description: str = "") -> Verdict:
    """An older code is judged by what it becomes. `description` chooses the scope."""
    if entry.edition == 2025 and entry.is_leaf:
        line = Line(GivenCode(entry.code), entry, options=(entry,))
    else:
        line = convert_entry(entry, knowledge)
    if description:
        line = with_scope(line, description, knowledge)
    return Verdict(line, effective(profile), knowledge.facts, knowledge.catalogue)


def outcome(findings: Iterable[Finding]) -> Outcome:
    """`clear` only where the data would have shown a problem."""
    found: Outcome = "clear"
    for finding in findings:
        if finding.severity == "blocks":
            return "blocked"
        if finding.severity == "review":
            found = "review"
        elif found == "clear" and is_gap(finding):
            found = "unknown"
    return found


def is_gap(finding: Finding) -> bool:
    """Something that could stop the company is not known."""
    unlocated = isinstance(finding.detail, Restricted) and finding.detail.unlocated
    return unlocated or finding.kind in ("sector_unknown", "risk_unknown")


@lru_cache(maxsize=256)
def effective(profile: Profile) -> Profile:
    """Any foreign share makes a PMA, and a PMA is always large."""
    share = profile.foreign_share
    if not (share or profile.foreign_owned):
        return profile if share is None else replace(profile, foreign_owned=False)
    return replace(
        profile,
        foreign_owned=True,
        foreign_share=share or None,
        scale="large",
        locations=_locations(profile),
    )


def _locations(profile: Profile) -> tuple[Place, ...]:
    """The description may say where in a stated province, but cannot undo a correction."""
    described = read_locations(profile.business or "")
    if not profile.locations:
        return tuple(place for place in described if place.province not in profile.outside)
    vague = {place.province for place in distinct(profile.locations) if not place.regency}
    within = [place for place in described if place.province in vague]
    return distinct((*profile.locations, *within)) if within else profile.locations
