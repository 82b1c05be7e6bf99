import csv
import io
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.sample_files import make_docx, make_ods, make_xlsx
from tests.tools.documents.reading import doubts, lists, read
from tools.documents.draft import MAX_DOUBTS
from tools.kbli.company import GivenCode, Profile
from tools.reading.places import places_in

TWO_CLIENTS = {"PT A": "56101 01111", "CV A": "47111"}
ROWS = [["Klien", "KBLI"], ["PT A", 56101], ["", 1111], ["CV A", 47111]]


@pytest.mark.parametrize(
    "text",
    [
        "Client,Code\nPT A,56101\npt. a,1111.0\nCV A,47111",
        "Daftar, Mei\n\nNo;Nama Perusahaan;Kode KBLI\n1;PT A;56101\n\n2;;1111\n3;CV A;47111",
        "sep=;\nKlien;KBLI\nPT A;56101,01111\nCV A;47111",
        "Klien|KBLI\nPT A|56101\nKlien|KBLI\nsda|1111\nCV A|47111\nTotal|3",
        "Klien,KBLI 1,KBLI 2\nPT A,56101,1111\nCV A,47111,-",
        "Klien,KBLI,\nPT A,56101,1111\nCV A,47111,",
        'Klien,KBLI\nPT A,"56101 - Rumah Makan\n1111 - Kebun"\nCV A,"47,111"',
        "Klien,Kode Pos,Modal,KBLI\nPT A,10110,56301,56101 dan 1111\nCV A,10120,46491,'47111",
        "PT A,56101;01111\nCV A,47111",
        "PT A\t56101\t081234567890\n\t1111\t\nCV A\t47111\t9120001156101",
        "Nama,Bidang Usaha\nPT A,56101 - Rumah Makan\nPT A,01111\nCV A,47111",
        "PT A\nKode,Judul\n56101,Makan\n1111,Kebun\nCV A\nKode,Judul\n47111,Toko",
        "PT A: 56101 01111\nCV A: 47111",
        "Bentuk Usaha,Nama,KBLI\nPT,A,56101\n,A,1111\nCV,A,47111",
        "Badan Usaha,Klien,KBLI\nP.T.,A,56101\n,,1111\nPersekutuan Komanditer,A,47111",
        "Klien,Jenis Perusahaan,KBLI\nPT A,PT,56101\nPT A,PT,1111\nA,CV,47111",
        "Status Perusahaan,Perusahaan,KBLI\nAktif,PT A,56101 1111\nAktif,CV A,47111",
        "Ｋｌｉｅｎ,ＫＢＬＩ\nＰＴ Ａ,56101\nPT A,1111\nCV A,47111",
        "PT,A,56101\nPT,A,1111\nCV,A,47111",
        "Kode Pelanggan,Nama,Kode\n10110,PT A,56101 1111\n10120,CV A,47111",
        "Klien,KBLI,Kegiatan Pendukung\nPT A,56101,1111\nCV A,47111,",
        "Client,Main activity,City,Supporting\nPT A,56101,Ubud,01111\nCV A,47111,Ubud,",
    ],
)
def test_layouts(text):
    document = read(text)
    assert (lists(document), doubts(document)) == (TWO_CLIENTS, ())


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.xlsx", make_xlsx(ROWS)),
        ("misnamed.csv", make_xlsx(ROWS)),
        ("a.ods", make_ods(ROWS)),
        ("a.docx", make_docx("Daftar", ROWS)),
        ("a.txt", "\r\n".join(f"{a}\t{b}" for a, b in ROWS).encode("utf-16")),
        ("a.xlsx", make_xlsx(**{"PT A": [[56101], [1111]], "CV A": [[47111]], "Info": [["hi"]]})),
    ],
    ids=range(6),
)
def test_formats(name, data):
    document = read(data, name)
    assert lists(document) == TWO_CLIENTS
    assert pickle.loads(pickle.dumps(document)) == document


def test_columns_about_the_company_and_the_code():
    (company,) = read(
        "Client,Code,Title,Edition,Role,PMA?,Scale,Address,Business description\n"
        'PT A,52291,Forwarding,2020,Main,Yes,Large,"Jl. Bandung 1, Canggu",we ship goods\n'
        ",,,,,,,,and store them"
    ).companies
    assert company.codes == (GivenCode("52291", "Forwarding", 2020, "main"),)
    assert company.profile == Profile(
        True, "large", places_in("Canggu"), "we ship goods; and store them"
    )


@pytest.mark.parametrize(
    ("text", "editions"),
    [
        ("Daftar KBLI 2020\nKlien,KBLI\nPT A,52291", [2020]),
        ("Daftar KBLI 2025\nKlien,KBLI\nPT A,52291", [2025]),
        ("Penyesuaian KBLI 2025\nKlien,KBLI\nPT A,52291", [None]),
        ("PENYESUAIAN\nKBLI 2025\nKlien,KBLI\nPT A,52291", [None]),
        ("Klien,KBLI (konversi ke 2025)\nPT A,52291", [None]),
        ("Klien,KBLI 2020,Konversi KBLI 2025\nPT A,52291,56101", [2020, 2025]),
        ("Laporan 2020\nKlien,KBLI\nPT A,52291", [None]),
        ("Klien,KBLI 2020,KBLI 2025\nPT A,52291,56101", [2020, 2025]),
        ("Klien,KBLI,\n,2020,2025\nPT A,52291,56101", [2020, 2025]),
    ],
)
def test_editions(text, editions):
    assert [given.edition for given in read(text).companies[0].codes] == editions


@pytest.mark.parametrize(
    "text",
    [
        "Nama Perusahaan,PT A\nKode Pos,10110\nStatus,PMA\n\nKode,Uraian\n56101,Rumah Makan",
        "Nama Perusahaan,PT A\nKode Pos,10110\nStatus,PMA\nKBLI,56101",
    ],
)
def test_a_form_with_labels_down_the_side(text):
    document = read(text)
    assert lists(document) == {"PT A": "56101"}
    assert document.companies[0].profile.foreign_owned


@pytest.mark.parametrize(
    ("text", "expected", "doubt"),
    [
        ("PT A,10110,56101\nPT B,10120,47111", {"PT A": "56101", "PT B": "47111"}, "column B"),
        ("PT A,Jakarta,10110", {}, "postcodes"),
        ("62019\n63122", {None: "62019 63122"}, "postcodes"),
        ("PT A,10110", {"PT A": "10110"}, "postcodes"),
        ("Klien,KBLI,Lain\nPT A,56101,56301", {"PT A": "56101"}, 'column "Lain"'),
        ("Maju,56101\nSinar,47111", {"Maju": "56101", "Sinar": "47111"}, "clients' names"),
        ("Grup,KBLI\nMaju,56101\nSinar,47111", {None: "56101 47111"}, "clients' names"),
        ("Badan Usaha,KBLI\nPT,56101\nCV,47111", {None: "56101 47111"}, "no client"),
        ("Kode,Klien,KBLI\n10110,PT A,56101", {"PT A": "56101"}, 'column "Kode"'),
        ("Klien,Code\nPT A,10110\nPT B,10120", {}, "postcodes"),
        ("Kode,Klien\n10110,PT A\n10111,PT B\n10112,PT C", {}, 'column "Kode"'),
        ("Klien,Kota,Kode\nPT A,Jakarta,10110", {}, "postcodes"),
        ("Klien,KBLI,Catatan\nPT A,56101,tambah 56301", {"PT A": "56101"}, "56301"),
        ("Klien,KBLI,Pendukung\nPT A,56101,561011", {"PT A": "56101"}, "561011"),
        ("Klien,KBLI,\nPT A,56101,5610", {"PT A": "56101"}, "5610"),
        ("5610\n561011\n56101\n47111", {None: "5610 56101 47111"}, "561011"),
        ("Klien,PT A\nKBLI,56101,1111,561011", {"PT A": "56101 01111"}, "561011"),
        ("KBLI\n1411\n5610", {None: "01411 5610"}, "also a four-digit class"),
        ("KBLI\n56101\n561011", {None: "56101"}, "561011"),
        ("Klien,KBLI,Kota\nPT A,56101,56301,Ubud", {"PT A": "56101"}, "more cells"),
        ("Klien,KBLI\nPT A,56101\nPT A,56301\n,47111", {"PT A": "56101 56301 47111"}, "no client"),
        ("Klien,KBLI\nPT A,56101\nPT B,", {"PT A": "56101"}, "No codes for PT B"),
        ("KBLI,PMA/PMDN\n56101,PMA\n56301,PMDN", {None: "56101 56301"}, "PMA status"),
        (
            "Maju\nKode,Judul\n56101,Makan\nSinar\nKode,Judul\n47111,Toko",
            {"Maju": "56101", "Sinar": "47111"},
            'those of "Sinar"',
        ),
    ],
)
def test_what_is_ambiguous_is_said(text, expected, doubt):
    document = read(text)
    assert lists(document) == expected
    assert doubt in " ".join(doubts(document))


def test_a_sheets_name_may_give_the_target_and_not_the_edition():
    sheets = {"Migrasi KBLI 2025": [["KBLI"], [52291]]}
    assert read(make_xlsx(**sheets), "a.xlsx").companies[0].codes[0].edition is None


def test_numbers_keep_unnamed_clients_apart():
    document = read("Kode Klien,KBLI\n10110,56101\n10120,47111")
    assert lists(document) == {"10110": "56101", "10120": "47111"}


def test_doubts_are_bounded_but_each_row_keeps_its_remark():
    document = read("KBLI\n56101\n" + "belum ada\n" * 40)
    assert len(doubts(document)) == MAX_DOUBTS + 1
    assert all(row.use == "skipped" and row.remark for row in document.rows[2:])


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
@pytest.mark.parametrize("header", ["", "Deskripsi\n"])
def test_descriptions_one_a_line(name, header):
    descriptions = ["jual kopi, teh", "gudang 10000 m2", "jasa kegiatan wisata"]
    document = read(header + "\n".join(descriptions), name)
    assert [row.description for row in document.rows if row.use == "description"] == descriptions
    assert not document.companies


def test_precedents_keep_their_descriptions():
    rows = read("description,code\nrumah makan,56101\ntanam jagung,1111").rows[1:]
    assert [(row.description, *row.codes) for row in rows] == [
        ("rumah makan", "56101"),
        ("tanam jagung", "01111"),
    ]


CELLS = ["", "KBLI", "Klien", "Judul", "Deskripsi", "2020", "PT A", "PMA", "56101", "1111", "x y"]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(CELLS), min_size=1, max_size=3), max_size=7))
def test_every_row_is_accounted_for(rows):
    rows = [["Klien", "KBLI", "Catatan"], *rows]
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    document = read(text.getvalue())
    assert [row.number for row in document.rows] == [n for n, r in enumerate(rows, 1) if any(r)]
    assert all(row.remark for row in document.rows if row.use == "skipped")
    for index, company in enumerate(document.companies):
        in_rows = [code for row in document.rows if row.company == index for code in row.codes]
        assert in_rows == [given.code for given in company.codes]
