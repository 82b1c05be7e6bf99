"""What a file turned out to hold, whatever its format."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Literal

from tools.base.remarks import Remark
from tools.kbli.company import Company

MAX_BYTES = 20_000_000
MAX_ROWS = 50_000
MAX_PAGES = 200
MAX_UNPACKED_BYTES = 150_000_000
MAX_CELLS = 5_000_000
MAX_PIXELS = 65_000_000
MAX_SCANNED_PAGES = 40

TABLE_HEADER = ("Kode KBLI", "Judul KBLI", "Ruang Lingkup", "Lokasi", "Status", "Keterangan")
"""The columns that are kept of a table on a page, whatever its own are called."""


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    data: bytes


@dataclass(frozen=True, slots=True)
class Line:
    """A non-empty row or paragraph, not yet understood."""

    sheet: str
    number: int
    cells: tuple[str, ...]
    scanned: bool = False

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def text(self) -> str:
        return "\t".join(self.filled)


@dataclass(frozen=True, slots=True)
class Row:
    """One non-empty row of a sheet, or one line of a document that holds a code."""

    sheet: str
    """The sheet's name, the page ("p. 2"), or empty."""
    number: int
    cells: tuple[str, ...]
    use: Literal["heading", "codes", "description", "skipped"]
    company: int | None = None
    """An index into `Document.companies`."""
    codes: tuple[str, ...] = ()
    description: str = ""
    remark: Remark | None = None
    """Why the row was skipped, or what is doubtful about it."""
    client: str = ""
    """Named even when the client has no codes, and so is no company."""

    @property
    def place(self) -> Remark:
        return place_of(self.sheet, self.number)


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    companies: tuple[Company, ...]
    """Each has at least one code."""
    rows: tuple[Row, ...]
    doubts: tuple[Remark, ...] = ()
    """What was ambiguous or left out, one line each, for the person who sent the file."""


def place_of(sheet: str, number: int) -> Remark:
    if sheet.startswith("p. ") and sheet[3:].isdigit():
        return Remark("files.page", page=sheet[3:])
    return Remark("files.sheet_row" if sheet else "files.row", sheet=sheet, row=number)


def about(subject: str | Remark, remark: Remark) -> Remark:
    return Remark("general.about", subject=subject, remark=remark) if subject else remark


def joined(remarks: Iterable[Remark | None]) -> Remark | None:
    every = list(dict.fromkeys(filter(None, remarks)))[:5]
    return reduce(lambda a, b: Remark("files.both", first=a, second=b), every) if every else None
