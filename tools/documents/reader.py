"""Reads an uploaded file into companies and rows, or says why it cannot."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import dropwhile, zip_longest

from tools.base.remarks import Problem, Remark
from tools.base.text import shorten
from tools.documents.cells import CellReader, words_of
from tools.documents.document import MAX_BYTES, MAX_ROWS, Document, Line, Upload
from tools.documents.draft import Draft
from tools.documents.formats import Content, open_upload, plain_text
from tools.documents.headers import header_kind, is_header
from tools.documents.prose import read_prose
from tools.documents.sheets import read_sheets
from tools.kbli.catalogue import Catalogue


def read_upload(upload: Upload, catalogue: Catalogue) -> Document:
    """Synchronous and heavy on the CPU: call it in a worker process."""
    with _naming(upload):
        return _read(upload, CellReader(catalogue), Draft())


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


def _read(upload: Upload, cells: CellReader, draft: Draft) -> Document:
    content = open_upload(upload)
    if not any(words_of(line.text) for line in content.lines):
        raise Problem("files.empty")
    if unread := shorten(", ".join(content.unread), 100):
        kind = "files.hidden_sheets" if content.form == "sheets" else "files.no_text"
        draft.doubt(Remark(kind, names=unread))
    if struck := shorten(", ".join(_struck_codes(content, cells)), 300):
        draft.doubt(Remark("files.struck", codes=struck))
    if content.form == "sheets" or any(map(_heads_a_table_of_clients, content.lines)):
        read_sheets(content.lines, cells, draft)
    else:
        read_prose(content.lines, cells, draft, typed=content.form == "text")
    document = draft.finish(upload.name)
    if sum(row.use != "heading" for row in document.rows) > MAX_ROWS:
        raise Problem("files.too_many_rows", limit=MAX_ROWS)
    return document


def _struck_codes(content: Content, cells: CellReader) -> list[str]:
    before = dict.fromkeys(re.findall(r"(?<!\d)\d\d\.?\d{3}(?!\d)", " ".join(content.struck)))
    after = " ".join(line.text for line in content.lines) if before else ""
    return [n for n in before if n.replace(".", "") in cells.titles and n not in after]


def _heads_a_table_of_clients(line: Line) -> bool:
    is_table = len(line.filled) > 1 and is_header(line)
    return is_table and {"client", "code"} <= set(map(header_kind, line.filled))
