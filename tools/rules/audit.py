"""Runs every rule over one company's list. Audit, compose, compare and previews all call this."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from tools.kbli.catalogue import Entry
from tools.kbli.company import Company, GivenCode, Profile
from tools.reference.knowledge import Knowledge
from tools.rules.business import business_findings
from tools.rules.combination import Clash, combination_findings, likeliest, split_into_entities
from tools.rules.conversion import conversion_findings, convert
from tools.rules.deed import DeedAdvice, deed_advice
from tools.rules.editions import read_editions
from tools.rules.findings import SEVERITIES, Detail, Finding, Line, Severity, codes_of
from tools.rules.investment import Capital, capital
from tools.rules.scopes import with_scope
from tools.rules.verdict import Outcome, Verdict, effective, is_gap, outcome

_ONLY_IF_HELD = ("investment", "duplicate")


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
    verdicts: tuple[Verdict, ...]
    """One for each line."""
    companies: int
    """How many entities the list needs."""
    capital: Capital | None
    nib: str | None = None
    held: bool = True
    """False for codes that are offered or compared, of which the company may take only one."""
    rivals: bool = False
    """Only one of the codes will be taken."""

    @property
    def outcome(self) -> Outcome:
        return outcome(self.findings)

    @property
    def worst(self) -> list[Finding]:
        """What keeps it from being clear, the most serious first."""
        return [f for f in self.findings if f.severity != "note" or is_gap(f)]

    @property
    def deed(self) -> DeedAdvice | None:
        """None without codes of an older edition."""
        return deed_advice(self.lines, findings=self.findings)

    @property
    def investment_units(self) -> int | None:
        return self.capital.units if self.capital else None

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    def with_findings(self, more: Iterable[Finding]) -> "Audit":
        ordered = sorted([*self.findings, *more], key=lambda f: SEVERITIES.index(f.severity))
        return replace(self, findings=tuple(ordered))


def audit(
    company: Company, knowledge: Knowledge, should_have: Sequence[Entry] = (), description: str = ""
) -> Audit:
    """`description` only chooses scopes: the list is not held against it."""
    facts, profile = knowledge.facts, effective(company.profile)
    if company.nib and profile.existing is None:
        profile = replace(profile, existing=True)
    distinct: dict[object, GivenCode] = {}
    for given in company.codes:
        distinct.setdefault((given.code, given.edition), given)
    read, findings = read_editions(list(distinct.values()), knowledge, profile.business)
    lines = [
        with_scope(line, description or profile.business or "", knowledge)
        for line in convert(read, profile.business, knowledge)
    ]

    findings += _duplicates(company.codes)
    findings += _unusable(lines, knowledge)
    findings += combination_findings(lines, facts)
    verdicts = tuple(Verdict(line, profile, facts, knowledge.catalogue) for line in lines)
    for each in verdicts:
        findings += conversion_findings(each.line, profile.business, knowledge)
        findings += each.findings
    if profile.business:
        findings += business_findings(lines, profile.business, should_have, knowledge)
    planned = [likeliest(line, facts) for line in lines if line.options]
    companies = max(len(split_into_entities(planned, facts)), 1)
    needed = capital(lines, profile, facts)
    if needed:
        findings.append(Finding("investment", "note", codes_of(lines), needed, needed.sources))
    result = Audit(
        company.name, profile, tuple(lines), (), verdicts, companies, needed, company.nib
    )
    return result.with_findings(findings)


def offered(
    codes: Sequence[GivenCode],
    profile: Profile,
    knowledge: Knowledge,
    rivals: bool = False,
    description: str = "",
) -> Audit:
    """The verdicts on codes that are offered or compared rather than held together.

    Of `rivals` only one will be taken, so that they cannot be combined is only worth a note.
    """
    clash: Severity = "note" if rivals else "review"
    profile = effective(profile)
    company = Company(tuple(codes), replace(profile, business=None))
    result = audit(company, knowledge, description=description or profile.business or "")
    findings = [
        replace(finding, severity=clash, detail=replace(finding.detail, held=False))
        if isinstance(finding.detail, Clash)
        else finding
        for finding in result.findings
        if finding.kind not in _ONLY_IF_HELD
    ]
    alike: dict[object, list[Verdict]] = {}
    for each in result.verdicts:
        if (needed := each.capital) and not each.barred:
            alike.setdefault((needed.paid_up, needed.investment, needed.sector), []).append(each)
    for first, *others in alike.values():
        if needed := first.capital:
            named = codes_of(each.line for each in (first, *others))
            findings.append(Finding("investment", "note", named, needed, needed.sources))
    return replace(result, findings=(), capital=None, held=False, rivals=rivals).with_findings(
        findings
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
