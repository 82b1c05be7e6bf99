"""Runs every rule over one company's list. Audit, compose, compare and previews all call this."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tools.base.language import Language
from tools.base.text import listed
from tools.kbli.catalogue import Entry
from tools.kbli.company import Company, GivenCode, Profile
from tools.reading.profile_words import read_locations
from tools.reference.knowledge import Knowledge
from tools.rules.business import business_findings
from tools.rules.combination import combination_findings
from tools.rules.conversion import conversion_findings, convert
from tools.rules.editions import read_editions
from tools.rules.findings import SEVERITIES, Finding, Line, Severity, codes_of
from tools.rules.investment import count_units, investment_finding
from tools.rules.licensing import licensing_findings
from tools.rules.restrictions import restriction_findings

COMBINATIONS = ("wholesale_retail", "single_purpose")
_CAUTIONS = (
    *COMBINATIONS, "retired", "reused_number", "narrowed",
    "closed", "foreign_cap", "reserved_for_msme", "regional", "scale_unavailable",
)  # fmt: skip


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

    def as_json(self) -> dict[str, Any]:
        return {
            "client": self.name,
            "entries": [
                {
                    "code": line.code,
                    "edition": line.entry and line.entry.edition,
                    "title": line.entry and line.entry.title,
                    "change": line.change,
                    "successors": [heir.code for heir in line.successors],
                }
                for line in self.lines
            ],
            "findings": self.findings,
            "investment_units": self.investment_units,
        }


def audit(
    company: Company, knowledge: Knowledge, say: Language, should_have: Sequence[Entry] = ()
) -> Audit:
    facts, profile = knowledge.facts, _effective(company.profile)
    distinct: dict[object, GivenCode] = {}
    for given in company.codes:
        distinct.setdefault((given.code, given.edition), given)
    read, findings = read_editions(list(distinct.values()), knowledge, say)
    lines = convert(read, profile.business, knowledge)

    findings += _duplicates(company.codes, say)
    findings += _unusable(lines, knowledge, say)
    findings += combination_findings(lines, facts, say)
    for line in lines:
        findings += conversion_findings(line, knowledge, say)
        findings += restriction_findings(line, profile, facts, say)
        findings += licensing_findings(line, profile.scale, facts, say)
    if profile.business:
        findings += business_findings(lines, profile.business, should_have, knowledge, say)
    units = count_units(lines) if profile.foreign_owned else None
    if units:
        findings.append(investment_finding(lines, facts, say))
    return Audit(company.name, profile, tuple(lines), (), units).with_findings(findings)


def cautions(
    codes: Sequence[GivenCode], profile: Profile, knowledge: Knowledge, say: Language
) -> list[Finding]:
    """The findings worth showing beside codes that are offered or compared rather than held."""
    findings = audit(Company(tuple(codes), profile), knowledge, say).findings
    together = say("If held together", "Jika dimiliki bersama")
    return [
        replace(finding, severity="review", message=f"{together}: {finding.message}")
        if finding.kind in COMBINATIONS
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


def _duplicates(codes: Sequence[GivenCode], say: Language) -> Iterator[Finding]:
    for (code, _), times in Counter((given.code, given.edition) for given in codes).items():
        if times > 1:
            message = say(f"{code} is listed {times} times.", f"{code} tercantum {times} kali.")
            action, basis = say("List it once.", "Cantumkan sekali."), say("the list", "daftar ini")
            yield Finding("duplicate", "note", (code,), message, action, basis)


def _unusable(lines: Sequence[Line], knowledge: Knowledge, say: Language) -> Iterator[Finding]:
    catalogue, basis = knowledge.catalogue, knowledge.facts.rules["editions"].cite(say)
    if not catalogue.official:
        message = say(
            "The official catalogue is not loaded, so editions and the "
            "2020 conversion were not checked.",
            "Katalog resmi belum dimuat, jadi edisi dan konversi 2020 tidak diperiksa.",
        )
        if unread := listed(line.code for line in lines if line.entry is None):
            message += say(
                f" No rule was run on {unread}.", f" Tidak ada aturan yang diuji pada {unread}."
            )
        action = say(
            "An operator can run kbli-bot doctor.", "Operator dapat menjalankan kbli-bot doctor."
        )
        yield Finding("not_checked", "review", codes_of(lines), message, action, basis)
        return
    for line in lines:
        code = line.code
        if line.entry is None:
            message = say(
                f"{code} is not a code in KBLI 2025 or 2020.",
                f"{code} bukan kode di KBLI 2025 maupun 2020.",
            )
            action = say("Check for a typing error.", "Periksa salah ketik.")
            yield Finding("unknown_code", "blocks", (code,), message, action, basis)
        elif not line.entry.is_leaf:
            message = say(
                f"{code} ({line.entry.title}) is a higher level; a deed "
                "and an NIB need five digits.",
                f"{code} ({line.entry.title}) adalah tingkat atas; akta dan NIB perlu lima digit.",
            )
            below = listed(child.code for child in catalogue.children(line.entry))
            action = say(f"Choose from under it: {below}.", f"Pilih dari bawahnya: {below}.")
            yield Finding("not_five_digits", "blocks", (code,), message, action, basis)
