"""Runs every rule over one company's list. Audit, compose, compare and previews all call this."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from tools.kbli.catalogue import Entry
from tools.kbli.company import Company, GivenCode, Profile
from tools.reading.profile_words import read_locations
from tools.reference.knowledge import Knowledge
from tools.rules.business import business_findings
from tools.rules.combination import Clash, combination_findings
from tools.rules.conversion import conversion_findings, convert
from tools.rules.editions import read_editions
from tools.rules.findings import SEVERITIES, Detail, Finding, Line, Severity, codes_of
from tools.rules.investment import count_units, investment_finding
from tools.rules.licensing import licensing_findings
from tools.rules.restrictions import restriction_findings

COMBINATIONS = ("wholesale_retail", "single_purpose")
_CAUTIONS = (
    *COMBINATIONS, "retired", "reused_number", "narrowed",
    "closed", "foreign_cap", "reserved_for_msme", "regional", "scale_unavailable",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Repeated(Detail):
    times: int


@dataclass(frozen=True, slots=True)
class Unread(Detail):
    codes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class TooWide(Detail):
    entry: Entry


@dataclass(frozen=True)
class Audit:
    name: str | None
    profile: Profile
    lines: tuple[Line, ...]
    findings: tuple[Finding, ...]
    investment_units: int | None

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    def with_findings(self, more: Iterable[Finding]) -> "Audit":
        ordered = sorted([*self.findings, *more], key=lambda f: SEVERITIES.index(f.severity))
        return replace(self, findings=tuple(ordered))


def audit(company: Company, knowledge: Knowledge, should_have: Sequence[Entry] = ()) -> Audit:
    facts, profile = knowledge.facts, _effective(company.profile)
    distinct: dict[object, GivenCode] = {}
    for given in company.codes:
        distinct.setdefault((given.code, given.edition), given)
    read, findings = read_editions(list(distinct.values()), knowledge)
    lines = convert(read, profile.business, knowledge)

    findings += _duplicates(company.codes)
    findings += _unusable(lines, knowledge)
    findings += combination_findings(lines, facts)
    for line in lines:
        findings += conversion_findings(line, knowledge)
        findings += restriction_findings(line, profile, facts)
        findings += licensing_findings(line, profile.scale, facts)
    if profile.business:
        findings += business_findings(lines, profile.business, should_have, knowledge)
    units = count_units(lines) if profile.foreign_owned else None
    if units:
        findings.append(investment_finding(lines, facts))
    return Audit(company.name, profile, tuple(lines), (), units).with_findings(findings)


def cautions(codes: Sequence[GivenCode], profile: Profile, knowledge: Knowledge) -> list[Finding]:
    """The findings worth showing beside codes that are offered or compared rather than held."""
    findings = audit(Company(tuple(codes), profile), knowledge).findings
    return [
        replace(finding, severity="review", detail=replace(finding.detail, held=False))
        if isinstance(finding.detail, Clash)
        else finding
        for finding in findings
        if finding.kind in _CAUTIONS
    ]


def _effective(profile: Profile) -> Profile:
    if not profile.foreign_owned:
        return profile
    # "Canggu" must meet Bali's rule, and a place that we do not know must not escape it.
    return replace(
        profile,
        scale="large",
        locations=profile.locations or read_locations(profile.business or ""),
    )


def _duplicates(codes: Sequence[GivenCode]) -> Iterator[Finding]:
    for (code, _), times in Counter((given.code, given.edition) for given in codes).items():
        if times > 1:
            yield Finding("duplicate", "note", (code,), Repeated(times))


def _unusable(lines: Sequence[Line], knowledge: Knowledge) -> Iterator[Finding]:
    sources = (knowledge.facts.rules["editions"],)
    if not knowledge.catalogue.official:
        unread = Unread(codes_of(line for line in lines if line.entry is None))
        yield Finding("not_checked", "review", codes_of(lines), unread, sources)
        return
    for line in lines:
        if line.entry is None:
            yield Finding("unknown_code", "blocks", (line.code,), sources=sources)
        elif not line.entry.is_leaf:
            yield Finding("not_five_digits", "blocks", (line.code,), TooWide(line.entry), sources)
