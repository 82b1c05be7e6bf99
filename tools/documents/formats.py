"""From a file's bytes to lines of cells. Libraries load only for the format that needs them."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePath
from typing import Literal

from tools.base.remarks import Problem
from tools.documents.document import (
    MAX_BYTES,
    MAX_CELLS,
    MAX_PAGES,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    Line,
    Upload,
)
from tools.documents.headers import header_kind, is_header, is_label
from tools.documents.notarial import is_pasal_3

_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*|RIFF....WEBP|....ftyphei", re.S)
_DOCUMENT = re.compile(rb"\s*%PDF-|PK\x03\x04|\xd0\xcf\x11\xe0|\{\\rtf")
_WEB_PAGE = re.compile(r"\s*(<[?!][^>]*>\s*)*<(!doctype html|html|head|body|script|meta)", re.I)
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_INVISIBLE = re.compile(r"[\x00-\x08\x1a\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
# Some programs save tab-separated text under the name .xls.
_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".text", ".tab", ".md", ".xls", "")
_BINARY_SUFFIXES = (".xlsx", ".ods", ".pdf", ".docx")
_STRIKE = "w:rPr/*[self::w:strike or self::w:dstrike][not(@w:val='0' or @w:val='false')]"
_ONE_COLUMN = "\x1f"


@dataclass(frozen=True, slots=True)
class Content:
    form: Literal["sheets", "text", "document"]
    lines: list[Line]
    unread: list[str] = field(default_factory=list)
    """Hidden sheets, and pages with no text."""
    struck: list[str] = field(default_factory=list)
    """The former wording of paragraphs with text struck through or marked as deleted."""


def open_upload(upload: Upload) -> Content:
    """The first bytes decide the format, as files are often misnamed."""
    data = upload.data
    if len(data) > MAX_BYTES:
        raise Problem("files.too_many_bytes", limit=MAX_BYTES // 10**6)
    if _IMAGE.match(data):
        raise Problem("files.image")
    try:
        if b"%PDF-" in data[:1024]:
            return _pdf(data)
        if data.startswith(b"PK\x03\x04"):
            return _zipped(data)
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            return _old_office(data)
    except Problem:
        raise
    except Exception as error:  # Each parser has its own errors for damaged bytes.
        locked = "password" in f"{error!r}".lower()
        raise Problem("files.encrypted" if locked else "files.corrupt") from error
    return _text(data, PurePath(upload.name).suffix.lower())


def _lines(sheet: str, rows: Iterable[Sequence[object]], first: int = 1) -> list[Line]:
    cleaned = ((n, tuple(map(_cell, row))) for n, row in enumerate(rows, first) if any(row))
    lines = (Line(sheet, number, cells) for number, cells in cleaned if any(cells))
    return _within_limit(list(islice(lines, 2 * MAX_ROWS)))


def _within_limit(lines: list[Line]) -> list[Line]:
    """An early stop; the exact count, without headings, is known only after reading."""
    if len(lines) > MAX_ROWS * 1.2:
        raise Problem("files.too_many_rows", limit=MAX_ROWS)
    if len(lines) * max((len(line.cells) for line in lines), default=0) > MAX_CELLS:
        raise Problem("files.too_many_cells", limit=MAX_CELLS)
    return lines


def _cell(value: object) -> str:
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    text = unicodedata.normalize("NFKC", text)  # Full-width letters, ligatures, no-break spaces.
    return (text if text.isprintable() else _INVISIBLE.sub("", text)).strip()


def _zipped(data: bytes) -> Content:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise Problem("files.too_many_unpacked", limit=MAX_UNPACKED_BYTES // 10**6)
    names = archive.namelist()
    if any(name.startswith("word/") for name in names):
        return _docx(data)
    if "xl/workbook.xml" in names:
        area = max(_xlsx_area(archive.read(name)) for name in names if name.startswith("xl/work"))
    elif "mimetype" in names and b"spreadsheet" in archive.read("mimetype"):
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise Problem("files.encrypted")
        area = _ods_area(archive.read("content.xml"))
    else:
        raise Problem("files.unsupported")
    # Calamine allocates the whole rectangle, so one far cell in a tiny file would take gigabytes.
    if area > MAX_CELLS:
        raise Problem("files.too_many_cells", limit=MAX_CELLS)
    return _workbook(data)


def _xlsx_area(xml: bytes) -> int:
    filled = re.findall(rb"""[<:]c\s[^>]*?r=["']([A-Z]+)(\d+)[^>]*+(?<!/)>""", xml)
    last = max({column for column, _ in filled}, key=lambda name: (len(name), name), default=b"")
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
    return int(width * max((int(row) for _, row in filled), default=0))


def _ods_area(xml: bytes) -> int:
    area = row = column = width = height = 0
    for tag, attributes in re.findall(rb"<table:table(-row|-cell|)\b(?!-)([^>]*)>", xml):
        repeated = re.search(rb'-repeated="(\d+)', attributes)
        count = int(repeated[1]) if repeated else 1
        if tag == b"-cell":
            column += count
            if b"value-type" in attributes:
                width, height = max(width, column), row
        elif tag == b"-row":
            row, column = row + count, 0
        else:
            area, row, width, height = area + width * height, 0, 0, 0
    return area + width * height


def _old_office(data: bytes) -> Content:
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise Problem("files.encrypted")
    if any(name.encode("utf-16-le") in data for name in ("WordDocument", "PowerPoint Document")):
        raise Problem("files.unsupported")
    return _workbook(data)


def _workbook(data: bytes) -> Content:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    content = Content("sheets", [])
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                content.unread.append(about.name)
            elif about.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                if sheet.height * sheet.width > MAX_CELLS:
                    raise Problem("files.too_many_cells", limit=MAX_CELLS)
                content.lines.extend(_lines(about.name, sheet.to_python(skip_empty_area=False)))
                _within_limit(content.lines)
    return content


def _pdf(data: bytes) -> Content:
    import pypdfium2

    content = Content("document", [])
    with closing(pypdfium2.PdfDocument(data)) as pdf:
        if len(pdf) > MAX_PAGES:
            raise Problem("files.too_many_pages", limit=MAX_PAGES)
        for number, page in enumerate(pdf, 1):
            text = page.get_textpage().get_text_bounded()
            content.lines.extend(_lines(f"p. {number}", ([line] for line in text.splitlines())))
            # A scanner's stamp or a page number is not the page's text.
            if len(text) < 50 and not re.search(r"\d{5}", text):
                content.unread.append(f"p. {number}")
        if len(content.unread) == len(pdf):
            raise Problem("files.scan")
    return content


def _docx(data: bytes) -> Content:
    import docx

    # Runs are walked directly, since `Paragraph.text` omits tracked insertions and form fields.
    document = docx.Document(io.BytesIO(data))
    body = document.element.body
    styles = document.styles.element.xpath(f"w:style[{_STRIKE}]/@w:styleId")
    struck = set(body.xpath(f".//w:r[{_STRIKE} or ancestor::w:del or ancestor::w:tr/w:trPr/w:del]"))
    for use in body.xpath(".//w:r/w:rPr/w:rStyle | .//w:p/w:pPr/w:pStyle") if styles else ():
        if use.val in styles:
            struck.update(use.getparent().getparent().xpath("descendant-or-self::w:r"))
    rows = []
    for block in body.xpath(".//*[self::w:p or self::w:tr][not(ancestor::w:tr or ancestor::w:p)]"):
        cells = block.xpath("./w:tc | ./w:sdt/*/w:tc") or [block]
        paragraphs = [cell.xpath("descendant-or-self::w:p") for cell in cells]
        runs = [[p.xpath(".//w:r[not(ancestor::w:moveFrom)]") for p in cell] for cell in paragraphs]
        kept = [["".join(r.text for r in p if r not in struck) for p in cell] for cell in runs]
        rows.append(["\n".join(cell) for cell in kept])
    lines = _lines("", rows)
    if not lines and body.xpath(".//w:drawing"):
        raise Problem("files.scan")
    # Text as it stood before the changes, since only a code's last digit may have been replaced.
    changed = (p for p in body.xpath(".//w:p") if struck.intersection(p.xpath(".//w:r")))
    old = ".//w:r[not(ancestor::w:ins)]/*[self::w:t or self::w:delText]/text()"
    return Content("document", lines, struck=["".join(p.xpath(old)) for p in changed])


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    decoded = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1).best()
    if decoded is None or len(re.findall(r"[\x00-\x08]", str(decoded)[:1000])) > 10:
        raise Problem("files.corrupt")
    return str(decoded)


def plain_text(data: bytes) -> str:
    """Refuses other formats, as nearly any bytes decode to something."""
    if _DOCUMENT.match(data) or _IMAGE.match(data):
        raise Problem("files.not_text")
    text = decode(data)
    if re.search(r"[\x00-\x08]", text):
        raise Problem("files.not_text")
    if _WEB_PAGE.match(text[:2000]):
        raise Problem("files.web_page")
    return text


def _text(data: bytes, suffix: str) -> Content:
    if suffix not in _TEXT_SUFFIXES + _BINARY_SUFFIXES:
        raise Problem("files.web_page" if suffix.startswith(".htm") else "files.unsupported")
    text = decode(data)
    if _WEB_PAGE.match(text[:2000]):
        raise Problem("files.web_page")
    if text.strip() and suffix in _BINARY_SUFFIXES:
        raise Problem("files.corrupt")
    if suffix != ".csv" and any(map(is_pasal_3, text.splitlines()[:5000])):
        return Content("document", _lines("", ([line] for line in text.splitlines())))
    declared = re.match(r'"?sep=(.)"?[,;]*(\r\n?|\n)', text, re.I)
    table = text[declared.end() :] if declared else text
    separator = declared[1] if declared else _separator(text)
    if suffix in (".csv", ".tsv", ".tab", ".xls") or _is_table(table, separator):
        try:
            lines = _lines("", _split(table, separator), 2 if declared else 1)
            # A quote left open swallows every row below it.
            if table.count('"') % 2 and any("\n" in cell for cell in lines[-1].cells):
                raise Problem("files.open_quote")
        except csv.Error as error:
            raise Problem("files.open_quote") from error
        return Content("sheets", lines)
    return Content("text", _lines("", ([line] for line in text.splitlines())))


def _split(text: str, separator: str) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)


def _sample(text: str, separator: str) -> list[Line]:
    return _lines("", islice(_split(text[:50_000], separator), 100))


def _separator(text: str) -> str:
    """The one that yields a header, or else bare codes: `csv.Sniffer` is misled by title rows."""

    def merit(separator: str) -> tuple[int, bool, int, int]:
        lines = _sample(text, separator)
        split = [line for line in lines if len(line.cells) > 1]
        headers = [line.filled for line in split if is_header(line)]
        return (
            max((sum(map(bool, map(header_kind, cells))) for cells in headers), default=0),
            separator == "\t" and 2 * len(split) > len(lines),
            len(split) if 2 * len(split) >= len(lines) else 0,
            -sum(map(_mixes_words_and_codes, split)),
        )

    first = _sample(text, _ONE_COLUMN)[:1]
    is_described = any(is_label(x.text) and header_kind(x.text) == "description" for x in first)
    if is_described and not any(mark in first[0].text for mark in "\t;|,"):
        return _ONE_COLUMN
    merits = {separator: merit(separator) for separator in (_ONE_COLUMN, *"\t;|,")}
    return max(merits, key=merits.__getitem__)


def _mixes_words_and_codes(line: Line) -> bool:
    return any(re.search(r"\d{5}", cell) and re.search("[A-Za-z]", cell) for cell in line.cells)


def _is_table(text: str, separator: str) -> bool:
    lines = _sample(text, separator)
    if separator == "\t" or any(is_header(line) and len(line.filled) > 1 for line in lines[:10]):
        return True
    numbered = sum(any(re.fullmatch(r"[\d.]{4,7}", cell) for cell in line.cells) for line in lines)
    return 2 * numbered > len(lines) and not any(map(_mixes_words_and_codes, lines))
