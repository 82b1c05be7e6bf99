"""Which of the codes in a deed it takes away: "menghapus KBLI …", "semula … menjadi …"."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Literal

from tools.documents.notarial import is_article
from tools.reading.spans import verbose_pattern

Fate = Literal["held", "unsure", "replaced", "deleted"]
_FARTHEST = 3_000
"""From a verb to its first code."""

# The text is sought with "\r" between lines, "§" for an article's heading, and "#" for a code.
# Titles and descriptions use the same verbs, so most count only beside one of these objects.
_OBJECT = r"(?:\#|:|kbli|kode|codes?|(?:kegiatan|bidang)\s+usaha|kelompok)"
_DENIED = r"(?<!tidak\s)(?<!tanpa\s)(?<!not\s)(?<!bukan\s)"
_GONE = r"(?:dihapus(?:kan)?|dicabut|dihilangkan|ditiadakan|dicoret|removed|deleted)"
_INTRODUCES = r"(?:\s+[a-z]+){0,5}\s*(?::|adalah|yaitu|ialah)"
_DELETES = verbose_pattern(
    rf"""{_DENIED}\b(?:
        (?:(?:meng)?hapus(?:kan)?|penghapusan|mencabut|pencabutan|menghilangkan|meniadakan|mencoret
          |mengeluarkan|mengurangi|pengurangan|tidak\s+lagi|remov(?:es?|ing)|delet(?:es?|ing))
        (?=\W*\#|(?:\s+[\w()]+){{0,3}}\s*(?!\#){_OBJECT})
      | menghapus(?:kan)?(?=[^.;]{{0,150}}\#) | {_GONE}(?={_INTRODUCES}))"""
)
_WAS = verbose_pattern(
    rf"""\b(?:semula\b | sebelum\s+perubahan
      | (?:sebelumnya|formerly|previously|menggantikan|pengganti|replac(?:es|ing))
        (?=(?:\s+(?:berbunyi|adalah|dari))?\s*{_OBJECT}))"""
)
_NOW = verbose_pattern(
    rf"""\b(?:(?:sehingga|diubah|berubah|diganti|selanjutnya)\s+(?:\w+\s+){{0,8}}?(?:menjadi|berbunyi)
      | (?:menjadi|sekarang|kini|now|becomes?)(?=\W*(?:{_OBJECT}|sebagai|berbunyi)|\W*\r\W*§)
      | (?<=[\r,;#]) \W* menjadi | (?:setelah|sesudah)\s+perubahan | diganti(?:kan)?\s+dengan)"""
)
_TURN = verbose_pattern(
    rf"""{_NOW.pattern} | \b(?:menambah(?:kan)?|penambahan|(?:di)?tambah(?:kan)?
      |sehingga\s+(?:pasal|maksud)|mempertahankan|menggantinya|sedangkan
      |add(?:s|ing|ed)?|keep(?:s|ing)?)\b
      | \b(?:tetap|sehingga)(?=(?:\s+\w+){{0,2}}\s*{_OBJECT}) | (?<!mencakup)(?<!seperti):[ ]*\r"""
)
_HEADING = verbose_pattern("§")
# A line that ends in a comma or "dan", or is followed by one, has only wrapped.
_LINE_END = verbose_pattern(r"(?<!,)(?<!dan)(?<!kbli)\r(?!\W*(?:dan|serta)\b)")
_FULL_STOP = verbose_pattern(r"(?<!\bno)(?<!\b[a-z])(?<!\b\d)(?<!\b\d\d)\.(?=\s|$)")
_CLAUSE_END = verbose_pattern(rf"{_FULL_STOP.pattern} | ; | \r(?=\W*\w{{1,2}}[.)]\s)")
_CLAUSE_START = verbose_pattern(
    rf"{_CLAUSE_END.pattern} | {_LINE_END.pattern} | \btetap\b | {_TURN.pattern}"
)
_DELETED_AFTER = verbose_pattern(rf"\#[^#;§]{{0,150}}?{_DENIED}\b{_GONE}\b(?!{_INTRODUCES})")
_REPLACED_AFTER = verbose_pattern(
    r"""\#(?:[^#;§:]{0,150}?\b(?:(?:diubah|berubah|diganti(?:kan)?|disesuaikan|dikonversi)\s+
          (?:menjadi|dengan)(?=[^;§]{0,150}\#)
        | (?<!sehingga\s)menjadi(?=(?:\W|kode|kbli|2025|nomor)*\#))
      | \W*?(?:->|→|=>)(?=[^\r]*\#))"""
)
_REPLACES = verbose_pattern(
    r"\b(?:mengganti|replace)\b([^;§]{0,150}?\#[^#;§]{0,80}?)\b(?:dengan|with)\b"
)
_BOTH_WAYS = verbose_pattern(
    r"""\b(?:(?:pen|men)ambah\w*(?:\W|dan|atau)+(?:[pm]enghapus|[pm]engurang)\w*
      | (?:[pm]enghapus|[pm]engurang)\w*(?:\W|dan|atau)+(?:pen|men)ambah\w*)"""
)


def fates(texts: list[str], codes: list[list[str]]) -> list[dict[str, Fate]]:
    """For each line, what becomes of each of its codes."""
    mentions: list[tuple[int, str]] = []

    def mark(number: re.Match[str], index: int) -> str:
        if (code := number[0].zfill(5)) not in codes[index]:
            return number[0]
        mentions.append((index, code))
        return "#"

    text = "\r".join(
        "§"
        if is_article(line)
        else re.sub(r"(?<!\d)\d{4,5}(?!\d)", partial(mark, index=n), re.sub("[#§]", " ", line))
        for n, line in enumerate(texts)
    )
    places = [found.start() for found in re.finditer("#", text)]
    verdicts: list[Fate] = ["held"] * len(places)
    for start, end, fate in _passages(text):
        first, last = bisect_left(places, start), bisect_left(places, end)
        verdicts[first:last] = [fate] * (last - first)

    result: list[dict[str, Fate]] = [{} for _ in texts]
    deleted = set()
    for (index, code), fate in reversed(list(zip(mentions, verdicts, strict=True))):
        if fate == "deleted":
            deleted.add(code)  # Also from the old wording, quoted further up.
        if result[index].get(code) in (None, "replaced"):
            result[index][code] = "deleted" if code in deleted else fate
    return result


def _passages(text: str) -> Iterator[tuple[int, int, Fate]]:
    """A later one overrules an earlier one."""
    for cue in _WAS.finditer(text):
        yield from _old_wording(text, cue)
    for cue in _DELETES.finditer(text):
        yield from _deletion(text, cue.end())
    for cue in _REPLACES.finditer(text):
        yield *cue.span(1), "replaced"
    for cue in _REPLACED_AFTER.finditer(text):
        yield _clause_start(text, cue.start()), cue.start() + 1, "replaced"
    for cue in _DELETED_AFTER.finditer(text):
        if not _FULL_STOP.search(cue[0]):
            yield _clause_start(text, cue.start()), cue.start() + 1, "deleted"
    for cue in _BOTH_WAYS.finditer(text):
        yield cue.end(), _next(_CLAUSE_END, text, cue.end()), "unsure"


def _old_wording(text: str, cue: re.Match[str]) -> Iterator[tuple[int, int, Fate]]:
    start, first = cue.end(), text.find("#", cue.end(), cue.end() + _FARTHEST)
    lead = text[start : max(start, first)]
    if first < 0 or re.search(r"(?i)\bmenjadi\b", lead) or _NOW.search(lead):
        return  # Something else changes, such as the name or the seat.
    opens_a_list = re.match(r"[^.;]{0,80}:|\W*\r", lead)
    if not opens_a_list and _FULL_STOP.search(lead):
        return
    end = min(_next(_NOW, text, first), _next(_HEADING, text, first))
    clause_end = _next(_CLAUSE_END, text, first)
    if re.search(r"\((yang )?$", text[max(0, cue.start() - 6) : cue.start()]):
        yield start, text.find(")", start), "replaced"  # "46512 (semula 46511)"
    elif text.find("#", end) >= 0 and (opens_a_list or end <= clause_end + 2):
        yield start, end, "replaced"
    elif not opens_a_list and text.rfind("#", text.rfind("\r", 0, start) + 1, start) >= 0:
        yield start, min(clause_end, _next(_LINE_END, text, first)), "replaced"
    else:
        yield start, end if opens_a_list else clause_end, "unsure"


def _deletion(text: str, start: int) -> Iterator[tuple[int, int, Fate]]:
    first = text.find("#", start, start + _FARTHEST)
    lead = text[start : max(start, first)]
    if first < 0 or _FULL_STOP.search(lead) or _TURN.search(re.sub(":", "", lead)):
        return
    turn = _next(_TURN, text, first)
    end = min(turn, _next(_HEADING, text, first))
    if re.search(r":[ ]*\r|:\W*\w[.)]|\r\W*(\w[.)] |$)", lead):  # A list follows.
        sure = end if end == turn and text.find("#", end) >= 0 else _next(_FULL_STOP, text, first)
    else:
        sure = min(_next(_CLAUSE_END, text, first), _next(_LINE_END, text, first))
        end = min(end, _next(_FULL_STOP, text, first))
    yield sure, end, "unsure"
    yield start, min(sure, end), "deleted"


def _clause_start(text: str, position: int) -> int:
    floor = max(0, position - 500)
    return max((x.end() for x in _CLAUSE_START.finditer(text, floor, position)), default=floor)


def _next(pattern: re.Pattern[str], text: str, start: int) -> int:
    starts = _starts(pattern, text)
    return starts[bisect_left(starts, start)]


@lru_cache(maxsize=8)
def _starts(pattern: re.Pattern[str], text: str) -> list[int]:
    """Found once, as a search from each clause to the end of the text would be quadratic."""
    return [*(found.start() for found in pattern.finditer(text)), len(text)]
