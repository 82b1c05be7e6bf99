"""Reads a sheet of client, old code and new code: our decisions workbook, or someone's own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tools.base.remarks import Problem
from tools.base.text import shorten
from tools.documents.cells import CellReader
from tools.documents.document import Line, Upload, place_of
from tools.documents.formats import open_upload
from tools.documents.headers import header_kind, header_words
from tools.kbli.catalogue import Catalogue
from tools.kbli.decision import Decision
from tools.reading.names import name_key, with_legal_form

_OLD = re.compile(r"\b(?:2020|lama|old|before|sebelum\w*|current|saat ini|asal)\b|^from|^dari")
_NEW = re.compile(
    r"\b(?:2025|baru|new|menjadi|after|sesudah|heirs?|pengganti|decision|keputusan"
    r"|choice|chosen|pilihan|dipilih)\b|^(?:to|ke)$"
)
_NOT_DECIDED = re.compile(r"\b(?:propos\w+|usulan|suggest\w+|saran|others?|lain\w*|opsi|options)\b")
_NOT_CODES = ("title", "description", "client", "personal", "nib")
_NUMBER = re.compile(r"(?<!\d)(?!202[05])\d{4}")
_DITTO = ("", "sda", "idem", "ditto")


@dataclass(frozen=True, slots=True)
class _Layout:
    client: Sequence[int]
    old: Sequence[int]
    new: Sequence[int]
    nib: Sequence[int] = ()
    form: Sequence[int] = ()


def read_decisions(upload: Upload, catalogue: Catalogue) -> list[Decision]:
    """Every row, filled in or not."""
    content, cells = open_upload(upload), CellReader(catalogue)
    sheets = [list(lines) for _, lines in groupby(content.lines, lambda line: line.sheet)]
    if any(map(_layout, content.lines)):
        return [decision for lines in sheets for decision in _rows(lines, None, cells)]
    if len(sheets) == 1 and _is_bare(sheets[0], cells):
        return list(_rows(sheets[0], _Layout([0], [1], [2]), cells))
    raise Problem("migration.no_decisions", name=shorten(upload.name, 80))


def _is_bare(lines: Sequence[Line], cells: CellReader) -> bool:
    """Three columns with no header can only be in this order."""
    first = lines[0].cells
    is_narrow = not any(any(line.cells[3:]) for line in lines)
    return is_narrow and [bool(cells.read(cell).codes) for cell in first[:3]] == [False, True, True]


def _rows(lines: Sequence[Line], layout: _Layout | None, cells: CellReader) -> Iterator[Decision]:
    name, nib, old = "", "", tuple[str, ...]()
    for line in lines:
        if found := _layout(line):
            layout, name, nib, old = found, "", "", ()
            continue
        if layout is None:
            continue
        written, number = _text(line, layout.client), re.sub(r"\D", "", _text(line, layout.nib))
        # A merged or blank cell goes on with the one above.
        if name_key(written) not in _DITTO or number:
            name = with_legal_form(written, _text(line, layout.form))
            # A spreadsheet may have rounded the number to 1.23E+12, which identifies nobody.
            nib, old = number.zfill(13) if len(number) > 10 else "", ()
        before, after = (cells.read(_text(line, side)) for side in (layout.old, layout.new))
        if before.codes or before.doubt:
            old = tuple(given.code for given in before.codes)
        if before.codes or after.codes:
            new = tuple(given.code for given in after.codes)
            doubt = after.doubt or (before.doubt if new else None)
            yield Decision(place_of(line.sheet, line.number), name, nib, old, new, doubt)


def _text(line: Line, columns: Sequence[int]) -> str:
    return "; ".join(filter(None, (line.cells[at] for at in columns if at < len(line.cells))))


def _layout(line: Line) -> _Layout | None:
    if _NUMBER.search(line.text):
        return None
    headers = [(at, header_words(x), header_kind(x)) for at, x in enumerate(line.cells) if x]

    def of_kind(wanted: str) -> list[int]:
        return [at for at, _, kind in headers if kind == wanted][:1]

    def called(pattern: str) -> list[int]:
        return [at for at, words, _ in headers if re.fullmatch(pattern, words)][:1]

    coded = {
        at: (words, kind)
        for at, words, kind in headers
        if kind not in _NOT_CODES and not _NOT_DECIDED.search(words)
        if not re.search(r"\b(?:nama|name|catatan|notes?|status|risiko|risk|keterangan)\b", words)
    }
    new = [at for at, (words, _) in coded.items() if _NEW.search(words) and not _OLD.search(words)]
    old = [at for at, (words, _) in coded.items() if _OLD.search(words) and at not in new]
    old = old or [at for at, (_, kind) in coded.items() if kind == "code" and at not in new]
    client, nib = of_kind("client") or called("nama|name|pt"), of_kind("nib")
    if not (old and new and (client or nib)):
        return None
    return _Layout(client, old[:1], new, nib, called("bentuk.*|badan hukum|legal form"))
