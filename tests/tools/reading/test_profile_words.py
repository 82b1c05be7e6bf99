import pytest

from tools.kbli.company import Profile
from tools.reading.places import places_in
from tools.reading.profile_words import read_profile


@pytest.mark.parametrize(
    ("text", "profile"),
    [
        ("PT PMA with a cafe in Canggu", Profile(True, None, places_in("Badung"))),
        ("a foreign-owned, Bali-based villa", Profile(True, None, places_in("Bali"))),
        ("PMDN skala kecil di Kota Bandung", Profile(False, "small", places_in("Bandung"))),
        ("we are not a PMA", Profile(False)),
        ("Non-PMA", Profile(False)),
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
