"""What each column of a table holds: by its header where that is clear, else by its values."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, pairwise, zip_longest

from tools.base.remarks import Remark
from tools.base.text import shorten
from tools.documents.cells import LIKE_A_CODE, CellReader
from tools.documents.document import Line
from tools.documents.draft import PERSONAL, Draft
from tools.documents.headers import (
    NEVER_CODES,
    Kind,
    code_header_rank,
    header_kind,
    header_words,
    is_oss_export,
    read_role,
)
from tools.documents.ownership import answered_status
from tools.reading.codes import ADDRESS, EDITIONS
from tools.reading.names import has_legal_form, is_legal_form
from tools.reading.places import is_postcode_of, provinces_in
from tools.reading.profile_words import read_foreign_owned, read_locations, read_scale

SAMPLE_SIZE = 200
_FIVE_DIGITS = re.compile(r"\d{5}\b")
_FOUR_DIGITS = re.compile(r"\d{4}")
_JAKARTA_POSTCODE = re.compile(r"1[0-4]\d\d0")
_SHORT_VALUES: list[tuple[Kind, Callable[[str], object]]] = [
    ("ownership", lambda cell: read_foreign_owned(cell) is not None and not has_legal_form(cell)),
    ("scale", read_scale),
    ("role", lambda cell: read_role(cell) and " " not in cell),
    ("province", lambda cell: read_locations(cell) or None),
]


@dataclass(slots=True, eq=False)
class Column:
    index: int
    header: str
    kind: Kind | None
    sample: list[tuple[str, Line]]
    doubted: bool = False
    """A doubt speaks for the whole column, so its cells need none."""

    @property
    def label(self) -> str:
        laps, letter = divmod(self.index, 26)
        letters = (chr(64 + laps) if laps else "") + chr(65 + letter)
        return f'"{shorten(" ".join(self.header.split()), 40)}"' if self.header else letters

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(cell)) for cell, _ in self.sample) / max(1, len(self.sample))

    @property
    def variety(self) -> int:
        return len({cell for cell, _ in self.sample})


def lay_out(
    header: tuple[str, ...], body: list[Line], cells: CellReader, draft: Draft
) -> dict[Kind | None, list[Column]]:
    """The columns that are not empty, by their kind."""
    columns = []
    for index, values in enumerate(zip_longest(*(line.cells for line in body))):
        if filled := list(compress(range(len(body)), values)):
            name = header[index] if index < len(header) else ""
            sample = [(values[n], body[n]) for n in filled[:: 1 + len(filled) // SAMPLE_SIZE]]
            columns.append(Column(index, name, header_kind(name), sample))
    for column in columns:
        _check_header(column, cells)
        if is_oss_export(header) and column.kind in (None, "vague"):
            column.kind = "other"
    _weigh_code_headers(columns, cells, draft)
    _find_code_columns(columns, cells, draft)
    for column in columns:
        if column.kind in (None, "vague"):
            column.kind = _kind_of_values(column, columns, cells)
            _doubt_about_names(column, columns, cells, draft)
        elif column.kind == "description" and _holds_titles(column, columns, cells):
            column.kind = "title"
    for column in _of("id", columns):
        if column.variety > 1 and not _of("client", columns):
            column.kind = "client"  # With no names, their numbers still keep clients apart.
    return {kind: _of(kind, columns) for kind in {column.kind for column in columns}}


def _check_header(column: Column, cells: CellReader) -> None:
    """Overrules a header that the values belie."""

    def states_ownership(cell: str) -> bool:
        return not has_legal_form(cell) and answered_status(column.header, cell) is not None

    def opens_with_code(cell: str) -> bool:
        return bool(LIKE_A_CODE.fullmatch(cell.split()[0])) and not ADDRESS.search(cell)

    if column.kind == "code" and not column.share(lambda cell: re.search(r"\d", cell)):
        column.kind = "vague"
    if column.kind in (None, "vague", "other") and column.share(PERSONAL.search) > 0.3:
        column.kind = "personal"
    if column.kind not in (None, "vague", "client", "description"):
        return
    if column.share(is_legal_form) > 0.5:
        column.kind = "form"
    elif column.kind == "client" and column.share(states_ownership) > 0.7:
        column.kind = "ownership"
    elif read_role(column.header) and (
        max(column.share(cells.has_known_code), column.share(opens_with_code)) > 0.3
    ):
        column.kind = "code"  # "Kegiatan Pendukung"


def _weigh_code_headers(columns: list[Column], cells: CellReader, draft: Draft) -> None:
    """A bare "Kode" also heads row numbers and postcodes, so its values must bear it out."""
    filled = [
        c
        for c in columns
        if c.kind not in (*NEVER_CODES, "province") and c.share(cells.has_known_code)
    ]
    best = max((code_header_rank(c.header) for c in _of("code", filled)), default=0)
    for column in _of("code", columns):
        rank, known = code_header_rank(column.header), column.share(cells.has_known_code)
        if rank == 2 or (rank == best and _has_titles(column, cells)):
            continue
        has_rival = any(other is not column for other in filled)
        one_a_client = column.variety > 1 and any(
            other.variety == column.variety
            for other in columns
            if other.kind == "client" or other.share(has_legal_form) > 0.5
        )
        like_postcodes = column.share(_JAKARTA_POSTCODE.fullmatch) == 1
        like_ids = _counts_up(column) and (one_a_client or (known < 1 and column.variety > 5))
        if (
            rank < best
            or like_ids
            or (like_postcodes and (has_rival or one_a_client))
            or (known < 0.5 and (has_rival or column.variety > 2))
            or _beside_its_city(column)
        ):
            column.kind = "other"
        if (column.kind == "other" or like_postcodes) and column.share(_FOUR_DIGITS.search):
            _doubt_about_codes(column, column.sample[0], draft)


def _counts_up(column: Column) -> bool:
    numbers = [int(cell) for cell, _ in column.sample if re.fullmatch(r"\d{1,9}", cell)]
    steps = {after - before for before, after in pairwise(dict.fromkeys(numbers))}
    return column.variety > 2 and steps == {1}


def _has_titles(column: Column, cells: CellReader) -> bool:
    titled = sum(
        any(cells.titles.resemble(other, cell.zfill(5)) for other in line.filled)
        for cell, line in column.sample
    )
    return 2 * titled > len(column.sample)


def _find_code_columns(columns: list[Column], cells: CellReader, draft: Draft) -> None:
    """Among the columns that no header settles."""
    known = cells.has_known_code
    headed = bool(_of("code", columns))
    open_kinds = (None, "vague") if headed else (None, "vague", "title", "description")
    shares = {c.index: c.share(known) for c in columns if c.kind in open_kinds}
    candidates = [column for column in columns if shares.get(column.index)]
    if not headed and not candidates:
        # Mistyped codes, or 2020 ones with no official catalogue loaded, still deserve an answer.
        for column in columns:
            if column.kind is None and column.share(_FIVE_DIGITS.match) > 0.7:
                column.kind = "code" if len(columns) < 3 and not column.header else "other"
                _doubt_about_codes(column, column.sample[0], draft)
    least = 0.3 if len(candidates) == 1 and not headed else 0.5
    likely = {c for c in candidates if shares[c.index] >= least and not _beside_its_city(c)}
    unlike_postcodes = {c for c in likely if c.share(_JAKARTA_POSTCODE.fullmatch) < 1}
    by_index = {column.index: column for column in columns}
    for column in candidates:
        # A header that is merged, or outgrown, also covers the columns to its right.
        follows_codes = by_index.get(column.index - 1, column).kind == "code"
        if headed:
            unnamed = not column.header or column.kind == "vague"
            is_code = column in unlike_postcodes and follows_codes and unnamed
            is_sure = is_code
        else:
            is_code = column in (unlike_postcodes or likely)
            has_rival = len(unlike_postcodes) > 1 and len(columns) > len(unlike_postcodes)
            is_sure = column in unlike_postcodes and shares[column.index] > 0.7 and not has_rival
        if is_code or column.share(lambda cell: cell[0].isdigit()) > 0.5:
            column.kind = "code" if is_code else "other"
        if not is_sure:
            _doubt_about_codes(column, next(x for x in column.sample if known(x[0])), draft)
    for column in columns if _of("code", columns) else ():
        is_open = column.kind in (None, "vague") and not column.doubted
        if is_open and column.share(LIKE_A_CODE.fullmatch) > 0.5:
            _doubt_about_codes(column, column.sample[0], draft)


def _doubt_about_codes(column: Column, example: tuple[str, Line], draft: Draft) -> None:
    shown = f"{column.label} ({shorten(example[0], 30)})"
    kind = "files.read_as_codes" if column.kind == "code" else "files.not_read_as_codes"
    doubt = Remark(kind, column=shown)
    draft.doubt(doubt, example[1])
    column.doubted = True


def _doubt_about_names(
    column: Column, columns: list[Column], cells: CellReader, draft: Draft
) -> None:
    """Bare words beside codes could name clients, which decides what is audited together."""
    if column.kind == "client" and column.share(has_legal_form) < 0.5 and not _of("form", columns):
        kind = "files.read_as_names"
    elif (
        column.kind in (None, "title")
        and _of("code", columns)
        and not any(other.kind == "client" or other.share(has_legal_form) for other in columns)
        and not _holds_titles(column, columns, cells)
    ):
        kind = "files.not_read_as_names"
    else:
        return
    doubt = Remark(kind, column=column.label)
    draft.doubt(doubt, column.sample[0][1])


def _of(kind: Kind | None, columns: list[Column]) -> list[Column]:
    return [column for column in columns if column.kind == kind]


def _beside_its_city(column: Column) -> bool:
    matching = sum(
        cell.isdigit() and any(is_postcode_of(cell, p) for p in _provinces(line.cells))
        for cell, line in column.sample
    )
    return matching > 0.7 * len(column.sample)


@lru_cache(maxsize=SAMPLE_SIZE * 2)
def _provinces(cells: tuple[str, ...]) -> list[str]:
    return provinces_in("\t".join(cell for cell in cells if not cell.isdigit()))


def _holds_titles(column: Column, columns: list[Column], cells: CellReader) -> bool:
    code_columns = sorted(_of("code", columns), key=lambda c: abs(c.index - column.index))[:5]
    matching = sum(
        any(
            cells.titles.resemble(cell, given.code)
            for code_column in code_columns
            for given in cells.read(cell_at(line, code_column)).codes
        )
        for cell, line in column.sample
    )
    return 2 * matching > len(column.sample)


def _kind_of_values(column: Column, columns: list[Column], cells: CellReader) -> Kind | None:
    code_columns, has_client = _of("code", columns), bool(_of("client", columns))
    if not column.header and code_columns and column.share(EDITIONS.get) == 1:
        return "edition"
    is_name = header_words(column.header) in ("nama", "name")
    follows_form = any(form.index == column.index - 1 for form in _of("form", columns))
    if follows_form and not has_client and (is_name or not column.header):
        return "client"
    if column.share(lambda cell: re.search(r"[^\W\d]{2}", cell) and "@" not in cell) < 0.5:
        return "other"
    if _holds_titles(column, columns, cells):
        return "title"
    if not has_client and column.share(has_legal_form) >= 0.5:
        return "client"
    for kind, reader in _SHORT_VALUES:
        if column.share(reader) > 0.7 and column.share(lambda cell: len(cell.split()) > 3) < 0.3:
            return kind
    if column.share(ADDRESS.search) > 0.5:
        return "other"
    if column.header and not is_name:
        return "title" if header_kind(column.header) == "code" and code_columns else None
    if not code_columns:
        return "client" if is_name else "description"
    before_codes = column.index < code_columns[0].index
    if not is_name and column.share(_reads_as_a_sentence) > 0.5:
        return "description"
    repeats = column.variety < 0.7 * len(column.sample)
    if not has_client and (before_codes or is_name or repeats):
        return "client"
    return "other" if before_codes else "title"


def _reads_as_a_sentence(cell: str) -> bool:
    words = cell.split()
    return len(words) > 6 or 2 * sum(word.islower() for word in words) >= max(3, len(words))


def cell_at(line: Line, column: Column | None) -> str:
    return line.cells[column.index] if column and column.index < len(line.cells) else ""
