import io

import pypdfium2
import pytest
from reportlab.platypus import SimpleDocTemplate, Table

from tests.sample_files import make_pdf
from tests.sample_papers import NUMBER, make_deed, make_nib, make_old_nib, make_profile
from tests.tools.documents.reading import TITLES, doubts, lists, read
from tools.kbli.company import GivenCode, Place

JAKARTA = Place("DKI Jakarta", "Kota Administrasi Jakarta Pusat")
LOOKS = [
    {},
    {"centred": True},
    {"centred": True, "ruled": False},
    {"repeat": False, "size": 7},
]


def company_of(data, name="paper.pdf"):
    document = read(data, name)
    assert doubts(document) == ()
    (company,) = document.companies
    return company


@pytest.mark.parametrize("looks", [*LOOKS, {"wide": True}, {"scopes": True, "centred": True}])
def test_an_annex_over_several_pages(looks):
    far = "Jl. Panjang Sekali 12, Kab. Lombok Tengah, Provinsi<br/>Nusa Tenggara<br/>Barat 10120"
    rows = [("56101", "Rumah Makan")] * 20 + [
        ("01111<br/>(Pendukung)", "Kebun<br/>Jagung", far),
        ("52291", "Jasa Urus Kiriman Barang"),
    ]
    name = "PT CONTOH RASA YANG NAMANYA TERLALU PANJANG UNTUK SATU BARIS SAJA BERSAMA"
    company = company_of(make_nib(rows, name, **looks))
    assert [(x.code, x.title, x.edition, x.role, x.state) for x in company.codes] == [
        ("56101", "Rumah Makan", 2020, "main", "on_nib"),
        ("01111", "Kebun Jagung", 2020, "supporting", "on_nib"),
        ("52291", "Jasa Urus Kiriman Barang", 2020, "main", "on_nib"),
    ]
    assert (company.name, company.nib) == (name, NUMBER)
    assert (company.profile.foreign_owned, company.profile.scale) == (True, "large")
    assert company.profile.locations == (
        Place("Bali", "Kabupaten Badung"),
        JAKARTA,
        Place("Nusa Tenggara Barat", "Kabupaten Lombok Tengah"),
    )


def test_scopes_and_licence_statuses_are_kept():
    site = "Provinsi Bali"
    rows = [
        ("56101<br/>(KBLI 2025)", "Rumah Makan", site, "Di bangunan tetap", "Terbit"),
        ("56101<br/>(KBLI 2025)", "Rumah Makan", site, "Di kapal", "Belum Terbit"),
        ("52291", "Jasa Urus Kiriman Barang"),
    ]
    new, old = company_of(make_nib(rows, dates=["2 Juli 2026"], scopes=True)).codes
    assert (new.scope, new.licence_status) == (
        "Di bangunan tetap; Di kapal",
        "Terbit; Belum Terbit",
    )
    assert (new.edition, old.edition) == (2025, 2020)


@pytest.mark.parametrize(
    ("dates", "edition"),
    [
        (["4 Juni 2019"], 2020),
        (["3 Maret 2026"], 2020),
        (["4 Juni 2019", "2 Agustus 2026"], None),
    ],
)
def test_an_nib_is_dated_by_its_last_amendment(dates, edition):
    (given,) = company_of(make_nib([("52291", "Kiriman")], dates=dates)).codes
    assert (given.title, given.edition) == ("Kiriman", edition)


@pytest.mark.parametrize(
    ("date", "edition"),
    [("02-05-2019", 2017), ("1 Februari 2021", None), ("9 Mei 2023", 2020), ("1 Mei 2026", None)],
)
def test_a_deed_is_dated_by_its_opening(date, edition):
    (given,) = company_of(make_deed(["52291 Kiriman"], date=date)).codes
    assert (given.edition, given.state) == (edition, "in_deed")


@pytest.mark.parametrize("looks", LOOKS)
def test_an_older_nib(looks):
    company = company_of(make_old_nib([("66126", "Tukar Uang"), ("56101", "Warung")], **looks))
    assert company.codes == (
        GivenCode("66126", "TUKAR UANG", 2017, state="on_nib"),
        GivenCode("56101", "WARUNG", 2017, state="on_nib"),
    )
    assert company.profile.locations == (Place("Kepulauan Riau", "Kota Batam"),)


@pytest.mark.parametrize("looks", LOOKS)
def test_a_profile_whose_descriptions_name_other_codes(looks):
    description = "Usaha ini lain dari yang ada di kelompok<br/>47111 Toko Swalayan.<br/>" * 12
    rows = [(code, TITLES[code], description) for code in ("56101", "56301", "01111")]
    company = company_of(make_profile(rows, **looks))
    assert [(x.code, x.title, x.edition) for x in company.codes] == [(*x[:2], 2025) for x in rows]
    assert (company.name, company.profile.foreign_owned) == ("PT CONTOH RASA", False)
    assert company.profile.provinces == ["Jawa Barat"]


@pytest.mark.parametrize("saved", [str, make_pdf])
def test_a_profile_with_values_below_their_labels(saved):
    text = "Nama Perseroan\n: CONTOH\nJenis Perseroan\n: PMA\nKode Pos\n: 10110\n56101 Rumah\nMakan"
    company = company_of(saved(text), "profil")
    assert [(given.code, given.title) for given in company.codes] == [("56101", "Rumah Makan")]
    assert (company.name, company.profile.foreign_owned) == ("PT CONTOH", True)


def test_an_nib_whose_table_has_lost_its_positions():
    front = "NOMOR INDUK BERUSAHA: 9120001156101\n1. Nama Pelaku Usaha : PT CONTOH\nKARGO"
    annex = "No. Kode KBLI Judul KBLI Lokasi\n1 56101 Rumah Makan Jl. Mawar, Kode Pos:\n10120"
    assert lists(read(make_pdf(front, annex), "nib.pdf")) == {"PT CONTOH KARGO": "56101"}


@pytest.mark.parametrize("labels", [("Kode KBLI", "Judul KBLI"), ("KBLI", "Bidang Usaha")])
def test_a_lettered_heading_gives_its_table_a_role(labels):
    parts = []
    for heading, code in ("A. Kegiatan Pendukung", "01111"), ("B. Risiko Rendah", "56101"):
        rows = [["No.", *labels, "Lokasi Usaha"], [1, code, TITLES[code], "Provinsi Bali"]]
        grid = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
        parts += [Table([[heading]], 400), Table(rows, [30, 80, 140, 150], style=grid)]
    SimpleDocTemplate(output := io.BytesIO()).build(parts)
    codes = company_of(output.getvalue()).codes
    assert [(x.code, x.role) for x in codes] == [("01111", "supporting"), ("56101", "main")]


def test_a_label_that_wraps_beside_its_value():
    rows = [
        ["NOMOR INDUK BERUSAHA: " + NUMBER],
        ["Nama Pelaku\nUsaha", ":", "PT CONTOH\nRASA"],
        ["Kode KBLI", ":", "56101"],
    ]
    SimpleDocTemplate(output := io.BytesIO()).build(
        [Table(rows, [110, 15, 200], style=[("VALIGN", (0, 0), (-1, -1), "TOP")])]
    )
    assert company_of(output.getvalue()).name == "PT CONTOH RASA"


def bound(*files, turn=0):
    whole = pypdfium2.PdfDocument.new()
    for data in files:
        whole.import_pages(pypdfium2.PdfDocument(data))
    for page in whole:
        page.set_rotation(turn)
    whole.save(output := io.BytesIO())
    return output.getvalue()


@pytest.mark.parametrize("turn", [0, 90])
def test_two_nibs_of_one_name_in_one_file(turn):
    first = make_nib([("46491", "Grosir")])
    second = make_nib([("47111", "Toko")], number="0220000000001")
    companies = read(bound(first, second, turn=turn), "nib.pdf").companies
    assert [(c.nib, *(x.code for x in c.codes)) for c in companies] == [
        (NUMBER, "46491"),
        ("0220000000001", "47111"),
    ]


def test_a_remark_names_its_page():
    (doubt,) = doubts(read(make_nib([("56101", "Rumah Makan"), ("561011", "Kedai")]), "nib.pdf"))
    assert doubt.startswith("Page 2: ") and "561011" in doubt


@pytest.mark.parametrize("heading", [". Pasal 3 -—. nana -—x", "nn --- Pasal 3 ---", "PASAL 3 i"])
def test_a_heading_with_noise(heading):
    text = "\n".join([heading, "- 56101 Warung;", "Pasal 4", *["Modal 10120 lembar"] * 20])
    assert lists(read(text, "akta.txt")) == {None: "56101"}


def test_a_row_that_has_lost_its_code_is_said():
    rows = [("56101", "Rumah Makan"), ("", "Kedai Minum"), ("47111", "Toko Swalayan")]
    document = read(make_nib(rows), "nib.pdf")
    assert lists(document) == {"PT CONTOH RASA": "56101 47111"}
    assert doubts(document) == ('Page 2: "Kedai Minum" was not read as a code.',)
