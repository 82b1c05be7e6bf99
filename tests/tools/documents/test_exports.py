import pytest

from tests.sample_files import make_xlsx
from tests.tools.documents.reading import doubts, read
from tools.documents.document import Upload
from tools.documents.reader import read_upload
from tools.kbli.catalogue import Catalogue, Entry
from tools.kbli.company import Place, Profile

EDITIONS = Catalogue(
    [
        Entry(2020, "62019", "Program Lain", "", None),
        Entry(2020, "52291", "Urus Kiriman", "", None),
        Entry(2025, "52291", "Angkutan Campuran", "", None),
        Entry(2025, "52311", "Urus Kiriman", "", None),
    ],
    [("52291", "52311")],
    {},
)


def holdings(document):
    return [(c.name, c.nib, " ".join(x.code for x in c.codes)) for c in document.companies]


def test_the_nib_tells_companies_apart():
    rows = [
        ["Nama Perusahaan", "NIB", "KBLI"],
        ["Toko Maju", 1000000000011, 46491],
        ["Toko Maju", 220000000022, 47111],
        ["", "", 56301],
        ["TK MAJU JAYA", "'1000000000011", 56101],
        ["", 1000000000033, 56101],
    ]
    assert holdings(read(make_xlsx(rows), "a.xlsx")) == [
        ("Toko Maju", "1000000000011", "46491 56101"),
        ("Toko Maju", "0220000000022", "47111 56301"),
        ("NIB 1000000000033", "1000000000033", "56101"),
    ]


def test_a_rounded_nib_joins_nobody():
    document = read("Klien,NIB,KBLI\nPT A,1.23457E+12,46491\nPT B,1.23457E+12,47111")
    assert holdings(document) == [("PT A", None, "46491"), ("PT B", None, "47111")]
    assert len(document.doubts) == 1


def test_an_export_of_projects():
    project = {
        "Id Proyek": "R-202301010000000000001",
        "Uraian_Jenis_Proyek": "Pendukung",
        "Nib": "1000000000011",
        "Nama Perusahaan": "CONTOH",
        "Tanggal Terbit Oss": "2023-02-01",
        "Uraian Status Penanaman Modal": "Bukan PMA/PMDN",
        "Uraian Jenis Perusahaan": "Persekutuan Komanditer (CV / Commanditaire Vennootschap)",
        "Uraian Risiko Proyek": "Rendah",
        "nama_proyek": "PT Merek Dagang",
        "Uraian Skala Usaha": "Usaha Kecil",
        "Alamat Usaha": "Jalan Raya Bogor 10120",
        "Kab Kota Usaha": "Kab. Gianyar",
        "Kbli": "56101",
        "Judul Kbli": "Rumah Makan",
        "KL/Sektor Pembina": "Kementerian Pariwisata",
        "Nama User": "Pengguna Rahasia",
        "Nomor Identitas User": "3171000000000001",
        "Email": "rahasia@example.com",
        "luas_tanah": "10110",
        "Lain": "0812-3456-7890",
    }
    second = project | {"Uraian_Jenis_Proyek": "Utama"}
    document = read(make_xlsx([list(project), [*project.values()], [*second.values()]]), "a.xlsx")
    assert (holdings(document), doubts(document)) == ([("CV CONTOH", "1000000000011", "56101")], ())
    (company,) = document.companies
    assert (company.codes[0].role, company.codes[0].state) == ("main", "on_nib")
    assert company.profile == Profile(False, "small", (Place("Bali", "Kabupaten Gianyar"),))
    assert not any(secret in repr(document).lower() for secret in ("rahasia", "3171", "3456"))


def test_a_description_loses_its_contact_details():
    document = read("Klien,Deskripsi\nPT A,jual kopi hubungi 081234567890 atau a@example.com")
    assert document.rows[1].description == "jual kopi hubungi … atau …"
    assert "example" not in repr(document)


def test_a_column_is_remarked_on_once_and_a_labelled_cell_gives_its_description():
    cell = "[Kegiatan Usaha: JUAL NASI , Kategori: I, KBLI: 56101]"
    rows = [["Nama Usaha", "Kegiatan Usaha", "Skala"], ["A", cell, "UMKM"], ["B", cell, "UMKM"]]
    document = read(make_xlsx(rows), "a.xlsx")
    assert doubts(document) == ('Sheet1, row 2: "UMKM" in column "Skala" was not understood.',)
    assert [(row.description, row.remark) for row in document.rows[1:]] == [("JUAL NASI", None)] * 2


@pytest.mark.parametrize(
    ("text", "stated", "edition"),
    [
        ("Klien,KBLI\nPT A,52291\nPT B,62019", None, 2020),
        ("Klien,KBLI\nPT A,52291\nPT B,62019", 2025, None),
        ("Klien,KBLI\nPT A,52291\nPT B,62019\nPT C,52311", None, None),
        ("Klien,KBLI\nPT A,52291\nPT B,52311", None, None),
        ("Klien,KBLI,Tgl Izin\nPT A,52291,04/03/23", None, 2020),
        ("Klien,KBLI,Tgl Izin\nPT A,52291,04/03/23\nPT B,52291,04/09/26", None, None),
        ("Klien,KBLI,Tanggal Pendirian\nPT A,52291,04/03/23", None, None),
    ],
)
def test_the_edition_of_a_sheet(text, stated, edition):
    document = read_upload(Upload("a.csv", text.encode()), EDITIONS, stated)
    assert document.companies[0].codes[0].edition == edition


def test_an_old_code_names_the_new_ones_in_its_row():
    old, *_ = read("Klien,KBLI 2020,KBLI 2025\nPT A,52291,56101 56301").companies[0].codes
    assert old.replaced_by == ("56101", "56301")
