"""Reads a file against a small catalogue, whose titles are our own words."""

from bot.views.wording import word
from tools.base.language import Language
from tools.documents.document import Upload
from tools.documents.reader import read_upload
from tools.kbli.catalogue import Catalogue, Entry

TITLES = {
    "01111": "Kebun Jagung",
    "01411": "Ternak Sapi",
    "10110": "Potong Hewan",
    "10120": "Potong Unggas",
    "14111": "Jahit Baju",
    "46491": "Grosir Alat Rumah",
    "47111": "Toko Swalayan",
    "52291": "Angkutan Campuran",
    "56101": "Rumah Makan",
    "56301": "Kedai Minum",
}
QUOTED = "Usaha mengurus kiriman yang terpisah dari penjualan di toko (47111)."
CATALOGUE = Catalogue(
    [
        *(Entry(2025, code, title, "", None) for code, title in TITLES.items()),
        Entry(2020, "52291", "Jasa Urus Kiriman Barang", QUOTED, None),
    ],
    [],
    {},
)


def read(data, name="list.csv"):
    upload = Upload(name, data.encode() if isinstance(data, str) else data)
    return read_upload(upload, CATALOGUE)


def lists(document):
    return {c.name: " ".join(given.code for given in c.codes) for c in document.companies}


def doubts(document):
    return tuple(word(doubt, Language.EN) for doubt in document.doubts)
