"""Indonesia's provinces: the places that people name them by, and how their postcodes begin."""

import re

from tools.kbli.company import Place

_PROVINCES = {
    "Aceh": ("23 24", ""),
    "Sumatera Utara": ("20 21 22", "north sumatra, sumatra utara, sumut, medan"),
    "Sumatera Barat": ("25 26 27", "west sumatra, sumatra barat, sumbar, padang"),
    "Riau": ("28 29", "pekanbaru"),
    "Kepulauan Riau": ("29", "riau islands, kepri, batam, bintan"),
    "Jambi": ("36 37", ""),
    "Sumatera Selatan": ("30 31 32", "south sumatra, sumatra selatan, sumsel, palembang"),
    "Kepulauan Bangka Belitung": ("33", "bangka, belitung"),
    "Bengkulu": ("38 39", ""),
    "Lampung": ("34 35", "bandar lampung"),
    "DKI Jakarta": ("10 11 12 13 14", "jakarta, dki, jakpus, jaksel, jakbar, jaktim, jakut"),
    "Banten": ("15 42", "tangerang, serang, cilegon"),
    "Jawa Barat": (
        "16 17 40 41 43 44 45 46",
        "west java, jabar, bandung, bekasi, bogor, depok, cikarang, karawang, cirebon",
    ),
    "Jawa Tengah": (
        "50 51 52 53 54 56 57 58 59",
        "central java, jateng, semarang, surakarta, solo, jepara, magelang",
    ),
    "DI Yogyakarta": ("55", "yogyakarta, jogjakarta, yogya, jogja, sleman, bantul"),
    "Jawa Timur": (
        "60 61 62 63 64 65 66 67 68 69",
        "east java, jatim, surabaya, malang, sidoarjo, gresik, banyuwangi",
    ),
    "Bali": (
        "80 81 82",
        "denpasar, badung, gianyar, tabanan, buleleng, karangasem, klungkung, bangli, jembrana, "
        "canggu, ubud, seminyak, kuta, legian, sanur, jimbaran, uluwatu, nusa dua, kerobokan, "
        "pererenan, berawa, umalas, pecatu, ungasan, singaraja, lovina, amed, kintamani, "
        "nusa penida, nusa lembongan",
    ),
    "Nusa Tenggara Barat": (
        "83 84",
        "west nusa tenggara, ntb, lombok, kuta lombok, mataram, sumbawa, gili trawangan",
    ),
    "Nusa Tenggara Timur": ("85 86 87", "east nusa tenggara, ntt, kupang, labuan bajo, sumba"),
    "Kalimantan Barat": ("78 79", "west kalimantan, kalbar, pontianak"),
    "Kalimantan Tengah": ("73 74", "central kalimantan, kalteng, palangka raya"),
    "Kalimantan Selatan": ("70 71 72", "south kalimantan, kalsel, banjarmasin"),
    "Kalimantan Timur": ("75 76 77", "east kalimantan, kaltim, balikpapan, samarinda"),
    "Kalimantan Utara": ("77", "north kalimantan, kaltara, tarakan"),
    "Sulawesi Selatan": ("90 91 92", "south sulawesi, sulsel, makassar"),
    "Sulawesi Barat": ("91", "west sulawesi, sulbar, mamuju"),
    "Sulawesi Tenggara": ("93", "southeast sulawesi, sultra, kendari"),
    "Sulawesi Tengah": ("94", "central sulawesi, sulteng, palu, morowali"),
    "Sulawesi Utara": ("95", "north sulawesi, sulut, manado"),
    "Gorontalo": ("96", ""),
    "Maluku": ("97", "ambon"),
    "Maluku Utara": ("97", "north maluku, ternate"),
    "Papua": ("98 99", "jayapura"),
    "Papua Barat": ("98", "west papua, manokwari"),
    "Papua Barat Daya": ("98", "southwest papua, sorong, raja ampat"),
    "Papua Tengah": ("98 99", "central papua, timika"),
    "Papua Pegunungan": ("99", "highland papua, wamena"),
    "Papua Selatan": ("99", "south papua, merauke"),
}
_PROVINCE_OF = {
    place: province
    for province, (_, places) in _PROVINCES.items()
    for place in [province.lower(), *places.split(", ")]
    if place
}
# Longest first, so that "Maluku Utara" is not read as "Maluku".
PLACE = re.compile(rf"\b(?:{'|'.join(sorted(_PROVINCE_OF, key=len, reverse=True))})\b", re.I | re.A)


def provinces_in(text: str) -> list[str]:
    return [_PROVINCE_OF[place.lower()] for place in PLACE.findall(text)]


def places_in(text: str) -> tuple[Place, ...]:
    return tuple(sorted({Place(province) for province in provinces_in(text)}))


def is_postcode_of(number: str, province: str) -> bool:
    return number[:2] in _PROVINCES[province][0].split()
