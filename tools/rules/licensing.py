"""Risk level and licence, which belong to code, scope and scale together."""

from collections.abc import Iterator
from functools import lru_cache
from typing import get_args

from tools.base.language import Language
from tools.kbli.company import Scale
from tools.reference.facts import Facts, RiskLevel, RiskRow
from tools.rules.findings import Finding, Line

_WHOLE_CODE = "Seluruh"


def scale_name(scale: Scale, say: Language) -> str:
    indonesian = {"micro": "mikro", "small": "kecil", "medium": "menengah", "large": "besar"}
    return say(scale, indonesian[scale])


def risk_basis(facts: Facts, say: Language) -> str:
    snapshot = say("OSS snapshot of", "salinan OSS per")
    return f"{facts.rules['licences'].basis}; {snapshot} {facts.risk_date}"


def risk_lines(code: str, scale: Scale | None, facts: Facts, say: Language) -> list[str]:
    """One line a scope."""
    return [_describe(row, scale, say) for row in facts.risks.get(code, [])] or [_unknown(say)]


def risk_range(code: str, facts: Facts, say: Language) -> str:
    """The lowest and highest level over all scopes and scales."""
    found = {level for row in facts.risks.get(code, []) for level in row.levels.values()}
    levels = [_licence(level, say) for level in get_args(RiskLevel) if level in found]
    if len(levels) <= 1:
        return levels[0] if levels else _unknown(say)
    return say(
        "from {} to {}, by scope and scale", "dari {} sampai {}, menurut ruang lingkup dan skala"
    ).format(levels[0], levels[-1])


def _unknown(say: Language) -> str:
    return say(
        "risk level not known, which does not mean that no licence is needed",
        "tingkat risiko belum diketahui, bukan berarti tanpa izin",
    )


def licensing_findings(
    line: Line, scale: Scale | None, facts: Facts, say: Language
) -> Iterator[Finding]:
    codes, basis = (line.code,), risk_basis(facts, say)
    check = say("Confirm on OSS.", "Pastikan di OSS.")
    # Among many heirs only the likeliest is worth describing; the split finding asks for a choice.
    many = len(line.options) > 3
    if many and not line.ranked:
        message = say(
            f"{line.code}: the risk level depends on the 2025 code chosen.",
            f"{line.code}: tingkat risiko bergantung pada kode 2025 yang dipilih.",
        )
        yield Finding("risk_unknown", "note", codes, message, check, basis)
        return
    for option in line.options[:1] if many else line.options:
        name, rows = line.name_as([option.code], say), facts.risks.get(option.code)
        if not rows:
            message = f"{name}: {_unknown(say)}."
            yield Finding("risk_unknown", "note", codes, message, check, basis)
        elif scale and not any(row.levels[scale] for row in rows):
            message = say(
                f"{name}: OSS lists no risk level for a {scale} business, and may refuse it.",
                f"{name}: OSS tidak mencantumkan tingkat risiko untuk skala "
                f"{scale_name(scale, say)}, dan dapat menolaknya.",
            )
            cited = facts.rules["scale_unavailable"].cite(say)
            yield Finding("scale_unavailable", "review", codes, message, check, cited)
        else:
            message = f"{name}: {' | '.join(risk_lines(option.code, scale, facts, say))}."
            yield Finding("risk", "note", codes, message, check, basis)


@lru_cache(maxsize=8192)
def _describe(row: RiskRow, scale: Scale | None, say: Language) -> str:
    scales_at: dict[RiskLevel | None, list[str]] = {}
    for each, level in row.levels.items():
        if scale in (None, each):
            scales_at.setdefault(level, []).append(scale_name(each, say))
    everywhere = say("all scales", "semua skala")
    levels = "; ".join(
        f"{everywhere if len(scales) == 4 else ', '.join(scales)} – {_licence(level, say)}"
        for level, scales in scales_at.items()
    )
    if row.scope == _WHOLE_CODE:
        return levels
    scope = row.scope or say("The scopes that OSS names", "Ruang lingkup yang disebut OSS")
    return f"{scope}: {levels}"


def _licence(level: RiskLevel | None, say: Language) -> str:
    return {
        None: say("not offered", "tidak tersedia"),
        "R": say("low risk (NIB)", "risiko rendah (NIB)"),
        "MR": say(
            "medium-low risk (NIB + self-declared Sertifikat Standar)",
            "risiko menengah rendah (NIB + Sertifikat Standar pernyataan mandiri)",
        ),
        "MT": say(
            "medium-high risk (NIB + verified Sertifikat Standar)",
            "risiko menengah tinggi (NIB + Sertifikat Standar terverifikasi)",
        ),
        "T": say("high risk (NIB + Izin)", "risiko tinggi (NIB + Izin)"),
    }[level]
