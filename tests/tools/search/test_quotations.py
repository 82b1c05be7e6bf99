import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.kbli.catalogue import Catalogue, Entry
from tools.kbli.errata import mended
from tools.kbli.glossary import load_glossary
from tools.kbli.notes import Exclusion
from tools.search.dictionary import DICTIONARY_FILE
from tools.search.engine import Search
from tools.search.excerpt import CUT, Mark, excerpt

FILLINGS = ", ".join(f"roti isi nomor {number}" for number in range(20))
BAKERY = (
    "Kelompok ini mencakup pembuatan aneka roti. Kelompok ini mencakup - biskuit manis; - donat;"
    f" - pemanggangan adonan, seperti: - {FILLINGS}, dan roti keju."
    " Kelompok ini juga mencakup - toko roti di atas kapal."
    " Kelompok ini tidak mencakup - kerupuk, lihat kelompok 10794; - mi, lihat kelompok 10740."
)


@pytest.fixture(scope="module")
def small():
    entries = [
        Entry(2025, "1071", "Roti", "Subgolongan ini mencakup aneka roti.", None),
        Entry(2025, "10710", "Industri Roti", BAKERY, "1071"),
        Entry(2025, "10711", "Roti lain", "", "1071"),
        Entry(2025, "10740", "Industri Mi", "", None),
        Entry(2025, "10794", "Industri Kerupuk", "", None),
    ]
    catalogue = Catalogue(entries, (), load_glossary())
    return Search(catalogue), catalogue.get


@pytest.mark.parametrize(
    ("code", "query", "clause"),
    [
        ("10710", "jualan donat", "donat"),
        ("10710", "we bake biscuits", "biskuit manis"),
        ("10710", "kerupuk", "pembuatan aneka roti"),
        ("10710", "toko roti", "pembuatan aneka roti"),
        ("10710", "a bakery on a ship", "toko roti di atas kapal"),
        ("10711", "donat", "aneka roti"),
    ],
)
def test_the_supporting_clause_is_quoted_or_else_the_definition(small, code, query, clause):
    search, entry = small
    assert search.evidence(entry(code), query) == clause


def test_a_long_clause_keeps_its_start_and_the_deciding_words(small):
    search, entry = small
    quoted = search.evidence(entry("10710"), "cheese", 80)
    assert quoted == "pemanggangan adonan, seperti … dan roti keju"


@pytest.mark.parametrize(
    ("words", "quoted"),
    [
        ("Biskuit  manis.", "biskuit manis"),
        ("adonan, seperti … roti keju", "pemanggangan adonan, seperti … dan roti keju"),
        ("kerupuk", None),
        ("biskuit asin", None),
        ("dan", None),
        ("", None),
    ],
)
def test_a_model_can_name_only_a_covering_clause(small, words, quoted):
    search, entry = small
    assert search.quotation(entry("10710"), words, "", 80) == quoted


def test_a_candidate_is_set_against_its_sibling_and_what_it_excludes(small):
    search, entry = small
    bakery, crackers = entry("10710"), Exclusion("kerupuk", ("10794",))
    assert search.rivals(bakery, "bread and crackers")[:2] == [entry("10794"), entry("10711")]
    assert search.contrast(bakery, [], "bread and crackers") == [crackers]
    assert search.contrast(bakery, [entry("10740")], "bread") == [Exclusion("mi", ("10740",))]
    assert search.contrast(bakery, [], "bread") == []


WORDS = ["roti", "seperti", "termasuk", "kue,", "(manis)", "dan", "pemanggangan;", "x" * 40]


@given(st.lists(st.sampled_from(WORDS), max_size=60), st.integers(30, 200), st.integers(0, 60))
def test_an_excerpt_fits_marks_its_cuts_and_promises_nothing(words, limit, marked):
    clause = " ".join(["awal", *words])
    start = len(" ".join(["awal", *words[:marked]])) + 1
    marks = [Mark(start, start + len(word), word, 1) for word in words[marked : marked + 1]]
    cut = excerpt(clause, marks, limit)
    pieces = [piece.strip() for piece in cut.split(CUT)]
    assert len(cut) <= limit
    assert all(piece in clause for piece in pieces)
    assert cut.endswith(CUT) or clause.endswith(pieces[-1])
    assert not cut.rstrip(CUT).endswith((" seperti", " termasuk"))


def test_evident_typing_errors_are_mended():
    typed = "Aktivita ini meiiputi roti untuk untuk buah- buahan,seperti kue/ bolu dan lainlain"
    assert (
        mended(typed)
        == "Aktivitas ini meliputi roti untuk buah-buahan, seperti kue/bolu dan lain-lain"
    )


def test_there_is_no_evidence_without_official_text(search, catalogue):
    assert search.evidence(catalogue.get("56101"), "restaurant") == ""


@pytest.mark.parametrize(
    ("code", "query", "word"),
    [
        ("80110", "jasa satpam", "penjagaan"),
        ("56301", "a cocktail bar", "menghidangkan"),
        ("81290", "pest control", "hama"),
        ("52319", "a customs agent", "kepabeanan"),
        ("47620", "a surfboard shop", "perlengkapan olahraga"),
        ("95299", "watch repair", "jam tangan"),
    ],
)
def test_the_official_clause_is_found_across_the_two_languages(official, code, query, word):
    assert word in official.search.evidence(official.catalogue.get(code), query)


def test_every_word_of_the_dictionary_can_be_asked_for(small):
    search, entry = small
    rows = tomllib.loads(DICTIONARY_FILE.read_text(encoding="utf-8"))
    assert all(search.evidence(entry("10710"), everyday) for everyday in rows.values())


@pytest.mark.parametrize(
    ("query", "marked"),
    [("a steak house", []), ("an eatery", ["Rumah makan"]), ("medical spa", ["spa", "medis"])],
)
def test_a_compound_is_marked_only_for_what_it_means_as_a_whole(search, query, marked):
    text = "Rumah makan, spa medis"
    [marks] = search.marks(query, [text])
    assert [text[start:end] for start, end in sorted({mark[:2] for mark in marks})] == marked
