"""Words for risk levels and the licences that they need."""

from functools import lru_cache

from bot.views.phrases import Phrases, Worded, cited, named
from tools.base.language import Language
from tools.base.text import listed, shorten
from tools.kbli.company import Scale
from tools.reference.facts import RiskLevel, RiskRow
from tools.rules.findings import Finding
from tools.rules.licensing import Licence, Risk

_WHOLE_CODE = "Seluruh"
_SCOPE_NAME = 32


def scale_name(scale: Scale, say: Language) -> str:
    return Phrases("licences", say)(scale)


def licence_cell(licence: Licence, say: Language) -> str:
    """In a few words, for a table."""
    text, levels = Phrases("licences", say), _levels(licence, say)
    if licence.others:
        return text("for_scope", levels=levels, scope=shorten(licence.rows[0].scope, _SCOPE_NAME))
    return text("usual_refused", levels=levels) if licence.usual_refused else levels


def _levels(licence: Licence, say: Language) -> str:
    text, scale = Phrases("licences", say), licence.scale
    if licence.refused and scale:
        return text("short_refused", scale=text(scale))
    names = [text(f"short_{level}") for level in licence.levels]
    if not names:
        return text("short_unknown")
    if len(names) == 1:
        if days := licence.days:
            time = Phrases("permits", say)("one_day" if days == 1 else "days", count=days)
            names = [f"{names[0]}, {time}"]
        unnamed = not any(row.scope for row in licence.rows)
        return text("short_some_scopes", levels=names[0]) if unnamed else names[0]
    levels = text("either" if len(names) == 2 else "range", low=names[0], high=names[-1])
    levels = text("either_standar") if licence.levels == ["MR", "MT"] else levels
    per_scope = {frozenset(row.at(scale)) for row in licence.rows} - {frozenset()}
    by_scope, by_scale = len(per_scope) > 1, any(len(found) > 1 for found in per_scope)
    varies = "by_both" if by_scope and by_scale else "by_scope" if by_scope else "by_scale"
    return text(varies, levels=levels)


def licence_lines(licence: Licence, say: Language) -> list[str]:
    """One line a scope."""
    lines = [_scope_line(row, licence.scale, say) for row in licence.rows]
    return list(dict.fromkeys(lines)) or [Phrases("licences", say)("unknown")]


def risk_words(finding: Finding, risk: Risk, say: Language) -> Worded:
    text, licence = Phrases("licences", say), risk.licence
    if licence.refused and licence.scale:
        said = text("refused", scale=text(licence.scale))
        if offered := [f"“{shorten(r.scope, 60)}”" for r in licence.others if r.at(licence.scale)]:
            said = text(
                "scope_refused",
                scale=text(licence.scale),
                scope=shorten(licence.rows[0].scope, 60),
                others=listed(offered, 2),
            )
    elif risk.subject.heirs:
        said = " | ".join(licence_lines(licence, say))
    else:
        said = text("depends_on_heir")
    message = f"{named([risk.subject], say)}: {said}."
    return Worded(message, text("confirm"), cited(finding.sources, say))


@lru_cache(maxsize=8192)
def _scope_line(row: RiskRow, scale: Scale | None, say: Language) -> str:
    text = Phrases("licences", say)
    scales_at: dict[RiskLevel | None, list[str]] = {}
    for each, level in row.levels.items():
        if scale in (None, each):
            scales_at.setdefault(level, []).append(text(each))
    levels = "; ".join(
        f"{text('all_scales') if len(scales) == 4 else ', '.join(scales)} – "
        f"{text(level or 'not_offered')}"
        for level, scales in scales_at.items()
    )
    if row.scope == _WHOLE_CODE:
        return levels
    return f"{row.scope}: {levels}" if row.scope else text("some_scopes", levels=levels)
