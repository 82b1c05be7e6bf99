import io
from importlib.util import find_spec

import pytest
from PIL import Image

from bot.views.wording import word
from tests.sample_files import make_pdf
from tests.sample_papers import make_deed, make_nib, make_photo, make_scan
from tests.tools.documents.reading import CATALOGUE, doubts, lists, read
from tools.base.language import Language
from tools.base.remarks import Problem
from tools.documents.cells import CellReader
from tools.documents.document import Line
from tools.documents.numbers import find_numbers
from tools.documents.titles import Titles

needs_ocr = pytest.mark.skipif(not find_spec("rapidocr"), reason="OCR needs Python 3.14 or older")


def refusal(data, name):
    with pytest.raises(Problem) as refused:
        read(data, name)
    return word(refused.value.remark, Language.EN)


@needs_ocr
def test_a_scanned_deed_is_read_as_far_as_pasal_3_and_a_wrong_digit_is_asked_about():
    items = ["56101 Rumah Makan", "10110 Potong Unggas", "47111 Sesuatu", "Kebun Jagung (01111)"]
    scan = make_scan(make_deed(items, pages=3, on_page=1), skew=1.5, turn=180, show_through=True)
    document = read(scan, "akta.pdf")
    assert lists(document) == {"PT CONTOH RASA": "56101 01111"}
    note, misread, unconfirmed = doubts(document)
    assert "scan, page 1 (read up to page 1)" in note
    assert "reads 10110, but the title beside it is that of 10120" in misread
    assert "reads 47111 Sesuatu" in unconfirmed


@needs_ocr
def test_a_photo_of_an_annex():
    nib = make_nib([("56101", "Rumah Makan"), ("01111<br/>(Pendukung)", "Kebun Jagung")])
    photo = make_photo(nib, 2, dpi=110, slant=0.06, turn=90, watermark=True)
    (company,) = read(photo, "annex.jpg").companies
    assert [(x.code, x.role) for x in company.codes] == [("56101", "main"), ("01111", "supporting")]
    assert company.profile.provinces == ["Bali"]


@needs_ocr
def test_a_picture_of_something_else():
    assert "no KBLI codes" in refusal(make_photo(make_pdf("Menu 56101"), 1, "PNG", dpi=72), "a.png")


@pytest.mark.parametrize("item", ["b. Toko Swalayan (47m);", "- 47 Toko Swalayan;"])
def test_a_code_whose_digits_ran_together_is_asked_about(item):
    texts = ["Pasal 3", "10. Rumah Makan (56101), buka 24 jam;", item]
    lines = [Line("p. 1", n, (text,), scanned=True) for n, text in enumerate(texts)]
    _, whole, damaged = find_numbers(lines, CellReader(CATALOGUE), typed=False)
    assert ([given.code for given in whole.codes], whole.doubt) == (["56101"], None)
    assert not damaged.codes and "that of 47111" in word(damaged.doubt, Language.EN)


def test_a_huge_picture_is_refused_by_its_header():
    Image.new("1", (9000, 9000)).save(output := io.BytesIO(), "PNG")
    assert "65 megapixels" in refusal(output.getvalue()[:200], "a.png")


def test_without_the_engine(monkeypatch):
    monkeypatch.setattr("tools.documents.pages.find_spec", lambda name: None)
    assert "Python 3.11 to 3.14" in refusal(make_photo(make_pdf("a"), 1, dpi=72), "a.jpg")


@pytest.mark.parametrize(
    ("number", "after", "before", "meant"),
    [
        ("10110", "Potonq Hewan; 10120 Potong Unggas", "", "10110"),
        ("10110", "Potong Unggas", "Potong Hewan", "10120"),
        ("101200", "", "b. Potong Unggas, dengan kode", "10120"),
        ("10110", "Potong", "", ""),
    ],
)
def test_which_code_a_title_bears_out(number, after, before, meant):
    assert Titles(CATALOGUE).meant(number, after, before)[0] == meant
