"""What the cells of one row of a table say: codes, name, NIB, description and profile."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from tools.base.remarks import Remark
from tools.base.text import listed, shorten
from tools.documents.cells import LIKE_A_CODE, CellReader
from tools.documents.columns import Column, cell_at
from tools.documents.document import Line
from tools.documents.draft import impersonal
from tools.documents.headers import (
    NEVER_CODES,
    Kind,
    header_kind,
    header_words,
    is_oss_export,
    read_role,
)
from tools.documents.ownership import answered_share, answered_status
from tools.documents.tables import Table
from tools.kbli.catalogue import Edition
from tools.kbli.company import GivenCode, Place, Profile, State
from tools.reading.codes import EDITIONS, find_codes, speaks_of_conversion
from tools.reading.names import has_legal_form, leading_name, name_key, with_legal_form
from tools.reading.places import places_in
from tools.reading.profile_words import read_locations, read_scale

_NO_FACTS = Profile()
DITTO = {"", "sda", "idem", "ditto"}
_LABELLED = re.compile(r"(?i)(?:kegiatan|bidang) usaha ?: ?(.{2,300}?) ?(?:[,;] ?[\w ]+:|\]|$)")
_NOTES = re.compile(r"catatan|note|remark", re.IGNORECASE)


class RowReader:
    def __init__(self, table: Table, cells: CellReader) -> None:
        self._table, self._cells = table, cells
        self.names = sorted(table.all("client"), key=_likeness_to_names, reverse=True)[:1]
        self.is_export = is_oss_export(table.header)
        self._codes = table.all("code")
        self._titles = _pair_titles(self._codes, table.all("title"))
        self._facts = [*table.all("ownership"), *table.all("scale")]
        self._places = sorted(table.all("province"), key=lambda column: _is_address(column.header))
        self._personal = {column.index for column in table.all("personal")}
        used = {*self._codes, *self.names, *self._facts, *self._places}
        rest = (c for kind in table.columns.values() for c in kind if c not in used)
        self.others = [] if self.is_export else list(rest)
        self._watched = [column for column in self.others if _may_hide_codes(column)]
        self._forms: dict[str, str] = {}
        self._odd: dict[Column, dict[str, Line]] = {}

    def without_personal_cells(self, line: Line) -> Line:
        kept = ("" if index in self._personal else cell for index, cell in enumerate(line.cells))
        return Line(line.sheet, line.number, tuple(kept)) if self._personal else line

    def name(self, line: Line) -> str:
        if not self.names:
            return leading_name(cell_at(line, self._codes[0])) if self._codes else ""
        name, forms = cell_at(line, self.names[0]), self._table.all("form")
        if not forms or name_key(name) in DITTO:
            return name
        # The form may stand on a client's first row only.
        form = self._forms[name] = cell_at(line, forms[0]) or self._forms.get(name, "")
        return with_legal_form(name, form)

    def nib(self, line: Line) -> str:
        """A spreadsheet drops its first zero, or rounds it to 1.23E+12, which identifies nobody."""
        for column in self._table.all("nib"):
            digits = re.sub(r"\.0$|[-='\" .]", "", cell_at(line, column)).lstrip("0")
            if re.fullmatch(r"\d{9,13}", digits):
                return digits.zfill(13)
            if re.search(r"\d", digits):
                self._note_as_odd(line, column)
        return ""

    def descriptions(self, line: Line) -> tuple[str, str]:
        """What the row says that the business does, and that or else the code's title."""
        business = ", ".join(
            filter(None, (cell_at(line, c) for c in self._table.all("description")))
        )
        labelled = self._codes and _LABELLED.search(cell_at(line, self._codes[0]))
        business = business or (labelled[1] if labelled else "")
        return business, business or cell_at(line, next(iter(self._table.all("title")), None))

    def codes(self, line: Line, edition: Edition | None) -> tuple[list[GivenCode], list[Remark]]:
        table, doubts = self._table, list[Remark]()
        codes = [
            given
            for column, title in zip(self._codes, self._titles, strict=True)
            for given in self._codes_in(line, column, title, edition, doubts)
        ]
        for column in self._watched if self._codes else ():
            if unread := ", ".join(sorted(self._unread(cell_at(line, column), codes))):
                doubts.append(Remark("files.unread_in_column", codes=unread, column=column.label))
        if codes and not self.names and any(form.variety > 1 for form in table.all("form")):
            doubts.append(Remark("files.no_client"))
        width = max(len(table.header), self._codes[-1].index + 1 if self._codes else 0)
        if table.header and any(line.cells[width:]):
            doubts.append(Remark("files.extra_cells"))
        return _with_heirs(codes) if len(self._codes) > 1 else codes, doubts

    def profile(self, line: Line, otherwise: Profile) -> Profile:
        profile = _NO_FACTS
        for column in self._facts:
            fact = _fact(column.kind, column.header, cell := cell_at(line, column))
            if fact is not _NO_FACTS:
                profile = _over(profile, fact)
            elif name_key(cell):
                self._note_as_odd(line, column)
        found: tuple[Place, ...] = ()
        for column in self._places:
            if not (found and _is_address(column.header)):
                found += _places(cell_at(line, column))
        return _over(_over(profile, Profile(locations=found)), otherwise)

    def remarks(self) -> Iterator[tuple[Remark, Line]]:
        """One for each column with values that were not understood, at its first such row."""
        for column, values in self._odd.items():
            shown = listed((f'"{shorten(impersonal(value), 30)}"' for value in values), 3)
            first = next(iter(values.values()))
            yield Remark("files.not_understood", text=shown, column=column.label), first

    def _note_as_odd(self, line: Line, column: Column) -> None:
        self._odd.setdefault(column, {}).setdefault(cell_at(line, column), line)

    def _codes_in(
        self,
        line: Line,
        column: Column,
        title: Column | None,
        above: Edition | None,
        doubts: list[Remark],
    ) -> list[GivenCode]:
        reading = self._cells.read(cell_at(line, column))
        doubts += filter(None, [reading.doubt])
        edition, role = _edition_in(column.header), read_role(column.header)
        if edition == 2025 and len(self._codes) == 1 and speaks_of_conversion(column.header):
            edition = None
        for other in self._table.all("role"):
            role = role or read_role(cell_at(line, other))
        for other in self._table.all("edition") if reading.codes else ():
            edition = _edition_in(cell := cell_at(line, other)) or edition
            if cell and not _edition_in(cell):
                self._note_as_odd(line, other)
        written = cell_at(line, title)
        titles = re.split(r"\s*[;\n]\s*", written) if len(reading.codes) > 1 else [written]
        if len(titles) != len(reading.codes):
            titles = [""] * len(reading.codes)
        state: State | None = "on_nib" if self.is_export else None
        return [
            GivenCode(
                given.code, given.title or text, given.edition or edition or above, role, state
            )
            for given, text in zip(reading.codes, titles, strict=True)
        ]

    def _unread(self, cell: str, codes: list[GivenCode]) -> set[str]:
        if not re.search(r"\d{4}", cell):
            return set()
        read = {given.code for given in codes}
        known = {given.code for given in find_codes(cell) if given.code in self._cells.titles}
        unquoted = known.difference(self._cells.references(read).values())
        return ({cell} if LIKE_A_CODE.fullmatch(cell) else unquoted) - read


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
        fact = Profile(answered_status(header, cell), foreign_share=answered_share(header, cell))
    return _NO_FACTS if fact == _NO_FACTS else fact


_over = lru_cache(maxsize=1024)(Profile.over)


@lru_cache(maxsize=64)
def _is_address(header: str) -> bool:
    return bool(re.search(r"(?i)alamat|address", header))


@lru_cache(maxsize=4096)
def _places(cell: str) -> tuple[Place, ...]:
    return read_locations(cell) or places_in(cell)
