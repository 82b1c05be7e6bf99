import pytest

from bot.views.wording import word
from tests.sample_files import make_pdf, make_xlsx, make_zip, workbook_with_a_cell_at
from tests.tools.documents.reading import read
from tools.base.language import Language
from tools.base.remarks import Problem
from tools.documents.document import MAX_BYTES, MAX_PAGES, MAX_ROWS, Upload
from tools.documents.reader import read_lines

OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


REFUSED = [
    ("empty.xlsx", lambda: b"", "empty"),
    ("blank.csv", lambda: " \n,,\n", "empty"),
    ("blank.pdf", lambda: make_pdf("", ""), "empty"),
    ("locked.pdf", lambda: make_pdf("56101", encrypted=True), "encrypted"),
    ("locked.xlsx", lambda: OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    ("old.doc", lambda: OLD_OFFICE + "WordDocument".encode("utf-16-le"), "unsupported"),
    ("files.zip", lambda: make_zip({"a.csv": "56101"}), "unsupported"),
    ("photo.pdf", lambda: b"\xff\xd8\xff\xe0", "corrupt"),
    ("moving.gif", lambda: b"GIF89a", "JPEG, PNG or PDF"),
    ("cut.xlsx", lambda: make_xlsx([[56101]])[:900], "corrupt"),
    ("cut.pdf", lambda: b"%PDF-1.7 56101", "corrupt"),
    ("bytes.csv", lambda: bytes(range(256)) * 8, "corrupt"),
    ("shared.xlsx", lambda: "<!DOCTYPE html>\n<html>56101</html>", "sign-in"),
    ("quote.csv", lambda: 'Klien,KBLI\n"PT A,56101\nPT B,47111', "quotation mark"),
    ("across.csv", lambda: "PT A,PT B\n56101,47111", "side by side"),
    ("big.csv", lambda: b"1" * (MAX_BYTES + 1), "20 MB"),
    ("long.csv", lambda: "KBLI\n" + "56101\n" * (MAX_ROWS + 1), "50,000 rows"),
    ("long.pdf", lambda: make_pdf(*["56101"] * (MAX_PAGES + 1)), "200 pages"),
    ("far.xlsx", lambda: workbook_with_a_cell_at("XFD400"), "cells"),
]


@pytest.mark.parametrize(("name", "build", "cause"), REFUSED, ids=[case[0] for case in REFUSED])
def test_the_file_and_the_cause_are_named(name, build, cause):
    with pytest.raises(Problem) as refusal:
        read(build(), name)
    assert cause in word(refusal.value.remark, Language.EN).removeprefix(name)
    assert all(word(refusal.value.remark, say).startswith(name) for say in Language)


@pytest.mark.parametrize(
    "data",
    [make_xlsx([["toko"]]), make_pdf("toko"), OLD_OFFICE, b"\x89PNG", bytes(range(256)), b"a\x01b"],
    ids=range(6),
)
def test_only_text_is_read_as_lines(data):
    with pytest.raises(Problem) as refusal:
        read_lines(Upload("queries.txt", data))
    assert dict(refusal.value.remark.params)["cause"].kind in ("files.not_text", "files.corrupt")


def test_unpacked_size(monkeypatch):
    monkeypatch.setattr("tools.documents.formats.MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(Problem) as refusal:
        read(make_xlsx([[56101]]), "a.xlsx")
    assert "unpacks" in word(refusal.value.remark, Language.EN)


def test_headings_and_empty_rows_do_not_count_towards_the_limit():
    assert len(read("KBLI\n" + "56101\n\n" * MAX_ROWS).companies[0].codes) == MAX_ROWS
