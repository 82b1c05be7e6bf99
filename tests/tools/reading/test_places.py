import pytest

from tools.kbli.company import Place
from tools.reading.places import place_names, places_in
from tools.reading.recognisers.gazetteer import gazetteer


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("Canggu, Bali", ["Kabupaten Badung, Bali"]),
        ("Batam", ["Kota Batam, Kepulauan Riau"]),
        ("Riau Islands", ["Kepulauan Riau"]),
        ("Riau", ["Riau"]),
        ("West Java and North Sumatra", ["Jawa Barat", "Sumatera Utara"]),
        ("Daerah Istimewa Yogyakarta", ["DI Yogyakarta"]),
        ("Gunung Kidul", ["Kabupaten Gunungkidul, DI Yogyakarta"]),
        ("Kab. Bandung", ["Kabupaten Bandung, Jawa Barat"]),
        ("Bandung", ["Kota Bandung, Jawa Barat"]),
        ("Batu", ["Kota Batu, Jawa Timur"]),
        ("toko batu alam di Malang", ["Kota Malang, Jawa Timur"]),
        ("kopi Toraja di Makassar", ["Kota Makassar, Sulawesi Selatan"]),
        ("di Kuningan, Jakarta", ["DKI Jakarta"]),
        ("Jl. Bali 5, Surabaya 60111", ["Kota Surabaya, Jawa Timur"]),
        ("our Bali villa", ["Bali"]),
        ("nasi padang", []),
        ("Bali cattle", []),
        ("ternak di padang rumput", []),
        ("usaha di batu bara", []),
        ("Semen, Pasir, dan Batu", []),
        ("membuat banten", []),
        ("PT Bali Jaya", []),
        ("ships furniture to Bali", []),
    ],
)
def test_places(text, places):
    assert [str(place) for place in places_in(text)] == places


def test_every_place_reads_back():
    every = set(gazetteer().places.values())
    assert len(every) == 38 + 514
    assert [place for place in every if places_in(str(place)) != (place,)] == []
    assert Place("Bali") in every


def test_everyday_words_are_not_offered_as_place_names():
    assert {"canggu", "west java", "batu", "padang"} & set(place_names()) == {"canggu", "west java"}
