"""Cuts a sheet into tables at its headers, and tells titles from data."""

import re
from dataclasses import dataclass, field
from itertools import zip_longest

from tools.base.remarks import Problem
from tools.documents.cells import LIKE_A_CODE, CellReader
from tools.documents.columns import Column, cell_at
from tools.documents.document import Line
from tools.documents.headers import (
    NEVER_CODES,
    Kind,
    header_kind,
    header_words,
    is_header,
    is_label,
)
from tools.documents.ownership import plain_status
from tools.reading.names import has_legal_form

MAX_TITLE_LINES = 10


@dataclass(slots=True)
class Table:
    header: tuple[str, ...] = ()
    lines: list[Line] = field(default_factory=list)
    headings: set[int] = field(default_factory=set)
    """The numbers of the lines that are titles or headers."""
    captions: set[int] = field(default_factory=set)
    """Lone cells just above a later header, which may name the next table's client."""
    columns: dict[Kind | None, list[Column]] = field(default_factory=dict)

    def all(self, kind: Kind) -> list[Column]:
        return self.columns.get(kind, [])


def is_form(tables: list[Table]) -> bool:
    """Its labels run down the side: "KBLI | 56101"."""
    return not any(len(table.lines) > 1 and table.header for table in tables) and any(
        is_label(line.filled[0])
        and header_kind(line.filled[0]) == "code"
        and re.search(r"\t.*\d{5}", line.text)
        for line in tables[0].lines[:30]
    )


def cut_into_tables(lines: list[Line], cells: CellReader) -> list[Table]:
    def has_code(line: Line) -> bool:
        return any(map(cells.has_known_code, line.filled))

    is_wide = 2 * sum(len(line.filled) > 1 for line in lines) >= len(lines)
    tables = [Table()]
    for line in lines:
        table = tables[-1]
        in_header = bool(table.header) and len(table.headings) == len(table.lines)
        was_wide = sum(map(bool, table.header)) > 1
        if (
            in_header
            and was_wide
            and line.cells != table.header
            and all(map(is_label, line.filled))
            and plain_status(line.text) is None
        ):
            # A second row of headers: "KBLI" above "2020" and "2025".
            pairs = zip_longest(table.header, line.cells, fillvalue="")
            table.header = tuple(" ".join(pair).strip() for pair in pairs)
        elif is_header(line) and (len(line.filled) > 1 or _heads_a_list(line, table, is_wide)):
            above = table.lines[-1] if was_wide else None
            if above and len(above.filled) == 1 and not re.search(r"\d{4}", above.text):
                table.captions.add(above.number)
            if line.cells != table.header:
                tables.append(table := Table(line.cells))
        else:
            table.lines.append(line)
            continue
        table.lines.append(line)
        table.headings.add(line.number)
    # What stands above the first header, or above the first row of a bare table, is its title.
    top = tables[0]
    first_code = next((n for n, line in enumerate(top.lines[:30]) if has_code(line)), None)
    if len(tables) > 1 and len(top.lines) <= 30 and (first_code is None or _is_letterhead(top)):
        top.headings = {line.number for line in top.lines}
    elif first_code and 3 * sum(map(has_code, top.lines[:30])) >= len(top.lines[first_code:30]):
        above_codes = top.lines[: min(first_code, MAX_TITLE_LINES)]
        top.headings = {
            line.number for line in above_codes if not re.search(r"\b\d{5}\b", line.text)
        }
    top.headings -= {line.number for line in top.lines[:30] if _has_a_bare_number(line)}
    if top.lines and len(top.lines[-1].filled) == 1 and any(table.captions for table in tables):
        top.captions.add(top.lines[-1].number)
    return tables


def _has_a_bare_number(line: Line) -> bool:
    """Such a row is data, though its code is mistyped."""
    return any(map(LIKE_A_CODE.fullmatch, line.filled)) and not header_kind(line.filled[0])


def _heads_a_list(line: Line, table: Table, is_wide: bool) -> bool:
    if is_wide or sum(map(bool, table.header)) > 1:
        return False
    return header_kind(line.text) == "code" or (not table.header and len(table.lines) < 3)


def _is_letterhead(table: Table) -> bool:
    """Its only five-digit numbers are labelled as something else: "Kode Pos | 10110"."""
    numbered = (line for line in table.lines if re.search(r"\b\d{5}\b", line.text))
    return all(header_kind(line.filled[0]) in (*NEVER_CODES, "province") for line in numbered)


def refuse_clients_side_by_side(table: Table) -> None:
    headers = [header_words(column.header) for column in table.all("client")]
    codes = table.all("code")
    above = (line for line in table.lines[:10] if line.number in table.headings)
    if len(codes) > 1 and (
        len(set(headers)) < len(headers)
        or any(all(has_legal_form(cell_at(line, column)) for column in codes) for line in above)
    ):
        raise Problem("files.side_by_side")
