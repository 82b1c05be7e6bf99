"""Reads an uploaded file into companies and rows, or says why it cannot."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import dropwhile, zip_longest

from tools.base.remarks import Problem, Remark
from tools.base.text import listed, shorten
from tools.documents.cells import CellReader
from tools.documents.certificates import read_papers
from tools.documents.dating import by_neighbours
from tools.documents.document import MAX_BYTES, MAX_ROWS, Document, Line, Upload
from tools.documents.draft import Draft
from tools.documents.formats import Content, open_upload, plain_text
from tools.documents.headers import header_kind, is_header
from tools.documents.sheets import read_sheets
from tools.kbli.catalogue import Catalogue, Edition
from tools.reading.spans import words_of


def read_upload(upload: Upload, catalogue: Catalogue, stated: Edition | None = None) -> Document:
    """Heavy on the CPU and on memory: call it in a job process.

    An edition that the sender stated spares a sheet the guess from its other rows.
    """
    with _naming(upload):
        return _read(upload, catalogue, stated)


def read_lines(upload: Upload) -> list[str]:
    """The non-empty lines of a text file."""
    with _naming(upload):
        if len(upload.data) > MAX_BYTES:
            raise Problem("files.too_many_bytes", limit=MAX_BYTES // 10**6)
        lines = [line.strip() for line in plain_text(upload.data).splitlines() if line.strip()]
        if len(lines) > MAX_ROWS:
            raise Problem("files.too_many_rows", limit=MAX_ROWS)
        return lines


def read_table(upload: Upload) -> list[dict[str, str]]:
    """A sheet whose columns we fix by name. Title rows above the header are passed over."""
    with _naming(upload):
        lines = dropwhile(lambda line: len(line.filled) < 2, open_upload(upload).lines)
    header = next(lines, None)
    names = [cell.lower() for cell in header.cells] if header else []
    return [dict(zip_longest(names, line.cells, fillvalue="")) for line in lines]


@contextmanager
def _naming(upload: Upload) -> Iterator[None]:
    try:
        yield
    except Problem as refusal:
        name = shorten(upload.name, 80)
        raise Problem("files.refused", name=name, cause=refusal.remark) from refusal


def _read(upload: Upload, catalogue: Catalogue, stated: Edition | None) -> Document:
    content, cells, draft = open_upload(upload), CellReader(catalogue), Draft()
    if not any(words_of(line.text) for line in content.lines):
        raise Problem("files.no_codes_in_scan" if content.scanned else "files.empty")
    for doubt in content.doubts:
        draft.doubt(doubt)
    if struck := shorten(", ".join(_struck_codes(content, cells)), 300):
        draft.doubt(Remark("files.struck", codes=struck))
    if content.form == "sheets" or any(map(_heads_a_table_of_clients, content.lines)):
        is_older = read_sheets(content.lines, cells, draft)
        document = draft.finish(upload.name)
        document = document if stated else by_neighbours(document, catalogue, is_older)
    else:
        read_papers(content.lines, cells, draft, typed=content.form == "text")
        document = draft.finish(upload.name)
    if sum(row.use != "heading" for row in document.rows) > MAX_ROWS:
        raise Problem("files.too_many_rows", limit=MAX_ROWS)
    return _with_scan_noted(document, content.scanned) if content.scanned else document


def _with_scan_noted(document: Document, scanned: list[int]) -> Document:
    if not document.companies and not document.doubts:
        raise Problem("files.no_codes_in_scan")
    coded = {row.sheet for row in document.rows if row.codes}
    pages = listed(str(page) for page in scanned if f"p. {page}" in coded)
    note = [Remark("files.from_a_scan", pages=pages, last=scanned[-1])] if pages else []
    return replace(document, doubts=(*note, *document.doubts))


def _struck_codes(content: Content, cells: CellReader) -> list[str]:
    before = dict.fromkeys(re.findall(r"(?<!\d)\d\d\.?\d{3}(?!\d)", " ".join(content.struck)))
    after = " ".join(line.text for line in content.lines) if before else ""
    return [n for n in before if n.replace(".", "") in cells.titles and n not in after]


def _heads_a_table_of_clients(line: Line) -> bool:
    is_table = len(line.filled) > 1 and is_header(line)
    return is_table and {"client", "code"} <= set(map(header_kind, line.filled))
