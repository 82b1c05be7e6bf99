"""Draft wording for a deed's Pasal 3, from the official text, for the notary to finish."""

import io

from bot.base.reply import Attachment
from bot.views.workbook import file_stem
from tools.base.remarks import Problem
from tools.base.text import listed
from tools.kbli.catalogue import Entry
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit


def pasal_3(audit: Audit, knowledge: Knowledge) -> Attachment:
    """Always in Indonesian and in KBLI 2025. It refuses rather than choose among heirs."""
    import docx

    if not knowledge.catalogue.official:
        raise Problem("clients.pasal3_needs_catalogue")
    if not audit.lines:
        raise Problem("clients.pasal3_no_codes")
    if undecided := listed(line.code for line in audit.lines if line.sole_heir is None):
        raise Problem("clients.pasal3_undecided", codes=undecided)
    entries: list[Entry] = list(dict.fromkeys(line.options[0] for line in audit.lines))
    categories = dict.fromkeys(knowledge.catalogue.parents(entry)[0].title for entry in entries)

    document = docx.Document()
    document.add_paragraph(f"RANCANGAN untuk diperiksa notaris. {audit.name or ''}".strip())
    document.add_heading("Maksud dan Tujuan serta Kegiatan Usaha", level=1)
    document.add_heading("Pasal 3", level=2)
    document.add_paragraph("1. Maksud dan tujuan Perseroan ialah berusaha dalam bidang:")
    for category in categories:
        document.add_paragraph(category, style="List Bullet")
    document.add_paragraph(
        "2. Untuk mencapai maksud dan tujuan tersebut, Perseroan dapat melaksanakan kegiatan "
        "usaha menurut KBLI 2025 sebagai berikut:"
    )
    for entry in entries:
        item = document.add_paragraph(style="List Bullet")
        item.add_run(f"{entry.title} (KBLI {entry.code}). ").bold = True
        item.add_run(entry.description)
    buffer = io.BytesIO()
    document.save(buffer)
    name = file_stem("pasal 3 " + (audit.name or ""))
    return Attachment(name=f"{name}.docx", data=buffer.getvalue())
