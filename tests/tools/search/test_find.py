import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.kbli.catalogue import Catalogue, Entry
from tools.search.engine import Search
from tools.search.evaluation import Case, score


def codes(hits):
    return [hit.entry.code for hit in hits]


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("shoe factory", "15201"),
        ("shoe importer", "46413"),
        ("shoe shop", "47712"),
        ("we sell rice to restaurants", "46311"),
        ("we sell rice to households", "47241"),
        ("pabrik sepeda motor", "30911"),
        ("servis sepeda motor", "95320"),
        ("rent a car, no driver", "77100"),
        ("car rental with driver", "49295"),
        ("sewa mobil tanpa sopir", "77100"),
        ("sewa mobil dengan sopir", "49295"),
        ("grosir minuman beralkohol", "46333"),
        ("non-alcoholic drinks distributor", "46334"),
    ],
)
def test_verbs_customers_and_denials_choose_among_codes_for_the_same_goods(search, query, code):
    assert search.find(query)[0].entry.code == code


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("resturant", "56101"),
        ("Café", "56303"),
        ("kos2an", "55909"),
        ("skin care shop", "47724"),
        ("nyewain mobil lepas kunci", "77100"),
        ("halo kak, klien sy mau buka apotik, kodenya apa ya? makasih", "47721"),
        ("four-star hotel", "55102"),
        ("hotel bintang 2", "55104"),
        ("IT consulting", "62209"),
        ("konsultan it", "62209"),
        ("3PL", "52109"),
    ],
)
def test_spelling_affixes_and_padding_do_not_matter(search, query, code):
    assert search.find(query)[0].entry.code == code


@pytest.mark.parametrize(
    "query",
    ["", "good morning", "terima kasih", "ok noted", "qwzx vbnmk", "12345", "?!", "my new company"],
)
def test_a_message_with_no_business_finds_nothing(search, query):
    assert search.find(query) == []
    assert search.activities(query) == []


def test_a_shorter_list_is_the_start_of_a_longer_one(search):
    hits = search.find("toko pakaian", 15)
    assert len(hits) == 15
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert search.find("toko pakaian", 3) == hits[:3]
    assert search.find("toko pakaian", 0) == []


def test_an_exclusion_attracts_to_its_target_and_not_to_its_own_code():
    text = "Kelompok ini mencakup roti. Kelompok tidak mencakup - makaroni, lihat kelompok 10740"
    entries = [Entry(2025, "10710", "Roti", text, None), Entry(2025, "10740", "Mi", "", None)]
    search = Search(Catalogue(entries, (), {}))
    assert codes(search.rank("makaroni", entries)) == ["10740"]
    assert search.find("makaroni")[0].entry.code == "10740"


def test_a_2020_code_is_found_by_its_heir_s_terms(knowledge):
    best = knowledge.search.find("freight forwarder", edition=2020)[0].entry
    assert (best.code, best.edition) == ("52291", 2020)


def test_there_is_no_2020_edition_without_the_official_files(search):
    assert search.find("restaurant", edition=2020) == []


def test_rank_serves_every_activity_and_drops_what_nothing_matches(search, catalogue):
    heirs = [catalogue.get(code) for code in ("47221", "47712", "47733", "47761")]
    hits = search.rank("we sell bouquets and also run a shoe shop", heirs)
    assert set(codes(hits)) == {"47712", "47761"}


def test_a_pickled_index_answers_without_importing_scipy(knowledge):
    program = (
        "import pickle, sys; search = pickle.load(sys.stdin.buffer);"
        "hit = search.find('restoran')[0]; search.evidence(hit.entry, 'restoran');"
        "print(hit.entry.code, 'scipy' in sys.modules)"
    )
    index = pickle.dumps(knowledge.search)
    assert subprocess.check_output([sys.executable, "-c", program], input=index) == b"56101 False\n"


WORDS = ["and", "dan", "no", "to", "it", "jual", "rent", "kopi", "cars", "sold", ",", ".", "\n"]


@given(st.text(max_size=60) | st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join))
def test_any_text_can_be_searched(knowledge, text):
    search, entries = knowledge.search, knowledge.catalogue.leaves()
    assert all(activity.hits for activity in search.activities(text))
    assert all(hit.score > 0 for hit in search.find(text) + search.rank(text, entries))
    assert search.evidence(entries[0], text)
    search.language(text)


def test_scores_are_by_group_with_the_worst_miss_first(search):
    cases = [
        Case("pharmacy", frozenset({"47721"}), "en"),
        Case("shoe shop", frozenset({"47742"}), "en"),
        Case("selamat pagi", frozenset({"56101"}), "id"),
    ]
    scores = score(search, cases)
    assert (scores.groups["en"].n, scores.groups["en"].top1, scores.groups["en"].top15) == (
        2,
        0.5,
        1,
    )
    assert [miss.case.query for miss in scores.misses] == ["selamat pagi", "shoe shop"]


@pytest.mark.parametrize(
    ("spoken", "usual"),
    [
        ("poto studio", "foto studio"),
        ("londri", "laundry"),
        ("bengkell", "bengkel"),
        ("photo copy", "fotokopi"),
    ],
)
def test_a_spoken_spelling_finds_what_the_usual_one_does(search, spoken, usual):
    assert search.find(spoken)[0].entry == search.find(usual)[0].entry


@pytest.mark.parametrize("word", ["kerupul", "krupuuk", "keurpuk"])
def test_a_slip_of_the_finger_is_mended(search, word):
    assert search.find(word)[0].entry == search.find("kerupuk")[0].entry


@pytest.mark.parametrize("word", ["bexas", "kerupuz", "sepabu"])
def test_an_unknown_word_is_not_turned_into_an_unrelated_one(search, word):
    assert search.find(word) == []
