"""Sheets as people save them: read row by row, into clients and their codes."""

import re
from dataclasses import replace
from itertools import groupby

from tools.base.remarks import Remark
from tools.documents.cells import CellReader
from tools.documents.columns import Column, cell_at, lay_out
from tools.documents.dating import KBLI_2025_IN_OSS, month_in
from tools.documents.document import Line, joined
from tools.documents.draft import Draft
from tools.documents.groups import Groups
from tools.documents.headers import header_kind, header_words, is_header, is_label
from tools.documents.ownership import TERM, plain_status, status_in
from tools.documents.prose import read_prose
from tools.documents.rows import DITTO, RowReader
from tools.documents.tables import Table, cut_into_tables, is_form, refuse_clients_side_by_side
from tools.kbli.company import Profile
from tools.reading.codes import speaks_of_conversion, stated_edition
from tools.reading.names import has_legal_form, labelled_name, mentioned_name, name_key
from tools.reading.profile_words import read_foreign_owned, read_profile

_TOTAL = re.compile(r"\W*((grand|sub) ?)?(total|jumlah)( (klien|kode|kbli|clients|codes))?[\W\d]*$")
_DATES_THE_CODES = re.compile(r"(tanggal|tgl|date).*(oss|izin|proyek)")


def read_sheets(lines: list[Line], cells: CellReader, draft: Draft) -> bool:
    """Returns whether the file's dates show it to be older than KBLI 2025."""
    sheets = {
        name: cut_into_tables(list(rows), cells) for name, rows in groupby(lines, lambda x: x.sheet)
    }
    forms = {name for name, tables in sheets.items() if is_form(tables)}
    for table in (table for name in sheets if name not in forms for table in sheets[name]):
        body = [line for line in table.lines if line.number not in table.headings]
        table.columns = lay_out(table.header, body, cells, draft)
        refuse_clients_side_by_side(table)
    coded = [name for name, tables in sheets.items() if any(t.all("code") for t in tables)]
    for name, tables in sheets.items():
        walk = _Walk(cells, draft, name, name in (*coded, *forms) and len(coded) + len(forms) > 1)
        if name in forms:
            form = [line for table in tables for line in table.lines]
            read_prose(form, cells, draft, typed=True, client=walk.client)
            continue
        for table in tables:
            if coded and not table.header and not table.all("code"):
                table.columns = {}  # Notes beside a list of codes describe no business.
            walk.read(table)
    months = {
        month_in(cell)
        for table in (table for tables in sheets.values() for table in tables)
        for column in table.all("other")
        if _DATES_THE_CODES.search(header_words(column.header))
        for cell in {cell_at(line, column) for line in table.lines}
    }
    return max(filter(None, months), default=KBLI_2025_IN_OSS) < KBLI_2025_IN_OSS


class _Walk:
    """Reads one sheet from the top, remembering the client and edition named so far."""

    def __init__(self, cells: CellReader, draft: Draft, sheet: str, one_of_many: bool) -> None:
        self.cells, self.draft = cells, draft
        self.client = sheet if one_of_many or has_legal_form(sheet) else ""
        self.name_is_guessed = one_of_many and not has_legal_form(sheet)
        self.edition = stated_edition(sheet)
        self.profile = Profile()
        self.names_repeat = False
        self.title = sheet
        """The headings since the last row of data."""
        self.groups = Groups(draft)
        self.groups.read(sheet, sheet if has_legal_form(sheet) else "")

    def read(self, table: Table) -> None:
        rows = RowReader(table, self.cells)
        names, code_columns = rows.names, table.all("code")
        if names:
            if self.client and not self.name_is_guessed:
                self.profile = Profile()  # It was that of the company in the letterhead.
            self.client = ""
        for column in (*code_columns, *names):
            self.groups.read(column.header)
        for line in table.lines:
            is_caption = line.number in table.captions and not names
            if is_caption or line.number in table.headings or self._is_subheading(line, table):
                if is_caption and not header_kind(line.text):
                    self.client, self.name_is_guessed, self.profile = line.text, True, Profile()
                self._read_heading(line, names_client=not names and not is_header(line))
                continue
            if _TOTAL.match(line.filled[0].lower()) and not self.cells.has_known_code(line.text):
                self.draft.pass_over(line, "skipped", Remark("files.total"))
                continue
            self.title = ""
            line = rows.without_personal_cells(line)
            codes, doubts = rows.codes(line, self.edition)
            name = rows.name(line)
            if nib := rows.nib(line):
                name = self.draft.identify("" if name_key(name) in DITTO else name, nib)
            doubts += self._follow_client(name, bool(names), bool(codes))
            business, description = rows.descriptions(line)
            if codes or description or len(line.filled) > 1 or has_legal_form(name):
                self.draft.describe(self.client, rows.profile(line, self.profile), business)
                self._note_ownership(line, [*rows.others, *code_columns])
            self.draft.add(line, self.client, codes, description, joined(doubts), rows.is_export)
        for remark, line in rows.remarks():
            self.draft.doubt(remark, line)

    def _note_ownership(self, line: Line, columns: list[Column]) -> None:
        """A status outside a column of its own: in a heading, a note or the legal form."""
        self.groups.include(self.client)
        for column in columns:
            if not TERM.search(cell := cell_at(line, column)):
                continue
            status = read_foreign_owned(cell) if column.kind == "form" else status_in(cell)
            self.draft.describe(self.client, Profile(status))
            self.draft.mention(self.client, cell)

    def _follow_client(self, name: str, has_column: bool, has_codes: bool) -> list[Remark]:
        """A row with no name goes on with the client above. Returns any doubt about that."""
        if name_key(name) not in DITTO:
            self.names_repeat |= has_column and name == self.client
            self.client, self.name_is_guessed = name, False
        elif has_codes and has_column and not self.client:
            return [Remark("files.no_client")]
        elif has_codes and (self.name_is_guessed or (self.names_repeat and not name)):
            self.name_is_guessed = False
            return [Remark("files.client_above", name=self.client)]
        return []

    def _is_subheading(self, line: Line, table: Table) -> bool:
        """A line of its own between rows of codes that names their client, edition or status."""
        if len(line.filled) > 1 or not table.all("code") or re.search(r"\d{5}", line.text):
            return False
        if any(cell_at(line, column) for column in table.all("ownership")):
            return False
        if plain_status(line.text) is not None:
            return True
        if any(cell_at(line, column) for column in table.all("client")):
            return False
        return bool(has_legal_form(line.text) or labelled_name(line.text)) or (
            is_label(line.text) and bool(stated_edition(line.text))
        )

    def _read_heading(self, line: Line, names_client: bool) -> None:
        self.draft.pass_over(line, "heading")
        text = line.text
        if len(line.filled) > 1 and is_header(line):
            return
        self.title = f"{self.title[-300:]} {text}"
        self.edition = stated_edition(text) or self.edition
        if self.edition == 2025 and speaks_of_conversion(self.title):
            self.edition = None
        whole = text if len(line.filled) == 1 and has_legal_form(text) else ""
        if names_client and (name := labelled_name(text) or mentioned_name(text) or whole):
            self.client, self.name_is_guessed, self.profile = name, False, Profile()
        self.groups.read(text, self.client if names_client and not self.name_is_guessed else "")
        if names_client:
            self.profile = replace(read_profile(text), foreign_owned=None).over(self.profile)
