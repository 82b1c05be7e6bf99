"""Which numbers in running text are codes, which are not, and which could be."""

import re
from dataclasses import dataclass, field, replace

from tools.base.remarks import Remark
from tools.base.text import shorten
from tools.documents.cells import LIKE_A_CODE, CellReader, lead_up
from tools.documents.document import Line, joined
from tools.documents.notarial import in_pasal_3, plain_texts
from tools.documents.titles import letters
from tools.kbli.company import GivenCode
from tools.reading.codes import ADDRESS, find_codes
from tools.reading.places import is_postcode_of, provinces_in
from tools.reading.spans import words_of

_NUMBER = re.compile(r"(?<!\d)\d{4,6}(?!\d)")
_SCANNED_NUMBER = re.compile(
    r"\b(?!(?:19|20)\d\d\b)(?=(?:[^\W\d]*\d){3})\w{4,6}\b|(?<!\d)\d{5}(?!\d)"
    r"|(?<![\w.,/-])(?P<remnant>\d\d(?!\d\d)\w{0,2})\b(?![.,/-]\w|\.)"
)
_SPACED = re.compile(r"(?<![\d.,])(?:\d\d[. ]\d{3}|\d(?: \d){4})(?!\d|[.,]\d{1,3}\b(?!\.))")
# The words that announce codes. Earlier codes, or a page's number, may stand between.
_CUE = re.compile(
    r"\b(?:kbli|lapangan usaha indonesia|kode(?: (?:kegiatan|bidang))?(?: usaha)?|(kelompok))"
    r"(?:[\s:,()/&-]|\b(?:no\.?|nomor|tahun|202[05]|\d{4,6}|\d\d\.\d{3}|dan|serta|atau|and)(?!\w)"
    r"|(?<=\r)\d{1,3}(?=[ -]*\r))*+$",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(?:\bdengan|[,(])\s*(?:nomor|no\.?)[\s:]*$", re.IGNORECASE)
_CHANGE = re.compile(r"\b(?:menjadi|semula|menggantikan|dengan)\W+$", re.IGNORECASE)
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
_ON_ACTIVITIES = re.compile(r"(?i)kbli|(?:kegiatan|bidang|lapangan)\s+usaha|maksud\s+dan")
_SHARES = re.compile(r"(?i)\s*(?:lembar|saham)\b")
_IN_A_SENTENCE = re.compile(r"\b[a-z]{4,}\W+\d{5}")
_COLUMN_GAP = re.compile(r"(?<!\bdan)(?<!\band)(?<=[^\s,;.&/:–-])\s+$")
_END_OF_TITLE = re.compile(
    r"(?i:\b(?:jln?\.|kode pos|(?:kelompok ini|yang) mencakup))|\bJalan (?=.{0,40}\bNo\b)"
)


@dataclass(slots=True)
class Numbers:
    """Those of one line."""

    text: str
    codes: list[GivenCode] = field(default_factory=list)
    doubtful: list[str] = field(default_factory=list)
    misread: list[Remark] = field(default_factory=list)
    """Those of a scan that no title bears out."""

    @property
    def doubt(self) -> Remark | None:
        unread = Remark("files.maybe_a_code", codes=", ".join(self.doubtful))
        return joined([*self.misread, unread if self.doubtful else None])


def confirmed(
    given: GivenCode, after: str, before: str, cells: CellReader
) -> tuple[GivenCode | None, Remark | None]:
    """A misread digit can be another valid code, so in a scan the title has to agree."""
    code, title = cells.titles.meant(given.code, after, before)
    if code == given.code:
        return replace(given, title=title if title in cells.titles[code] else given.title), None
    if code:
        return None, Remark("files.misread", number=given.code, code=code, title=title)
    return None, Remark(
        "files.unconfirmed", text=shorten(f"{given.code} {given.title}".strip(), 60)
    )


def find_numbers(lines: list[Line], cells: CellReader, typed: bool) -> list[Numbers]:
    texts = plain_texts(lines)
    # A reference can wrap, so it is sought in the whole text, where "\r" parts the lines.
    whole = "\r".join(texts)
    quoted = cells.references(set(_NUMBER.findall(whole)))
    whole = _NUMBER.sub(lambda number: "" if lead_up(number) in quoted else number[0], whole)
    found = _scan(_without_references(whole, keep_pointers=False), lines, cells, typed)
    with_pointers = _without_references(whole, keep_pointers=True)
    held = {given.code for line in found for given in line.codes}
    if not held and any(in_pasal_3(texts)):
        return _scan(with_pointers, lines, cells, typed)
    explained = held.union(cells.references(held).values())
    for line, text in zip(found, with_pointers, strict=True):
        pointed = (number for number in _NUMBER.findall(text) if number not in line.text)
        line.doubtful += [n for n in pointed if n in cells.titles and n not in explained]
        line.misread = [x for x in line.misread if dict(x.params).get("code") not in held]
    return found


def _without_references(whole: str, keep_pointers: bool) -> list[str]:
    """A pointer, "termasuk dalam kelompok 46511", is also how some deeds give their own codes."""

    def blank(found: re.Match[str]) -> str:
        is_pointer = not found[0].lower().startswith(("lihat", "tidak"))
        return found[0] if keep_pointers and is_pointer else re.sub(r"\d", "", found[0])

    return _CROSS_REFERENCE.sub(blank, whole).split("\r")


def _scan(texts: list[str], lines: list[Line], cells: CellReader, typed: bool) -> list[Numbers]:
    quotes = "kelompok ini mencakup" in " ".join(" ".join(texts).lower().split())
    article = in_pasal_3([line.text for line in lines])
    is_deed = any(article)
    found = []
    for index, (text, inside) in enumerate(zip(texts, article, strict=True)):
        expected = (inside or not is_deed) and not (quotes and _IN_A_SENTENCE.search(text))
        above, below = "\r".join(texts[max(0, index - 10) : index]), texts[index + 1 : index + 9]
        place = _Place(cells, above[-600:], " ".join(below)[:300], expected, inside, typed)
        found.append(line := place.read(text, lines[index].scanned))
        # The rest of a deed is full of postcodes, shares and the numbers of other papers.
        if is_deed and not inside and not _ON_ACTIVITIES.search(above[-200:] + text):
            line.doubtful.clear()
    return found


@dataclass(frozen=True, slots=True)
class _Place:
    """Where a line stands. Where no code is expected, one needs a title or a cue."""

    cells: CellReader
    above: str
    below: str
    expected: bool
    in_pasal_3: bool
    typed: bool

    def read(self, text: str, scanned: bool) -> Numbers:
        line = Numbers(_SPACED.sub(self._closed_up, text))
        plain = {given.code: given for given in find_codes(line.text)}
        for number in (_SCANNED_NUMBER if scanned else _NUMBER).finditer(line.text):
            start, end = number.span()
            before, after = line.text[max(0, start - 200) : start], line.text[end : end + 300]
            code, given = number[0].zfill(5), plain.get(number[0])
            if scanned:
                self._judge_scanned(line, number, given, before, after)
            elif title := self.cells.titles.opening(code, f"{after} {self.below}"):
                line.codes.append(GivenCode(code, title, given.edition if given else None))
            elif len(number[0]) == 5:
                self._judge(line, code, given, before, after)
            elif LIKE_A_CODE.fullmatch(number[0]) and self._is_listed(before, after):
                is_certain = self.typed or self.expected or self._is_cued(before)
                lost_a_zero = is_certain and code in self.cells.titles and not after[:1].isalpha()
                if lost_a_zero and not self.cells.read(number[0]).doubt:
                    line.codes.append(GivenCode(code))
                else:
                    line.doubtful.append(number[0])
        return line

    def _judge_scanned(
        self, line: Numbers, found: re.Match[str], given: GivenCode | None, before: str, after: str
    ) -> None:
        """Its title follows it in the same item, or else stands between it and the last code."""
        if found["remnant"] and not self.in_pasal_3:
            return
        number = found[0]
        ends_an_item = re.match(r"\W*[;)]|\.\W*$", after) and not re.search(r"\w{3}", after)
        following = "" if ends_an_item else f"{after} {self.below}".partition(";")[0]
        preceding = re.split(r"\d{5}", f"{self.above} {before}")[-1]
        is_other = not given and re.fullmatch(r"\d{5}", number)  # An amount or a postcode.
        is_listed = self.in_pasal_3 or (
            number in self.cells.titles and not letters(before) and letters(after)
        )
        is_due = self._is_cued(before) or (is_listed and self.expected and not is_other)
        code, doubt = confirmed(
            given or GivenCode(number), following, preceding if is_due else "", self.cells
        )
        if code:
            line.codes.append(code)
        elif doubt and ((is_due and not found["remnant"]) or doubt.kind == "files.misread"):
            line.misread.append(doubt)

    def _judge(
        self, line: Numbers, code: str, given: GivenCode | None, before: str, after: str
    ) -> None:
        is_known = code in self.cells.titles
        follows_a_code = line.codes and _CHANGE.search(before)
        numbers_an_activity = self.in_pasal_3 and _NUMBERED.search(f"{self.above} {before}")
        cued = self._is_cued(before) or (is_known and (follows_a_code or numbers_an_activity))
        if cued and not given:
            # "Nomor" would make it another kind of number, but for the cue further back.
            given = next((x for x in find_codes(code + after)[:1] if x.code == code), None)
        # An address is over once it has had its postcode.
        context = re.split(r"\d{5}", f"{self.above[-150:]} {before}".replace("\r", " "))[-1]
        in_address = _ends_an_address(code, context, wrapped=not before.strip())
        if not given:
            if self.in_pasal_3 and not in_address and not _SHARES.match(after):
                line.doubtful.append(code)
            return
        title = _END_OF_TITLE.split(given.title)[0].strip(" ,")
        wrapped = self.cells.titles.closing(code, f"{self.above} {before}")
        title = wrapped if wrapped and letters(title) in letters(wrapped) else title
        vouched = cued or self.cells.titles.resemble(title, code) or "kbli" in context[-20:].lower()
        after_a_title = line.codes and line.codes[-1].title and _COLUMN_GAP.search(before)
        in_later_column = after_a_title and not self.in_pasal_3
        if vouched or (self.expected and not in_address and not in_later_column):
            line.codes.append(replace(given, title=title))
        elif not in_address or (is_known and "pos" not in words_of(context)[-1:]):
            line.doubtful.append(code)

    def _is_cued(self, before: str) -> bool:
        cue = _CUE.search(f"{self.above}\r{before}"[-200:])
        return cue is not None and (self.expected or not cue[1])

    def _is_listed(self, before: str, after: str) -> bool:
        """It stands where a code would: after a cue, alone, or among others in a list."""
        opens = re.search(r"(^\W*(\w{1,2}[.)])?|[(\t]|\d{4}(,|;| dan| and))\s*$", before)
        in_a_list = (self.typed or self.in_pasal_3) and opens and not re.match(r"[-./]\w", after)
        alone = self.expected and not (before + after).strip()
        return bool(in_a_list or alone or self._is_cued(before))

    def _closed_up(self, number: re.Match[str]) -> str:
        """46511 for "46.511", where that is no amount."""
        code = re.sub(r"\D", "", number[0])
        before = number.string[max(0, number.start() - 200) : number.start()]
        after = number.string[number.end() : number.end() + 300]
        found = find_codes(before + code + after) if code in self.cells.titles else []
        could_be_one = code in [given.code for given in found]
        is_code = (
            self._is_cued(before)
            or (could_be_one and (self.in_pasal_3 or self._is_listed(before, after)))
            or self.cells.titles.opening(code, f"{after} {self.below}")
        )
        return code if is_code else number[0]


def _ends_an_address(number: str, context: str, wrapped: bool) -> bool:
    if ADDRESS.search(context) and any(is_postcode_of(number, p) for p in provinces_in(context)):
        return True
    last_words = " ".join(context.split()[-3:])
    return wrapped and number not in [given.code for given in find_codes(f"{last_words} {number}")]
