import pytest
from hypothesis import given, strategies

from tools.base.remarks import Problem
from tools.kbli.company import Profile
from tools.reading.lists import by_company, read_list, read_qualifiers
from tools.reading.places import places_in

codes = strategies.lists(
    strategies.integers(1_000, 99_999).map("{:05}".format), min_size=1, max_size=12
)


@given(
    codes, strategies.sampled_from([", ", " ", ",", "; ", "\n", " and ", " dan ", " / ", "\n• "])
)
def test_a_list_is_read_whatever_separates_it(typed, separator):
    assert [given.code for given in read_list(separator.join(typed)).codes] == typed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("52291 kbli 2020", [("52291", 2020)]),
        ("2020: 52291, 62019", [("52291", 2020), ("62019", 2020)]),
        ("52291 from 2020 to 2025", [("52291", 2020)]),
        ("52291 (2020), 52291/2025", [("52291", 2020), ("52291", 2025)]),
        ("1111", [("1111", None)]),
        ("1. 56101 Restoran\n2. 56303 Kafe", [("56101", None), ("56303", None)]),
    ],
)
def test_editions_and_titles(text, expected):
    assert [(given.code, given.edition) for given in read_list(text).codes] == expected


def test_the_profile_beside_a_list():
    assert read_list("56101, 56303 for a PMA in Canggu").profile == Profile(
        True, None, places_in("Badung")
    )


@pytest.mark.parametrize(
    "text", ["", "is 56101 right", "56101 for a coffee shop", "56101 - is it right?"]
)
def test_anything_more_is_not_a_list(text):
    assert read_list(text) is None


def test_a_share_several_places_and_an_existing_company():
    expected = Profile(True, None, places_in("Badung, Jakarta"), foreign_share=40, existing=True)
    assert read_list("56101 40% foreign, Canggu and Jakarta, existing").profile == expected
    assert read_list("56101 asing 40% di Badung dan DKI sudah berdiri").profile == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", (None, Profile())),
        ("2020, PMA in Bali", (2020, Profile(True, None, places_in("Bali")))),
        ("to KBLI 2025", (None, Profile())),
        ("PMA 56101", None),
        ("for a cafe", None),
    ],
)
def test_qualifiers_alone(text, expected):
    assert read_qualifiers(text) == expected


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Koperasi Alfa: 46511; Yayasan Beta: 47401", ["Koperasi Alfa", "Yayasan Beta"]),
        ("pt alfa 46511 pt beta 47401", ["pt alfa", "pt beta"]),
        ("1. P.T. A: 46511\n2. Beta Ltd: 47401", ["P.T. A", "Beta Ltd"]),
        ("46511 for PT Alfa; 47401 for CV Beta", ["PT Alfa", "CV Beta"]),
    ],
)
def test_each_company_has_its_own_list(text, names):
    lists = [(name, read_list(rest).codes[0].code) for name, rest in by_company(text)]
    assert lists == list(zip(names, ["46511", "47401"], strict=True))


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("PT Alfa (PMA): 46511; PT Beta: 47401", [True, None]),
        ("PMA: PT Alfa: 46511; PT Beta: 47401", [True, True]),
        ("PT Alfa: 46511; PT Beta: 47401, both PMA", [True, True]),
    ],
)
def test_whose_profile_it_is(text, foreign):
    assert [read_list(rest).profile.foreign_owned for _, rest in by_company(text)] == foreign


@pytest.mark.parametrize(
    "text", ["PT Alfa: 46511; pt alfa: 47401", "PT A: 64141 Koperasi Simpan Pinjam, 46511"]
)
def test_one_company(text):
    assert by_company(text) == []


def test_too_many_companies():
    with pytest.raises(Problem, match="too_many_companies"):
        by_company("; ".join(f"PT {name}: 46511" for name in "BCDEFGHJKLM"))
