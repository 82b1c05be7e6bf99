"""Words for findings, and an audit as JSON."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

from bot.views.capital import capital_words
from bot.views.conversions import deed_words
from bot.views.edition_findings import change_name, edition_remarks
from bot.views.licences import risk_words, scale_name
from bot.views.limits import limit_words
from bot.views.phrases import Phrases, Worded, cited, named
from bot.views.wording import word
from tools.base.language import Language
from tools.base.text import listed, shorten
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit, Repeated, TooWide, Unread
from tools.rules.business import Misfit
from tools.rules.combination import Clash
from tools.rules.findings import Finding, Unclear, titled
from tools.rules.investment import Capital
from tools.rules.licensing import Risk
from tools.rules.ownership import Ownership
from tools.rules.restrictions import Restricted

__all__ = [
    "Worded",
    "audit_json",
    "change_name",
    "cited",
    "coverage",
    "merged",
    "scale_name",
    "worded",
]


def worded(finding: Finding, knowledge: Knowledge, say: Language) -> Worded:
    match finding.detail:
        case Restricted() as limit:
            return limit_words(finding, limit, say)
        case Risk() as risk:
            return risk_words(finding, risk, say)
        case Capital() as capital:
            return capital_words(capital, say)
        case Clash() as clash:
            return _clash(finding, clash, say)
        case Misfit() as misfit:
            return _misfit(finding, misfit, say)
    if said := edition_remarks(finding, knowledge, say):
        message = " ".join(word(sentence, say) for sentence in said[0])
        return Worded(message, word(said[1], say) if said[1] else "", cited(finding.sources, say))
    return _unusable(finding, knowledge, say)


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """One finding for a rule that falls alike on several codes."""
    alike: dict[object, Finding] = {}
    for finding in findings:
        limit = finding.detail
        if not isinstance(limit, Restricted):
            alike[finding] = finding
            continue
        conditions = frozenset(row.condition_en for row in limit.rows)
        rule = replace(
            limit, subjects=(), activities=() if limit.reach == "whole" else limit.activities
        )
        key = (finding.kind, finding.severity, rule, conditions)
        if (first := alike.get(key)) and isinstance(first.detail, Restricted):
            subjects, rows = first.detail.subjects + limit.subjects, first.detail.rows + limit.rows
            finding = replace(
                first,
                codes=first.codes + finding.codes,
                detail=replace(first.detail, subjects=subjects, rows=rows),
                sources=first.sources + finding.sources,
            )
        alike[key] = finding
    return list(alike.values())


def coverage(audit: Audit, say: Language) -> str:
    """What an audit checked, and what it cannot vouch for."""
    profile, kinds = audit.profile, {finding.kind for finding in audit.findings}
    usable = any(line.options for line in audit.lines)
    fitted = bool(profile.business) and "fit_unknown" not in kinds and audit.held
    checked = {
        "editions": "not_checked" not in kinds,
        "combinations": usable,
        "risk": bool(kinds & {"risk", "scale_unavailable"}),
        "ownership": usable and profile.foreign_owned,
        "fit": usable and fitted,
    }
    not_covered = {
        "editions": not checked["editions"],
        "unusable": not all(line.options for line in audit.lines),
        "unknown_risk": "risk_unknown" in kinds,
        "no_ownership": usable and profile.foreign_owned is None,
        "no_fit": usable and audit.held and not fitted,
        "never": True,
    }
    text = Phrases("verdicts", say)
    done, undone = (
        ", ".join(text(f"check_{name}") for name in checks if checks[name]) or "–"
        for checks in (checked, not_covered)
    )
    return text("coverage", checked=done, not_covered=undone)


def audit_json(audit: Audit, knowledge: Knowledge, say: Language) -> dict[str, Any]:
    capital, deed = audit.capital, audit.deed
    return {
        "client": audit.name,
        "nib": audit.nib,
        "verdict": audit.outcome,
        "provinces": audit.profile.provinces,
        "entries": [
            {
                "code": line.code,
                "edition": line.entry and line.entry.edition,
                "title": line.entry and line.entry.title,
                "change": line.change,
                "successors": [heir.code for heir in line.successors],
                "proposed": line.proposed.code if line.change and line.proposed else None,
                "deed_amendment": deed and line.change and deed.by_code[line.code],
                "role": line.given.role,
                "ownership": ownership_json(verdict.ownership),
            }
            for line, verdict in zip(audit.lines, audit.verdicts, strict=True)
        ],
        "findings": [
            {"kind": f.kind, "severity": f.severity, "codes": f.codes}
            | _words_json(worded(f, knowledge, say))
            for f in audit.findings
        ],
        "companies": audit.companies,
        "investment_units": audit.investment_units,
        "paid_up_capital": capital and capital.paid_up,
        "investment_minimum": capital and capital.investment,
        "deed_amendment": deed and deed.answer,
        "deed": deed and asdict(deed_words(deed, knowledge, say)),
    }


def ownership_json(ownership: Ownership | None) -> dict[str, Any] | None:
    if ownership is None:
        return None
    return {"status": ownership.status, "max_foreign_pct": ownership.max_foreign_pct}


def _words_json(words: Worded) -> dict[str, str]:
    return {"message": words.message, "action": words.action, "basis": words.basis}


def _clash(finding: Finding, clash: Clash, say: Language) -> Worded:
    text, basis = Phrases("findings", say), cited(finding.sources, say)
    name: str = finding.kind
    if finding.kind in ("wholesale_retail", "producer_retail"):
        basis = f"{basis}; {text('maybe_amended')}"
        name = name if clash.certain else f"{name}_maybe"
    message = text(name, first=named(clash.first, say), others=listed(clash.others))
    if not clash.held:
        message = text("if_together", message=message)
    return Worded(message, text(f"{name}_action"), basis)


def _misfit(finding: Finding, misfit: Misfit, say: Language) -> Worded:
    text, names = Phrases("findings", say), listed(map(titled, misfit.entries))
    if misfit.activity:
        message = text("uncovered", activity=shorten(misfit.activity, 120))
        return Worded(message, text("candidates", codes=names), text("the_description"))
    action = {"fit_unknown": "describe", "unrelated": "ask_if_done"}.get(finding.kind)
    message = text(finding.kind, codes=names)
    return Worded(message, text(action or "consider_adding"), text("the_description"))


def _unusable(finding: Finding, knowledge: Knowledge, say: Language) -> Worded:
    text, basis = Phrases("findings", say), cited(finding.sources, say)
    kind, code = finding.kind, "".join(finding.codes[:1])
    match finding.detail:
        case Unclear(remark, file_name):
            return Worded(word(remark, say), text("check_file"), file_name)
        case Repeated(times):
            return Worded(text(kind, code=code, times=times), text("list_once"), text("the_list"))
        case Unread(codes):
            unread = f" {text('no_rule_run', codes=listed(codes))}" if codes else ""
            return Worded(text(kind) + unread, text("run_doctor"), basis)
        case TooWide(entry):
            below = listed(child.code for child in knowledge.catalogue.children(entry))
            message = text(kind, code=code, title=entry.title)
            return Worded(message, text("choose_below", codes=below), basis)
    return Worded(text(kind, code=code), text("check_typing"), basis)
