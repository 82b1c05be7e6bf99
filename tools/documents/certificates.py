"""What the state issues: an NIB with its annex, or the ministry's (AHU) profile of a company."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from rapidfuzz import fuzz, process

from tools.base.remarks import Remark
from tools.documents.cells import CellReader
from tools.documents.dating import KBLI_2025_IN_OSS, RISK_BASED_OSS, month_in
from tools.documents.document import TABLE_HEADER, Line
from tools.documents.draft import Draft
from tools.documents.headers import label_and_value, read_role
from tools.documents.notarial import is_pasal_3
from tools.documents.numbers import confirmed, find_numbers
from tools.documents.prose import read_prose
from tools.documents.titles import letters
from tools.kbli.catalogue import Edition
from tools.kbli.company import GivenCode, Place, Profile, State
from tools.reading.codes import EDITIONS
from tools.reading.names import has_legal_form
from tools.reading.places import distinct, places_in
from tools.reading.profile_words import read_foreign_owned, read_scale

# By the letters of their labels, since a scan loses spaces.
_FIELDS = {
    label: field
    for field, labels in {
        "name": "namapelakuusaha namaperusahaan namaperseroan namabadanusaha namapemilikusaha",
        "address": "alamat alamatkantor alamatkantorkorespondensi alamatperusahaan alamatusaha",
        "province": "provinsi",
        "regency": "kabupaten kabupatenkota",
        "status": "statuspenanamanmodal statuspenanaman jenispenanamanmodal",
        "company": "jenisperseroan",
        "scale": "skalausaha",
    }.items()
    for label in labels.split()
}
_NIB = re.compile(r"(?im)^[\W\d]*nomor ?induk ?berusaha(?:\W*NIB)?\W*(\d{13}\b)?")
_DATED = re.compile(r"(?im)^\W*(?:diterbitkan|dikeluarkan|ditetapkan|perubahan).{0,80}")
_YEAR = re.compile(r"(?i)KBLI\W*(?:tahun\W*)?(2017|2020|2025)")


def read_papers(lines: list[Line], cells: CellReader, draft: Draft, typed: bool) -> None:
    """A PDF may bind several papers. Each certificate names its holder on its first page."""
    papers: list[list[Line]] = []
    for _, group in groupby(_with_their_values(lines), lambda line: line.sheet):
        page = list(group)
        if not papers or {"name"} < {field for field, _ in _fields(page)}:
            papers.append([])
        papers[-1] += page
    for is_certificate, run in groupby(papers, _is_certificate):
        if not is_certificate:
            read_prose([line for paper in run for line in paper], cells, draft, typed)
        for paper in run if is_certificate else ():
            _read_certificate(paper, cells, draft)


def _with_their_values(lines: list[Line]) -> list[Line]:
    """A form may have ": value" below its label."""
    whole: list[Line] = []
    for line in lines:
        if whole and line.text.startswith(":") and len(whole[-1].cells) == 1:
            whole[-1] = replace(whole[-1], cells=(f"{whole[-1].text} {line.text}",))
        else:
            whole.append(line)
    return whole


def _is_certificate(lines: list[Line]) -> bool:
    """Not a deed or a list of clients, which may have a table or an NIB number too."""
    fields, text = set(_fields(lines)), "\n".join(line.text for line in lines)
    names = {value for field, value in fields if field == "name"}
    if any(is_pasal_3(line.text) for line in lines):
        return False
    rows, is_numbered = _rows(lines), bool(_NIB.search(text))
    has_sites = any(row.cells[3] for row in rows)
    is_official = (is_numbered and (rows or len(names) == 1)) or (has_sites and len(names) < 2)
    return bool(is_official or "company" in dict(fields) or "datakblitahun" in letters(text))


def _rows(lines: list[Line]) -> list[Line]:
    rows = (x for x in lines if len(x.cells) == len(TABLE_HEADER) and x.sheet.startswith("p. "))
    return [row for row in rows if row.cells != TABLE_HEADER and (row.cells[1] or row.cells[3])]


def _fields(lines: list[Line]) -> Iterator[tuple[str, str]]:
    """Plain text has no positions, so there only its capitals show that a name wraps."""
    for line, after in zip(lines, [*(x.text for x in lines[1:]), ""], strict=True):
        label, value = label_and_value(line.text)
        known = process.extractOne(
            letters(label), list(_FIELDS), scorer=fuzz.ratio, score_cutoff=87
        )
        field = known and _FIELDS[known[0]]
        if field and not value and not re.search(r"[:\t]", after):
            value = after  # It stands below its label.
        elif field == "name" and re.fullmatch(r"(?!KBLI|NIB|PM|LAMPIRAN)[A-Z &]+", after):
            value += f" {after}"
        if field and value:
            yield field, value


def _read_certificate(lines: list[Line], cells: CellReader, draft: Draft) -> None:
    rows = _rows(lines)
    loose = [line for line in lines if len(line.cells) == 1 or not rows]
    fields, text = dict(reversed(list(_fields(loose)))), "\n".join(line.text for line in loose)
    name, is_profile = fields.get("name", ""), "company" in fields or "datakbli" in letters(text)
    if is_profile and name and not has_legal_form(name):
        name = f"PT {name}"
    # A misread number would make two companies of one, so it counts only if every page agrees.
    numbers = set(filter(None, _NIB.findall(text)))
    name = draft.identify(name, numbers.pop() if len(numbers) == 1 else "")
    status = fields.get("status") or fields.get("company", "")
    foreign_owned = False if "nasional" in status.lower() else read_foreign_owned(status)
    places = _places(fields, [row.cells[3] for row in rows] or [text] * (not is_profile))
    draft.describe(name, Profile(foreign_owned, read_scale(fields.get("scale", "")), places))

    is_nib = not is_profile and bool(_NIB.search(text) or any(row.cells[3] for row in rows))
    edition = _edition(text, is_nib, rows)
    state: State | None = "on_nib" if is_nib else "in_deed" if is_profile else None
    has_marks = any("2025" in row.cells[0][5:] for row in rows)
    held: dict[tuple[str, Edition | None], tuple[Line, GivenCode]] = {}
    supporting = set(_under_a_supporting_heading(lines))
    found = [(row, *_read_row(row, cells, row in supporting)) for row in rows]
    for line, numbers_in in zip(loose, find_numbers(loose, cells, typed=False), strict=True):
        # Beside a table, only a code with its title or a row's number is one that it has lost.
        is_numbered = re.match(r"\d{1,3}\.?\s\d{5}\s", line.text)
        titled = [x for x in numbers_in.codes if x.title in cells.titles.get(x.code, [])]
        found += [
            (line, given, None)
            for given in (titled if rows and not is_numbered else numbers_in.codes)
        ]
        found += [
            (line, None, doubt)
            for doubt in (numbers_in.misread if rows else [numbers_in.doubt])
            if doubt
        ]
    for line, given, doubt in found:
        if not given:
            draft.add(line, name, [], doubt=doubt)
            continue
        is_unconverted = has_marks and given.title == cells.titles.of(given.code, 2020)
        year = given.edition or (2020 if is_unconverted else edition)
        given = replace(given, edition=year, state=state)
        first, earlier = held.setdefault((given.code, year), (line, given))
        held[given.code, year] = first, _merged(earlier, given)
    for line in [line for line in lines if line.cells == TABLE_HEADER][:1]:
        draft.pass_over(line, "heading")
    for line, given in held.values():
        draft.add(line, name, [given])


def _edition(text: str, is_nib: bool, rows: list[Line]) -> Edition | None:
    if len(printed := set(_YEAR.findall(text))) == 1 and not (is_nib and rows):
        return EDITIONS[printed.pop()]
    month = max(filter(None, map(month_in, _DATED.findall(text))), default=None)
    # An NIB keeps its first date of issue when OSS prints it again in the risk-based form.
    is_old_form = is_nib and "risiko" not in text.lower() and not any(x.cells[3] for x in rows)
    if is_old_form and (month < RISK_BASED_OSS if month else rows):
        return 2017
    return 2020 if is_nib and month and month < KBLI_2025_IN_OSS else None


def _under_a_supporting_heading(lines: list[Line]) -> Iterator[Line]:
    """An annex may have several tables, each under a lettered heading."""
    role = None
    for line in lines:
        if len(line.cells) == 1 and re.match(r"[A-H]\.\s?[A-Z]", line.text):
            role = read_role(line.text)
        elif role == "supporting":
            yield line


def _read_row(
    row: Line, cells: CellReader, is_supporting: bool
) -> tuple[GivenCode | None, Remark | None]:
    written, title, scope, _, status, _ = row.cells
    number, year = re.search(r"\w*\d\w*", written), _YEAR.search(written.replace(" ", ""))
    if not number or not (row.scanned or re.fullmatch(r"\d{4,5}", number[0])):
        return None, Remark("files.not_a_code", text=written or title)
    code = number[0][-5:] if row.scanned else number[0].zfill(5)
    is_supporting |= "pendukung" in letters(written) or "(pendukung)" in title.lower()
    official = cells.titles.opening(code, title)
    given = GivenCode(
        code,
        official if letters(official) == letters(title) else title,
        EDITIONS[year[1]] if year else None,
        "supporting" if is_supporting else "main" if row.cells[3] else None,
        scope=scope.strip("- "),
        licence_status=status.strip("- "),
    )
    return confirmed(given, title, "", cells) if row.scanned else (given, None)


def _merged(first: GivenCode, second: GivenCode) -> GivenCode:
    """An annex has a row for each location and scope of a code."""

    def both(one: str, other: str) -> str:
        return one if other in one else f"{one}; {other}".lstrip("; ")

    return replace(
        first,
        role="main" if second.role == "main" else first.role,
        scope=both(first.scope, second.scope),
        licence_status=both(first.licence_status, second.licence_status),
    )


def _places(fields: dict[str, str], sites: list[str]) -> tuple[Place, ...]:
    """Where it works, and its office's province if that is another."""

    def labelled(address: str) -> tuple[Place, ...]:
        parts = re.findall(r"(?i)\b(?:Prov|Kab|Kota\b)[^,]{0,50}", " ".join(address.split()))
        return places_in(", ".join(parts))

    seat = ", ".join(fields.get(field, "") for field in ("regency", "province"))
    office = places_in(seat) or labelled(fields.get("address", ""))
    places = {place for site in set(sites) for place in labelled(site)}
    provinces = {place.province for place in places}
    return distinct(places | {place for place in office if place.province not in provinces})
