import pytest

from tools.kbli.company import Profile
from tools.reading.places import places_in
from tools.reading.profile_words import read_premise, read_profile


@pytest.mark.parametrize(
    ("text", "profile"),
    [
        ("PT PMA with a cafe in Canggu", Profile(True, None, places_in("Badung"))),
        ("a foreign-owned, Bali-based villa", Profile(True, None, places_in("Bali"))),
        ("PMDN skala kecil di Kota Bandung", Profile(False, "small", places_in("Bandung"))),
        ("we are not a PMA", Profile(False)),
        ("Non-PMA", Profile(False)),
        ("klien korea, sudah ada NIB sejak 2021", Profile(True, existing=True)),
        ("they have had the NIB since 2021", Profile(existing=True)),
        ("a client from Singapore wants a gym", Profile(True)),
        ("my Australian client rents out boats", Profile(True)),
        ("klien saya dari Jepang mau buka toko", Profile(True)),
        ("a Russian owner, licensed since 2022", Profile(True, existing=True)),
        ("Asing", Profile(True)),
        ("Lokal", Profile(False)),
        ("Usaha Mikro", Profile(scale="micro")),
        ("Besar", Profile(scale="large")),
        ("Jakarta Selatan", Profile(locations=places_in("Jaksel"))),
        ("shops in Jakarta and Bali", Profile(locations=places_in("Bali, DKI Jakarta"))),
        ("Maluku Utara", Profile(locations=places_in("Maluku Utara"))),
        ("a hostel in Kuta, Lombok", Profile(locations=places_in("Lombok Tengah"))),
    ],
)
def test_what_is_said(text, profile):
    assert read_profile(text) == profile


@pytest.mark.parametrize(
    "text",
    [
        "a large restaurant for foreign tourists",
        "perdagangan besar produk lokal",
        "beans from Sumatra",
        "tours for clients from Australia",
        "a Japanese restaurant",
        "coffee grown in Aceh",
        "rumah makan Padang",
        "PMA or PMDN?",
        "accountants serving PMA companies",
        "usaha mikro dan kecil",
        "not in Bali",
        "",
    ],
)
def test_what_says_nothing(text):
    assert read_profile(text) == Profile()


PMA, LOCAL = Profile(True), Profile(False)
PMA_IN_BALI = Profile(True, None, places_in("Bali"))


@pytest.mark.parametrize(
    ("text", "profile"),
    [
        ("is 56101 right? It is a PMA in Bali", PMA_IN_BALI),
        ("klien PMA di Bali mau buka kafe, kodenya apa?", PMA_IN_BALI),
        ("what can our PMA client in Bali add?", PMA_IN_BALI),
        ("restoran di Bali milik WNA, KBLI apa?", PMA_IN_BALI),
        ("which code for a PMA gym in Bali?", PMA_IN_BALI),
        ("can you audit 56303 for a PMA in Bali?", PMA_IN_BALI),
        ("my client is Australian and wants a villa in Bali", PMA_IN_BALI),
        ("a PMA in Bali with a restaurant open to the public", PMA_IN_BALI),
        ("Can PT Maju (PMA) add 56303?", PMA),
        ("sorry, not Bali, it's in Lombok", Profile(locations=places_in("Lombok"))),
        ("PMA in Jakarta. Sorry, I meant Bali", PMA_IN_BALI),
        ("actually it is local", LOCAL),
        ("it was a PMA, now it is local", LOCAL),
        ("bukan PMA, PMDN", LOCAL),
        ("it's 100% Indonesian owned", LOCAL),
        ("60% local 40% foreign", Profile(True, foreign_share=40)),
        ("asing 40% lokal 60%", Profile(True, foreign_share=40)),
        ("a new PMA", Profile(True, existing=False)),
    ],
)
def test_the_company_under_discussion(text, profile):
    assert read_profile(text) == read_premise(text) == profile


@pytest.mark.parametrize(
    ("text", "premise"),
    [
        ("which codes are closed to a PMA?", PMA),
        ("what is a PMA's minimum capital?", PMA),
        ("For a PMA, which codes are closed?", PMA),
        ("modal minimum PMA", PMA),
        ("kode yang tertutup untuk asing", PMA),
        ("what if it is a PMA?", PMA),
        ("can a foreigner run a gym in Bali?", PMA_IN_BALI),
        ("kalau PMA di Bali boleh buka kafe ga", PMA_IN_BALI),
        ("apa bedanya PMA dan PMDN?", Profile()),
        ("is PT Maju a PMA?", Profile()),
        ("does my client need to be a PMA?", Profile()),
        ("a firm that helps foreigners set up a PMA", Profile()),
        ("penukaran uang asing", Profile()),
    ],
)
def test_a_question_describes_no_company(text, premise):
    assert (read_profile(text), read_premise(text)) == (Profile(), premise)
