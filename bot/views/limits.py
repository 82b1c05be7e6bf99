"""Words for a restriction: what it says, and advice that fits the company."""

from collections.abc import Sequence

from bot.views.phrases import Phrases, Worded, cited, named, number
from tools.base.language import Language
from tools.base.text import listed
from tools.reference.facts import Restriction
from tools.rules.findings import Finding
from tools.rules.restrictions import Restricted

_BY_REACH = ("closed", "indonesians_only", "foreign_cap", "reserved_for_msme", "regional")
_ADVICE = {
    "closed": "no_new_licence",
    "indonesians_only": "other_owners",
    "reserved_for_msme": "msme_owners",
    "foreign_cap": "mind_share",
    "regional": "confirm",
    "scale_unavailable": "confirm",
    "sector_unknown": "ask_regulator",
    "not_a_business": "other_code",
}
_ADVICE_IF_LICENSED = {
    "closed": "keep_licence",
    "regional": "earlier_licence",
    "indonesians_only": "earlier_approval",
    "reserved_for_msme": "earlier_approval",
    "foreign_cap": "earlier_approval",
    "joint_venture": "earlier_approval",
}
_MOST_ACTIVITIES = 3


def limit_words(finding: Finding, limit: Restricted, say: Language) -> Worded:
    message = f"{named(limit.subjects, say)}: {statement(limit, say)}"
    advice = Phrases("limits", say)(_advice(limit), region=limit.region)
    return Worded(message, advice, cited(finding.sources, say))


def statement(limit: Restricted, say: Language) -> str:
    """The rule, without the code that it is on."""
    rows, rule = limit.rows, _rule(limit)
    conditions = list(dict.fromkeys(say(row.condition_en, row.condition_id) for row in rows))
    # "Only under 1 MW" narrows the activity, and would mislead anywhere but beside it.
    narrows = rule in _BY_REACH and rows[0].condition_en.startswith(("Only", "Probably only"))
    beside = narrows or len(conditions) > 1
    shared = "" if beside or limit.reach == "inherited" else conditions[0]
    most = len(rows) if limit.reach == "part" else _MOST_ACTIVITIES
    if rule == "sector_duty" and limit.reach == "whole" and shared:
        return shared
    said = Phrases("limits", say)(
        _template(limit),
        activities=_activities(rows, say, beside, most),
        cap=limit.cap or 0,
        share=number(limit.share or 0, say),
        region=limit.region,
        old=listed(limit.ancestors),
    )
    return f"{said} {shared}".strip()


def _rule(limit: Restricted) -> str:
    return "indonesians_only" if limit.cap == 0 else limit.rows[0].rule


def _template(limit: Restricted) -> str:
    rule = _rule(limit)
    if limit.within_cap:
        return "within_cap"
    if limit.within_higher_cap:
        return "within_higher_cap"
    if limit.share is not None and limit.reach == "whole":
        return "over_cap"
    if rule == "reserved_for_msme" and not limit.foreign:
        return "reserved_large"
    if rule in _BY_REACH:
        return f"{rule}_{'except' if limit.rest_open else limit.reach}"
    return rule


def _advice(limit: Restricted) -> str:
    rule = _rule(limit)
    if limit.unlocated:
        return "ask_province"
    if limit.within_cap:
        return "mind_share"
    if limit.within_higher_cap:
        return "ask_holder"
    if limit.licensed and rule in _ADVICE_IF_LICENSED:
        return _ADVICE_IF_LICENSED[rule]
    if limit.reach == "part" and rule in _BY_REACH:
        return "ask_activity"
    if limit.share is not None:
        return "lower_share"
    return "confirm" if _template(limit) == "reserved_large" else _ADVICE.get(rule, "plan_for_it")


def _activities(
    rows: Sequence[Restriction], say: Language, with_conditions: bool, most: int
) -> str:
    names = []
    for row in rows:
        name = _mid_sentence(say(row.activity_en, row.activity_id))
        condition = _mid_sentence(say(row.condition_en, row.condition_id).rstrip("."))
        names.append(f"{name} ({condition})" if with_conditions and condition else name)
    names = list(dict.fromkeys(names))
    more = [Phrases("limits", say)("more", count=len(names) - most)] if len(names) > most else []
    return "; ".join([*names[:most], *more])


def _mid_sentence(text: str) -> str:
    return text if text[:2].isupper() else text[:1].lower() + text[1:]
