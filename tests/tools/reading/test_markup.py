import pytest

from tools.reading.markup import without_markup


@pytest.mark.parametrize(
    ("text", "bare"),
    [
        ("save 62199 for *PT Tebal* :pray:", "save 62199 for PT Tebal"),
        ("thanks :+1::skin-tone-3:", "thanks"),
        ("makasih 🙏🏻", "makasih"),
        ("1️⃣ **56101**, *_56303_* ~x~ `y`", "56101, 56303 x y"),
        ('> save for "PT Tebal"\n> now', "save for PT Tebal\nnow"),
        ("2020 :arrow_right: 2025", "2020 → 2025"),
    ],
)
def test_formatting_and_emoji_are_not_words(text, bare):
    assert without_markup(text) == bare


@pytest.mark.parametrize(
    "text",
    ["10:30:45", "46511:47401:56101", "snake_case_name", "2*3*4", "* one\n* two", "56101\tBar"],
)
def test_punctuation_stays(text):
    assert without_markup(text) == text
