"""Sheets as people save them: read row by row, into clients and their codes."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from tools.base.remarks import Remark
from tools.base.text import listed, shorten
from tools.documents.cells import LIKE_A_CODE, CellReader
from tools.documents.columns import Column, cell_at, lay_out
from tools.documents.dating import KBLI_2025_IN_OSS, month_in
from tools.documents.document import Line, joined
from tools.documents.draft import Draft, impersonal
from tools.documents.groups import Groups
from tools.documents.headers import (
    NEVER_CODES,
    Kind,
    header_kind,
    header_words,
    is_header,
    is_label,
    is_oss_export,
    read_role,
)
from tools.documents.ownership import TERM, answered_status, plain_status, status_in
from tools.documents.prose import read_prose
from tools.documents.tables import Table, cut_into_tables, is_form, refuse_clients_side_by_side
from tools.kbli.catalogue import Edition
from tools.kbli.company import GivenCode, Place, Profile, State
from tools.reading.codes import EDITIONS, find_codes, speaks_of_conversion, stated_edition
from tools.reading.names import (
    has_legal_form,
    labelled_name,
    leading_name,
    mentioned_name,
    name_key,
    with_legal_form,
)
from tools.reading.places import places_in
from tools.reading.profile_words import read_foreign_owned, read_locations, read_profile, read_scale

_NO_FACTS = Profile()
_DITTO = {"", "sda", "idem", "ditto"}
_TOTAL = re.compile(r"\W*((grand|sub) ?)?(total|jumlah)( (klien|kode|kbli|clients|codes))?[\W\d]*$")
_DATES_THE_CODES = re.compile(r"(tanggal|tgl|date).*(oss|izin|proyek)")
_LABELLED = re.compile(r"(?i)(?:kegiatan|bidang) usaha ?: ?(.{2,300}?) ?(?:[,;] ?[\w ]+:|\]|$)")
_NOTES = re.compile(r"catatan|note|remark", re.IGNORECASE)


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
            rows = [line for table in tables for line in table.lines]
            read_prose(rows, cells, draft, typed=True, client=walk.client)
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
        self.odd: dict[Column, dict[str, Line]] = {}
        """The values that were not understood, to be remarked on once for each column."""
        self.forms: dict[str, str] = {}
        self.title = sheet
        """The headings since the last row of data."""
        self.groups = Groups(draft)
        self.groups.read(sheet, sheet if has_legal_form(sheet) else "")

    def read(self, table: Table) -> None:
        names = sorted(table.all("client"), key=_likeness_to_names, reverse=True)
        code_columns, title_columns = table.all("code"), table.all("title")
        titles = _pair_titles(code_columns, title_columns)
        facts = [*table.all("ownership"), *table.all("scale")]
        places = sorted(table.all("province"), key=lambda column: _is_address(column.header))
        descriptions, personal = table.all("description"), {c.index for c in table.all("personal")}
        last_code = max((column.index for column in code_columns), default=0)
        is_export = is_oss_export(table.header)
        used = {*code_columns, *names[:1], *facts, *places, *table.all("personal")}
        others = [c for kind in table.columns.values() for c in kind if c not in used]
        others = [] if is_export else others
        watched = [column for column in others if code_columns and _may_hide_codes(column)]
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
            if personal:
                cells = tuple("" if n in personal else x for n, x in enumerate(line.cells))
                line = Line(line.sheet, line.number, cells)
            doubts: list[Remark] = []
            codes = [
                given
                for column, title in zip(code_columns, titles, strict=True)
                for given in self._codes(line, column, title, table, doubts)
            ]
            codes = _with_heirs(codes) if len(code_columns) > 1 else codes
            doubts += self._unread_codes(line, watched, codes)
            if names:
                name = self._full_name(line, names[0], table)
            else:
                name = leading_name(cell_at(line, code_columns[0])) if code_columns else ""
            if nib := self._nib(line, table):
                name = self.draft.identify("" if name_key(name) in _DITTO else name, nib)
            doubts += self._follow_client(name, bool(names), bool(codes))
            if codes and not names and any(form.variety > 1 for form in table.all("form")):
                doubts.append(Remark("files.no_client"))
            if table.header and any(line.cells[max(len(table.header), last_code + 1) :]):
                doubts.append(Remark("files.extra_cells"))
            business = ", ".join(filter(None, (cell_at(line, c) for c in descriptions)))
            if (
                not business
                and codes
                and (labelled := _LABELLED.search(cell_at(line, code_columns[0])))
            ):
                business = labelled[1]
            description = business or cell_at(line, next(iter(title_columns), None))
            profile = self._facts(line, facts, places)
            if codes or description or len(line.filled) > 1 or has_legal_form(name):
                self.draft.describe(self.client, profile, business)
                self._note_ownership(line, [*others, *code_columns])
            self.draft.add(line, self.client, codes, description, joined(doubts), is_export)
        for column, values in self.odd.items():
            shown = listed((f'"{shorten(impersonal(value), 30)}"' for value in values), 3)
            remark = Remark("files.not_understood", text=shown, column=column.label)
            self.draft.doubt(remark, next(iter(values.values())))
        self.odd = {}

    def _nib(self, line: Line, table: Table) -> str:
        """A spreadsheet drops its first zero, or rounds it to 1.23E+12, which identifies nobody."""
        for column in table.all("nib"):
            cell = cell_at(line, column)
            if re.fullmatch(r"\d{9,13}", digits := re.sub(r"\.0$|[-='\" .]", "", cell)) and int(
                digits
            ):
                return digits.zfill(13)
            if re.search(r"[1-9]", cell):
                self.odd.setdefault(column, {}).setdefault(cell, line)
        return ""

    def _full_name(self, line: Line, column: Column, table: Table) -> str:
        name, forms = cell_at(line, column), table.all("form")
        if not forms or name_key(name) in _DITTO:
            return name
        # The form may stand on a client's first row only.
        form = self.forms[name] = cell_at(line, forms[0]) or self.forms.get(name, "")
        return with_legal_form(name, form)

    def _note_ownership(self, line: Line, columns: list[Column]) -> None:
        """A status outside a column of its own: in a heading, a note or the legal form."""
        self.groups.include(self.client)
        for column in columns:
            if not TERM.search(cell := cell_at(line, column)):
                continue
            status = read_foreign_owned(cell) if column.kind == "form" else status_in(cell)
            self.draft.describe(self.client, Profile(status))
            self.draft.mention(self.client, cell)

    def _unread_codes(
        self, line: Line, columns: list[Column], codes: list[GivenCode]
    ) -> list[Remark]:
        doubts = []
        for column in columns:
            if not re.search(r"\d{4}", cell := cell_at(line, column)):
                continue
            read = {given.code for given in codes}
            known = {given.code for given in find_codes(cell) if given.code in self.cells.titles}
            unquoted = known.difference(self.cells.references(read).values())
            numbers = {cell} if LIKE_A_CODE.fullmatch(cell) else unquoted
            if unread := ", ".join(sorted(numbers - read)):
                doubts.append(Remark("files.unread_in_column", codes=unread, column=column.label))
        return doubts

    def _follow_client(self, name: str, has_column: bool, has_codes: bool) -> list[Remark]:
        """A row with no name goes on with the client above. Returns any doubt about that."""
        if name_key(name) not in _DITTO:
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

    def _codes(
        self, line: Line, column: Column, title: Column | None, table: Table, doubts: list[Remark]
    ) -> list[GivenCode]:
        reading = self.cells.read(cell_at(line, column))
        if reading.doubt:
            doubts.append(reading.doubt)
        if not reading.codes:
            return []
        edition, role = _edition_in(column.header), read_role(column.header)
        if edition == 2025 and speaks_of_conversion(column.header) and len(table.all("code")) == 1:
            edition = None
        for other in table.all("role"):
            role = role or read_role(cell_at(line, other))
        for other in table.all("edition"):
            edition = _edition_in(cell := cell_at(line, other)) or edition
            if cell and not _edition_in(cell):
                self.odd.setdefault(other, {}).setdefault(cell, line)
        written = cell_at(line, title)
        state: State | None = "on_nib" if is_oss_export(table.header) else None
        titles = re.split(r"\s*[;\n]\s*", written) if len(reading.codes) > 1 else [written]
        if len(titles) != len(reading.codes):
            titles = [""] * len(reading.codes)
        return [
            GivenCode(
                given.code,
                given.title or text,
                given.edition or edition or self.edition,
                role,
                state,
            )
            for given, text in zip(reading.codes, titles, strict=True)
        ]

    def _facts(self, line: Line, columns: list[Column], places: list[Column]) -> Profile:
        profile = _NO_FACTS
        for column in columns:
            fact = _fact(column.kind, column.header, cell := cell_at(line, column))
            if fact is not _NO_FACTS:
                profile = _over(profile, fact)
            elif name_key(cell):
                self.odd.setdefault(column, {}).setdefault(cell, line)
        found: tuple[Place, ...] = ()
        for column in places:
            if not (found and _is_address(column.header)):
                found += _places(cell_at(line, column))
        return _over(_over(profile, Profile(locations=found)), self.profile)


def _likeness_to_names(column: Column) -> tuple[float, bool]:
    return column.share(has_legal_form), bool(re.search(r"(?i)\bnam[ae]\b", column.header))


def _may_hide_codes(column: Column) -> bool:
    """Its header does not explain a number, as "Kode Pos" or "Modal" would."""
    explained = header_kind(column.header) in (*NEVER_CODES, "edition", "client")
    return not column.doubted and (not explained or bool(_NOTES.search(column.header)))


def _pair_titles(codes: list[Column], titles: list[Column]) -> list[Column | None]:
    if len(codes) == len(titles):
        return list(titles)
    if len(codes) == 1 and titles:
        return [titles[0]]
    by_index = {title.index: title for title in titles}
    return [by_index.get(code.index + 1) for code in codes]


def _with_heirs(codes: list[GivenCode]) -> list[GivenCode]:
    """A row with a 2020 and a 2025 column says what its old code has become."""
    new = tuple(given.code for given in codes if given.edition == 2025)
    return [replace(x, replaced_by=new) if new and x.edition == 2020 else x for x in codes]


@lru_cache(maxsize=1024)
def _edition_in(cell: str) -> Edition | None:
    words = header_words(cell).replace("lama", "2020").split()
    stated = {EDITIONS[word] for word in words if word in EDITIONS}
    return stated.pop() if len(stated) == 1 else None


@lru_cache(maxsize=1024)
def _fact(kind: Kind | None, header: str, cell: str) -> Profile:
    if kind == "scale":
        fact = Profile(scale=read_scale(cell))
    else:
        fact = Profile(answered_status(header, cell))
    return _NO_FACTS if fact == _NO_FACTS else fact


_over = lru_cache(maxsize=1024)(Profile.over)


@lru_cache(maxsize=64)
def _is_address(header: str) -> bool:
    return bool(re.search(r"(?i)alamat|address", header))


@lru_cache(maxsize=4096)
def _places(cell: str) -> tuple[Place, ...]:
    return read_locations(cell) or places_in(cell)
