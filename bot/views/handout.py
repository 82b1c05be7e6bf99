"""Lays a client's summary out on one page. A table that would not fit follows as an annex."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bot.views.paper import item, new_document, write
from tools.base.language import Language

if TYPE_CHECKING:
    from docx.document import Document

_SIZES = (10, 9.5, 9, 8.5, 8)
_MARGIN_CM = 1.8
_COLUMNS_CM = {4: (3.7, 5.9, 3.7, 4.1), 3: (3.7, 8.0, 5.7)}
# Measured in LibreOffice, with a line to spare. A docx does not know its own length.
_ROOM_IN_POINTS = 600
_CM_A_CHARACTER_AND_POINT = 0.0172
_LINE_CM = 17.4


@dataclass(frozen=True)
class Part:
    heading: str
    lines: Sequence[str]
    is_numbered: bool


@dataclass(frozen=True)
class Handout:
    title: str
    about: str
    verdict: str
    rows: Sequence[Sequence[str]]
    parts: Sequence[Part]
    small_print: str
    annex: str
    see_annex: str


def laid_out(handout: Handout, say: Language) -> "Document":
    from docx.shared import Pt

    fitting = [size for size in _SIZES if _height(handout, size) <= _ROOM_IN_POINTS]
    size = max(fitting, default=9)
    document = new_document("Arial", size, _MARGIN_CM, say)

    def heading(words: str, larger: float = 0.5, new_page: bool = False) -> None:
        look = write(document.add_paragraph(), words, True, size + larger).paragraph_format
        look.space_before, look.keep_with_next = Pt(size * 0.7), True
        look.page_break_before = new_page

    write(document.add_paragraph(), handout.title, bold=True, points=14)
    write(document.add_paragraph(), handout.about)
    heading(handout.verdict, larger=1.5)
    if fitting:
        _table(document, handout.rows)
    else:
        write(document.add_paragraph(), handout.see_annex)
    for part in handout.parts:
        heading(part.heading)
        for place, line in enumerate(part.lines, start=1):
            label = f"{place}." if part.is_numbered else "•" if len(part.lines) > 1 else ""
            write(item(document, label) if label else document.add_paragraph(), line)
    last = write(document.add_paragraph(), handout.small_print, points=7.5)
    last.paragraph_format.space_before = Pt(size)
    if not fitting:
        heading(handout.annex, larger=1.5, new_page=True)
        _table(document, handout.rows)
    return document


def _height(handout: Handout, size: float) -> float:
    def lines(text: str, cm: float) -> float:
        return len(text) * size * _CM_A_CHARACTER_AND_POINT // cm + 1.3

    paragraphs = [*(line for part in handout.parts for line in part.lines), handout.small_print]
    widths = [cm - 0.5 for cm in _COLUMNS_CM[len(handout.rows[0])]]
    running = sum(lines(paragraph, _LINE_CM) for paragraph in paragraphs)
    table = sum(max(map(lines, row, widths)) for row in handout.rows)
    return size * (running + table + 1.7 * len(handout.parts))


def _table(document: "Document", rows: Sequence[Sequence[str]]) -> None:
    from docx.shared import Cm, Pt

    widths = _COLUMNS_CM[len(rows[0])]
    table = document.add_table(0, len(widths), style="Table Grid")
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Cm(width)
    for row in rows:
        for cell, words in zip(table.add_row().cells, row, strict=True):
            look = write(cell.paragraphs[0], words, bold=row is rows[0]).paragraph_format
            look.space_before = look.space_after = Pt(1.2)
