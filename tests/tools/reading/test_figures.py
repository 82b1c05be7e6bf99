import pytest

from tools.reading.figures import figures_in, numbers_like_codes, unsupported_figures


def keys(text):
    return [figure.key for figure in figures_in(text)]


SPELLINGS = [
    ["Rp 2.5 billion", "Rp2,5 miliar", "IDR 2,500,000,000", "2,5 M", "Rp2.500.000.000,00"],
    ["Rp 1.5 billion", "satu setengah miliar", "Rp 1.500 juta"],
    ["Rp 25 billion", "dua puluh lima miliar rupiah"],
    ["$2.5M", "USD 2,500,000"],
    ["12 months", "12 bulan", "twelve months", "12 (dua belas) bulan", "one year", "12-month"],
    ["12 days", "12 hari kerja"],
    ["49%", "49 persen", "forty-nine percent", "49% foreign"],
    ["2 October 2025", "October 2, 2025", "2025-10-02", "2 Oktober 2025", "2/10/2025"],
    ["Pasal 26(10)", "Article 26 paragraph 10", "pasal 26 ayat (10)", "Art. 26 (10)"],
    ["Pasal 26(1)-(2), 27(1)", "Pasal 26 ayat (1) dan (2), 27 ayat (1)"],
    ["PP 28/2025", "Government Regulation No. 28 of 2025", "PP Nomor 28 Tahun 2025"],
    ["BKPM 5/2025", "Peraturan BKPM Nomor 5 Tahun 2025"],
]


@pytest.mark.parametrize("spellings", SPELLINGS)
def test_one_figure_has_one_key(spellings):
    assert keys(spellings[0])
    assert [keys(spelling) for spelling in spellings] == [keys(spellings[0])] * len(spellings)


def test_different_figures_have_different_keys():
    assert len({tuple(keys(spellings[0])) for spellings in SPELLINGS}) == len(SPELLINGS)


@pytest.mark.parametrize(
    ("prose", "given", "unsupported"),
    [
        ("Pasal 26", "Pasal 26(10)", []),
        ("Pasal 26(10)", "Pasal 26(2)", ["Pasal 26(10)"]),
        ("Article 107, not Article 109", "Pasal 106-108", ["Article 109"]),
        ("in 2026, not 2027", "18 June 2026", ["2027"]),
        ("Rp 10 billion, not Rp 1 billion", '{"minimum": 10000000000}', ["Rp 1 billion"]),
        ("49%, not 67%", '{"max_foreign_pct": 49, "entries": 67}', ["67%"]),
        ("UU 28/2025", "PP 28/2025", ["UU 28/2025"]),
        ("Perpres 49/2021", "Perpres 10/2021 jo. 49/2021", []),
        ("12 months", "within a year", []),
        ("Two codes of KBLI 2025, since 2020", "", []),
    ],
)
def test_unsupported_figures(prose, given, unsupported):
    assert unsupported_figures(prose, given) == unsupported


@pytest.mark.parametrize(
    ("prose", "numbers"),
    [
        ("use 62.199", ["62199"]),
        ("621\u200b99 or ６２１９９", ["62199"]),
        ("KBLI-62199 and 99999", ["62199", "99999"]),
        ("4651, or class 9999", ["4651", "9999"]),
        ("ISO 14001, Rp 62.199, 25000 bags a month in 2026", []),
    ],
)
def test_numbers_like_codes(prose, numbers):
    assert numbers_like_codes(prose, {"62199", "4651", "2026"}.__contains__) == numbers
