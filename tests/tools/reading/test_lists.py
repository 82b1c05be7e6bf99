import pytest
from hypothesis import given, strategies

from tools.kbli.company import Profile
from tools.reading.lists import read_list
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
