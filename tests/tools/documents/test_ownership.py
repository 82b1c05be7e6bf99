import pytest

from tests.sample_files import make_xlsx
from tests.tools.documents.reading import doubts, read

BOTH = "Klien,KBLI\nPT A,56101\nPT B,47111"


def statuses(document):
    return {company.name: company.profile.foreign_owned for company in document.companies}


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("Klien,KBLI\nPT A (PMA),56101\nPT B,47111\nPT A,56301", True, None),
        ("Klien (PMA/PMDN),KBLI\nPT A - PMA,56101\nPT B (PMDN),47111", True, False),
        ("Klien,PMA/PMDN,KBLI\nPT A,PMA,56101\nPT B,,47111", True, None),
        ("Klien,Status PMA,KBLI\nPT A,Ya,56101\nPT B,Tidak,47111", True, False),
        ("Klien,Perusahaan PMA?,KBLI\nPT A,Ya,56101\nPT B,Tidak,47111", True, False),
        ("Klien,PMA,PMDN,KBLI\nPT A,x,,56101\nPT B,,x,47111", True, False),
        ("Klien,Saham Asing,KBLI\nPT A,67%,56101\nPT B,0,47111", True, False),
        ("Klien,Bentuk,KBLI\nA,PT PMA,56101\nB,PT,47111", True, None),
        ("Klien,KBLI,Catatan\nPT A,56101,PMA\nPT B,47111,lunas", True, None),
        ("Klien,KBLI,Terbuka untuk PMA\nPT A,56101,Ya\nPT B,47111,Tidak", None, None),
        (f"Daftar Klien PMA\n{BOTH}", True, True),
        (f"PT Konsultan (PMA)\n{BOTH}", None, None),
        ("Klien PMA\nKlien,KBLI,Status\nPT A,56101,\nPT B,47111,PMDN", True, False),
        ("Klien,KBLI\nPMA,\nPT A,56101\nPMDN,\nPT B,47111", True, False),
        ("PT A (PMA): 56101\nPT B: 47111", True, None),
    ],
)
def test_a_status_reaches_only_its_clients(text, first, second):
    document = read(text)
    assert (statuses(document), doubts(document)) == ({"PT A": first, "PT B": second}, ())


@pytest.mark.parametrize(
    "text",
    [
        "Klien PMA\nPT A: 56101\nKlien PMDN\nPT B: 47111",
        "PT A\nPMA: Ya\n56101\nPT B\nStatus PMA: Tidak\n47111",
        "PT A: 56101 (PMA)\nPT B (non-PMA): 47111",
    ],
)
def test_a_typed_list(text):
    assert statuses(read(text, "list.txt")) == {"PT A": True, "PT B": False}


def test_sheets_named_for_a_status():
    sheets = {
        name: [["Klien", "KBLI"], [f"CV {n}", 56101]] for n, name in enumerate(["PMA", "PMDN"])
    }
    assert statuses(read(make_xlsx(**sheets), "a.xlsx")) == {"CV 0": True, "CV 1": False}


@pytest.mark.parametrize(
    "text",
    [
        f"Daftar Klien (termasuk PMA)\n{BOTH}",
        f"Klien PMA dan PMDN\n{BOTH}",
        "Klien,KBLI\nPT A (eks PMA),56101",
        "Klien,KBLI,Catatan\nPT A,56101,rencana jadi PMA",
    ],
)
def test_a_mere_mention_is_a_doubt(text):
    document = read(text)
    assert set(statuses(document).values()) == {None}
    assert "was not taken as the PMA status of PT A" in doubts(document)[0]


@pytest.mark.parametrize(
    ("header", "cell", "share"),
    [
        ("Status", "PMA 60%", 60),
        ("Status Penanaman Modal", "PMA (49%)", 49),
        ("Saham Asing", "60%", 60),
        ("Saham Asing", "0.6", 60),
        ("Saham Asing (%)", "60", 60),
        ("Saham Asing", "60", None),
        ("PMA?", "1", None),
    ],
)
def test_a_foreign_share(header, cell, share):
    (company,) = read(f"Klien;KBLI;{header}\nPT Maju;56101;{cell}").companies
    assert (company.profile.foreign_owned, company.profile.foreign_share) == (True, share)
