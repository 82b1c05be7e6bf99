"""Writes workbooks whose every cell is text: codes keep their zeros, and none is a formula."""

import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from tempfile import TemporaryDirectory

import xlsxwriter
from xlsxwriter.utility import quote_sheetname, xl_range_abs, xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

from bot.base.reply import Attachment

_LONGEST_CELL = 32_000
_WIDE_COLUMN, _NARROW_COLUMN = 60, 10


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


def workbook(name: str, sheets: Iterable[Sheet]) -> Attachment:
    buffer = io.BytesIO()
    # Rows go through private temporary files, so that memory does not grow with them.
    with (
        TemporaryDirectory() as scratch,
        xlsxwriter.Workbook(buffer, {"constant_memory": True, "tmpdir": scratch}) as book,
    ):
        as_text = book.add_format({"num_format": "@", "valign": "top"})
        heading = book.add_format({"bold": True, "bg_color": "#E8E8E8"})
        to_fill_in = book.add_format({"num_format": "@", "valign": "top", "bg_color": "#FFF8DC"})
        for sheet in sheets:
            page = book.add_worksheet(sheet.name)
            widths = [max(len(title) + 3, _NARROW_COLUMN) for title in sheet.header]
            for column, title in enumerate(sheet.header):
                page.write_string(0, column, _literal(title), heading)
            number = 0
            for number, row in enumerate(sheet.rows, start=1):
                for column, value in enumerate(row):
                    if value is not None and (text := _literal(str(value))):
                        page.write_string(number, column, text, as_text)
                        widths[column] = max(widths[column], len(text) + 1)
            for column, width in enumerate(widths):
                page.set_column(column, column, min(width, _WIDE_COLUMN))
            if choices := sheet.choices:
                page.set_column(choices.column, choices.column, _WIDE_COLUMN, to_fill_in)
                _add_drop_downs(page, choices)
            page.freeze_panes(1, 0)
            page.autofilter(0, 0, number, len(widths) - 1)
    return Attachment(name=f"{file_stem(name)}.xlsx", data=buffer.getvalue())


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


def _literal(text: str) -> str:
    # XlsxWriter writes "<r>…</r>" unescaped, taking it for its own rich text.
    return f" {text[:_LONGEST_CELL]}" if text.startswith("<r>") else text[:_LONGEST_CELL]
