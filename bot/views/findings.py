"""Words for findings, and an audit as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, get_args

from bot.views.edition_findings import change_name as change_name
from bot.views.edition_findings import edition_remarks
from bot.views.wording import word
from tools.base.language import Language
from tools.base.remarks import Remark, Value
from tools.base.text import listed, shorten
from tools.kbli.company import Scale
from tools.reference.facts import Facts, Restriction, RiskLevel, RiskRow, Sourced
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit, Repeated, TooWide, Unread
from tools.rules.business import Misfit
from tools.rules.combination import Clash
from tools.rules.findings import Finding, Line, Subject, Unclear, titled
from tools.rules.investment import Investment
from tools.rules.licensing import Risk
from tools.rules.restrictions import Restricted, grouped

_WHOLE_CODE = "Seluruh"


@dataclass(frozen=True, slots=True)
class Worded:
    """Plain text, which a view still has to escape."""

    message: str
    action: str = ""
    basis: str = ""


def worded(finding: Finding, knowledge: Knowledge, say: Language) -> Worded:
    def text(name: str, /, **params: Value) -> str:
        return word(Remark(f"findings.{name}", **params), say)

    basis, kind, code = cited(finding.sources, say), finding.kind, "".join(finding.codes[:1])
    if said := edition_remarks(finding, knowledge):
        message = " ".join(word(sentence, say) for sentence in said[0])
        return Worded(message, word(said[1], say) if said[1] else "", basis)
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
        case Misfit(entries, activity):
            names, basis = listed(map(titled, entries)), text("the_description")
            if activity:
                message = text("uncovered", activity=shorten(activity, 120))
                return Worded(message, text("candidates", codes=names), basis)
            action = {"fit_unknown": "describe", "unrelated": "ask_if_done"}.get(kind)
            return Worded(text(kind, codes=names), text(action or "consider_adding"), basis)
        case Clash(first, others, certain, held):
            name: str = kind
            if kind == "wholesale_retail":
                name, basis = (
                    kind if certain else f"{kind}_maybe",
                    f"{basis}; {text('maybe_amended')}",
                )
            names = listed(subject_name(subject, say) for subject in first)
            message = text(name, first=names, others=listed(others))
            message = message if held else text("if_together", message=message)
            return Worded(message, text(f"{name}_action"), basis)
        case Restricted(subject, rows):
            action = say(
                "Check whether the company does this, and the current rule, before filing.",
                "Periksa apakah perusahaan melakukannya, serta aturan terkini, sebelum mendaftar.",
            )
            return Worded(f"{subject_name(subject, say)}: {_state(rows, say)}", action, basis)
        case Risk(subject, scale, levels):
            lines = " | ".join(_risk(row, scale, say) for row in levels) or _unknown(say)
            return Worded(
                f"{subject_name(subject, say)}: {lines}.",
                say("Confirm on OSS.", "Pastikan di OSS."),
                basis,
            )
        case Investment(units, per_unit, paid_up):
            total, capital = _billions(units * per_unit, say), _billions(paid_up, say)
            return Worded(
                say(
                    f"{capital} paid up, within an investment plan above {total}.",
                    f"Modal disetor {capital}, dalam rencana investasi di atas {total}.",
                ),
                "",
                basis,
            )
    return Worded(text("unknown_code", code=code), text("check_typing"), basis)


def cited(sources: Sequence[Sourced], say: Language) -> str:
    remarks = (
        Remark(f"findings.cited_{source.confidence}", basis=source.basis, as_of=str(source.as_of))
        for source in sources
    )
    return "; ".join(word(remark, say) for remark in dict.fromkeys(remarks))


def subject_name(subject: Subject, say: Language) -> str:
    code, heirs = subject.code, listed(subject.heirs)
    if subject.undecided and heirs:
        return word(Remark("findings.if_it_becomes", code=code, heirs=heirs), say)
    return code if heirs in ("", code) else f"{code} (→ {heirs})"


def audit_json(audit: Audit, knowledge: Knowledge, say: Language) -> dict[str, Any]:
    return {
        "client": audit.name,
        "entries": [
            {
                "code": line.code,
                "edition": line.entry and line.entry.edition,
                "title": line.entry and line.entry.title,
                "change": line.change,
                "successors": [heir.code for heir in line.successors],
            }
            for line in audit.lines
        ],
        "findings": [
            {
                "kind": f.kind,
                "severity": f.severity,
                "codes": f.codes,
                "message": words.message,
                "action": words.action,
                "basis": words.basis,
            }
            for f in audit.findings
            for words in [worded(f, knowledge, say)]
        ],
        "investment_units": audit.investment_units,
    }


def risk_basis(facts: Facts, say: Language) -> str:
    return cited([facts.risk_source], say)


def rule_lines(line: Line, facts: Facts, say: Language) -> list[str]:
    """Every rule on one code, whoever the company is."""
    groups = grouped(line, [line.sole_heir] if line.sole_heir else [], facts)
    return [f"{_state(rows, say)} {cited(rows, say)}" for rows in groups]


def scale_name(scale: Scale, say: Language) -> str:
    indonesian = {"micro": "mikro", "small": "kecil", "medium": "menengah", "large": "besar"}
    return say(scale, indonesian[scale])


def risk_lines(code: str, scale: Scale | None, facts: Facts, say: Language) -> list[str]:
    """One line a scope."""
    return [_risk(row, scale, say) for row in facts.risks.get(code, [])] or [_unknown(say)]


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


def _risk(row: RiskRow, scale: Scale | None, say: Language) -> str:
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


def _state(rows: Sequence[Restriction], say: Language) -> str:
    activities = "; ".join(dict.fromkeys(_named_activity(row, say) for row in rows))
    statement = f"{_describe(rows[0], say)}. {say('Activity', 'Kegiatan')}: {activities}."
    if all(row.extent == "part" for row in rows):
        statement += say(
            " This binds the named activity, not the whole code.",
            " Ini mengikat kegiatan yang disebut, bukan seluruh kode.",
        )
    return statement


def _describe(row: Restriction, say: Language) -> str:
    """The rule alone, without the activity that it binds."""
    return {
        "closed": say("closed to all investment", "tertutup untuk semua penanaman modal"),
        "foreign_cap": say(
            f"foreign ownership is capped at {row.max_foreign_pct}%",
            f"kepemilikan asing paling banyak {row.max_foreign_pct}%",
        ),
        "reserved_for_msme": say(
            "reserved for cooperatives and small businesses, so not open to a PMA",
            "dialokasikan untuk koperasi dan UMKM, jadi tidak terbuka bagi PMA",
        ),
        "partnership": say(
            "needs a partnership with cooperatives or small businesses (a duty, not a ban)",
            "wajib bermitra dengan koperasi atau UMKM (kewajiban, bukan larangan)",
        ),
        "other_requirements": say("has special requirements", "memiliki persyaratan khusus"),
        "regional": say(
            f"OSS is reported to refuse new PMA licences in {row.region}",
            f"OSS dilaporkan menolak izin PMA baru di {row.region}",
        ),
        "single_purpose": say(
            "single purpose: the company may run no other line",
            "tujuan tunggal: perusahaan tidak boleh menjalankan usaha lain",
        ),
        "limited_purpose": say("limited purpose", "tujuan terbatas"),
    }[row.rule]


def _named_activity(row: Restriction, say: Language) -> str:
    activity = say(row.activity_en, row.activity_id)
    condition = say(row.condition_en, row.condition_id).rstrip(".")
    return f"{activity} ({condition})" if condition else activity


def _billions(rupiah: int, say: Language) -> str:
    amount = f"{rupiah / 1e9:g}"
    return say(f"Rp {amount} billion", f"Rp {amount.replace('.', ',')} miliar")


def coverage(result: Audit, say: Language) -> str:
    profile, kinds = result.profile, {finding.kind for finding in result.findings}
    checked: list[str] = []
    not_covered: list[str] = []

    def report(done: object, english: str, indonesian: str, how: str = "") -> None:
        if done:
            checked.append(say(english, indonesian))
        else:
            not_covered.append(say(english, indonesian) + how)

    report("not_checked" not in kinds, "editions", "edisi")
    if not all(line.options for line in result.lines):
        report(False, "any rule on unusable numbers", "aturan atas nomor yang tidak dapat dipakai")
    if any(line.options for line in result.lines):
        report(
            True,
            "wholesale with retail, single-purpose codes, closed fields",
            "perdagangan besar dengan eceran, kode tujuan tunggal, bidang tertutup",
        )
        if kinds & {"risk", "scale_unavailable"}:
            report(True, "risk levels", "tingkat risiko")
        if "risk_unknown" in kinds:
            report(False, "risk levels that are not known", "tingkat risiko yang tidak diketahui")
        if profile.foreign_owned is not False:
            hint = say(" (say “PMA”)", " (sebut “PMA”)")
            report(
                profile.foreign_owned, "foreign-ownership rules", "aturan kepemilikan asing", hint
            )
        described = profile.business and "fit_unknown" not in kinds
        hint = say(" (describe it)", " (uraikan usahanya)")
        report(described, "fit with the business", "kesesuaian dengan usaha", hint)
    report(
        False,
        "live OSS, sector laws, spatial, environmental and building approvals, "
        "closed fields that have no code",
        "OSS terkini, aturan sektoral, persetujuan ruang, lingkungan dan bangunan, "
        "bidang tertutup tanpa kode",
    )
    return say("Checked: {}. Not covered: {}.", "Diperiksa: {}. Tidak tercakup: {}.").format(
        ", ".join(checked) or "–", ", ".join(not_covered)
    )
