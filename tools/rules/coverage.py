"""What an audit checked, and what it cannot vouch for."""

from tools.base.language import Language
from tools.rules.audit import Audit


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
