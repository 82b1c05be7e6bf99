"""Lines, labelled fields and tables of codes, from where the words of a page stand."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from tools.documents.document import TABLE_HEADER, Line

# A header's words, and which of `TABLE_HEADER` each names. The rest only mark where a column ends.
_KEPT = {"kode": 0, "judul": 1, "ruang": 2, "lokasi": 3, "status": 4, "legalitas": 4}
_KEPT |= {"keterangan": 5}
_LABELS = (*_KEPT, "no", "nama", "uraian", "bidang", "risiko", "jenis", "skala", "perizinan")
_HEADER_WORDS = (*_LABELS, "kbli", "usaha", "lingkup", "tingkat", "berusaha", "klasifikasi", "izin")
_CODE = re.compile(r"(?!\W?20[12]\d\b)(?=(?:\D*\d){3})\W?\w{4,6}(?:\W?$|\()")
_UNDER_A_CODE = re.compile(r"(?i)pendu|ukung|utama|kbl")


class Word(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    size: float

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2


class Page(NamedTuple):
    words: list[Word]
    picture: Callable[[], Any]
    """Drawn on demand, in the words' coordinates. A table's rules are found in it."""
    scanned: bool = False


class Layout:
    """Takes the pages in order, since a table and even a row may run on over the next."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._labels: dict[str, Word] = {}
        self.last_row: int | None = None
        """The index of the table row that the latest page ended in."""
        self._edge = 0
        self._ink: Any = None

    def add(self, number: int, page: Page) -> None:
        if not page.words:
            return
        self._page, self._sheet, self._ink = page, f"p. {number}", None
        runs_on, self.last_row = self.last_row, None
        for is_header, run in groupby(
            self._mark_headers(_lines(w for w in page.words if w.text)), lambda x: x[0]
        ):
            lines = [line for _, line in run]
            if is_header:
                self._labels = _labels(lines)
                self._emit([TABLE_HEADER])
                continue
            for fits, part in groupby(lines, self._fits_the_table):
                block = list(part)
                if not (fits and self._read_table(block, runs_on)):
                    self._emit(_fields(block))
                runs_on = None if self.last_row is not None else runs_on

    def _emit(self, rows: Iterable[tuple[str, ...]]) -> None:
        for cells in rows:
            self.lines.append(Line(self._sheet, len(self.lines) + 1, cells, self._page.scanned))

    def _mark_headers(self, lines: list[list[Word]]) -> Iterator[tuple[bool, list[Word]]]:
        for may_be, group in groupby(lines, _is_like_a_header):
            run = list(group)
            labels = _labels(run) if may_be else {}
            yield from ((bool(labels) and self._is_spaced(labels, run), line) for line in run)

    def _is_spaced(self, labels: dict[str, Word], lines: list[list[Word]]) -> bool:
        """Unlike the same words in a sentence. A scan's positions are too rough to tell."""
        code, title = labels["kode"], labels["judul"]
        before = max((w.right for line in lines for w in line if w.x < title.left), default=0)
        down = self._profile(range(int(title.y - title.size), int(title.y + title.size)), axis=0)
        is_ruled = (down[int(code.right) : int(title.left)] > 0.85).any()
        return self._page.scanned or title.left - before > title.size or bool(is_ruled)

    def _fits_the_table(self, line: list[Word]) -> bool:
        """Other text runs through the columns of numbers and codes."""
        return bool(self._labels) and not any(
            word.left < self._labels["kode"].right
            and re.search(r"[^\W\d]{4}", word.text)
            and not _UNDER_A_CODE.search(word.text)
            for word in line
            if not _is_activity_number(line)
        )

    def _read_table(self, lines: list[list[Word]], runs_on: int | None) -> bool:
        lines = [line for line in lines if not _is_activity_number(line)]
        words = [word for line in lines for word in line]
        code, title = self._labels["kode"], self._labels["judul"]
        limit = min((code.x + title.x) / 2, code.right + 3 * code.size)
        found = ([w for w in line if w.left < limit and _CODE.match(w.text)] for line in lines)
        codes = [word for each in found for word in each[-1:]]  # After the row's number.
        if not words or not (codes or runs_on is not None):
            return False
        top, bottom = words[0].y - words[0].size, words[-1].y + words[-1].size
        # Rules are sought beside the codes, as the words may go on below the table.
        beside = [
            y for w in codes or words[:1] for y in range(int(w.y - w.size), int(w.y + w.size))
        ]
        down = self._profile(beside, axis=0)
        across = [(word.left, word.right) for word in words]
        cuts = [_cut(a.right, b.left, across, down) for a, b in pairwise(self._labels.values())]
        edges = [0, *(edge for cut in cuts for edge in cut), len(down)]
        columns = dict(zip(self._labels, zip(edges[::2], edges[1::2], strict=True), strict=True))
        along = self._profile(range(int(code.left), int(max(code.right, title.right))), axis=1)
        for word in words:
            if columns["kode"][0] < word.x < columns["kode"][1]:
                along[int(word.y - word.size / 2) : int(word.y + word.size / 2)] = 0
        spans = [(word.y - word.size / 3, word.y + word.size / 3) for word in words]
        bands = [
            0.0,
            *(y for a, b in pairwise(codes) for y in _cut(a.y, b.y, spans, along)),
            bottom,
        ]
        rules = np.flatnonzero(along > 0.8)
        if codes:
            bands[0] = max(rules[rules < codes[0].y], default=top)
            bands[-1] = min(rules[rules > codes[-1].y], default=bottom)

        def row(start: float, end: float) -> list[str]:
            cells = [""] * len(TABLE_HEADER)
            inside = [word for word in words if start < word.y < end]
            for label in _KEPT.keys() & columns.keys():
                left, right = columns[label]
                cells[_KEPT[label]] = _text(_lines(w for w in inside if left < w.x <= right))
            return cells

        edge, first = int(columns["kode"][1]), bands[0] if codes else bottom
        if runs_on is not None and abs(edge - self._edge) < code.size:
            # What stands beside the table's rule, above any code, ends the last page's row.
            rule = self._profile(range(edge - 1, edge + 3), axis=1)
            ys = sorted(w.y for w in words if w.y < first and rule[int(w.y) % len(rule)])
            if ys:
                old, rest = self.lines[runs_on], row(ys[0] - 1, ys[-1] + 1)
                cells = tuple(f"{a} {b}".strip() for a, b in zip(old.cells, rest, strict=True))
                self.lines[runs_on], self.last_row = replace(old, cells=cells), runs_on
                first = ys[0] - code.size
        if not codes:
            return False
        self._emit(_fields([line for line in lines if line[0].y < first]))
        # Every other band is a code's. One between them with a title and a site has lost its code.
        rows = (tuple(row(*band)) for band in pairwise(bands))
        self._emit(cells for n, cells in enumerate(rows) if n % 2 == 0 or (cells[1] and cells[3]))
        self.last_row, self._edge = len(self.lines) - 1, edge
        self._emit(_fields([line for line in lines if line[0].y > bands[-1]]))
        return True

    def _profile(self, strip: Sequence[int], axis: int) -> Any:
        """For each line of pixels across the strip, the share of it that a thin stroke darkens."""
        from scipy import ndimage

        if self._ink is None:
            grey = np.asarray(self._page.picture().convert("L"), dtype=np.int16)
            self._ink = ndimage.grey_closing(grey, 7) - grey
        ink = self._ink.take(strip, axis=axis, mode="clip")
        ink = ndimage.maximum_filter1d(ink, 3, axis=1 - axis)  # Against a slight skew.
        # Rules may be pale, but those that show through from the back are paler than the page's.
        faintest = np.clip(0.4 * np.percentile(ink, 10, axis=axis).max(), 12, 30)
        return (ink > faintest).mean(axis=axis)


def _cut(
    low: float, high: float, spans: Sequence[tuple[float, float]], ink: Any
) -> tuple[float, float]:
    """Where one cell ends and the next begins: at the rules between, else the widest gap."""
    start, end = max(0, int(min(low, high))), int(max(low, high, 0)) + 1
    covered = np.zeros(end)
    for first, last in spans:
        covered[max(0, int(first)) : int(last) + 1] += 1
    covered, ink = covered[start:end], np.pad(ink, (0, end))[start:end]
    # A scan's words may overlap a rule, and their own strokes may line up like one.
    if (rules := np.flatnonzero(ink > np.where(covered == covered.min(), 0.8, 0.97))).size:
        return start + rules[0], start + rules[-1]
    edges = np.flatnonzero(np.diff(covered == covered.min(), prepend=False, append=False))
    _, middle = max((b - a, (a + b) / 2) for a, b in edges.reshape(-1, 2))
    return start + middle, start + middle


def _lines(words: Iterable[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.y):
        if not lines or word.y - lines[-1][0].y > min(word.size, lines[-1][0].size) * 0.55:
            lines.append([])
        lines[-1].append(word)
    return [sorted(line, key=lambda word: word.left) for line in lines]


def _text(lines: Iterable[Sequence[Word]]) -> str:
    return " ".join(word.text for line in lines for word in line)


def _fields(lines: list[list[Word]]) -> Iterator[tuple[str, ...]]:
    """Each line's text. A value that stands beside a label gets the lines that it wraps to."""
    index = 0
    while index < len(lines):
        line, index = lines[index], index + 1
        gaps = (n for n, (a, b) in enumerate(pairwise(line), 1) if b.left - a.right > b.size)
        split = next((n for n in gaps if re.search(r"[^\W\d]{3}", _text([line[:n]]))), 0)
        split = next((n for n, word in enumerate(line[:9]) if word.text[0] == ":"), split)
        if not split or ":" in _text([line[:split]])[:-1] or _text([line[split:]]) == ":":
            yield (_text([line]),)
            continue
        value, edge = [line[split:]], min(line[split].left, line[0].left + 12 * line[0].size)
        label, is_form = [line[:split]], line[split].text[0] == ":"
        while index < len(lines):
            below = lines[index]
            gaps = (
                n
                for n, (a, b) in enumerate(pairwise(below), 1)
                if a.right < edge < b.left - b.size / 2 and b.left - a.right > b.size
            )
            # The label may wrap beside its value, but another field has a colon or a number.
            cut = next(gaps, 0) if is_form and not re.search(r":|^\d", _text([below])) else 0
            if not _goes_on(value[-1], below[cut], edge):
                break
            label.append(below[:cut])
            value.append(below[cut:])
            index += 1
        yield (_text(label) + (" " if is_form else "\t") + _text(value),)


def _goes_on(above: list[Word], first: Word, edge: float) -> bool:
    is_below = first.y - above[0].y < 2 * first.size and first.left < above[-1].right
    return is_below and first.left > edge - first.size / 2 and first.text[0] != ":"


def _is_activity_number(line: list[Word]) -> bool:
    return bool(re.match(r"(?i)\W*nomor ?kegiatan ?usaha", _text([line])))


@lru_cache(maxsize=4096)
def _header_word(text: str) -> str:
    bare = re.sub(r"\W", "", text.lower())
    found = process.extractOne(bare, _HEADER_WORDS, scorer=fuzz.ratio, score_cutoff=75)
    return found[0] if found else "number" if re.fullmatch(r"\d{0,2}", bare) else ""


def _is_like_a_header(line: list[Word]) -> bool:
    known = sum(bool(_header_word(word.text)) for word in line)
    return known > 0.6 * len(line) and not re.search(r"\d{3}|:", _text([line]))


def _labels(lines: list[list[Word]]) -> dict[str, Word]:
    """From left to right, if they head a table of codes and titles."""
    words = sorted((word for line in lines for word in line), key=lambda word: word.x)
    names = [_header_word(word.text) for word in words]
    title = next((name for name in ("judul", "nama", "bidang", "uraian") if name in names), "")
    if "kbli" in names and "kode" not in names[: names.index("kbli") + 2]:
        names.insert(at := names.index("kbli"), "kode")
        words.insert(at, words[at])
    labels: dict[str, Word] = {}
    for name, word in zip(names, words, strict=True):
        # "Perizinan Berusaha" spans the columns that have labels of their own.
        if name in _LABELS and not (name == "perizinan" and "jenis" in names):
            labels.setdefault("judul" if name == title else name, word)
    order = [name for name in labels if name != "no"]
    return labels if order[:2] == ["kode", "judul"] and "kbli" in names else {}
