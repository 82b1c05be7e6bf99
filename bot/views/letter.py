"""The page that a client is sent: plain words, and nothing that staff wrote for themselves."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import get_args

from bot.base.reply import Attachment
from bot.base.request import JAKARTA
from bot.views.capital import capital_words, rupiah
from bot.views.conversions import deed_words, plain_name
from bot.views.findings import merged
from bot.views.handout import Handout, Part, laid_out
from bot.views.limits import statement
from bot.views.page import Page
from bot.views.paper import attached
from bot.views.phrases import Phrases, number, sentence
from bot.views.verdict_words import ownership_cell
from tools.base.remarks import Problem
from tools.base.text import listed
from tools.clients.briefing import Briefing
from tools.reference.facts import RiskLevel
from tools.reference.rulebook import Rule
from tools.rules.audit import Audit
from tools.rules.findings import Finding
from tools.rules.licensing import Risk
from tools.rules.restrictions import Restricted
from tools.rules.verdict import Verdict, is_gap

_LICENCE_RULES = {
    "R": "risk-low",
    "MR": "risk-medium-low",
    "MT": "risk-medium-high",
    "T": "risk-high",
}

_NAMED_LIMITS = ("regional", "closed", "foreign_cap", "reserved_for_msme")
_REGULATION = re.compile(r"\b(?:Peraturan )?[A-Z][A-Za-z]+ \d+/\d{4}")


def letter(briefing: Briefing, page: Page) -> Attachment:
    audit, text = briefing.audit, Phrases("letter", page.say)
    if not page.knowledge.catalogue.official:
        raise Problem("register.letter_needs_catalogue")
    if not audit.lines:
        raise Problem("clients.pasal3_no_codes")
    steps = list(_steps(briefing, page))
    parts = {
        "points": list(dict.fromkeys(_point(finding, page) for finding in _points(audit))),
        "licences": [text(f"means_{level}") for level in _levels(audit)],
        "capital": _capital(audit, page),
        "deed": _deed(briefing, page),
        "steps": [step for step, _ in steps],
    }
    handout = Handout(
        title=text("title", name=audit.name or ""),
        about=" · ".join(_about(audit, page)),
        verdict=_verdict(audit, text),
        rows=_rows(briefing, page),
        parts=[Part(text(name), lines, name == "steps") for name, lines in parts.items() if lines],
        small_print=_small_print(audit, [rule for _, rule in steps], page),
        annex=text("annex"),
        see_annex=text("see_annex", count=len(audit.lines)),
    )
    return attached(laid_out(handout, page.say), f"{text('file')} {audit.name}")


def _about(audit: Audit, page: Page) -> Iterator[str]:
    text, profile = Phrases("letter", page.say), audit.profile
    yield str(datetime.now(JAKARTA).date())
    if audit.nib:
        yield f"NIB {audit.nib}"
    if profile.foreign_share:
        yield text("foreign_share", share=number(profile.foreign_share, page.say))
    else:
        yield text({True: "foreign", False: "local", None: "owners_unknown"}[profile.foreign_owned])
    if profile.locations:
        yield listed(dict.fromkeys(place.regency or place.province for place in profile.locations))


def _verdict(audit: Audit, text: Phrases) -> str:
    barred = [verdict for verdict in audit.verdicts if verdict.barred]
    if audit.outcome == "blocked" or not barred:
        return text(audit.outcome)
    held = audit.profile.existing and all(v.line.given.state == "on_nib" for v in barred)
    codes = listed(dict.fromkeys(verdict.line.code for verdict in barred))
    return text("barred_but_held" if held else "barred", codes=codes)


def _rows(briefing: Briefing, page: Page) -> list[list[str]]:
    text = Phrases("letter", page.say)
    rows = [text("columns").split("|")]
    rows += [_row(verdict, briefing, page) for verdict in briefing.audit.verdicts]
    is_foreign = briefing.audit.profile.foreign_owned
    return rows if is_foreign else [[*row[:2], row[3]] for row in rows]


def _row(verdict: Verdict, briefing: Briefing, page: Page) -> list[str]:
    text, line = Phrases("letter", page.say), verdict.line
    entry, heir = line.sole_heir or line.entry, line.sole_heir
    was = [old for old, heirs in briefing.heirs.items() if line.code in heirs] or [line.code]
    code = heir.code if heir else line.code
    if line.change and not heir:
        code = text("to_choose", code=code)
    elif old := [each for each in was if each != code]:
        code = text("was", code=code, old=listed(old, 3))
    activity = plain_name(entry, page.knowledge, page.say) if entry else text("not_a_code")
    owners = ownership_cell(verdict.ownership, page.say) if verdict.ownership else ""
    return [code, activity, sentence(owners), sentence(_licence(verdict, text))]


def _licence(verdict: Verdict, text: Phrases) -> str:
    names = [text(f"licence_{level}") for level in verdict.licence.levels]
    if verdict.barred and verdict.line.given.state != "on_nib":
        return text("licence_barred")
    if len(names) > 1:
        return text("licence_varies", low=names[0], high=names[-1])
    return names[0] if names else text("licence_unknown")


def _levels(audit: Audit) -> list[RiskLevel]:
    usable = (v for v in audit.verdicts if not v.barred or v.line.given.state == "on_nib")
    found = {level for verdict in usable for level in verdict.licence.levels}
    return [level for level in get_args(RiskLevel) if level in found]


def _points(audit: Audit) -> list[Finding]:
    """Everything that limits the company, but of a code that it cannot hold only why not."""
    barred = {verdict.line.code for verdict in audit.verdicts if verdict.barred}

    def matters(finding: Finding) -> bool:
        limit = finding.detail
        if isinstance(limit, Restricted | Risk) and barred.issuperset(finding.codes):
            is_whole = isinstance(limit, Restricted) and limit.reach != "part"
            return is_whole and finding.severity != "note"
        return finding.severity != "note" or isinstance(limit, Restricted)

    kept = list(filter(matters, audit.findings))
    undecided = [finding for finding in kept if _is_undecided(finding)]
    return [*merged(finding for finding in kept if finding not in undecided), *merged(undecided)]


def _is_undecided(finding: Finding) -> bool:
    limit = finding.detail
    return isinstance(limit, Restricted) and any(subject.undecided for subject in limit.subjects)


def _point(finding: Finding, page: Page) -> str:
    text, limit = Phrases("letter", page.say), finding.detail
    if finding.kind == "split":
        return text("split", code=finding.codes[0])
    if not isinstance(limit, Restricted):
        return page.worded(finding).message
    if _is_undecided(finding):
        name = finding.kind if finding.kind in _NAMED_LIMITS else "other"
        what = text(f"limit_{name}", region=limit.region)
        said = text("if_chosen", codes=listed(finding.codes), what=what)
    else:
        codes = (code for subject in limit.subjects for code in subject.heirs)
        said = f"{listed(dict.fromkeys(codes), 20)}: {statement(limit, page.say)}"
    is_spared = limit.licensed and finding.severity != "note"
    return f"{said} {text('earlier_licence')}" if is_spared else said


def _capital(audit: Audit, page: Page) -> list[str]:
    text, capital = Phrases("letter", page.say), audit.capital
    if capital is None:
        return []
    if capital.paid_up is None or capital.investment is None:
        return [capital_words(capital, page.say).message]
    said = text(
        "capital_one" if capital.companies == 1 else "capital_several",
        companies=capital.companies,
        paid_up=rupiah(capital.per_company, page.say),
        plan=rupiah(capital.investment, page.say),
    )
    return [f"{said} {text('capital_for_new')}" if audit.profile.existing else said]


def _deed(briefing: Briefing, page: Page) -> list[str]:
    if briefing.deed is None:
        return []
    words = deed_words(briefing.deed, page.knowledge, page.say)
    return [f"{words.answer} {words.why}"]


def _steps(briefing: Briefing, page: Page) -> Iterator[tuple[str, str]]:
    """Each with the rulebook's entry that it puts in plain words."""
    text, audit = Phrases("letter", page.say), briefing.audit
    barred = {verdict.line.code for verdict in audit.verdicts if verdict.barred}
    if any(finding.severity != "note" or is_gap(finding) for finding in audit.findings):
        yield text("step_settle"), ""
    if audit.companies > 1:
        yield text("step_companies", count=audit.companies), ""
    if briefing.deed:
        steps = deed_words(briefing.deed, page.knowledge, page.say).steps
        yield from ((step, "conversion-deed") for step in steps)
    elif added := [code for code in briefing.added if code not in barred]:
        yield (
            text("step_amend" if briefing.exists else "step_deed", codes=listed(added)),
            "code-add",
        )
    if unlicensed := [code for code in briefing.unlicensed if code not in barred]:
        yield text("step_licence", codes=listed(unlicensed)), "licence-order"
        yield text("step_operate"), "licence-order"
    if audit.profile.foreign_owned and len(barred) < len(audit.lines):
        yield text("step_report"), "lkpm-when"


def _small_print(audit: Audit, step_rules: Sequence[str], page: Page) -> str:
    names = [*(_LICENCE_RULES[level] for level in _levels(audit)), *step_rules]
    rules = [rule for name in names if isinstance(rule := page.knowledge.rulebook.get(name), Rule)]
    sources = [
        source
        for finding in (*_points(audit), *(f for f in audit.findings if f.kind == "investment"))
        for source in finding.sources
    ]
    bases = [page.say(each.basis, each.basis_id or each.basis) for each in sources]
    bases += [rule.basis(page.say) for rule in rules]
    # The regulations without their articles, which are for a lawyer.
    named = dict.fromkeys(law for basis in bases for law in _REGULATION.findall(basis))
    as_of = min(table.as_of for table in page.knowledge.facts.tables.values())
    text = Phrases("letter", page.say)
    return text("small_print", as_of=str(as_of), laws="; ".join(["KBLI 2025", *named]))
