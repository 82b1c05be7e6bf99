"""The look that the documents for clients and notaries share: A4, black, and no author."""

import io
import re
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from bot.base.reply import Attachment
from bot.views.workbook import file_stem
from tools.base.language import Language

if TYPE_CHECKING:
    from docx.document import Document
    from docx.text.paragraph import Paragraph

_NOT_IN_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def new_document(font: str, points: float, margin_cm: float, say: Language) -> "Document":
    # Imported here because it is slow to import and seldom needed.
    import docx
    from docx.oxml.ns import qn
    from docx.shared import Cm, Pt

    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(margin_cm)
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size = font, Pt(points)
    normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = Pt(points / 3), 1
    for language in document.styles.element.iter(qn("w:lang")):
        language.set(qn("w:val"), say("en-GB", "id-ID"))
    about = document.core_properties
    about.author = about.comments = ""
    about.created = about.modified = datetime.now(UTC)
    return document


def write(paragraph: "Paragraph", text: str, bold: bool = False, points: float = 0) -> "Paragraph":
    from docx.shared import Pt

    run = paragraph.add_run(_NOT_IN_XML.sub(" ", text))
    run.bold, run.font.size = bold or None, Pt(points) if points else None
    return paragraph


def item(document: "Document", label: str, level: int = 1) -> "Paragraph":
    """The label is typed, since automatic numbers change when they are pasted."""
    from docx.shared import Cm

    step = 0.75
    paragraph = document.add_paragraph(f"{label}\t")
    paragraph.paragraph_format.left_indent = Cm(step * level)
    paragraph.paragraph_format.first_line_indent = Cm(-step)
    return paragraph


def attached(document: "Document", name: str) -> Attachment:
    buffer = io.BytesIO()
    document.save(buffer)
    return Attachment(name=f"{file_stem(name)}.docx", data=buffer.getvalue())
