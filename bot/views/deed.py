"""Draft wording for a deed's Pasal 3, from the official text, for the notary to finish."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import TYPE_CHECKING

from bot.base.reply import Attachment
from bot.views.findings import merged, worded
from bot.views.paper import attached, item, new_document, write
from bot.views.phrases import sentence
from tools.base.language import Language
from tools.base.remarks import Problem
from tools.base.text import listed
from tools.kbli.catalogue import Catalogue, Entry
from tools.kbli.covering import covering_text
from tools.kbli.errata import mended
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit
from tools.rules.business import Misfit
from tools.rules.findings import Finding

if TYPE_CHECKING:
    from docx.document import Document


def pasal_3(audit: Audit, knowledge: Knowledge) -> Attachment:
    """Always in Indonesian and in KBLI 2025. It refuses rather than choose among heirs."""
    from docx.enum.text import WD_ALIGN_PARAGRAPH

    if not knowledge.catalogue.official:
        raise Problem("clients.pasal3_needs_catalogue")
    if not audit.lines:
        raise Problem("clients.pasal3_no_codes")
    if undecided := listed(line.code for line in audit.lines if line.sole_heir is None):
        raise Problem("clients.pasal3_undecided", codes=undecided)
    entries = list(dict.fromkeys(line.options[0] for line in audit.lines))

    document = new_document("Times New Roman", 12, 2.5, Language.ID)
    draft = " – ".join(filter(None, ("RANCANGAN untuk diperiksa notaris", audit.name)))
    write(document.sections[0].header.paragraphs[0], draft, points=9)
    _warnings(document, audit, knowledge)
    for title in ("MAKSUD DAN TUJUAN SERTA KEGIATAN USAHA", "Pasal 3"):
        write(document.add_paragraph(), title, bold=True).alignment = WD_ALIGN_PARAGRAPH.CENTER
    write(item(document, "1."), "Maksud dan tujuan Perseroan ialah berusaha dalam bidang:")
    fields = list(dict.fromkeys(_field(entry, knowledge.catalogue) for entry in entries))
    for place, field in enumerate(fields):
        write(item(document, _letter(place), 2), field + _stop(place, fields))
    write(
        item(document, "2."),
        "Untuk mencapai maksud dan tujuan tersebut di atas, Perseroan dapat melaksanakan kegiatan "
        "usaha menurut Klasifikasi Baku Lapangan Usaha Indonesia (KBLI) 2025 sebagai berikut:",
    )
    for place, entry in enumerate(entries):
        line = item(document, _letter(place), 2)
        write(line, f"{mended(entry.title)} (KBLI {entry.code})", bold=True)
        write(line, f", yang mencakup {covering_text(entry.description)}{_stop(place, entries)}")
    return attached(document, f"pasal 3 {audit.name or ''}")


def _warnings(document: "Document", audit: Audit, knowledge: Knowledge) -> None:
    """In a box above the article, since the file travels without the message that it came with."""
    serious = [
        finding
        for finding in merged(audit.findings)
        if finding.severity != "note" and not isinstance(finding.detail, Misfit)
    ]
    if not serious:
        return
    box = document.add_table(1, 1, style="Table Grid").cell(0, 0)
    is_barred = audit.outcome == "blocked" or any(verdict.barred for verdict in audit.verdicts)
    heading = (
        "JANGAN DIAKTAKAN sebelum hal berikut diselesaikan" if is_barred else "Perlu dipastikan"
    )
    write(box.paragraphs[0], f"{heading} (catatan ini bukan bagian dari akta)", True, points=10)
    for finding in serious:
        write(box.add_paragraph(), _warning(finding, knowledge), points=10)
    document.add_paragraph()


def _warning(finding: Finding, knowledge: Knowledge) -> str:
    words = worded(finding, knowledge, Language.ID)
    label = "Menghalangi: " if finding.severity == "blocks" else ""
    return f"• {label}{words.message} Dasar: {words.basis.rstrip('.')}."


def _field(entry: Entry, catalogue: Catalogue) -> str:
    """The division. A category such as "Industri" says nothing, and trade's joins two purposes."""
    return sentence(mended(catalogue.parents(entry)[1].title).removeprefix("Aktivitas "))


def _letter(place: int) -> str:
    return ascii_lowercase[place % 26] * (place // 26 + 1) + "."


def _stop(place: int, items: Sequence[object]) -> str:
    return "." if place == len(items) - 1 else ";"
