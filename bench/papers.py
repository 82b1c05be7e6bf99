"""The readers on made-up papers: `python -m bench.papers [texts|scans|speed]…`. Needs KBLI_SOURCE.

PAPERS_FONT may name a TrueType font with old-style numerals, for the deeds.
"""

import io
import os
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from reportlab.pdfbase import pdfmetrics, ttfonts

from tests import sample_papers as papers
from tests.sample_files import make_xlsx
from tools.base.remarks import Problem
from tools.documents.document import Document, Upload
from tools.documents.reader import read_upload
from tools.documents.titles import letters
from tools.kbli.catalogue import Catalogue, Edition, Entry
from tools.kbli.official import read_official
from tools.kbli.sources import fetch_files

PLACES = {
    "Bali": "Kab. Gianyar",
    "Nusa Tenggara Barat": "Kab. Lombok Tengah",
    "Kepulauan Riau": "Kota Batam",
    "Jawa Timur": "Kota Surabaya",
}
WEAR: dict[str, dict[str, Any]] = {
    "100 dpi, skewed, show-through": {"dpi": 100, "skew": 1.4, "show_through": True},
    "300 dpi, black and white": {"dpi": 300, "skew": -0.7, "black_and_white": True},
    "72 dpi, watermark": {"dpi": 72, "watermark": True},
    "150 dpi, on its side": {"dpi": 150, "turn": 90, "skew": 0.5},
    "150 dpi, upside down": {"dpi": 150, "turn": 180},
    "photographed at an angle": {"dpi": 150, "slant": 0.07, "skew": -3},
}


def sample(catalogue: Catalogue, seed: int, count: int, edition: Edition = 2020) -> list[Entry]:
    return random.Random(seed).sample(catalogue.leaves(edition), count)


def read(data: bytes, catalogue: Catalogue, name: str = "paper.pdf") -> Document:
    try:
        return read_upload(Upload(name, data), catalogue)
    except Problem as problem:
        return Document(name, (), (), (problem.remark,))


def text_papers(
    catalogue: Catalogue, seed: int
) -> Iterator[tuple[str, bytes, list[Any], set[str]]]:
    chance = random.Random(seed)
    looks: dict[str, Any] = {x: chance.random() < 0.6 for x in ("ruled", "centred", "repeat")}
    looks["size"] = chance.choice([6, 7, 8, 9])
    entries = sample(catalogue, seed, chance.choice([1, 3, 12, 40]))
    roles = ["supporting" if chance.random() < 0.3 else "main" for _ in entries]
    provinces = [chance.choice(list(PLACES)) for _ in entries]
    rows = [
        (
            entry.code + "<br/>(Pendukung)" * (role == "supporting"),
            entry.title,
            f"Jl. Contoh {'Raya ' * chance.randrange(6)}, {PLACES[place]}, Provinsi {place}"
            "<br/>Kode Pos: 10110",
        )
        for entry, role, place in zip(entries, roles, provinces, strict=True)
    ]
    ruled = "ruled" if looks["ruled"] else "unruled"
    nib = papers.make_nib(rows, wide=chance.random() < 0.5, scopes=chance.random() < 0.5, **looks)
    expected = [(e.code, e.title, role) for e, role in zip(entries, roles, strict=True)]
    yield f"NIB, {ruled}", nib, expected, {*provinces, "DKI Jakarta"}
    expected = [(e.code, e.title, None) for e in entries]
    old = papers.make_old_nib([(e.code, e.title) for e in entries], **looks)
    yield f"old NIB, {ruled}", old, expected, {"Kepulauan Riau"}
    described = [(e.code, e.title, e.description) for e in entries]
    yield f"profile, {ruled}", papers.make_profile(described, **looks), expected, {"Jawa Barat"}


def texts(catalogue: Catalogue) -> None:
    tally: dict[str, Counter[str]] = {}
    for seed in range(40):
        for kind, data, expected, provinces in text_papers(catalogue, seed):
            document = read(data, catalogue)
            found = [(x.code, x.title, x.role) for c in document.companies for x in c.codes]
            tally.setdefault(kind, Counter()).update(
                files=1,
                codes_right=[x[0] for x in found] == [x[0] for x in expected],
                titles_and_roles_right=letters(str(found)) == letters(str(expected)),
                provinces_right=[{*c.profile.provinces} for c in document.companies] == [provinces],
                no_warning=not document.doubts,
            )
    for kind, counts in sorted(tally.items()):
        print(f"{kind}: {dict(counts)}")


def deed_of(entries: list[Entry], style: int, **form: Any) -> bytes:
    if style % 2 and "PAPERS_FONT" in os.environ:
        pdfmetrics.registerFont(ttfonts.TTFont("old-style", os.environ["PAPERS_FONT"]))
        form["font"] = "old-style"
    item = ("{0} {1}", "{0} {1}", "{1} (KBLI {0})")[style % 3]
    return bytes(papers.make_deed([item.format(e.code, e.title) for e in entries], **form))


def scans(catalogue: Catalogue) -> None:
    for seed, (name, wear) in enumerate(WEAR.items()):
        entries = sample(catalogue, seed, 10)
        rows = [(entry.code, entry.title) for entry in entries]
        for kind, pdf in (
            ("deed", deed_of(entries, seed + 1, pages=3, on_page=1)),
            ("NIB", papers.make_nib(rows, centred=seed % 2 == 1, scopes=seed % 3 == 1)),
        ):
            document = read(papers.make_scan(pdf, **wear), catalogue)
            found = {given.code for company in document.companies for given in company.codes}
            right = len(found.intersection(code for code, _ in rows))
            asked = sum(bool(row.remark) for row in document.rows)
            names = [company.name for company in document.companies]
            print(
                f"{kind}, {name}: {right} of 10, {len(found) - right} wrong, {asked} asked, {names}"
            )


def oss_export(catalogue: Catalogue, rows: int) -> bytes:
    """A row for each document, as in a regency's export of licences."""
    chance, entries = random.Random(0), sample(catalogue, 0, 400)
    header = """Nama Perusahaan,Nib,Day of Tanggal Terbit Oss,Propinsi,Kab Kota,Kd Resiko,Kbli
        ,Uraian Jenis Perizinan,Nama Dokumen,Uraian Kewenangan,Uraian Status Respon"""
    table = [[name.strip() for name in header.split(",")]]
    for row in range(rows):
        holder, code = row * 7 // 10, chance.choice(entries[: chance.choice([40, 400])]).code
        who = [f"WARUNG CONTOH {holder % 19_000}", str(10**12 + holder), "13/02/22"]
        licence = ["Sertifikat Standar", "Persyaratan Dasar", "Bupati", "Terbit otomatis"]
        table.append([*who, "Bali", "Kab. Badung", "MR", code, *licence])
    return bytes(make_xlsx(table))


def speed(catalogue: Catalogue) -> None:
    entries = sample(catalogue, 0, 10)
    codes = [entry.code for entry in catalogue.leaves(2020)] * 3
    clauses = [f"Menghapus KBLI {a} dan semula KBLI {b}" for a, b in pairwise(codes[:4001])]
    wide = io.StringIO()
    print("Klien", *(f"KBLI {n}" for n in range(2000)), sep=",", file=wide)
    print("PT Contoh", *codes[:2000], sep=",", file=wide)
    files = {
        f"16 scanned pages, Pasal 3 on page {page}.pdf": papers.make_scan(
            deed_of(entries, 0, pages=16, on_page=page), skew=1
        )
        for page in (3, 15)
    }
    files["4,000 clauses.txt"] = "\n".join(["Pasal 3", *clauses]).encode()
    files["2,000 code columns.csv"] = wide.getvalue().encode()
    files["30,000 rows.xlsx"] = oss_export(catalogue, 30_000)
    for name, data in files.items():
        wall, cpu = time.monotonic(), time.process_time()
        document = read(data, catalogue, name)
        print(
            f"{name}: {time.monotonic() - wall:.1f} s ({time.process_time() - cpu:.1f} s of CPU), "
            f"{sum(len(company.codes) for company in document.companies):,} codes"
        )


if __name__ == "__main__":
    official = Catalogue(*read_official(fetch_files(os.environ["KBLI_SOURCE"])), {})
    for part in (texts, scans, speed):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part(official)
