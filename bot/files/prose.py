"""Codes in running text: an NIB and its annex, a deed, or a typed list."""

import re
from dataclasses import replace
from itertools import pairwise

from bot.files.cells import CellReader, words_of
from bot.files.document import Line
from bot.files.draft import Draft
from bot.files.headers import header_kind, is_header, is_label
from bot.files.names import labelled_name, leading_name, mentioned_name
from tools.kbli.codes import ADDRESS, find_codes, stated_edition
from tools.kbli.company import GivenCode, Profile
from tools.kbli.places import is_postcode_of, provinces_in
from tools.kbli.profile_words import read_foreign_owned, read_province, read_scale

_NUMBER = re.compile(r"(?<!\d)\d{4,5}(?!\d)")
# Deeds quote official descriptions, which point to the codes that an activity does not cover.
_CROSS_REFERENCE = re.compile(
    r"\b(?:lihat|(?:dalam|pada|di|ke|termasuk)\s+(?:sub)?(?:kelompok|golongan)|tersebut\s+dalam"
    r"|(?:dimasukkan|dicakup|diklasifikasikan)\s+(?:ke\s+)?(?:dalam|pada|di))"
    r"(?:\s+(?:kelompok|subgolongan))?\s+\d{4,5}"
    r"(?:(?:\s*\([^()]{0,150}\))?(?:,|\s|dan|atau|-|s\.?d\.?|sampai|dengan|kelompok){1,8}\d{4,5}"
    r"(?![ \t]*[-–:]?[ \t]*(?-i:[A-Z])))*"
    r"|\btidak\s+mencakup[^.;]{0,300}\(\d{5}\)",
    re.IGNORECASE,
)
_NAMED_IN_A_DEED = re.compile(r"\bbernama\W+((?:perseroan terbatas\W+)?(?:PT|CV)\b.{0,300})", re.I)
_IN_A_SENTENCE = re.compile(r"\b[a-z]{4,}\W+\d{5}")
_COLUMN_GAP = re.compile(r"(?<!\bdan)(?<!\band)(?<=[^\s,;.&/:–-])\s+$")
_END_OF_TITLE = re.compile(
    r"(?i:\b(?:jln?\.|kode pos|(?:kelompok ini|yang) mencakup))|\bJalan (?=.{0,40}\bNo\b)"
)


def read_prose(
    lines: list[Line], cells: CellReader, draft: Draft, typed: bool, client: str = ""
) -> None:
    """A typed list keeps all its lines and repeats; an NIB repeats a code for each location."""
    texts = _texts(lines)
    whole = " ".join(" ".join(texts).split())
    quotes = "kelompok ini mencakup" in whole.lower()
    found = [
        _codes(texts, index, cells, inside and not (quotes and _IN_A_SENTENCE.search(texts[index])))
        for index, inside in enumerate(_in_pasal_3(texts))
    ]
    known = sum(
        any(given.code in cells.titles or text.startswith(given.code) for given in codes)
        for text, (codes, _) in zip(texts, found, strict=True)
    )
    if typed and 10 * known < len(lines) and not (known and "kbli" in " ".join(texts).lower()):
        _read_descriptions(lines, draft)
        return
    pairs = list(zip(texts, found, strict=True))
    edition = stated_edition(" ".join(text for text, (codes, _) in pairs if not codes))
    names = _names(texts, [bool(codes) for codes, _ in found], client)
    seen = set()
    for line, name, (text, (codes, doubtful)) in zip(lines, names, pairs, strict=True):
        if not codes and len(text) < 40:
            edition = stated_edition(text) or edition
        draft.describe(name, _profile(text, has_codes=bool(codes)))
        stated = stated_edition(text[: text.find(codes[0].code)]) if codes else None
        codes = [replace(given, edition=given.edition or stated or edition) for given in codes]
        new = [given for given in codes if typed or (name, given.code, given.edition) not in seen]
        seen |= {(name, given.code, given.edition) for given in codes}
        if new or doubtful:
            numbers = ", ".join(doubtful)
            doubt = draft.say(
                f"{numbers} looks like a postcode or another number, and was not read as a code",
                f"{numbers} tampaknya kode pos atau angka lain, dan tidak dibaca sebagai kode",
            )
            draft.add(line, name, new, doubt=doubt if doubtful else "")
        elif codes:
            draft.pass_over(line, "skipped", draft.say("already listed", "sudah tercantum"))
        elif typed or re.search(r"\b\d{5}\b", line.text):
            draft.pass_over(line, "skipped")
    if deed := _NAMED_IN_A_DEED.search(whole):
        seat = re.search(r"berkedudukan (di .{0,40})", deed[1], re.IGNORECASE)
        foreign = read_foreign_owned(" ".join(re.findall(r"(?i)dalam rangka .{0,40}", whole)))
        draft.describe(names[0], Profile(foreign, None, read_province(seat[1]) if seat else None))
    elif len(set(names)) == 1:
        statuses = re.findall(r"(?i)status penanaman modal\W+(\w+)", whole)  # The label may wrap.
        draft.describe(names[0], Profile(read_foreign_owned(" ".join(statuses))))
    if re.search(r"(?i)\bsemula\b", whole) and known:
        draft.doubt(
            draft.say(
                "This looks like an amendment: codes from before and after it were all read",
                "Ini tampaknya perubahan: kode sebelum dan sesudahnya dibaca semua",
            )
        )


def _read_descriptions(lines: list[Line], draft: Draft) -> None:
    for line in lines:
        if line is lines[0] and is_label(line.text):
            draft.pass_over(line, "heading")
        else:
            draft.add(line, "", [], line.text if re.search(r"[^\W\d]", line.text) else "")


def _texts(lines: list[Line]) -> list[str]:
    """Each line without cross-references, and without a table's postcode and amount columns."""
    texts = []
    ignored: set[int] = set()
    for line in lines:
        if len(line.cells) == 1:
            ignored = set()
        elif is_header(line):
            ignored = {n for n, cell in enumerate(line.cells) if header_kind(cell) == "other"}
        kept = (cell for n, cell in enumerate(line.cells) if cell and n not in ignored)
        texts.append(re.sub(r"-{3,}", " ", "\t".join(kept)).replace("\r", ""))
    # A reference can wrap, so it is sought in the whole text, where "\r" parts the lines.
    whole = _CROSS_REFERENCE.sub(lambda found: re.sub(r"\d", "", found[0]), "\r".join(texts))
    return whole.split("\r")


def _in_pasal_3(texts: list[str]) -> list[bool]:
    """Where a deed lists its activities; everywhere, for a text with no such article."""
    headings = [re.fullmatch(r"(?i)\W*pasal\s*(\d+)\W*", text) for text in texts]
    if not any(heading and heading[1] == "3" for heading in headings):
        return [True] * len(texts)
    article = ""
    return [(article := heading[1] if heading else article) == "3" for heading in headings]


def _codes(
    texts: list[str], index: int, cells: CellReader, expected: bool
) -> tuple[list[GivenCode], list[str]]:
    """The line's codes and its doubtful numbers. Where none is expected, a code needs a title."""
    text = texts[index]
    if expected and re.fullmatch(r"\d{4}", text) and f"0{text}" in cells.titles:
        text = f"0{text}"
    plain = {given.code: given for given in find_codes(text)}
    codes, doubtful = [], []
    above = " ".join(texts[max(0, index - 3) : index])[-300:]
    below = " ".join(texts[index + 1 : index + 30])[:600]
    for number in _NUMBER.finditer(text):
        start, end = number.span()
        code, before = f"{int(number[0]):05}", text[max(0, start - 200) : start]
        given = plain.get(code) if len(number[0]) == 5 else None
        if title := _official_title(text[end : end + 300], below, cells.titles.get(code, [])):
            codes.append(GivenCode(code, title, given.edition if given else None))
        elif given:
            title = _END_OF_TITLE.split(given.title)[0].strip(" ,")
            # An address is over once it has had its postcode.
            context = re.split(r"\d{5}", f"{above} {before}")[-1]
            vouched = cells.resembles_title(title, code) or "kbli" in context[-20:].lower()
            in_address = _ends_an_address(code, context, wrapped=not before.strip())
            in_later_column = codes and codes[-1].title and _COLUMN_GAP.search(before)
            if vouched or (expected and not in_address and not in_later_column):
                codes.append(replace(given, title=title))
            elif not in_address or (code in cells.titles and "pos" not in words_of(context)[-1:]):
                doubtful.append(code)
    return codes, doubtful


def _official_title(after: str, below: str, titles: list[str]) -> str:
    """The title that starts beside a code, though a table wraps it between other cells' text."""
    beside = _letters(_END_OF_TITLE.split(after if after.strip() else below)[0])
    written = f"{after} {below}"
    for title in sorted(titles, key=len, reverse=True) if beside else []:
        letters, rest = _letters(title), iter(words_of(written))
        in_order = (word in rest for word in words_of(title) if not word.isdigit())
        starts_alike = beside[: len(letters)] == letters[: len(beside)]
        if starts_alike and (_letters(written).startswith(letters) or all(in_order)):
            return title
    return ""


def _letters(text: str) -> str:
    return re.sub(r"[\W\d]", "", text.lower())


def _ends_an_address(number: str, context: str, wrapped: bool) -> bool:
    if ADDRESS.search(context) and any(is_postcode_of(number, p) for p in provinces_in(context)):
        return True
    last_words = " ".join(context.split()[-3:])
    return wrapped and number not in [given.code for given in find_codes(f"{last_words} {number}")]


def _names(texts: list[str], has_codes: list[bool], client: str) -> list[str]:
    """Whose each line is. A deed has one company, whatever others it mentions."""
    if deed := _NAMED_IN_A_DEED.search(" ".join(" ".join(texts).split())):
        return [mentioned_name(deed[1])] * len(texts)
    names = list(map(labelled_name, texts))
    if not any(names):
        names = list(map(leading_name, texts))
    for index, (text, below) in enumerate(pairwise(texts)):
        in_capitals = re.fullmatch(r"(?!KBLI|NIB|PM|LAMPIRAN)[A-Z &]+", below)
        if names[index].isupper() and ":" in text and in_capitals:
            names[index] += f" {below}"  # A long name wraps.
    opening = texts[: has_codes.index(True) + 1] if any(has_codes) else []
    current = next(filter(None, [*names[: len(opening)], *map(mentioned_name, opening)]), "")
    if not current and len(set(names) - {""}) == 1:
        current = max(names)
    return [(current := name or current) or client for name in names]


def _profile(text: str, has_codes: bool) -> Profile:
    """Only from labelled lines: titles and small print also speak of scale and foreign capital."""
    label, value = [*re.split(r"[:\t]", text, maxsplit=1), ""][:2]
    kind = header_kind(label) if len(label) < 50 else None
    names_company = not has_codes and mentioned_name(text) and len(text) < 100
    states_status = re.match(r"(?i)\W*(\d+\W+)?(status|jenis)\b", text)
    states_ownership = (kind == "ownership" and value) or states_status or names_company
    place = re.search(r"(?i)\bprovinsi .{0,30}", text)
    return Profile(
        read_foreign_owned(value or text) if states_ownership else None,
        read_scale(value or text) if re.match(r"(?i)\W*(\d+\W+)?(skala|scale)\b", text) else None,
        read_province(place[0] if place else value if kind == "province" else ""),
    )
