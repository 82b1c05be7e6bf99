"""Writes workbooks whose every cell is text: codes keep their zeros, and none is a formula."""

import io
import re
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, lru_cache
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

import xlsxwriter
from xlsxwriter.format import Format
from xlsxwriter.utility import quote_sheetname, xl_col_to_name, xl_range_abs, xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

from bot.base.reply import Attachment

_LONGEST_CELL = 32_000
_WIDE_COLUMN, _NARROW_COLUMN = 60, 10
_column_name = cache(xl_col_to_name)
_TEXT = {"num_format": "@", "valign": "top"}


@dataclass(frozen=True)
class Choices:
    """A drop-down in each row of a column. Something else may still be typed there."""

    column: int
    from_sheet: str
    from_column: int
    from_rows: Sequence[range]
    """One for each row."""
    hint: str


@dataclass(frozen=True)
class Sheet:
    name: str
    header: Sequence[str]
    rows: Iterable[Sequence[object]]
    choices: Choices | None = None


class Book(AbstractContextManager["Book"]):
    """Rows go through private temporary files, so that memory does not grow with them."""

    def __init__(self, name: str) -> None:
        self._name, self._buffer, self._scratch = name, io.BytesIO(), TemporaryDirectory()
        options = {"constant_memory": True, "tmpdir": self._scratch.name}
        self._book = xlsxwriter.Workbook(self._buffer, options)
        self._sheets: list[OpenSheet] = []

    def add(self, sheet: Sheet) -> "OpenSheet":
        """More rows can be written to it until the book is closed."""
        self._sheets.append(OpenSheet(self._book, sheet))
        return self._sheets[-1]

    def __exit__(self, *_: object) -> None:
        with self._scratch, self._book:
            for sheet in self._sheets:
                sheet.finish()

    def attachment(self) -> Attachment:
        return Attachment(name=f"{file_stem(self._name)}.xlsx", data=self._buffer.getvalue())


class _TextPage(Worksheet):  # type: ignore[misc]
    """Writes whole rows. Cell by cell, XlsxWriter took a quarter of a large report's time."""

    def write_texts(self, row: int, texts: Sequence[str], style: Format) -> None:
        # The checks also stretch the sheet's stated range, which readers rely on.
        if not any(texts) or any(self._check_dimensions(row, at) for at in (0, len(texts) - 1)):
            return
        rest = f'{row + 1}" s="{style._get_xf_index()}" t="inlineStr">'
        cells = [
            f'<c r="{_column_name(column)}{rest}{_inline(text)}</c>'
            for column, text in enumerate(texts)
            if text
        ]
        self.fh.write(f'<row r="{row + 1}">{"".join(cells)}</row>')


@lru_cache(maxsize=8192)
def _inline(text: str) -> str:
    # Excel counts a cell's length in UTF-16.
    text = text.encode("utf-16-le", "replace")[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore")
    space = "" if text == text.strip() else ' xml:space="preserve"'
    return f"<is><t{space}>{escape(Worksheet._escape_control_characters(text))}</t></is>"


class OpenSheet:
    def __init__(self, book: xlsxwriter.Workbook, sheet: Sheet) -> None:
        self._page = book.add_worksheet(sheet.name, _TextPage)
        self._choices, self._last_row = sheet.choices, 0
        self._widths = [max(len(title) + 3, _NARROW_COLUMN) for title in sheet.header]
        self._as_text = book.add_format(_TEXT)
        self._to_fill_in = book.add_format(_TEXT | {"bg_color": "#FFF8DC"})
        heading = book.add_format({"bold": True, "bg_color": "#E8E8E8"})
        self._page.write_texts(0, sheet.header, heading)
        self.write(sheet.rows)

    def write(self, rows: Iterable[Sequence[object]]) -> None:
        widths = self._widths
        for row in rows:
            self._last_row += 1
            texts = ["" if value is None else str(value) for value in row]
            self._page.write_texts(self._last_row, texts, self._as_text)
            for column, text in enumerate(texts):
                if text and len(text) >= widths[column]:
                    widths[column] = len(text) + 1

    def finish(self) -> None:
        page = self._page
        for column, width in enumerate(self._widths):
            page.set_column(column, column, min(width, _WIDE_COLUMN))
        if choices := self._choices:
            page.set_column(choices.column, choices.column, _WIDE_COLUMN, self._to_fill_in)
            _add_drop_downs(page, choices)
        page.freeze_panes(1, 0)
        page.autofilter(0, 0, self._last_row, len(self._widths) - 1)


def workbook(name: str, sheets: Iterable[Sheet]) -> Attachment:
    with Book(name) as book:
        for sheet in sheets:
            book.add(sheet)
    return book.attachment()


def _add_drop_downs(page: Worksheet, choices: Choices) -> None:
    """Rows with the same list share one rule, since a sheet can hold only so many."""
    rows_by_list: dict[range, list[int]] = {}
    for row, listed in enumerate(choices.from_rows, start=1):
        rows_by_list.setdefault(listed, []).append(row)
    column, source = choices.column, choices.from_column
    for listed, rows in rows_by_list.items():
        cells = xl_range_abs(listed[0], source, listed[-1], source)
        rule = {
            "validate": "list",
            "source": f"={quote_sheetname(choices.from_sheet)}!{cells}",
            "multi_range": " ".join(xl_rowcol_to_cell(row, column) for row in rows),
            "input_message": choices.hint,
            "show_error": False,
        }
        page.data_validation(rows[0], column, rows[0], column, rule)


def file_stem(name: str) -> str:
    return "-".join(re.findall(r"[A-Za-z0-9]+", name))[:80] or "kbli"
