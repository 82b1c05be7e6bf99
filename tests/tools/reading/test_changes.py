import pytest

from tools.kbli.company import Profile
from tools.reading.browsing import read_browsing
from tools.reading.changes import supposed, turns_to_another_company, updated
from tools.reading.lists import by_company, read_list
from tools.reading.places import places_in
from tools.reading.profile_words import read_profile


def after(*messages):
    company = Profile()
    for message in messages:
        company = updated(company, message)
    return company


@pytest.mark.parametrize(
    ("messages", "share"),
    [
        (["30% held by a Singaporean and 30% by a Japanese"], 60),
        (["PMA 30% foreign + 30% foreign"], 60),
        (["30% foreign, 25% foreign, 45% local"], 55),
        (["30% lokal dan 30% lokal"], 40),
        (["It is 40% foreign. It stays 40% foreign."], 40),
        (["40% foreign, sorry, 60% foreign"], 60),
        (["40% held by a Singaporean and 20% by a Brazilian"], None),
        (["70% foreign and 70% foreign"], None),
        (["Singapore holding will own 70%"], 70),
        (["PMA 60% local 40% foreign"], 40),
        (["PMA 40% lokal 60% asing"], 60),
        (["PMA 60% lokal 40%"], 60),
        (["PMA 40% foreign", "make it 60%"], 60),
        (["PMA 40% foreign", "ubah jadi 60 persen"], 60),
        (["PMA 40% foreign", "audit 53200 60%"], 60),
        (["PMA 40% foreign", "the tax is 22%"], 40),
        (["PMA 40% foreign", "what about 60%?"], 40),
        (["PMA 40% foreign", "PMA 60/40"], None),
        (["30% held by a Singaporean", "and 30% held by a Japanese"], None),
    ],
)
def test_the_foreign_share(messages, share):
    assert after(*messages) == Profile(True, foreign_share=share)


def test_a_share_that_is_asked_about_holds_for_that_answer():
    assert supposed(after("PMA 40% foreign"), "what about 60%?").foreign_share == 60


def test_a_split_is_no_code():
    assert [given.code for given in read_list("53200 PMA 60/40").codes] == ["53200"]


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("expat wants a barbershop", True),
        ("pemegang KITAS mau buka barbershop", True),
        ("an American and his Balinese wife want to open a cafe", True),
        ("our Singapore parent wants a subsidiary for laundry", True),
        ("anak perusahaan Jepang, jasa kurir", True),
        ("joint venture with a Singapore company", True),
        ("client is a UK company", True),
        ("55203 P.M.A.", True),
        ("55203 FDI", True),
        ("a foreigner's company that rents out villas", True),
        ("a gym for expats who want to get fit", None),
        ("a Japanese restaurant", None),
        ("agency helping foreign investors set up a PMA", None),
    ],
)
def test_foreign_owners(text, foreign):
    assert read_profile(text).foreign_owned is foreign


@pytest.mark.parametrize(
    ("text", "existing"),
    [
        ("existing company with 56303", True),
        ("existing company wants to add 11010", None),
        ("sudah berdiri, mau tambah 11010", None),
        ("our existing client, a PMA", None),
    ],
)
def test_what_an_earlier_licence_covers(text, existing):
    assert read_profile(text).existing is existing


@pytest.mark.parametrize(
    ("messages", "places", "outside"),
    [
        (["in Badung, Gianyar", "56301 Bali"], "Badung, Gianyar", ()),
        (["in Badung", "also in Gianyar", "and Denpasar"], "Badung, Gianyar, Denpasar", ()),
        (["in Badung", "it is in Gianyar"], "Gianyar", ()),
        (["in Badung", "di luar Bali"], "", ("Bali",)),
        (["PMA outside Bali", "it is in Ubud"], "Ubud", ()),
    ],
)
def test_places(messages, places, outside):
    company = after(*messages)
    assert (company.locations, company.outside) == (places_in(places), outside)


@pytest.mark.parametrize("denial", ["not in Bali", "bukan di Bali", "di luar Bali", "outside Bali"])
def test_a_list_can_deny_a_place(denial):
    company = read_list(f"56303 {denial}", after("PMA Bali"))
    assert company.profile == Profile(True, outside=("Bali",))


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("PMA restaurant in three regencies of Bali", 3),
        ("PMA, 3 stores in Jakarta", 3),
        ("punya 12 cabang", 12),
        ("a bakery that supplies 40 stores", None),
    ],
)
def test_locations_that_are_only_counted(text, count):
    assert read_profile(text).location_count == count


@pytest.mark.parametrize(
    ("text", "is_another"),
    [
        ("different client, a warung", True),
        ("klien lain: warung", True),
        ("ok, now another company: a laundry", True),
        ("save it for another client", False),
        ("new company in Bali", False),
    ],
)
def test_another_company(text, is_another):
    assert turns_to_another_company(text) is is_another


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("46511 (PT Alfa), 47401 (PT Beta)", [None, None]),
        ("46511 (PT Alfa, PMA), 47401 (PT Beta)", [True, None]),
        ("46511 for PT Alfa, 47401 for PT Beta, both PMA", [True, True]),
        ("UD Maju 46511, Toko Jaya 47401", [None, None]),
        ("Alfa: 46511; Beta: 47401 PMA", [None, True]),
        ("Wholesale: 46511; Retail: 47401", []),
        ("PT Alfa, Utama: 46511; Pendukung: 47401", []),
        ("Software: 62199; Food: 56101", []),
    ],
)
def test_lists_of_several_companies(text, foreign):
    assert [read_list(own).profile.foreign_owned for _, own in by_company(text)] == foreign


@pytest.mark.parametrize(
    ("text", "subject", "cap"),
    [
        ("which codes are capped at 49%?", "", 49),
        ("which codes have a 49% cap?", "", 49),
        ("kode apa yang dibatasi 49%?", "", 49),
        ("top 20 codes open to a PMA", "", None),
        ("list 10 low-risk food codes", "food", None),
        ("codes 56 PMA outside Bali", "56", None),
        ("which accommodation codes are open to a PMA outside Bali?", "accommodation", None),
    ],
)
def test_a_percentage_or_a_count_is_no_prefix(text, subject, cap):
    wanted = read_browsing(text)
    assert (wanted.subject, wanted.cap) == (subject, cap)
