"""A verdict in words: the headline over a list, a table's cell, and the model's one line."""

from collections.abc import Sequence

from bot.views.capital import capital_words, rupiah
from bot.views.licences import licence_cell, scale_name
from bot.views.limits import statement
from bot.views.phrases import Phrases, number, sentence
from tools.base.language import Language
from tools.base.text import listed
from tools.kbli.company import Profile
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit
from tools.rules.findings import Finding, Kind
from tools.rules.licensing import Risk
from tools.rules.ownership import Ownership
from tools.rules.restrictions import Restricted
from tools.rules.verdict import Outcome, Verdict

MARKS: dict[Outcome, str] = {"blocked": "🛑", "review": "⚠️", "unknown": "❔", "clear": "✅"}

# The cell says all that there is to say about the others.
_NEEDING_DETAIL = ("part", "duty", "part_closed_in_region", "region_matters", "scale")
_HEADLINES = ("maybe_closed_in_region", "part_closed_in_region", "joint_venture", "scale")
_WHOEVER_OWNS_IT = ("blocked", "barred", "barred_many", "review_one", "review")
_OF_A_CLOSURE = (
    "barred", "barred_many", "barred_licensed",
    "mainly_maybe_closed_in_region", "mainly_part_closed_in_region",
)  # fmt: skip
_DETAIL_FOR_MODEL = 170
_MEANING: tuple[Kind, ...] = (
    "reused_number", "narrowed", "retired", "wrong_edition", "title_mismatch", "edition_inferred",
)  # fmt: skip
_TO_REVIEW: dict[Kind, str] = {
    "split": "review_heir",
    **dict.fromkeys(_MEANING, "review_meaning"),
    "wholesale_retail": "review_together",
    "producer_retail": "review_together",
    "single_purpose": "review_together",
    "limited_purpose": "review_together",
    "unrelated": "review_fit",
    "missing_activity": "review_fit",
    "unclear_input": "review_paper",
}


def ownership_cell(ownership: Ownership, say: Language) -> str:
    cap, higher = ownership.max_foreign_pct or 0, ownership.higher_cap_pct or 0
    name = "capped_by_holder" if higher else ownership.reason
    return Phrases("verdicts", say)(name, region=ownership.region, cap=cap, higher=higher)


def outcome_name(outcome: Outcome, say: Language) -> str:
    return Phrases("verdicts", say)(f"outcome_{outcome}")


def who(profile: Profile, say: Language, only_in: Sequence[str] = ()) -> str:
    """With no owners stated, the rules are those for an Indonesian-owned company."""
    text = Phrases("verdicts", say)
    if not profile.foreign_owned:
        scale = profile.scale and scale_name(profile.scale, say)
        return text("local_at_scale", scale=scale) if scale else text("local")
    share = profile.foreign_share
    pma = text("pma_with_share", share=number(share, say)) if share else text("pma")
    places = listed(only_in or profile.provinces, 2)
    if profile.outside and not places:
        return text("outside_place", who=pma, places=listed(profile.outside, 2))
    return text("in_place", who=pma, places=places) if places else pma


def headline(audit: Audit, to_review: int, say: Language) -> str:
    """Plain text. `to_review` counts the warnings as the reader will see them."""
    text, count = Phrases("verdicts", say), len(audit.lines)
    name, codes = _case(audit, to_review)
    if audit.profile.foreign_owned is None and name in _WHOEVER_OWNS_IT:
        name = f"{name}_anyone"
    these = "this" if count == 1 else "any" if audit.rivals else "both" if count == 2 else "all"
    said = text(
        name,
        who=who(audit.profile, say, _closing(audit, codes) if name in _OF_A_CLOSURE else ()),
        codes=listed(dict.fromkeys(codes), 4) or text("the_list"),
        these=text(these, count=count),
        count=to_review,
        region=listed(dict.fromkeys(limit.region for limit in _unlocated(audit.findings))),
    )
    if audit.profile.foreign_owned is None:
        shut = [v.line.code for v in audit.verdicts if v.if_foreign.barred and not v.barred]
        said += f" {text('not_for_pma', codes=listed(shut, 4))}" if shut else ""
    return f"{MARKS[audit.outcome]} {sentence(said)}"


def verdict_for_model(verdict: Verdict, knowledge: Knowledge) -> str:
    """Gives the facts for a PMA unless the company is known to be local."""
    english = Language.EN
    shown = verdict if verdict.profile.foreign_owned is False else verdict.if_foreign
    limits = [
        finding.detail
        for finding in sorted(shown.findings, key=lambda finding: finding.severity == "note")
        if isinstance(finding.detail, Restricted)
    ]
    detail = _whole_sentences([statement(limit, english) for limit in limits])
    parts = []
    if ownership := shown.ownership:
        explained = f" ({detail})" if detail and ownership.reason in _NEEDING_DETAIL else ""
        cell = ownership_cell(ownership, english)
        if ownership.reason == "closed_in_region":
            cell = f"closed to new licences in {ownership.region} (earlier ones may be protected)"
        parts.append(f"PMA: {cell}{explained}")
    elif detail:
        parts.append(detail)
    parts.append(f"licence: {licence_cell(verdict.licence, english)}")
    if shown.capital and shown.capital.sector:
        parts.append(f"capital: {capital_words(shown.capital, english).message}")
    return "; ".join(parts)


def _whole_sentences(statements: Sequence[str]) -> str:
    """The first, and as many more as there is room for: half a caveat would mislead."""
    kept = list(statements[:1])
    for said in statements[1:]:
        if len(" ".join([*kept, said])) > _DETAIL_FOR_MODEL:
            return " ".join([*kept, "More limits apply."])
        kept.append(said)
    return " ".join(kept)


def capital_for_model(knowledge: Knowledge) -> str:
    """Said once in a request, for all the codes whose own line names no capital."""
    paid_up, plan = (
        rupiah(knowledge.facts.rules[name].rupiah, Language.EN)
        for name in ("paid_up_capital", "investment_per_unit")
    )
    return f"A PMA pays up {paid_up} a company, within a plan above {plan} a unit; finance differs."


def _case(audit: Audit, to_review: int) -> tuple[str, list[str]]:
    """The headline's name, and the codes that it names."""
    barred = [verdict.line.code for verdict in audit.verdicts if verdict.barred]
    blocking = {finding.kind for finding in audit.findings if finding.severity == "blocks"}
    if blocking - {"closed"}:
        return "blocked", []
    if barred:
        licensed = (
            isinstance(f.detail, Restricted) and f.detail.licensed
            for f in audit.findings
            if f.codes[:1] == (barred[0],)
        )
        many = "barred_many" if len(set(barred)) > 1 else "barred"
        return "barred_licensed" if any(licensed) else many, barred
    unknown = [f.codes[0] for f in audit.findings if f.kind == "sector_unknown"]
    if audit.outcome == "review":
        serious = [finding for finding in audit.findings if finding.severity != "note"]
        if over := [code for f in serious if _needs_higher_cap(f) for code in f.codes]:
            return "higher_cap", over
        if all(map(_only_narrows, serious)) and not unknown:
            return "within_limits_outside" if _unlocated(audit.findings) else "within_limits", []
        doubted = {code for finding in serious for code in finding.codes}
        reasons = {_reason(v) for v in audit.verdicts if v.line.code in doubted}
        about_codes = all(isinstance(f.detail, Restricted | Risk) for f in serious)
        if about_codes and len(reasons) == 1 and (reason := reasons.pop()) in _HEADLINES:
            return f"mainly_{reason}", sorted(doubted)
        held = [line.code for line in audit.lines if line.code in doubted]
        name, *others = {_TO_REVIEW.get(finding.kind) for finding in serious}
        if name and not others:
            return name, held
        return "review_one" if to_review == 1 else "review", held
    if unknown:
        return "ownership_unknown", unknown
    if _unlocated(audit.findings):
        return "outside_region", []
    if audit.outcome == "unknown":
        return "licence_unknown", [f.codes[0] for f in audit.findings if f.kind == "risk_unknown"]
    limited = any(isinstance(finding.detail, Restricted) for finding in audit.findings)
    return "clear_with_duty" if limited else "clear", []


def _closing(audit: Audit, codes: Sequence[str]) -> list[str]:
    """The provinces that close these codes, which need not be all of the company's."""
    found = (v.ownership.region for v in audit.verdicts if v.ownership and v.line.code in codes)
    return sorted(set(filter(None, found)))


def _needs_higher_cap(finding: Finding) -> bool:
    return isinstance(finding.detail, Restricted) and finding.detail.within_higher_cap


def _reason(verdict: Verdict) -> str:
    if verdict.ownership:
        return verdict.ownership.reason
    return "scale" if verdict.licence.refused else ""


def _only_narrows(finding: Finding) -> bool:
    limit = finding.detail
    return isinstance(limit, Restricted) and (limit.rest_open or bool(limit.cap))


def _unlocated(findings: Sequence[Finding]) -> list[Restricted]:
    return [f.detail for f in findings if isinstance(f.detail, Restricted) and f.detail.unlocated]
