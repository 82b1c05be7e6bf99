"""Reads the three published files into entries, mending their transcription debris."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

import ftfy

from tools.kbli.catalogue import Entry
from tools.kbli.sources import LEAVES_2025, LEVELS_2020, LEVELS_2025

# The 2020 file does not say which category holds a division: each category's first division.
_CATEGORY_STARTS_2020 = {
    "01": "A", "05": "B", "10": "C", "35": "D", "36": "E", "41": "F", "45": "G",
    "49": "H", "55": "I", "58": "J", "64": "K", "68": "L", "69": "M", "77": "N",
    "84": "O", "85": "P", "86": "Q", "90": "R", "94": "S", "97": "T", "99": "U",
}  # fmt: skip

_TITLE_TAIL = re.compile(r"^[^a-z]+(?=Kelompok ini )")
_NEXT_HEADING = re.compile(r"(?<=[.;]) (?:[A-V]|\d{2,5}) [A-Z]{5,}[ ,;]+[A-Z]{3,}.*")
_PAGE_HEADER = re.compile(r"\b[A-Z]{5,}(?:,? [A-Z]{2,})* \d{3,4}\b")
_SPACE_IN_BRACKETS = re.compile(r"(?<=\() | (?=\))")
_WORD = re.compile(r"[a-z]+")


def read_official(files: Mapping[str, bytes]) -> tuple[list[Entry], list[tuple[str, str]]]:
    """Every entry of both editions, and the (2020, 2025) conversion pairs."""
    rows = list(csv.DictReader(io.StringIO(files[LEAVES_2025].decode("utf-8-sig"))))
    leaves = [
        Entry(2025, code, _tidy(row["Judul KBLI 2025"]), _tidy(row["Uraian KBLI 2025"]), code[:4])
        for row in rows
        if (code := row["Kode KBLI 2025"])
    ]
    conversions = {
        (old, row["Kode KBLI 2025"])
        for row in rows
        for old in re.findall(r"(?m)^(\d{5}) - ", row["Padanan KBLI 2020"])
    }
    old = list(_entries_2020(files[LEVELS_2020]))
    words = Counter(word for e in leaves + old for word in _WORD.findall(e.description))
    upper = [
        replace(entry, description=_rejoin_words(entry.description, words))
        for entry in _upper_levels_2025(files[LEVELS_2025])
    ]
    return upper + leaves + old, sorted(conversions)


def _upper_levels_2025(data: bytes) -> Iterator[Entry]:
    category = None
    for item in json.loads(data):
        code = item["code"]
        if code.isalpha():
            category, parent = code, None
        else:
            parent = category if len(code) == 2 else code[:-1]
        if len(code) < 5:
            title = re.sub(
                r"(?i)\b(ytdl|ybdi)\b", lambda m: m[0].upper(), item["title"].capitalize()
            )
            yield Entry(2025, code, _tidy(title), _tidy(item["description"]), parent)


def _entries_2020(data: bytes) -> Iterator[Entry]:
    for item in json.loads(data)["data"]:
        code = item["kode"]
        parent = code[:-1] or None
        if len(code) == 2:
            parent = _CATEGORY_STARTS_2020[max(s for s in _CATEGORY_STARTS_2020 if s <= code)]
        title, description = (
            _tidy(ftfy.fix_text(item[key], unescape_html=True)) for key in ("judul", "deskripsi")
        )
        yield Entry(2020, code, title.removeprefix(f"[{code}]").strip(), description, parent)


def _tidy(text: str) -> str:
    text = " ".join(text.split())
    for debris in (_TITLE_TAIL, _NEXT_HEADING, _PAGE_HEADER, _SPACE_IN_BRACKETS):
        text = debris.sub("", text)
    return " ".join(text.split())


def _rejoin_words(text: str, known: Counter[str]) -> str:
    """Text from the PDF has spaces inside words ("kosm etik"); the clean files know the words."""

    def rejoin(pair: re.Match[str]) -> str:
        left, right = pair[1], pair[2]
        broken = known[left + right] > 0 and not (known[left] and known[right])
        return left if broken else pair[0]

    return re.sub(r"\b([a-z]+) (?=([a-z]+)\b)", rejoin, text)
