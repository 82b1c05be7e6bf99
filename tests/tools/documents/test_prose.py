import pytest

from tests.sample_files import make_docx, make_pdf
from tests.tools.documents.reading import lists, read
from tools.kbli.company import GivenCode

DEED = [
    "PT Contoh Induk, berkedudukan di Jakarta 10110",
    "Pasal 1",
    "Perseroan ini bernama “PT CONTOH RASA”, berkedudukan di Kabupaten Badung.",
    "Pasal 3",
    "a. Rumah Makan (56101), selain minuman, lihat kelompok",
    "56301 dan 47111;-----",
    "b. KBLI 46491",
    "Pasal 4",
    "Modal terbagi atas 10120 (sepuluh ribu seratus dua puluh) saham",
]


@pytest.mark.parametrize("data", [make_docx(*DEED), make_pdf("\n".join(DEED))], ids=["docx", "pdf"])
def test_a_deed(data):
    document = read(data, "akta")
    assert lists(document) == {"PT CONTOH RASA": "56101 46491"}
    assert document.companies[0].profile.provinces == ["Bali"]


def test_an_amending_deed_is_of_the_company_in_its_title_and_not_of_those_who_appear():
    lines = [
        "PERNYATAAN KEPUTUSAN RAPAT",
        "PT. CONTOH",
        "RASA",
        "Nomor : 3",
        "Pada hari ini hadir Tuan A, tinggal di Provinsi Jawa Timur, untuk",
        "PT INDUK, didirikan dalam rangka Penanaman Modal Asing, berkedudukan di Medan, Berita",
        "10120;",
        "Pemilik PT. CONTOH RASA, berkedudukan di Kabupaten Badung, mengubah:",
        "Pasal 3",
        "a. Jasa Urus Kiriman",
        "Barang (Kode KBLI 52291);",
        "PT INDUK memegang 10110 saham.",
    ]
    document = read(make_pdf("\n".join(lines)), "akta.pdf")
    assert (lists(document), document.doubts) == ({"PT. CONTOH RASA": "52291"}, ())
    (company,) = document.companies
    assert (company.profile.provinces, company.profile.foreign_owned) == (["Bali"], None)
    assert company.codes[0].title == "Jasa Urus Kiriman Barang"


def test_a_table_in_a_deed():
    table = [["Kode Pos", "KBLI", "Judul"], [10110, 56101, "Warung"], [10120, 1111, "Kebun Jagung"]]
    assert lists(read(make_docx("Pasal 3", table), "akta.docx")) == {None: "56101 01111"}


def test_a_typed_list_of_clients():
    text = "KBLI 2020\nPT Maju (PMA)\n52291 - freight\n52291\n\nCV Sinar: 47111, 99999\n1111"
    document = read(text, "list.txt")
    assert lists(document) == {"PT Maju": "52291 52291", "CV Sinar": "47111 99999 01111"}
    assert document.companies[0].codes[0] == GivenCode("52291", "freight", 2020)
    assert [company.profile.foreign_owned for company in document.companies] == [True, None]
    assert len(document.rows) == 6


def test_a_list_of_unknown_codes_is_not_taken_for_descriptions():
    assert lists(read("62019 - software\n63122 - portal", "list.txt")) == {None: "62019 63122"}
