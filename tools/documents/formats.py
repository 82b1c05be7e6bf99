"""From a file's bytes to lines of cells. Libraries load only for the format that needs them."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePath
from typing import Literal

from tools.base.remarks import Problem, Remark
from tools.base.text import shorten
from tools.documents.document import (
    MAX_BYTES,
    MAX_CELLS,
    MAX_ROWS,
    MAX_SCANNED_PAGES,
    MAX_UNPACKED_BYTES,
    Line,
    Upload,
)
from tools.documents.headers import header_kind, is_header, is_label
from tools.documents.notarial import in_pasal_3, is_pasal_3

_PHOTO = re.compile(rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP", re.S)
_IMAGE = re.compile(_PHOTO.pattern + rb"|GIF8|II\*\0|MM\0\*|....ftyphei", re.S)
_DOCUMENT = re.compile(rb"\s*%PDF-|PK\x03\x04|\xd0\xcf\x11\xe0|\{\\rtf")
_WEB_PAGE = re.compile(r"\s*(<[?!][^>]*>\s*)*<(!doctype html|html|head|body|script|meta)", re.I)
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_INVISIBLE = re.compile(r"[\x00-\x08\x1a\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
# Some programs save tab-separated text under the name .xls.
_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".text", ".tab", ".md", ".xls", "")
_BINARY_SUFFIXES = (".xlsx", ".ods", ".pdf", ".docx")
_STRIKE = "w:rPr/*[self::w:strike or self::w:dstrike][not(@w:val='0' or @w:val='false')]"
_FIVE = re.compile(r"\b\d{5}\b")
_ONE_COLUMN = "\x1f"


@dataclass(frozen=True, slots=True)
class Content:
    form: Literal["sheets", "text", "document"]
    lines: list[Line]
    doubts: list[Remark] = field(default_factory=list)
    scanned: list[int] = field(default_factory=list)
    """The pages that were read as pictures."""
    struck: list[str] = field(default_factory=list)
    """The former wording of paragraphs with text struck through or marked as deleted."""


def open_upload(upload: Upload) -> Content:
    """The first bytes decide the format, as files are often misnamed."""
    data = upload.data
    if len(data) > MAX_BYTES:
        raise Problem("files.too_many_bytes", limit=MAX_BYTES // 10**6)
    if _IMAGE.match(data) and not _PHOTO.match(data):
        raise Problem("files.image")
    try:
        if _PHOTO.match(data) or b"%PDF-" in data[:1024]:
            return _pages(data)
        if data.startswith(b"PK\x03\x04"):
            return _zipped(data)
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            return _old_office(data)
    except (Problem, MemoryError):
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
    if text.isascii() and text.isprintable():
        return text.strip()
    text = unicodedata.normalize("NFKC", text)  # Full-width letters, ligatures, no-break spaces.
    return (text if text.isprintable() else _INVISIBLE.sub("", text)).strip()


def _zipped(data: bytes) -> Content:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise Problem("files.too_many_unpacked", limit=MAX_UNPACKED_BYTES // 10**6)
    names = archive.namelist()
    if any(name.startswith("word/") for name in names):
        return _docx(data)
    if "mimetype" in names and b"spreadsheet" in archive.read("mimetype"):
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise Problem("files.encrypted")
    elif "xl/workbook.xml" not in names:
        raise Problem("files.unsupported")
    return _workbook(data)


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
                content.doubts.append(Remark("files.hidden_sheets", names=shorten(about.name, 60)))
            elif about.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                if sheet.height * sheet.width > MAX_CELLS:
                    raise Problem("files.too_many_cells", limit=MAX_CELLS)
                content.lines.extend(_lines(about.name, sheet.to_python(skip_empty_area=False)))
                _within_limit(content.lines)
    return content


def _pages(data: bytes) -> Content:
    """A scan takes a second or two a page, so it is read only as far as its codes go."""
    from tools.documents.layout import Layout
    from tools.documents.pages import pdf_pages, photo_page

    layout = Layout()
    content = Content("document", layout.lines)
    for number, page in enumerate([photo_page(data)] if _PHOTO.match(data) else pdf_pages(data), 1):
        words = [word._replace(text=_cell(word.text)) for word in page.words]
        layout.add(number, page._replace(words=words))
        if not page.scanned:
            continue
        content.scanned.append(number)
        is_between_tables = layout.last_row is None and len(page.words) > 10
        if is_between_tables and _codes_have_ended(layout.lines, number):
            break
        if len(content.scanned) == MAX_SCANNED_PAGES:
            content.doubts.append(Remark("files.scan_too_long", page=number))
            break
    return content


def _codes_have_ended(lines: list[Line], page: int) -> bool:
    """At the article after Pasal 3, or when pages have gone by with no more of them."""
    inside = in_pasal_3([line.text for line in lines])
    coded = [
        n for n, x in enumerate(lines) if len(x.cells) > 1 or (inside[n] and _FIVE.search(x.text))
    ]
    if not coded or not lines[coded[-1]].scanned:
        return False
    last = coded[-1]
    pages_since = page - int(lines[last].sheet.removeprefix("p. "))
    return pages_since > 2 or not inside[-1]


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
        return Content("document", _lines("", zip(text.splitlines())))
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
    return Content("text", _lines("", zip(text.splitlines())))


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
