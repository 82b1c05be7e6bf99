import pytest

from tools.search.engine import Precedent


@pytest.mark.parametrize(
    "text",
    [
        "kos2an 15 kamar",
        "a café in Ubud: which code, and what permits?",
        "can a foreigner run a gym?",
        "boleh gak WNA buka bar di Bali?",
        "izin apa saja untuk apotek?",
        "what permits does a PMA medical spa need?",
        "client is a UK company, wants a villa in Bali",
        "sekolah bahasa asing",
        "tax consultant",
        "visa agency",
        "modal ventura",
    ],
)
def test_a_business_is_described(search, text):
    assert search.describes_business(text)


@pytest.mark.parametrize(
    "text",
    [
        "how long is it valid?",
        "when is LKPM due?",
        "what is the VAT rate?",
        "berapa lama KITAS?",
        "which visa does a yoga teacher need?",
        "can a foreigner buy land?",
        "minimum capital PMA",
        "I'll check with the client and come back",
        "izin tinggal",
        "thanks",
        "",
    ],
)
def test_other_talk_describes_no_business(search, text):
    assert not search.describes_business(text)


def test_what_the_team_has_decided_is_a_business(search):
    taught = search.with_precedents([Precedent(1, "zorblat", "56101")])
    assert taught.describes_business("zorblat")


@pytest.mark.parametrize(
    ("said", "business"),
    [
        ("can a foreigner run a gym, and what permits does it need?", "gym"),
        ("PMA laundry di Jepara, modal minimal dan izin apa?", "laundry"),
        ("a bakery in Tegallalang with foreign shareholders", "bakery"),
        ("a bakery, Japanese owners", "bakery"),
        ("apotek di Batu", "apotek"),
    ],
)
def test_formalities_and_places_pull_in_no_codes(search, said, business):
    [activity] = search.activities(said)
    assert [hit.entry for hit in activity.hits] == [hit.entry for hit in search.find(business)]


@pytest.mark.parametrize(
    ("query", "code"),
    [("venture capital", "64991"), ("nasi Padang", "56101"), ("konsultan pajak", "69202")],
)
def test_a_formality_counts_where_it_names_the_trade(search, query, code):
    assert search.find(query)[0].entry.code == code
