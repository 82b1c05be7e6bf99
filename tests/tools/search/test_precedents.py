from itertools import product

import pytest

from tools.search.engine import Precedent

TAUGHT = Precedent(9000, "zorblat tasting lounge", "56101")


@pytest.fixture(scope="module")
def crowd():
    """A shop's worth of goods, all under two retail codes."""
    goods = ["beras", "kopi", "ayam", "baju", "motor", "obat", "semen", "ikan", "roti", "pupuk"]
    rows = product(["menjual", "toko", "kios"], goods, goods, ["47112", "47192"])
    return [
        Precedent(n, f"{how} {a} dan {b} eceran", code) for n, (how, a, b, code) in enumerate(rows)
    ]


@pytest.mark.parametrize(
    "query", ["Zorblat tasting lounge", "my client wants a lounge for zorblat tastings in Bali"]
)
def test_a_precedent_leads_for_its_description_and_rewordings(search, crowd, query):
    for others in ([], crowd):
        best = search.with_precedents([*others, TAUGHT]).find(query)[0]
        assert (best.entry.code, best.precedent) == ("56101", TAUGHT)


def test_a_precedent_needs_no_word_that_the_catalogue_knows(search):
    taught = search.with_precedents([Precedent(1, "zorblat", "56101")])
    assert [hit.entry.code for hit in taught.find("zorblat")] == ["56101"]


def test_a_precedent_is_not_cited_for_a_passing_likeness(search):
    hits = search.with_precedents([TAUGHT]).find("cocktail lounge")
    assert hits[0].entry.code == "56301"
    assert not any(hit.precedent for hit in hits)


def test_the_newest_of_equal_precedents_overrules_the_rest(search):
    old = [Precedent(n, "warung kopi", "56303") for n in range(20)]
    new = Precedent(20, "Warung kopi", "56101")
    assert search.with_precedents([new, *old]).find("warung kopi")[0].precedent == new


def test_a_decided_description_is_not_split(search):
    precedent = Precedent(1, "a pharmacy and a laundry", "47721")
    [activity] = search.with_precedents([precedent]).activities("a pharmacy and a laundry")
    assert activity.hits[0].precedent == precedent


@pytest.mark.parametrize("query", ["ternak ayam potong", "bengkel motor", "pabrik semen"])
def test_a_crowd_does_not_drag_down_other_sectors(search, crowd, query):
    assert search.with_precedents(crowd).find(query)[0].entry == search.find(query)[0].entry


def test_precedents_are_replaced_and_the_original_is_untouched(search):
    taught = search.with_precedents([TAUGHT])
    assert taught.with_precedents([]).find("zorblat") == search.find("zorblat") == []


def test_a_precedent_with_no_words_or_no_such_code_is_ignored(search):
    odd = [Precedent(1, "?", "56101"), Precedent(2, "apotek", "99999")]
    assert search.with_precedents(odd).find("apotek") == search.find("apotek")


def test_changing_precedents_step_by_step_equals_loading_them_afresh(search, crowd):
    recoded = Precedent(crowd[5].id, crowd[5].description, "56101")
    stepwise = search
    for precedents in (crowd, [*crowd, TAUGHT], [TAUGHT, *crowd[300:], recoded], crowd[:400]):
        stepwise, afresh = stepwise.with_precedents(precedents), search.with_precedents(precedents)
        for query in ("zorblat lounge", "menjual kopi dan ayam", crowd[5].description):
            found, expected = stepwise.find(query), afresh.find(query)
            assert [(h.entry, h.precedent) for h in found] == [
                (h.entry, h.precedent) for h in expected
            ]
            assert [h.score for h in found] == pytest.approx([h.score for h in expected])
