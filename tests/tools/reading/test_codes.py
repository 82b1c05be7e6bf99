from unittest.mock import ANY

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tools.kbli.company import GivenCode
from tools.reading.codes import find_codes, normalise_code, stated_edition, typed_codes

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
any_code = st.from_regex(r"[0-9]{5}", fullmatch=True)


def numbers(text):
    return [found.code for found in find_codes(text)]


@pytest.mark.parametrize(
    "text",
    [
        "56101,56301",
        "56101/56301",
        "56101-56301",
        "56101+56301",
        "KBLI56101 and 56301.",
        "５６１０１、５６３０１",
        "1.56101\n2.56301",
        "1. 56101 2. 56301",
        "*56101* `56301`",
        "KBLI No. 56101, kode 56301",
        "a PMA in Bali 56101, 56301",
        "PT Maju Jakarta: 56101 56301",
        "Restoran-56101; Konstruksi Jalan 56301",
        "56101 Restoran Jl. Melati 5, Menteng 10310\n56301 Bar Kode Pos: 80361",
        "Jl. Melati 5, Jakarta 10110, 56101, 56301",
        "it has no 56101 or 56301",
    ],
)
def test_codes_are_found(text):
    assert numbers(text) == ["56101", "56301"]


@pytest.mark.parametrize(
    "text",
    [
        "Jakarta 10110",
        "Jakarta Pusat, 10110",
        "Kode Pos: 10110",
        "postal code 10110",
        "Jl. Bali No. 3, Gambir 10110",
        "Jalan Melati No. 3, Gambir 10110",
        "Telp. 56101",
        "(021) 56101",
        "0361-56101",
        "+62 812 3456 56101",
        "Rp 50000",
        "Rp50000",
        "Rp. 50000,-",
        "50.000",
        "50000,00",
        "10000 m2",
        "10000m²",
        "USD 25000",
        "$25000",
        "NIB 9120001156101",
        "01.234.567.8-901.000",
        "12/05/2020",
        "Akta No. 56101",
        "AHU-56101.AH.01.01.Tahun 2020",
        "Nomor 56101/2020",
        "56101/SK/2019",
        "https://example.com/page/56101",
    ],
)
def test_other_numbers_are_not_codes(text):
    assert numbers(text) == []


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("56101 - Restoran", ["Restoran"]),
        ("KBLI 56101: Restoran", ["Restoran"]),
        ("a. Restoran (KBLI 56101);", ["Restoran"]),
        ("Restoran (56101), Bar (56301)", ["Restoran", "Bar"]),
        ("Restoran - 56101, Bar - 56301", ["Restoran", "Bar"]),
        ("56101 (Restoran) dan 56301 (Bar)", ["Restoran", "Bar"]),
        ("1. 56101 Restoran 2. 56301 Bar", ["Restoran", "Bar"]),
        ("52291 (2020) jasa pengurusan (JPT)", ["jasa pengurusan (JPT)"]),
        ("please audit 56101 and 56301 for me", ["", ""]),
        ("56101, 56301 for PT Maju", ["", ""]),
        ("PT Maju: 56101, 56301", ["", ""]),
    ],
)
def test_titles_beside_codes(text, titles):
    assert [found.title for found in find_codes(text)] == titles


@pytest.mark.parametrize(
    ("text", "editions"),
    [
        ("52291 (2020), 56101", [2020, None]),
        ("52291/2020 52291 (KBLI 2025)", [2020, 2025]),
        ("KBLI 2020: 52291; KBLI 2025: 52311", [2020, 2025]),
        ("convert to KBLI 2025: 52291", [None]),
        ("52291 since 2020", [None]),
    ],
)
def test_edition_beside_a_code(text, editions):
    assert [found.edition for found in find_codes(text)] == editions


@pytest.mark.parametrize(
    ("text", "edition"),
    [
        ("Daftar KBLI 2020", 2020),
        ("these are 2020 codes", 2020),
        ("edisi 2025", 2025),
        ("ini kode lama", 2020),
        ("according to KBLI 2020", 2020),
        ("convert from 2020 to 2025", 2020),
        ("konversi KBLI 2020 ke KBLI 2025", 2020),
        ("convert to 2025", None),
        ("update these to KBLI 2025", None),
        ("is 52291 still valid in KBLI 2025?", None),
        ("Penyesuaian KBLI 2025", None),
        ("Migrasi_KBLI_2025", None),
        ("KBLI 2025 adjustment", None),
        ("Daftar untuk KBLI 2025", None),
        ("Penyesuaian dari KBLI 2020", 2020),
        ("sesuai KBLI 2025", 2025),
        ("founded in 2020", None),
        ("KBLI 2020 or KBLI 2025?", None),
        ("KBLI 2020 or 2025?", None),
        ("KBLI 2017", 2017),
    ],
)
def test_stated_edition(text, edition):
    assert stated_edition(text) == edition


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("KBLI 56.101", "56101"),
        (" i ", "I"),
        ("1111", "1111"),
        ("５６", "56"),
        ("5", None),
        ("561011", None),
        ("bar", None),
    ],
)
def test_normalise_code(text, code):
    assert normalise_code(text) == code


@seeded
@given(st.lists(any_code), st.sampled_from([",", ", ", ";", " ", "/", "\n", "\t", " dan ", " | "]))
def test_any_list_of_codes_reads_back(codes, separator):
    assert numbers(separator.join(codes)) == codes


@seeded
@given(st.from_regex(r"[0-9]{1,4}|[0-9]{6,16}", fullmatch=True))
def test_a_number_of_another_length_is_never_a_code(number):
    assert numbers(f"KBLI {number}") == []


@seeded
@given(st.lists(st.one_of(any_code, st.text(max_size=8))).map("".join))
def test_any_text_gives_only_five_ascii_digits(text):
    assert all(len(code) == 5 and code.isascii() and code.isdigit() for code in numbers(text))


@pytest.mark.parametrize(
    "text",
    [
        "bring the deed's code 52291 up to KBLI 2025",
        "bring 52291 in line with the 2025 edition",
        "make 52291 KBLI 2025 compliant",
        "restate 52291 as KBLI 2025",
        "KBLI 2025 version of 52291 please",
        "our deed has 52291. KBLI 2025 please",
        "52291 jadi apa di KBLI 2025",
        "perbaiki 52291 sesuai KBLI 2025",
    ],
)
def test_a_target_edition_is_not_a_stated_one(text):
    assert typed_codes(text) == {"52291": GivenCode("52291", ANY, None)}


@pytest.mark.parametrize(
    "text",
    ["audit 52291 KBLI 2025", "52291 in KBLI 2025", "They are in KBLI 2025. Is 52291 right?"],
)
def test_the_current_edition_can_be_stated(text):
    assert typed_codes(text)["52291"].edition == 2025


def test_only_codes_and_their_groups_are_typed():
    text = "4651 or 46511 for an ISO 14001 roaster of 25000 bags a month, under PP 28/2025"
    assert list(typed_codes(text)) == ["4651", "46511"]
