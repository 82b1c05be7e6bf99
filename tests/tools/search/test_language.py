import pytest

from tools.base.language import Language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Please audit PT Maju Jaya", Language.EN),
        ("PT Sumber Rejeki dan Putra sells rice", Language.EN),
        ("what is the code for warung sembako?", Language.EN),
        ("furniture exporter", Language.EN),
        ("klien mau buka coffee shop", Language.ID),
        ("kode untuk software house", Language.ID),
        ("bengkel las", Language.ID),
        ("bandingkan 56101 56102", Language.ID),
        ("56101", None),
        ("KBLI 4649", None),
        ("NIB PMA OSS", None),
        ("hotel", None),
        ("audit 96230 PMA", None),
        ("audit 56303 pma bali", None),
        ("audit pt alfa 46511 pt beta 47401", None),
        ("audit 56101 PMA Badung and Gianyar", Language.EN),
        ("PMA spa in Ubud", Language.EN),
    ],
)
def test_language(search, text, language):
    assert search.language(text) == language


@pytest.mark.parametrize(
    "text",
    [
        "kos2an 15 kamar bayar bulanan",
        "oleh2 khas",
        "modal 50an",
        "top up game murah",
        "jual baju all size",
        "emang kudu notaris",
        "nyewain drone",
        "laundrynya 24 jam",
    ],
)
def test_slang_is_indonesian(knowledge, search, text):
    assert search.language(text) == knowledge.search.language(text) == Language.ID
