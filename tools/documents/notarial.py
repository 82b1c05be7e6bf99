"""A notary's habits, undone so that a deed reads like any other text.

Lines are joined by "\\r" while a pattern that may wrap is sought, and keep their number.
"""

import re

from tools.documents.document import Line
from tools.documents.headers import (
    NEVER_CODES,
    Kind,
    code_header_rank,
    header_kind,
    is_header,
    is_label,
)

# A scan reads the dashes around a heading as stray letters.
_ARTICLE = re.compile(
    r"(?:[^:;,]{0,30}[-–—=~]{2})?\W*(?:[A-Z][A-Z ,]+\W*)?(?i:p ?a ?s ?a ?[l1I]\s*(\d+)|(?-i:Pasal))"
    r"(?: \(\w+\))?(?:\W+[A-Z][A-Z ,]+)?(?:\W*|[ .]*[-–—=~]{2}.{0,40}| \W*\w\W*)"
)
_FILL = re.compile(r"[-–—=_]{2,}(?!>)")
_LIST_MARK = re.compile(r"^(\W*(?:(?:\d{1,2}\.)+|[A-Za-z][.-]))(?=\d{5}\b(?![-./]\w))")
_SPELLED_OUT = re.compile(
    r"(?<=\d{3})\s*\((?:nol|kosong|satu|dua|tiga|empat|lima|enam|tujuh|delapan|sembilan|se"
    r"|puluh|belas|ratus|ribu|titik|koma|[\s,.-]|(?<=\r)\d{1,3}(?=[ -]*\r)){4,}+\)(\s+[a-z]{3,})?",
    re.IGNORECASE,
)
_BEFORE = re.compile(r"\b(?:semula|sebelum(?:nya)?|lama|dihapus)\b", re.IGNORECASE)
_AFTER = re.compile(r"\b(?:menjadi|sesudah|setelah|baru|ditambah(?:kan)?)\b", re.IGNORECASE)


def is_pasal_3(text: str) -> bool:
    heading = _ARTICLE.fullmatch(text) if len(text) < 200 else None
    return heading is not None and heading[1] == "3"


def in_pasal_3(texts: list[str]) -> list[bool]:
    """Where a deed lists its activities. A CV's may do so in another article, under its title."""
    inside, marks = False, []
    for index, text in enumerate(texts):
        if is_article(text):
            around = " ".join(texts[max(0, index - 2) : index + 2])
            inside = is_pasal_3(text) or "MAKSUDDANTUJUAN" in around.replace(" ", "")
        marks.append(inside)
    return marks


def is_article(text: str) -> bool:
    return len(text) < 200 and bool(_ARTICLE.fullmatch(text))


def plain_texts(lines: list[Line]) -> list[str]:
    """Each line without dash fill, numbers spelled out, and a table's postcodes and amounts."""
    texts = []
    header: tuple[str, ...] = ()
    best = max((code_header_rank(x.cells[0]) for x in lines if _label_kind(x) == "code"), default=0)
    for line in lines:
        if len(line.cells) == 1:
            header = ()
        elif is_header(line) or _compares(line.cells):
            header = line.cells
        cells = _under(header, line.cells) if header and line.cells != header else line.cells
        kind = _label_kind(line)
        if kind == "id" or (kind == "code" and code_header_rank(line.cells[0]) < best):
            cells = line.cells[:1]  # "Kode Klien | 10110", or "Kode" in a form that has "KBLI".
        text = _FILL.sub(" ", "\t".join(filter(None, cells))).replace("\r", "")
        texts.append(_LIST_MARK.sub(r"\1 ", text))
    # The word after the spelling moves up beside the number, as it may be its unit.
    whole = _SPELLED_OUT.sub(
        lambda found: (f" {found[1].strip()}" if found[1] else "") + "\r" * found[0].count("\r"),
        "\r".join(texts),
    )
    return whole.split("\r")


def _compares(cells: tuple[str, ...]) -> bool:
    """The header "Semula | Menjadi"."""
    labels = [cell for cell in cells if len(cell) < 40 and not re.search(r"\d{5}", cell)]
    before, after = (set(filter(side.search, labels)) for side in (_BEFORE, _AFTER))
    return bool(before - after and after - before)


def _label_kind(line: Line) -> Kind | None:
    is_pair = len(line.cells) > 1 and is_label(line.cells[0]) and not is_header(line)
    return header_kind(line.cells[0]) if is_pair else None


def _under(header: tuple[str, ...], cells: tuple[str, ...]) -> tuple[str, ...]:
    has_codes, compares = "code" in map(header_kind, header), _compares(header)
    kept = []
    for label, cell in zip((*header, *[""] * len(cells)), cells, strict=False):
        may_be_codes = not has_codes and re.match(r"(?i)no(mor)?\b", label)
        if compares and _BEFORE.search(label):
            kept.append(f"semula: {cell} menjadi:")
        elif header_kind(label) not in NEVER_CODES or may_be_codes:
            kept.append(cell)
    return tuple(kept)
