import pytest

from tools.base.language import Language
from tools.kbli.catalogue import Catalogue, Entry
from tools.kbli.glossary import load_glossary
from tools.search.engine import Search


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
        ("hotel", None),
    ],
)
def test_language(search, text, language):
    assert search.language(text) == language


@pytest.fixture(scope="module")
def bakery():
    covers = "Kelompok ini mencakup - roti tawar; - biskuit manis; - donat."
    entries = [
        Entry(2025, "1071", "Roti", "Subgolongan ini mencakup aneka roti.", None),
        Entry(2025, "10710", "Roti", covers + " Kelompok ini tidak mencakup - kerupuk", "1071"),
        Entry(2025, "10711", "Roti lain", "", "1071"),
    ]
    catalogue = Catalogue(entries, (), load_glossary())
    search = Search(catalogue)
    return lambda code, query: search.evidence(catalogue.get(code), query)


@pytest.mark.parametrize(
    ("code", "query", "clause"),
    [
        ("10710", "jualan donat", "donat"),
        ("10710", "we bake biscuits", "biskuit manis"),
        ("10710", "kerupuk", "roti tawar"),
        ("10711", "donat", "aneka roti"),
    ],
)
def test_evidence_is_the_best_covering_clause_or_else_the_first(bakery, code, query, clause):
    assert bakery(code, query) == clause


def test_there_is_no_evidence_without_official_text(search, catalogue):
    assert search.evidence(catalogue.get("56101"), "restaurant") == ""


def test_an_english_query_finds_an_indonesian_clause(official):
    repairs = official.catalogue.get("95299")
    assert "jam tangan" in official.search.evidence(repairs, "watch repair")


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
